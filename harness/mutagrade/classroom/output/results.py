"""The one result that a run folder stores for each student, and the file that holds the class's."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from mutagrade.classroom import converter
from mutagrade.classroom.files import replacing
from mutagrade.classroom.output.outline import Outline
from mutagrade.classroom.policy.student import StudentInputs
from mutagrade.course.parts import Part, full_marks
from mutagrade.reports.standing import ClassRow, PartRow, Standing, row_of
from mutagrade.results import Verdict
from mutagrade.storage import digest

RUN_FORMAT = 2
Status = Literal["graded", "pending", "error", "no submission"]


@dataclass(frozen=True, kw_only=True)
class StudentResult:
    """What a student's marks come from, what they came to, and what staff need to know of them."""

    inputs: StudentInputs
    standing: Standing
    # Each part in brief, as it stands after staff's decisions.
    parts: tuple[PartRow, ...]
    # Why a part has no mark, where a person has more to do than to mark it by hand.
    problems: tuple[str, ...] = ()
    # What the marker of each pending part needs to know.
    to_mark: Mapping[str, str] = field(default_factory=dict)
    # The parts to which grading gave no score, and the automatic ones that ask for a person's look.
    unscored: tuple[str, ...] = ()
    to_review: tuple[str, ...] = ()
    # For each decision that does not say so itself, by its label: the work that it was made about.
    decided_on: Mapping[str, str] = field(default_factory=dict)
    # A digest of all that it was made from, and the signature of its files. While both hold, it is reused.
    made_from: str = ""
    written: str = ""

    @property
    def student(self) -> str:
        return self.inputs.student

    @property
    def name(self) -> str:
        return self.inputs.name

    @property
    def team(self) -> str:
        return self.inputs.team

    @property
    def absent(self) -> bool:
        return self.inputs.plan.absent

    @property
    def score(self) -> float | None:
        return self.standing.score

    @property
    def status(self) -> Status:
        if self.score is None and any(part.verdict == Verdict.ERROR for part in self.parts):
            return "error"
        return "no submission" if self.absent else "pending" if self.score is None else "graded"

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self.problems, *self.standing.flags)

    def row(self, out_of: float) -> ClassRow:
        return row_of(self.standing, self.parts, out_of, page=student_files(self.inputs.stem)[2])


@dataclass(frozen=True)
class ClassResults:
    """Every student's result, in the order of their ids."""

    outline: Outline
    students: Sequence[StudentResult]

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        return tuple(part.part() for part in self.outline.parts if part.id in self.outline.graded)

    @property
    def out_of(self) -> float:
        return full_marks(self.parts)


def student_files(stem: str) -> tuple[str, str, str]:
    """The names of a student's JSON report, their own page and the staff's page about them."""
    return f"reports/{stem}.json", f"pages/{stem}.html", f"staff/{stem}.html"


def results_path(out: Path) -> Path:
    return out / ".run" / "class.jsonl"


def read_results(out: Path) -> ClassResults | None:
    """The results of the last run that finished. Raises ValueError if the file is damaged."""
    if not results_path(out).exists():
        return None
    with results_path(out).open("rb") as lines:
        head = converter.from_json(lines.readline(), _Head)
        students = [converter.from_json(line, StudentResult) for line in lines if line.strip()]
    if len(students) != head.students:
        raise ValueError("it is cut short")
    return ClassResults(head.outline, students)


def read_revision(out: Path) -> str:
    """A digest that changes when work is graded again, but not with every mark that a person gives."""
    with suppress(OSError, ValueError), results_path(out).open("rb") as lines:
        return converter.from_json(lines.readline(), _Head).revision
    return ""


def write_results(out: Path, results: ClassResults) -> None:
    graded = (
        (r.inputs, r.standing.work, r.standing.flags, r.unscored, r.to_review) for r in results.students
    )
    revision = digest(json.dumps(converter.to_data(results.outline)), *map(repr, graded))
    head = _Head(RUN_FORMAT, results.outline, len(results.students), revision)
    with replacing(results_path(out)) as stream:
        for value in (head, *results.students):
            stream.write(converter.to_json(value).encode() + b"\n")


@dataclass(frozen=True)
class _Head:
    """The file's first line. A line for each student follows."""

    format: int
    outline: Outline
    students: int
    revision: str
