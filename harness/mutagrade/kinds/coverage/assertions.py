"""Tell the tests that assert something from those that only call the code."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple


class Function(NamedTuple):
    """A test or a helper. `owner` is its file or class, as the names of tests spell it."""

    owner: str
    name: str
    # Whether it has an assertion that could fail.
    asserts: bool
    calls: frozenset[str]


class Assertions:
    """Goes by names alone. A name means the function of the same owner, or else any that has it."""

    def __init__(self, functions: Sequence[Function]) -> None:
        self._by_name: defaultdict[str, list[Function]] = defaultdict(list)
        for function in functions:
            self._by_name[function.name].append(function)

    def made_by(self, owner: str, name: str) -> bool:
        """Whether the function asserts, itself or through helpers."""
        reached = self._named(owner, name)
        seen = set(reached)
        for function in reached:
            if function.asserts:
                return True
            fresh = {each for call in function.calls for each in self._named(function.owner, call)} - seen
            seen |= fresh
            reached += fresh
        return False

    def _named(self, owner: str, name: str) -> list[Function]:
        namesakes = self._by_name.get(name, [])
        return [each for each in namesakes if each.owner == owner] or list(namesakes)
