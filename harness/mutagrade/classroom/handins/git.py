"""Read a repository without changing it, and without running anything that it names.

Only plumbing is used: it has no hooks, filters, pagers or signature checks. The one way left to start a
program is to fetch a missing object, so every transport is forbidden.
"""

import io
import os
import re
import shutil
import stat
import subprocess
import tempfile
import threading
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from mutagrade.errors import MachineError
from mutagrade.storage import digest
from mutagrade.text import shorten

# Marks are published on one of these branches, so neither is ever a student's work.
FEEDBACK_BRANCH, OWN_FEEDBACK_BRANCH = FEEDBACK_BRANCHES = "feedback", "mutagrade-feedback"
_BRANCH = re.compile(r"refs/(?:heads|remotes/[^/]+)/(.+)")
_SECONDS = 120
_MOST_OUTPUT = 64 << 20
_SETTINGS = ("-c", "core.fsmonitor=false", "-c", "core.commitGraph=false", "-c", "core.warnAmbiguousRefs=no")
_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_GRAFT_FILE": os.devnull,
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_CONFIG_GLOBAL": os.devnull,
    "LC_ALL": "C",
}


class GitError(Exception):
    """One repository could not be read. The others are not affected."""


class TooMuchOutput(GitError):
    """git printed more than our limit, which no ordinary repository reaches."""


class Node(NamedTuple):
    """A commit in the graph of a repository."""

    # Committer time, in seconds since 1970.
    time: int
    parents: list[str]
    author: str
    subject: str


class Refs(NamedTuple):
    # The default branch's name, and its last commit. There is none in an empty repository.
    branch: str
    tip: str | None
    # The last commit of every branch, by name, and the commits that `collect` saw on the default one.
    branches: dict[str, str]
    collected: list[str]


class LogEntry(NamedTuple):
    sha: str
    author: str
    # Author time, in seconds since 1970.
    time: int
    subject: str


class Blob(NamedTuple):
    path: str
    sha: str
    size: int


def git_folder(path: Path) -> Path | None:
    """Where the repository at `path`, a clone or a bare one, keeps its objects."""
    # Unlike Path's methods, these do not raise where access is denied.
    is_file, is_folder = os.path.isfile, os.path.isdir
    for folder in (path / ".git", path):
        # A .git that we may not enter is still a repository, and the files beside it must not count instead.
        shut = folder != path and is_folder(folder) and not os.access(folder, os.X_OK)
        if shut or (
            is_file(folder / "HEAD") and is_folder(folder / "objects") and is_folder(folder / "refs")
        ):
            return None if folder != path and folder.is_symlink() else folder
    return None


def stamp(repository: Path) -> str:
    """Changes whenever a branch moves. It starts no process, so an unchanged class is quick to confirm.

    Raises GitError if a branch cannot be read, since git would pass over it and find no commits.
    """

    def refuse(error: OSError) -> None:
        raise GitError(f"{error.filename}: {error.strerror}")

    files = [repository / name for name in ("HEAD", "packed-refs", "shallow", "reftable/tables.list")]
    files += [
        Path(top, name) for top, _, names in os.walk(repository / "refs", onerror=refuse) for name in names
    ]
    marks = []
    for file in sorted(files):
        try:
            status = file.stat()
            if stat.S_ISREG(status.st_mode):
                file.open("rb").close()
            marks.append(f"{file} {status.st_ino} {status.st_size} {status.st_ctime_ns}")
        except FileNotFoundError:
            continue
        except OSError as error:
            refuse(error)
    return digest(*marks)


def default_tip(repository: Path) -> str | None:
    """The last commit of the default branch, whichever branch is checked out. None if there is no commit."""
    return refs(repository).tip


def refs(repository: Path) -> Refs:
    layout = "--format=%(objectname)%00%(HEAD)%00%(refname)%00%(symref)"
    branches: dict[str, tuple[str, str]] = {}
    collected, current = [], ""
    for line in _git(repository, "for-each-ref", layout).decode("utf-8", "replace").split("\n")[:-1]:
        sha, marked, ref, target = line.split("\0")
        if ref.startswith("refs/collected/"):
            collected.append(sha)
        elif (named := _BRANCH.fullmatch(target or ref)) and named[1] not in FEEDBACK_BRANCHES:
            branches[ref] = named[1], sha
            current = ref if marked == "*" else current
    usual = ["refs/heads/main", "refs/heads/master"]
    # In a bare repository HEAD is the default branch. In a clone it is only what somebody last looked at.
    trusted = [current] if repository.name != ".git" or current in usual else []
    fetched = ["refs/remotes/origin/main", "refs/remotes/origin/master"]
    likely = [r for r in ("refs/remotes/origin/HEAD", *trusted, *usual, *fetched, current) if r in branches]
    if not likely and len({sha for _, sha in branches.values()}) > 1:
        raise GitError("it has several branches, and none is the default")
    name, tip = next((branches[ref] for ref in (*likely, *branches)), ("", None))
    return Refs(name, tip, dict(branches.values()), collected)


