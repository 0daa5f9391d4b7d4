"""The Python driver. It runs beside student code, so it holds no secret and imports none of the harness."""

import _thread
import importlib
import json
import os
import random
import sys
from typing import Any, NoReturn

from . import calls, compiling, hangs, programs, workspace

# The most that every system writes to a pipe in one piece, less the mark.
_PIECE = 4000 if sys.platform == "linux" else 480


def _line(pipe: int) -> bytes:
    """The harness sends one line and then waits, so no buffer is needed."""
    pieces = [b""]
    while not pieces[-1].endswith(b"\n"):
        pieces.append(os.read(pipe, 2**16))
        if not pieces[-1]:
            os._exit(0)
    return b"".join(pieces)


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
        self._decode = json.JSONDecoder().raw_decode
        # A program's end shuts `threading` down, which must not happen before the fork.
        if settings["preload"] and "threading" not in sys.modules:
            self._rehearse()

    def serve(self) -> NoReturn:
        """Answer requests until the harness closes the pipe."""
        requests, replies = os.dup(0), os.dup(1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        if sys.platform == "win32":
            for pipe in (requests, replies):
                importlib.import_module("msvcrt").setmode(pipe, os.O_BINARY)
        mark = _line(requests).strip()

        def send(reply: dict[str, Any]) -> None:
            data = self._encode(reply).encode()
            for start in range(0, len(data), _PIECE):
                more = b"+" if start + _PIECE < len(data) else b"."
                os.write(replies, mark + more + data[start : start + _PIECE] + b"\n")

        hangs.answer_when_asked(self._space, send)
        send({})
        while True:
            send(self._reply(_line(requests)))

    def _rehearse(self) -> None:
        """Run a program of ours. Python's caches then need no filling, and so no copying, in each fork."""
        sources = {"main.py": "import version", "version.py": "class Empty: pass"}
        code = compiling.compile_all(sources, [])["code"]
        version = {"salt": "", "code": {"version.py": code.pop("version.py")}}
        project = {"code": code, "entries": list(code), "roots": [""], "data": {}}
        request = {"op": "program", "args": [], "files": {}, "stdin": "", "fresh": True, "seed": 0}
        self._reply(self._encode(request | {"project": project, "version": version}).encode())
        self._space.clear()

    def _reply(self, line: bytes) -> dict[str, Any]:
        text = line.decode()
        request, end = self._decode(text)
        if request["op"] == "calls":
            request["calls"] = self._decode(text, end)[0]
        return self._answer(request)

    def _answer(self, request: dict[str, Any]) -> dict[str, Any]:
        space = self._space
        if request["op"] == "compile":
            return compiling.compile_all(request["sources"], request["tests"])
        space.receive(request)
        if request.get("fresh"):
            space.refresh()
            random.seed(request["seed"])
        if space.tracer:
            space.tracer.begin(request["trace"])
        reply: dict[str, Any] = self._operations[request["op"]](request, space)
        space.flush()
        if space.tracer:
            reply["trace"] = space.tracer.report()
        is_run = request["op"] in ("program", "suite")
        # A run gets a process to itself, unless no mark depends on it. pytest collects only once.
        if _thread._count() or request["op"] == "suite" or (is_run and not request.get("unmarked")):
            reply["spent"] = True
        return reply
