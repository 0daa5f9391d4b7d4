"""Where one submission lies. A source is small: it is read only by the process that grades it."""

import hashlib
import io
import os
import stat
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import IO, Protocol

from mutagrade.classroom.handins import git, lfs
from mutagrade.errors import Stopped, UsageError
from mutagrade.intake.archives import DAMAGE
from mutagrade.intake.clutter import is_clutter
from mutagrade.intake.limits import LIMITS, MB, Budget
from mutagrade.intake.model import Submission
from mutagrade.intake.read import read_submission, submission_from
from mutagrade.results import Verdict
from mutagrade.storage import digest, digest_tree


class SubmissionSource(Protocol):
    """Where one submission's files are, and how to read them."""

    def digest(self) -> str:
        """Changes whenever what `load` returns may."""

    def load(self, name: str) -> Submission: ...


@dataclass(frozen=True)
class Stored:
    """A folder, an archive or a single file."""

    path: Path

    def digest(self) -> str:
        if not os.path.isdir(self.path):  # noqa: PTH112 (Path.is_dir raises when access is denied)
            return digest(self.path.name, _file_digest(str(self.path)))
        return digest(*_walk(str(self.path), len(str(self.path))))

    def load(self, name: str) -> Submission:
        try:
            return read_submission(self.path, name=name)
        except UsageError as error:
            # It was moved during the run.
            return Submission(name=name, problem=(Verdict.ERROR, str(error)))


@dataclass(frozen=True)
class BarredLink:
    """A link to the course or to other students' work. It is never followed, and a person must decide."""

    def digest(self) -> str:
        return "barred link"

    def load(self, name: str) -> Submission:
        message = "It is a link to the course or to other submissions. Put the work itself in its place."
        return Submission(name=name, problem=(Verdict.PENDING, message))


@dataclass(frozen=True)
class Members:
    """One student's files in a download, a zip or a folder. `names` maps their paths to the download's."""

    download: Path
    names: Mapping[str, str]

    def digest(self) -> str:
        try:
            self._check_size()
            return digest(*(piece for name in sorted(self.names) for piece in (name, self._digest(name))))
        except (Stopped, *DAMAGE) as error:
            return digest(str(error), *self.names)

    def load(self, name: str) -> Submission:
        try:
            self._check_size()
            files = {}
            for path in self.names:
                with self._open(path) as stream:
                    files[path] = stream.read(self._size(path))
        except Stopped as stop:
            return Submission(name=name, problem=(stop.verdict, stop.message))
        except DAMAGE as error:
            message = f"{self.download.name} is damaged ({error}). Download it again."
            if isinstance(error, OSError) and error.filename:
                message = f"{error.filename} could not be read: {error.strerror}."
            return Submission(name=name, problem=(Verdict.ERROR, message))
        return submission_from(name, files)

    def _digest(self, path: str) -> str:
        with self._open(path) as stream:
            return _stream_digest(stream)

    def _open(self, path: str) -> IO[bytes]:
        if is_clutter(path):
            return io.BytesIO()
        if self.download.is_dir():
            return (self.download / self.names[path]).open("rb")
        return open_download(self.download).open(self.names[path])

    def _size(self, path: str) -> int:
        if self.download.is_dir():
            return (self.download / self.names[path]).stat().st_size
        return open_download(self.download).getinfo(self.names[path]).file_size

    def _check_size(self) -> None:
        _check_size((path, self._size(path)) for path in self.names if not is_clutter(path))


