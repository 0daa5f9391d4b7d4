"""How long `term` takes for twelve assignments, in a large class and in a tenth of it."""

import csv
import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench import Bench
from benchmarks.meter import BenchmarkError, Cost, metered, mutagrade, run
from benchmarks.table import Row, seconds

_ASSIGNMENTS, _TESTS = 12, 20
# In each assignment one student in this many is a day late, so the first `term` changes every run folder.
_LATE = 60
_ASSIGNMENT = """format = 1
title = "Lab"
languages = ["python"]
policy = { deadline = "2020-03-10 17:00 UTC", late = { percent_per_day = 10 } }

[[part]]
id = "files"
kind = "files"
points = 20
require = {require}
"""


def twelve_assignments(bench: Bench) -> Iterator[Row]:
    sizes = (bench.sizes.growth, bench.sizes.growth // 10)
    large, small = (_timed(_term(bench.folder / f"term-{size}", size), size) for size in sizes)
    for state, big, little in zip(("the first time", "again"), large, small, strict=True):
        yield Row(
            f"`term`, {sizes[0]:,} students by {_ASSIGNMENTS} assignments against {sizes[1]:,}, {state}",
            seconds(big.cpu, "CPU s"),
            seconds(little.cpu, "CPU s"),
            f"{big.cpu / little.cpu:.1f} times as long",
        )


def _term(top: Path, size: int) -> Path:
    """`term` runs no code, so one class is graded on a part that runs none, and copied for the others."""
    names = [f"{number}.txt" for number in range(_TESTS)]
    (top / "course/mutants/lab").mkdir(parents=True)
    (top / "course/reference/lab/python").mkdir(parents=True)
    (top / "course/reference/lab/python/lab.py").write_text("")
    (top / "course/reference/lab/assignment.toml").write_text(_ASSIGNMENT.replace("{require}", repr(names)))
    rows = []
    for number in range(size):
        (top / f"work/s{number}").mkdir(parents=True)
        for name in names[: _TESTS - number % 7]:
            (top / f"work/s{number}" / name).write_text("An answer")
        rows.append(f"s{number},Student {number},2020-03-10 09:00\n")
    (top / "roster.csv").write_text("id,name,submitted\n" + "".join(rows))
    options = ("--out=lab0", "--course=course", "--roster=roster.csv", "--no-similarity")
    run(mutagrade("grade", "lab", "work", *options), cwd=top)
    for number in range(1, _ASSIGNMENTS):
        shutil.copytree(top / "lab0", top / f"lab{number}")
    for number in range(_ASSIGNMENTS):
        late = "".join(f"s{student},1\n" for student in range(number, size, _LATE))
        (top / f"lab{number}/marks.csv").write_text(f"student,days late\n{late}")
    tables = "".join(
        f'[[assignment]]\nrun = "lab{number}"\ngroup = "labs"\n' for number in range(_ASSIGNMENTS)
    )
    head = 'format = 1\nroster = "roster.csv"\nlate_days = 2\n'
    (top / "term.toml").write_text(f"{head}groups.labs = {{ weight = 100, drop_lowest = 1 }}\n{tables}")
    return top


def _timed(top: Path, size: int) -> list[Cost]:
    costs = []
    for _ in range(2):
        with metered() as cost:
            run(mutagrade("term", "term.toml", "--out=term"), cwd=top)
        costs.append(cost)
    with (top / "term/grades.csv").open(newline="") as stream:
        rows = list(csv.DictReader(stream))
    spent = sum(int(row["late_days_used"]) for row in rows if row["total"])
    if len(rows) != size or spent != sum(student % _LATE < _ASSIGNMENTS for student in range(size)):
        raise BenchmarkError(f"The term of {size} has {len(rows)} students, who spent {spent} late days.")
    return costs
