"""Write files atomically, tell when they have changed, and lock the folder that holds them."""

import errno
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from mutagrade.errors import MachineError, UsageError
from mutagrade.storage import write_atomically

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
