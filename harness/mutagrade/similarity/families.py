"""Find the works that are the same or nearly so. A family counts once when we ask how common code is."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import median

# Two works are nearly the same if they share this much of all the runs in either.
_NEARLY = 0.8
# Shorter answers are nearly the same by chance, so only equal ones form a family.
_LONG = 100
# A work is looked up by its lowest hashes, which are a random sample of its runs.
_KEYS = 6
_LEADERS_PER_KEY = 2
# The works outside a family that are read to tell whether its code is unusual.
_OUTSIDERS = 15
# So few works may be one ring of copies, even where they are most of the class.
RING = 5


def families(works: Sequence[Sequence[int]]) -> list[list[int]]:
    """Partition the works, each a sorted list of runs, by index. An empty work is in no family."""
    equal: dict[int, list[int]] = defaultdict(list)
    for index, runs in enumerate(works):
        if runs:
            equal[hash(tuple(runs))].append(index)
    found = []
    for versions in _nearly_equal(list(equal.values()), works):
        members = [index for version in versions for index in version]
        if len(versions) <= RING or _is_unusual(members, works):
            found.append(members)
        else:
            found += versions
    return found


def _nearly_equal(versions: list[list[int]], works: Sequence[Sequence[int]]) -> list[list[list[int]]]:
    """Put each set of equal works with the first leader that it resembles. The largest sets lead."""
    found: list[list[list[int]]] = []
    by_key: dict[int, list[list[list[int]]]] = defaultdict(list)
    for version in sorted(versions, key=lambda version: -len(version)):
        runs = works[version[0]]
        keys = runs[:_KEYS] if len(runs) >= _LONG else ()
        near = {id(family): family for key in keys for family in by_key[key]}
        own = set(runs) if near else set()
        home = next((family for family in near.values() if _overlap(own, works[family[0][0]])), None)
        if home is None:
            found.append(home := [])
            for key in keys:
                if len(by_key[key]) < _LEADERS_PER_KEY:
                    by_key[key].append(home)
        home.append(version)
    return found


def _overlap(one: set[int], other: Sequence[int]) -> bool:
    shared = len(one.intersection(other))
    return shared >= _NEARLY * (len(one) + len(other) - shared)


def _is_unusual(members: Sequence[int], works: Sequence[Sequence[int]]) -> bool:
    """Whether the rest of the class wrote something else. If not, the shared code was probably handed out."""
    inside, code = set(members), set(works[members[0]])
    others = [runs for index, runs in enumerate(works) if runs and index not in inside][:_OUTSIDERS]
    return len(others) > 1 and median(len(code.intersection(runs)) for runs in others) < _NEARLY * len(code)
