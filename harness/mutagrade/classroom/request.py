"""What the user asked `grade` to do, and the options that a run folder remembers from one run to the next."""

import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from mutagrade.course.model import Assignment
from mutagrade.errors import UsageError

_SHEETS = ("roster", "gradebook", "teams", "extensions", "exam", "policy")
# These say who is in the class and how it is marked, so one student cannot be graded with others.
_OF_THE_CLASS = ("parts", "layout", "roster", "gradebook", "teams", "individual", "policy", "late")


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options that bear on marks or on what is written. One that was never given has its default."""

    parts: tuple[str, ...] = ()
    layout: str | None = None
    roster: Path | None = None
    gradebook: Path | None = None
    teams: Path | None = None
    individual: bool = False
    column: str | None = None
    deadlines: tuple[str, ...] = ()
    extensions: Path | None = None
    exam: Path | None = None
    commits: tuple[Path, ...] = ()
    policy: Path | None = None
    late: str | None = None
    challenge: bool = False
    similarity: bool | None = None
    min_similarity: float | None = None
    earlier: tuple[Path, ...] = ()

    def given(self) -> dict[str, Any]:
        """Those that differ from their defaults, by name."""
        values = ((each, getattr(self, each.name)) for each in fields(Options))
        return {each.name: value for each, value in values if value != each.default}

    def sheets(self) -> list[Path]:
        return [*(path for name in _SHEETS if (path := getattr(self, name))), *self.commits]

    def words(self) -> Iterator[str]:
        """The options as they would be typed."""
        for name, value in self.given().items():
            if isinstance(value, bool):
                yield f"--{'' if value else 'no-'}{FLAGS[name]}"
                continue
            for each in value if isinstance(value, tuple) else (value,):
                yield f"--{FLAGS[name]} {shlex.quote(shown(each) if isinstance(each, Path) else str(each))}"


# Each option's flag, without its dashes.
FLAGS = {each.name: each.name.replace("_", "-") for each in fields(Options)} | {
    "deadlines": "deadline",
    "parts": "part",
}


@dataclass(frozen=True, kw_only=True)
class Request(Options):
    """The arguments of `grade`. Without `submissions`, those that the folder remembers are graded."""

    submissions: Path | None = None
    out: Path
    # The flags of the remembered options to forget.
    clear: tuple[str, ...] = ()
    # The students whose earlier work is to be forgotten, or with `replace_all`, everybody's.
    remove: tuple[str, ...] = ()
    replace_all: bool = False
    only: str | None = None
    use: Mapping[str, str] = field(default_factory=dict)
    seed: int | None = None
    jobs: int | None = None
    scheduler: str | None = None
    unconfined: bool = False

    def check(self, assignment: Assignment) -> None:
        """Refuse what can be seen to be wrong before the output folder is made."""
        assignment.choose_parts((*self.parts, *self.use))
        for path in filter(None, (self.submissions, *self.sheets())):
            if not path.exists():
                raise UsageError(f"{path}: there is no such folder or file")
        if self.submissions and self.out.resolve() == self.submissions.resolve():
            raise UsageError(f"{self.out}: holds the submissions. Give --out a folder of its own.")
        if self.submissions and self.submissions.resolve() in map(Path.resolve, self.earlier):
            raise UsageError(f"{self.submissions}: is this class. Give --earlier another term's submissions.")
        for flag in set(self.clear).intersection(FLAGS[name] for name in self.given()):
            raise UsageError(f"--{flag} is both given and cleared. Leave one out.")
        if self.similarity is False and (self.earlier or self.min_similarity is not None):
            raise UsageError(
                "--earlier and --min-similarity are for the comparison that --no-similarity stops."
            )
        if self.use and not self.only:
            raise UsageError("--use chooses a file for one student. Name them with --only.")
        if self.only and (self.remove or self.replace_all):
            raise UsageError("--only regrades one student, and removes nobody's work. Leave it out.")
        if self.scheduler and self.jobs:
            raise UsageError(
                "--jobs is for this machine. On a cluster, each worker thread grades one student."
            )


def merged(request: Request, remembered: Options) -> Options:
    """The folder's options, changed only where the request names one. Paths are made absolute."""
    given = {name: _absolute(value) for name, value in request.given().items()}
    kept = {name: value for name, value in remembered.given().items() if FLAGS[name] not in request.clear}
    # Naming either of two options that exclude each other drops the other.
    for name, other in (("teams", "individual"), ("individual", "teams")):
        if name in given:
            kept.pop(other, None)
    if given.keys() & {"earlier", "min_similarity"}:
        kept.pop("similarity", None)
    if not (kept | given).keys() & {"roster", "gradebook"}:
        kept.pop("column", None)
    # Each part's deadline is an option of its own.
    deadlines = {flag.rpartition("=")[0]: flag for flag in (*kept.get("deadlines", ()), *request.deadlines)}
    options = replace(Options(**kept | given), deadlines=tuple(deadlines.values()))
    _check_remembered(Options(**{name: kept[name] for name in kept if name not in given}), request.out)
    if options.teams and not (options.roster or options.gradebook):
        raise UsageError("--teams divides a class. Give that with --roster.")
    return options


def refuse_change_for_one(request: Request, options: Options, remembered: Options, seed: int) -> None:
    changed = [FLAGS[name] for name in _OF_THE_CLASS if getattr(options, name) != getattr(remembered, name)]
    if changed := changed + (["seed"] if request.seed not in (None, seed) else []):
        raise UsageError(
            f"--{changed[0]} differs from that of the class in {request.out}. With --only, leave it out, "
            "or give another --out."
        )


def shown(path: Path) -> str:
    """A path as short as it can be from the current folder."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _check_remembered(options: Options, out: Path) -> None:
    for name, value in options.given().items():
        for path in value if isinstance(value, tuple) else (value,):
            if isinstance(path, Path) and not path.exists():
                raise UsageError(
                    f"{out} remembers --{FLAGS[name]} {path}, which is no longer there. "
                    f"Give it again, or add --clear {FLAGS[name]}."
                )


def _absolute(value: Any) -> Any:
    if isinstance(value, Path):
        return value.resolve()
    return tuple(map(_absolute, value)) if isinstance(value, tuple) else value
