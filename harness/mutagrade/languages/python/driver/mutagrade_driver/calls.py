"""Make the calls that checks ask for."""

import sys
from typing import Any

from .values import plain, raised
from .workspace import Workspace

_VOID = {"$": "void"}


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
    for number, kind, name, args, target in request["calls"]:
        try:
            if list in map(type, args) or dict in map(type, args):
                args = _arguments(args, space)
            values.append(_call(space, number, kind, name, args, target))
        except _Missing as missing:
            values.append({"$": "missing", "name": str(missing)})
        except BaseException as error:
            values.append(raised(error, space))
            if values[-1]["limit"] == "memory":
                return {"values": values, "spent": True}
    return {"values": values, "spent": _is_stuck(space)}


def _arguments(value: Any, space: Workspace) -> Any:
    if type(value) is list:
        return [_arguments(item, space) if type(item) in (list, dict) else item for item in value]
    if type(value) is not dict:
        return value
    if "$ref" in value:
        return space.objects.get(value["$ref"])
    if "$tuple" in value:
        return tuple(_arguments(value["$tuple"], space))
    return {key: _arguments(item, space) for key, item in value.items()}


def _call(space: Workspace, number: int, kind: str, name: str, args: list[Any], target: int | None) -> Any:
    if kind == "write":
        space.write(name, args[0].encode())
        return _VOID
    if kind == "read":
        try:
            with open(space.path(name), encoding="utf-8", errors="replace") as file:  # noqa: PTH123
                return file.read()
        except OSError:
            return None
    member = getattr(space.objects[target], name, None) if target in space.objects else None
    if member is None:
        member = _find(space, name, target)
    result = member(*args) if args or callable(member) else member
    space.objects[number] = result
    if kind == "new" and isinstance(member, type):
        # A class may extend a collection, and is still used through its methods.
        return {"$": "object", "id": number, "type": type(result).__name__}
    if type(result) is bool or (type(result) is int and abs(result) < 2**63):
        return result
    if result is None and getattr(member, "__annotations__", {}).get("return", ...) in (None, "None"):
        return _VOID
    value = plain(result, space)
    if type(value) is dict and value.get("$") == "object":
        value["id"] = number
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
