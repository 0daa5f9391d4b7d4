"""Grade a class: read what was given, grade what has changed, apply policy, and write everything out."""

import importlib.util
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import replace
from typing import Protocol, TypeVar

from mutagrade.classroom.files import locked
from mutagrade.classroom.handins.matching import Entry
from mutagrade.classroom.handins.untouched import Supplied
from mutagrade.classroom.names import file_name, fold
from mutagrade.classroom.output import records
from mutagrade.classroom.output.exports import Marks, finish
from mutagrade.classroom.output.folder import RunFolder
from mutagrade.classroom.output.ids import keep_ids, known_class
from mutagrade.classroom.output.records import DraftRecord
from mutagrade.classroom.output.snapshot import keep_roster, write_snapshot
from mutagrade.classroom.output.summary import RunResult
from mutagrade.classroom.policy.overrides import with_policy
from mutagrade.classroom.policy.plan import Planner
from mutagrade.classroom.policy.settle import settle
from mutagrade.classroom.request import Request, recall
from mutagrade.classroom.runners.jobs import Job, Runner
from mutagrade.classroom.runners.pool import LocalRunner
from mutagrade.classroom.sheets.journal import in_force
from mutagrade.classroom.similar import stored
from mutagrade.classroom.similar.authors import of_class, of_earlier_term
from mutagrade.classroom.similar.compare import compare
from mutagrade.classroom.term import Term, read_term
from mutagrade.course.model import Assignment
from mutagrade.errors import MachineError, UsageError
from mutagrade.sandbox.level import confinement
from mutagrade.text import natural_order

T = TypeVar("T")


class Display(Protocol):
    """How a run tells its user what it is doing."""

    def notice(self, message: str) -> None: ...

    def track(self, items: Iterable[T], total: int, label: str) -> Iterable[T]: ...


def grade_class(assignment: Assignment, request: Request, display: Display) -> RunResult:
    request.check(assignment)
    with locked(request.out, display.notice):
        folder = RunFolder(request.out, assignment.name)
        folder.clear_drafts()
        if not request.only:
            folder.forget_errors()
        earlier = records.read_records(folder)
        known = known_class(folder, earlier.values())
        request = recall(request, folder.settings, display.notice)
        assignment = with_policy(assignment, request.policy, request.late)
        # The desk grades from here again when a tutor chooses between two files.
        places = {"course": assignment.course, "submissions": request.submissions}
        folder.settings["places"] = {name: str(path.resolve()) for name, path in places.items()}
        term = read_term(assignment, request, known, display.notice)
        _take_choices(term, folder)
        # `publish` sends results back to these.
        folder.settings["repositories"] = {
            student.id: {"name": entry.label, "path": str(entry.repository.resolve())}
            for entry in term.cohort.entries
            for student in entry.students
            if entry.repository
        }
        past = [one for path in request.earlier for one in of_earlier_term(path, term.parts, display.notice)]
        entries = _chosen(term, request, folder)
        with _runner(assignment, request, display.notice) as runner:
            # The seed has to outlive a kill, or the results under it would be lost.
            folder.save_settings()
            planner = Planner(
                parts=term.parts,
                challenge=request.challenge,
                inputs=runner.inputs(),
                deadlines=term.deadlines,
                listed=term.listed,
                supplied=Supplied.of(assignment),
                has_days_late=term.has_days_late,
                seed=folder.settings["seed"],
                use=folder.settings["use"],
                cached_history=folder.cached_history,
            )
            drafts = list(_drafts(assignment, term, planner, entries))
            stale = [
                s for s in drafts if request.only or not s.matches(earlier.get(s.case.student), folder.path)
            ]
            jobs = [job for job in _jobs(stale) if request.only or folder.fetch(job.key) is None]
            with closing(_when_graded(stale, jobs, runner, folder)) as ready:
                fresh = {
                    draft.case.student: records.write_student(assignment, draft, folder)
                    for draft in display.track(ready, len(stale), "Grading" if jobs else "Writing")
                }
        if not request.similarity:
            stored.remove(folder.path)
        elif not request.only:
            authors = [*of_class(draft.case for draft in drafts), *past]
            compare(assignment, authors, request, folder.fetch, display.notice)
        current = earlier | fresh
        students = current if request.only else [draft.case.student for draft in drafts]
        marks = Marks(
            title=assignment.title,
            parts=assignment.choose_parts(term.parts),
            records=[current[student] for student in sorted(students, key=natural_order)],
            unmatched=term.cohort.unmatched,
            release=assignment.release,
        )
        keep_roster(folder.path, term.gradebook)
        keep_ids(folder, term.id_kind, term.cohort.directory.students if term.gradebook else ())
        write_snapshot(folder.path, assignment, marks.parts, marks.records, marks.unmatched)
        files = finish(marks, term.gradebook, folder, earlier)
        evidence = settle(assignment, drafts[0].case, drafts[0].reports(folder)) if request.only else None
    used = {name for record in marks.records for name in record.waivers}
    for waiver in () if request.only else term.decisions.unused_waivers(used):
        display.notice(
            f"{waiver.place}: nobody has a check or a bug called {waiver.waive}. Nothing was waived."
        )
    extra = [record.student for record in marks.records if (record.score or 0) > marks.out_of]
    if term.gradebook and (message := term.gradebook.above_maximum(extra)):
        display.notice(message)
    kept = len(_jobs(drafts)) - len(jobs)
    return RunResult(
        marks=marks,
        graded=len(jobs),
        kept=kept,
        earlier=earlier,
        evidence=evidence,
        files=files,
        doubts=term.doubts,
    )


