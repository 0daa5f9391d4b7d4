"""Take out of a report what a student may not see. Every format for students renders what this returns."""

from dataclasses import replace

from mutagrade.course.model import Disclosure
from mutagrade.reports.wording import LATER
from mutagrade.results import PartReport, Report, Result, Verdict
from mutagrade.text import counted


def disclose(report: Report, disclosure: Disclosure, *, hints: int = 1) -> Report:
    """The student's view, with the first `hints` hints of each missed bug. The marks are the same."""
    return replace(report, parts=tuple(_part(part, disclosure, hints) for part in report.parts))


def _part(part: PartReport, disclosure: Disclosure, hints: int) -> PartReport:
    results = []
    # What the work claimed for itself could spell out a hidden test.
    for result in (replace(each, claimed=None, claimed_bonus=0) for each in part.results):
        if result.kind == "bug":
            if disclosure.bugs != "count":
                results.append(_bug(result, disclosure, hints))
        elif not result.hidden or disclosure.hidden_checks == "reasons":
            results.append(result)
        elif disclosure.hidden_checks == "names":
            message = "" if result.verdict is Verdict.PASSED else LATER
            # The id of a suite's test may hold the values of its case.
            shown = result.name if result.kind == "test" and "[" in result.id else result.id
            results.append(replace(result, id=shown, message=message, counterexample=None))
    hidden = [result for result in part.results if result.hidden]
    if hidden and disclosure.hidden_checks == "count":
        passed = sum(result.verdict is Verdict.PASSED for result in hidden)
        summary = f"You passed {passed} of {counted(len(hidden), 'hidden check')}."
        part = replace(part, message=f"{part.message} {summary}".strip())
    if hidden and disclosure.hidden_checks != "reasons":
        # Code can print the arguments that a hidden check gave it.
        part = replace(part, output="")
    return replace(part, results=tuple(results), review=(), alternatives=(), fingerprint="")


def _bug(bug: Result, disclosure: Disclosure, hints: int) -> Result:
    bug = replace(bug, hints=() if bug.verdict is Verdict.PASSED else bug.hints[:hints])
    if disclosure.bugs == "titles":
        return bug
    # The id is the mutant's file name, which says as much as its title.
    return replace(bug, id=bug.name.lower().replace(" ", "-"), title="")
