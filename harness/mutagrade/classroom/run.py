"""Grade a class: read what was given, grade what has changed, apply policy, and write everything out."""

import importlib.util
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol, TypeVar

from mutagrade import __version__
from mutagrade.classroom import records
from mutagrade.classroom.exports import Marks, export
from mutagrade.classroom.folder import RunFolder, locked
from mutagrade.classroom.jobs import Job, Runner
from mutagrade.classroom.matching import Entry
from mutagrade.classroom.names import file_name
from mutagrade.classroom.plan import Planner
from mutagrade.classroom.policy import Case, settle
from mutagrade.classroom.pool import LocalRunner
from mutagrade.classroom.records import Record, Slot
from mutagrade.classroom.request import Request, recall
from mutagrade.classroom.term import Term, read_term
from mutagrade.course.model import Assignment
from mutagrade.errors import MachineError, UsageError
from mutagrade.reports.standing import Standing
from mutagrade.results import Report
from mutagrade.sandbox.level import confinement
from mutagrade.storage import digest

T = TypeVar("T")


class Display(Protocol):
    """How a run tells its user what it is doing."""

    def notice(self, message: str) -> None: ...

    def track(self, items: Iterable[T], total: int, label: str) -> Iterable[T]: ...


@dataclass(frozen=True, kw_only=True)
class Outcome:
    marks: Marks
    # How many gradings were done, and how many earlier ones still stood.
    graded: int
    kept: int
    # The records of the run before, by student.
    earlier: Mapping[str, Record]
    # The full report of the student whom `only` named.
    evidence: tuple[Report, Standing] | None
    files: Sequence[Path]


def grade_class(assignment: Assignment, request: Request, display: Display) -> Outcome:
    request.check(assignment)
    with locked(request.out, display.notice):
        folder = RunFolder(request.out, assignment.name)
        request = recall(request, folder.settings, display.notice)
        term = read_term(assignment, request, display.notice)
        entries = _chosen(term, request, folder)
        earlier = records.read_records(folder)
        with _runner(assignment, request, display.notice) as runner:
            # The seed has to outlive a kill, or the results under it would be lost.
            folder.save_settings()
            planner = Planner(
                parts=term.parts,
                challenge=request.challenge,
                inputs=runner.inputs(),
                deadlines=term.deadlines,
                listed=term.listed,
                folder=folder,
            )
            cases = list(_cases(assignment, term, planner, entries))
            stale = [
                (case, slot)
                for case, slot in cases
                if request.only or not records.is_current(earlier.get(case.student), slot, folder.path)
            ]
            jobs = _to_grade((case for case, _ in stale), folder, again=bool(request.only))
            with closing(runner.run(jobs)) as results:
                for job, report in display.track(results, len(jobs), "Grading"):
                    folder.store(job.key, report)
        current = {student: earlier[student] for student in earlier if request.only}
        current |= {case.student: earlier[case.student] for case, _ in cases if case.student in earlier}
        evidence = None
        for case, slot in display.track(stale, len(stale), "Writing pages"):
            reports = _reports(case, folder)
            settled = settle(assignment, case, reports)
            # No fingerprint matches this one, so that the next run tries again.
            slot = replace(slot, fingerprint="") if any(r.has_error for r in reports.values()) else slot
            current[case.student] = records.publish(assignment, case, settled, slot, folder.path)
            evidence = evidence or (settled if request.only else None)
        marks = Marks(
            title=assignment.title,
            parts=assignment.choose_parts(term.parts),
            records=[current[student] for student in sorted(current, key=_natural_order)],
            unmatched=term.cohort.unmatched,
        )
        _finish(marks, term, folder, earlier)
    for waiver in () if request.only else term.idle_waivers(marks.records):
        display.notice(
            f"{waiver.place}: nobody has a check or a bug called {waiver.waive}, so nothing was waived."
        )
    keys = {job.key for case, _ in cases for job in case.plan.jobs}
    names = ["grades.csv", *([term.gradebook.file] if term.gradebook else []), "feedback.zip", "index.html"]
    files = [request.out / name for name in names]
    return Outcome(
        marks=marks,
        graded=len(jobs),
        kept=len(keys) - len(jobs),
        earlier=earlier,
        evidence=evidence,
        files=files,
    )


