"""The owner of all that lasts from one submission to the next."""

import functools
from collections.abc import Callable, Hashable
from contextlib import suppress
from types import ModuleType
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Protocol, Self, TypeVar, cast

from mutagrade.course.model import Assignment
from mutagrade.course.modules import game_module
from mutagrade.course.parts import Limits
from mutagrade.errors import MachineError
from mutagrade.grading.inputs import inputs
from mutagrade.languages.project import Project
from mutagrade.languages.registry import LANGUAGES
from mutagrade.languages.runtime import Build, Runtime
from mutagrade.languages.session import Session

if TYPE_CHECKING:
    from mutagrade.checks.collection import Check

_P = ParamSpec("_P")
_T = TypeVar("_T")


class _Tool(Protocol):
    def close(self) -> None: ...


_AnyTool = TypeVar("_AnyTool", bound=_Tool)


class Grader:
    """One assignment's warm runtimes and caches, at one level of confinement. Close it when done.

    It marks one submission at a time. Graders share nothing, so a process may hold several.
    """

    def __init__(self, assignment: Assignment, level: str) -> None:
        self.assignment = assignment
        self.level = level
        self._runtimes: dict[str, Runtime] = {}
        self._tools: dict[Hashable, _Tool] = {}
        self._memory: dict[Hashable, Any] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """End every process and remove the scratch folders. Whatever is needed later is started again."""
        while self._runtimes:
            with suppress(MachineError):
                self._runtimes.popitem()[1].close()
        while self._tools:
            with suppress(MachineError):
                self._tools.popitem()[1].close()

    def sibling(self, assignment: Assignment) -> "Grader":
        """A grader with empty caches that takes turns with this one on its warm runtimes."""
        other = Grader(assignment, self.level)
        other._runtimes, other._tools = self._runtimes, self._tools
        return other

    def runtime(self, language: str) -> Runtime:
        if language not in self._runtimes:
            self._runtimes[language] = LANGUAGES[language].runtime(self.level)
        return self._runtimes[language]

    def tool(self, make: Callable[["Grader"], _AnyTool]) -> _AnyTool:
        """The one that `make` gives, such as a linter. It stays warm, and is closed with the runtimes."""
        if make not in self._tools:
            self._tools[make] = make(self)
        return cast(_AnyTool, self._tools[make])

    def build(self, project: Project, *, suite: bool = False, against: Build | None = None) -> Build:
        return self.runtime(project.language).build(project, self.assignment, suite=suite, against=against)

    def session(self, build: Build, limits: Limits, *, role: str = "student") -> Session:
        return Session(lambda: self.runtime(build.language), build, limits, role=role)

    @functools.cached_property
    def checks(self) -> tuple["Check", ...]:
        # This loads pytest, which takes longer than marking a tester.
        from mutagrade.checks.collection import collect

        return collect(self.assignment)

    @functools.cached_property
    def inputs(self) -> dict[str, str]:
        """What its marks depend on, apart from the submission and the seed."""
        return inputs(self.assignment)

    @functools.cached_property
    def game(self) -> ModuleType | None:
        return game_module(self.assignment)


def remembered(function: Callable[Concatenate[Grader, _P], _T]) -> Callable[Concatenate[Grader, _P], _T]:
    """Like `functools.cache`, but the results are kept by the grader that is the first argument."""

    @functools.wraps(function)
    def recall(grader: Grader, /, *args: _P.args, **keys: _P.kwargs) -> _T:
        key = function, args, tuple(keys.items())
        if key not in grader._memory:
            grader._memory[key] = function(grader, *args, **keys)
        result: _T = grader._memory[key]
        return result

    return recall
