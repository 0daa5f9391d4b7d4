"""Present a kit of format 1 as one of today's, so that it gives the marks that it always gave.

Its answers are filed under digests of the calls, so they cannot be rewritten. Calls and values are translated
as they pass instead, and no other module knows of it.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mutagrade.checks.differential import Standard
from mutagrade.checks.script import Batch, Step
from mutagrade.checks.sides import Side
from mutagrade.checks.values.likeness import key_as_text
from mutagrade.course.model import Kit
from mutagrade.errors import MachineError
from mutagrade.languages.values import Effects, MapOf, Remote, SetOf


def upgraded(standard: Standard, kit: Kit) -> Standard:
    if kit.format > 1:
        return standard
    reference = _PlainJson(standard.reference)
    return replace(standard, reference=reference, view=_PlainJson, exact_types=False, refuses_unseen=False)


class _PlainJson:
    """Code as format 1 saw it: with only JSON's own kinds of value, and with no effects."""

    def __init__(self, side: Side) -> None:
        self._side = side
        self.language = side.language

    @property
    def epoch(self) -> int:
        return self._side.epoch

    @property
    def fault(self) -> MachineError | None:
        return self._side.fault

    @fault.setter
    def fault(self, fault: MachineError | None) -> None:
        self._side.fault = fault

    def evaluate(self, steps: Sequence[Step], *, fresh: bool) -> list[Any]:
        calls = Batch(step._replace(args=_argument(list(step.args))) for step in steps)
        return [_value(each) for each in self._side.evaluate(calls, fresh=fresh)]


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


def _value(whole: Any) -> Any:
    match whole:
        case Effects():
            return _value(whole.value)
        case list() | tuple():
            return [_value(item) for item in whole]
        case SetOf():
            return _value(whole.items)
        case dict():
            return {key: _value(item) for key, item in whole.items()}
        case MapOf() if any(key == "$" for key, _ in whole.pairs):
            return Remote(0, "dict")
        case MapOf():
            return {key_as_text(_value(key)): _value(item) for key, item in whole.pairs}
        case Remote():
            return Remote(whole.id, whole.type) if whole.content is None else _value(whole.content)
        case int() if whole.bit_length() >= 10_000:
            return "a huge number"
        case float() if not math.isfinite(whole):
            return repr(whole)
    return whole
