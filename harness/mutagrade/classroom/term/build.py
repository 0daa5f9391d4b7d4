"""Make a term's gradebook: read and check everything, spend late days, and only then write."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from mutagrade.classroom.files import locked, save
from mutagrade.classroom.names import file_stems, fold, some_of
from mutagrade.classroom.opening import open_folder
from mutagrade.classroom.output.exports import class_files
from mutagrade.classroom.own_files import OwnFiles
from mutagrade.classroom.sheets import enrolment
from mutagrade.classroom.sheets.roster import Directory, Roster, read_roster
from mutagrade.classroom.stored_run import StoredRun
from mutagrade.classroom.term import sheets
from mutagrade.classroom.term.run_marks import RunMarks
from mutagrade.classroom.term.settings import Item, Term
from mutagrade.classroom.term.sheet_marks import SheetMarks
from mutagrade.classroom.term.totals import Column, Mark, TermResult, term_result
from mutagrade.errors import UsageError
from mutagrade.text import natural_order

Notice = Callable[[str], None]
GRADES, STAFF_PAGE = "grades.csv", "index.html"


@dataclass(frozen=True, kw_only=True)
class TermSummary:
    """What one run of `term` did. `columns` are in the order of their deadlines."""

    columns: Sequence[Column]
    students: Sequence[TermResult]
    upload: sheets.Upload | None
    has_errors: bool


@dataclass(frozen=True, kw_only=True)
class _Source:
    """One assignment, and where its marks are."""

    item: Item
    column: Column
    marks: RunMarks | SheetMarks
    excused: frozenset[str]
    # The class's deadline, in seconds since 1970.
    due: float | None


def build_term(term: Term, out: Path, now: float, notice: Notice) -> TermSummary:
    from mutagrade.classroom.term import pages

    if out.exists() and not out.is_dir():
        raise UsageError(f"{out}: is a file, but --out needs a folder")
    if out.resolve() in (term.path(item.run).resolve() for item in term.assignment if item.run):
        raise UsageError(f"{out}: is one of the term's run folders. Give --out a folder of its own.")
    with ExitStack() as locks:
        roster, book = read_class(term, notice)
        runs = _open_runs(term, locks, notice)
        people = Directory(roster.students) if roster else _everybody(runs)
        sources = sorted(_sources(term, runs, people, notice), key=lambda one: _order(one.due))
        columns = [source.column for source in sources]
        upload = sheets.plan_upload(term, book, [(one.item, one.column) for one in sources], notice)
        stems = file_stems([student.id for student in people.students])
        names = [GRADES, STAFF_PAGE, *([upload.file] if upload else [])]
        OwnFiles(out, out / ".term").check([*names, *map(pages.page_name, stems.values())])
        locks.enter_context(locked(out, notice))
        _spend_late_days(term, sources, people, notice)
        students = [
            term_result(
                term, columns, student, {one.column.name: _mark(one, student.id, now) for one in sources}
            )
            for student in sorted(people.students, key=lambda student: natural_order(student.id))
        ]
        texts = {
            GRADES: sheets.grades(term, columns, students),
            STAFF_PAGE: pages.staff_page(term, columns, students, stems),
        }
        texts |= {upload.file: upload.text(students)} if upload else {}
        own = {
            pages.page_name(stems[one.student.id]): pages.student_page(term, columns, one) for one in students
        }
        _write(out, texts, own)
    graded = (one.marks.results.values() for one in sources if isinstance(one.marks, RunMarks))
    has_errors = any(result.status == "error" for results in graded for result in results)
    return TermSummary(columns=columns, students=students, upload=upload, has_errors=has_errors)


def read_class(term: Term, notice: Notice) -> tuple[Roster | None, Roster | None]:
    """The class, and the sheet that may take its marks. Either of the two can stand for both."""
    with term.at("roster"):
        listing = read_roster(term.path(term.roster)) if term.roster else None
    if not term.gradebook:
        return listing, listing
    with term.at("gradebook"):
        book = read_roster(term.path(term.gradebook))
        if book.kind == "plain":
            raise UsageError(f"{term.gradebook} is no sheet from Canvas, Moodle, Blackboard or Brightspace")
    return enrolment.joined(listing, book, notice) if listing else book, book


def _open_runs(term: Term, locks: ExitStack, notice: Notice) -> dict[int, StoredRun]:
    """Each run, by its place in the file. Locks are taken in one order, so two terms cannot deadlock."""
    paths = {index: term.path(item.run) for index, item in enumerate(term.assignment) if item.run}
    runs = {}
    for index in sorted(paths, key=lambda index: paths[index].resolve()):
        with term.at("assignment", index, "run"):
            if not paths[index].exists():
                raise UsageError(f"there is no folder {paths[index]}")
            runs[index] = run = StoredRun(locks.enter_context(open_folder(paths[index], notice)))
            run.history.refresh()
            run.folder.own.check(class_files(run.gradebook))
        for message in run.history.notices:
            notice(message)
        if not run.outline.has_rules:
            notice(
                f"{paths[index]}: its marks are taken as they stand. Grade it again to spend late days there."
            )
    return dict(sorted(runs.items()))


def _everybody(runs: Mapping[int, StoredRun]) -> Directory:
    people = {one.student: one.inputs.person for run in runs.values() for one in run.stored.students}
    return Directory(replace(person, team="") for person in people.values())


def _sources(
    term: Term, runs: Mapping[int, StoredRun], people: Directory, notice: Notice
) -> Iterator[_Source]:
    if not people.students:
        raise term.fault("the term has no run folder to take its class from, so it needs one", "roster")
    names = _names(term, runs)
    for index, item in enumerate(term.assignment):
        marks: RunMarks | SheetMarks
        with term.at("assignment", index, "run" if item.run else "sheet"):
            if item.run:
                marks = RunMarks(runs[index], people, term.deadline(item), notice)
                title, out_of, due = runs[index].outline.title, runs[index].out_of, marks.due()
            else:
                marks = SheetMarks(term, item, people, notice)
                title, out_of, due = names[index], item.out_of or 0, term.deadline(item)
            if not out_of:
                raise UsageError("it is out of 0 points, and so has no percentage")
        # A name that was given, or that had to be the folder's, says more than the title does.
        title = title if item.run and names[index] == runs[index].outline.name else names[index]
        column = Column(name=names[index], title=title, group=item.group, weight=item.weight, out_of=out_of)
        yield _Source(
            item=item,
            column=column,
            marks=marks,
            excused=_excused(term, index, people, marks, notice),
            due=due,
        )
    for name in (name for name in term.groups if all(item.group != name for item in term.assignment)):
        notice(
            f"The group {name} has no assignment yet"
            + (", so no total is final." if term.groups[name].weight else ".")
        )


def _names(term: Term, runs: Mapping[int, StoredRun]) -> list[str]:
    """Each assignment's name. Two runs of one assignment go by the names of their folders."""
    counts = Counter(run.outline.name for run in runs.values())
    names: list[str] = []
    for index, item in enumerate(term.assignment):
        path = term.path(item.run or item.sheet)
        if not item.run:
            usual = item.column if sum(one.sheet == item.sheet for one in term.assignment) > 1 else ""
        else:
            usual = runs[index].outline.name if counts[runs[index].outline.name] == 1 else path.resolve().name
        name = item.name or usual or path.stem
        if fold(name) in (*map(fold, names), *sheets.OWN_COLUMNS):
            raise term.fault(
                f"grades.csv has a column called {name} already. Give this another name.",
                "assignment",
                index,
                "name",
            )
        names.append(name)
    return names


