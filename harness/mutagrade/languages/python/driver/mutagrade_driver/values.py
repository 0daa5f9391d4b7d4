"""Turn what student code raises into plain data."""

import errno
import opcode
import os
from typing import Any

from .streams import END_OF_INPUT
from .workspace import Workspace

_RAISE = opcode.opmap["RAISE_VARARGS"]
_LIMITS = {getattr(errno, "EUSERS", -1): "processes", errno.EFBIG: "disk", errno.ENOMEM: "memory"}


def raised(error: BaseException, space: Workspace) -> dict[str, Any]:
    """An exception, with the student's last line that it passed through."""
    place, on_purpose, trace = "", False, error.__traceback__
    while trace:
        code = trace.tb_frame.f_code
        if space.is_students(code.co_filename):
            place = f"{code.co_filename}, line {trace.tb_lineno}"
        # The code of a project or a version has a relative name.
        is_theirs = not (os.path.isabs(code.co_filename) or code.co_filename.startswith("<"))  # noqa: PTH117
        on_purpose = is_theirs and code.co_code[trace.tb_lasti] == _RAISE
        trace = trace.tb_next
    # Its frames may hold all the memory that there is.
    error.__traceback__ = None
    try:
        # The scratch folder has another name in each run.
        message = str(error).replace(space.root + os.sep, "")[:500]
    except Exception:
        message = ""
    types = [kind.__name__ for kind in type(error).__mro__[:-1]]
    return {
        "$": "raised",
        "types": types,
        "message": message,
        "place": place,
        "limit": "" if on_purpose and not isinstance(error, SystemExit) else _limit(error, message),
    }


def _limit(error: BaseException, message: str) -> str:
    """Which of the sandbox's rules the exception stands for, if any."""
    if isinstance(error, OSError):
        return _LIMITS.get(error.errno or 0, "")
    if isinstance(error, EOFError):
        return "input" if message == END_OF_INPUT else ""
    kinds = {MemoryError: "memory", RecursionError: "recursion", SystemExit: "exit"}
    kinds[ModuleNotFoundError] = "library"
    return "threads" if "can't start new thread" in message else kinds.get(type(error), "")
