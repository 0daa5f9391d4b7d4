"""What the parts of one submission share, so that code is built and loaded once for all of them."""

from collections.abc import Callable
from typing import Any, TypeVar

from mutagrade.checks.sides import Running
from mutagrade.course.parts import ImplementationPart, Limits
from mutagrade.errors import Stopped
from mutagrade.grading.grader import Grader
from mutagrade.grading.versions import with_adapter
from mutagrade.languages.project import Project
from mutagrade.languages.runtime import Build
from mutagrade.languages.session import Session
from mutagrade.storage import digest, digest_tree

T = TypeVar("T")


class Workbench:
    """One grading of one submission."""

    def __init__(self, grader: Grader, seed: int, *, challenge: bool = False, confirm: bool = True) -> None:
        self.grader = grader
        self.assignment = assignment = grader.assignment
        self.seed = seed
        self.challenge = challenge
        # Whether a failure counts only once the reference has been seen not to fail in the same place.
        self.confirm = confirm and not assignment.kit
        self._made: dict[object, Any] = {}
        self._sessions: list[Session] = []

    def running(self, project: Project, part: ImplementationPart, *, role: str = "student") -> Running:
        """The project, built and loaded. Raises Stopped if it cannot be."""
        key = digest(digest_tree(project.sources), digest_tree(project.data), *project.entries)
        build = self._once(key, lambda: self.grader.build(project))

        def load() -> Running:
            session = self.session(with_adapter(build, self.grader), part.limits, role=role)
            code = Running(session, load_seconds=self._load_seconds(part, project.language))
            if not part.program:
                code.load()
            return code

        return self._once((key, part.limits, part.program, role), load)

    def _load_seconds(self, part: ImplementationPart, language: str) -> float:
        """A file that several parts mark may build a table for the slowest of them as it is loaded."""
        files = set(part.languages[language].files)
        parts = self.assignment.parts_of(ImplementationPart)
        sharing = [other for other in parts if files.intersection(other.languages[language].files)]
        return max(other.limits.seconds for other in (part, *sharing))

    def session(self, build: Build, limits: Limits, *, role: str = "student") -> Session:
        """A session that is closed when the grading ends."""
        session = self.grader.session(build, limits, role=role)
        self._sessions.append(session)
        return session

    def close(self) -> None:
        """End its processes, and forget what was loaded in them."""
        self._made.clear()
        while self._sessions:
            self._sessions.pop().close()

    def _once(self, key: object, make: Callable[[], T]) -> T:
        if key not in self._made:
            try:
                self._made[key] = make()
            except Stopped as stop:
                self._made[key] = stop
        if isinstance(self._made[key], Stopped):
            raise self._made[key]
        made: T = self._made[key]
        return made
