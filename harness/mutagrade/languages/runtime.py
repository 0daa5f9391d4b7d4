"""What grading needs from a language, and the protocol that every driver speaks.

A driver reads its mark from its first line of input, and greets with an empty reply. Each later line is
a JSON request, and gets one reply (see `sandbox.frames`). Any request may carry:

- `project`: a Build's `code`, `entries` and `roots`, and its `data` in base64. It is kept.
- `version`: more code, which takes the place of the project's own of the same name. It is kept. Under
  the empty name is a salt, which the driver stamps into it so that it matches no copy that students hold.
- `trace`: record the calls made on the version, and reply with them as `trace`.
- `unmarked`: no mark depends on this run, so it may share its process with others like it.
- `fresh`: forget all loaded code and restore the scratch folder; `seed` then seeds what can be seeded.

Its `op` is one of:

- `load`: load the entries. The reply has `error` if that fails.
- `calls`: make `calls`, each `[id, kind, name, args, target]`, and reply with `values`. A value that is
  not plain data is an object with a `$` key: `object`, `void`, `raised` or `missing`.
- `program`: run the first entry with `args`, `stdin` and `files`. The reply has `status` and `error`.
- `suite`: run the entries as tests, to the first failure if `stop`. The reply has `tests`, each
  `[name, outcome, message]`, and `errors`. With `watch`, `called` says if other project code ran.
  `only` runs one test, given by its name, or by its entry in the `selectors` that a request asked for.

An error is `{"$": "raised", "types", "message", "place", "limit"}`. A reply has `spent` if the
process cannot be used again.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from mutagrade.course.model import Assignment, Limits
from mutagrade.errors import CourseError, Stopped
from mutagrade.languages.project import Project
from mutagrade.results import Call
from mutagrade.sandbox.process import Process
from mutagrade.storage import cached, digest, digest_tree


@dataclass(frozen=True, kw_only=True)
class Build:
    """Compiled code, in base64 by name. Only a driver ever decodes it."""

    language: str
    code: Mapping[str, str]
    entries: tuple[str, ...] = ()
    roots: tuple[str, ...] = ()
    data: Mapping[str, bytes] = field(default_factory=dict)
    # The listed libraries that the code needs when it runs.
    libraries: tuple[str, ...] = ()
    suite: bool = False


class Runtime(Protocol):
    """Builds and runs one language, and keeps what it can warm."""

    def build(
        self, project: Project, assignment: Assignment, *, suite: bool = False, against: Build | None = None
    ) -> Build:
        """Compile a project. Raises Stopped with BUILD_ERROR, or MachineError."""

    def adapter(self, assignment: Assignment) -> Mapping[str, str]:
        """The compiled adapter, to be added to a Build's code."""

    def identity(self) -> str:
        """Changes whenever the same sources would build differently."""

    def start(self, build: Build, limits: Limits, *, role: str) -> Process:
        """Start a driver. Each role has a slot of its own, so this ends only that role's last process."""

    def warm_up(self, assignment: Assignment, roles: Sequence[str]) -> None:
        """Begin to make these roles' slots ready, and return at once."""

    def close(self) -> None: ...


class Speller(Protocol):
    """Writes calls and values as a student would."""

    comment: str

    def literal(self, value: object) -> str: ...

    def statement(self, variable: tuple[str, str] | None, expression: str) -> str:
        """A line for the expression, assigned to `variable` (its name and type) if there is one."""

    def expression(self, call: Call, target: str | None, args: Sequence[str]) -> str: ...

    def name(self, snake_case: str) -> str: ...


def trusted_build(runtime: Runtime, project: Project, assignment: Assignment, name: str = "adapter") -> Build:
    """Build the course's own code, which has no data files. The result is kept between runs."""

    def build() -> bytes:
        try:
            built = runtime.build(project, assignment)
        except Stopped as stop:
            faults = "".join(f"\n{fault.file}:{fault.line}: {fault.message}" for fault in stop.diagnostics)
            raise CourseError(
                f"{name}: does not build in {project.language}.{faults or f' {stop}'}"
            ) from None
        return json.dumps([built.code, built.entries, built.libraries]).encode()

    dialect = assignment.languages[project.language]
    key = digest(
        runtime.identity(), repr((dialect, project.entries, project.traced)), digest_tree(project.sources)
    )
    code, entries, libraries = json.loads(cached("builds", key, build))
    return Build(language=project.language, code=code, entries=tuple(entries), libraries=tuple(libraries))
