"""The class as the desk sees it: who is whose to mark, and how far each has got."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from mutagrade.classroom.names import fold
from mutagrade.classroom.output.results import StudentResult
from mutagrade.classroom.policy.resolution import Resolution
from mutagrade.classroom.sheets.decisions import EVERYONE, Decision, Subject, in_force
from mutagrade.classroom.sheets.marks import unread_sheets
from mutagrade.desk.opening import open_run
from mutagrade.desk.sharing import handle, tutors_of
from mutagrade.errors import UsageError
from mutagrade.reports.settled import as_settled

State = Literal["unmarked", "disputed", "review", "marked", "absent"]


@dataclass(frozen=True)
class Visitor:
    """Who is at one browser tab. `share` is the tutor whose students they go through; empty for all."""

    marker: str
    share: str = ""
    hide_names: bool = False


class Desk:
    """A run folder and what is worked out from it. Hold `lock`, and `refresh`, before anything else.

    `on_change` is called whenever the exports may have fallen behind, as they may have at the start.
    """

    def __init__(self, out: Path, course: Path | None, on_change: Callable[[], None]) -> None:
        self.out, self._course, self._on_change = out, course, on_change
        self.lock = threading.Lock()
        self._open()
        self.refresh()

    def _open(self) -> None:
        self.run = open_run(self.out, self._course)
        self.handles = {student: handle(self.run, student) for student in self.run.students}
        self.by_handle = {self.handles[student]: seat for student, seat in self.run.students.items()}
        self._resolutions: dict[str, Resolution] = {}
        self._states: dict[str, State] = {}
        self._tutors: dict[str, str] | None = None

    def refresh(self) -> None:
        """Take in what other markers, an edit of the marks sheet or a run of `grade` have changed."""
        if self.run.is_outdated():
            self._open()
        changed = self.run.history.refresh()
        if EVERYONE in changed:
            self._resolutions, self._states, self._tutors = {}, {}, None
        for student in changed:
            self._resolutions.pop(student, None)
            self._states.pop(student, None)
        if changed and self.run.outline.has_rules:
            self._on_change()

    def notices(self) -> Iterator[str]:
        if not self.run.outline.has_rules:
            yield (
                "This folder holds neither the assignment's rules nor the graded code. Your decisions are "
                "saved. Run `mutagrade grade` again to see the code, and to update totals and exports."
            )
        yield from self.run.history.notices
        # The folder may have been copied, with the roster in it.
        given = [self.out / path.name for path in self.run.folder.settings.options.sheets()]
        yield from unread_sheets(self.out, given)

    def seat(self, code: str) -> StudentResult:
        if code not in self.by_handle:
            raise UsageError("That student is no longer in the class.")
        return self.by_handle[code]

    def label(self, seat: StudentResult, visitor: Visitor) -> str:
        if visitor.hide_names:
            return f"Student {self.handles[seat.student][:5]}"
        return f"{seat.name} ({seat.student})" if seat.name else seat.student

    def team(self, seat: StudentResult) -> list[StudentResult]:
        """The student's teammates."""
        seats = self.run.students.values() if seat.team else ()
        return [other for other in seats if fold(other.team) == fold(seat.team) and other is not seat]

    def history(self, student: str) -> list[Decision]:
        return list(self.run.history.about(student))

    def standing(self, student: str) -> dict[Subject, list[Decision]]:
        """The decisions in force for a student, and those for the whole class."""
        return in_force(self.history(EVERYONE)) | in_force(self.history(student))

    def resolution(self, seat: StudentResult) -> Resolution:
        if seat.student not in self._resolutions:
            self._resolutions[seat.student] = self.run.resolution(seat)
        return self._resolutions[seat.student]

    def state(self, seat: StudentResult) -> State:
        if seat.student not in self._states:
            self._states[seat.student] = self._state(seat)
        return self._states[seat.student]

    def _state(self, seat: StudentResult) -> State:
        decided = self.resolution(seat)
        given = set(decided.marks)
        if decided.flags:
            return "disputed"
        if "" not in given and (decided.unsettled or set(seat.unscored) - given):
            return "unmarked"
        if seat.absent and not given:
            return "absent"
        return "review" if seat.to_review and self._awaits_review(seat) else "marked"

    def _awaits_review(self, seat: StudentResult) -> bool:
        report, final = self.run.settled(seat)
        parts = (as_settled(report, final) if final else report).parts
        return any(part.review for part in parts if part.id in seat.to_review)

    @property
    def tutors(self) -> dict[str, str]:
        """Each student's tutor, or nothing."""
        if self._tutors is None:
            self._tutors = tutors_of(self.run)
        return self._tutors

    def share_of(self, marker: str) -> str:
        return next((tutor for tutor in set(self.tutors.values()) if fold(tutor) == fold(marker)), "")

    def queue(self, visitor: Visitor) -> list[StudentResult]:
        """The visitor's students, in order. With names hidden, the order must not give them away."""
        seats = [
            seat for seat in self.run.students.values() if visitor.share in ("", self.tutors[seat.student])
        ]
        return sorted(seats, key=lambda seat: self.handles[seat.student]) if visitor.hide_names else seats

    def following(
        self, visitor: Visitor, seat: StudentResult | None, step: int = 1
    ) -> Sequence[StudentResult]:
        """The rest of the queue, going round from a student, forwards or backwards."""
        seats = self.queue(visitor)[::step]
        if seat not in seats:
            return seats
        at = seats.index(seat)
        return seats[at + 1 :] + seats[:at]

    def next_unmarked(self, visitor: Visitor, seat: StudentResult | None) -> StudentResult | None:
        """The first after `seat` who waits. Without one, the visitor goes on from where they left off."""
        last = (
            None if seat else self.run.students.get(self.run.history.journal.last_student_of(visitor.marker))
        )
        own = [last] if last and visitor.share in ("", self.tutors[last.student]) else []
        later = [*own, *self.following(visitor, seat or last)]
        return next((other for other in later if self.state(other) in ("unmarked", "disputed")), None)

    def progress(self) -> dict[str, Counter[State]]:
        """How many students are in each state, by tutor."""
        counts: dict[str, Counter[State]] = {tutor: Counter() for tutor in sorted(set(self.tutors.values()))}
        for student, seat in self.run.students.items():
            counts[self.tutors[student]][self.state(seat)] += 1
        return counts

    def earlier_comments(self) -> list[str]:
        """What anybody has written to a student, the commonest first."""
        texts = Counter(
            decision.value["text"]
            for student in self.run.history.journal.students()
            for subject, decisions in in_force(self.run.history.journal.about(student)).items()
            for decision in decisions
            if subject.kind == "comment"
        )
        return [text for text, _ in texts.most_common(2000)]
