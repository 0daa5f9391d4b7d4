"""Read a recorded game: its text within a size limit, and then strict JSON within a depth limit."""

import json
import math
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from mutagrade.text import decode, shorten

MAX_MEGABYTES = 4
MAX_DEPTH = 64
MAX_DIGITS = 100
WHOLE_FILE = "$"
_TOO_DEEP = f"lists and objects are nested more than {MAX_DEPTH} deep"


class RecordFault(NamedTuple):
    """One thing wrong with a record. The place is a JSON path or a line."""

    place: str
    message: str


class Refused(Exception):
    """A file that cannot be examined any further."""

    def __init__(self, place: str, message: str) -> None:
        super().__init__(place, message)
        self.fault = RecordFault(place, message)


class NotJson(Refused):
    """The text does not have JSON's syntax."""


class _Flaw(NamedTuple):
    """Stands in for a value that cannot be used, until its path is known."""

    message: str


def read_text(path: Path) -> str:
    """The file's text. No more than the limit is read, so even an endless file is refused at once."""
    limit = MAX_MEGABYTES * 2**20
    with path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise Refused(WHOLE_FILE, f"the file is larger than {MAX_MEGABYTES} MB, the limit for a record")
    return decode(data)


def parse(text: str) -> Any:
    """The text's JSON value, with whole numbers as `int` even when they are written as `2.0`."""
    try:
        value = json.loads(
            text, object_pairs_hook=_object, parse_int=_integer, parse_float=_real, parse_constant=_constant
        )
    except json.JSONDecodeError as error:
        raise NotJson(f"line {error.lineno}", _syntax_fault(error)) from None
    except RecursionError:
        raise Refused(WHOLE_FILE, _TOO_DEEP) from None
    _inspect(value, ())
    return value


def json_path(steps: Iterable[str | int]) -> str:
    """The path to a value, such as `$.moves[3]["odd key"]`."""
    return WHOLE_FILE + "".join(
        f".{step}" if re.fullmatch(r"[A-Za-z_]\w{0,59}", str(step)) else f"[{quoted(step)}]" for step in steps
    )


def quoted(value: object) -> str:
    """A value as JSON spells it, cut short."""
    return shorten(json.dumps(value, ensure_ascii=False), 60)


def _inspect(value: object, steps: tuple[str | int, ...]) -> None:
    if isinstance(value, _Flaw):
        raise Refused(json_path(steps), value.message)
    if not isinstance(value, list | dict):
        return
    if len(steps) >= MAX_DEPTH:
        raise Refused(WHOLE_FILE, _TOO_DEEP)
    for step, child in value.items() if isinstance(value, dict) else enumerate(value):
        _inspect(child, (*steps, step))


def _syntax_fault(error: json.JSONDecodeError) -> str:
    if not error.doc.strip():
        return "the file is empty"
    if not error.doc[error.pos :].strip():
        return "not valid JSON: the file ends too early"
    cause = error.msg.removesuffix(" at")
    return f"not valid JSON: {cause[0].lower()}{cause[1:]} at column {error.colno}"


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Build an object, marking a repeated key as a flaw, since JSON readers differ on which value counts."""
    table: dict[str, Any] = {}
    for key, value in pairs:
        table[key] = _Flaw("this key is given more than once") if key in table else value
    return table


def _integer(text: str) -> int | _Flaw:
    return _too_large(text) if len(text) > MAX_DIGITS else int(text)


def _real(text: str) -> float | _Flaw:
    number = float(text)
    if math.isinf(number):
        return _too_large(text)
    return int(number) if number.is_integer() else number


def _too_large(text: str) -> _Flaw:
    return _Flaw(f"the number {shorten(text, 20)} is too large")


def _constant(name: str) -> _Flaw:
    return _Flaw(f"{name} is not a number that JSON allows")
