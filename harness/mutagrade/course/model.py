"""A course's assignments and mutants, as frozen values. docs/reference/ has each key."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeVar

from mutagrade.course.jars import Jar
from mutagrade.course.parts import Part, SuitePart
from mutagrade.course.rubrics import RubricItem
from mutagrade.errors import CourseError, UsageError
from mutagrade.text import suggestion

_Kind = TypeVar("_Kind", bound=Part)


@dataclass(frozen=True, kw_only=True)
class Dialect:
    """How an assignment uses one language."""

    libraries: tuple[str, ...] = ()
    show: Mapping[str, str] = field(default_factory=dict)
    exceptions: Mapping[str, str] = field(default_factory=dict)
    jars: tuple[Jar, ...] = ()
    # The file and the name of the language's table, for errors.
    where: str = field(default="", repr=False, compare=False)
    # The other keys of the language's table, which only that language reads.
    options: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Disclosure:
    """How much a student sees. The defaults hide nothing."""

    bugs: Literal["count", "hints", "titles"] = "titles"
    hidden_checks: Literal["count", "names", "reasons"] = "reasons"


@dataclass(frozen=True, kw_only=True)
class Edit:
    """An exact replacement in one file of the reference, such as `python/board.py`.

    One with nothing to `find` adds the file, or fills an empty one.
    """

    file: str
    find: str
    replace: str


@dataclass(frozen=True, kw_only=True)
class Mutant:
    """A version of the reference, given as edits to it."""

    id: str
    path: Path
    title: str
    kind: Literal["bug", "twin", "latitude"]
    set: Literal["graded", "plain", "practice", "challenge"] = "graded"
    weight: float = 1
    hints: tuple[str, ...] = ()
    edits: tuple[Edit, ...] = ()
    # A bug that is meant to throw, so that a test may catch it with no assertion.
    raises: bool = False
    # In a kit there are no edits. These are the languages in which it comes ready-made.
    packed: tuple[str, ...] = ()

    @property
    def is_marked(self) -> bool:
        """Whether marks may depend on it."""
        return self.set in ("graded", "plain")

    def covers(self, language: str) -> bool:
        return language in self.packed or any(edit.file.startswith(f"{language}/") for edit in self.edits)


@dataclass(frozen=True, kw_only=True)
class Packed:
    """A practice version in a kit, as files that its language's runtime wrote and can read back."""

    files: Mapping[str, bytes]
    # The same with its calls recorded, where the runtime needs other files for that.
    traced: Mapping[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Kit:
    """What a student kit has in place of the reference. The first three tables are by part id."""

    # Only `checks.old_kits` reads it.
    format: int
    # The reference's answers, by the key of the calls that asked for them.
    answers: Mapping[str, Mapping[str, list[Any]]]
    # How many hidden checks the full course has.
    hidden: Mapping[str, int]
    # Why the kit cannot mark a part.
    withheld: Mapping[str, str]
    # The practice versions, by language and id.
    versions: Mapping[tuple[str, str], Packed] = field(default_factory=dict)
    # Digests of the names of code that tests may use, and that students neither have nor write.
    # A kit that does not say cannot tell broken tests from its own gaps, so it does not try them.
    lacking: Collection[str] | None = None
    # For a part whose suite is not in the kit: the names that the suite needs, by part id and language.
    outlines: Mapping[str, Mapping[str, list[Any]]] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True, eq=False)
class Assignment:
    """An assignment and its mutants. Two are equal only if they are one object, so it can key a cache."""

    name: str
    title: str
    course: Path
    languages: Mapping[str, Dialect]
    parts: tuple[Part, ...]
    mutants: tuple[Mutant, ...]
    # Every text file under the language folders, starter/, adapter/ and suite/, by its path.
    texts: Mapping[str, str]
    # Every file of the assignment's folder but its settings and handout, as it is on disk.
    files: Mapping[str, bytes]
    # Changes whenever anything that can change a raw mark does. `[policy]` is left out.
    digest: str
    before: Disclosure
    release: Disclosure
    policy: Mapping[str, Any]
    # By part id. They are no part of the digest.
    rubrics: Mapping[str, tuple[RubricItem, ...]] = field(default_factory=dict)
    text_records: bool = False
    # A tuple or a set may not stand for a list.
    exact_types: bool = False
    kit: Kit | None = None
    # In an assignment on tests alone: the model tests and the given code that they test. It earns no marks.
    model: SuitePart | None = None

    @property
    def folder(self) -> Path:
        return self.course / "reference" / self.name

    @property
    def examples_folder(self) -> Path:
        return self.course / "submissions" / self.name

    def part(self, part_id: str) -> Part:
        for part in self.parts:
            if part.id == part_id:
                return part
        hint = suggestion(part_id, (part.id for part in self.parts))
        raise UsageError(f"{self.name} has no part called {part_id}. {hint}")

    def parts_of(self, kind: type[_Kind]) -> tuple[_Kind, ...]:
        return tuple(part for part in self.parts if isinstance(part, kind))

    def with_model(self, kind: type[_Kind]) -> tuple[_Kind, ...]:
        """As `parts_of`, with the model tests if they are of that type."""
        return tuple(part for part in (self.model, *self.parts) if isinstance(part, kind))

    def choose_parts(self, ids: tuple[str, ...]) -> tuple[Part, ...]:
        """The named parts in the assignment's order, or all that are not optional."""
        named = {self.part(part_id).id for part_id in ids}
        return tuple(part for part in self.parts if (part.id in named if named else not part.optional))

    def tree(self, folder: str) -> dict[str, str]:
        """The files under `folder`, such as `starter/java`, by their paths inside it.

        A language's folder may hold a whole project. The suite's files are then no part of the reference.
        """
        prefix = f"{folder}/"
        parts = self.with_model(Part)
        suite = {path for part in parts if folder in part.languages for path in part.languages[folder].suite}
        paths = (path for path in self.texts if path.startswith(prefix) and path not in suite)
        return {path[len(prefix) :]: self.texts[path] for path in paths}

    def sources(self, language: str, mutant: Mutant | None = None) -> dict[str, str]:
        """The reference in one language, with a mutant's edits applied in order."""
        files = self.tree(language)
        if mutant is None:
            return files
        for index, edit in enumerate(mutant.edits):
            folder, _, path = edit.file.partition("/")
            if folder != language:
                continue
            if not edit.find:
                files.setdefault(path, "")
            if path not in files:
                raise CourseError(f"{mutant.path}: edit[{index}].file: the reference has no {edit.file}")
            if (matches := files[path].count(edit.find)) != 1:
                raise CourseError(
                    f"{mutant.path}: edit[{index}].find: must match {edit.file} exactly once, "
                    f"but matches {matches} times"
                )
            files[path] = files[path].replace(edit.find, edit.replace)
        return files

    def select(self, language: str, kind: str, group: str | None = None) -> tuple[Mutant, ...]:
        """The mutants of one kind, and perhaps of one set, that cover a language."""
        return tuple(
            mutant
            for mutant in self.mutants
            if mutant.kind == kind and group in (None, mutant.set) and mutant.covers(language)
        )
