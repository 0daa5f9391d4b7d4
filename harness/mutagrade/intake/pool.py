"""The source files of one language: the student's, decoded, and the course's to compare them with."""

import codecs
import posixpath
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

from mutagrade.course.model import Assignment
from mutagrade.intake.limits import MB
from mutagrade.intake.model import Submission
from mutagrade.intake.names import plain_name
from mutagrade.intake.notebooks import MAX_NOTEBOOKS_MB, as_source_path, is_notebook, read_notebook
from mutagrade.intake.scope.layout import is_called, layout_of, models
from mutagrade.languages.registry import LANGUAGES
from mutagrade.languages.source.model import MAX_SOURCE_MB, Layout, Source
from mutagrade.languages.source.seal import is_sealed
from mutagrade.languages.source.syntax import Syntax
from mutagrade.text import decode_source

# The most text of one language that is read. Past it, the largest files are left unread.
MAX_LANGUAGE_MB = 8
_FAMILIAR_NAMES = {"ASCII": "UTF-8", "GB18030": "GBK", "CP932": "Shift JIS"}


@dataclass(frozen=True)
class Originals:
    """The course's own files in one language."""

    starter: tuple[Source, ...]
    reference: tuple[Source, ...]
    starter_gists: frozenset[str]
    layout: Layout

    def handed_out(self, name: str) -> Source | None:
        """The starter's file of this name, which may have the reference's folders in front."""
        meant = models(self.layout, name)
        copies = (s for s in self.starter if is_called(s, name) or self.layout.model(s) in meant)
        return next(copies, None)

    def named(self, name: str) -> Source:
        """The starter's file of this name, or else the reference's."""
        return self.handed_out(name) or next(source for source in self.reference if is_called(source, name))


@dataclass(frozen=True)
class Pool:
    """One submission's files in one language."""

    language: str
    syntax: Syntax
    sources: list[Source]
    originals: Originals

    @cached_property
    def given(self) -> frozenset[Source]:
        """The tests that a kit added to the starter, if they are unchanged. They serve only as helpers."""
        return frozenset(source for source in self.sources if is_sealed(source, self.syntax))

    @cached_property
    def own(self) -> list[Source]:
        return [source for source in self.sources if source not in self.given]

    def is_starter(self, source: Source) -> bool:
        """Whether the file holds no work: it is empty, or a starter with other comments or layout."""
        return (
            not (source.oversize or source.damage)
            and self.syntax.gist(source) in self.originals.starter_gists
        )


def pool_of(submission: Submission, assignment: Assignment, language: str) -> Pool:
    return Pool(
        language,
        LANGUAGES[language].syntax,
        sources_of(submission, language),
        originals_of(assignment, language),
    )


def sources_of(submission: Submission, language: str) -> list[Source]:
    if language not in submission.decoded:
        syntax = LANGUAGES[language].syntax
        sources = [*_decode_all(submission, syntax.suffix), *_notebooks(submission.files, syntax)]
        submission.decoded[language] = sorted(sources, key=lambda source: source.path)
    return submission.decoded[language]


@lru_cache(maxsize=32)
def originals_of(assignment: Assignment, language: str) -> Originals:
    syntax = LANGUAGES[language].syntax
    starter, reference = (
        tuple(
            Source(path=path, name=posixpath.basename(path), text=text, ours=True)
            for path, text in assignment.tree(folder).items()
        )
        for folder in (f"starter/{language}", language)
    )
    gists = {syntax.gist(source) for source in starter if source.name.endswith(syntax.suffix)}
    handed_out = {path: data for path, data in assignment.files.items() if path.startswith("starter/")}
    gists.update(map(syntax.gist, _notebooks(handed_out, syntax)))
    layout = layout_of(assignment, language, syntax, starter, reference)
    return Originals(starter, reference, frozenset({"", *gists}), layout)


def _decode_all(submission: Submission, suffix: str) -> list[Source]:
    files = submission.files
    names = {path: name for path in files if suffix in path.lower() and (name := plain_name(path, suffix))}
    sources = []
    total = 0
    for path in sorted(names, key=lambda path: len(files[path])):
        total += len(files[path])
        oversize = len(files[path]) > MAX_SOURCE_MB * MB or total > MAX_LANGUAGE_MB * MB
        if oversize:
            sources.append(Source(path=path, name=names[path], text="", oversize=True))
        else:
            sources.append(_read_source(path, names[path], files[path]))
    return sources


def _notebooks(files: Mapping[str, bytes], syntax: Syntax) -> Iterator[Source]:
    if syntax.join_cells is None:
        return
    total = code = 0
    for path in sorted(filter(is_notebook, files), key=lambda path: len(files[path])):
        if name := plain_name(as_source_path(path, syntax.suffix), syntax.suffix):
            total += len(files[path])
            if total > MAX_NOTEBOOKS_MB * MB or code > MAX_LANGUAGE_MB * MB:
                damage = f"{path} is too large to read. Clear its outputs, save it, and hand that in."
                yield Source(path=path, name=name, text="", damage=damage)
            else:
                source = read_notebook(path, name, files[path], syntax.join_cells)
                code += len(source.text)
                yield source


def _read_source(path: str, name: str, data: bytes) -> Source:
    text, encoding = decode_source(data)
    label = _FAMILIAR_NAMES.get(
        encoding.upper(), encoding.upper() if encoding[:3].upper() == "UTF" else encoding
    )
    is_unicode = label.startswith("UTF")
    changes = []
    if data.startswith(codecs.BOM_UTF8):
        changes.append("without its byte-order mark")
    elif label != "UTF-8":
        changes.append(f"as {label}")
    if "\r" in (raw := data.decode(encoding, "replace")):
        ends = "CRLF" if "\r\n" in raw else "CR"
        changes.append(f"with its {ends} line ends as LF")
    return Source(
        path=path,
        name=name,
        text=text,
        repairs=tuple(f"Read {path} {change}." for change in changes),
        guessed_encoding="" if is_unicode and "\ufffd" not in text else label.removesuffix("-SIG"),
    )
