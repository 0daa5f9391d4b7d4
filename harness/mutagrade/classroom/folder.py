"""The folder that `grade` writes: its lock, its settings and its store of raw results."""

import errno
import json
import os
import secrets
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from mutagrade.errors import MachineError, UsageError
from mutagrade.reports import json_format
from mutagrade.results import Report
from mutagrade.storage import write_atomically

RUN_FORMAT = 1
_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure to write into a message that says what to do."""
    try:
        yield
    except OSError as error:
        cause = f"the disk is full ({error.strerror})" if error.errno in _FULL else error.strerror
        raise MachineError(
            f"cannot write {path}: {cause}. The results so far are kept: mend that, and run this again."
        ) from None


def save(path: Path, content: str) -> None:
    """Write atomically, but leave a file alone if it already says this."""
    data = content.encode("utf-8", "replace")
    with suppress(OSError):
        if path.stat().st_size == len(data) and path.read_bytes() == data:
            return
    with writing(path):
        write_atomically(path, data)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write atomically, for a file that is too large to build in memory."""
    draft = path.with_name(f".{path.name}.tmp")
    with writing(path):
        try:
            with draft.open("wb") as stream:
                yield stream
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def signature(*paths: Path) -> str:
    """Changes when one of the files is written or removed."""
    marks = []
    for path in paths:
        try:
            status = path.stat()
            marks.append(f"{status.st_size}:{status.st_mtime_ns}")
        except OSError:
            marks.append("-")
    return " ".join(marks)


@contextmanager
def locked(path: Path, notice: Callable[[str], None]) -> Iterator[None]:
    """Be the only run in a folder. The system frees the lock of a run that is killed."""
    if path.exists() and not path.is_dir():
        raise UsageError(f"{path}: is a file, but --out needs a folder")
    with writing(path):
        path.mkdir(parents=True, exist_ok=True)
        lock = (path / ".lock").open("ab")
    with lock:
        if not _take(lock):
            notice(f"Another run is using {path}. Waiting for it to end.")
            while not _take(lock):
                time.sleep(0.1)
        yield


def _take(lock: IO[bytes]) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(lock.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


class RunFolder:
    """Make one only while holding the lock. Everything but `marks.csv` and `.run/` can be written again."""

    def __init__(self, path: Path, assignment: str) -> None:
        self.path = path
        self.state = path / ".run"
        self.settings = self._read_settings(assignment)
        shutil.rmtree(self.state / "errors", ignore_errors=True)
        # A killed run leaves its drafts.
        for name in (".", "reports", "pages", "staff", ".run", ".run/results", ".run/histories"):
            with suppress(FileNotFoundError):
                for entry in os.scandir(path / name):
                    if entry.name.startswith(".") and entry.name.endswith(".tmp"):
                        Path(entry).unlink()

    def _read_settings(self, assignment: str) -> dict[str, Any]:
        file = self.state / "run.json"
        if not file.exists():
            return {
                "format": RUN_FORMAT,
                "assignment": assignment,
                "seed": secrets.randbelow(2**31),
                "use": {},
            }
        try:
            settings: dict[str, Any] = json.loads(file.read_bytes())
            version, owner = settings["format"], settings["assignment"]
        except (ValueError, KeyError, TypeError):
            raise UsageError(f"{file}: is damaged. Remove it, and give --seed as in the reports.") from None
        if version != RUN_FORMAT:
            raise UsageError(f"{file}: this version of mutagrade reads format {RUN_FORMAT}, not {version!r}")
        if owner != assignment:
            raise UsageError(
                f"{self.path}: holds the marks of {owner}. Give {assignment} a folder of its own."
            )
        return settings

    def save_settings(self) -> None:
        save(self.state / "run.json", json.dumps(self.settings, indent=2) + "\n")

    def store(self, key: str, report: Report) -> None:
        """A report with an error lasts only for this run."""
        shelf = "errors" if report.has_error else "results"
        save(self.state / shelf / f"{key}.json", json_format.dumps(json_format.to_data(report)))

    def fetch(self, key: str) -> Report | None:
        """None if it was never stored, or did not survive a power cut."""
        for shelf in ("errors", "results"):
            with suppress(OSError, ValueError, KeyError):
                return json_format.from_data(json.loads((self.state / shelf / f"{key}.json").read_bytes()))
        return None

    def remembered(self, key: str, make: Callable[[], Any]) -> Any:
        """A repository's history as `make` gave it, now or in an earlier run."""
        path = self.state / "histories" / f"{key}.json"
        with suppress(OSError, ValueError):
            return json.loads(path.read_bytes())
        value = make()
        save(path, json.dumps(value))
        return value
