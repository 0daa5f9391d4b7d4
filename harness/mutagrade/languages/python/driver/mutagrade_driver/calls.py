"""Make the calls that checks ask for."""

import operator
import sys
from functools import partial
from typing import Any

from .arguments import Arguments
from .encoding import Encoder
from .values import raised
from .workspace import Workspace

_VOID = {"$": "void"}
_SINGLE = frozenset((int, bool, str, float, type(None)))
# Special methods are reached as Python reaches them, so that `a > b` may be answered by `b.__lt__`.
_SPECIAL: dict[str, Any] = {
    **{name: member for name, member in vars(operator).items() if name[:2] == "__" and callable(member)},
    **{f"__{f.__name__}__": f for f in (str, repr, len, iter, next, hash, bool, int, float, reversed)},
}


class _Missing(Exception):
    """The student's code has no such name."""


def load(request: dict[str, Any], space: Workspace) -> dict[str, Any]:
    try:
        space.import_entries()
    except BaseException as error:
        return {"error": raised(error, space)}
    skipped = [[file, line, raised(error, space)] for (file, line), error in space.skipped.items()]
    return {"skipped": skipped[:20], "spent": _is_stuck(space)}


def _is_stuck(space: Workspace) -> bool:
    """Windows cannot remove a file that is still open, so there only a new process can put files back."""
    return sys.platform == "win32" and space.files_changed()


def make(request: dict[str, Any], space: Workspace) -> dict[str, Any]:
    values: list[Any] = []
    streams, find = space.streams, partial(_find, space, target=None)
    printed = streams.printed
    printed.begin_request()
    for number, kind, name, args, target in request["calls"]:
        made = None
        try:
            if name == "__value__":
                value = Encoder(space, *args).encode(space.objects.get(target))
            elif not args or _SINGLE.issuperset(map(type, args)):
                value = _call(space, number, kind, name, target, args, {})
            else:
                made = Arguments(args, space, find)
                value = _call(space, number, kind, name, target, made.positional, made.keywords)
            changed = made.changed() if made else ()
        except _Missing as missing:
            values.append({"$": "missing", "name": str(missing)})
            printed.take()
            continue
        except BaseException as error:
            value, changed = raised(error, space), ()
            if value["limit"] == "memory":
                return {"values": [*values, value], "spent": True}
        if sys.stdout is not streams.stdout:
            streams.flush()
        text = printed.take() if printed.kept else ""
        if text or changed:
            value = {"$": "effects", "v": value, "printed": text, "changed": changed}
        values.append(value)
    return {"values": values, "spent": _is_stuck(space)}


def _call(
    space: Workspace, number: int, kind: str, name: str, target: Any, args: list[Any], named: dict[str, Any]
) -> Any:
    if kind == "write":
        space.write(name, args[0].encode())
        return _VOID
    if kind == "read":
        try:
            with open(space.path(name), encoding="utf-8", errors="replace") as file:  # noqa: PTH123
                return file.read()
        except OSError:
            return None
    owner = space.objects.get(target)
    member = None
    if owner is not None:
        member = partial(_SPECIAL[name], owner) if name in _SPECIAL else getattr(owner, name, None)
    if member is None:
        member = _find(space, name, target)
        # What the code prints as it is imported is not this call's doing.
        space.streams.printed.take()
    result = member(*args, **named) if args or named or callable(member) else member
    space.objects[number] = result
    if kind == "new" and isinstance(member, type):
        # A class may extend a collection, and is still used through its methods.
        return {"$": "object", "id": number, "type": type(result).__name__}
    if type(result) is bool or (type(result) is int and abs(result) < 2**63):
        return result
    if result is None:
        return _VOID if getattr(member, "__annotations__", {}).get("return", ...) in (None, "None") else None
    value = Encoder(space).encode(result)
    if type(value) is dict and value.get("$") == "object":
        value |= {"id": number, "own": True} if result is owner else {"id": number}
    return value


def _find(space: Workspace, name: str, target: int | None) -> Any:
    first, _, second = name.partition(".")
    owners = space.import_entries() if target is None else [space.objects.get(target)]
    for owner in owners:
        member = getattr(owner, first, _Missing)
        if second and member is not _Missing:
            member = getattr(member, second, _Missing)
        if member is not _Missing:
            return member
    raise _Missing(name)
