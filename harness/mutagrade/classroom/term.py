"""Read and check a run's inputs before any grading: roster, hand-ins, deadlines and marks."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from mutagrade.classroom.handins.collect import Seen, read_lists
from mutagrade.classroom.handins.doubts import doubts
from mutagrade.classroom.handins.layouts import Layout, discover
from mutagrade.classroom.handins.matching import Cohort, match
from mutagrade.classroom.policy.case import Case
from mutagrade.classroom.policy.deadlines import Deadlines, read_deadlines, with_extensions
from mutagrade.classroom.policy.plan import Plan
from mutagrade.classroom.request import Request
from mutagrade.classroom.sheets import enrolment
from mutagrade.classroom.sheets.gradebooks import Gradebook, open_gradebook
from mutagrade.classroom.sheets.journal import EVERYONE, Journal
from mutagrade.classroom.sheets.marks import MARKS_SHEETS, Decisions, read_decisions, read_exam, unread_sheets
from mutagrade.classroom.sheets.roster import Roster, Student, read_roster
from mutagrade.classroom.sheets.times import show_time
from mutagrade.course.model import Assignment
from mutagrade.course.parts import full_marks
from mutagrade.errors import UsageError
from mutagrade.text import counted

_SYSTEMS = {
    "git": "a folder of git repositories",
    "folder": "a plain folder",
    "Gradescope": "a Gradescope export",
}


@dataclass(frozen=True, kw_only=True)
class Term:
    """The class, its deadlines and the staff's decisions, as read for one run."""

    parts: tuple[str, ...]
    cohort: Cohort
    deadlines: Deadlines
    decisions: Decisions
    journal: Journal
    exam: Mapping[str, float] | None
    listed: Mapping[str, Sequence[Seen]] | None
    gradebook: Gradebook | None
    # The kind of roster that the students' ids are from, and any signs that the class was misread.
    id_kind: str
    doubts: tuple[str, ...]

    def has_days_late(self, student: str) -> bool:
        """Whether the marks sheet or the desk has anything to say on how late a student's work is."""
        in_sheet = any(row.days_late is not None for row in self.decisions.about(student))
        return in_sheet or any(ruling.kind == "late" for ruling in self.journal.about(student))

    def case(self, student: Student, plan: Plan) -> Case:
        """Gather what policy needs to know of one student."""
        extended = {part: self.deadlines.extension(student.id, part) for part in self.parts}
        return Case(
            student=student.id,
            name=student.name,
            team=student.team,
            tutor=student.tutor,
            aliases=student.aliases,
            parts=self.parts,
            plan=plan,
            late=self.deadlines.late,
            own_deadlines=tuple(filter(None, self.deadlines.usual)),
            decisions=self.decisions.about(student.id),
            rulings=(*self.journal.about(EVERYONE), *self.journal.about(student.id)),
            extensions={
                part: show_time(due.timestamp(), due.tzinfo) for part, due in extended.items() if due
            },
            exam=self.exam.get(student.id) if self.exam else None,
            exam_expected=self.exam is not None,
        )


def read_term(
    assignment: Assignment, request: Request, known: enrolment.KnownClass, notice: Callable[[str], None]
) -> Term:
    parts = assignment.choose_parts(request.parts)
    out_of = full_marks(parts)
    listing, book = _rosters(request)
    gradebook = open_gradebook(book, assignment, request.column)
    if gradebook and gradebook.out_of not in (None, out_of):
        notice(f"In {gradebook.file}, marks out of {out_of} are scaled to the sheet's {gradebook.out_of}.")
    accounts = {s.account or s.id: s.name for s in book.students} if book else {}
    own = {path.resolve() for path in (request.out, *request.sheets())}
    answers = [assignment.folder.resolve(), assignment.examples_folder.resolve()]
    layout = discover(
        request.submissions, layout=request.layout, accounts=accounts, ignore=own, answers=answers
    )
    system = _SYSTEMS.get(layout.system, f"a {layout.system} download")
    notice(f"Found {counted(len(layout.hand_ins), 'submission')} in {system}.")
    if request.commits and layout.system != "git":
        raise UsageError(f"--commits is for git repositories, but {request.submissions} is {system}")
    roster, id_kind = None, ""
    if listing and book:
        roster, id_kind = _class(listing, book, layout, request, notice), known.kind or listing.kind
        if id_kind != listing.kind:
            roster = enrolment.keeping_ids(roster, known.students, request.out)
    cohort = match(layout, roster)
    deadlines = read_deadlines(assignment, request.deadlines)
    if request.extensions:
        deadlines = with_extensions(deadlines, request.extensions, assignment, cohort.directory)
    exam = None
    if request.exam:
        exam, strangers = read_exam(request.exam, assignment, cohort.directory)
        for stranger in strangers:
            notice(stranger)
    sheets = [request.out / name for name in MARKS_SHEETS]
    journal = Journal(request.out, assignment.name, cohort.directory.identify)
    journal.refresh()
    for message in (*journal.notices, *unread_sheets(request.out, request.sheets())):
        notice(message)
    return Term(
        parts=tuple(part.id for part in parts),
        cohort=cohort,
        deadlines=deadlines,
        decisions=read_decisions(sheets, assignment, cohort.directory, out_of),
        journal=journal,
        exam=exam,
        listed=read_lists(request.commits) if request.commits else None,
        gradebook=gradebook,
        id_kind=id_kind,
        doubts=tuple(doubts(layout, roster, cohort)),
    )


def _rosters(request: Request) -> tuple[Roster | None, Roster | None]:
    """The sheet that lists the class, and the one that may take its marks. Either can stand for both."""
    listing, book = (read_roster(path) if path else None for path in (request.roster, request.gradebook))
    if book and book.kind == "plain":
        raise UsageError(
            f"{request.gradebook}: is no sheet from Canvas, Moodle, Blackboard or Brightspace. Give it as it "
            "was downloaded, or give a sheet of your own with --roster."
        )
    return listing or book, book or listing


def _class(
    listing: Roster, book: Roster, layout: Layout, request: Request, notice: Callable[[str], None]
) -> Roster:
    roster = book
    if book.kind == layout.system == "Moodle":
        roster = enrolment.with_groups(book, [hand_in.upload.owners[0] for hand_in in layout.hand_ins])
    if listing is not book:
        roster = enrolment.joined(listing, roster, notice)
    return enrolment.divided(roster, request.teams, request.individual, notice)
