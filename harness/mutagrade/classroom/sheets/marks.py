"""What people decide: the marks sheet, with its waivers and comments, and the sheet of exam marks."""

import math
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mutagrade.classroom.sheets.journal import JOURNALS
from mutagrade.classroom.sheets.roster import ID_HEADINGS, Directory
from mutagrade.classroom.sheets.tables import Headings, Row, read_sheet
from mutagrade.course.model import Assignment
from mutagrade.errors import UsageError

MARKS_SHEETS = ("marks.csv", "marks.xlsx")
MARKS_HEADER = ("student", "name", "part", "mark", "out of", "days late", "waive", "comment", "notes")
_MARKS: Headings = {heading: (heading,) for heading in (*MARKS_HEADER, "hours late")}
_DECIDING = ("mark", "days late", "hours late", "waive", "comment")
_EXAM: Headings = {
    "student": (*ID_HEADINGS, "name"),
    "exam": ("exam", "exam mark", "mark", "score", "grade"),
}
_EVERYONE = ("*", "all")
_SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
_GRADEBOOKS = (
    "canvas.csv",
    "canvas-upload.csv",
    "moodle.csv",
    "blackboard.csv",
    "blackboard.xls",
    "brightspace.csv",
)
_OUR_SHEETS = (*MARKS_SHEETS, *_GRADEBOOKS, "grades.csv", "similarity.csv")


@dataclass(frozen=True, kw_only=True)
class Decision:
    """One filled row. An empty `part` means the whole assignment."""

    part: str = ""
    mark: float | None = None
    days_late: float | None = None
    waive: str = ""
    comment: str = ""
    for_all: bool = False
    # It is left out of the repr, by which a student's inputs are compared: moving a row changes nothing.
    place: str = field(default="", repr=False, compare=False)


@dataclass(frozen=True)
class Decisions:
    everyone: Sequence[Decision] = ()
    by_student: Mapping[str, Sequence[Decision]] = field(default_factory=dict)

    def about(self, student: str) -> tuple[Decision, ...]:
        """The decisions that apply to a student, most general first, so that the last one wins."""
        return (*self.everyone, *self.by_student.get(student, ()))

    def unused_waivers(self, used: Container[str]) -> list[Decision]:
        """The waivers that name no student's check or bug, and so are probably mistyped."""
        rows = (*self.everyone, *(row for rows in self.by_student.values() for row in rows))
        return list({row.place: row for row in rows if row.waive and row.waive not in used}.values())


def read_decisions(
    paths: Iterable[Path], assignment: Assignment, people: Directory, total: float
) -> Decisions:
    """Read whichever of the sheet's copies has been filled in. `total` is what the total is out of."""
    filled = {path: rows for path in paths if path.exists() and (rows := _filled_rows(path))}
    if len(filled) > 1:
        raise UsageError(f"{' and '.join(map(str, filled))} both hold marks. Keep one of them.")
    everyone: list[Decision] = []
    by_student: dict[str, list[Decision]] = defaultdict(list)
    seen: dict[tuple[str, str, str, bool], tuple[Row, float | None]] = {}
    named = []
    for row in (row for rows in filled.values() for row in rows):
        decision = _decision(row, assignment, total)
        if not decision.for_all:
            named.append((row, decision, people.named_in(row)))
        elif decision.mark is not None and not decision.part:
            raise row.fault("a total cannot be given to everyone. Name a student or a part.")
        else:
            everyone.append(decision)
    for row, decision, students in sorted(named, key=lambda found: len(found[2]) == 1):
        for student in students:
            by_student[student.id].append(decision)
            for column, value in (("mark", decision.mark), ("days late", decision.days_late)):
                key = (student.id, decision.part, column, len(students) == 1)
                if value is not None and seen.setdefault(key, (row, value))[1] != value:
                    raise row.fault(f"{column}: row {seen[key][0].number} gives {student.id} another value")
    return Decisions(everyone, by_student)


def unread_sheets(out: Path, given: Iterable[Path]) -> Iterator[str]:
    """A notice for each file in the run folder that may hold marks, and that nothing reads."""
    known = {path.resolve() for path in (*given, *(out / name for name in _OUR_SHEETS))}
    for path in sorted((*out.iterdir(), *(out / JOURNALS).glob("*"))):
        suffix = path.suffix.lower()
        if path.name.startswith((".", "~$")) or path.resolve() in known:
            continue
        if suffix in _SHEET_SUFFIXES:
            yield f"{path} is not read. Its marks count only in {' or '.join(MARKS_SHEETS)}."
        elif ".jsonl" in path.name.lower() and (path.parent == out or path.suffix != ".jsonl"):
            yield f"{path} is not read. A marker's file belongs in {out / JOURNALS}, and ends in .jsonl."


def part_named_in(row: Row, assignment: Assignment) -> str:
    """The id of the row's part, or nothing if the cell is empty."""
    try:
        return row["part"] and assignment.part(row["part"].casefold()).id
    except UsageError as error:
        raise row.fault(str(error)) from None


def _filled_rows(path: Path) -> list[Row]:
    sheet = read_sheet(path, _MARKS)
    sheet.require(_MARKS, "student")
    sheet.require(_MARKS, *_DECIDING)
    return [row for row in sheet.rows() if any(row[key] for key in _DECIDING)]


def _decision(row: Row, assignment: Assignment, total: float) -> Decision:
    part = "" if row["part"].casefold() == "total" else part_named_in(row, assignment)
    most = assignment.part(part).points if part else total
    if row["waive"] and not row["comment"]:
        raise row.fault("a waiver needs its reason, in the comment column")
    # A decimal comma that was typed into a CSV file pushes every later cell along by one.
    if row["mark"] and row.amount("out of", 1e9) not in (None, most):
        raise row.fault(f"out of: {part or 'the total'} is out of {most:g}, not {row['out of']}")
    extra = 0 if part else sum(each.points for each in assignment.parts if each.extra_credit)
    return Decision(
        part=part,
        mark=row.amount("mark", most + extra),
        days_late=_days_late(row, assignment),
        waive=row["waive"],
        comment=row["comment"],
        for_all=row["student"].casefold() in _EVERYONE,
        place=row.place,
    )


def _days_late(row: Row, assignment: Assignment) -> float | None:
    if (hours := row.amount("hours late", 366 * 24)) is None:
        return row.amount("days late", 366)
    if row["days late"]:
        raise row.fault("give days late or hours late, not both")
    hourly = "percent_per_hour" in assignment.policy.get("late", {})
    return math.ceil(hours) / 24 if hourly else math.ceil(hours / 24)


def read_exam(path: Path, assignment: Assignment, people: Directory) -> tuple[dict[str, float], list[str]]:
    """Each student's exam mark, and a notice for each row that names nobody in the class."""
    if "redeemable" not in assignment.policy:
        raise UsageError(f"{path}: {assignment.name} is not redeemable (it has no policy.redeemable)")
    sheet = read_sheet(path, _EXAM)
    sheet.require(_EXAM, "student")
    sheet.require(_EXAM, "exam")
    marks: dict[str, float] = {}
    notices = []
    for row in sheet.rows():
        if (mark := row.amount("exam", assignment.policy["redeemable"]["exam_out_of"])) is None:
            continue
        try:
            students = people.find(row["student"])
        except LookupError as error:
            notices.append(f"{row.place}: {error}")
            continue
        except ValueError as error:
            raise row.fault(str(error)) from None
        for student in students:
            if marks.setdefault(student.id, mark) != mark:
                raise row.fault(f"an earlier row gives {student.id} another mark")
    return marks, notices
