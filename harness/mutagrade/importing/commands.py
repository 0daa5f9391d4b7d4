"""What a shell command of a project's own grading does, as far as an import can tell."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from mutagrade.grading.suites.catalogue import SuiteTest
from mutagrade.languages.source.model import Source


@dataclass(frozen=True)
class RunsProgram:
    """It runs one of the project's programs."""

    source: Source
    args: Sequence[str]


@dataclass(frozen=True)
class RunsTests:
    """It runs those of the suite's tests that it `selects`."""

    selects: Callable[[SuiteTest], bool]


@dataclass(frozen=True)
class RunsExamples:
    """It runs the examples in the documentation of these files."""

    sources: Sequence[Source]


@dataclass(frozen=True)
class Prepares:
    """It only compiles or installs, as we do in our own way."""


Command = RunsProgram | RunsTests | RunsExamples | Prepares


def source_at(path: str, sources: Sequence[Source]) -> Source | None:
    """The shallowest source that a path could mean, whatever folder the command runs in."""
    tail = f"/{path.removeprefix('./')}"
    return next((source for source in sources if f"/{source.path}".endswith(tail)), None)
