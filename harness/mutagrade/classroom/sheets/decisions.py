"""What a person decided about a student or about the class, whether at the desk or in the marks sheet.

A decision is never changed or deleted. A later one names those that it replaces, so decisions from several
machines combine in any order, and no clock is trusted.
"""

import datetime
import math
import secrets
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from mutagrade.storage import digest

# The `student` of a decision about the whole class.
EVERYONE = ""
# The `part` of a mark that replaces the total.
TOTAL = ""
# The `by` of what the marks sheet says.
SHEET = "marks.csv"


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and math.isfinite(value)


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _has(value: Any, **types: type) -> bool:
    return isinstance(value, dict) and all(type(value.get(key)) is kind for key, kind in types.items())


# Each kind of decision, with the test of its value. Any kind may also have None, which takes one back.
KINDS: dict[str, Callable[[Any], bool]] = {
    # Points, or the ids of rubric items.
    "mark": lambda value: _is_number(value) or _is_texts(value),
    # The days late.
    "late": lambda value: _is_number(value) and 0 <= value <= 366,
    # The key names a test, a check or a bug.
    "waiver": lambda value: value is True,
    # The key tells one comment from another. One with no file is about the work as a whole.
    "comment": lambda value: _has(value, file=str, line=int, quote=str, text=str),
    # The path of the file to grade.
    "use": lambda value: isinstance(value, str),
    # The key is a rubric item's id, and `was` is what the assignment gave for it at the time.
    "points": lambda value: _has(value) and _is_number(value.get("now")) and _is_number(value.get("was")),
    # Each tutor, and where their share of the class begins.
    "shares": lambda value: _has(value) and _is_texts(list(value.values())),
}


class Subject(NamedTuple):
    """What a decision is about. Decisions on one subject replace each other, or else disagree."""

    student: str
    kind: str
    part: str = ""
    key: str = ""


def new_id() -> str:
    return secrets.token_hex(8)


def now() -> str:
    return datetime.datetime.now(datetime.UTC).isoformat(timespec="milliseconds")


@dataclass(frozen=True, kw_only=True)
class Decision:
    """One decision, by one marker, on one subject."""

    id: str
    by: str
    # In ISO 8601, in UTC. The marks sheet has no times.
    at: str = ""
    student: str
    kind: str
    part: str = ""
    key: str = ""
    value: Any = None
    reason: str = ""
    replaces: tuple[str, ...] = ()
    # The key of the work that the marker saw, as `work_marked` gives it. Empty if that is not known.
    work: str = ""
    # The decision in words, with the titles and points that the marker saw. Later edits do not change it.
    summary: str = ""
    # The same on all the decisions that one click made, as for each member of a team.
    action: str = ""
    # The id of the decision that this one undoes.
    undoes: str = ""
    # Its row of the marks sheet, for messages. It is not in the repr, so moving a row rewrites no page.
    place: str = field(default="", repr=False, compare=False)

    @property
    def subject(self) -> Subject:
        return Subject(self.student, self.kind, self.part, self.key)

    @property
    def label(self) -> str:
        """Tells it from every other decision about one student. An edited row of the sheet gets a new one."""
        return digest(self.id, self.kind, self.part, self.key, self.reason)[:16]

    def is_sound(self) -> bool:
        return self.kind in KINDS and (self.value is None or KINDS[self.kind](self.value))


def unreplaced(history: Sequence[Decision]) -> list[Decision]:
    """The latest word on each subject, which may be a taking back. Only these can be undone."""
    replaced = {(decision.subject, earlier) for decision in history for earlier in decision.replaces}
    return [decision for decision in history if (decision.subject, decision.id) not in replaced]


def in_force(history: Sequence[Decision]) -> dict[Subject, list[Decision]]:
    """By subject, the decisions that nothing has replaced or taken back."""
    found = defaultdict(list)
    for decision in unreplaced(history):
        if decision.value is not None:
            found[decision.subject].append(decision)
    return dict(found)


def undo(mistakes: Iterable[Decision], history: Sequence[Decision], marker: str) -> list[Decision]:
    """The new decisions that put back what stood before `mistakes`. They can be undone in their turn.

    A mistake that has been replaced since is passed over, as undoing it would change nothing.
    """
    latest, action, at = unreplaced(history), new_id(), now()
    made = []
    for mistake in (each for each in mistakes if each in latest):
        before = [one for one in history if one.subject == mistake.subject and one.id in mistake.replaces]
        nothing = replace(mistake, value=None, reason="", summary="")
        made += [
            replace(
                earlier,
                id=new_id(),
                by=marker,
                at=at,
                replaces=(mistake.id,),
                action=action,
                undoes=mistake.id,
            )
            for earlier in before or [nothing]
        ]
    return made
