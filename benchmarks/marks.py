"""What both sides must agree on before a time counts."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.meter import BenchmarkError
from benchmarks.students import Student


class Marks(NamedTuple):
    # The ids of the bugs that were caught, or None if the tests do not pass on every correct version.
    caught: frozenset[str] | None
    # Whether the board passes every check, or None where there is no board.
    board: bool | None


def _parts(out: Path, student: Student) -> dict[str, Any]:
    report = json.loads((out / "reports" / f"{student.folder.name}.json").read_text())
    return {part["id"]: part for part in report["parts"]}


def reported(out: Path, student: Student) -> Marks:
    """The marks that `grade` wrote to `out`."""
    parts = _parts(out, student)
    bugs = [result for result in parts["tester"]["results"] if result["kind"] == "bug"]
    caught = frozenset(bug["id"] for bug in bugs if bug["verdict"] == "passed")
    board = parts["board"]["verdict"] == "passed" if student.form.board else None
    return Marks(caught if bugs else None, board)


def require_same(out: Path, plain: Mapping[Student, Marks]) -> None:
    for student, marks in plain.items():
        if (ours := reported(out, student)) != marks:
            raise BenchmarkError(f"{student.folder}: mutagrade gave {ours}, but the baseline gave {marks}")


def require_intended(out: Path, students: Iterable[Student]) -> None:
    """Every part must have the verdict that it was written to get."""
    for student in students:
        for name, part in _parts(out, student).items():
            if part["verdict"] != (intended := getattr(student.quality, name)):
                raise BenchmarkError(
                    f"{student.folder}: {name} is {part['verdict']}, not {intended}. {part['message']}"
                )
