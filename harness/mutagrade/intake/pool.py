"""The source files of one language: the student's, decoded, and the course's to compare them with."""

import codecs
import posixpath
import re
from dataclasses import dataclass
from functools import lru_cache

from mutagrade.course.model import Assignment
from mutagrade.intake.limits import MB
from mutagrade.intake.model import Submission
from mutagrade.intake.names import plain_name
from mutagrade.languages.source_model import MAX_SOURCE_MB, Source
from mutagrade.languages.syntax import SYNTAXES, Syntax

# The most text of one language that is read. Past it, the largest files are left unread.
MAX_LANGUAGE_MB = 8


@dataclass(frozen=True)
class Originals:
    """The course's own files in one language."""

    starter: tuple[Source, ...]
    reference: tuple[Source, ...]
    starter_gists: frozenset[str]

    def named(self, name: str) -> Source:
        """The starter's file of this name, or else the reference's."""
        return next(source for source in (*self.starter, *self.reference) if source.name == name)


@dataclass(frozen=True)
class Pool:
    """One submission's files in one language."""

    language: str
    syntax: Syntax
    sources: list[Source]
    originals: Originals

    def is_starter(self, source: Source) -> bool:
        """Whether the file holds no work: it is empty, or a starter with other comments or layout."""
        return not source.oversize and self.syntax.gist(source) in self.originals.starter_gists


def pool_of(submission: Submission, assignment: Assignment, language: str) -> Pool:
    return Pool(
        language, SYNTAXES[language], sources_of(submission, language), _originals(assignment, language)
    )


def sources_of(submission: Submission, language: str) -> list[Source]:
    if language not in submission.decoded:
        submission.decoded[language] = _decode_all(submission, SYNTAXES[language].suffix)
    return submission.decoded[language]


@lru_cache(maxsize=32)
def _originals(assignment: Assignment, language: str) -> Originals:
    syntax = SYNTAXES[language]
    starter, reference = (
        tuple(
            Source(path=path, name=posixpath.basename(path), text=text, ours=True)
            for path, text in assignment.tree(folder).items()
        )
        for folder in (f"starter/{language}", language)
    )
    gists = {syntax.gist(source) for source in starter if source.name.endswith(syntax.suffix)}
    return Originals(starter, reference, frozenset({"", *gists}))


def _decode_all(submission: Submission, suffix: str) -> list[Source]:
    files = submission.files
    names = {path: name for path in files if suffix in path.lower() and (name := plain_name(path, suffix))}
    sources = []
    total = 0
    for path in sorted(names, key=lambda path: len(files[path])):
        total += len(files[path])
        oversize = len(files[path]) > MAX_SOURCE_MB * MB or total > MAX_LANGUAGE_MB * MB
        text, changes = ("", []) if oversize else decode_source(files[path])
        repairs = tuple(f"Read {path} {change}." for change in changes)
        sources.append(Source(path=path, name=names[path], text=text, oversize=oversize, repairs=repairs))
    return sorted(sources, key=lambda source: source.path)


def decode_source(data: bytes) -> tuple[str, list[str]]:
    """The text with plain line ends, and how it had to be read."""
    changes = []
    if data.startswith(codecs.BOM_UTF8):
        changes.append("without its byte-order mark")
        data = data.removeprefix(codecs.BOM_UTF8)
    encoding = _wide_encoding(data) or _narrow_encoding(data)
    if encoding != "UTF-8":
        changes.append(f"as {encoding}")
    text = data.decode(encoding, "replace")
    if "\r" in text:
        changes.append(f"with its {'CRLF' if chr(13) + chr(10) in text else 'CR'} line ends as LF")
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    # Old Windows tools end a file with Ctrl-Z.
    return text.lstrip("\ufeff").rstrip("\x1a\0"), changes


def _wide_encoding(data: bytes) -> str | None:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "UTF-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "UTF-16"
    # Without a mark, the zero half of the first character shows the byte order.
    if len(data) > 1 and data[:2].count(0) == 1:
        return "UTF-16-LE" if data[0] else "UTF-16-BE"
    return None


def _narrow_encoding(data: bytes) -> str:
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        pass
    else:
        return "UTF-8"
    try:
        data.decode("gbk")
    except UnicodeDecodeError:
        return "Windows-1252"
    # Western text often passes for GBK, but its accents stand alone, while Chinese comes in runs.
    runs = re.findall(rb"[\x80-\xff]+", data)
    return "GBK" if sum(map(len, runs)) >= 2 * len(runs) else "Windows-1252"