def _excused(
    term: Term, index: int, people: Directory, marks: RunMarks | SheetMarks, notice: Notice
) -> frozenset[str]:
    excused: set[str] = set()
    for name in map(str, term.assignment[index].excused):
        try:
            excused.update(student.id for student in people.find(name))
        except (LookupError, ValueError) as error:
            run = marks.run if isinstance(marks, RunMarks) else None
            if not (
                run and (run.people.by_id(name) or Directory(run.folder.settings.former_students).by_id(name))
            ):
                raise term.fault(str(error), "assignment", index, "excused") from None
            notice(str(term.fault(f"{name} is no longer in the class.", "assignment", index, "excused")))
    return frozenset(excused)


def _order(due: float | None) -> float:
    return math.inf if due is None else due


def _spend_late_days(term: Term, sources: Sequence[_Source], people: Directory, notice: Notice) -> None:
    """Work out each student's spending afresh, in the order of their own deadlines, and update every run."""
    runs = [(source, source.marks) for source in sources if isinstance(source.marks, RunMarks)]
    spent: dict[str, dict[str, int]] = {source.column.name: {} for source, _ in runs}
    for student in (one.id for one in people.students if term.late_days):
        left = term.late_days
        dues = {source.column.name: _order(marks.due(student)) for source, marks in runs}
        for source, marks in sorted(runs, key=lambda pair: dues[pair[0].column.name]):
            if source.item.late_days and student not in source.excused:
                spent[source.column.name][student] = days = marks.worth_spending(student, left)
                left -= days
    for source, marks in runs:
        folder, budget = marks.run.folder, term.late_days if source.item.late_days else 0
        folder.settings.late_days = budget
        if moved := marks.update(spent[source.column.name]):
            notice(f"{folder.path}: the mark has changed for {some_of(moved)}.")
        if waiting := [
            student for student, one in marks.results.items() if one.inputs.plan.has_later_work(budget)
        ]:
            notice(
                f"{folder.path}: late days may let in later work of {some_of(waiting)}. "
                "Add --grade to grade it."
            )


def _mark(source: _Source, student: str, now: float) -> Mark:
    if student in source.excused:
        return Mark("excused")
    if isinstance(source.marks, SheetMarks):
        mark, due, unclaimed = source.marks.marks.get(student), source.due, source.marks.strangers
        # Until its deadline, an empty cell is no news.
        if mark and mark.state == "pending" and due is not None and due > now:
            mark = None
    else:
        mark, due = source.marks.mark(student, now), source.marks.due(student)
        # Somebody whom the run does not know may be in it under another id.
        strangers = () if student in source.marks.results else source.marks.strangers
        unclaimed = [*source.marks.run.outline.unclaimed[:1], *strangers[:1]]

    if mark:
        return mark
    if due is None:
        return Mark(
            "pending", why="nothing was handed in, and there is no deadline after which that counts 0"
        )
    if due > now:
        return Mark("not due")
    if unclaimed:
        return Mark(
            "pending", why=f"nothing was found, but work that matches nobody may be theirs: {unclaimed[0]}"
        )
    return Mark("missing", 0)


def _write(out: Path, texts: Mapping[str, str], pages: Mapping[str, str]) -> None:
    own = OwnFiles(out, out / ".term")
    own.reserve(pages)
    with own.writing(texts):
        for name, text in {**pages, **texts}.items():
            save(out / name, text)
    own.remove(name for name in own.names() if name not in texts and name not in pages)
