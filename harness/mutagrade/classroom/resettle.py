"""Settle a run folder's marks again from what it has stored. No student's code is run."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

from mutagrade.classroom.files import locked, signature
from mutagrade.classroom.output import records
from mutagrade.classroom.output.exports import Marks, finish
from mutagrade.classroom.output.folder import RunFolder
from mutagrade.classroom.output.records import DraftRecord, Record
from mutagrade.classroom.output.snapshot import Seat, Snapshot, read_snapshot, roster_path, snapshot_path
from mutagrade.classroom.policy.case import Case
from mutagrade.classroom.policy.settle import settle
from mutagrade.classroom.sheets.gradebooks import open_gradebook
from mutagrade.classroom.sheets.journal import EVERYONE, Journal, Ruling
from mutagrade.classroom.sheets.marks import MARKS_SHEETS, Decisions, read_decisions
from mutagrade.classroom.sheets.roster import Directory, Student, read_roster
from mutagrade.course.parts import full_marks
from mutagrade.errors import UsageError
from mutagrade.reports import json_format
from mutagrade.reports.standing import Standing
from mutagrade.results import Report, tidy
from mutagrade.storage import digest


class StoredRun:
    """A run folder, read without its lock: the class, and all that people have decided about it."""

    def __init__(self, folder: RunFolder, snapshot: Snapshot) -> None:
        self.folder, self.snapshot, self.assignment = folder, snapshot, snapshot.assignment
        self.parts = self.assignment.choose_parts(snapshot.parts)
        self.out_of = tidy(full_marks(self.parts))
        self.seats = {seat.student: seat for seat in snapshot.seats}
        self.people = Directory(
            Student(id=seat.student, name=seat.name, team=seat.team, aliases=tuple(seat.aliases))
            for seat in snapshot.seats
        )
        self.journal = Journal(folder.path, self.assignment.name, self.people.identify)
        self.sheet = Decisions()
        self._sheet_read = ""

    def refresh(self) -> set[str]:
        """Read what has changed on disk. Returns the students it bears on, among whom may be EVERYONE."""
        sheets = [self.folder.path / name for name in MARKS_SHEETS]
        changed = set()
        if (now := signature(*sheets)) != self._sheet_read:
            edited = [path for path in sheets if not self._is_as_written(path)]
            self.sheet = read_decisions(edited, self.assignment, self.people, self.out_of)
            self._sheet_read, changed = now, {EVERYONE}
        return changed | self.journal.refresh()

    def _is_as_written(self, sheet: Path) -> bool:
        """Whether this is still our blank sheet, which is long to read for a large class."""
        return sheet.is_file() and digest(sheet.read_bytes()) == self.folder.settings.get("blank_sheet")

    def rulings(self, student: str) -> tuple[Ruling, ...]:
        return (*self.journal.about(EVERYONE), *self.journal.about(student))

    def case(self, seat: Seat) -> Case | None:
        """None for a record of release 1.0.0, which kept too little."""
        if not seat.case:
            return None
        return Case.from_text(seat.case, self.sheet.about(seat.student), self.rulings(seat.student))

    def settled(self, seat: Seat) -> tuple[Report, Standing | None]:
        """The student's report, and their marks as they stand now, if the folder has enough to tell."""
        if case := self.case(seat):
            reports = {key: report for key in case.keys if (report := self.folder.fetch(key))}
            if len(reports) == len(case.keys):
                return settle(self.assignment, case, reports)
        return written_report(self.folder.path, seat.stem), None


def written_report(out: Path, stem: str) -> Report:
    """A student's raw report, as the last run wrote it."""
    path = records.files_of(out, stem)[0]
    try:
        return json_format.from_data(json.loads(path.read_bytes()))
    except (OSError, ValueError, KeyError, TypeError):
        raise UsageError(f"{path}: is missing or damaged. Run `mutagrade grade` again.") from None


def resettle(out: Path, notice: Callable[[str], None]) -> tuple[Marks, list[Path]]:
    """Bring the pages, the grades and the gradebook up to date with what people have decided."""
    with locked(out, notice):
        if not snapshot_path(out).exists():
            raise _too_old(out)
        snapshot = read_snapshot(out)
        folder = RunFolder(out, snapshot.assignment.name)
        folder.clear_drafts()
        run = StoredRun(folder, snapshot)
        run.refresh()
        earlier = records.read_records(folder)
        marks = Marks(
            title=run.assignment.title,
            parts=run.parts,
            records=list(_records(run, earlier)),
            unmatched=snapshot.unmatched,
            release=run.assignment.release,
        )
        roster = read_roster(roster_path(out)) if roster_path(out).exists() else None
        gradebook = open_gradebook(roster, run.assignment, folder.settings.get("options", {}).get("column"))
        return marks, finish(marks, gradebook, folder, earlier)


def _records(run: StoredRun, earlier: dict[str, Record]) -> Iterator[Record]:
    for seat in run.seats.values():
        if (case := run.case(seat)) is None:
            raise _too_old(run.folder.path)
        draft, record = (
            DraftRecord.of(run.assignment, case, seat.stem, seat.upload, seat.shared),
            earlier.get(seat.student),
        )
        if record and draft.matches(record, run.folder.path):
            yield record
        else:
            yield records.write_student(run.assignment, draft, run.folder)


def _too_old(out: Path) -> UsageError:
    return UsageError(
        f"{out}: an earlier release graded this class, and kept too little to work out totals from. "
        "Your decisions are saved. Run `mutagrade grade` again to bring them into the exports."
    )
