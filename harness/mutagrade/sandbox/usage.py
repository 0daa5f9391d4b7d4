"""What a running process has used, as Linux tells it."""

import os
import stat
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

# PF_EXITING, among a thread's flags.
_EXITING = 4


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


def look(pid: int, *, with_children: bool) -> Usage:
    """Measure a process, and with `with_children` the rest of its process group."""
    others = []
    if with_children:
        everyone = (int(entry.name) for entry in Path("/proc").iterdir() if entry.name.isdigit())
        others = [other for other in everyone if other != pid and _stat(f"/proc/{other}")[2] == str(pid)]
    cpu, resident, unlinked, states = 0.0, 0, 0, []
    for member in (pid, *others):
        fields = _stat(f"/proc/{member}")
        cpu += cpu_seconds(member) + (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")
        resident += int(fields[21]) * os.sysconf("SC_PAGE_SIZE")
        with suppress(OSError):
            states += [_stat(str(task))[0] for task in Path(f"/proc/{member}/task").iterdir()]
        with suppress(OSError):
            files = (link.stat() for link in Path(f"/proc/{member}/fd").iterdir())
            unlinked += sum(
                file.st_size for file in files if stat.S_ISREG(file.st_mode) and not file.st_nlink
            )
    return Usage(cpu, "R" in states or "D" in states, len(states), len(others), resident, unlinked)


def is_exiting(pid: int) -> bool:
    """Whether no thread of the process will run again. That is so before its pipes close."""
    with suppress(OSError):
        threads = [_stat(str(task)) for task in Path(f"/proc/{pid}/task").iterdir()]
        return all(fields[0] == "0" or int(fields[6]) & _EXITING for fields in threads)
    return True


def _stat(folder: str) -> list[str]:
    """The fields after the name, which may itself hold anything. A process that is gone has zeros."""
    try:
        return Path(folder, "stat").read_bytes().rpartition(b")")[2].decode().split() or ["0"] * 22
    except OSError:
        return ["0"] * 22