def _jobs(drafts: Iterable[DraftRecord]) -> list[Job]:
    return list({job.key: job for draft in drafts for job in draft.case.plan.jobs}.values())


def _when_graded(
    drafts: Sequence[DraftRecord], jobs: Sequence[Job], runner: Runner, folder: RunFolder
) -> Generator[DraftRecord, None, None]:
    """Yield each student as soon as their results are stored, so pages are written while grading goes on."""
    awaited: dict[str, list[DraftRecord]] = {job.key: [] for job in jobs}
    regardless: list[DraftRecord] = []
    for draft in drafts:
        for waiting in [awaited[job.key] for job in draft.case.plan.jobs if job.key in awaited] or [
            regardless
        ]:
            waiting.append(draft)
    with closing(runner.run(jobs)) as results:
        for job, report in results:
            folder.store(job.key, report)
            for draft in awaited.pop(job.key):
                if not any(other.key in awaited for other in draft.case.plan.jobs):
                    yield draft
    yield from regardless


def _runner(
    assignment: Assignment, request: Request, notice: Callable[[str], None]
) -> AbstractContextManager[Runner]:
    if request.scheduler:
        if importlib.util.find_spec("distributed") is None:
            raise UsageError(
                "--scheduler needs Dask. Install mutagrade with its extra, as mutagrade[cluster]."
            )
        from mutagrade.classroom.runners.cluster import connect

        return connect(request.scheduler, assignment, notice, unconfined=request.unconfined)
    found = confinement(
        [assignment.course, request.submissions, request.out, *request.sheets(), *request.earlier]
    )
    if found.level == "none" and not request.unconfined:
        raise MachineError(
            f"student code cannot be confined here, as {found.reason}. It could read the answers, and change "
            "your files and the marks. If you accept that, add --unconfined."
        )
    if found.level == "none":
        notice(f"Student code runs unconfined, as {found.reason}.")
    return nullcontext(LocalRunner(assignment, found.level, request.jobs))


def _take_choices(term: Term, folder: RunFolder) -> None:
    """Save the desk's choices of file as `--use` would. Each is taken once, so a later `--use` wins."""
    taken, use = set(folder.settings.get("taken", ())), folder.settings["use"]
    for entry in term.cohort.entries:
        rulings = [r for student in entry.students for r in term.journal.about(student.id) if r.kind == "use"]
        for part in {ruling.part for ruling in rulings if ruling.id not in taken}:
            paths = {r.value for each in in_force(rulings).values() for r in each if r.part == part}
            choices = {key: path for key, path in use.pop(entry.label, {}).items() if key != part}
            if choices := choices | ({part: paths.pop()} if len(paths) == 1 else {}):
                use[entry.label] = choices
        taken.update(ruling.id for ruling in rulings)
    if taken:
        folder.settings["taken"] = sorted(taken)


def _chosen(term: Term, request: Request, folder: RunFolder) -> list[Entry]:
    """The entries to grade: all of them, or the one that `--only` names, whose `--use` choices are saved."""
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


def _drafts(
    assignment: Assignment, term: Term, planner: Planner, entries: Sequence[Entry]
) -> Iterator[DraftRecord]:
    # Some file systems take `Ab` and `ab` for one name.
    spellings = Counter(fold(student.id) for student in term.cohort.directory.students)
    for entry in entries:
        for student, plan in planner.plan(entry):
            case = term.case(student, plan)
            stem = file_name(student.id, distinct=spellings[fold(student.id)] > 1)
            yield DraftRecord.of(assignment, case, stem, *entry.feedback(student))
