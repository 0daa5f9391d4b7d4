"""Choose among faulty versions, by nothing but where they lie and which tests catch them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Find:
    """A faulty version that the checks or the suite expose."""

    id: str
    # The method through which a caller meets the fault, and the function in which it lies.
    method: str
    function: str
    tests: frozenset[str]
    # Equal for versions that fail the same tests, at the same calls, with the same values.
    behaviour: frozenset[str]

    def is_apart_from(self, other: "Find") -> bool:
        """Whether each of the two has a test that catches it, and not the other."""
        return not (self.tests <= other.tests or other.tests <= self.tests)


def choose(finds: Sequence[Find], count: int, taken: Sequence[Find] = ()) -> list[Find]:
    """Up to `count` bugs, spread over the methods, each apart from the rest and from the `taken`."""
    free = [find for find in finds if all(map(find.is_apart_from, taken))]
    free.sort(key=lambda find: len(find.tests))
    # One bug that only a broad test catches can rule out all others, so easier layers are tried too.
    chosen = max((_in_turn(layer, count, taken) for layer in _layers(free)), key=len, default=[])
    for find in free:
        if all(find.method != other.method for other in (*chosen, *taken)):
            chosen = _with_room_for(find, chosen, count)
    return sorted(chosen, key=lambda find: len(find.tests))


def _layers(finds: list[Find]) -> Iterator[list[Find]]:
    """The hardest finds, then the hardest of the rest, and so on."""
    while finds:
        hardest = [find for find in finds if not any(other.tests < find.tests for other in finds)]
        yield hardest
        finds = [find for find in finds if find not in hardest]


def _in_turn(finds: list[Find], count: int, taken: Sequence[Find]) -> list[Find]:
    """Each time the first of those whose method, and then whose function, has the fewest bugs."""
    chosen: list[Find] = []
    while finds and len(chosen) < count:
        methods = Counter(find.method for find in (*chosen, *taken))
        functions = Counter(find.function for find in (*chosen, *taken))
        chosen.append(min(finds, key=lambda find: (methods[find.method], functions[find.function])))
        finds = [find for find in finds if find.is_apart_from(chosen[-1])]
    return chosen


def _with_room_for(find: Find, chosen: list[Find], count: int) -> list[Find]:
    """A method with no bug gets an easier one, which may cost one bug of a method that has more."""
    methods = Counter(each.method for each in chosen)
    rivals = [each for each in chosen if not each.is_apart_from(find)]
    if not rivals and len(chosen) == count:
        rivals = [max(reversed(chosen), key=lambda each: methods[each.method])]
    if len(rivals) > 1 or any(methods[rival.method] == 1 for rival in rivals):
        return chosen
    return [*(each for each in chosen if each not in rivals), find]


def stand_in(bug: Find, spares: Iterable[Find], tests: frozenset[str]) -> Find | None:
    """The spare that best foretells whether a student will catch `bug`. One of `tests` catches both."""

    def merit(spare: Find) -> tuple[bool, bool, bool, float]:
        is_within = spare.tests <= bug.tests
        likeness = len(spare.tests & bug.tests) / len(spare.tests | bug.tests)
        # One that the tests cannot tell from the graded bug may be that very bug, in other words.
        return is_within or likeness >= 1 / 2, spare.behaviour != bug.behaviour, is_within, likeness

    return max((spare for spare in spares if spare.tests & tests), key=merit, default=None)


def filled_up(chosen: Sequence[Find], finds: Sequence[Find], count: int) -> list[Find]:
    """`chosen`, and as many more of other behaviours as make `count`, though a test may catch several."""
    filled = list(chosen)
    while len(filled) < count:
        behaviours, tests = {find.behaviour for find in filled}, Counter(find.tests for find in filled)
        functions = Counter(find.function for find in filled)
        if not (left := [find for find in finds if find.behaviour not in behaviours]):
            break
        filled.append(
            min(left, key=lambda find: (tests[find.tests], functions[find.function], len(find.tests)))
        )
    return filled
