"""What changes when the course is a student kit: some parts wait, and each mark says if it is final."""

from collections.abc import Callable
from dataclasses import replace

from mutagrade.course.model import Kit
from mutagrade.course.parts import BugsPart, ManualPart, Part, SuitePart
from mutagrade.grading.scoring import stopped
from mutagrade.results import PartReport, Verdict
from mutagrade.text import counted

_PRACTICE = "This is practice: your real mark will come from other bugs."


def within_kit(kit: Kit | None, part: Part, mark: Callable[[], PartReport]) -> PartReport:
    """The report that `mark` gives, as far as the kit can stand behind it."""
    if kit is None or isinstance(part, ManualPart):
        return mark()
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


def _noted(report: PartReport, note: str) -> PartReport:
    return report if report.score is None else replace(report, message=f"{report.message} {note}".strip())
