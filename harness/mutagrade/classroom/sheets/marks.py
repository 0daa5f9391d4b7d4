"""What people decide: the marks sheet, with its waivers and comments, and the sheet of exam marks."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from mutagrade.classroom.sheets.decisions import EVERYONE, SHEET, TOTAL, Decision, Subject
from mutagrade.classroom.sheets.gradebooks import GRADEBOOK_FILES
from mutagrade.classroom.sheets.journal import JOURNALS
from mutagrade.classroom.sheets.roster import ID_HEADINGS, Directory
from mutagrade.classroom.sheets.tables import Headings, Row, Sheet, read_sheet, squash
from mutagrade.course.model import Assignment
from mutagrade.course.parts import Part, full_marks
from mutagrade.errors import UsageError
from mutagrade.results import tidy
from mutagrade.storage import digest

MARKS_SHEETS = (SHEET, "marks.xlsx")
MARKS_HEADER = ("student", "name", "part", "mark", "out of", "days late", "waive", "comment", "notes")
_MARKS: Headings = {
    "student": ("student", "students", *ID_HEADINGS, "team", "group"),
    "name": ("name", "full name", "student name", "first name", "last name"),
    "part": ("part", "parts"),
    "mark": ("mark", "marks", "score", "points", "grade"),
    "out of": ("out of", "max", "maximum", "max score"),
    "days late": ("days late", "late days", "day late"),
    "hours late": ("hours late", "late hours"),
    "waive": ("waive", "waiver", "waivers", "waived"),
    "comment": ("comment", "comments", "feedback"),
    "notes": ("notes", "note", "marker", "tutor"),
    "assignment": ("assignment",),
}
# As `Mark (/5)`, `Marks out of 5` or `Score /5`.
_MARK_OUT_OF = re.compile(
    r"(?:marks?|score|points|grade) ?(?:[(\[] ?(?:/|out of|of|max\.?)?|/|out of) ?(\d+(?:[.,]\d+)?) ?[)\]]?",
    re.IGNORECASE,
)
# A heading with one of these words may be meant to move marks.
_LIKE_DECIDING = re.compile(
    r"\b(mark(?!er|ed)|score|point|pts|grade(?!r|d)|total|late|day|hour|waiv|penalt|bonus|deduct|extra|overrid)"
)
_DECIDING = ("mark", "days late", "hours late", "waive", "comment")
_EXAM: Headings = {
    "student": (*ID_HEADINGS, "name"),
    "exam": ("exam", "exam mark", "mark", "score", "grade"),
}
_EVERYONE = ("*", "all")
_SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
_OUR_SHEETS = (*MARKS_SHEETS, *GRADEBOOK_FILES, "blackboard.xls", "grades.csv", "similarity.csv")


@dataclass(frozen=True)
class MarksSheet:
    """The sheet's decisions, by student or under EVERYONE, and a notice for each row that was set aside."""

    by_student: Mapping[str, tuple[Decision, ...]] = field(default_factory=dict)
    notices: tuple[str, ...] = ()

    def about(self, student: str) -> tuple[Decision, ...]:
        return self.by_student.get(student, ())


def read_marks(
    paths: Iterable[Path], assignment: Assignment, people: Directory, parts: Sequence[Part]
) -> MarksSheet:
    """Read whichever of the sheet's copies has been filled in. `parts` are those of the run."""
    notices: list[str] = []
    filled = {p: rows for p in paths if p.exists() and (rows := _filled_rows(p, assignment, notices.append))}
    if len(filled) > 1:
        raise UsageError(f"{' and '.join(map(str, filled))} both hold marks. Keep one of them.")
    said: list[tuple[Row, list[str]]] = []
    for row in (row for rows in filled.values() for row in rows):
        for_all = row["student"].casefold() in _EVERYONE
        said.append(
            (row, [EVERYONE] if for_all else [one.id for one in people.named_in(row, notices.append)])
        )
    return MarksSheet(_by_student(said, assignment, parts), tuple(notices))


