"""Clone or fetch a roster's repositories, and keep a list of the commits that were there."""

import itertools
import math
import os
import re
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from mutagrade.classroom import converter
from mutagrade.classroom.files import locked, save
from mutagrade.classroom.handins import git
from mutagrade.classroom.handins.sources import Commit
from mutagrade.classroom.names import file_name
from mutagrade.classroom.sheets.enrolment import divided
from mutagrade.classroom.sheets.roster import Roster, Student, read_roster
from mutagrade.classroom.sheets.tables import Headings, Row, read_sheet, safe_csv, squash
from mutagrade.errors import Stopped, UsageError

LIST_FORMAT = 1
_REMEMBERED = ".collect.json"
_HEADINGS: Headings = {name: (name,) for name in ("repository", "commit", "seen", "problem", "format")}
_FIELD = re.compile(r"\{([^{}]+)\}")
_SECONDS = 600
_AT_ONCE = 8
_EMPTY = "none"
_MOST_CHECKED_OUT = 1 << 30
# A hook or a CI job points git at its own repository with these.
_FOREIGN = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR")


@dataclass(frozen=True)
class Sighting:
    """What was found at one repository. `commit` is empty if it has none, or if there is a `problem`."""

    repository: str
    commit: str = ""
    problem: str = ""
    seen: str = ""


class Seen(NamedTuple):
    """One row of a list. `time` is infinite if it is not known, and `commit` is empty if there was none."""

    time: float
    commit: str


def addresses(roster: Roster, template: str) -> dict[str, str | None]:
    """Each folder's name, to its URL. None stands where the roster's cell is empty or cannot be in a URL."""
    if not _FIELD.search(template):
        raise UsageError("--url needs a column's name in braces, as in https://git.example/{id}/lab.git")
    found: dict[str, str | None] = {}
    for student in roster.students:
        name, url = file_name(student.team or student.id), _address(roster, student, template)
        if found.get(name) and url not in (None, found[name]):
            assert student.row is not None
            raise student.row.fault(
                f"team {student.team} would have two repositories. Use {{group}} in --url."
            )
        found[name] = found.get(name) or url
    return found


def _address(roster: Roster, student: Student, template: str) -> str | None:
    assert student.row is not None
    cells = {squash(heading): student.row.at(index) for index, heading in enumerate(roster.sheet.header)}
    cells = {"id": student.id, "student": student.id, "group": student.team} | cells
    values = {}
    for name in _FIELD.findall(template):
        if squash(name) not in cells:
            headings = ", ".join(filter(None, roster.sheet.header))
            raise UsageError(f"--url: {roster.sheet.path} has no column {name!r}. It has: {headings}")
        values[name] = cells[squash(name)]
    # Students often fill in these cells. One may be a whole address only if the template says so.
    allowed = r"[^-\s][^\x00-\x1f]*" if _FIELD.fullmatch(template) else r"\w[\w .@+-]*"
    if all(re.fullmatch(allowed, value) and ".." not in value for value in values.values()):
        return _FIELD.sub(lambda field: values[field[1]], template)
    return None


def collect(urls: Mapping[str, str | None], out: Path) -> Iterator[Sighting]:
    """Bring each repository up to date. The caller holds the folder's lock."""
    git.require_git()
    pool = ThreadPoolExecutor(_AT_ONCE)
    try:
        yield from pool.map(lambda name: _visit(out / name, urls[name]), urls)
    finally:
        pool.shutdown(cancel_futures=True)


@dataclass(frozen=True)
class Collection:
    """The arguments of `collect`, which its folder remembers."""

    format: int
    roster: Path
    url: str
    teams: Path | None = None
    individual: bool = False

    def addresses(self, notice: Callable[[str], None]) -> dict[str, str | None]:
        return addresses(divided(read_roster(self.roster), self.teams, self.individual, notice), self.url)

    def remember(self, out: Path) -> None:
        lasting = replace(self, roster=self.roster.resolve(), teams=self.teams and self.teams.resolve())
        if not _FIELD.fullmatch(self.url):
            lasting = replace(lasting, url=_anchored(self.url))
        save(out / _REMEMBERED, converter.to_json(lasting))


