"""The isolated run: a project's suite in one confined process, and the work in another that holds no test.

The suite's process gets the op `tests`, with `link` and `isolation` added. The work's gets the op `work`, and
then hears only from the other. An `ended` event may have a `doubt`: why its pass would prove nothing.
"""

import socket
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from mutagrade.course.parts import Limits
from mutagrade.languages.events import Event
from mutagrade.languages.runtime import Build, Runtime
from mutagrade.languages.session import Session


@dataclass(frozen=True, kw_only=True)
class Division:
    """How a project is divided between the two processes. Paths are from its top."""

    # The solution's files. The suite's tree takes others of the work's only if they can displace nothing.
    solution: tuple[str, ...] = ()
    # Data that the work's tree lacks, unless a test passes its path.
    private: tuple[str, ...] = ()
    # Given modules that the work uses too. Their classes live with it, and with `moves_shared` all of them.
    shared: tuple[str, ...] = ()
    moves_shared: bool = False
    # The instructor's files that the work may change.
    changed: tuple[str, ...] = ()
    # For each module, what `import *` may take from it, each with its name in a library if it is one's.
    stars: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    # For a run on the solution: allow all of that, and report what was used.
    learning: bool = False
    # For a run on the solution: try every near miss that another run may draw.
    thorough: bool = False


class IsolatedSession(Session):
    """Stands in for a Session in `run_suite`. `handed_in` has the paths of all the work's files."""

    def __init__(
        self,
        runtime: Callable[[], Runtime],
        build: Build,
        limits: Limits,
        division: Division,
        handed_in: tuple[str, ...],
    ) -> None:
        super().__init__(runtime, build, limits, role="suite")
        kept_back = {*build.entries, *division.private}
        data = {path: content for path, content in build.data.items() if path not in kept_back}
        self._work = Session(runtime, replace(build, code={}, entries=(), data=data), limits)
        self._settings = vars(division) | {"handed_in": handed_in}
        # What a learning run has reported.
        self.learned: dict[str, Any] = {}

    def begin_tests(self, **options: object) -> None:
        self.close()
        ours, theirs = socket.socketpair()
        with ours, theirs:
            work = self._work.start_linked(theirs.fileno())
            suite = self.start_linked(ours.fileno())
        suite.partner = work
        work.deliver(self._work.project_request({"op": "work", "link": work.link}))
        request = {"op": "tests", "link": suite.link, "isolation": self._settings, **options}
        suite.tell(self.project_request(request))

    def _read_event(self, reply: Mapping[str, Any]) -> Event:
        self.learned = reply.get("learned") or self.learned
        return super()._read_event(reply)

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._work.close()
