"""The sections that time single submissions inside a warm process."""

import json
import statistics
import sys
import tomllib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from benchmarks.baseline import ROOT
from benchmarks.bench import Bench, note
from benchmarks.meter import run
from benchmarks.stopwatch import Job, Timing
from benchmarks.students import FEEBLE, FORMS, MIX, Form, make_student
from benchmarks.table import Row, seconds
from mutagrade.course.load import assignment_names, load_assignment


def _timings(assignment: str, warm_up: list[Job], jobs: list[Job]) -> list[Timing]:
    command = [sys.executable, "-m", "benchmarks.stopwatch", assignment, *map(json.dumps, (warm_up, jobs))]
    return [Timing(*fields) for fields in json.loads(run(command, cwd=ROOT))]


def extras(bench: Bench) -> Iterator[Row]:
    for form in FORMS.values():
        bench.warm(form)
    with ThreadPoolExecutor(bench.sizes.cores) as threads:
        for rows in threads.map(partial(_extras, bench), FORMS.values()):
            yield from rows


def _extras(bench: Bench, form: Form) -> list[Row]:
    parts = ["tester"] if form.is_suite else []
    students = bench.new_class(f"extras-{form.tests}", [form], min(bench.sizes.students, sum(MIX.values())))
    first = make_student(students[0].folder.with_name("s0"), form, FEEBLE, bench.sizes.seed)
    warm_up, *jobs = ((str(student.folder), parts) for student in [first, *students])
    timings = _timings(bench.assignment.name, [warm_up], jobs)
    added = {
        "latitude runs": statistics.mean(timing.latitude for timing in timings),
        "explaining missed bugs": statistics.mean(timing.explanation for timing in timings),
    }
    rest = statistics.mean(timing.total for timing in timings) - sum(added.values())
    return [
        Row(
            f"{form.title}: {what}, against marking alone",
            seconds(cost),
            seconds(rest),
            f"adds {cost / rest:.0%}",
        )
        for what, cost in added.items()
    ]


def games(bench: Bench) -> Iterator[Row]:
    names = [name for name in assignment_names(bench.assignment.course) if name != bench.assignment.name]
    with ThreadPoolExecutor(bench.sizes.cores) as threads:
        yield from threads.map(partial(_game, bench), names)


def _game(bench: Bench, name: str) -> Row:
    """Each example is graded on the usual parts, and on the optional ones that it attempts."""
    folder = bench.assignment.course / "submissions" / name
    usual = [part.id for part in load_assignment(bench.assignment.course, name).choose_parts(())]
    expected = tomllib.loads((folder / "expected.toml").read_text())
    del expected["format"]
    jobs = [(str(folder / example), [*usual, *parts]) for example, parts in expected.items()]
    timings = sorted(_timings(name, jobs, jobs), key=lambda timing: -timing.total)
    note("\n".join(f"{name}/{timing.name}: {seconds(timing.total)}" for timing in timings))
    return Row(
        f"{name.title()}, the median of {len(timings)} examples",
        seconds(statistics.median(timing.total for timing in timings)),
        result=f"slowest: `{timings[0].name}`, {seconds(timings[0].total)}",
    )
