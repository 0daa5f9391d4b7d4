"""The player's side of a game. However their input or output ends, the game gets to return its record."""

import importlib
import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType

from rich.console import Console

from mutagrade.text import printable

_STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


class _PipeSafeConsole(Console):
    def on_broken_pipe(self) -> None:
        """Carry on. Rich would exit here, as after `| head`, and the game's record would be lost."""
        self.quiet = True
        _discard_output()


class Player:
    """Lines come from a terminal or a pipe. A signal to stop reads as the end of input."""

    def __init__(self) -> None:
        self.console: Console = _PipeSafeConsole(highlight=False)
        self.interrupted = False
        self.at_terminal = sys.stdin is not None and sys.stdin.isatty()
        self._waiting = False
        self._lines = _piped_lines()
        if self.at_terminal and self.console.is_terminal:
            # Once it is imported, input() has line editing and history.
            with suppress(ImportError):
                importlib.import_module("readline")
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")

    def ask(self, prompt: str) -> str | None:
        """One line with its control characters spelt out, or None at the end of input."""
        try:
            self._waiting = True
            line = None if self.interrupted else self._read(printable(prompt))
            self._waiting = False
        except (EOFError, KeyboardInterrupt, OSError):
            self._waiting = False
            line = None
        if line is None:
            if self.at_terminal:
                self.console.out("")
            return None
        line = printable(line)
        if not self.at_terminal:
            self.console.out(printable(prompt) + line)
        return line

    def _read(self, prompt: str) -> str | None:
        return input(prompt) if self.at_terminal else next(self._lines, None)

    @contextmanager
    def catching_signals(self) -> Iterator[None]:
        earlier = {number: signal.signal(number, self._stop) for number in _STOPS}
        try:
            yield
        finally:
            for number, handler in earlier.items():
                signal.signal(number, handler)

    def _stop(self, number: int, _frame: FrameType | None) -> None:
        """A busy game stops at its next question. A second Ctrl-C is the way out of one that hangs."""
        insisted = self.interrupted and number == signal.SIGINT
        self.interrupted = True
        if number == getattr(signal, "SIGHUP", None):
            _discard_output()
        if self._waiting or insisted:
            self._waiting = False
            raise KeyboardInterrupt


def _piped_lines() -> Iterator[str]:
    source = getattr(sys.stdin, "buffer", None)
    if not isinstance(source, io.BufferedReader):
        return
    encoding = "utf-16" if source.peek(2)[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    for line in io.TextIOWrapper(source, encoding=encoding, errors="replace"):
        yield line.removesuffix("\n")


def _discard_output() -> None:
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123 - a device, not a path of ours
        os.dup2(nowhere.fileno(), sys.stdout.fileno())