@dataclass(frozen=True)
class Commit:
    repository: Path
    sha: str

    def digest(self) -> str:
        fetched = lfs.fetched(self.repository)
        return digest(self.sha, *fetched) if fetched else self.sha

    def tree(self) -> tuple[list[git.Blob], list[str]]:
        """Its files and submodules. Raises Stopped if they pass the limits on a submission, and GitError."""
        blobs, submodules = git.tree(self.repository, self.sha)
        _check_size((blob.path, blob.size) for blob in blobs if not is_clutter(blob.path))
        return blobs, submodules

    def load(self, name: str) -> Submission:
        try:
            blobs, submodules = self.tree()
            files = git.contents(self.repository, (blob for blob in blobs if not is_clutter(blob.path)))
        except Stopped as stop:
            return Submission(name=name, problem=(stop.verdict, stop.message))
        except git.GitError as error:
            verdict = Verdict.REFUSED if isinstance(error, git.TooMuchOutput) else Verdict.ERROR
            return Submission(name=name, problem=(verdict, f"The repository cannot be read: {error}"))
        files, gaps = lfs.resolved(self.repository, files)
        for folder in (f"{path}/" for path in submodules if not is_clutter(f"{path}/")):
            gaps[folder] = f"{folder} is a submodule, so its files are not in this repository."
        # Clutter is passed on empty, so that the report says it was ignored.
        kept = {blob.path: files.get(blob.path, b"") for blob in blobs if blob.path not in gaps}
        return replace(submission_from(name, kept), gaps=gaps)


@dataclass(frozen=True)
class Loaded:
    """A submission that has been read, to be sent to another machine."""

    submission: Submission

    def digest(self) -> str:
        return digest_tree(self.submission.files)

    def load(self, name: str) -> Submission:
        return self.submission


@dataclass(frozen=True)
class Several:
    """Uploads that belong together, each in a folder of its own. Intake then finds any tie between them."""

    sources: Mapping[str, SubmissionSource]

    def digest(self) -> str:
        return digest(
            *(piece for label, source in self.sources.items() for piece in (label, source.digest()))
        )

    def load(self, name: str) -> Submission:
        pieces = {label: source.load(name) for label, source in self.sources.items()}
        problems = [piece for piece in pieces.values() if piece.problem]
        ours = [piece for piece in problems if piece.problem and not piece.problem[0].is_scored]
        if ours or len(problems) == len(pieces):
            return (ours or problems)[0]
        files = {f"{label}/{path}": data for label, one in pieces.items() for path, data in one.files.items()}
        repairs = [repair for piece in pieces.values() for repair in piece.repairs]
        repairs += [f"Left out {label}: {one.problem[1]}" for label, one in pieces.items() if one.problem]
        damages = [piece.damage for piece in pieces.values() if piece.damage]
        damage = min(damages, key=lambda damage: damage[0].is_scored, default=None)
        return Submission(name=name, files=files, repairs=tuple(dict.fromkeys(repairs)), damage=damage)


def open_download(path: Path) -> zipfile.ZipFile:
    """The zip, kept open, since reading its index for each student would take quadratic time."""
    return _open_zip(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=1)
def _open_zip(path: Path, changed: int) -> zipfile.ZipFile:
    return zipfile.ZipFile(path)


def _check_size(files: Iterable[tuple[str, int]]) -> None:
    budget = Budget()
    for path, size in files:
        budget.keep(path, size)


def _walk(top: str, prefix: int) -> Iterator[str]:
    """The name and digest of everything under a folder. Clutter and links count by name alone."""
    folders = [top]
    while folders:
        try:
            for entry in sorted(os.scandir(folders.pop()), key=lambda entry: entry.name):
                inside = entry.path[prefix + 1 :]
                yield inside
                if entry.is_symlink():
                    yield str(Path(entry.path).readlink())
                elif entry.is_dir() and not is_clutter(f"{inside}/file"):
                    folders.append(entry.path)
                elif entry.is_file() and not is_clutter(inside):
                    yield _file_digest(entry.path)
        except OSError as error:
            yield str(error.errno)


def _file_digest(path: str) -> str:
    try:
        status = Path(path).stat()
        if status.st_size > LIMITS.unpacked_mb * MB or not stat.S_ISREG(status.st_mode):
            return f"{status.st_size} {status.st_mtime_ns}"
        with Path(path).open("rb") as stream:
            return _stream_digest(stream)
    except OSError as error:
        return str(error.errno)


def _stream_digest(stream: IO[bytes]) -> str:
    state = hashlib.sha256()
    while block := stream.read(1 << 16):
        state.update(block)
    return state.hexdigest()
