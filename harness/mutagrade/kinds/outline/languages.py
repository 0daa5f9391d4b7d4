"""What a language needs in order to hold work to a suite's needs, and which languages have it."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from mutagrade.languages.base import unsupported
from mutagrade.languages.project import Project
from mutagrade.languages.runtime import Build


class Need(NamedTuple):
    """One thing of the solution's that the suite uses. It tells nothing of a test, nor of a body."""

    # As a student would write it, such as `Stock.add(item, amount)`.
    shown: str
    # A file's path or a class's name, and the member's name in that. A class has no name of its own here.
    owner: str
    name: str
    # How it is called, in the language's own terms.
    calls: Sequence[str] = ()


class Outliner(Protocol):
    def needs(self, project: Project, build: Build, required: Sequence[str]) -> list[Need]:
        """What a whole project's suite uses of the solution. `required` are the files that students write."""

    def fault(self, need: Need, project: Project, build: Build) -> str:
        """How a student's code falls short of it, or nothing if it does not or that cannot be told."""


def outliner_for(language: str) -> Outliner:
    if language == "java":
        from mutagrade.kinds.outline import java

        return java
    if language == "python":
        from mutagrade.kinds.outline import python

        return python
    raise unsupported(language, "outline a solution")
