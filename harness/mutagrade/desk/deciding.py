"""Check what a marker asks for, and save it as decisions."""

import math
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from mutagrade.classroom.names import fold
from mutagrade.classroom.output.results import StudentResult
from mutagrade.classroom.output.work import Work, quoted, read_work, work_keys
from mutagrade.classroom.policy.student import work_marked
from mutagrade.classroom.sheets.decisions import EVERYONE, SHEET, Decision, Subject, new_id, now
from mutagrade.desk.describing import describe
from mutagrade.desk.desk import Desk
from mutagrade.desk.sharing import even_shares
from mutagrade.errors import UsageError
from mutagrade.results import tidy

_MOST_TEXT = 5000


class ReasonNeeded(UsageError):
    """The decision is sound, but must say why."""


@dataclass(frozen=True, kw_only=True)
class Proposal:
    """A decision as the page sends it. A `value` of None takes one back."""

    kind: str
    # The student's handle.
    student: str = ""
    part: str = ""
    key: str = ""
    value: Any = None
    reason: str = ""
    # The ids of the decisions that the page showed. One that came in since is disputed, not replaced.
    seen: Sequence[str] = ()
    # For a waiver: the whole class. And for anything: this student without their team.
    everyone: bool = False
    alone: bool = False

    @classmethod
    def from_data(cls, data: Any) -> "Proposal":
        try:
            proposal = cls(**data)
            texts = (proposal.kind, proposal.student, proposal.part, proposal.key, proposal.reason)
            if all(isinstance(text, str) and len(text) <= _MOST_TEXT for text in (*texts, *proposal.seen)):
                return proposal
        except TypeError:
            pass
        raise UsageError("That is no decision, or its reason is too long.")


def decide(desk: Desk, marker: str, proposal: Proposal) -> None:
    """Save the decision, for the student and their team. Raises UsageError if it cannot stand."""
    if not marker or fold(marker) == SHEET:
        raise UsageError("Give your name first, at the top of the page.")
    if proposal.part and proposal.part not in desk.run.outline.graded:
        raise UsageError(f"This class was not graded on {proposal.part}.")
    for_class = proposal.kind in ("points", "shares") or (proposal.kind == "waiver" and proposal.everyone)
    seat = desk.seat(proposal.student) if proposal.kind not in ("points", "shares") else None
    value = _value(desk, seat, proposal)
    key = proposal.key if proposal.kind in ("waiver", "points") else ""
    if proposal.kind == "comment":
        key = proposal.key or secrets.token_hex(6)
    subject = Subject(EVERYONE if for_class or not seat else seat.student, proposal.kind, proposal.part, key)
    standing = desk.standing(subject.student).get(subject, [])
    replaced = [
        decision for decision in standing if decision.id in proposal.seen or fold(decision.by) == fold(marker)
    ]
    # To finish a colleague's rubric overrules nobody.
    unfinished = seat and len(standing) == 1 and proposal.part in desk.resolution(seat).unsettled
    reason = _reason(seat, marker, proposal, [] if unfinished and _adds_to(value, standing[0]) else replaced)
    at, action = now(), new_id()

    def made_for(student: str, earlier: Sequence[Decision]) -> Decision:
        made = Decision(
            id=new_id(),
            by=marker,
            at=at,
            student=student,
            kind=subject.kind,
            part=subject.part,
            key=subject.key,
            value=value,
            reason=reason,
            replaces=tuple(each.id for each in earlier),
            work=_work_seen(desk, student, subject.part) if student else "",
            action=action,
        )
        report = desk.run.settled(seat)[0] if seat and made.kind == "waiver" else None
        return replace(made, summary=describe(made, desk.run.assignment, desk.standing(student), report))

    decisions = [made_for(subject.student, replaced)]
    for mate in desk.team(seat) if seat and not for_class and not proposal.alone else ():
        theirs = desk.standing(mate.student).get(subject._replace(student=mate.student), [])
        # A teammate who was given something of their own keeps it.
        if all(any(each.value == ours.value for ours in standing) for each in theirs):
            alike = [each for each in theirs if any(each.value == ours.value for ours in replaced)]
            decisions.append(made_for(mate.student, alike))
    desk.run.history.journal.add(decisions, marker)
    desk.refresh()


def _work_seen(desk: Desk, student: str, part: str) -> str:
    result = desk.run.students[student]
    return work_marked((desk.run.settled(result)[1] or result.standing).work, part)


