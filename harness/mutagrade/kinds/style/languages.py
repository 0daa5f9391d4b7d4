"""What a language needs for its style to be marked, and which languages have it."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from mutagrade.grading.grader import Grader
from mutagrade.languages.base import unsupported


class Finding(NamedTuple):
    path: str
    line: int
    # The linter's name for the rule, or nothing if it could not parse the file.
    rule: str
    message: str


class Settings(NamedTuple):
    """A linter's settings: the file to read, and that with those beside it. With no file, our default."""

    main: str
    files: Mapping[str, bytes]
    is_default: bool = False


class Linter(Protocol):
    def findings(self, sources: Mapping[str, str], settings: Settings) -> list[Finding]:
        """What it finds, whatever the sources' comments tell it to ignore. It runs confined.

        Raises CourseError if it refuses the settings.
        """

    def settings_in(self, project: Mapping[str, bytes]) -> Settings:
        """The settings of an instructor's project, by their names beside each other."""

    def close(self) -> None: ...


def linter_for(grader: Grader, language: str) -> Linter:
    if language == "java":
        from mutagrade.kinds.style.java import Checkstyle

        return grader.tool(Checkstyle)
    if language == "python":
        from mutagrade.kinds.style.python import Ruff

        return grader.tool(Ruff)
    raise unsupported(language, "mark style")
