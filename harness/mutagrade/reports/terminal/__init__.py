"""A report as text for a terminal or a pipe. It imports nothing heavy, because `check` must start fast."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from mutagrade.reports import inert, notices, wording
from mutagrade.results import PartReport, Report, Result, Verdict
from mutagrade.text import printable

_BOLD, _DIM, _RED, _GREEN, _YELLOW = "1", "2", "31", "32", "33"
_SIGNS = {
    Verdict.PASSED: ("+", _GREEN),
    Verdict.PARTIAL: ("~", _YELLOW),
    Verdict.SKIPPED: ("-", _DIM),
    Verdict.PENDING: ("?", _YELLOW),
    Verdict.ERROR: ("!", _YELLOW),
}
_FAILED = ("x", _RED)
_ROWS = {"-": _GREEN, "+": _RED}
_NARROWEST = 24


@dataclass(frozen=True)
class _Screen:
    """Every piece of a report's text passes through here, and is made printable on the way."""

    width: int
    colour: bool

    def paint(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self.colour and style and text else text

    def prose(self, text: str, indent: int, *, sign: str = "", style: str = "") -> Iterator[str]:
        """Wrap each line. One that is indented is code or a table, and is left whole."""
        lead = " " * indent + (f"{self.paint(sign, style)} " if sign else "")
        margin = indent + (len(sign) + 1 if sign else 0)
        room = max(self.width - margin, _NARROWEST // 2)
        for line in printable(text).splitlines():
            whole = len(line) <= room or line[:1].isspace()
            pieces = (
                [line] if whole else textwrap.wrap(line, room, break_long_words=False, break_on_hyphens=False)
            )
            for piece in pieces:
                yield (lead + (piece if sign else self.paint(piece, style))).rstrip()
                lead = " " * margin

    def code(self, text: str, indent: int, *, bar: str = "") -> Iterator[str]:
        """Never wrapped, so that it can be pasted into a test."""
        for line in printable(text).splitlines():
            yield f"{' ' * indent}{bar}{line}".rstrip()


def render(report: Report, *, width: int = 100, colour: bool = False, total: float | None = None) -> str:
    """`total` is the mark after policy, where that is known."""
    mark = wording.total(report) if total is None else wording.mark(total, report.max_score)
    screen = _Screen(max(width, _NARROWEST), colour)
    blocks = [list(_part(screen, part)) for part in report.parts]
    if told := notices.worth_reading(report):
        repairs = [line for repair in told for line in screen.prose(repair, 2, sign="*")]
        blocks.insert(0, [*screen.prose("What we changed to run your work:", 0), *repairs])
    blocks.append(
        [
            *screen.prose(f"{report.assignment}  total {mark}", 0, style=_BOLD),
            *screen.prose(wording.finality(report), 0),
        ]
    )
    return inert.plain("\n\n".join("\n".join(block) for block in blocks) + "\n")


def render_result(result: Result) -> str:
    """One result in full, unwrapped, for the formats that carry plain text."""
    screen = _Screen(1_000_000, colour=False)
    return "\n".join([*screen.prose(wording.headline(result), 0), *_details(screen, result, 2)])


def render_notes(part: PartReport) -> str:
    """All that a part says apart from its results, unwrapped."""
    screen = _Screen(1_000_000, colour=False)
    return "\n".join([*screen.prose(wording.summary(part), 0), *_notes(screen, part, 0)])


def _part(screen: _Screen, part: PartReport) -> Iterator[str]:
    notes = [wording.state(part.verdict), "" if part.final or part.score is None else "not final"]
    said = ", ".join(filter(None, notes))
    head = printable(f"{part.id}  {wording.mark(part.score, part.max_score)}{f'  ({said})' if said else ''}")
    painted = screen.paint(screen.paint(head, _SIGNS.get(part.verdict, _FAILED)[1]), _BOLD)
    summary = printable(wording.summary(part))
    if "\n" not in summary and len(head) + 3 + len(summary) <= screen.width:
        yield f"{painted}   {summary}".rstrip()
    else:
        yield painted
        yield from screen.prose(summary, 2)
    yield from _results(screen, part)
    yield from _notes(screen, part, 2)


def _results(screen: _Screen, part: PartReport) -> Iterator[str]:
    """Print a part's results: successes in a line or two, failures in full, and each reason once."""
    quiet = [r for r in part.results if r.verdict is Verdict.PASSED and not r.message]
    if passed := [r for r in quiet if r.kind != "bug"]:
        yield from screen.prose(wording.successes(passed), 2, sign="+", style=_GREEN)
    catchers: dict[str, list[str]] = {}
    for bug in (r for r in quiet if r.kind == "bug"):
        catchers.setdefault(bug.caught_by, []).append(f"{bug.name} ({bug.title})" if bug.title else bug.name)
    for test, bugs in catchers.items():
        line = f"{f'{test} caught' if test else 'Caught'} {wording.listed(bugs)}"
        yield from screen.prose(line, 2, sign="+", style=_GREEN)
    previous: list[str] = []
    for result in part.results:
        if result.verdict is Verdict.PASSED and not result.message:
            continue
        sign, style = _SIGNS.get(result.verdict, _FAILED)
        yield from screen.prose(wording.headline(result), 2, sign=sign, style=style)
        details = list(_details(screen, result, 6))
        repeated = len(details) > 1 and details == previous
        yield from screen.prose("The same as above.", 6, style=_DIM) if repeated else details
        previous = details


def _details(screen: _Screen, result: Result, indent: int) -> Iterator[str]:
    yield from screen.prose(result.message, indent)
    if result.counterexample:
        yield from screen.code("\n".join(result.counterexample.code), indent)
        if diff := result.counterexample.diff:
            yield from screen.prose(wording.diff_key(diff), indent, style=_DIM)
            for row in diff:
                yield " " * indent + screen.paint(printable(row).rstrip(), _ROWS.get(row[:1], ""))
    for reason in wording.reasons(result):
        yield from screen.prose(reason, indent)


def _notes(screen: _Screen, part: PartReport, indent: int) -> Iterator[str]:
    for diagnostic in wording.unquoted(part):
        yield from screen.code(wording.located(diagnostic), indent)
    for warning in part.warnings:
        yield from screen.prose(f"Warning: {warning}", indent, sign="!", style=_YELLOW)
    for line in part.review:
        yield from screen.prose(f"For staff: {line}", indent, sign="?", style=_YELLOW)
    if part.output.strip():
        yield from screen.prose("Your code printed:", indent, style=_DIM)
        yield from screen.code(part.output, indent + 2, bar="| ")
