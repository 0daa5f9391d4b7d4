"""Everything about one student that their final marks depend on, beside raw reports and decisions."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from mutagrade.classroom.policy.lateness import LateRule
from mutagrade.classroom.policy.plan import Plan
from mutagrade.classroom.sheets.roster import Student

# The key of the work of somebody who handed in nothing that counts.
NO_WORK = "none"


@dataclass(frozen=True, kw_only=True)
class StudentInputs:
    """Who a student is, what they handed in, and the terms on which it is marked."""

    student: str
    name: str = ""
    team: str = ""
    tutor: str = ""
    aliases: tuple[str, ...] = ()
    # The learning system's id for them, where it differs from ours. It is empty if they are not in its sheet.
    gradebook_id: str | None = None
    # The name of their files in the run folder, without a suffix.
    stem: str = ""
    # The name of their feedback in the zip, and whether the learning system sends that to a whole group.
    feedback_name: str = ""
    feedback_is_shared: bool = False
    # The folder or download that has their work, its names there, and the git folder if it is a repository.
    submissions: str = ""
    hand_ins: tuple[str, ...] = ()
    repository: str = ""
    parts: tuple[str, ...]
    plan: Plan
    late: LateRule | None = None
    # The parts that have a deadline of their own.
    own_deadlines: tuple[str, ...] = ()
    # The new deadline in words, by part id.
    extensions: Mapping[str, str] = field(default_factory=dict)
    # The late days that `mutagrade term` has spent on this assignment.
    late_days: int = 0
    # The share of the exam's marks that they earned, where an exam can redeem the assignment.
    exam_share: float | None = None
    exam_expected: bool = False

    @property
    def person(self) -> Student:
        return Student(id=self.student, name=self.name, team=self.team, aliases=self.aliases)

    def with_work_of(self, last: "StudentInputs") -> "StudentInputs":
        """With the hand-ins that an earlier run found, for a student whose work is no longer there."""
        return replace(
            self,
            feedback_name=last.feedback_name,
            feedback_is_shared=last.feedback_is_shared,
            submissions=last.submissions,
            hand_ins=last.hand_ins,
            repository=last.repository,
        )


def work_marked(work: Mapping[str, str], part: str) -> str:
    """The key of the work that a mark for the part is about. A total is about the work of every part."""
    keys = {work.get(part, "")} if part else set(work.values())
    return " ".join(sorted(keys - {""})) or NO_WORK
