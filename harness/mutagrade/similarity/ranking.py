"""Choose the pairs to list: those that are far more alike than is usual in their own class."""

from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

from mutagrade.similarity.corpus import Corpus, Overlap
from mutagrade.similarity.families import RING

# What is usual for a work is its share with its fourth closest classmate, so a ring of four hides nothing.
_NEIGHBOUR = 4
# A pair stands out if its share is this many times the usual one, after `_NOISE` is added to that.
_TIMES = 2
_NOISE = 0.05
# Less shared weight than this is one expression, and no evidence.
_LEAST_SHARED = 4
# Fewer other works cannot show what is usual. A pair is then listed from `_SMALL_CLASS_SCORE`.
_SMALL_CLASS = 8
_SMALL_CLASS_SCORE = 0.4
# A pair with this score is listed in any class.
_HIGH_SCORE = 0.6
# So are equal works with this many distinct runs. Many equal works need fewer than two do.
_LONG_FOR_A_PAIR, _LONG_FOR_A_GROUP = 100, 60


class Pair(NamedTuple):
    """Two works, by their indexes in the corpus."""

    first: int
    second: int
    score: float
    share: float
    # The share that is usual for these two, or None in a class that is too small to tell.
    usual: float | None
    # Whether `first` stands for a group of three or more, each of whom is paired with it alone.
    grouped: bool = False


def pairs(corpus: Corpus, teams: Sequence[object], least: float | None = None) -> list[Pair]:
    """The pairs to list, the highest score first. Two works with equal `teams` are never a pair.

    With `least`, a pair is listed by its score alone.
    """
    ranking = _Ranking(corpus, teams, least)
    found = list(ranking.within_families())
    followers = {pair.second for pair in found if pair.grouped}
    found += ranking.between_families(followers)
    return sorted(found, key=lambda pair: (-pair.score, pair[:2]))


class _Ranking:
    def __init__(self, corpus: Corpus, teams: Sequence[object], least: float | None) -> None:
        self._corpus, self._teams, self._least = corpus, teams, least
        self._leader = {work: family[0] for family in corpus.families for work in family}
        self._sizes = {family[0]: len(family) for family in corpus.families}
        self._near = {work: self._neighbours(work) for work in self._leader}
        leaders = (family[0] for family in corpus.families if corpus.totals[family[0]] >= _LEAST_SHARED)
        shares = [max(self._shares(work), default=0) for work in leaders]
        # A large ring is all of its members' neighbours. The rest of the class still shows what is usual.
        self._typical = median(shares) if len(shares) >= _SMALL_CLASS else None

    def _neighbours(self, work: int) -> dict[int, Overlap]:
        """The closest works outside this one's team and family."""
        teams, leader = self._teams, self._leader

        def allowed(other: int) -> bool:
            return teams[other] != teams[work] and leader[other] != leader[work]

        return self._corpus.overlaps(work, self._corpus.candidates(work, allowed))

    def _shares(self, work: int) -> list[float]:
        return sorted((overlap.share for overlap in self._near[work].values()), reverse=True)

    def _usual(self, *works: int) -> float | None:
        inside = sum(self._sizes[leader] for leader in {self._leader[work] for work in works})
        if len(self._leader) - inside < _SMALL_CLASS:
            return None
        own = max(sum(self._shares(work)[_NEIGHBOUR - 1 : _NEIGHBOUR]) for work in works)
        return own if self._typical is None else min(own, self._typical)

    def _listed(self, first: int, second: int, overlap: Overlap) -> Pair | None:
        corpus = self._corpus
        long = _LONG_FOR_A_GROUP if self._sizes[self._leader[first]] > RING else _LONG_FOR_A_PAIR
        is_equal = corpus.hashes[first] == corpus.hashes[second] and corpus.lengths[first] >= long
        if self._least is None and overlap.shared < _LEAST_SHARED and not is_equal:
            return None
        usual = self._usual(first, second)
        if self._least is not None:
            wanted = overlap.score > 0 and overlap.score >= self._least
        elif usual is None:
            wanted = is_equal or overlap.score >= _SMALL_CLASS_SCORE
        else:
            wanted = is_equal or overlap.score >= _HIGH_SCORE or overlap.share >= _TIMES * (usual + _NOISE)
        return Pair(first, second, overlap.score, overlap.share, usual) if wanted else None

    def within_families(self) -> Iterator[Pair]:
        """Pair each family's first work with the others, and then likewise those that are left."""
        for family in self._corpus.families:
            rest = family
            while len(rest) > 1:
                # A work with no teammate here can be paired with all the others.
                teams = [self._teams[work] for work in rest]
                first = rest[teams.index(min(dict.fromkeys(teams), key=teams.count))]
                others = (work for work in rest if self._teams[work] != self._teams[first])
                overlaps = self._corpus.overlaps(first, others)
                found = list(filter(None, (self._listed(first, *item) for item in overlaps.items())))
                yield from (pair._replace(grouped=len(found) > 1) for pair in found)
                done, same = {pair.second for pair in found}, self._corpus.hashes[first]
                rest = [work for work in rest if work not in done and self._corpus.hashes[work] != same]

    def between_families(self, followers: set[int]) -> Iterator[Pair]:
        """The other pairs. A group's first work stands for its `followers`."""
        overlaps = {
            (min(work, other), max(work, other)): overlap
            for work, near in self._near.items()
            for other, overlap in near.items()
            if work not in followers and other not in followers
        }
        return filter(None, (self._listed(*works, overlap) for works, overlap in overlaps.items()))
