"""What intake needs to know about a language's source text. Each language's folder has one Syntax."""

from collections.abc import Callable, Collection, Sequence
from typing import Protocol

from mutagrade.languages.source_model import Assembly, Order, Source

# From a notebook's code cells and a file's name, to that file's text and the line on which each cell starts.
CellJoiner = Callable[[Sequence[str], str], tuple[str, list[int]]]


class Syntax(Protocol):
    """Reads student text in the trusted process, so no method may fail, or take more than linear time."""

    suffix: str
    # What a suite looks like, for a student who has none.
    suite_hint: str
    # The folders of a project in which code finds a data file by its name alone, beside the root.
    resource_folders: tuple[str, ...]
    # None if a notebook cannot stand for a source file.
    join_cells: CellJoiner | None

    def gist(self, source: Source) -> str:
        """The code without comments and layout. Two files with one gist do the same."""

    def classes(self, source: Source) -> Collection[str]:
        """The names of the classes that the file declares, at any depth."""

    def houses(self, source: Source, name: str) -> bool:
        """Whether the language lets this file, under its own name, stand for the file called `name`."""

    def programs(self, sources: Sequence[Source]) -> list[Source]:
        """The files that can be run. If some of them read their arguments, only those."""

    def script(self, source: Source) -> str:
        """The gist of the code that can be reached when the file is run as a program."""

    def members(self, source: Source) -> Collection[str]:
        """The names that the file offers to others: its classes, functions, methods and fields."""

    def mentions(self, source: Source) -> Collection[str]:
        """The names that the file calls, imports or reaches through a dot."""

    def suites(self, sources: Sequence[Source]) -> list[Source]:
        """The files that hold tests."""

    def assemble(self, order: Order) -> Assembly:
        """Cut the code down to what the order reaches, and repair it without moving any line."""
