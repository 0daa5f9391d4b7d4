"""The sentences that all formats share, so that a student reads the same reason everywhere."""

import re
from collections.abc import Iterable, Iterator, Sequence

from mutagrade.reports.standing import Standing
from mutagrade.results import Diagnostic, PartReport, Report, Result, Verdict, tidy
from mutagrade.text import counted, duration

VERDICTS = {
    Verdict.PASSED: "passed",
    Verdict.PARTIAL: "partly passed",
    Verdict.FAILED: "failed",
    Verdict.FALSE_ALARM: "false alarm",
    Verdict.BAD_OUTPUT: "unexpected output",
    Verdict.MISSING: "missing",
    Verdict.BUILD_ERROR: "did not build",
    Verdict.CRASHED: "crashed",
    Verdict.TIMEOUT: "ran out of time",
    Verdict.OVER_LIMIT: "went over a limit",
    Verdict.REFUSED: "refused",
    Verdict.SKIPPED: "skipped",
    Verdict.PENDING: "not marked yet",
    Verdict.ERROR: "grader error",
}
WHY_MISSED = {
    "never_triggered": "Your tests never did anything that sets it off.",
    "never_read": "Your tests set it off, but never looked at what changed.",
    "never_checked": "Your tests read a wrong value, but still passed.",
}
# For pages. A terminal gets ASCII signs of its own.
SIGNS = {
    Verdict.PASSED: "\u2713",
    Verdict.PARTIAL: "\u25d0",
    Verdict.SKIPPED: "\u2013",
    Verdict.PENDING: "?",
    Verdict.ERROR: "!",
}
CROSS = "\u2717"
OUR_FAULT = "This is a fault of the grader or its machine, not of your work. It is not a zero."
LATE_PENALTY = "Late penalty"
LATER = "The reason will be shown when marks are released."
# How a kit ends the message of each part that it marks by checks.
_KIT_NOTE = re.compile(r" ?This mark is (?:final: |for the visible )[^\n]*$")
_DIFF_KEY = "Lines with - were expected, and lines with + are yours."
_SPACE_KEY = " Each \u00b7 is a space."
# Verdicts that the mark beside them already tells.
_PLAIN = (Verdict.PASSED, Verdict.PARTIAL, Verdict.FAILED)


def number(points: float) -> str:
    return str(tidy(points))


def mark(score: float | None, out_of: float) -> str:
    """`8/10`, or `?/10` for a mark that is not known."""
    return f"{'?' if score is None else number(score)}/{number(out_of)}"


def state(verdict: Verdict) -> str:
    """The verdict's name, where it says more than the mark does."""
    return "" if verdict in _PLAIN else VERDICTS[verdict]


def total(report: Report) -> str:
    if report.score is not None:
        return mark(report.score, report.max_score)
    waiting = counted(report.unmarked_points, "point")
    if all(part.score is None for part in report.parts):
        return f"{waiting} not marked yet"
    return f"{mark(report.auto_score, report.auto_max_score)} so far, with {waiting} not marked yet"


def lateness(days: float, late_days_used: int = 0) -> str:
    """`3 days late`, and how many late days paid for that."""
    return f"{duration(days)} late{_using(late_days_used)}"


def policy_rows(standing: Standing) -> Iterator[tuple[str, str, str]]:
    """The rows for lateness, the exam and the band in a table of marks: a label, a value and any detail."""
    if standing.late_penalty or standing.days_late:
        yield (
            LATE_PENALTY,
            number(-standing.late_penalty),
            lateness(standing.days_late, standing.late_days_used),
        )
    if standing.redeemed is not None:
        yield "Mark after redemption by the exam", number(standing.redeemed), ""
    if standing.band:
        yield "Grade", standing.band, ""


