"""Write files atomically, tell when they have changed, and lock the folder that holds them."""

import errno
import os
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


def signature(*paths: Path | str) -> str:
    """A text of the files' sizes and times, which changes when one is written or removed."""
    marks = []
    for path in paths:
        try:
            status = os.stat(path)  # noqa: PTH116 (making a Path takes longer, and a term needs 100,000)
            marks.append(f"{status.st_size}:{status.st_mtime_ns}")
        except OSError:
            marks.append("-")
    return " ".join(marks)


@contextmanager
def locked(path: Path, notice: Callable[[str], None]) -> Iterator[None]:
    """Hold the folder's lock, waiting for any other run. The system frees the lock of a killed run."""
    from filelock import FileLock, Timeout

    if path.exists() and not path.is_dir():
        raise UsageError(f"{path}: is a file, but --out needs a folder")
    # A soft lock is only a file, which a killed run would leave behind.
    lock = FileLock(path / ".lock", fallback_to_soft=False)
    with writing(path):
        path.mkdir(parents=True, exist_ok=True)
        try:
            held = lock.acquire(blocking=False)
        except Timeout:
            notice(f"Another run is using {path}. Waiting for it to end.")
            held = lock.acquire()
    with held:
        yield
