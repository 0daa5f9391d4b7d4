"""Import a module that is also a script, such as one that ends in a menu or a demonstration."""

import __future__

import importlib
import os
import sys
from collections.abc import Iterator, Mapping
from importlib.machinery import SourceFileLoader
from types import CodeType, ModuleType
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


def import_notebooks_as_jupyter_runs_them(files: Mapping[str, bytes]) -> None:
    """Have Python's own loader pass over a failing statement, in those of these files that were notebooks."""
    notebooks = {path for path, source in files.items() if _is_notebook(source)}
    usual = SourceFileLoader.exec_module

    def exec_module(loader: SourceFileLoader, module: ModuleType) -> None:
        if os.path.abspath(loader.path) in notebooks and (code := loader.get_code(module.__name__)):  # noqa: PTH100
            execute(code, loader.path, vars(module))
        else:
            usual(loader, module)

    if notebooks:
        SourceFileLoader.exec_module = exec_module  # type: ignore[method-assign,assignment]


def _is_notebook(source: bytes) -> bool:
    return source[:500].partition(b"\n")[0].endswith(b"# notebook")


def _resume(
    code: CodeType, path: str, names: dict[str, Any], error: BaseException
) -> Iterator[tuple[int, BaseException]]:
    ast = importlib.import_module("ast")
    definitions = ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef
    essential = *definitions, ast.Import, ast.ImportFrom
    with open(path, "rb") as file:  # noqa: PTH123
        source = file.read()
    body = ast.parse(source).body
    is_notebook = _is_notebook(source)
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
