"""What a call can give. Plain data stands for itself; these types stand for the rest."""

from dataclasses import dataclass
from typing import Any

from mutagrade.languages.faults import Fault, garbled


@dataclass(frozen=True)
class Void:
    """The result of a method that is declared to return nothing."""


@dataclass(frozen=True)
class Remote:
    """An object that stays in the driver, where `id` names it."""

    id: int
    type: str


@dataclass(frozen=True)
class Absent:
    """There was no class or method of this name that fits the call."""

    name: str


VOID = Void()
# A call that raised has a Fault for its value.
Unusual = Void | Remote | Absent | Fault


def parse_value(data: Any) -> Any:
    """A value from the JSON that drivers send, and that kits and reports store."""
    if type(data) is list:
        kinds = set(map(type, data))
        return [parse_value(item) for item in data] if list in kinds or dict in kinds else data
    if type(data) is not dict:
        return data
    match data.get("$"):
        case None:
            return {key: parse_value(item) for key, item in data.items()}
        case "void":
            return VOID
        case "object" if isinstance(data.get("id"), int):
            return Remote(data["id"], str(data.get("type"))[:80])
        case "raised":
            return Fault.read(data)
        case "missing":
            return Absent(str(data.get("name"))[:200])
    raise garbled()


def as_data(value: Any) -> Any:
    """The JSON from which `parse_value` gives this value."""
    match value:
        case list() | tuple():
            return [as_data(item) for item in value]
        case dict():
            return {key: as_data(item) for key, item in value.items()}
        case Void():
            return {"$": "void"}
        case Remote():
            return {"$": "object", "id": value.id, "type": value.type}
        case Absent():
            return {"$": "missing", "name": value.name}
        case Fault():
            return {"$": "raised", **vars(value), "types": list(value.types)}
    return value
