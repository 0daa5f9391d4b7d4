"""check50 on the Python job: offline, and in an environment of its own."""

import json
import os
import shutil
import sys
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

from benchmarks.baseline import PLAIN, ROOT
from benchmarks.bench import Bench, note
from benchmarks.marks import Marks
from benchmarks.meter import BenchmarkError, Command, run
from benchmarks.students import FORMS, Student
from benchmarks.table import Row, faster

_VERSION = "3.5.0"


def check50(bench: Bench) -> Iterator[Row]:
    if not bench.sizes.sample:
        raise BenchmarkError("check50 is timed on a sample, so --sample must be at least 1.")
    baseline, size = bench.baseline("python"), bench.sizes.students
    checks = bench.folder / "check50"
    checks.mkdir()
    shutil.copy(PLAIN / "check50_checks.py", checks / "__init__.py")
    (checks / ".cs50.yml").write_text("check50: true\n")
    # --dev takes the checks from a folder, and implies --offline.
    command: Command = [_installed(), "--dev", checks, "--output", "json", "--log-level", "warning"]
    settings = {
        "CORRECT_BOARDS": os.pathsep.join(map(str, baseline.correct)),
        "BUGGED_BOARDS": os.pathsep.join(map(str, baseline.bugs)),
        "BOARD_CALLS": str(baseline.calls),
        "PYTHONPATH": str(ROOT),
    }
    grade = partial(_grade, command, settings)
    # The first run caches bytecode.
    grade(bench.cohort((FORMS["python"],), size).students[0])
    ours, theirs = bench.race(FORMS["python"], grade)
    measure = f"Python, each of {size}, against check50 {_VERSION}"
    yield faster(measure, (ours.wall, theirs.wall), "s")
    yield faster("The same in CPU time", (ours.cpu, theirs.cpu), "CPU s")


def _installed() -> Path:
    environment = ROOT / "build" / f"check50-{_VERSION}"
    if not (environment / "bin" / "check50").exists():
        note(f"Installing check50 in {environment}")
        run([sys.executable, "-m", "venv", environment])
        run([environment / "bin" / "pip", "install", "--quiet", f"check50=={_VERSION}"])
    return environment / "bin" / "check50"


def _grade(command: Command, settings: Mapping[str, str], student: Student) -> Marks:
    reply = json.loads(run(command, cwd=student.folder, allowed=(0, 1), settings=settings))
    if "results" not in reply:
        raise BenchmarkError(f"check50 failed on {student.folder}: {reply}")
    passed: dict[str, dict[str, bool]] = {"correct": {}, "bug": {}, "board": {}}
    for result in reply["results"]:
        kind, _, name = result["name"].partition(":")
        passed[kind][name] = bool(result["passed"])
    caught = frozenset(name for name, good in passed["bug"].items() if good)
    return Marks(caught if all(passed["correct"].values()) else None, all(passed["board"].values()))