def _adds_to(value: Any, decision: Decision) -> bool:
    return isinstance(value, list) and isinstance(decision.value, list) and set(decision.value) <= set(value)


def _reason(seat: StudentResult | None, marker: str, proposal: Proposal, replaced: Sequence[Decision]) -> str:
    if reason := proposal.reason.strip():
        return reason
    others = [decision.by for decision in replaced if fold(decision.by) != fold(marker)]
    if others and proposal.kind in ("mark", "late"):
        raise ReasonNeeded(f"This replaces what {' and '.join(others)} decided. Say why.")
    # An appeal may take several clicks on a rubric, and its reason is given once.
    if proposal.kind == "mark" and isinstance(proposal.value, list) and replaced:
        return replaced[-1].reason
    overrides = proposal.kind == "mark" and seat is not None and proposal.part not in seat.unscored
    if proposal.value is not None and (overrides or proposal.kind in ("waiver", "late")):
        raise ReasonNeeded("This changes an automatic result. Say why.")
    return ""


def _value(desk: Desk, seat: StudentResult | None, proposal: Proposal) -> Any:
    value, part = proposal.value, proposal.part
    items = {item.id: item for item in desk.run.assignment.rubrics.get(part, ())}
    # A total may have extra credit in it.
    out_of = tidy(sum(each.points for each in desk.run.parts if part in ("", each.id)))
    match proposal.kind, value:
        case (("mark" | "late" | "waiver" | "comment" | "use" | "points" | "shares"), None):
            return None
        case "mark", list() if items:
            given = [item for item in items.values() if item.id in value]
            groups = [item.group for item in given if item.group]
            if len(given) != len(value) or len(set(groups)) != len(groups):
                raise UsageError("The rubric has changed. Load the page again.")
            return [item.id for item in given]
        case "mark", _:
            return _number(value, 0, out_of)
        case "late", _:
            return _number(value, 0, 366)
        case "points", _ if proposal.key in items:
            return {"now": _number(value, -out_of, out_of), "was": items[proposal.key].points}
        case "shares", str():
            return even_shares(desk.run, filter(None, map(str.strip, value.split(",")))) or None
        case "waiver", True if seat:
            results = (r for each in desk.run.settled(seat)[0].parts if each.id == part for r in each.results)
            if any(result.id == proposal.key for result in results):
                return True
        case "use", int() if seat and part:
            return _path(_work(desk, seat.standing.work.get(part, "")), value)
        case "comment", {"text": str(text)} if seat:
            return _comment(desk, seat, proposal, text.strip())
    raise UsageError("That is no decision that the desk knows.")


def _number(value: Any, least: float, most: float) -> float:
    try:
        number = float(str(value).replace(",", ".").replace("\u2212", "-"))
    except ValueError:
        number = math.nan
    if not least <= number <= most:
        raise UsageError(f"Give a number from {least:g} to {most:g}.")
    return tidy(number)


def _work(desk: Desk, key: str) -> Work:
    return read_work(desk.out, key) or Work()


def _path(work: Work, index: Any) -> str:
    """Pages name a file by its number, as its path may hold the student's name."""
    if type(index) is not int or not 0 <= index < len(work.files):
        raise UsageError("The work has changed. Load the page again.")
    return list(work.files)[index]


def _comment(desk: Desk, seat: StudentResult, proposal: Proposal, text: str) -> dict[str, Any] | None:
    if len(text) > _MOST_TEXT:
        raise UsageError(f"A comment may have {_MOST_TEXT:,} characters.")
    if not text:
        return None
    if earlier := desk.standing(seat.student).get(Subject(seat.student, "comment", "", proposal.key)):
        return {**earlier[-1].value, "text": text}
    if not (line := proposal.value.get("line")):
        return {"file": "", "line": 0, "quote": "", "text": text}
    keys = work_keys(desk.run.settled(seat)[0], seat.standing.work)
    work = _work(desk, proposal.value["work"] if proposal.value.get("work") in keys else "")
    path = _path(work, proposal.value.get("file"))
    lines = work.files[path].split("\n")
    if type(line) is not int or not 0 < line <= len(lines):
        raise UsageError(f"There is no line {line} in that file.")
    return {"file": path, "line": line, "quote": quoted(lines[line - 1]), "text": text}
