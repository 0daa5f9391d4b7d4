"""Remove the prose from the course's own Python source."""

import ast


def without_comments(source: str) -> str:
    """The same code with no comment or docstring."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, (ast.Module, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            node.body = [item for item in node.body if not _is_prose(item)] or [ast.Pass()]
    return ast.unparse(tree) + "\n"


def _is_prose(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
