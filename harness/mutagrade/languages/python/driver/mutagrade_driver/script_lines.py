"""Import a module that is also a script, such as one that ends in a menu or a demonstration."""

import __future__

import importlib
import sys
from collections.abc import Iterator
from types import CodeType
from typing import Any


def execute(code: CodeType, path: str, names: dict[str, Any]) -> list[tuple[int, BaseException]]:
    """Run a module as it is written. Returns the script lines that failed, each with its exception.

    A script line is a statement at the top level that follows a definition, and is no definition or import
    itself. The module goes on after one that fails. Any other failure is raised. In a notebook every
    statement is a script line, as Jupyter too goes on to the next cell.
    """
    try:
        exec(code, names)
    except MemoryError:
        raise
    except BaseException as error:
        sys.settrace(None)
        return list(_resume(code, path, names, error))
    return []


def _resume(
    code: CodeType, path: str, names: dict[str, Any], error: BaseException
) -> Iterator[tuple[int, BaseException]]:
    ast = importlib.import_module("ast")
    definitions = ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef
    essential = *definitions, ast.Import, ast.ImportFrom
    with open(path, "rb") as file:  # noqa: PTH123
        source = file.read()
    body = ast.parse(source).body
    is_notebook = source.partition(b"\n")[0].endswith(b"# notebook")
    trace = error.__traceback__
    while trace and trace.tb_frame.f_code is not code:
        trace = trace.tb_next
    failed = next((at for at, node in enumerate(body) if trace and trace.tb_lineno <= node.end_lineno), 0)
    follows_definition = any(isinstance(node, definitions) for node in body[:failed])
    if not is_notebook and (not follows_definition or isinstance(body[failed], essential)):
        raise error
    yield body[failed].lineno, error
    flags = code.co_flags & __future__.annotations.compiler_flag
    # After the last definition, only assignments can still add to what the module offers.
    last = max((at for at, node in enumerate(body) if isinstance(node, definitions)), default=0)
    for at, node in enumerate(body[failed + 1 :], failed + 1):
        if at > last and not isinstance(node, (*essential, ast.Assign, ast.AnnAssign)):
            continue
        try:
            exec(compile(ast.Module([node], []), code.co_filename, "exec", flags, dont_inherit=True), names)
        except BaseException as later:
            sys.settrace(None)
            if (isinstance(node, definitions) and not is_notebook) or isinstance(later, MemoryError):
                raise
            yield node.lineno, later
