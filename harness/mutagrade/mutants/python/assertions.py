"""Take the assertions out of a pytest or unittest suite, and keep its calls."""

import ast
from functools import partial

from mutagrade.mutants.python.statements import FUNCTIONS, around, parsed, replaced, unparsed

_SWALLOW = "try: pass\nexcept Exception: pass"


def without_assertions(source: str) -> str:
    """What an assertion was given is still worked out. An exception that one expected is swallowed."""
    module = parsed(source)
    own = {node.name for node in ast.walk(module) if isinstance(node, FUNCTIONS)}
    for function in [node for node in ast.walk(module) if isinstance(node, FUNCTIONS)]:
        # The statements that look at an expected exception are part of its assertion.
        if caught := _exception_names(function):
            function.body = replaced(function.body, partial(_without_uses, caught))
    return unparsed(replaced(module.body, partial(_stripped, own))) + "\n"


def _stripped(own: set[str], node: ast.stmt) -> list[ast.stmt]:
    """The suite's `own` helpers are still called, as they lose their assertions too."""
    match node:
        case ast.Assert(test=test):
            return [ast.Expr(test)]
        case ast.Raise(exc=ast.expr() as error) if _callee(error) == "AssertionError":
            return [ast.Pass()]
        case ast.With(items=items) if any(_expects(item.context_expr) for item in items):
            node.items = [item for item in items if not _expects(item.context_expr)]
            return around(_SWALLOW, [node] if node.items else node.body)
        case ast.Expr(value=ast.Call() as call) if _callee(call) not in own:
            return _stripped_call(call) or [node]
    return [node]


def _stripped_call(call: ast.Call) -> list[ast.stmt]:
    name = _callee(call)
    if _expects(call):
        # The function to call comes after the exception's type, and after a pattern if there is one.
        rest = call.args[2 if name.endswith("Regex") else 1 :]
        return around(_SWALLOW, [ast.Expr(ast.Call(rest[0], rest[1:], call.keywords))]) if rest else []
    if ast.unparse(call.func) in ("self.fail", "pytest.fail", "fail"):
        return [ast.Pass()]
    if name.startswith("assert"):
        values = [*call.args, *(keyword.value for keyword in call.keywords)]
        return [ast.Expr(ast.Tuple(values, ast.Load()))]
    return []


def _callee(node: ast.expr) -> str:
    function = node.func if isinstance(node, ast.Call) else node
    return function.attr if isinstance(function, ast.Attribute) else getattr(function, "id", "")


def _expects(node: ast.expr) -> bool:
    """Whether this asserts that code raises, warns or logs."""
    name = _callee(node)
    return name in ("raises", "warns") or name.startswith(("assertRaises", "assertWarns", "assertLogs"))


def _exception_names(function: ast.AST) -> set[str]:
    names = {
        node.optional_vars.id
        for node in ast.walk(function)
        if isinstance(node, ast.withitem) and _expects(node.context_expr)
        if isinstance(node.optional_vars, ast.Name)
    }
    for node in ast.walk(function):
        if isinstance(node, ast.Assign) and _names(node.value) & names:
            names |= {name for target in node.targets for name in _names(target)} - {"self"}
    return names


def _without_uses(names: set[str], node: ast.stmt) -> list[ast.stmt]:
    is_simple = isinstance(node, ast.Expr | ast.Assert | ast.Assign)
    return [ast.Pass()] if is_simple and _names(node) & names else [node]


def _names(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
