"""Calls and values, written as Python."""

from collections.abc import Sequence

from mutagrade.results import Call


class PythonSpeller:
    comment = "#"

    def literal(self, value: object) -> str:
        return repr(value)

    def statement(self, variable: tuple[str, str] | None, expression: str) -> str:
        return f"{variable[0]} = {expression}" if variable else expression

    def expression(self, call: Call, target: str | None, args: Sequence[str]) -> str:
        if call.kind == "write":
            return f"Path({call.name!r}).write_text({args[0]})"
        if call.kind == "read":
            return f"Path({call.name!r}).read_text()"
        return f"{f'{target}.' if target else ''}{call.name}({', '.join(args)})"

    def name(self, snake_case: str) -> str:
        return snake_case
