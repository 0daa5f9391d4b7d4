"""Run a script as `python FILE ARGS` would."""

import atexit
import os
import sys
from types import ModuleType
from typing import Any

from .values import raised
from .workspace import Workspace


def run(request: dict[str, Any], space: Workspace) -> dict[str, Any]:
    for path, text in request["files"].items():
        space.write(path, text.encode("utf-8", "surrogateescape"))
    entry = space.entries[0]
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__file__ = entry
    sys.argv = [entry, *request["args"]]
    sys.path.insert(0, os.path.dirname(entry))  # noqa: PTH120
    if request["stdin"]:
        _type(request["stdin"], space)
    atexit._clear()
    reply: dict[str, Any] = {"status": 0}
    try:
        exec(space.code[entry], vars(main))
    except SystemExit as stop:
        if stop.code is not None and not isinstance(stop.code, int):
            os.write(2, f"{stop.code}\n".encode(errors="replace"))
        reply["status"] = int(stop.code) if isinstance(stop.code, int) else int(stop.code is not None)
    except BaseException as error:
        reply = {"status": 1, "error": raised(error, space)}
        if reply["error"]["limit"]:
            return reply | {"spent": True}
    # As at the interpreter's exit: stop thread pools, and wait for the threads that are not daemons.
    if threading := sys.modules.get("threading"):
        threading._shutdown()
        reply["spent"] = True
    atexit._run_exitfuncs()
    return reply


def _type(text: str, space: Workspace) -> None:
    """Put the text on descriptor 0, as `< FILE` does, so that every way of reading input finds it."""
    path = space.path(".mutagrade-input")
    flags = os.O_RDWR | os.O_CREAT | os.O_TRUNC
    if sys.platform == "win32":
        descriptor = os.open(path, flags | os.O_BINARY | os.O_TEMPORARY)
    else:
        descriptor = os.open(path, flags, 0o600)
        os.unlink(path)  # noqa: PTH108
    with open(descriptor, "wb") as file:  # noqa: PTH123
        file.write(text.encode())
        file.seek(0)
        os.dup2(descriptor, 0)
    sys.stdin = sys.__stdin__ = open(0, encoding="utf-8", closefd=False)  # type: ignore[misc]  # noqa: SIM115