def _by_student(
    said: Sequence[tuple[Row, list[str]]], assignment: Assignment, parts: Sequence[Part]
) -> dict[str, tuple[Decision, ...]]:
    """`said` has each row, with the students whom it names. A student's own row wins over their team's."""
    found: dict[Subject, list[Decision]] = {}
    first: dict[tuple[Subject, bool], tuple[Row, Decision]] = {}
    for row, students in sorted(said, key=lambda each: len(each[1]) == 1):
        for student in students:
            for decision in _decisions(row, student, assignment, parts):
                other, earlier = first.setdefault((decision.subject, len(students) == 1), (row, decision))
                if earlier.value != decision.value and student != EVERYONE:
                    column = "mark" if decision.kind == "mark" else "days late"
                    raise row.fault(f"{column}: row {other.number} gives {student} another value")
                # The team's stays in the history, as a page that the whole team reads may show it.
                overruled = [
                    replace(one, replaces=())
                    for one in found.get(decision.subject, ())
                    if one.id != decision.id
                ]
                found[decision.subject] = [
                    *overruled,
                    replace(decision, replaces=tuple(d.id for d in overruled)),
                ]
    by_student: dict[str, list[Decision]] = defaultdict(list)
    for subject, decisions in found.items():
        by_student[subject.student] += decisions
    return {student: tuple(each) for student, each in by_student.items()}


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


def rows_about(rows: Sequence[Row], assignment: Assignment, notice: Callable[[str], None]) -> list[Row]:
    """The rows that apply, of a sheet that may serve several assignments. An empty cell means all."""
    ours = ("", "all", squash(assignment.name), squash(assignment.title))
    if others := sorted({row["assignment"] for row in rows if squash(row["assignment"]) not in ours}):
        notice(f"{rows[0].sheet.path}: the rows for {', '.join(others)} do not apply to {assignment.name}.")
    return [row for row in rows if squash(row["assignment"]) in ours]


def with_mark_column(sheet: Sheet) -> Sheet:
    """The sheet, with a heading such as `Mark (/5)` taken for `mark` if it has no plainer one."""
    headed = [index for index, heading in enumerate(sheet.header) if _MARK_OUT_OF.fullmatch(heading)]
    return replace(sheet, columns={"mark": headed[0], **sheet.columns}) if len(headed) == 1 else sheet


def check_stated_maximum(row: Row, what: str, most: float) -> None:
    heading = row.sheet.header[row.sheet.columns["mark"]]
    if (stated := _MARK_OUT_OF.fullmatch(heading)) and float(stated[1].replace(",", ".")) != most:
        raise row.fault(f"the column is headed {heading!r}, but {what} is out of {most:g}")


def _filled_rows(path: Path, assignment: Assignment, notice: Callable[[str], None]) -> list[Row]:
    sheet = with_mark_column(read_sheet(path, _MARKS))
    sheet.require(_MARKS, "student")
    sheet.require(_MARKS, *_DECIDING)
    _check_unread_columns(sheet, assignment, notice)
    return rows_about([row for row in sheet.rows() if any(row[key] for key in _DECIDING)], assignment, notice)


def _check_unread_columns(sheet: Sheet, assignment: Assignment, notice: Callable[[str], None]) -> None:
    """Each column with something in it is read, or else named. One that may hold marks is refused."""
    harmless = {squash(name) for key in ("student", "name", "notes") for name in _MARKS[key]}
    part_ids = {squash(part.id) for part in assignment.parts}
    for index in sorted(set(range(len(sheet.header))) - {*sheet.columns.values(), *sheet.where(harmless)}):
        heading = sheet.header[index]
        row = next((row for row in sheet.rows() if row.at(index)), None)
        if row is None or squash(heading).startswith("note"):
            continue
        unread = f"the column {heading!r} is not read." if heading else f"column {index + 1} is not read."
        mine = "Start its heading with 'notes' if it is only for you."
        if _LIKE_DECIDING.search(heading.casefold().replace("_", " ")) or squash(heading) in part_ids:
            raise row.fault(f"{unread} There is one column each for part, {', '.join(_DECIDING)}. {mine}")
        notice(f"{sheet.path}: {unread} {mine}")


