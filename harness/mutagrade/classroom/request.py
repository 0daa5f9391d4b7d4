"""What the user asked `grade` to do, and how that compares with the folder's last run."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from mutagrade.course.model import Assignment
from mutagrade.errors import UsageError

_SHEETS = ("roster", "gradebook", "teams", "extensions", "exam", "policy")
# Each option that bears on marks, to its flag.
_TERMS = {
    name: f"--{name}" for name in (*_SHEETS, "commits", "late", "column", "individual", "layout", "challenge")
} | {
    "deadlines": "--deadline",
    "parts": "--part",
}
# These say who is in the class and how it is marked, so one student cannot be graded with others.
_OF_THE_CLASS = ("parts", "layout", "roster", "gradebook", "teams", "individual", "policy", "late")


@dataclass(frozen=True, kw_only=True)
class Request:
    """The arguments of `grade`."""

    submissions: Path
    out: Path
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
    only: str | None = None
    use: Mapping[str, str] = field(default_factory=dict)
    seed: int | None = None
    challenge: bool = False
    similarity: bool = True
    min_similarity: float | None = None
    earlier: tuple[Path, ...] = ()
    jobs: int | None = None
    scheduler: str | None = None
    unconfined: bool = False

    def sheets(self) -> list[Path]:
        return [*(path for name in _SHEETS if (path := getattr(self, name))), *self.commits]

    def check(self, assignment: Assignment) -> None:
        """Refuse what can be seen to be wrong before the output folder is made."""
        assignment.choose_parts((*self.parts, *self.use))
        for path in (self.submissions, *self.sheets()):
            if not path.exists():
                raise UsageError(f"{path}: there is no such folder or file")
        if self.out.resolve() == self.submissions.resolve():
            raise UsageError(f"{self.out}: holds the submissions. Give --out a folder of its own.")
        if not self.similarity and (self.earlier or self.min_similarity is not None):
            raise UsageError(
                "--earlier and --min-similarity are for the comparison that --no-similarity stops."
            )
        if self.submissions.resolve() in map(Path.resolve, self.earlier):
            raise UsageError(f"{self.submissions}: is this class. Give --earlier another term's submissions.")
        if self.teams and not (self.roster or self.gradebook or self.only):
            raise UsageError("--teams divides a class. Give that with --roster.")
        if self.use and not self.only:
            raise UsageError("--use chooses a file for one student. Name them with --only.")
        if self.scheduler and self.jobs:
            raise UsageError(
                "--jobs is for this machine. On a cluster, each worker thread grades one student."
            )


def recall(request: Request, settings: dict[str, Any], notice: Callable[[str], None]) -> Request:
    """Record the request in the folder's settings. A run for one student goes by those of the class's run."""
    given = {name: _stored(getattr(request, name)) for name in _TERMS if getattr(request, name)}
    last = settings.get("options")
    if request.only and last is not None:
        changed = [
            _TERMS[name] for name in _OF_THE_CLASS if given.get(name, last.get(name)) != last.get(name)
        ]
        changed += ["--seed"] if request.seed not in (None, settings["seed"]) else []
        if changed:
            raise UsageError(
                f"{changed[0]} differs from that of the class in {request.out}. With --only, leave it out, "
                "or give another --out."
            )
        return replace(request, **{name: _restored(name, last[name]) for name in last.keys() - given.keys()})
    if dropped := [flag for name, flag in _TERMS.items() if name in (last or ()) and name not in given]:
        notice(f"The last run in {request.out} had {', '.join(dropped)}, and this one does not.")
    if settings.pop("earlier", False) and request.similarity and not request.earlier:
        notice(f"The last run in {request.out} had --earlier, and this one does not.")
    if request.earlier:
        settings["earlier"] = True
    settings["options"] = given
    if request.seed is not None:
        settings["seed"] = request.seed
    return request


def _stored(value: Any) -> Any:
    if isinstance(value, Path):
        return str(value.resolve())
    return list(map(_stored, value)) if isinstance(value, tuple) else value


def _restored(name: str, value: Any) -> Any:
    if name in _SHEETS:
        return Path(value)
    if name == "commits":
        # Release 1.0.0 stored one path.
        return tuple(map(Path, [value] if isinstance(value, str) else value))
    return tuple(value) if isinstance(value, list) else value
