"""The term's grades.csv, and its one upload for the learning system."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from mutagrade.classroom.names import fold
from mutagrade.classroom.sheets.gradebooks import Grade, Gradebook, gradebook_for, upload_text
from mutagrade.classroom.sheets.roster import Roster
from mutagrade.classroom.sheets.tables import Cell, safe_csv
from mutagrade.classroom.term.settings import Item, Term
from mutagrade.classroom.term.totals import Column, TermResult
from mutagrade.errors import UsageError
from mutagrade.results import tidy

OWN_COLUMNS = ("student", "name", "total", "total_so_far", "letter", "late_days_used", "notes")
_TOTAL = "Term total"


def grades(term: Term, columns: Sequence[Column], students: Sequence[TermResult]) -> str:
    """Assignments are in points, as in their own gradebooks. Groups and totals are percentages."""
    names = [column.name for column in columns]
    taken = {*map(fold, names), *OWN_COLUMNS}
    groups = [f"{name}_group" if fold(name) in taken else name for name in term.groups]
    last = [name for name in OWN_COLUMNS[2:] if name != "letter" or term.letters]
    rows: list[Sequence[Cell]] = [("student", "name", *names, *groups, *last)]
    for one in students:
        marks = (
            "EX" if mark.state == "excused" else mark.points for mark in map(one.marks.__getitem__, names)
        )
        finals = (None if group.final is None else tidy(group.final) for group in one.groups.values())
        totals = (one.total.final, one.total.so_far, *([one.letter] if term.letters else []))
        rows.append(
            (
                one.student.id,
                one.student.name,
                *marks,
                *finals,
                *totals,
                one.late_days_used,
                " ".join(notes(one)),
            )
        )
    return safe_csv(rows)


def notes(one: TermResult) -> Iterator[str]:
    """For staff: what a number alone does not show."""
    for name, mark in one.marks.items():
        if mark.state in ("pending", "missing", "not due"):
            yield f"{name}: {mark.state}{f', as {mark.why}' if mark.why else ''}."
        if name in one.dropped:
            yield f"{name}: dropped."


@dataclass(frozen=True)
class Upload:
    """Where in the learning system's sheet the total goes, and each assignment that has a column there."""

    total: Gradebook
    assignments: Mapping[Column, Gradebook]

    @property
    def file(self) -> str:
        return self.total.names[-1]

    def text(self, students: Sequence[TermResult]) -> str:
        listed = {one.student.sheet_id: one for one in students}
        totals = {who: Grade(one.total.final, band=one.letter) for who, one in listed.items()}
        filled = []
        for column, book in self.assignments.items():
            marks = {who: one.marks[column.name] for who, one in listed.items()}
            cells = {
                who: Grade(mark.points, is_excused=mark.state == "excused") for who, mark in marks.items()
            }
            filled.append((book, cells, column.out_of))
        return upload_text([*filled, (self.total, totals, 100)])


def plan_upload(
    term: Term, roster: Roster | None, items: Sequence[tuple[Item, Column]], notice: Callable[[str], None]
) -> Upload | None:
    """None if there is no sheet from a learning system."""
    letters = sorted(term.letters, key=term.letters.__getitem__)
    if letters and term.letters[letters[0]] > 0:
        letters.insert(0, f"Below {letters[0]}")
    with term.at(
        "gradebook_column" if term.gradebook_column else "gradebook" if term.gradebook else "roster"
    ):
        total = gradebook_for(roster, [_TOTAL], term.gradebook_column or None, letters, may_add=True)
    if roster is None or total is None:
        return None
    found: dict[Column, Gradebook] = {}
    # A Moodle worksheet has one column.
    for item, column in items if roster.kind != "Moodle" else ():
        with term.at("assignment", term.assignment.index(item), "gradebook_column"):
            book = gradebook_for(
                roster, [column.title, column.name], item.gradebook_column or None, (), may_add=True
            )
            assert book is not None
            if book.is_new:
                notice(f"{roster.sheet.path}: has no column for {column.name}, so the upload leaves it out.")
            elif any(other.column == book.column for other in (total, *found.values())):
                raise UsageError(f"{book.heading} is another's column. Name the one for {column.name}.")
            else:
                found[column] = book
    return Upload(total, found)
