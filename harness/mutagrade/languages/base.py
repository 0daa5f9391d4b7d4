"""All that the rest of the harness may ask of a language."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from mutagrade.course.model import Dialect
from mutagrade.languages.importing import Importer
from mutagrade.languages.kits import KitProject, Materials
from mutagrade.languages.rewriting import Rewriter
from mutagrade.languages.runtime import Runtime
from mutagrade.languages.source.cutting import Cutter
from mutagrade.languages.source.syntax import Syntax
from mutagrade.languages.source.usage import Usage
from mutagrade.results import Call


class Speller(Protocol):
    """Writes calls and values as a student would."""

    # What begins a comment that runs to the end of the line.
    comment: str

    def literal(self, value: object) -> str:
        """Plain data as an expression. Any other object is written as its `repr`."""

    def statement(self, variable: tuple[str, str] | None, expression: str) -> str:
        """A line for the expression, assigned to `variable` (its name and type) if there is one."""

    def expression(self, call: Call, target: str | None, args: Sequence[str]) -> str:
        """A call, on the variable `target` if it is a method's, with arguments that are already spelt."""

    def name(self, snake_case: str) -> str:
        """What the language calls the function or method that checks know by this name."""


class Function(NamedTuple):
    """A function or method, and the lines that it spans, counted from 1."""

    name: str
    first_line: int
    last_line: int


class Mutator(Protocol):
    """Makes small mechanical changes to the course's own source."""

    def require(self) -> None:
        """Raise MachineError unless what it needs is installed."""

    def changes(self, path: str, source: str) -> Iterator[str]:
        """The whole source again for each change, but for those that only reword an exception."""

    def functions(self, source: str) -> Sequence[Function]:
        """The source's functions. One comes after any that it lies inside."""

    def stays_in_file(self, source: str, changed: str) -> bool:
        """Whether one of `changes` leaves the compiled code of every other file as it was."""

    def bounded(self, path: str, source: str, turns: int) -> str:
        """The source, made to pass a limit once its loops have turned so often, where a hang costs more."""


@dataclass(frozen=True, kw_only=True)
class Needs:
    """What a machine must install to mark one assignment in one language, beside mutagrade itself."""

    debian_packages: tuple[str, ...] = ()
    pip_packages: tuple[str, ...] = ()
    # The compiler: its Debian package, a shell command that succeeds where a good one is installed already,
    # the lines of a GitHub workflow that install it, and a sentence that tells a student to.
    compiler_package: str = ""
    compiler_test: str = ""
    github_step: str = ""
    advice: str = ""
    # Whether only a Debian newer than bookworm has the compiler's package.
    needs_newer_debian: bool = False


class Language(Protocol):
    """One language. It holds no state, and starts no process but through the runtimes that it makes."""

    # Its name in assignment.toml, and that of its folders in a course.
    name: str
    # Reads and repairs source text.
    syntax: Syntax
    speller: Speller
    # The libraries that `doctor` looks for, whether or not an assignment lists them.
    known_libraries: tuple[str, ...]
    # The names of the files that mark the top folder of a project.
    project_files: Collection[str]
    # The folders of a kit's project under which code and tests lie in their packages.
    source_folders: tuple[str, ...]
    # The names of files that could steer its test runner, and are never given to code as data.
    runner_files: Collection[str]
    # The endings of compiled files, which are never part of anyone's work.
    compiled_endings: tuple[str, ...]

    def runtime(self, level: str) -> Runtime:
        """A new runtime that confines code at this level. Raises MachineError if the machine has none."""

    def mutator(self) -> Mutator | None:
        """What generates mutants of a reference, if anything can."""

    def importer(self) -> Importer:
        """What reads an instructor's project for `mutagrade import`."""

    def cutter(self) -> Cutter:
        """What takes tests out of an instructor's suite."""

    def rewriter(self) -> Rewriter:
        """What makes twins of a reference, and a lazy student's tests."""

    def versions(self, dialect: Dialect) -> dict[str, str]:
        """The versions of the runtime and of the assignment's libraries, found without starting anything."""

    def needs(self, dialect: Dialect) -> Needs:
        """What to install for an assignment, in CI or on Gradescope."""

    def kit_project(self, materials: Materials) -> KitProject:
        """The starter as a project that an IDE opens, and whose tests the language's usual tool runs."""

    def fetchable(self, dialect: Dialect) -> tuple[str, ...]:
        """Those of `known_libraries` that the assignment expects the machine to have."""

    def fetch(self, library: str, repository: str) -> None:
        """Put one of `known_libraries` into the user's cache. An empty `repository` is the usual one."""

    def package(self, dialect: Dialect) -> str:
        """The package in which the assignment wants the student's named files, or nothing."""

    def may_vary(self, source: str) -> bool:
        """Whether tests with this text could behave differently from one run to the next.

        The answer decides only how many runs are spent on finding out, so it errs towards yes.
        """

    def outline(self, source: str) -> str:
        """What a kit keeps of a practice version's file, so that intake knows the student's copy of it."""

    def usage(self, sources: Mapping[str, str]) -> Usage:
        """What these files of a student's use. Whatever they do not define is taken for a library's."""

    def hollow(self, source: str) -> str:
        """One of the course's files with every body empty, which builds and can be read as a starter.

        Signatures, docs and constants stay. Raises ValueError if the file cannot be parsed.
        """
