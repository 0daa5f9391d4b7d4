"""What a language needs for its coverage to be measured, and which languages have it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from mutagrade.grading.grader import Grader
from mutagrade.kinds.coverage.assertions import Function
from mutagrade.languages.base import unsupported
from mutagrade.languages.protocol import Reached
from mutagrade.languages.runtime import Build


class Line(NamedTuple):
    """What tests made of one line of a function."""

    was_run: bool
    branches: int = 0
    branches_taken: int = 0


# By path and line number.
Lines = Mapping[tuple[str, int], Line]


class Meter(Protocol):
    """Measures one language. `sources` are the files to measure, by their paths in the build's project."""

    def instrumented(self, code: Build, sources: Mapping[str, str]) -> Build:
        """The code, made to record what it reaches."""

    def equipped(self, tests: Build) -> Build:
        """The tests, with whatever their process needs in order to record."""

    def lines(self, code: Build, sources: Mapping[str, str], reached: Sequence[Reached]) -> Lines:
        """What these tests reached together. A `main`, and what runs as a file is loaded, are left out."""

    def functions(self, path: str, source: str) -> list[Function] | None:
        """The functions in a file of tests, or None if it cannot be parsed."""

    def function_of(self, test: str) -> tuple[str, str]:
        """The owner and the name of the function that a test of this name runs."""

    def close(self) -> None: ...


def meter_for(grader: Grader, language: str) -> Meter:
    if language == "java":
        from mutagrade.kinds.coverage.java import JavaMeter

        return grader.tool(JavaMeter)
    if language == "python":
        from mutagrade.kinds.coverage.python import PythonMeter

        return grader.tool(PythonMeter)
    raise unsupported(language, "measure coverage")
