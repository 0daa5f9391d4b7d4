"""The one converter between the classroom's dataclasses and the JSON in which a run folder stores them."""

import json
import math
import sys
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from cattrs import Converter

T = TypeVar("T")


def to_data(value: Any) -> Any:
    """Plain lists and dicts. A field that has its default is left out."""
    return _converter().unstructure(value)


def to_json(value: Any) -> str:
    return json.dumps(to_data(value), separators=(",", ":"))


def from_data(data: Any, kind: type[T]) -> T:
    """Raises ValueError if the data does not fit. Fields that this version does not know are ignored."""
    try:
        return _converter().structure(data, kind)
    except (KeyError, TypeError, AttributeError, OverflowError) as error:
        raise ValueError(repr(error)) from None


def from_json(text: str | bytes, kind: type[T]) -> T:
    return from_data(json.loads(text), kind)


def _exactly(value: Any, kind: type) -> Any:
    if type(value) is not kind:
        raise ValueError(f"{value!r} is no {kind.__name__}")
    # A term holds many copies of each test's name.
    return sys.intern(value) if isinstance(value, str) else value


def _number(value: Any, kind: type) -> Any:
    """A whole mark stays an int, so that it prints as `8`."""
    if type(value) not in (int, float) or math.isnan(value):
        raise ValueError(f"{value!r} is no number")
    return value


@cache
def _converter() -> "Converter":
    from cattrs import Converter

    converter = Converter(omit_if_default=True, detailed_validation=False)
    converter.register_structure_hook_func(lambda kind: kind in (str, bool, int), _exactly)
    converter.register_structure_hook(float, _number)
    converter.register_structure_hook(Path, lambda value, _: Path(value))
    return converter
