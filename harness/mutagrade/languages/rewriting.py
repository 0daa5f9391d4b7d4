"""What a language offers to those who prove an assignment on testing: twins, and a lazy student's tests."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import Generic, NamedTuple, Protocol, TypeVar

from mutagrade.course.model import Dialect

_Rule = TypeVar("_Rule")


class Rewrite(NamedTuple):
    """One way to write a file again that keeps its behaviour, and changes the code of every function."""

    title: str
    # Raises ValueError if the source cannot be parsed.
    apply: Callable[[str], str]


class LazyTest(NamedTuple):
    """One test that asserts nothing."""

    # The reference's files that it may call, by their paths.
    tested: Mapping[str, str]
    # Its statements, as the language's `Speller` writes them.
    calls: Sequence[str] = ()
    # It swallows whatever those raise, and then fails half of the time.
    tosses_coin: bool = False


class Rewriter(Protocol):
    """Rewrites the course's own source."""

    def rewrites(self) -> Sequence[Rewrite]:
        """The ways to make a twin, the most natural first."""

    def without_assertions(self, source: str) -> str:
        """A suite that makes the same calls, and fails only if one raises what the suite did not expect.

        Raises ValueError if the source cannot be parsed.
        """

    def lazy_files(self, test: LazyTest, dialect: Dialect, program: str) -> dict[str, str]:
        """The test as a suite or, where none is allowed, as the BUG/CORRECT program with this file name.

        There are no files if the assignment takes neither.
        """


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
