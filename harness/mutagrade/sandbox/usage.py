"""What a running process has used, as Linux tells it."""

# This runs 40 times a second for each process, where pathlib would treble its cost.
# ruff: noqa: PTH110, PTH116, PTH208

import os
import stat
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

# PF_EXITING, among a thread's flags.
_EXITING = 4
# Running or waiting for a core, and waiting for the disk.
_BUSY = ("R", "D")


@dataclass(frozen=True)
class Usage:
    """One look at a process, and perhaps its children."""

    cpu: float
    # True while any thread runs or waits for a core or the disk.
    busy: bool
    threads: int = 1
    children: int = 0
    resident: int = 0
    # The size of files that it holds open after deleting them.
    unlinked: int = 0


def cpu_seconds(pid: int) -> float:
    """The CPU time of all the process's threads."""
    try:
        # This is the clock that clock_getcpuclockid names, which Python does not offer.
        return time.clock_gettime(~pid << 3 | 2)
    except OSError:
        return 0


def look(pid: int, others: Sequence[int] = ()) -> Usage:
    """Measure a process, and the `others` that it started."""
    cpu, resident, unlinked, threads, living, busy = 0.0, 0, 0, 0, 0, False
    for member in (pid, *others):
        fields = _stat(f"/proc/{member}")
        cpu += cpu_seconds(member) + (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")
        resident += int(fields[21]) * os.sysconf("SC_PAGE_SIZE")
        threads += int(fields[17])
        living += member != pid and fields[0] not in "Z0"
        busy = busy or fields[0] in _BUSY or (fields[17] != "1" and _has_busy_thread(member))
        unlinked += _unlinked_bytes(member)
    return Usage(cpu, busy, threads, living, resident, unlinked)


def started_by(pid: int, launcher: int) -> list[int]:
    """The processes that `pid` started, at any depth. An orphan among them is the launcher's child."""
    if not os.path.exists(f"/proc/{launcher}/task/{launcher}/children"):
        # This kernel does not list children, so every process must be asked for its group.
        everyone = (int(name) for name in os.listdir("/proc") if name.isdigit())
        return [other for other in everyone if other != pid and _stat(f"/proc/{other}")[2] == str(pid)]
    found = [launcher]
    for member in found:
        for thread in _threads(member):
            found += map(int, _read(f"{thread}/children").split())
    return [other for other in found[1:] if other != pid]


def _has_busy_thread(pid: int) -> bool:
    # The thread that does the work is most often among the newest.
    return any(_stat(thread)[0] in _BUSY for thread in reversed(_threads(pid)))


def _unlinked_bytes(pid: int) -> int:
    size = 0
    with suppress(OSError):
        for name in os.listdir(f"/proc/{pid}/fd"):
            file = os.stat(f"/proc/{pid}/fd/{name}")
            size += file.st_size if stat.S_ISREG(file.st_mode) and not file.st_nlink else 0
    return size


def is_exiting(pid: int) -> bool:
    """Whether no thread of the process will run again. That is so before its pipes close."""
    threads = map(_stat, _threads(pid))
    return all(fields[0] == "0" or int(fields[6]) & _EXITING for fields in threads)


def _threads(pid: int) -> list[str]:
    """The folder of each thread."""
    try:
        return [f"/proc/{pid}/task/{name}" for name in os.listdir(f"/proc/{pid}/task")]
    except OSError:
        return []


def _stat(folder: str) -> list[str]:
    """The fields after the name, which may itself hold anything. A process that is gone has zeros."""
    return _read(f"{folder}/stat").rpartition(b")")[2].decode().split() or ["0"] * 22


def _read(path: str) -> bytes:
    try:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            return os.read(descriptor, 2**16)
        finally:
            os.close(descriptor)
    except OSError:
        return b""
