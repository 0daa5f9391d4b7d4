"""Read GitHub Classroom's tests, from autograding.json or from the steps of a workflow."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import yaml

from mutagrade.errors import UsageError
from mutagrade.importing.folders import Files
from mutagrade.text import decode

_JSON = ".github/classroom/autograding.json"
_WORKFLOWS = ".github/workflows/"
_COMPARISONS = {"exact": "equals", "regex": "matches", "included": "contains", "contains": "contains"}
_USUAL_MINUTES = 10


@dataclass(frozen=True, kw_only=True)
class Step:
    """One test. It passes if `run` exits with 0, and prints the `output` if there is one."""

    name: str
    run: str
    input: str
    output: str
    # As the key of a case: equals, contains or matches.
    comparison: str
    seconds: float
    points: float
    # Whether the points are shared among the tests that it runs, and not given only when all pass.
    is_shared: bool = False


def read_steps(files: Files) -> list[Step]:
    """The workflow's steps replaced the JSON file, so they come first. If none has points, each has 1."""
    workflows = [path for path in files if path.startswith(_WORKFLOWS) and b"-grader@" in files[path]]
    steps: list[Step] = []
    for path in (*workflows, _JSON):
        try:
            if path in files and not steps:
                steps = list((_of_json if path == _JSON else _of_workflow)(decode(files[path])))
        except (ValueError, yaml.YAMLError, RecursionError) as error:
            raise UsageError(f"{path}: cannot be read: {error}") from None
        except (AttributeError, KeyError, TypeError):
            raise UsageError(f"{path}: is not laid out as GitHub Classroom's tests are.") from None
    return steps if any(step.points for step in steps) else [replace(step, points=1) for step in steps]


def _of_json(text: str) -> Iterator[Step]:
    for number, test in enumerate(json.loads(text, strict=False)["tests"], 1):
        yield Step(
            name=_text(test.get("name")).strip() or f"Test {number}",
            run=_text(test["run"]),
            input=_text(test.get("input")),
            output=_text(test.get("output")).strip(),
            comparison=_COMPARISONS.get(_text(test.get("comparison")), "contains"),
            seconds=60 * (_amount(test.get("timeout")) or _USUAL_MINUTES),
            points=_amount(test.get("points")),
        )


def _of_workflow(text: str) -> Iterator[Step]:
    # An action is given each value as text, so `007` and `yes` must stay as they are written.
    for job in yaml.load(text, yaml.BaseLoader)["jobs"].values():
        for step in (step for step in job.get("steps", ()) if "-grader@" in step.get("uses", "")):
            given, is_pytest = step.get("with") or {}, "-python-grader@" in step["uses"]
            yield Step(
                name=(given.get("test-name") or step.get("name") or step["uses"]).strip(),
                run="pytest" if is_pytest else given["command"],
                input=_text(given.get("input")).strip(),
                output=_text(given.get("expected-output")).strip(),
                comparison=_COMPARISONS.get(_text(given.get("comparison-method")), "contains"),
                seconds=60 * (_amount(given.get("timeout")) or _USUAL_MINUTES),
                points=_amount(given.get("max-score")),
                is_shared=is_pytest,
            )


def _text(value: Any) -> str:
    return "" if value is None else str(value).replace("\r\n", "\n")


def _amount(value: Any) -> float:
    amount = float(value or 0)
    if not 0 <= amount < math.inf:
        raise ValueError(f"{value} cannot be a number of points or minutes")
    return amount
