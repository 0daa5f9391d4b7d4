"""What a language is given to make a student kit's project of, and the seal on the tests that it adds."""

import posixpath
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from mutagrade.course.model import Dialect
from mutagrade.languages.source.model import Source
from mutagrade.languages.source.syntax import Syntax
from mutagrade.storage import digest
from mutagrade.text import decode

SUITE_FOLDER = "suite/"
# Work that was begun in any kit is marked by every later release, so this wording and digest never change.
_SEAL = "Came with the kit ({}). Until its code is changed, it does not count as your work."
_SEALED = re.compile(r"Came with the kit \(([0-9a-f]{12})\)")


@dataclass(frozen=True, kw_only=True)
class Materials:
    """All that goes into one project. Paths are from the project's folder."""

    name: str
    dialect: Dialect
    # The project's folder in the kit, or "" for the top.
    folder: str
    # Whether the kit has no other project in this language.
    is_alone: bool
    starter: Mapping[str, bytes]
    # Those of the starter's files that code may open.
    data: Collection[str]
    # Data files that lie at the top of the kit, outside the project, and that its code may open too.
    shared: Mapping[str, bytes]
    # The instructor's visible tests and their data, by their paths in the assignment.
    suite: Mapping[str, bytes]
    # The names of the files that parts mark as code, and as tests.
    marked: Sequence[str]
    testers: Sequence[str]
    marks_tests: bool
    # Whether a file of this name is the student's to write, so that none may be made for them.
    is_asked_for: Callable[[str], bool]

    def placed(self, files: Mapping[str, bytes]) -> dict[str, bytes]:
        """The project's files, by their paths in the kit."""
        return {posixpath.join(self.folder, path): data for path, data in files.items()}

    def is_tester(self, source: Source) -> bool:
        return source.name in map(posixpath.basename, self.testers)

    def is_marked(self, source: Source) -> bool:
        return source.name in map(posixpath.basename, self.marked)

    def needs_example(self, starters_tests: Collection[Source], visible: Collection[Source]) -> bool:
        """Visible tests are example enough, unless students are to write their own."""
        return not starters_tests and (self.marks_tests or not visible)

    def suite_data(self, suffix: str) -> dict[str, bytes]:
        """The suite's data files, where its tests look for them."""
        data = {path: content for path, content in self.suite.items() if not path.endswith(suffix)}
        code = (content for path, content in self.suite.items() if path not in data)
        names_the_folder = any(re.search(rb"""["'/]suite["'/]""", content) for content in code)
        inside = {path.removeprefix(SUITE_FOLDER): content for path, content in data.items()}
        return inside | data if names_the_folder else inside


@dataclass(frozen=True, kw_only=True)
class KitProject:
    """Paths are from the top of the kit."""

    # The starter's files, wherever they now lie, and all that was added.
    files: Mapping[str, bytes]
    # A paragraph of Markdown that tells a student how to run tests.
    advice: str = ""
    # For the instructor, if the starter was not made into a project.
    note: str = ""
    # What its build tool writes, for git to ignore.
    output_folders: tuple[str, ...] = ()


def sources_among(files: Mapping[str, bytes], syntax: Syntax) -> list[Source]:
    return [
        Source(path=path, name=posixpath.basename(path), text=decode(data), ours=True)
        for path, data in files.items()
        if path.endswith(syntax.suffix)
    ]


def sealed(text: str, syntax: Syntax, comment: str) -> bytes:
    """A test that the kit adds to the starter, with a last line by which `is_sealed` knows it.

    The course that marks the work has no copy of such a file: visible tests are cut from its suite.
    """
    source = Source(path="", name="", text=f"{text.rstrip()}\n")
    return f"{source.text}\n{comment} {_SEAL.format(_stamp(source, syntax))}\n".encode()


def is_sealed(source: Source, syntax: Syntax) -> bool:
    """Whether the file came with a kit, and has changed in nothing but comments and layout.

    Anyone can make a seal, so it may only ever keep a file from earning marks.
    """
    stamps = _SEALED.findall(source.text)
    return bool(stamps) and _stamp(source, syntax) in stamps


def _stamp(source: Source, syntax: Syntax) -> str:
    # Editors also sort imports and change quotes on saving, so neither order nor punctuation counts.
    return digest(*sorted(re.findall(r"\w+", syntax.gist(source))))[:12]
