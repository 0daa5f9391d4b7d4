"""Prints each call that tests make on the reference. It is copied into the project, and imports none of ours.

`audit.languages` describes the lines. An object is known by the id of the call that gave it. A call whose
arguments cannot be written down is left out, and so is all that follows on the objects that it touched.
"""

import datetime
import decimal
import enum
import functools
import json
import math
import os
import sys
from collections.abc import Callable
from types import FunctionType
from typing import Any

_MARK = "mutagrade-call "
_MOST_CALLS, _LONGEST_LINE = 20_000, 20_000
_SPECIAL_NAMES = "len getitem setitem delitem contains str eq lt le gt ge add sub mul truediv neg call"
_SPECIAL = {f"__{name}__" for name in _SPECIAL_NAMES.split()}
_PLAIN = (type(None), bool, int, float, str, list, tuple, dict, set, frozenset)

# The path of each watched module, by its name.
_homes: dict[str, str] = {}
# By each object's identity: its call's id, and the object, so that the identity is not used again.
_objects: dict[int, tuple[int, object]] = {}
_depth = _count = 0


def watch(names: dict[str, Any], home: str) -> None:
    """Wrap the public functions and classes of a module that has just been loaded."""
    module = names["__name__"]
    _homes[module] = home
    for name, member in list(names.items()) if module != "__main__" else ():
        if name.startswith("_") or getattr(member, "__module__", None) != module:
            continue
        if not isinstance(member, type):
            names[name] = _wrapped(member, "function", name, module) if callable(member) else member
        elif not issubclass(member, (enum.Enum, BaseException, tuple)):
            _watch_class(member, module)


def _watch_class(kind: Any, module: str) -> None:
    for name, member in list(vars(kind).items()):
        if name.startswith("_") and name not in _SPECIAL:
            continue
        if isinstance(member, FunctionType):
            setattr(kind, name, _wrapped(member, "method", name, module))
        elif isinstance(member, (staticmethod, classmethod)):
            bound = int(isinstance(member, classmethod))
            wrapped = _wrapped(member.__func__, "function", f"{kind.__name__}.{name}", module, bound)
            setattr(kind, name, type(member)(wrapped))
    if kind.__init__ is not object.__init__ or kind.__new__ is object.__new__:
        kind.__init__ = _wrapped(kind.__init__, "new", "", module)
    plain_get, plain_set = kind.__getattribute__, kind.__setattr__

    def get(target: Any, name: str) -> Any:
        if _depth or name[0] == "_" or callable(getattr(kind, name, None)) or not _is_from_a_test():
            return plain_get(target, name)
        line = _line("method", name, module, (target,), {})
        return _recorded(line and line | {"attribute": True}, lambda: plain_get(target, name))

    def set_(target: Any, name: str, value: Any) -> None:
        if not _depth and _is_from_a_test():
            _objects.pop(id(target), None)
        plain_set(target, name, value)

    kind.__getattribute__, kind.__setattr__ = get, set_


def _is_from_a_test() -> bool:
    return sys._getframe(2).f_globals.get("__name__") not in _homes and _count < _MOST_CALLS


def _wrapped(function: Any, kind: str, name: str, module: str, bound: int = 0) -> Callable[..., Any]:
    @functools.wraps(function)
    def recording(*args: Any, **named: Any) -> Any:
        if _depth or not _is_from_a_test():
            return function(*args, **named)
        line = _line(kind, name, module, args[bound:], named)
        return _recorded(line, lambda: function(*args, **named), args[0] if kind == "new" else None)

    return recording


def _line(kind: str, name: str, module: str, args: Any, named: dict[str, Any]) -> dict[str, Any] | None:
    line: dict[str, Any] = {"kind": kind, "name": name, "owner": ""}
    try:
        if kind == "new":
            line["name"], module = type(args[0]).__name__, type(args[0]).__module__
        elif kind == "method":
            line |= {"target": _objects[id(args[0])][0], "owner": type(args[0]).__name__}
        keywords = (
            [{"$": "keywords", "v": {key: _data(item) for key, item in named.items()}}] if named else []
        )
        line["args"] = [*map(_data, args[kind != "function" :]), *keywords]
        return line | {"home": _homes[module], "source": module}
    except (LookupError, RecursionError):
        for touched in (*args, *named.values()):
            _objects.pop(id(touched), None)
        return None


def _recorded(line: dict[str, Any] | None, call: Callable[[], Any], made: object = None) -> Any:
    global _depth, _count
    _depth += 1
    result, raised = None, ""
    try:
        return (result := call())
    except Exception as error:
        raised = f"{type(error).__module__}.{type(error).__name__}"
        raise
    finally:
        _depth -= 1
        if line and len(text := json.dumps(line | {"id": _count, "raised": raised})) < _LONGEST_LINE:
            kept = result if made is None else made
            if type(kept) not in _PLAIN and type(kept).__module__ in _homes:
                _objects.setdefault(id(kept), (_count, kept))
            _count += 1
            os.write(1, f"\n{_MARK}{text}\n".encode())


def _data(value: Any) -> Any:
    """The JSON of `languages.protocol`. Raises KeyError for an object that no recorded call gave."""
    kind = type(value)
    if kind is int and abs(value) >= 2**63:
        return {"$": "int", "v": f"{value:x}"}
    if kind is float and not math.isfinite(value):
        return {"$": "float", "v": repr(value)}
    if kind in (type(None), bool, int, float, str):
        return value
    if kind in (list, tuple):
        return list(map(_data, value)) if kind is list else {"$tuple": list(map(_data, value))}
    if kind in (set, frozenset):
        return {"$": kind.__name__, "v": sorted(map(_data, value), key=repr)}
    if kind is dict and all(type(key) is str and not key.startswith("$") for key in value):
        return {key: _data(item) for key, item in value.items()}
    if kind is dict:
        return {"$": "map", "v": [[_data(key), _data(item)] for key, item in value.items()]}
    if kind in (datetime.date, datetime.time, datetime.datetime):
        return {"$": kind.__name__, "v": value.isoformat()}
    if kind in (bytes, decimal.Decimal):
        return {"$": "bytes", "v": value.hex()} if kind is bytes else {"$": "decimal", "v": str(value)}
    return {"$ref": _objects[id(value)][0]}
