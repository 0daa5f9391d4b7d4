"""The styles in which twins are written, whatever the language."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Generic, NamedTuple, TypeVar

_Rule = TypeVar("_Rule")


class Style(NamedTuple, Generic[_Rule]):
    """Rules that apply wherever they fit, and paddings for each function in which none does."""

    title: str
    rules: Sequence[_Rule]
    paddings: Sequence[str]


# A padding does nothing, and fits any function. Each language can write these three.
PADDINGS = {"loop": "a loop of one turn", "flag": "a test of a flag", "finally": "a `finally` clause"}


def styles(*natural: tuple[str, Sequence[_Rule]]) -> Iterator[Style[_Rule]]:
    """A style for each of three titled sets of rules, and then those that only pad."""
    for (title, rules), padding in zip(natural, PADDINGS, strict=True):
        yield Style(title, rules, (padding,))
    for size in (1, 2):
        for paddings in combinations(PADDINGS, size):
            yield Style(
                f"Each function has {' and '.join(map(PADDINGS.__getitem__, paddings))}", (), paddings
            )


def fresh_name(wanted: str, source: str) -> str:
    """A name that is no part of any word in the source, and so stays new with a number after it."""
    while wanted in source:
        wanted += "_"
    return wanted
