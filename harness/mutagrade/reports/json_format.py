"""A report as the JSON of schemas/report.schema.json, and back."""

import dataclasses
import json
import marshal
from functools import lru_cache
from typing import Any, TypeVar

from mutagrade.errors import UsageError
from mutagrade.results import (
    REPORT_FORMAT,
    Alternative,
    Call,
    Counterexample,
    Diagnostic,
    PartReport,
    Report,
    Result,
    Verdict,
)

T = TypeVar("T")
_ENCODER = json.JSONEncoder(default=vars, allow_nan=False)


def to_data(report: Report) -> dict[str, Any]:
    """The report's fields with its totals. Nested results stay dataclasses: `dumps` writes those."""
    head = {
        "format": REPORT_FORMAT,
        "assignment": report.assignment,
        "student": report.student,
        "score": report.score,
        "max_score": report.max_score,
        "auto_score": report.auto_score,
        "auto_max_score": report.auto_max_score,
    }
    return head | vars(report)


def dumps(data: Any) -> str:
    """JSON in ASCII, so that no text of a student's can act on a terminal."""
    return _ENCODER.encode(data) + "\n"


def render(report: Report) -> str:
    """The report indented, for people to read. `dumps` is several times quicker, and is used for storage."""
    return json.dumps(to_data(report), indent=2, default=vars, allow_nan=False) + "\n"


def from_data(data: dict[str, Any]) -> Report:
    """The report in parsed JSON. Fields that this version does not know are ignored."""
    if data.get("format") != REPORT_FORMAT:
        raise UsageError(f"this version of mutagrade reads report format 1, not {data.get('format')!r}")
    return _build(Report, data, parts=tuple(map(_part, data["parts"])))


def _part(data: dict[str, Any]) -> PartReport:
    return _build(
        PartReport,
        data,
        verdict=Verdict(data["verdict"]),
        results=tuple(map(_result, data["results"])),
        findings=tuple(_build(Diagnostic, entry) for entry in data.get("findings", ())),
        diagnostics=tuple(_build(Diagnostic, entry) for entry in data["diagnostics"]),
        alternatives=tuple(_build(Alternative, entry) for entry in data.get("alternatives", ())),
    )


def _result(data: dict[str, Any]) -> Result:
    if (example := data["counterexample"]) is None:
        return _plain_result(marshal.dumps(data, 2))
    example = _build(
        Counterexample,
        example,
        calls=tuple(_build(Call, call) for call in example["calls"]),
        expected=example["expected"],
        actual=example["actual"],
    )
    return _build(Result, data, verdict=Verdict(data["verdict"]), counterexample=example)


@lru_cache(maxsize=1024)
def _plain_result(fields: bytes) -> Result:
    """Most results are the same for most of a class, so each is built once. `marshal` only makes the key."""
    data = marshal.loads(fields)
    return _build(Result, data, verdict=Verdict(data["verdict"]))


def _build(kind: type[T], data: dict[str, Any], **nested: Any) -> T:
    assert dataclasses.is_dataclass(kind)
    known = {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in data.items()
        if name in kind.__dataclass_fields__
    }
    return kind(**known | nested)
