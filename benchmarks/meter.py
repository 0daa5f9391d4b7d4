"""Measure wall time, and the CPU time of every descendant. Linux only."""

import ctypes
import os
import resource
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

_PR_SET_CHILD_SUBREAPER = 36

Command = Sequence[str | Path]


class BenchmarkError(Exception):
    """A run failed or gave wrong marks, so its time means nothing."""


@dataclass
class Cost:
    wall: float = 0
    cpu: float = 0
    # The CPU time that the whole machine spent meanwhile. Far above `cpu`, it shows a busy machine.
    machine: float = 0

    def add(self, other: "Cost", weight: float) -> None:
        self.wall += other.wall * weight
        self.cpu += other.cpu * weight


@contextmanager
def metered() -> Iterator[Cost]:
    """The cost of the processes that the block starts. It waits for all of this process's children."""
    # Orphans would otherwise go to init, and their CPU time with them.
    if ctypes.CDLL(None, use_errno=True).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0):
        raise OSError(ctypes.get_errno(), "cannot become a subreaper")
    cost = Cost()
    wall, cpu, machine = time.perf_counter(), _children_cpu(), _machine_cpu()
    yield cost
    cost.wall = time.perf_counter() - wall
    with suppress(ChildProcessError):
        while True:
            os.wait()
    cost.cpu, cost.machine = _children_cpu() - cpu, _machine_cpu() - machine


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _machine_cpu() -> float:
    user, nice, system = map(int, Path("/proc/stat").read_text().split()[1:4])
    return (user + nice + system) / os.sysconf("SC_CLK_TCK")


def run(
    command: Command,
    *,
    cwd: Path | None = None,
    allowed: Sequence[int] = (0,),
    settings: Mapping[str, str] | None = None,
) -> str:
    """Run a command that has to succeed, and return what it printed."""
    environment = {**os.environ, **(settings or {})}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, check=False)
    if done.returncode not in allowed:
        words = " ".join(map(str, command))
        raise BenchmarkError(f"{words} exited with {done.returncode}:\n{(done.stdout + done.stderr)[-2000:]}")
    return done.stdout


def mutagrade(*arguments: str | Path) -> list[str | Path]:
    return [sys.executable, "-m", "mutagrade", *arguments]


def peak_megabytes(command: Command) -> float:
    """Run a command, and return the peak memory of its own process. `ru_maxrss` would mix in its children."""
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
                if line.startswith("VmHWM:"):
                    peak = int(line.split()[1])
            time.sleep(0.02)
    if process.returncode:
        raise BenchmarkError(f"{' '.join(map(str, command))} exited with {process.returncode}")
    return peak * 1024 / 1e6
