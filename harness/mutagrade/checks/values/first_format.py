"""Calls and values as a kit of format 1 has them, so that such a kit gives the marks that it always gave."""

import math
from collections.abc import Sequence
from typing import Any

from mutagrade.checks.script import Batch, Step
from mutagrade.checks.values.likeness import key_as_text
from mutagrade.languages.values import Effects, MapOf, Remote, SetOf


def calls(steps: Sequence[Step]) -> Batch:
    return Batch(step._replace(args=_argument(list(step.args))) for step in steps)


def _argument(data: Any) -> Any:
    match data:
        case {"$": "int", "v": text}:
            return int(text, 16)
        case {"$": "float", "v": text}:
            return float(text)
        case {"$": "map", "v": pairs} if not any(isinstance(_argument(key), dict) for key, _ in pairs):
            return {_argument(key): _argument(item) for key, item in pairs}
        case dict():
            return {key: _argument(item) for key, item in data.items()}
        case list():
            return [_argument(item) for item in data]
    return data


def value(whole: Any) -> Any:
    match whole:
        case Effects():
            return value(whole.value)
        case list() | tuple():
            return [value(item) for item in whole]
        case SetOf():
            return value(whole.items)
        case dict():
            return {key: value(item) for key, item in whole.items()}
        case MapOf() if any(key == "$" for key, _ in whole.pairs):
            return Remote(0, "dict")
        case MapOf():
            return {key_as_text(value(key)): value(item) for key, item in whole.pairs}
        case Remote():
            return Remote(whole.id, whole.type) if whole.content is None else value(whole.content)
        case int() if whole.bit_length() >= 10_000:
            return "a huge number"
        case float() if not math.isfinite(whole):
            return repr(whole)
    return whole
