"""What a language offers to those who prove an assignment on testing: twins, and a lazy student's tests."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol

from mutagrade.course.model import Dialect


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
