"""Write down what the suite asks of the work, and the answers. `languages.isolation` has the format."""

import math
from collections.abc import Callable
from typing import Any

from .mirrors import MirrorModule, is_mirrored
from .table import Table

_RECORDED = ("get", "set", "call", "operate")
_MOST_CALLS = 2000
_MOST_ITEMS = 1000
_DEEPEST = 12


class Recorder:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._calls: list[dict[str, Any]] = []
        self._room = 0

    def take(self) -> list[dict[str, Any]]:
        calls, self._calls = self._calls, []
        return calls

    def record(self, operation: str, values: tuple[Any, ...], ask: Callable[..., Any]) -> Any:
        if operation not in _RECORDED or len(self._calls) >= _MOST_CALLS:
            return ask(operation, *values)
        target, detail, *rest = values
        # The arguments are written first, since the call may change them.
        args = [self._written(value) for value in (rest[1:] if operation == "operate" else rest)]
        call = {"operation": operation, "target": self._written(target), "args": args}
        call |= {"keywords": list(detail)} if operation == "call" else {"name": detail}
        self._calls.append(call)
        try:
            answer = ask(operation, *values)
        except BaseException as error:
            call["raised"] = type(error).__name__
            raise
        call["answer"] = self._written(answer)
        return answer

    def _written(self, value: Any) -> Any:
        self._room = _MOST_ITEMS
        return self._tree(value, _DEEPEST)

    def _tree(self, value: Any, depth: int) -> Any:
        kind = type(value)
        self._room -= 1
        if kind is MirrorModule:
            return {"module": value.__name__}
        if is_mirrored(value):
            return {"object": self._table.number_of(value), "class": kind.__name__}
        if value is None or kind is bool or (kind is str and len(value) <= _MOST_ITEMS):
            return value
        if (kind is int and value.bit_length() < _MOST_ITEMS) or (kind is float and math.isfinite(value)):
            return value
        if kind in (list, tuple, set, frozenset, dict) and depth and len(value) <= self._room:
            if kind is dict:
                return {"dict": [[self._tree(side, depth - 1) for side in item] for item in value.items()]}
            return {kind.__name__: [self._tree(item, depth - 1) for item in value]}
        return {"other": kind.__name__}
