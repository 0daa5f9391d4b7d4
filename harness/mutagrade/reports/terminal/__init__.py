"""A report as text for a terminal or a pipe. It imports nothing heavy, because `check` must start fast."""

from collections.abc import Sequence

from mutagrade.reports import causes, inert, notices, wording
from mutagrade.reports.terminal import ending
from mutagrade.reports.terminal.screen import BOLD, NARROWEST, Screen
from mutagrade.reports.terminal.sections import Sections, every_failure, most_useful
from mutagrade.results import PartReport, Report, Result, Verdict

_UNWRAPPED = Screen(1_000_000, colour=False)


def render(
    report: Report,
    *,
    width: int = 100,
    colour: bool = False,
    total: float | None = None,
    brief: bool = False,
    news: Sequence[tuple[Verdict, str]] = (),
    rows: int | None = None,
) -> str:
    """`total` is the mark after policy, where that is known.

    `brief` shows only the simplest failure of each cause, and moves the first to fix to the end. `news` is
    what has changed since the last run, and `rows` is the room for all that follows the parts.
    """
    screen = Screen(max(width, NARROWEST), colour)
    first = causes.fix_first(report)
    shown = most_useful(screen, report) if brief else every_failure(report)
    blocks = list(Sections(screen, report, shown, last=first if brief else None, brief=brief))
    if told := notices.worth_reading(report):
        repairs = [line for repair in told for line in screen.prose(repair, 2, sign="*")]
        blocks.insert(0, [*screen.prose("What we changed to run your work:", 0), *repairs])
    end = [*ending.marks(screen, report, total), *ending.left_out(screen, report, shown)]
    if news:
        end += ["", *screen.prose("Since the last run:", 0, style=BOLD)]
        end += [line for verdict, text in news for line in screen.item(verdict, text)]
    if first:
        end.append("")
        room = None if rows is None else rows - ending.height(screen, end)
        end += ending.in_full(screen, first, room) if brief else ending.pointer(screen, first)
    return inert.plain("\n\n".join("\n".join(block) for block in (*blocks, end)) + "\n")


def render_result(result: Result) -> str:
    """One result in full, unwrapped, for the formats that carry plain text."""
    return "\n".join([*_UNWRAPPED.prose(wording.headline(result), 0), *_UNWRAPPED.details(result, 2)])


def render_notes(part: PartReport) -> str:
    """All that a part says apart from its results, unwrapped."""
    screen = _UNWRAPPED
    return "\n".join([*screen.prose(wording.summary(part), 0), *screen.notes(part, 0)])