def policy_sentences(standing: Standing) -> Iterator[str]:
    """The same as `policy_rows`, where there is no table, and without what changed nothing."""
    if standing.late_penalty or standing.late_days_used:
        used = _using(standing.late_days_used)
        yield f"Late by {duration(standing.days_late)}{used}: {number(standing.late_penalty)} taken off"
    if standing.redeemed not in (None, standing.total):
        yield f"Raised to {standing.redeemed} by the exam"
    if standing.band:
        yield f"Grade: {standing.band}"


def finality(report: Report) -> str:
    """Which marks can still change. Empty when all the marks that are given are final."""
    scored = [part for part in report.parts if part.score is not None]
    final = [part.id for part in scored if part.final]
    open_ids = [part.id for part in scored if not part.final]
    if not open_ids:
        return ""
    depends = f"{_marks_for(open_ids)} not final: hidden checks or bugs will also count."
    return f"{_marks_for(final)} final. {depends}" if final else depends


def summary(part: PartReport) -> str:
    """The part's message. After an error of the grader's, it says that the student is not at fault."""
    return f"{part.message}\n{OUR_FAULT}".strip() if part.verdict is Verdict.ERROR else part.message


def without_kit_note(message: str) -> str:
    """A part's message without the sentences that `finality` says once for all the parts."""
    return _KIT_NOTE.sub("", message)


def headline(result: Result) -> str:
    """One line that says what happened to a check, a bug, a test or a file."""
    if result.kind == "bug":
        return _bug_headline(result)
    notes = [
        "hidden check" if result.hidden else "",
        state(result.verdict),
        f"{result.credit:.0%} earned" if 0 < result.credit < 1 else "",
        f"costs {counted(result.charge, 'point')}" if result.charge else "",
    ]
    said = ", ".join(filter(None, notes))
    return f"{result.name} ({said})" if said else result.name


def reasons(result: Result) -> list[str]:
    """What follows the headline, apart from the message and the counterexample."""
    lines = [f"The bug: {result.title}"] if result.title else []
    if result.verdict is Verdict.PASSED:
        return lines
    return lines + [f"Hint: {hint}" for hint in result.hints]


def diff_key(diff: Sequence[str]) -> str:
    """How to read a counterexample's line diff."""
    return _DIFF_KEY + (_SPACE_KEY if any("\u00b7" in row for row in diff) else "")


def successes(results: Sequence[Result]) -> str:
    """A count of what went well, such as `3 checks passed` or `8 bugs caught`."""
    kind = results[0].kind
    return f"{counted(len(results), kind)} {'caught' if kind == 'bug' else 'passed'}"


def located(diagnostic: Diagnostic) -> str:
    """`File.java:3: message`, which editors turn into a link."""
    place = f"{diagnostic.file}:{diagnostic.line}" if diagnostic.line > 0 else diagnostic.file
    return f"{place}: {diagnostic.message}" if place else diagnostic.message


def unquoted(part: PartReport) -> list[Diagnostic]:
    """The diagnostics that the part's message does not already give in full."""
    return [d for d in part.diagnostics if not (d.message in part.message and f"{d.line}" in part.message)]


def listed(words: Iterable[str]) -> str:
    """Join words as `a`, `a and b` or `a, b and c`."""
    *rest, last = words
    return f"{', '.join(rest)} and {last}" if rest else last


def _using(late_days: int) -> str:
    return f", with {counted(late_days, 'late day')} used" if late_days else ""


def _marks_for(ids: list[str]) -> str:
    return f"The mark for {ids[0]} is" if len(ids) == 1 else f"The marks for {listed(ids)} are"


def _bug_headline(bug: Result) -> str:
    name = bug.name if bug.weight else f"{bug.name} (no marks)"
    if bug.verdict is Verdict.PASSED:
        return f"{name} was caught by {bug.caught_by}." if bug.caught_by else f"{name} was caught."
    if bug.verdict is not Verdict.FAILED:
        return f"{name} was not caught ({VERDICTS[bug.verdict]})."
    return f"{name} went unnoticed. {WHY_MISSED.get(bug.why_missed or '', '')}".strip()
