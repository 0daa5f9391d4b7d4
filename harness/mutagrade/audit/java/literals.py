"""Values as Java expressions of a declared type, such as `int[]` or `java.util.List<java.lang.Long>`."""

import datetime as dt
import json
import math
import re
from collections.abc import Iterable
from typing import Any

from mutagrade.audit.inputs.probes import parts_of
from mutagrade.checks.showing.difference import Verbatim
from mutagrade.languages.java.spelling import JavaSpeller
from mutagrade.languages.values import Items, MapOf, Remote, SetOf

_SPELLER = JavaSpeller()
_INTEGERS = {"long": "{}L", "short": "(short) {}", "byte": "(byte) {}", "double": "{}.0", "float": "{}f"}
_INTEGERS["biginteger"] = 'new java.math.BigInteger("{}")'
# The class that is made for an interface.
_CLASSES = {"Set": "HashSet", "SortedSet": "TreeSet", "NavigableSet": "TreeSet", "Map": "HashMap"}
_CLASSES |= {"SortedMap": "TreeMap", "NavigableMap": "TreeMap", "Queue": "LinkedList", "Deque": "LinkedList"}
_CLASSES |= dict.fromkeys(("List", "COLLECTIONS", "Iterable"), "ArrayList")


def bare(declared: str) -> str:
    """A type's simple name, without its arguments."""
    return declared.partition("<")[0].rpartition(".")[2]


def type_arguments(declared: str) -> list[str]:
    found, depth = [""], 0
    for letter in declared.partition("<")[2].removesuffix(">"):
        depth += (letter == "<") - (letter == ">")
        if letter == "," and not depth:
            found.append("")
        else:
            found[-1] += letter
    return [each.strip().removeprefix("? extends ").removeprefix("? super ") for each in found]


def literal(value: Any, declared: str = "") -> str:
    """Its classes have their full names. With no type, or a type variable, the value decides."""
    name, inner = bare(declared), type_arguments(declared)
    if isinstance(value, Verbatim):
        return repr(value)
    if name.startswith("Optional"):
        content = "empty()" if value is None else f"of({literal(value, inner[0])})"
        return f"java.util.{name}.{content}"
    match value:
        case Remote():
            return f"<{value.type} object>" if value.content is None else literal(value.content)
        case list() | tuple() if declared.endswith("[]"):
            raw = (
                declared.partition("<")[0] + "[]" * declared.rpartition(">")[2].count("[]")
                if "<" in declared
                else declared
            )
            return f"new {raw} {{{_listed(value, declared[:-2])}}}"
        case list() | tuple() | SetOf():
            kind = _class(declared, "Set" if isinstance(value, SetOf) else "List")
            items = _listed(parts_of(value), inner[0])
            return f"new {kind}<>({f'java.util.Arrays.asList({items})' if items else ''})"
        case dict() | MapOf():
            key_type, item_type = inner if len(inner) == 2 else ("", "")
            pairs = (
                f"java.util.Map.entry({literal(k, key_type)}, {literal(v, item_type)})"
                for k, v in parts_of(value)
            )
            entries = ", ".join(pairs)
            return (
                f"new {_class(declared, 'Map')}<>({f'java.util.Map.ofEntries({entries})' if entries else ''})"
            )
        case Items():
            return literal(value.items, f"List<{inner[0]}>")
    return _single(value, declared)


def _single(value: Any, declared: str) -> str:
    name = bare(declared)
    if isinstance(value, str) and name in ("char", "Character"):
        return "'" + json.dumps(value)[1:-1].replace("'", "\\'") + "'"
    is_type_variable = len(name) <= 1
    if isinstance(value, str) and not is_type_variable and not declared.startswith("java.lang."):
        return f"{declared}.{value}" if value.isidentifier() else _SPELLER.literal(value)
    if type(value) is int and name.lower() in _INTEGERS:
        return _INTEGERS[name.lower()].format(value)
    if isinstance(value, float) and name.lower() == "float":
        return f"{value}f" if math.isfinite(value) else f"(float) {_SPELLER.literal(value)}"
    if isinstance(value, dt.datetime) and name == "Instant":
        return f'java.time.Instant.parse("{value.astimezone(dt.UTC).isoformat().replace("+00:00", "Z")}")'
    text = _SPELLER.literal(value)
    if isinstance(value, dt.date | dt.time | dt.timedelta):
        return f"java.time.{text}"
    return re.sub(r"^new Big", "new java.math.Big", text)


def _listed(values: Iterable[Any], declared: str) -> str:
    return ", ".join(literal(value, declared) for value in values)


def _class(declared: str, usual: str) -> str:
    name = bare(declared) if declared.startswith("java.util.") else usual
    return f"java.util.{_CLASSES[usual] if name == 'COLLECTIONS' else _CLASSES.get(name, name)}"
