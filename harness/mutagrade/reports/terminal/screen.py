"""The pieces of a text report: wrapped prose, code, one result and one cause."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from mutagrade.reports import causes, wording
from mutagrade.results import PartReport, Result, Verdict
from mutagrade.text import printable

BOLD, DIM, RED, GREEN, YELLOW = "1", "2", "31", "32", "33"
NARROWEST = 24
# Up to this many parts each have a section, and a line of the ending. More are set in columns.
FEW_PARTS = 4
_SIGNS = {
    Verdict.PASSED: ("+", GREEN),
    Verdict.PARTIAL: ("~", YELLOW),
    Verdict.SKIPPED: ("-", DIM),
    Verdict.PENDING: ("?", YELLOW),
    Verdict.ERROR: ("!", YELLOW),
}
_ROWS = {"-": GREEN, "+": RED}
# How many more failures of one cause are named. Of a hidden check, the name may be all that there is to tell.
_MOST_NAMED, _MOST_NAMED_IF_WITHHELD = 3, 8


def sign_of(verdict: Verdict) -> tuple[str, str]:
    """A verdict's sign and its colour."""
    return _SIGNS.get(verdict, ("x", RED))


@dataclass(frozen=True)
class Screen:
    """Every piece of a report's text passes through here, and is made printable on the way."""

    width: int
    colour: bool

    def paint(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self.colour and style and text else text

    def prose(self, text: str, indent: int, *, sign: str = "", style: str = "") -> Iterator[str]:
        """Wrap each line. One that is indented is code or a table, and is left whole."""
        lead = " " * indent + (f"{self.paint(sign, style)} " if sign else "")
        margin = indent + (len(sign) + 1 if sign else 0)
        room = max(self.width - margin, NARROWEST // 2)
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

    def item(self, verdict: Verdict, text: str) -> Iterator[str]:
        sign, style = sign_of(verdict)
        return self.prose(text, 2, sign=sign, style=style)

    def details(self, result: Result, indent: int = 6) -> Iterator[str]:
        yield from self.prose(result.message, indent)
        if result.counterexample:
            yield from self.code("\n".join(result.counterexample.code), indent)
            if diff := result.counterexample.diff:
                yield from self.prose(wording.diff_key(diff), indent, style=DIM)
                for row in diff:
                    yield " " * indent + self.paint(printable(row).rstrip(), _ROWS.get(row[:1], ""))
        for reason in wording.reasons(result):
            yield from self.prose(reason, indent)

    def notes(self, part: PartReport, indent: int) -> Iterator[str]:
        for diagnostic in wording.unquoted(part):
            yield from self.code(wording.located(diagnostic), indent)
        for warning in part.warnings:
            yield from self.prose(f"Warning: {warning}", indent, sign="!", style=YELLOW)
        for line in part.review:
            yield from self.prose(f"For staff: {line}", indent, sign="?", style=YELLOW)
        if part.output.strip():
            yield from self.prose("Your code printed:", indent, style=DIM)
            yield from self.code(part.output, indent + 2, bar="| ")

    def others(self, cause: causes.Cause, *, names: bool = True) -> Iterator[str]:
        """Count the failures after a cause's first, and name them if they are few."""
        rest = [failure.result for failure in cause[1:] if failure.result]
        most = _MOST_NAMED_IF_WITHHELD if causes.is_withheld(cause[0]) else _MOST_NAMED
        if not (names and 0 < len(rest) <= most):
            yield from self.prose(causes.others(cause), 6, style=DIM)
            return
        yield from self.prose(f"{causes.others(cause).removesuffix('.')}:", 6, style=DIM)
        for result in rest:
            sign, style = sign_of(result.verdict)
            yield from self.prose(wording.headline(result), 8, sign=sign, style=style)
