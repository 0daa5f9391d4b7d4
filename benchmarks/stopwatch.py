"""Time submissions in one warm process, as a worker of `grade` meets them. Prints a Timing for each, as JSON.

Arguments: the assignment, then a JSON list of `[path, parts]` to warm up on, and another to time.
"""

import json
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

from mutagrade.course.load import find_course, load_assignment
from mutagrade.grading.grade import grade
from mutagrade.grading.grader import Grader
from mutagrade.intake.read import read_submission
from mutagrade.kinds.bugs import marking as bug_marking
from mutagrade.sandbox.level import confinement

Job = tuple[str, list[str]]


class Timing(NamedTuple):
    """Wall seconds. The total includes the other two."""

    name: str
    total: float
    latitude: float
    explanation: float


def _time(grader: Grader, job: Job) -> Timing:
    spent: dict[str, float] = defaultdict(float)

    def timed(name: str) -> Any:
        function: Callable[..., object] = getattr(bug_marking, name)

        def wrapper(*arguments: object) -> object:
            started = time.perf_counter()
            try:
                return function(*arguments)
            finally:
                spent[name] += time.perf_counter() - started

        return mock.patch.object(bug_marking, name, wrapper)

    path, parts = job
    with timed("_open_behaviour"), timed("why_missed"):
        started = time.perf_counter()
        report = grade(grader, read_submission(Path(path)), parts=tuple(parts))
        total = time.perf_counter() - started
    if report.has_error:
        sys.exit(f"{path}: {[part.message for part in report.parts if part.score is None]}")
    return Timing(Path(path).name, total, spent["_open_behaviour"], spent["why_missed"])


def main(name: str, warm_up: str, jobs: str) -> None:
    with Grader(load_assignment(find_course(), name), confinement().level) as grader:
        for job in json.loads(warm_up):
            _time(grader, job)
        print(json.dumps([_time(grader, job) for job in json.loads(jobs)]))


if __name__ == "__main__":
    main(*sys.argv[1:])
