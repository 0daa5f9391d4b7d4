"""Calls and values, written as Java."""

import datetime as dt
import json
import math
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

from mutagrade.languages.values import Function, Items, Keywords, MapOf, Record, SetOf
from mutagrade.results import Call

# The method that serves each of Python's special methods. The driver's Specials.java also tries their kin.
_METHODS = {
    "str": "toString", "repr": "toString", "hash": "hashCode", "eq": "equals", "ne": "equals",
    "lt": "compareTo", "le": "compareTo", "gt": "compareTo", "ge": "compareTo",
    "len": "size", "bool": "isEmpty", "contains": "contains",
    "getitem": "get", "setitem": "put", "delitem": "remove",
    "iter": "iterator", "reversed": "descendingIterator", "next": "next", "call": "apply",
    "add": "add", "sub": "subtract", "mul": "multiply", "truediv": "divide", "floordiv": "floorDiv",
    "mod": "mod", "pow": "pow", "neg": "negate", "abs": "abs",
    "and": "and", "or": "or", "xor": "xor", "invert": "not", "lshift": "shiftLeft", "rshift": "shiftRight",
    "int": "intValue", "float": "doubleValue",
}  # fmt: skip
# What goes round that method's call, where its result is not yet the operator's.
_AROUND = {
    "__ne__": "!{}",
    "__bool__": "!{}",
    "__lt__": "{} < 0",
    "__le__": "{} <= 0",
    "__gt__": "{} > 0",
    "__ge__": "{} >= 0",
}
_NOT_FINITE = {"nan": "Double.NaN", "inf": "Double.POSITIVE_INFINITY", "-inf": "Double.NEGATIVE_INFINITY"}
# Writing a number in decimal takes quadratic time.
_MOST_BITS_IN_DECIMAL = 200_000


class JavaSpeller:
    comment = "//"

    def literal(self, value: object) -> str:
        match value:
            case list() | tuple():
                return f"List.of({self._listed(value)})"
            case SetOf():
                return f"Set.of({self._listed(value.items)})"
            case dict() | MapOf():
                pairs = value.items() if isinstance(value, dict) else value.pairs
                return f"Map.of({self._listed(item for pair in pairs for item in pair)})"
            case Record():
                return f"new {value.type}({self._listed(value.fields.values())})"
            case Items():
                return f"Stream.of({self._listed(value.items)}{', ...' if value.more else ''})"
            case Keywords():
                return self._listed(value.named.values())
            case Function():
                owner, _, name = value.name.rpartition(".")
                return f"{owner}::{self.name(name)}" if owner else self.name(name)
        return _single(value)

    def statement(self, variable: tuple[str, str] | None, expression: str) -> str:
        if not variable:
            return f"{expression};"
        # A reference in another language may name a type that Java lacks, such as `generator`.
        name, type_name = variable
        return f"{type_name if type_name != type_name.lower() else 'var'} {name} = {expression};"

    def expression(self, call: Call, target: str | None, args: Sequence[str]) -> str:
        # Java has no keyword arguments.
        args = [re.sub(r"^(\w+)=", r"/* \1 */ ", arg) for arg in args]
        if call.kind == "write":
            return f"Files.writeString(Path.of({self.literal(call.name)}), {args[0]})"
        if call.kind == "read":
            return f"Files.readString(Path.of({self.literal(call.name)}))"
        if call.kind == "new":
            return f"new {call.name}({', '.join(args)})"
        text = f"{f'{target}.' if target else ''}{self.name(call.name)}({', '.join(args)})"
        return _AROUND.get(call.name, "{}").format(text)

    def name(self, snake_case: str) -> str:
        if snake_case.startswith("__"):
            return _METHODS.get(snake_case.strip("_"), snake_case)
        return re.sub(r"(?<=[a-z0-9])_([a-z0-9])", lambda found: found.group(1).upper(), snake_case)

    def _listed(self, values: Iterable[object]) -> str:
        return ", ".join(map(self.literal, values))


def _single(value: object) -> str:
    match value:
        case int() if not -(2**31) <= value < 2**31:
            return _large(value)
        case float() if not math.isfinite(value):
            return _NOT_FINITE[repr(value)]
        case None | str() | int() | float():
            return json.dumps(value, ensure_ascii=False)
        case Decimal():
            return f'new BigDecimal("{value}")'
        case bytes() | bytearray():
            return f"new byte[] {{{', '.join(map(str, memoryview(value).cast('b')))}}}"
        case dt.date() | dt.time() | dt.timedelta():
            return _time(value)
    return repr(value)


def _large(number: int) -> str:
    if -(2**63) <= number < 2**63:
        return f"{number}L"
    if number.bit_length() > _MOST_BITS_IN_DECIMAL:
        return f'new BigInteger("{number:x}", 16)'
    # An int refuses to write more than a few thousand digits.
    return f'new BigInteger("{Decimal(number)}")'


def _time(value: dt.date | dt.time | dt.timedelta) -> str:
    if isinstance(value, dt.timedelta):
        seconds = Decimal(value // dt.timedelta(microseconds=1)).scaleb(-6).normalize()
        return f'Duration.parse("PT{seconds:f}S")'
    if isinstance(value, dt.datetime | dt.time):
        kind = ("Offset" if value.tzinfo else "Local") + (
            "Time" if isinstance(value, dt.time) else "DateTime"
        )
    else:
        kind = "LocalDate"
    return f'{kind}.parse("{value.isoformat()}")'
