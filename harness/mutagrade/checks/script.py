"""Calls as data: a Script collects them, and a Handle stands for a result."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

from mutagrade.results import CallKind

_ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False)
_SCALARS = frozenset((int, bool, str, float, type(None)))


class Step(NamedTuple):
    """One call, in the order of the protocol's fields."""

    id: int
    kind: CallKind
    name: str
    args: Sequence[Any]
    target: int | None

    def uses(self) -> set[int]:
        """The ids of the results that this call needs."""
        return {*_references(self.args), *(() if self.target is None else (self.target,))}


class Batch(tuple[Step, ...]):
    """Steps that are sent together. Their JSON serves as a request, and as the key of remembered answers."""

    @cached_property
    def text(self) -> str:
        return _ENCODER.encode(self)


Send = Callable[..., Any]


class Handle:
    """An object in the student's code or the reference. Any method can be called on it."""

    __slots__ = ("_id", "_send", "_type")

    def __init__(self, send: Send, number: int, type_name: str = "") -> None:
        self._send = send
        self._id = number
        self._type = type_name

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        return partial(self._send, "method", name, self._id)

    def __repr__(self) -> str:
        return f"<{self._type or 'an'} object>"


class Caller:
    """The calls that scripts and live code have in common."""

    def new(self, name: str, *args: Any) -> Handle:
        """Construct an object."""
        handle: Handle = self._send("new", name, None, *args)
        return handle

    def call(self, name: str, *args: Any) -> Any:
        """Call a function, or a static method as `Class.method`."""
        return self._send("function", name, None, *args)

    def write(self, path: str, text: str) -> None:
        """Write a text file in the scratch folder."""
        self._send("write", path, None, text)

    def read(self, path: str) -> Any:
        """The text of a file in the scratch folder, or None."""
        return self._send("read", path, None)

    def _send(self, kind: CallKind, name: str, target: int | None, *args: Any) -> Any:
        raise NotImplementedError


class Script(Caller):
    """Calls to be made later, in one batch. Each returns a Handle to its future result."""

    def __init__(self) -> None:
        self._steps: list[Step] = []
        self._batch = Batch()

    def __len__(self) -> int:
        return len(self._steps)

    def _send(self, kind: CallKind, name: str, target: int | None, *args: Any) -> Handle:
        number = len(self._steps)
        self._steps.append(Step(number, kind, name, encode_all(args), target))
        return Handle(self._send, number)


def steps_of(script: Script) -> Batch:
    if len(script._batch) != len(script):
        script._batch = Batch(script._steps)
    return script._batch


def as_batch(steps: Sequence[Step]) -> Batch:
    return steps if isinstance(steps, Batch) else Batch(steps)


def encode_all(args: Sequence[Any]) -> Sequence[Any]:
    return args if _SCALARS.issuperset(map(type, args)) else [_encode(arg) for arg in args]


def _encode(value: Any) -> Any:
    """A copy of an argument as JSON. Tuples stay tuples in Python, where they can be keys."""
    if isinstance(value, Handle):
        return {"$ref": value._id}
    if isinstance(value, tuple):
        return {"$tuple": [_encode(item) for item in value]}
    if isinstance(value, list):
        return [_encode(item) for item in value]
    if isinstance(value, dict):
        return {key: _encode(item) for key, item in value.items()}
    return value


def renumber(value: Any, offset: int) -> Any:
    """Encoded arguments whose references all point `offset` further on."""
    if isinstance(value, dict):
        if "$ref" in value:
            return {"$ref": value["$ref"] + offset}
        return {key: renumber(item, offset) for key, item in value.items()}
    return [renumber(item, offset) for item in value] if isinstance(value, list | tuple) else value


def _references(value: Any) -> Iterator[int]:
    if isinstance(value, dict) and "$ref" in value:
        yield value["$ref"]
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _references(item)
