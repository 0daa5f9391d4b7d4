"""Fill in the sheet that the instructor downloaded from Canvas or Moodle. Other cells stay as they are."""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass

from mutagrade.classroom.sheets.roster import Roster
from mutagrade.classroom.sheets.tables import Row, csv_text, squash
from mutagrade.course.model import Assignment
from mutagrade.errors import UsageError
from mutagrade.results import tidy
from mutagrade.text import printable

_CANVAS_ASSIGNMENT = re.compile(r"(.*?) ?[(\uff08](\d+)[)\uff09]")


@dataclass(frozen=True)
class Gradebook:
    """A sheet to fill with marks. `column` is one past the last if Canvas has yet to make the assignment."""

    roster: Roster
    column: int
    heading: str
    # What the gradebook's marks are out of, where it says.
    out_of: float | None
    decimal_comma: bool

    @property
    def file(self) -> str:
        return f"{self.roster.kind.lower()}.csv"

    def filled(self, marks: Mapping[str, tuple[float | None, str]], out_of: float) -> str:
        """`marks` has each student's mark and feedback. The cell of one who has no mark stays as it was."""
        sheet = self.roster.sheet
        grid = [list(cells) for cells in sheet.grid]
        if self.column == len(sheet.header):
            grid = [[*cells, *[""] * (self.column + 1 - len(cells))] if cells else cells for cells in grid]
            grid[sheet.top][self.column] = self.heading
            if points := _points_row(self.roster):
                grid[points.number - 1][self.column] = self._number(out_of)
        for student in self.roster.students:
            assert student.row is not None
            mark, feedback = marks.get(student.id, (None, ""))
            if mark is None or student.row.at(self.column).upper() == "EX":
                continue
            cells = grid[student.row.number - 1]
            cells += [""] * (len(sheet.header) - len(cells))
            # Moodle skips a mark above the maximum without a word, so rounding must not make one.
            most = self.out_of or out_of
            cells[self.column] = self._number(min(tidy(mark * most / out_of), most))
            if self.roster.kind == "Moodle" and "feedback" in sheet.columns:
                lines = (f"<p>{html.escape(line)}</p>" for line in printable(feedback).splitlines())
                cells[sheet.columns["feedback"]] = "".join(lines)
        text = csv_text((cells for cells in grid[sheet.top :] if any(cells)), sheet.separator)
        return text if text.isascii() else f"\ufeff{text}"

    def _number(self, value: float) -> str:
        return str(value).replace(".", ",") if self.decimal_comma else str(value)


def open_gradebook(roster: Roster | None, assignment: Assignment, column: str | None) -> Gradebook | None:
    """Find where the marks will go, so that a sheet that cannot take them is refused before grading."""
    if column and (roster is None or roster.kind != "Canvas"):
        raise UsageError("--column names a column of a Canvas gradebook. Give that with --roster.")
    if roster is None or roster.kind == "plain":
        return None
    sheet = roster.sheet
    if roster.kind == "Canvas":
        index = _canvas_column(roster, assignment, column)
        row, source = _points_row(roster), index
    else:
        index = sheet.columns["grade"]
        source = sheet.columns.get("maximum", len(sheet.header))
        row = next((row for row in sheet.rows() if row.at(source)), None)
    maximum = row.at(source) if row else ""
    comma = bool(re.search(r",\d+$", maximum)) or (sheet.separator == ";" and "." not in maximum)
    out_of = _maximum(row, maximum) if row and maximum else None
    return Gradebook(roster, index, column or assignment.title, out_of, comma)


def _maximum(row: Row, text: str) -> float | None:
    """The sheet's maximum mark. It always has decimals, so its last point or comma is the decimal one."""
    found = re.fullmatch(r"([0-9., ]*?)(?:[.,]([0-9]+))?", text)
    if found is None or not re.search(r"\d", text):
        raise row.fault(f"the maximum is {text!r}, but marks can only be filled in where it is a number")
    return tidy(float(f"0{re.sub('[., ]', '', found[1])}.{found[2] or 0}")) or None


def _points_row(roster: Roster) -> Row | None:
    return next((row for row in roster.sheet.rows() if squash(row["name"]) == "pointspossible"), None)


def _canvas_column(roster: Roster, assignment: Assignment, wanted: str | None) -> int:
    header = roster.sheet.header
    columns = {
        i: found for i, heading in enumerate(header) if (found := _CANVAS_ASSIGNMENT.fullmatch(heading))
    }
    if wanted:
        fits = [
            i for i, found in columns.items() if squash(wanted) in map(squash, (found[0], *found.groups()))
        ]
    else:
        names = {squash(assignment.name), squash(assignment.title)} - {""}
        fits = [i for i, found in columns.items() if squash(found[1]) in names]
        fits = fits or [i for i, found in columns.items() if any(name in squash(found[1]) for name in names)]
        if not fits and len(columns) == 1:
            # The only assignment is taken to be ours, unless it already has marks.
            marks = (student.row.at(min(columns)) for student in roster.students if student.row)
            fits = [] if any(re.search(r"\d", mark) for mark in marks) else list(columns)
    if len(fits) == 1:
        return fits[0]
    if not columns:
        return len(header)
    choices = ", ".join(header[index] for index in fits or columns)
    raise UsageError(
        f"{roster.sheet.path}: say which column takes the marks, with --column. It has: {choices}"
    )
