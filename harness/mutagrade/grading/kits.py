"""What changes when the course is a student kit: some parts wait, and each mark says if it is final."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeGuard

from mutagrade.course.model import Kit
from mutagrade.course.parts import BugsPart, ManualPart, Part, SuitePart
from mutagrade.grading.scoring import stopped
from mutagrade.results import PartReport, Result, Verdict
from mutagrade.text import counted

_PRACTICE = "This is practice: your real mark will come from other bugs."


def is_rehearsed(part: Part, kit: Kit | None) -> TypeGuard[BugsPart]:
    """Whether the part's tests are tried on the student's own code, as the kit cannot mark them."""
    return bool(kit and kit.lacking is not None and part.id in kit.withheld) and isinstance(part, BugsPart)


def within_kit(kit: Kit | None, part: Part, mark: Callable[[], PartReport]) -> PartReport:
    """The report that `mark` gives, as far as the kit can stand behind it."""
    if kit is None or isinstance(part, ManualPart):
        return mark()
    if part.id in kit.withheld and part.id in kit.answers:
        return _unmarked(mark(), kit.withheld[part.id])
    if is_rehearsed(part, kit):
        return replace(mark(), final=False)
    if part.id in kit.withheld:
        return replace(stopped(part, Verdict.PENDING, kit.withheld[part.id]), final=False)
    report = mark()
    if isinstance(part, BugsPart):
        results = tuple(
            replace(result, name=f"Practice {result.name.lower()}") if result.kind == "bug" else result
            for result in report.results
        )
        return _noted(replace(report, results=results, final=False), _PRACTICE)
    if hidden := kit.hidden.get(part.id):
        noun = "test" if isinstance(part, SuitePart) else "check"
        note = (
            f"This mark is for the visible {noun}s. It also depends on {counted(hidden, f'hidden {noun}')}."
        )
        return _noted(replace(report, final=False), note)
    return _noted(report, "This mark is final: nothing in it is hidden.")


def _unmarked(report: PartReport, reason: str) -> PartReport:
    """What the visible checks found, in a part whose marks all come from hidden ones."""
    if report.score is None:
        return replace(report, final=False)
    whole = Result(id="runs", kind="check", name="Your code can be run", verdict=report.verdict)
    results = report.results or (replace(whole, message=report.message),)
    results = tuple(replace(result, weight=0) for result in results)
    report = replace(report, verdict=Verdict.PENDING, score=None, final=False, results=results)
    if report.fails_unmarked:
        return replace(report, message=f"Your code is not ready to hand in. {reason}")
    return replace(report, message=reason, output="")


def _noted(report: PartReport, note: str) -> PartReport:
    return report if report.score is None else replace(report, message=f"{report.message} {note}".strip())