def collect_again(out: Path, notice: Callable[[str], None]) -> None:
    """Repeat the last `collect` into a folder, if there was one."""
    if not (out / _REMEMBERED).exists():
        if lists_beside(out):
            notice(f"{out}: does not remember its roster and address. Run `mutagrade collect` there once.")
        return
    try:
        collection = converter.from_json((out / _REMEMBERED).read_bytes(), Collection)
    except ValueError:
        raise UsageError(f"{out / _REMEMBERED}: is damaged. Run `mutagrade collect` again.") from None
    with locked(out, notice):
        sightings = list(collect(collection.addresses(notice), out))
        write_list(sightings, out)
    for sighting in (one for one in sightings if one.problem):
        notice(f"Could not reach {sighting.repository}: {sighting.problem}")


def write_list(sightings: list[Sighting], out: Path) -> Path:
    """Write commits.csv, and a dated copy that no later collection replaces. Returns the copy's path."""
    rows = [
        (s.repository, s.commit or ("" if s.problem else _EMPTY), s.seen, s.problem, LIST_FORMAT)
        for s in sightings
    ]
    text = safe_csv([tuple(_HEADINGS), *rows])
    stem = f"commits-{datetime.now(UTC):%Y%m%dT%H%M%SZ}"
    names = (f"{stem}{f'_{number}' if number else ''}.csv" for number in itertools.count())
    dated = next(out / name for name in names if not (out / name).exists())
    save(dated, text)
    save(out / "commits.csv", text)
    return dated


def lists_beside(clones: Path) -> list[Path]:
    """The lists that `collect` left in a folder of clones."""
    return sorted(clones.glob("commits-*.csv")) or sorted(clones.glob("commits.csv"))


def read_lists(paths: Sequence[Path]) -> dict[str, list[Seen]]:
    """What the lists saw of each repository, oldest first. A folder stands for the dated lists in it."""
    files: list[Path] = []
    for path in paths:
        found = sorted(path.glob("commits-*.csv")) if path.is_dir() else [path]
        if not found:
            raise UsageError(f"{path}: has no list from `mutagrade collect`")
        files += found
    sightings: dict[str, set[Seen]] = defaultdict(set)
    for file in files:
        for repository, seen in read_list(file, timed=len(files) > 1).items():
            sightings[repository].add(seen)
    return {repository: sorted(each) for repository, each in sightings.items()}


def read_list(path: Path, *, timed: bool = False) -> dict[str, Seen]:
    """What was seen at each repository that was reached, by folder. With `timed`, each row must say when."""
    sheet = read_sheet(path, _HEADINGS)
    sheet.require(_HEADINGS, "repository")
    sheet.require(_HEADINGS, "commit")
    commits: dict[str, Seen] = {}
    for row in sheet.rows():
        if row.amount("format", 1e9) not in (None, LIST_FORMAT):
            raise row.fault(f"this version of mutagrade reads format {LIST_FORMAT}, not {row['format']}")
        commit = row["commit"].lower()
        if not re.fullmatch(rf"|{_EMPTY}|[0-9a-f]{{40}}|[0-9a-f]{{64}}", commit):
            raise row.fault(f"{row['commit']!r} is not a commit's full hash")
        if commit:
            seen = Seen(_seen_at(row, timed=timed), "" if commit == _EMPTY else commit)
            if commits.setdefault(row["repository"], seen).commit != seen.commit:
                raise row.fault(f"an earlier row gives {row['repository']} another commit")
    return commits


def _seen_at(row: Row, *, timed: bool) -> float:
    try:
        if ":" not in row["seen"]:
            raise ValueError("several lists are told apart by their times, and this row has none")
        return row.time("seen", UTC).timestamp()
    except ValueError as error:
        if timed:
            raise row.fault(f"seen: {error}") from None
        return math.inf


