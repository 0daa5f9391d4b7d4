"""Compare the marks of an assignment's example submissions with expected.toml."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mutagrade.course.documents import read_toml, validate
from mutagrade.course.model import Assignment
from mutagrade.errors import CourseError, UsageError
from mutagrade.results import PartReport, Report

Expectations = dict[str, Any]


def examples(assignment: Assignment) -> dict[Path, Expectations]:
    """Each example submission, with what is expected of each of its parts."""
    folder = assignment.examples_folder
    path = folder / "expected.toml"
    entries = {entry.name: entry for entry in sorted(folder.glob("[!.]*")) if entry != path}
    entries.pop("README.md", None)
    if not entries and not path.exists():
        return {}
    tables = read_toml(path)
    validate({path: tables}, "expected")
    del tables["format"]
    for name in sorted(tables.keys() ^ entries.keys()):
        fault = "there is no such submission" if name in tables else "this submission needs a table"
        raise CourseError(f"{path}: {name}: {fault}")
    for name, table in tables.items():
        try:
            assignment.choose_parts(tuple(table))
        except UsageError as error:
            raise CourseError(f"{path}: {name}: {error}") from None
    return {entries[name]: table for name, table in tables.items()}


def surprises(report: Report, expected: Expectations) -> Iterator[str]:
    """A line for each part whose mark or verdict is not the expected one."""
    for part in report.parts:
        if not _meets(part, expected[part.id]):
            reason = part.message or next((r.name for r in part.results if r.credit < 1), "")
            got = f"{part.id} got {part.score} ({part.verdict})"
            yield f"{report.student}: {got}, not {expected[part.id]}. {reason}"


def _meets(part: PartReport, wanted: Any) -> bool:
    if not isinstance(wanted, dict):
        wanted = {"verdict" if isinstance(wanted, str) else "score": wanted}
    if wanted.get("verdict", part.verdict) != part.verdict:
        return False
    if part.score is None:
        return set(wanted) == {"verdict"}
    low, high = wanted.get("min", 0), wanted.get("max", part.max_score)
    return bool(low <= part.score <= high and wanted.get("score", part.score) == part.score)