def graph(repository: Path, tip: str) -> dict[str, Node]:
    """The commits that lead to `tip`, each after its parents."""
    layout = "--format=%H%x00%ct%x00%P%x00%<(60,trunc)%an%x00%<(300,trunc)%s"
    listing = _git(repository, "rev-list", "--topo-order", "--reverse", "--encoding=UTF-8", layout, tip, "--")
    rows = (line.split("\0") for line in listing.decode("utf-8", "replace").split("\n"))
    return {
        row[0]: Node(int(row[1]) if row[1].isdecimal() else 0, row[2].split(), row[3].strip(), row[4].strip())
        for row in rows
        if len(row) == 5
    }


def is_shallow(repository: Path) -> bool:
    return (repository / "shallow").is_file()


def has_parents(repository: Path, commit: str) -> bool:
    """Whether the commit names any, though a shallow clone may lack them."""
    return b"\nparent " in _git(repository, "cat-file", "commit", commit).partition(b"\n\n")[0]


def origin(repository: Path) -> str:
    """The address that it was cloned from, or nothing."""
    query = ("config", "--no-includes", "--default=", "--get", "remote.origin.url")
    return _git(repository, *query).decode("utf-8", "replace").strip()


def log(repository: Path, tip: str) -> list[LogEntry]:
    """The commits that lead to `tip`, on any branch, newest first. Of a long history, the last 2,000."""
    layout = "--format=%H%x00%<(100,trunc)%an%x00%at%x00%<(200,trunc)%s"
    listing = _git(repository, "rev-list", "--max-count=2000", "--encoding=UTF-8", layout, tip, "--")
    rows = (line.split("\0") for line in listing.decode("utf-8", "replace").split("\n"))
    return [
        LogEntry(row[0], row[1].strip(), int(row[2]) if row[2].isdecimal() else 0, row[3].strip())
        for row in rows
        if len(row) == 4
    ]


def unpushed(repository: Path) -> int:
    """How many commits a clone has that its origin never had. They are no part of the default branch."""
    if not _git(repository, "for-each-ref", "--count=1", "refs/remotes/origin"):
        return 0
    own = (*(f"--exclude={name}" for name in FEEDBACK_BRANCHES), "--branches")
    return int(_git(repository, "rev-list", "--count", *own, "--not", "--remotes", "--glob=refs/collected"))


def tree(repository: Path, commit: str) -> tuple[list[Blob], list[str]]:
    """A commit's ordinary files, and the paths of its submodules. Links are left out."""
    files, submodules = [], []
    for entry in _git(repository, "ls-tree", "-r", "-z", "-l", "--full-tree", commit).split(b"\0")[:-1]:
        details, _, path = entry.decode("utf-8", "replace").partition("\t")
        mode, kind, sha, size = details.split()
        if kind == "commit":
            submodules.append(path)
        elif mode.startswith("100"):
            if not size.isdigit():
                raise GitError("some of its files were never fetched. Clone it in full.")
            files.append(Blob(path, sha, int(size)))
    return files, submodules


def contents(repository: Path, wanted: Iterable[Blob]) -> dict[str, bytes]:
    """The files exactly as they were committed: no attribute or filter applies."""
    files = list(wanted)
    request = "".join(f"{blob.sha}\n" for blob in files).encode()
    most = sum(blob.size + 200 for blob in files)
    stream = io.BytesIO(_git(repository, "cat-file", "--batch", stdin=request, most=most))
    result = {}
    for blob in files:
        if stream.readline() != f"{blob.sha} blob {blob.size}\n".encode():
            raise GitError(f"its copy of {blob.path} is damaged")
        result[blob.path] = stream.read(blob.size)
        stream.read(1)
    return result


def _git(repository: Path, *arguments: str, stdin: bytes = b"", most: int = _MOST_OUTPUT) -> bytes:
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    command = ["git", "--no-pager", f"--git-dir={repository}", *_SETTINGS, *arguments]
    with tempfile.TemporaryFile() as request, tempfile.TemporaryFile() as complaints:
        request.write(stdin)
        request.seek(0)
        with subprocess.Popen(
            command, stdin=request, stdout=subprocess.PIPE, stderr=complaints, env=inherited | _ENVIRONMENT
        ) as process:
            assert process.stdout is not None
            alarm = threading.Timer(_SECONDS, process.kill)
            alarm.daemon = True
            alarm.start()
            output = process.stdout.read(most + 1)
            alarm.cancel()
            if len(output) > most:
                process.kill()
                raise TooMuchOutput("it holds far too many files or commits")
        if process.returncode:
            complaints.seek(0)
            raise GitError(complaint(complaints.read(4000)) or "git did not finish")
    return output


def complaint(stderr: bytes) -> str:
    """The most informative line of git's error output, with whatever the host said."""
    lines = stderr.decode("utf-8", "replace").strip().splitlines()
    # Of a refused push, git's own last word is only that it failed.
    refusals = (
        f"the push was refused: {line.partition('(')[2].removesuffix(')')}"
        for line in lines
        if "rejected]" in line
    )
    fatal = (line for line in lines if line.startswith(("fatal:", "error:", "ssh:", "ERROR:")))
    said = [line.removeprefix("remote:").strip() for line in lines if line.startswith("remote:")]
    own = next(chain(refusals, fatal), lines[-1] if lines else "").removeprefix("fatal: ")
    return f"{own} (the host says: {shorten(' '.join(filter(None, said)), 600)})" if any(said) else own


def require_git() -> None:
    if shutil.which("git") is None:
        raise MachineError("git is not installed, and repositories cannot be read without it.")
