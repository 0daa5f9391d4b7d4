"""One cause is one entry: which failures repeat an earlier one, and which parts stopped for one reason."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from mutagrade.reports import wording
from mutagrade.results import PartReport, Report, Result, Verdict

T = TypeVar("T")
_MOST_NAMED = 3


@dataclass(frozen=True)
class Failure:
    """A result that did not pass, or a whole part that stopped, which has no `result`."""

    part: PartReport
    result: Result | None = None


def by_cause(report: Report) -> list[list[Failure]]:
    """Every failure once, in groups that look alike, in the order in which they first appear.

    Parts are alike when they stopped with the same words. Results are alike when the same call gave the
    same wrong value, or else when they have the same message. No two bugs are alike.
    """
    failures = []
    for part in report.parts:
        if not part.results and part.verdict is not Verdict.PASSED:
            failures.append(Failure(part))
        failures += [Failure(part, result) for result in part.results if result.verdict is not Verdict.PASSED]
    return list(grouped(failures, _symptom).values())


def grouped(items: Iterable[T], key: Callable[[T], Hashable]) -> dict[Hashable, list[T]]:
    groups: dict[Hashable, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def named(part_ids: Sequence[str]) -> str:
    """The parts that share a cause, as `a and b` or `a, b and 11 more parts`."""
    if len(part_ids) <= _MOST_NAMED:
        return wording.listed(part_ids)
    shown = part_ids[: _MOST_NAMED - 1]
    return wording.listed([*shown, f"{len(part_ids) - len(shown)} more parts"])


def _symptom(failure: Failure) -> Hashable:
    part, result = failure.part, failure.result
    if result is None:
        stopped = wording.state(part.verdict) and part.kind != "manual"
        return (part.verdict, part.score is None, part.message, part.diagnostics) if stopped else part.id
    example = result.counterexample
    if example and example.calls and result.verdict is Verdict.FAILED:
        return example.calls[-1].kind, example.calls[-1].name, repr(example.actual)
    if result.kind != "bug" and result.message:
        return result.verdict, result.message
    return id(result), part.id
