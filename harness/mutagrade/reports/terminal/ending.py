"""How a text report ends: the marks by part, what was left out, and the one thing to fix first."""

import re
from collections.abc import Iterator, Sequence
from math import ceil

from mutagrade.reports import causes, wording
from mutagrade.reports.causes import Cause
from mutagrade.reports.terminal.screen import BOLD, DIM, FEW_PARTS, Screen, sign_of
from mutagrade.results import PartReport, Report, Verdict
from mutagrade.text import counted, printable, shorten

_GAP = 3
_STYLE = re.compile(r"\x1b\[\d+m")
# However small the screen, this many rows of the reason stay.
_FEWEST_ROWS = 3


def marks(screen: Screen, report: Report, total: float | None) -> Iterator[str]:
    mark = wording.total(report) if total is None else wording.mark(total, report.max_score)
    yield from screen.prose(f"{report.assignment}  total {mark}", 0, style=BOLD)
    is_long = len(report.parts) > FEW_PARTS
    if len(report.parts) > 1:
        yield from _table(screen, report.parts, is_long=is_long)
    if not is_long:
        yield from screen.prose(wording.finality(report), 0)
    elif any(map(_is_open, report.parts)):
        yield from screen.prose("A mark with * is not final: hidden checks or bugs will also count.", 0)
    if extra := [part.id for part in report.parts if part.extra_credit]:
        yield from screen.prose(f"Extra credit: {wording.listed(extra)}.", 0)


def left_out(screen: Screen, report: Report, shown: Sequence[Cause]) -> Iterator[str]:
    """Count the failures that have no entry, and say where those are that are like none that has."""
    alike = sum(len(cause) - 1 for cause in shown if cause[0].result)
    covered = {id(failure.result) for cause in shown for failure in cause}
    failures = (failure for cause in causes.by_cause(report) for failure in cause)
    unlike = [failure.part.id for failure in failures if failure.result and id(failure.result) not in covered]
    if not (alike or unlike):
        return
    said = f"Add --all to see {counted(alike + len(unlike), 'more failure')}"
    if unlike:
        where = causes.named(list(dict.fromkeys(unlike)))
        said += f". Unlike any shown: {len(unlike)}, in {where}" if alike else f", in {where}"
    yield from screen.prose(f"{said}.", 0)


def pointer(screen: Screen, cause: Cause) -> Iterator[str]:
    """For a report that has given the reason already."""
    yield from _title(screen, cause)
    first = cause[0]
    said = wording.headline(first.result) if first.result else _summary(first.part).partition("\n")[0]
    yield from screen.item(first.verdict, said)


def in_full(screen: Screen, cause: Cause, rows: int | None) -> Iterator[str]:
    """The simplest failure with its reason, which is cut if the whole would take more than `rows`."""
    part, result = cause[0].part, cause[0].result
    said, _, more = (wording.headline(result), "", "") if result else _summary(part).partition("\n")
    head = [*_title(screen, cause), *screen.item(cause[0].verdict, said)]
    reason = list(screen.details(result) if result else screen.prose(more, 6))
    reason += [line for d in wording.unquoted(part) for line in screen.code(wording.located(d), 6)]
    rest = list(screen.others(cause))
    if rows is not None and height(screen, [*head, *reason, *rest]) > rows:
        rest = list(screen.others(cause, names=False))
        reason = _cut(screen, reason, max(rows - height(screen, [*head, *rest]), _FEWEST_ROWS))
    yield from (*head, *reason, *rest)


def height(screen: Screen, lines: Sequence[str]) -> int:
    """The rows that these lines take, once a terminal has broken the long ones."""
    return sum(max(1, ceil(len(_STYLE.sub("", line).expandtabs()) / screen.width)) for line in lines)


def _title(screen: Screen, cause: Cause) -> Iterator[str]:
    return screen.prose(f"Fix this first, in {cause[0].part.id}:", 0, style=BOLD)


def _summary(part: PartReport) -> str:
    said = wording.without_kit_note(wording.summary(part)).strip()
    return said or f"It earned {wording.mark(part.score, part.max_score)}."


def _cut(screen: Screen, lines: list[str], rows: int) -> list[str]:
    """Both ends of a reason: it opens with what happened, and closes with the values that differ."""
    if height(screen, lines) <= rows:
        return lines
    most = 2 * screen.width - len(" [...] ")
    kept = [shorten(_STYLE.sub("", line), most) if height(screen, [line]) > 2 else line for line in lines]
    while len(kept) > 1 and height(screen, kept) >= rows:
        del kept[(len(kept) - 1) // 2]
    note = "Cut to fit the screen. Check without --watch for all of it."
    return [*kept[: len(kept) // 2], *screen.prose(f"[{note}]", 6, style=DIM), *kept[len(kept) // 2 :]]


def _is_open(part: PartReport) -> bool:
    return not part.final and part.score is not None


def _table(screen: Screen, parts: Sequence[PartReport], *, is_long: bool) -> Iterator[str]:
    names = [printable(part.id) for part in parts]
    scores = [wording.mark(part.score, part.max_score) for part in parts]
    if is_long:
        notes = ["*" if _is_open(part) else " " for part in parts]
    else:
        notes = [f"  {'not ready' if part.fails_unmarked else wording.state(part.verdict)}" for part in parts]
    left, right = max(map(len, names)), max(map(len, scores))
    signs = [sign_of(Verdict.FAILED if part.fails_unmarked else part.verdict) for part in parts]
    cells = [
        f"{screen.paint(*sign)} {name:{left}}  {score:>{right}}{note}"
        for sign, name, score, note in zip(signs, names, scores, notes, strict=True)
    ]
    columns = max(1, (screen.width - 2 + _GAP) // (left + right + 5 + _GAP)) if is_long else 1
    rows = ceil(len(cells) / columns)
    for row in range(rows):
        yield f"  {(' ' * _GAP).join(cells[row::rows])}".rstrip()