def _runner(
    assignment: Assignment, request: Request, notice: Callable[[str], None]
) -> AbstractContextManager[Runner]:
    if request.scheduler:
        if importlib.util.find_spec("distributed") is None:
            raise UsageError(
                "--scheduler needs Dask. Install mutagrade with its extra, as mutagrade[cluster]."
            )
        from mutagrade.classroom.cluster import connect

        return connect(request.scheduler, assignment, notice, unconfined=request.unconfined)
    found = confinement([assignment.course, request.submissions, request.out, *request.sheets()])
    if found.level == "none" and not request.unconfined:
        raise MachineError(
            f"student code cannot be confined here, as {found.reason}. It could read the answers, and change "
            "your files and the marks. If you accept that, add --unconfined."
        )
    if found.level == "none":
        notice(f"Student code runs unconfined, as {found.reason}.")
    return nullcontext(LocalRunner(assignment, found.level, request.jobs))


def _chosen(term: Term, request: Request, folder: RunFolder) -> list[Entry]:
    """Everybody, or the entry that `only` names. Its choice of files is kept for later runs."""
    if not request.only:
        return term.cohort.entries
    try:
        wanted = term.cohort.directory.find(request.only)[0]
    except (LookupError, ValueError) as error:
        raise UsageError(f"--only: {error}") from None
    entry = next(entry for entry in term.cohort.entries if wanted in entry.students)
    choices = folder.settings["use"].pop(entry.label, {}) | dict(request.use)
    if choices := {part: path for part, path in choices.items() if path}:
        folder.settings["use"][entry.label] = choices
    return [replace(entry, students=tuple(sorted(entry.students, key=lambda student: student != wanted)))]


def _cases(
    assignment: Assignment, term: Term, planner: Planner, entries: Sequence[Entry]
) -> Iterator[tuple[Case, Slot]]:
    shared = repr((__version__, assignment.digest, assignment.policy, assignment.release))
    # Some file systems take `Ab` and `ab` for one name.
    spellings = Counter(unicodedata.normalize("NFC", s.id).casefold() for s in term.cohort.directory.students)
    for entry in entries:
        for student, plan in planner.plan(entry):
            case = term.case(student, plan)
            stem = file_name(
                student.id, distinct=spellings[unicodedata.normalize("NFC", student.id).casefold()] > 1
            )
            upload = entry.feedback_name(student)
            yield case, Slot(stem, upload, digest(shared, repr(case), stem, upload))


def _to_grade(cases: Iterable[Case], folder: RunFolder, *, again: bool) -> list[Job]:
    jobs = {job.key: job for case in cases for job in case.plan.jobs}
    return [job for key, job in jobs.items() if again or folder.fetch(key) is None]


def _reports(case: Case, folder: RunFolder) -> dict[str, Report]:
    reports = {}
    for job in case.plan.jobs:
        if (report := folder.fetch(job.key)) is None:
            raise MachineError(f"{folder.state}: a result vanished during the run. Run the command again.")
        reports[job.key] = report
    return reports


def _finish(marks: Marks, term: Term, folder: RunFolder, earlier: Mapping[str, Record]) -> None:
    """The records come last: until they are written, the next run still compares with the one before."""
    export(marks, term.gradebook, folder)
    gone = {record.stem for record in earlier.values()} - {record.stem for record in marks.records}
    for stem in gone:
        for file in records.files_of(folder.path, stem):
            file.unlink(missing_ok=True)
    folder.save_settings()
    if list(earlier.values()) != list(marks.records):
        records.write_records(folder, marks.records)


def _natural_order(text: str) -> tuple[str, str]:
    return re.sub(r"[0-9]+", lambda digits: digits.group().zfill(20), text.casefold()), text
