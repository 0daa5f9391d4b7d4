"""Compile sources to marshalled code, once for all the runs of a submission."""

import ast
import binascii
import marshal
import warnings
from typing import Any


def compile_all(sources: dict[str, str], tests: list[str]) -> dict[str, Any]:
    """Each file's code, or its fault. Assertions in `tests` are rewritten as pytest would."""
    code, faults = {}, []
    warnings.simplefilter("ignore")
    for path, text in sources.items():
        try:
            compiled = compile(
                _rewritten(text, path) if path in tests else text, path, "exec", dont_inherit=True
            )
            code[path] = binascii.b2a_base64(marshal.dumps(compiled), newline=False).decode()
        except SyntaxError as error:
            faults.append((path, error.lineno or 1, f"{type(error).__name__}: {error.msg}"))
        except (MemoryError, RecursionError):
            faults.append((path, 1, "The file is too large, or too deeply nested, to compile."))
        except ValueError as error:
            faults.append((path, 1, str(error)))
    return {"code": code, "faults": faults}


def _rewritten(text: str, path: str) -> ast.Module:
    from _pytest.assertion.rewrite import rewrite_asserts

    tree = ast.parse(text, path)
    rewrite_asserts(tree, text.encode("utf-8", "replace"), path)
    return tree
