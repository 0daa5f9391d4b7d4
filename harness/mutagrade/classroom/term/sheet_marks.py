"""An assignment whose marks come from a sheet, such as an exam's."""

from collections.abc import Callable

from mutagrade.classroom.sheets.marks import check_stated_maximum, with_mark_column
from mutagrade.classroom.sheets.roster import ID_HEADINGS, Directory
from mutagrade.classroom.sheets.tables import Headings, Row, read_sheet, squash
from mutagrade.classroom.term.settings import Item, Term
from mutagrade.classroom.term.totals import Mark
from mutagrade.results import tidy

_WORDS = {
    **dict.fromkeys(("ex", "excused", "exempt"), Mark("excused")),
    **dict.fromkeys(("abs", "absent"), Mark("missing", 0)),
}


class SheetMarks:
    """The marks by student, and the rows with a mark that name nobody in the class."""

    def __init__(self, term: Term, item: Item, people: Directory, notice: Callable[[str], None]) -> None:
        assert item.out_of is not None
        path = term.path(item.sheet)
        usual = (
            item.name or path.stem,
            "mark",
            "marks",
            "exam",
            "exam mark",
            "score",
            "points",
            "total",
            "grade",
        )
        headings: Headings = {
            "student": (*ID_HEADINGS, "team", "name", "full name"),
            "mark": (item.column,) if item.column else (*usual[1:], usual[0]),
        }
        sheet = read_sheet(path, headings)
        sheet = sheet if item.column else with_mark_column(sheet)
        sheet.require(headings, "student")
        sheet.require(headings, "mark")
        self.marks: dict[str, Mark] = {}
        self.strangers: list[str] = []
        for row in sheet.rows():
            # Canvas puts this row above the students.
            if squash(row.at(0)) != "pointspossible" and (row["student"] or row["mark"]):
                self._add(row, _mark(row, item.out_of), people, notice)

    def _add(self, row: Row, mark: Mark, people: Directory, notice: Callable[[str], None]) -> None:
        try:
            students = people.find(row["student"]) if row["student"] else people.named_in(row, notice)
        except LookupError:
            if row["mark"]:
                notice(f"{row.place}: {row['student']} is not in the class, so the row is set aside.")
                self.strangers.append(row["student"])
            return
        except ValueError as error:
            raise row.fault(str(error)) from None
        for student in students:
            if self.marks.setdefault(student.id, mark) != mark:
                raise row.fault(f"an earlier row gives {student.id} another mark")


def _mark(row: Row, out_of: float) -> Mark:
    if not row["mark"]:
        return Mark("pending", why="its cell in the sheet is empty")
    check_stated_maximum(row, "the assignment", out_of)
    return _WORDS.get(squash(row["mark"])) or Mark("marked", tidy(row.amount("mark", out_of) or 0))
