"""Rank pairs of works by the runs of tokens that they share, each weighted by its rarity."""

import math
from array import array
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest
from itertools import chain, repeat
from typing import NamedTuple

from mutagrade.similarity.runs import Files, distinct_runs

# By default, a pair that scores less is not listed.
LEAST_SCORE = 0.4
# Work that weighs less, counted in runs that only two share, is too short to score 1.
_ENOUGH = 60
# So few works may be one ring of copies, even where they are most of all there are.
_RING = 5
# Each work is scored against this many others, which are found by reading this many holders of its runs.
_CANDIDATES = 12
_HOLDERS_READ = 4000
# Among this few works, every pair is affordable.
_ALL_PAIRS_UP_TO = 80
_SLICES = 16


class Pair(NamedTuple):
    """Two works by their places in the corpus, the lower first, and their score from 0 to 1."""

    first: int
    second: int
    score: float


class Corpus:
    """Works that answer one task. Runs in the starter, or in most of the works, count for nothing."""

    def __init__(self, works: Iterable[Files], starter: Files = ()) -> None:
        given = distinct_runs(starter)
        every = [array("q", sorted(distinct_runs(files) - given)) for files in works]
        self._size = sum(map(bool, every))
        # Only shared runs are kept, since most runs are one work's alone.
        self._weights = {run: self._weight(count) for run, count in _shared(every)}
        self._holders: dict[int, array[int]] = defaultdict(lambda: array("I"))
        self._runs: list[array[int]] = []
        self._totals: list[float] = []
        for place, own in enumerate(every):
            shared = array("q", filter(self._weights.get, own))
            for run in shared:
                self._holders[run].append(place)
            self._runs.append(shared)
            self._totals.append(sum(map(self._weights.get, own, repeat(self._weight(1)))))

    def _weight(self, holders: int) -> float:
        """1 for a run that at most two works have, and less the more have it."""
        if holders > max(self._size / 2, _RING):
            return 0
        # In a handful of works nothing would seem rare, so a few more are supposed.
        size = self._size + 2 * _RING
        return math.log(size / max(holders, 2)) / math.log(size / 2)

    def counts(self, run: int) -> bool:
        """Whether having this run in common adds to a pair's score."""
        return bool(self._weights.get(run))

    def scores(self, work: int, others: Iterable[int]) -> list[float]:
        """For each other work, the share of the lighter of the two that is also in the heavier."""
        weights = {run: self._weights[run] for run in self._runs[work]}
        return [
            sum(filter(None, map(weights.get, self._runs[other]))) / self._whole(work, other)
            for other in others
        ]

    def _whole(self, one: int, other: int) -> float:
        return max(min(self._totals[one], self._totals[other]), _ENOUGH)

    def pairs(self, groups: Sequence[object], least: float = LEAST_SCORE) -> list[Pair]:
        """The similar pairs, the most similar first. Two works with equal `groups` are never a pair."""
        found: dict[tuple[int, int], float] = {}
        for work in range(len(self._runs)):
            if self._totals[work] < _ENOUGH * least:
                continue
            others = [other for other in self._candidates(work, groups) if (other, work) not in found]
            for other, score in zip(others, self.scores(work, others), strict=True):
                found[min(work, other), max(work, other)] = round(score, 3)
        pairs = (Pair(*places, score) for places, score in found.items() if score and score >= least)
        return sorted(pairs, key=lambda pair: (-pair.score, pair))

    def _candidates(self, work: int, groups: Sequence[object]) -> list[int]:
        """The works that have most of this one's rarest runs. Scoring every pair would take too long."""
        read = array("I")
        for holders in sorted(map(self._holders.__getitem__, self._runs[work]), key=len):
            read += holders
            if len(read) > _HOLDERS_READ:
                break
        hits = Counter(read)
        strangers = (other for other in hits if groups[other] != groups[work])
        return nlargest(max(_CANDIDATES, _ALL_PAIRS_UP_TO**2 // len(groups)), strangers, key=hits.__getitem__)


def _shared(works: Sequence[Sequence[int]]) -> Iterator[tuple[int, int]]:
    """Each run that several of the sorted works have, and how many. Counting by slices saves memory."""
    width = 2**64 // _SLICES
    for low in range(-(2**63), 2**63, width):
        slices = (runs[bisect_left(runs, low) : bisect_left(runs, low + width)] for runs in works)
        yield from (item for item in Counter(chain.from_iterable(slices)).items() if item[1] > 1)
