"""Put a decision in a few words, with the titles and points that stand when it is made."""

from mutagrade.classroom.policy.resolution import InForce, points_of, rubric_of
from mutagrade.classroom.sheets.decisions import EVERYONE, Decision
from mutagrade.course.model import Assignment
from mutagrade.reports import wording
from mutagrade.results import Report
from mutagrade.text import shorten


def describe(decision: Decision, assignment: Assignment, standing: InForce, report: Report | None) -> str:
    """Its own summary, if it has one. `report` has the title of a waived test."""
    value, part = decision.value, decision.part
    about = next((each.title for each in assignment.parts if each.id == part), "") or part or "total"
    if decision.summary:
        return decision.summary
    if decision.kind == "comment":
        return f"comment: {shorten(value['text'], 80)}" if value else "comment removed"
    if value is None:
        return f"{about}: {decision.kind} taken back"
    items = rubric_of(assignment, part, standing)[0]
    match decision.kind:
        case "mark" if isinstance(value, list):
            points = points_of(assignment, decision, items) if items else None
            titles = "; ".join(item.title for item in items if item.id in value) or "no items"
            return f"{about}: {'unfinished' if points is None else points} ({titles})"
        case "mark":
            return f"{about}: {wording.number(value)}"
        case "late":
            return wording.lateness(value)
        case "waiver":
            results = (
                r for each in (report.parts if report else ()) if each.id == part for r in each.results
            )
            name = next((result.name for result in results if result.id == decision.key), decision.key)
            return f"{about}: waived {name}{' for everybody' if decision.student == EVERYONE else ''}"
        case "points":
            title = next((item.title for item in items if item.id == decision.key), decision.key)
            return f"{about}: {value['now']:+g} for {title}"
        case "shares":
            return f"shared out among {', '.join(value)}"
    return f"{about}: {value}"
