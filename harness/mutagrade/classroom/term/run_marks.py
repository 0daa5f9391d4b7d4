"""An assignment whose marks come from a run folder, and what late days would save there."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace

from mutagrade.classroom.handins.owners import named_within
from mutagrade.classroom.names import some_of
from mutagrade.classroom.output.results import StudentResult
from mutagrade.classroom.policy.settle import Settled, settle
from mutagrade.classroom.sheets import enrolment
from mutagrade.classroom.sheets.roster import Directory, Student
from mutagrade.classroom.stored_run import StoredRun
from mutagrade.classroom.term.totals import Mark
from mutagrade.results import tidy


class RunMarks:
    """A run's results under the term's ids. `deadline` stands in if the run has none."""

    def __init__(
        self, run: StoredRun, people: Directory, deadline: float | None, notice: Callable[[str], None]
    ) -> None:
        self.run, self._deadline = run, deadline
        self._deadlines = run.deadlines(lambda _: None, extended=run.outline.has_rules)
        self._usual = self._last_deadline("")
        self.results = _paired(run, people)
        ours = {result.student for result in self.results.values()}
        # Those who have work here, and are nobody in the term's roster.
        self.strangers = [
            one.student for one in run.stored.students if not (one.student in ours or one.absent)
        ]
        if self.strangers:
            notice(
                f"{run.folder.path}: the term's roster lacks {some_of(self.strangers)}, "
                "whose marks are left out."
            )

    def _last_deadline(self, student: str) -> float | None:
        dues = (self._deadlines.due(student, part.id) for part in self.run.parts)
        return max((due.cutoff for due in dues if due), default=self._deadline)

    def due(self, student: str = "") -> float | None:
        """When the last part is due, for a student or else for the class."""
        own = self.results[student].student if student in self.results else ""
        return self._last_deadline(own) if own in self._deadlines.extended else self._usual

    def worth_spending(self, student: str, most: int) -> int:
        """The fewest late days, up to `most`, that save all that so many can."""
        result, run = self.results.get(student), self.run
        if result is None or result.inputs.late is None or not most or not run.outline.has_rules:
            return 0
        candidates = (one for each in result.inputs.plan.candidates.values() for one in each)
        stated = (one.value for one in run.history.bearing_on(result.student) if one.kind == "late")
        latest = max(filter(None, (*(one.days_late for one in candidates), *stated)), default=0)
        if not latest or (reports := run.folder.fetch_all(result.inputs.plan.keys)) is None:
            return 0
        decisions = run.decisions(result)

        def outcome(days: int) -> float:
            # If later work comes to count, a person's mark is taken to stand, though it needs confirming.
            inputs = replace(result.inputs, late_days=days)
            return _best_case(settle(run.assignment, inputs, decisions, reports, lambda *_: True))

        return max(range(min(most, math.ceil(latest)) + 1), key=outcome)

    def update(self, late_days: Mapping[str, int]) -> list[str]:
        """Spend late days in the run folder itself, to make it agree. Returns whose marks moved."""
        if not self.run.outline.has_rules:
            return []
        spent = {self.results[student].student: days for student, days in late_days.items() if days}
        updated = {one.student: one for one in self.run.update(spent)[0].students}
        before, self.results = (
            self.results,
            {student: updated[one.student] for student, one in self.results.items()},
        )
        return [student for student, one in self.results.items() if one.score != before[student].score]

    def mark(self, student: str, now: float) -> Mark | None:
        """None if they have handed in nothing, and nobody has given them a mark."""
        result = self.results.get(student)
        if result is None:
            return None
        if result.absent and result.score is None and not self.run.resolution(result).unsettled:
            return None
        final, due = result.standing, self.due(student)
        late = (final.days_late, final.late_days_used, final.late_penalty)
        if result.score is None:
            return Mark(
                "pending",
                None,
                "the grader met an error" if result.status == "error" else "it is not marked yet",
                *late,
            )
        # A repository that has only the starter is graded too.
        if (
            result.score == 0
            and due is not None
            and due > now
            and not any(part.by_staff for part in result.parts)
        ):
            return Mark("not due")
        return Mark("marked", result.score, "", *late)


def _best_case(settled: Settled) -> float:
    """The score, or what it would be if each pending part got full marks."""
    marks = settled.standing.marks
    if settled.standing.score is not None:
        return settled.standing.score
    best = {
        part: one.report.max_score if marks[part] is None else marks[part]
        for part, one in settled.chosen.items()
    }
    return tidy(sum((best[part] or 0) * (1 - one.share) for part, one in settled.chosen.items()))


def _paired(run: StoredRun, people: Directory) -> dict[str, StudentResult]:
    """Each student's result. A run may have had another kind of roster than the term, or none."""
    kind, roster = run.folder.settings.id_kind, {student.id: student for student in people.students}
    # Moodle numbers its participants afresh for each assignment.
    found = {
        one.student: one
        for one in run.stored.students
        if one.student in roster
        and (one.name == roster[one.student].name or not (one.name or kind == "Moodle"))
    }
    rest = {one.student: one for one in run.stored.students if one.student not in found}
    if not rest:
        return found
    others = [enrolment.as_known(one.inputs.person, kind) for one in rest.values()]
    pairs = enrolment.paired(others, people.students)
    found |= {student: rest.pop(other.id) for student, other in pairs.items() if student not in found}
    # Without a roster, a result has the name of its folder.
    named = {label: _only(people.by_name(label) or named_within(people, label)) for label in rest if not kind}
    claims = Counter(named.values())
    return {who: rest[label] for label, who in named.items() if who and claims[who] == 1} | found


def _only(students: list[Student]) -> str:
    return students[0].id if len(students) == 1 else ""
