"""A graded class as its run folder holds it. Marks are settled from that, and no code is run."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from mutagrade.classroom.files import signature
from mutagrade.classroom.opening import open_folder
from mutagrade.classroom.output import settling
from mutagrade.classroom.output.exports import export
from mutagrade.classroom.output.folder import RunFolder
from mutagrade.classroom.output.results import (
    ClassResults,
    StudentResult,
    read_results,
    read_revision,
    results_path,
    student_files,
)
from mutagrade.classroom.output.student_files import StudentWriter
from mutagrade.classroom.output.work import is_same_work
from mutagrade.classroom.policy.deadlines import Deadlines, read_deadlines, with_extensions
from mutagrade.classroom.policy.resolution import Resolution, resolve
from mutagrade.classroom.policy.settle import Settled
from mutagrade.classroom.policy.student import StudentInputs
from mutagrade.classroom.sheets.decisions import Decision
from mutagrade.classroom.sheets.gradebooks import Gradebook, open_gradebook
from mutagrade.classroom.sheets.history import History
from mutagrade.classroom.sheets.roster import Directory, read_roster
from mutagrade.course.model import Assignment
from mutagrade.course.parts import full_marks
from mutagrade.errors import UsageError
from mutagrade.reports import json_format
from mutagrade.reports.standing import Standing
from mutagrade.results import Report

_GRADE_AGAIN = "Run `mutagrade grade` again."


class StoredRun:
    """The class, and all that people have decided about it. Call `history.refresh` first."""

    def __init__(self, folder: RunFolder, assignment: Assignment | None = None) -> None:
        """`assignment` stands in for the folder's own outline of it."""
        self.folder = folder
        self._signature, self._revision = signature(results_path(folder.path)), read_revision(folder.path)
        try:
            stored = read_results(folder.path)
        except ValueError:
            raise UsageError(f"{results_path(folder.path)}: is damaged. {_GRADE_AGAIN}") from None
        if stored is None:
            raise UsageError(f"{folder.path}: no run of `mutagrade grade` has finished here. Run it again.")
        self.stored, self.outline = stored, stored.outline
        self.assignment = assignment or self.outline.assignment(folder.path)
        self.parts = self.assignment.choose_parts(self.outline.graded)
        self.out_of = full_marks(self.parts)
        self.students = {one.student: one for one in stored.students}
        self.people = Directory(
            (one.inputs.person for one in stored.students), folder.settings.former_students
        )
        self.history = History(
            folder.path, self.assignment, self.parts, self.people, folder.settings.blank_sheet
        )

    @cached_property
    def gradebook(self) -> Gradebook | None:
        copy, column = self.folder.gradebook_copy, self.folder.settings.options.column
        return open_gradebook(read_roster(copy), self.assignment, column) if copy.exists() else None

    def is_outdated(self) -> bool:
        """Whether work has been graded since this was read."""
        if (now := signature(results_path(self.folder.path))) == self._signature:
            return False
        if read_revision(self.folder.path) != self._revision:
            return True
        self._signature = now
        return False

    def require_rules(self) -> None:
        if not self.outline.has_rules:
            raise UsageError(
                f"{self.folder.path}: does not hold the assignment's rules, which totals are worked out "
                f"from. Your decisions are saved. {_GRADE_AGAIN}"
            )

    def decisions(self, student: StudentResult) -> list[Decision]:
        """The class's and then their own, each with the work that it was about."""
        return settling.with_work(
            self.history.bearing_on(student.student), student.inputs, student, self.folder
        )

    def settle(self, inputs: StudentInputs, decisions: list[Decision]) -> Settled | None:
        """The marks as they stand now, or None if the folder lacks something to tell them from."""
        reports = self.folder.fetch_all(inputs.plan.keys) if self.outline.has_rules else None
        if reports is None:
            return None
        return settling.settle_stored(self.assignment, inputs, decisions, reports, self.folder)

    def settled(self, student: StudentResult) -> tuple[Report, Standing | None]:
        """The student's raw report, and their marks as they stand now, if those can be told."""
        if settled := self.settle(student.inputs, self.decisions(student)):
            return settled.report, settled.standing
        path = self.folder.path / student_files(student.inputs.stem)[0]
        try:
            return json_format.from_data(json.loads(path.read_bytes())), None
        except (OSError, ValueError, KeyError, TypeError):
            raise UsageError(f"{path}: is missing or damaged. {_GRADE_AGAIN}") from None

    def resolution(self, student: StudentResult) -> Resolution:
        """What stands of the decisions. For most students this reads no report, so it suits a whole class."""
        decisions = self.decisions(student)
        decided = resolve(self.assignment, self.outline.graded, decisions)
        if decided.waivers and student.standing.flags and (settled := self.settle(student.inputs, decisions)):
            return settled.decided
        decided.hold_outdated_marks(student.standing.work, partial(is_same_work, self.folder.path))
        return decided

    def deadlines(self, notice: Callable[[str], None], *, extended: bool = True) -> Deadlines:
        """The deadlines, with the extensions as their sheet has them now."""
        options = self.folder.settings.options
        usual = read_deadlines(self.assignment, options.deadlines)
        if extended and options.extensions:
            return with_extensions(usual, options.extensions, self.assignment, self.people, notice)
        return usual

    def update(self, late_days: Mapping[str, int] | None = None) -> tuple[ClassResults, list[Path]]:
        """Bring every file up to date with the decisions, and any `late_days` by student. Hold the lock."""
        self.require_rules()
        folder = self.folder
        writer = StudentWriter(self.assignment, self.history, folder, self.students)
        students = []
        for one in self.stored.students:
            days = one.inputs.late_days if late_days is None else late_days.get(one.student, 0)
            inputs = one.inputs if days == one.inputs.late_days else replace(one.inputs, late_days=days)
            students.append(writer.unchanged(inputs) or writer.write(inputs))
        results = ClassResults(self.outline, students)
        return results, export(results, self.stored, self.gradebook, folder)


def resettle(out: Path, notice: Callable[[str], None]) -> tuple[ClassResults, list[Path]]:
    """Bring the pages, the grades and the gradebook up to date with what people have decided."""
    with open_folder(out, notice) as folder:
        run = StoredRun(folder)
        run.history.refresh()
        return run.update()
