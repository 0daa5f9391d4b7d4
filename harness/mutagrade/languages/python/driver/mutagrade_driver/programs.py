"""Run a script as `python FILE ARGS` would."""

import atexit
import builtins
import contextlib
import gc
import io
import os
import sys
from types import ModuleType
from typing import Any

from .values import raised
from .workspace import Workspace

_ASKS = b"\0asks\0"
_LARGEST_FILE = 2 << 20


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
    if "terminal" in request:
        _open_terminal(stays_open=request["terminal"] == "open")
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
    if "read" in request:
        reply["written"] = _written([space.path(name) for name in request["read"]])
    return reply


def _written(paths: list[str]) -> list[str | None]:
    """The text of each file, with what the interpreter's exit would flush to those that were left open."""
    for each in gc.get_objects():
        if isinstance(each, io.TextIOWrapper | io.BufferedWriter | io.BufferedRandom):
            with contextlib.suppress(OSError, ValueError):
                each.flush()
    texts: list[str | None] = []
    for path in paths:
        try:
            with io.FileIO(path) as file:
                texts.append(file.read(_LARGEST_FILE).decode(errors="replace"))
        except OSError:
            texts.append(None)
    return texts


class _Terminal(io.RawIOBase):
    """Standard input that gives a line each time it is asked, and notes in the output that it was."""

    def __init__(self, stays_open: bool) -> None:
        self._typed = io.BufferedReader(io.FileIO(0, closefd=False))
        self._stays_open = stays_open
        self._line = b""

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: Any) -> int:
        if not self._line:
            with contextlib.suppress(Exception):
                sys.stdout.flush()
            os.write(1, _ASKS)
            self._line = self._typed.readline()
            if self._stays_open and not self._line:
                os._exit(0)
        size = min(len(buffer), len(self._line))
        buffer[:size], self._line = self._line[:size], self._line[size:]
        return size


def _open_terminal(*, stays_open: bool) -> None:
    """Put a terminal behind `sys.stdin`, and behind `open(0)`. The process serves only this run."""
    typed, real_open = io.BufferedReader(_Terminal(stays_open)), builtins.open
    stdin = sys.stdin = sys.__stdin__ = io.TextIOWrapper(typed, "utf-8")  # type: ignore[misc]

    def open_file(file: Any, mode: str = "r", *args: Any, **named: Any) -> Any:
        if file in (0, "/dev/stdin"):
            return typed if "b" in mode else stdin
        return real_open(file, mode, *args, **named)

    builtins.open = open_file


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
