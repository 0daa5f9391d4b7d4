"""The Python driver. It runs beside student code, so it holds no secret and imports none of the harness."""

import _thread
import importlib
import json
import os
import random
import sys
from typing import Any, NoReturn

from . import calls, compiling, programs, workspace

# The most that every system writes to a pipe in one piece, less the mark.
_PIECE = 4000 if sys.platform == "linux" else 480


class Driver:
    """Its constructor does all that is the same for every student, and is run before the fork."""

    def __init__(self, settings: dict[str, Any]) -> None:
        for name in settings["preload"]:
            importlib.import_module(name)
        # Without `site` there is no exit() or quit().
        importlib.import_module("site").setquit()
        _thread.stack_size(2**20)
        workspace.install_finders(settings["packages"])
        self._operations: dict[str, Any] = {"load": calls.load, "calls": calls.make, "program": programs.run}
        if settings["suite"]:
            from . import suites

            self._operations["suite"] = suites.Suite().run
        sys.dont_write_bytecode = True
        self._space = workspace.Workspace()
        # Student code may replace anything in the json module.
        self._encode = json.JSONEncoder(separators=(",", ":")).encode
        self._decode = json.JSONDecoder().decode

    def serve(self) -> NoReturn:
        """Answer requests until the harness closes the pipe."""
        requests, replies = open(os.dup(0), "rb"), os.dup(1)  # noqa: PTH123, SIM115
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        if sys.platform == "win32":
            importlib.import_module("msvcrt").setmode(replies, os.O_BINARY)
        mark = requests.readline().strip()
        data = b"{}"
        while True:
            for start in range(0, len(data), _PIECE):
                more = b"+" if start + _PIECE < len(data) else b"."
                os.write(replies, mark + more + data[start : start + _PIECE] + b"\n")
            line = requests.readline()
            if not line:
                os._exit(0)
            data = self._encode(self._answer(self._decode(line.decode()))).encode()

    def _answer(self, request: dict[str, Any]) -> dict[str, Any]:
        space = self._space
        if request["op"] == "compile":
            return compiling.compile_all(request["sources"], request["tests"])
        space.receive(request)
        if request.get("fresh"):
            space.refresh()
            random.seed(request["seed"])
        reply: dict[str, Any] = self._operations[request["op"]](request, space)
        space.flush()
        if space.tracer:
            reply["trace"] = space.tracer.report()
        is_run = request["op"] in ("program", "suite")
        # A run gets a process to itself, unless no mark depends on it. pytest collects only once.
        if _thread._count() or request["op"] == "suite" or (is_run and not request.get("unmarked")):
            reply["spent"] = True
        return reply
