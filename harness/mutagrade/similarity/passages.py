"""Find the passages that two works have in common, in whatever order they come."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from mutagrade.similarity.runs import RUN_LENGTH, runs

_SHORTEST = 8
# The tokens of a small edit, such as one more statement.
_EDIT = 16
# A run that repeats is tried at this many places, which keeps the search linear.
_MOST_PLACES = 8


class Passage(NamedTuple):
    """Equal tokens in two works: where they start in each, and the offsets of those that add to the score."""

    first: int
    second: int
    offsets: list[int]


def passages(first: Sequence[str], second: Sequence[str], counts: Callable[[int], bool]) -> list[Passage]:
    """The matches, in the order of the first work. Where two overlap, the longer has the tokens."""
    left, right = runs(first), runs(second)
    taken_left: set[int] = set()
    taken_right: set[int] = set()
    found = []
    for length, here, there in sorted(_matches(left, right, counts), key=lambda match: -match[0]):
        offsets = {
            start + step
            for start in range(length)
            if counts(left[here + start])
            for step in range(RUN_LENGTH)
        }
        free = sorted(at for at in offsets if here + at not in taken_left and there + at not in taken_right)
        if len(free) >= _SHORTEST:
            taken_left.update(range(here + free[0], here + free[-1] + 1))
            taken_right.update(range(there + free[0], there + free[-1] + 1))
            found.append(Passage(here, there, free))
    return sorted(found, key=lambda passage: passage.first + passage.offsets[0])


def joined(found: Sequence[Passage]) -> list[tuple[list[int], list[int]]]:
    """The places of each passage's tokens in both works. Passages that only a small edit parts become one."""
    rows: list[tuple[list[int], list[int]]] = []
    for passage in found:
        here, there = ([start + at for at in passage.offsets] for start in (passage.first, passage.second))
        if rows and 0 < here[0] - rows[-1][0][-1] <= _EDIT and 0 < there[0] - rows[-1][1][-1] <= _EDIT:
            rows[-1][0].extend(here)
            rows[-1][1].extend(there)
        else:
            rows.append((here, there))
    return rows


def _matches(
    left: Sequence[int], right: Sequence[int], counts: Callable[[int], bool]
) -> Iterator[tuple[int, int, int]]:
    """Stretches of equal runs that begin with one that counts: the length of each, and its two starts."""
    places = defaultdict(list)
    for there, run in enumerate(right):
        if counts(run):
            places[run].append(there)
    # For each distance between the two starts, how far the last stretch reached.
    reached: dict[int, int] = {}
    here = 0
    while here < len(left):
        longest = 0
        for there in places.get(left[here], [])[:_MOST_PLACES]:
            if here < reached.get(there - here, 0):
                continue
            length, most = 1, min(len(left) - here, len(right) - there)
            while length < most and left[here + length] == right[there + length]:
                length += 1
            reached[there - here] = here + length
            longest = max(longest, length)
            if length + RUN_LENGTH > _SHORTEST:
                yield length, here, there
        here += max(longest, 1)
