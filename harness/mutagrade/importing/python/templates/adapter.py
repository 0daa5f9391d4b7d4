"""Runs a doctest's examples beside the student's code. It is never told what they should print."""

import contextlib
import importlib
import io
import sys
import traceback
from typing import Any

_names: dict[str, Any] = {}


def begin_examples(module: str) -> None:
    """As in doctest, the examples share a copy of the module's names."""
    _names.clear()
    _names.update(vars(importlib.import_module(module)) if module else {"__name__": "__main__"})


def run_example(source: str) -> list[str]:
    """What the example printed, and the exception that it raised, if any."""
    printed, raised = io.StringIO(), ""
    sys.displayhook = sys.__displayhook__
    with contextlib.redirect_stdout(printed):
        try:
            exec(compile(source, "<example>", "single", dont_inherit=True), _names)
        except MemoryError:
            raise
        except (Exception, SystemExit) as error:
            lines = traceback.format_exception_only(error)
            raised = "".join(line for line in lines if not line.startswith(" "))
    return [printed.getvalue(), raised]
