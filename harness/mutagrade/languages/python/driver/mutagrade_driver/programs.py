"""Run a script as `python FILE ARGS` would."""

import atexit
import io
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
        sys.stdin = io.TextIOWrapper(io.BytesIO(request["stdin"].encode()), "utf-8")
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
