"""All that people have decided in a run folder: its marks sheet and its markers' files, as one history."""

from collections.abc import Sequence
from pathlib import Path

from mutagrade.classroom.files import signature
from mutagrade.classroom.sheets.decisions import EVERYONE, Decision
from mutagrade.classroom.sheets.journal import Journal
from mutagrade.classroom.sheets.marks import MARKS_SHEETS, MarksSheet, read_marks
from mutagrade.classroom.sheets.roster import Directory
from mutagrade.course.model import Assignment
from mutagrade.course.parts import Part
from mutagrade.storage import digest


class History:
    """Call `refresh` before anything else. `blank_sheet` is the digest of the marks sheet as we wrote it."""

    def __init__(
        self, out: Path, assignment: Assignment, parts: Sequence[Part], people: Directory, blank_sheet: str
    ) -> None:
        self._assignment, self._parts, self._people, self._blank = assignment, parts, people, blank_sheet
        self._paths = [out / name for name in MARKS_SHEETS]
        self._read = ""
        self.journal = Journal(out, assignment.name, people.identify)
        self.sheet = MarksSheet()

    def refresh(self) -> set[str]:
        """Read what has changed on disk. Returns the students it bears on, among whom may be EVERYONE."""
        changed = set()
        if (now := signature(*self._paths)) != self._read:
            # A blank sheet is long to read for a large class.
            edited = [p for p in self._paths if p.is_file() and digest(p.read_bytes()) != self._blank]
            self.sheet = read_marks(edited, self._assignment, self._people, self._parts)
            self._read, changed = now, {EVERYONE}
        return changed | self.journal.refresh()

    @property
    def notices(self) -> list[str]:
        return [*self.sheet.notices, *self.journal.notices]

    def about(self, student: str) -> tuple[Decision, ...]:
        """Every decision ever made about one student, or about EVERYONE, with the sheet's first."""
        return (*self.sheet.about(student), *self.journal.about(student))

    def bearing_on(self, student: str) -> tuple[Decision, ...]:
        """The class's decisions, and then the student's own."""
        return (*self.about(EVERYONE), *self.about(student))
