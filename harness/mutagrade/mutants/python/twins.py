"""Rewrites of Python that keep every value, every exception and the order of evaluation."""

import ast
import re
import textwrap
from collections.abc import Callable, Iterator
from functools import partial

from mutagrade.mutants.python.statements import FUNCTIONS, around, parsed, replaced, unparsed
from mutagrade.mutants.twin_styles import Style, fresh_name, styles

# Gives a name that the source does not use.
_Namer = Callable[[str], str]
# Gives the statements that do the same as one statement.
_Rule = Callable[[_Namer, ast.stmt], list[ast.stmt]]

# Code that calls one of these would see a new variable.
_SEES_VARIABLES = {"locals", "vars", "dir", "eval", "exec"}
_PADDINGS = {
    "loop": "for {0} in (0,): pass",
    "flag": "{0} = True\nif {0}: pass",
    "finally": "try: pass\nfinally: {0} = True",
}


def _swap_branches(fresh: _Namer, node: ast.stmt) -> list[ast.stmt]:
    if isinstance(node, ast.If) and node.orelse:
        return [ast.If(ast.UnaryOp(ast.Not(), node.test), node.orelse, node.body)]
    return [node]


def _name_result(fresh: _Namer, node: ast.stmt) -> list[ast.stmt]:
    if isinstance(node, ast.Return) and node.value:
        assignment, node.value = _named(fresh("outcome"), node.value)
        return [assignment, node]
    return [node]


def _name_value(fresh: _Namer, node: ast.stmt) -> list[ast.stmt]:
    """Python works out the value before any part of the target. It does not for `+=`."""
    if isinstance(node, ast.Assign):
        assignment, node.value = _named(fresh("computed"), node.value)
        return [assignment, node]
    return [node]


def _break_out(fresh: _Namer, node: ast.stmt) -> list[ast.stmt]:
    if isinstance(node, ast.While) and not node.orelse and not isinstance(node.test, ast.Constant):
        leave = ast.If(ast.UnaryOp(ast.Not(), node.test), [ast.Break()], [])
        return [ast.While(ast.Constant(True), [leave, *node.body], [])]
    return [node]


def _name_condition(fresh: _Namer, node: ast.stmt) -> list[ast.stmt]:
    """`and` and `or` are left alone: an operand would be asked for its truth twice."""
    if isinstance(node, ast.If) and not any(isinstance(each, ast.BoolOp) for each in ast.walk(node.test)):
        assignment, node.test = _named(fresh("holds"), node.test)
        return [assignment, node]
    return [node]


def _named(name: str, value: ast.expr) -> tuple[ast.stmt, ast.expr]:
    return ast.Assign([ast.Name(name, ast.Store())], value), ast.Name(name, ast.Load())


STYLES: tuple[Style[_Rule], ...] = tuple(
    styles(
        ("Branches are swapped, and results are named", (_swap_branches, _name_result)),
        ("Loops end by `break`, and values are named before they are stored", (_break_out, _name_value)),
        ("Conditions are named before they are tested", (_name_condition,)),
    )
)


def restyled(style: Style[_Rule], source: str) -> str:
    """Every function in this style, or the whole of a script that has none. Comments in them are lost."""
    module = parsed(source)
    functions = list(_outermost_functions(module))
    lines = re.findall(r".*\n|.+", source)
    scopes: list[ast.Module | ast.FunctionDef | ast.AsyncFunctionDef] = [*functions] or [module]
    for scope in reversed(scopes):
        body = scope.body[ast.get_docstring(scope) is not None :]
        while scope is module and body and isinstance(body[0], ast.Import | ast.ImportFrom):
            body = body[1:]
        if not body or any(isinstance(n, ast.Name) and n.id in _SEES_VARIABLES for n in ast.walk(scope)):
            continue
        first = min(node.lineno for node in (body[0], *getattr(body[0], "decorator_list", ()))) - 1
        span = slice(first, body[-1].end_lineno)
        before = lines[first].encode()[: body[0].col_offset].decode()
        # A leading underscore keeps a script's new names out of `import *`.
        prefix = "_" if scope is module else ""
        text = unparsed(_in_style(style, body, partial(_fresh, prefix, source)))
        if not before.strip():
            lines[span] = [textwrap.indent(text, before) + "\n"]
        elif isinstance(scope, FUNCTIONS) and body[0] is scope.body[0]:
            # The body was on the line of its `def`.
            indent = lines[scope.lineno - 1][: scope.col_offset] + "    "
            lines[span] = [f"{before.rstrip()}\n{textwrap.indent(text, indent)}\n"]
    return "".join(lines)


def _fresh(prefix: str, source: str, wanted: str) -> str:
    return fresh_name(prefix + wanted, source)


def _outermost_functions(node: ast.AST) -> Iterator[ast.FunctionDef | ast.AsyncFunctionDef]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, FUNCTIONS):
            yield child
        elif not isinstance(child, ast.expr):
            yield from _outermost_functions(child)


def _in_style(style: Style[_Rule], body: list[ast.stmt], fresh: _Namer) -> list[ast.stmt]:
    """A variable in the body of a class would be an attribute, so only its methods are rewritten."""
    for inner in list(_outermost_functions(ast.Module(body, []))):
        start = int(ast.get_docstring(inner) is not None)
        if inner.body[start:]:
            inner.body[start:] = _in_style(style, inner.body[start:], fresh)
    original = unparsed(body)
    for rule in style.rules:
        body = replaced(body, partial(rule, fresh), skip=(*FUNCTIONS, ast.ClassDef))
    if unparsed(body) == original:
        for padding in style.paddings:
            body = around(_PADDINGS[padding].format(fresh(f"{padding}_step")), body)
    return body
