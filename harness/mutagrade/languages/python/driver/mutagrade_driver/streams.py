"""The standard streams. Code may rewrap, reconfigure or close them, so each fresh start gets new ones."""

import contextlib
import io
import os
import sys
import zlib
from types import FrameType
from typing import Any

# What `input` says when there is none.
END_OF_INPUT = "EOF when reading a line"
# A menu that swallows the error at the end of its input is stopped after asking this many times.
_PATIENCE = 20
# Of one request's output. A flood of debugging lines must not make the reply too large to send.
_MOST_BYTES = 2 << 20


class _NoInput(io.RawIOBase):
    """Standard input with nothing on it."""

    def __init__(self) -> None:
        self.reads = 0
        self.importing = 0

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: Any) -> int:
        self.reads += 1
        if self.importing and self.reads > _PATIENCE:
            # An exception from here would be swallowed too. One from a tracer is raised in the handler.
            frame: FrameType | None = sys._getframe(1)
            while frame and frame.f_globals.get("__package__") != __package__:
                frame.f_trace, frame = _give_up, frame.f_back
            sys.settrace(lambda *event: None)
        return 0


def _give_up(frame: FrameType, event: str, argument: object) -> Any:
    if event != "line":
        return _give_up
    raise EOFError(END_OF_INPUT)


class Printed:
    """What a call has printed. What there is no room for is told apart by its length and checksum."""

    def __init__(self) -> None:
        self.room = _MOST_BYTES
        self.kept: list[bytes] = []
        self._cut = self._checksum = 0

    def add(self, data: bytes) -> None:
        kept, rest = data[: self.room], data[self.room :]
        self.kept.append(kept)
        self.room -= len(kept)
        self._cut += len(rest)
        self._checksum = zlib.crc32(rest, self._checksum)

    def take(self) -> str:
        if not self.kept:
            return ""
        text = b"".join(self.kept).decode(errors="replace")
        if self._cut:
            text += f"[{self._cut} more bytes, checksum {self._checksum}]"
        self.kept, self._cut, self._checksum = [], 0, 0
        return text

    def begin_request(self) -> None:
        self.take()
        self.room = _MOST_BYTES


class _Heard(io.FileIO):
    """Standard output that also keeps what is written, so that each call's printing can be told apart."""

    printed: Printed

    def write(self, data: Any) -> int:
        count = super().write(data)
        self.printed.add(bytes(data[:count]))
        return count


class Streams:
    """Keeps copies of the two pipes, in case code closes the descriptors themselves."""

    def __init__(self) -> None:
        self.no_input = _NoInput()
        self._copies: dict[int, int] = {}
        self.printed = Printed()
        self.stdout: object = None

    def renew(self) -> None:
        self.flush()
        # The old streams go first: one that owns a descriptor closes it as it goes.
        sys.stdin = sys.stdout = sys.stderr = None
        for descriptor, copy in self._copies.items():
            os.dup2(copy, descriptor)
        self.no_input = _NoInput()
        stdin = io.TextIOWrapper(self.no_input, "utf-8")  # type: ignore[type-var]
        # Only a process that makes calls has the copies. A program's output is read from its pipe alone.
        output = (_Heard if self._copies else io.FileIO)(1, "w", closefd=False)
        if isinstance(output, _Heard):
            output.printed = self.printed
        streams = stdin, _stream(output), _stream(io.FileIO(2, "w", closefd=False))
        self.stdout = streams[1]
        sys.stdin, sys.stdout, sys.stderr = streams
        sys.__stdin__, sys.__stdout__, sys.__stderr__ = streams  # type: ignore[misc,assignment]

    def keep_pipes(self) -> None:
        """Call this once the process has its own pipes."""
        self._copies = self._copies or {descriptor: os.dup(descriptor) for descriptor in (1, 2)}

    def flush(self) -> None:
        for stream in (sys.stdout, sys.stderr):
            with contextlib.suppress(Exception):
                stream.flush()


def _stream(raw: io.FileIO) -> io.TextIOWrapper:
    """Unbuffered, so that a line printed just before a hard exit is not lost."""
    return io.TextIOWrapper(raw, "utf-8", "backslashreplace", newline="\n", write_through=True)
