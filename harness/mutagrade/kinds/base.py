"""What a kind of part does: it reads its keys, marks work, and answers kits and views."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from mutagrade.course.model import Assignment, Kit
from mutagrade.course.parts import Part
from mutagrade.grading.grader import Grader
from mutagrade.grading.scoring import stopped
from mutagrade.grading.workbench import Workbench
from mutagrade.intake.model import Submission
from mutagrade.languages.registry import LANGUAGES
from mutagrade.results import PartReport, Verdict
from mutagrade.text import counted

P = TypeVar("P", bound=Part)

MARKED_LATER = "You will get this mark after you hand in."


@dataclass(frozen=True, kw_only=True)
class PartSource:
    """Where a part's table was read."""

    # As `part[2]`.
    key: str
    folder: Path
    files: dict[str, bytes]
    languages: list[str]


@dataclass(frozen=True)
class Work:
    """One submission that is being marked. Each part adds the repairs that it made."""

    workbench: Workbench
    submission: Submission
    repairs: list[str] = field(default_factory=list)
    # The parts that have been marked so far, by id.
    reports: dict[str, PartReport] = field(default_factory=dict)


class Kind(ABC, Generic[P]):
    """One way to mark. It holds no state. Only `part_type` and `mark` have no default."""

    # Each field is a key of the part's table, and its `kind` is the name that the table gives.
    part_type: type[P]
    # The keys that are not fields, as they are read into another form.
    other_keys: ClassVar[tuple[str, ...]] = ()
    # The keys that are left out of a kit's assignment.toml.
    private_keys: ClassVar[tuple[str, ...]] = ()
    # What a kit calls the things that it counts as visible or hidden.
    unit: ClassVar[str] = "check"
    # Whether `verify` hands in the reference with the instructor's tests, and expects full marks.
    marks_model_tests: ClassVar[bool] = False
    # A marker is shown the files of the lowest first.
    reading_order: ClassVar[int] = 1

    def takes(self, table: Mapping[str, Any]) -> bool:
        """Whether this `[[part]]` is of this kind. Two kinds may share a name, and differ by a key."""
        return bool(table["kind"] == self.part_type.kind)

    def key_faults(self, table: Mapping[str, Any], languages: list[str]) -> Iterator[str]:
        """The keys that would be ignored where they stand, each as `key: cause`."""
        known = {"kind", *languages, *self.other_keys, *(each.name for each in fields(self.part_type))}
        for key in table:
            if key not in known:
                yield f"{key}: {self.refusal(key)}"

    def refusal(self, key: str) -> str:
        """Why the part may not have this key."""
        if key in LANGUAGES:
            return f"{key} is not among the assignment's languages"
        return f"a part of kind {self.part_type.kind} does not take this key"

    def read(self, keys: dict[str, Any], source: PartSource) -> P:
        """The part, from its table. The keys that all parts have are already in their final form."""
        return self.part_type(**keys)

    def faults(self, assignment: Assignment, part: P) -> Iterator[str]:
        """How the part does not fit the rest of its assignment, each as `key: cause`."""
        return iter(())

    @abstractmethod
    def mark(self, work: Work, part: P) -> PartReport:
        """The raw mark. It may raise Stopped for the student's fault, and CourseError or MachineError."""

    def why_withheld(self, grader: Grader, part: P, *, practice: bool) -> str:
        """Why a kit cannot mark the part, for the student to read, or nothing if it can."""
        return ""

    def kit_outlook(self, part: P, *, withheld: bool) -> str:
        """What a kit's guide says of the part's mark, unless its visible and hidden checks say all."""
        return ""

    def kit_files(self, assignment: Assignment, part: P) -> dict[str, bytes]:
        """Further files of the assignment's folder that a kit needs in order to mark the part."""
        return {}

    def kit_answers(self, grader: Grader, part: P) -> dict[str, list[Any]]:
        """What a kit must be told, as it has no reference to ask. It finds this in `Kit.answers`."""
        return {}

    def kit_outline(self, grader: Grader, part: P) -> dict[str, list[Any]]:
        """What a kit that cannot mark the part may still hold work to. It finds this in `Kit.outlines`."""
        return {}

    def kit_advice(self, part: P) -> str:
        """What an instructor could change so that a kit marks the part."""
        return ""

    def mark_in_kit(self, kit: Kit, part: P, mark: Callable[[], PartReport]) -> PartReport:
        """The report that `mark` gives, as far as the kit can stand behind it."""
        if part.id in kit.withheld:
            return replace(stopped(part, Verdict.PENDING, kit.withheld[part.id]), final=False)
        if hidden := kit.hidden.get(part.id):
            rest = counted(hidden, f"hidden {self.unit}")
            note = f"This mark is for the visible {self.unit}s. It also depends on {rest}."
            return with_note(replace(mark(), final=False), note)
        return with_note(mark(), "This mark is final: nothing in it is hidden.")


def with_note(report: PartReport, note: str) -> PartReport:
    """The report with a sentence about its mark, if it has one."""
    return report if report.score is None else replace(report, message=f"{report.message} {note}".strip())
