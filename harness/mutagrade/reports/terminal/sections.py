"""The body of a text report: a section for each part that has something of its own to say."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from mutagrade.reports import causes, wording
from mutagrade.reports.causes import Cause
from mutagrade.reports.terminal.screen import BOLD, DIM, FEW_PARTS, GREEN, Screen, sign_of
from mutagrade.results import PartReport, Report, Result, Verdict
from mutagrade.text import counted, printable

H = TypeVar("H", bound=Hashable)
# No further cause is opened once the others have taken this many lines.
_ROOM = 55
_COSTLIEST = 3
_AT_THE_END = "see the end"


def every_failure(report: Report) -> list[Cause]:
    """Each result on its own. Parts that stopped for one reason still share it."""
    groups = causes.by_cause(report)
    apart = [[failure] for group in groups if group[0].result for failure in group]
    return [*apart, *(group for group in groups if group[0].result is None)]


def most_useful(screen: Screen, report: Report) -> list[Cause]:
    """The causes that fit, and all that stop a part or that the student can do nothing about.

    After the costliest few, each part gets its first before any gets a second.
    """
    ranked = causes.ranked(report)
    theirs = {id(cause[0].result) for cause in ranked if cause[0].result}
    shown = [cause for cause in causes.by_cause(report) if id(cause[0].result) not in theirs]
    leads = [of_part[0] for of_part in causes.grouped(ranked, lambda cause: cause[0].part.id).values()]
    in_turn = {id(cause): cause for cause in (*ranked[:_COSTLIEST], *leads, *ranked)}
    room = _ROOM
    for cause in in_turn.values():
        if room > 0 and (result := cause[0].result):
            shown.append(cause)
            room -= len([*screen.item(result.verdict, wording.headline(result)), *screen.details(result)])
            room -= len(list(screen.others(cause)))
    return shown


class Sections:
    """Writes each part in turn, and remembers what it has said. `last` is a cause that the ending gives."""

    def __init__(
        self, screen: Screen, report: Report, shown: Sequence[Cause], *, last: Cause | None, brief: bool
    ) -> None:
        self._screen, self._report, self._brief = screen, report, brief
        self._last = last[0] if last else None
        self._by_result = {id(cause[0].result): cause for cause in shown if cause[0].result}
        self._stops = {failure.part.id: cause for cause in shown for failure in cause if not failure.result}
        self._said: set[Hashable] = set(self._last.part.diagnostics if self._last else ())

    def __iter__(self) -> Iterator[list[str]]:
        for part in self._report.parts:
            summary, is_news = self._summary(part)
            results, notes = list(self._results(part)), list(self._notes(part))
            is_needed = (
                is_news or notes or any(self._has_entry(r) and not self._is_last(r) for r in part.results)
            )
            if is_needed or not self._brief or len(self._report.parts) <= FEW_PARTS:
                yield [*self._head(part, summary), *results, *notes]

    def _summary(self, part: PartReport) -> tuple[str, bool]:
        """What follows the part's mark, and whether it is said nowhere else."""
        cause, summary = self._stops.get(part.id), wording.summary(part)
        if cause and self._last and self._last.result is None and cause[0].part is self._last.part:
            return f"For the reason, {_AT_THE_END}.", False
        if cause and cause[0].part is not part:
            return f"The same as {cause[0].part.id}.", False
        if cause and len(cause) > 1 and self._brief:
            return f"{wording.without_kit_note(summary)}\n{causes.others(cause)}".strip(), True
        return summary, bool(wording.without_kit_note(summary))

    def _head(self, part: PartReport, summary: str) -> Iterator[str]:
        screen, summary = self._screen, printable(summary)
        notes = [wording.state(part.verdict), "" if part.final or part.score is None else "not final"]
        notes += ["extra credit"] if part.extra_credit else []
        said = ", ".join(filter(None, notes))
        head = printable(
            f"{part.id}  {wording.mark(part.score, part.max_score)}{f'  ({said})' if said else ''}"
        )
        painted = screen.paint(screen.paint(head, sign_of(part.verdict)[1]), BOLD)
        if "\n" not in summary and len(head) + 3 + len(summary) <= screen.width:
            yield f"{painted}   {summary}".rstrip()
        else:
            yield painted
            yield from screen.prose(summary, 2)

    def _has_entry(self, result: Result) -> bool:
        return bool(result.message) if result.verdict is Verdict.PASSED else id(result) in self._by_result

    def _is_last(self, result: Result) -> bool:
        return self._last is not None and result is self._last.result

    def _results(self, part: PartReport) -> Iterator[str]:
        screen = self._screen
        yield from _successes(
            screen, [r for r in part.results if r.verdict is Verdict.PASSED and not r.message]
        )
        previous: list[str] = []
        for result in filter(self._has_entry, part.results):
            if self._is_last(result):
                yield from screen.item(result.verdict, f"{wording.headline(result)} ({_AT_THE_END})")
                previous = []
                continue
            yield from screen.item(result.verdict, wording.headline(result))
            details = list(screen.details(result))
            repeated = len(details) > 1 and details == previous
            yield from screen.prose("The same as above.", 6, style=DIM) if repeated else details
            previous = details
            if cause := self._by_result.get(id(result)):
                yield from screen.others(cause)
        failed = [result for result in part.results if result.verdict is not Verdict.PASSED]
        if failed and not any(map(self._has_entry, failed)):
            yield from screen.item(failed[0].verdict, f"{counted(len(failed), 'failure')}, not shown here")

    def _notes(self, part: PartReport) -> Iterator[str]:
        """Several parts may run one file, and its errors, warnings and output are given once."""
        explains = not self._brief or not part.results or any(map(self._has_entry, part.results))
        unsaid = replace(
            part,
            diagnostics=self._fresh(part.diagnostics),
            warnings=self._fresh(part.warnings),
            output=part.output if explains and self._fresh([("output", part.output)]) else "",
        )
        return self._screen.notes(unsaid, 2)

    def _fresh(self, things: Iterable[H]) -> tuple[H, ...]:
        fresh = tuple(thing for thing in things if thing not in self._said)
        self._said.update(fresh)
        return fresh


def _successes(screen: Screen, quiet: Sequence[Result]) -> Iterator[str]:
    if passed := [result for result in quiet if result.kind != "bug"]:
        yield from screen.prose(wording.successes(passed), 2, sign="+", style=GREEN)
    for test, bugs in causes.grouped(
        (r for r in quiet if r.kind == "bug"), lambda bug: bug.caught_by
    ).items():
        names = wording.listed(f"{bug.name} ({bug.title})" if bug.title else bug.name for bug in bugs)
        yield from screen.prose(f"{f'{test} caught' if test else 'Caught'} {names}", 2, sign="+", style=GREEN)
