"""Calls and values, written as Java."""

import json
import re
from collections.abc import Sequence

from mutagrade.results import Call


class JavaSpeller:
    comment = "//"

    def literal(self, value: object) -> str:
        if isinstance(value, list | tuple):
            return f"List.of({', '.join(map(self.literal, value))})"
        if isinstance(value, dict):
            return f"Map.of({', '.join(self.literal(item) for pair in value.items() for item in pair)})"
        if type(value) is int and not -(2**31) <= value < 2**31:
            return f"{value}L"
        if value is None or isinstance(value, str | int | float):
            return json.dumps(value, ensure_ascii=False)
        return repr(value)

    def statement(self, variable: tuple[str, str] | None, expression: str) -> str:
        return f"{variable[1] or 'var'} {variable[0]} = {expression};" if variable else f"{expression};"

    def expression(self, call: Call, target: str | None, args: Sequence[str]) -> str:
        if call.kind == "write":
            return f"Files.writeString(Path.of({self.literal(call.name)}), {args[0]})"
        if call.kind == "read":
            return f"Files.readString(Path.of({self.literal(call.name)}))"
        if call.kind == "new":
            return f"new {call.name}({', '.join(args)})"
        return f"{f'{target}.' if target else ''}{self.name(call.name)}({', '.join(args)})"

    def name(self, snake_case: str) -> str:
        return re.sub(r"(?<=[a-z0-9])_([a-z0-9])", lambda found: found.group(1).upper(), snake_case)
