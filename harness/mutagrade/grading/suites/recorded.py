"""What a kit knows of a suite's run on the reference, which it cannot repeat."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict

from mutagrade.course.kit import KIT_FOLDER
from mutagrade.course.model import Assignment
from mutagrade.errors import CourseError
from mutagrade.grading.runs.trials import Trial
from mutagrade.grading.suites.catalogue import SuiteTest

SUITES = "suites.json"
_FORMAT = 1
# The visible tests and the run that showed them, by part id and language.
Runs = Mapping[tuple[str, str], tuple[Sequence[SuiteTest], Trial]]


def as_file(runs: Runs) -> bytes:
    entries = {
        f"{part}/{language}": {
            "tests": [asdict(test) for test in tests],
            "seconds": round(trial.seconds, 1),
            "tampering": list(trial.tampering),
        }
        for (part, language), (tests, trial) in runs.items()
    }
    return json.dumps({"format": _FORMAT, "suites": entries}, indent=1).encode() + b"\n"


def recorded(assignment: Assignment, part_id: str, language: str) -> tuple[tuple[SuiteTest, ...], Trial]:
    """The kit's tests for a part, and as much of the reference's run as marking them takes."""
    try:
        record = json.loads(assignment.files[SUITES])
        if record["format"] != _FORMAT:
            raise CourseError(
                f"{assignment.folder / SUITES}: format: this version of mutagrade reads format {_FORMAT}, "
                f"not {record['format']!r}. Install the version that your instructor names."
            )
        entry = record["suites"][f"{part_id}/{language}"]
        trial = Trial(seconds=float(entry["seconds"]), tampering=tuple(entry["tampering"]))
        return tuple(SuiteTest(**test) for test in entry["tests"]), trial
    except (ValueError, LookupError, TypeError) as error:
        raise CourseError(
            f"{assignment.folder}: {SUITES} is damaged ({error!r}). "
            f"Restore the {KIT_FOLDER} folder from the kit that you were given."
        ) from None
