"""From one student's marks to their groups, their total and whether they are falling behind. Pure."""

import math
import statistics
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from mutagrade.classroom.sheets.roster import Student
from mutagrade.classroom.term.settings import Term
from mutagrade.reports import wording
from mutagrade.results import tidy

# Missing work has 0 points. The last three have none.
State = Literal["marked", "missing", "pending", "not due", "excused"]
# A fall of this many percentage points, from the earlier marks to the last two, is reported.
_FALL = 20


@dataclass(frozen=True, kw_only=True)
class Column:
    """One assignment of the term."""

    name: str
    title: str
    group: str
    weight: float
    out_of: float


@dataclass(frozen=True)
class Mark:
    """One student's mark for one assignment. `why` tells staff why it is pending."""

    state: State
    points: float | None = None
    why: str = ""
    days_late: float = 0
    late_days_used: int = 0
    late_penalty: float = 0


@dataclass(frozen=True, kw_only=True)
class GroupTotal:
    """A percentage of the marks that are known, and whether any are still to come."""

    so_far: float | None
    is_final: bool

    @property
    def final(self) -> float | None:
        return self.so_far if self.is_final else None


@dataclass(frozen=True, kw_only=True)
class TermResult:
    """One student's term. The tables are by the names of assignments and groups."""

    student: Student
    marks: Mapping[str, Mark]
    percents: Mapping[str, float]
    dropped: frozenset[str]
    groups: Mapping[str, GroupTotal]
    total: GroupTotal
    letter: str
    # For staff: the signs that they are falling behind.
    concerns: tuple[str, ...]

    @property
    def late_days_used(self) -> int:
        return sum(mark.late_days_used for mark in self.marks.values())


def term_result(
    term: Term, columns: Sequence[Column], student: Student, marks: Mapping[str, Mark]
) -> TermResult:
    """`columns` are in the order of their deadlines."""
    percents = {
        c.name: 100 * points / c.out_of for c in columns if (points := marks[c.name].points) is not None
    }
    groups, dropped = {}, set[str]()
    for name, group in term.groups.items():
        members = [column for column in columns if column.group == name]
        # Of two equal marks, the one that weighs more does more harm.
        known = sorted(
            (c for c in members if c.name in percents), key=lambda c: (percents[c.name], -c.weight)
        )
        cut = min(group.drop_lowest, max(0, len(known) - 1))
        dropped.update(column.name for column in known[:cut])
        groups[name] = GroupTotal(
            so_far=_mean((percents[column.name], column.weight) for column in known[cut:]),
            is_final=bool(members)
            and all(marks[c.name].state not in ("pending", "not due") for c in members),
        )
    counting = [(groups[name], group.weight) for name, group in term.groups.items() if group.weight]
    # A group from which a student is excused altogether leaves its weight to the others.
    so_far = _mean((group.so_far, weight) for group, weight in counting if group.so_far is not None)
    total = GroupTotal(
        so_far=None if so_far is None else tidy(so_far), is_final=all(g.is_final for g, _ in counting)
    )
    return TermResult(
        student=student,
        marks=marks,
        percents=percents,
        dropped=frozenset(dropped),
        groups=groups,
        total=total,
        letter=_letter(term.letters, total.final),
        concerns=tuple(_concerns(term, marks, percents, total.so_far)),
    )


def _mean(weighted: Iterable[tuple[float, float]]) -> float | None:
    pairs = list(weighted)
    return (
        math.fsum(value * weight for value, weight in pairs) / math.fsum(w for _, w in pairs)
        if pairs
        else None
    )


def _letter(letters: Mapping[str, float], total: float | None) -> str:
    if total is None or not letters:
        return ""
    reached = [letter for letter, least in letters.items() if total >= least]
    return max(reached, key=letters.__getitem__, default=f"Below {min(letters, key=letters.__getitem__)}")


def _concerns(
    term: Term, marks: Mapping[str, Mark], percents: Mapping[str, float], so_far: float | None
) -> Iterator[str]:
    if so_far is not None and so_far < term.behind_below:
        yield f"Total below {term.behind_below:g}%"
    recent = list(percents)[-3:]
    missed = [name for name in recent if marks[name].state == "missing"]
    if len(missed) > 1 or (missed and missed == recent[-1:]):
        yield f"Missed {wording.listed(missed)}"
    elif len(values := list(percents.values())) > 2:
        before, lately = statistics.fmean(values[:-2]), statistics.fmean(values[-2:])
        if before - lately >= _FALL and max(values[-2:]) < before:
            yield f"Fell from {before:.0f}% to {lately:.0f}%"