def _visit(folder: Path, url: str | None) -> Sighting:
    if url is None:
        return Sighting(folder.name, problem="the roster's cell for the URL is empty, or is not a plain name")
    try:
        if folder.exists():
            _fetch(folder, url)
        else:
            _clone(folder, url)
        commit = git.default_tip(folder / ".git")
        if commit:
            # The reference keeps the commit, even if the student rewrites their history.
            run_git(folder, "update-ref", f"refs/collected/{commit}", commit)
            _show_files(folder, commit)
    except git.GitError as error:
        problem = re.sub(r"//[^/@\s]+@", "//", str(error))
        return Sighting(folder.name, problem=problem)
    return Sighting(folder.name, commit or "", seen=f"{datetime.now(UTC):%Y-%m-%d %H:%M:%SZ}")


def _clone(folder: Path, url: str) -> None:
    """Clone under a temporary name, and rename when done, so that half a clone is never taken for one."""
    draft = folder.with_name(f".{folder.name}.cloning")
    shutil.rmtree(draft, ignore_errors=True)
    run_git(
        None,
        "clone",
        "--quiet",
        "--no-checkout",
        "--no-local",
        "--template=",
        "--origin=origin",
        "--",
        url,
        str(draft),
    )
    draft.rename(folder)


def _show_files(folder: Path, commit: str) -> None:
    """Check out the newest commit. A failure is ignored, as grading does not use it."""
    with suppress(git.GitError, Stopped):
        # Clutter counts here, as it would be written too.
        if sum(blob.size for blob in Commit(folder / ".git", commit).tree()[0]) < _MOST_CHECKED_OUT:
            options = (f"--work-tree={folder}", "-c", "core.symlinks=false")
            run_git(folder, *options, "checkout", "--quiet", "--no-recurse-submodules", "--detach", commit)


def _fetch(folder: Path, url: str) -> None:
    if git.git_folder(folder) != folder / ".git":
        raise git.GitError(f"{folder} is in the way, and is not a clone")
    run_git(folder, "config", "--", "remote.origin.url", _anchored(url))
    run_git(
        folder,
        "fetch",
        "--quiet",
        "--prune",
        *(["--unshallow"] if git.is_shallow(folder / ".git") else []),
        "--no-tags",
        "--no-recurse-submodules",
        "--",
        url,
        "+refs/heads/*:refs/remotes/origin/*",
    )
    if head := re.search(
        r"^ref: refs/heads/(\S+)\tHEAD$",
        run_git(folder, "ls-remote", "--symref", "--", url, "HEAD"),
        re.MULTILINE,
    ):
        run_git(folder, "symbolic-ref", "refs/remotes/origin/HEAD", f"refs/remotes/origin/{head[1]}")


def _anchored(url: str) -> str:
    """The address as `git clone` would store it: a relative path means nothing from another folder."""
    return str(Path(url).absolute()) if ":" not in url else url


def run_git(folder: Path | None, *arguments: str, stdin: bytes = b"") -> str:
    """Run git with the user's own settings, which hold their credentials, but never wait for a password."""
    environment = {name: value for name, value in os.environ.items() if name not in _FOREIGN}
    environment |= {
        "GIT_TERMINAL_PROMPT": "0",
        "GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh",
        "LC_ALL": "C",
        "GIT_LFS_SKIP_SMUDGE": "1",
    }
    settings = (f"core.hooksPath={os.devnull}", "core.fsmonitor=false", "gc.auto=0", "maintenance.auto=false")
    command = ["git", *(word for setting in settings for word in ("-c", setting))]
    command += [f"--git-dir={folder / '.git'}"] if folder else []
    try:
        done = subprocess.run(
            [*command, *arguments],
            input=stdin,
            capture_output=True,
            env=environment,
            timeout=_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise git.GitError(f"no answer in {_SECONDS} seconds") from None
    if done.returncode:
        raise git.GitError(git.complaint(done.stderr))
    return done.stdout.decode("utf-8", "surrogateescape")