def _decisions(row: Row, student: str, assignment: Assignment, parts: Sequence[Part]) -> Iterator[Decision]:
    """A row's id holds its value, so one that is edited after the desk replaced it is a new opinion."""
    part = TOTAL if row["part"].casefold() == "total" else part_named_in(row, assignment)
    decision = partial(Decision, by=SHEET, student=student, part=part, place=row.place)
    comment, days = row["comment"], _days_late(row, assignment)
    if row["waive"] and not comment:
        raise row.fault("a waiver needs its reason, in the comment column")
    if row["mark"]:
        marked = part if row["part"] else _only_part(row, parts)
        if student == EVERYONE and marked == TOTAL:
            raise row.fault("a total cannot be given to everyone. Name a student or a part.")
        mark = _mark(row, marked, assignment, parts)
        yield decision(id=f"sheet {mark}", kind="mark", part=marked, value=mark, reason=comment)
    if row["waive"]:
        yield decision(id="sheet", kind="waiver", key=row["waive"], value=True, reason=comment)
    # A comment is shown once: as the reason for the first of these that the row has, or else by itself.
    left = "" if row["mark"] or row["waive"] else comment
    if days is not None:
        yield decision(id=f"sheet {tidy(days)}", kind="late", value=days, reason=left)
    elif left:
        text = {"file": "", "line": 0, "quote": "", "text": left}
        yield decision(id="sheet", kind="comment", key=digest(left)[:12], value=text)


def _only_part(row: Row, parts: Sequence[Part]) -> str:
    """With one part, a mark that names none can only be the student's whole mark."""
    if len(parts) > 1:
        choices = ", ".join(part.id for part in parts)
        raise row.fault(f"part: say what the mark is for: {choices} or total")
    return TOTAL


def _mark(row: Row, part: str, assignment: Assignment, parts: Sequence[Part]) -> float:
    most = assignment.part(part).points if part else full_marks(parts)
    # A decimal comma that was typed into a CSV file pushes every later cell along by one.
    if row.amount("out of", 1e9) not in (None, most):
        raise row.fault(f"out of: {part or 'the total'} is out of {most:g}, not {row['out of']}")
    check_stated_maximum(row, part or "the total", most)
    extra = 0 if part else sum(each.points for each in assignment.parts if each.extra_credit)
    return tidy(row.amount("mark", most + extra) or 0)


def _days_late(row: Row, assignment: Assignment) -> float | None:
    if (hours := row.amount("hours late", 366 * 24)) is None:
        return row.amount("days late", 366)
    if row["days late"]:
        raise row.fault("give days late or hours late, not both")
    hourly = "percent_per_hour" in assignment.policy.get("late", {})
    return math.ceil(hours) / 24 if hourly else math.ceil(hours / 24)


def read_exam(
    path: Path, assignment: Assignment, people: Directory, notice: Callable[[str], None]
) -> dict[str, float]:
    """Each student's share of the exam's marks. A row that names nobody in the class gets a notice."""
    if "redeemable" not in assignment.policy:
        raise UsageError(f"{path}: {assignment.name} is not redeemable (it has no policy.redeemable)")
    sheet = read_sheet(path, _EXAM)
    sheet.require(_EXAM, "student")
    sheet.require(_EXAM, "exam")
    marks: dict[str, float] = {}
    out_of = assignment.policy["redeemable"]["exam_out_of"]
    for row in sheet.rows():
        if (mark := row.amount("exam", out_of)) is None:
            continue
        try:
            students = people.find(row["student"])
        except LookupError as error:
            notice(f"{row.place}: {error}")
            continue
        except ValueError as error:
            raise row.fault(str(error)) from None
        for student in students:
            if marks.setdefault(student.id, mark) != mark:
                raise row.fault(f"an earlier row gives {student.id} another mark")
    return {student: mark / out_of for student, mark in marks.items()}
