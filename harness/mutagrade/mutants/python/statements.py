"""Parse statements, and replace them one by one."""

import ast
from collections.abc import Callable

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def parsed(source: str) -> ast.Module:
    """Raises ValueError if the source cannot be parsed."""
    try:
        return ast.parse(source)
    except SyntaxError as error:
        raise ValueError(f"line {error.lineno}: {error.msg}") from None


def around(template: str, body: list[ast.stmt]) -> list[ast.stmt]:
    """The template's statements, of which the last is a compound one that gets this body."""
    *before, last = ast.parse(template).body
    assert isinstance(last, ast.For | ast.If | ast.Try)
    last.body = body
    return [*before, last]


def replaced(
    body: list[ast.stmt], rule: Callable[[ast.stmt], list[ast.stmt]], *, skip: tuple[type, ...] = ()
) -> list[ast.stmt]:
    """Apply the rule to each statement, the innermost first. It stays out of those of a type in `skip`."""
    result = []
    for statement in body:
        if not isinstance(statement, skip):
            for holder in (statement, *getattr(statement, "handlers", ()), *getattr(statement, "cases", ())):
                for field in ("body", "orelse", "finalbody"):
                    if inner := getattr(holder, field, None):
                        setattr(holder, field, replaced(inner, rule, skip=skip))
        result += rule(statement)
    return result


def unparsed(body: list[ast.stmt]) -> str:
    return ast.unparse(ast.fix_missing_locations(ast.Module(body, [])))
