"""How long a tutor waits for the marking desk, in a large class and in a small one."""

import shutil
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

import requests

from benchmarks.bench import Bench
from benchmarks.meter import BenchmarkError, mutagrade, run
from benchmarks.table import Row, seconds
from mutagrade.classroom.sheets.decisions import Decision
from mutagrade.classroom.sheets.journal import Journal
from mutagrade.course.load import find_course

_SMALL = 30
# The desk reads one student's results at a time, so the classes are graded only on parts that run no code.
_PARTS = ("--part=readability", "--part=design")


def opening(bench: Bench) -> Iterator[Row]:
    sizes = (bench.sizes.growth, _SMALL)
    folders = [_graded(bench.folder / f"desk-{size}-{n}", size) for n, size in enumerate(sizes)]
    yield _row("nobody marked", folders, bench)
    for out, size in zip(folders, sizes, strict=True):
        _mark(out, size // 2)
    yield _row("half marked by this tutor", folders, bench)


def _row(state: str, folders: list[Path], bench: Bench) -> Row:
    # The two take turns, so that both meet the same load. The first round fills the caches.
    rounds = [[_first_screen(out) for out in folders] for _ in range(1 + bench.sizes.repeats)]
    large, small = map(statistics.median, zip(*rounds[1:], strict=True))
    return Row(
        f"`mark` to the first student's page, {bench.sizes.growth:,} students against {_SMALL}, {state}",
        seconds(large),
        seconds(small),
        f"{large / small:.2f} times as long",
    )


def _graded(top: Path, size: int) -> Path:
    example = find_course() / "submissions" / "nestedgrid" / "python-down-goes-left"
    for number in range(size):
        shutil.copytree(example, top / "work" / f"s{number}")
    run(mutagrade("grade", "nestedgrid", top / "work", "--out", top / "out", "--no-similarity", *_PARTS))
    return top / "out"


def _mark(out: Path, students: int) -> None:
    """Give the first students a mark for each part, and a comment."""
    comment = {"file": "nested_grid.py", "line": 1, "quote": "import random", "text": "Say what this is for."}
    decisions = [("mark", "readability", ["names"]), ("mark", "design", ["tree", "tangled"])]
    made = (
        Decision(
            id=f"{n}{part}",
            by="tutor",
            at=f"2030-03-15T09:00:00.{n:06}+00:00",
            student=f"s{n}",
            kind=kind,
            part=part,
            value=value,
        )
        for n in range(students)
        for kind, part, value in [*decisions, ("comment", "", comment)]
    )
    Journal(out, "nestedgrid", str).add(made, "tutor")


def _first_screen(out: Path) -> float:
    started = time.perf_counter()
    with (
        subprocess.Popen(mutagrade("mark", out, "--as=tutor"), stdout=subprocess.PIPE, text=True) as desk,
        requests.Session() as session,
    ):
        assert desk.stdout is not None
        session.trust_env = False
        try:
            address = next((line.split()[1] for line in desk.stdout if line.startswith("Open ")), "")
            if not address or "NestedGrid" not in session.get(address, timeout=60).text:
                raise BenchmarkError(f"The desk on {out} did not show a student's code.")
            return time.perf_counter() - started
        finally:
            desk.kill()
