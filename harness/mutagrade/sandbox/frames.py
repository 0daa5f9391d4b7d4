"""Separate a driver's replies from what the student's code prints on the same pipe.

A reply is JSON, cut into lines short enough to be written atomically. Each line starts with a random
mark that the process was told over its input, then `+` if more follows or `.` if not. Everything else
is output. One pipe keeps the two in order, and needs nothing that Windows or a JVM lacks.
"""

import json
from collections import deque
from typing import Any

MAX_REPLY = 16 * 2**20
MAX_LINE = 4096
MAX_DEPTH = 98
_NESTED = (dict, list)


class BadReply(Exception):
    """What came back is too large, or is not a reply."""


class Excerpt:
    """What a stream has carried since it was last taken. The limit on output bounds it."""

    def __init__(self) -> None:
        self._data = bytearray()

    @property
    def size(self) -> int:
        return len(self._data)

    def add(self, data: bytes) -> None:
        self._data += data

    def take(self) -> str:
        """The whole text, since what is cut cannot be marked."""
        data, self._data = self._data, bytearray()
        return data.decode("utf-8", "replace")


class Frames:
    """Sorts the bytes of a process's standard output into `replies` and `output`, however they are cut."""

    def __init__(self, mark: bytes) -> None:
        self.replies: deque[bytes] = deque()
        self.output = Excerpt()
        self._mark = mark
        self._waiting = b""
        self._reply = bytearray()

    def feed(self, data: bytes) -> None:
        data, position = self._waiting + data, 0
        while (start := data.find(self._mark, position)) >= 0:
            self.output.add(data[position:start])
            end = data.find(b"\n", start, start + MAX_LINE)
            if end < 0:
                if len(data) - start >= MAX_LINE:
                    raise BadReply("a line of its answer never ends")
                self._waiting = data[start:]
                return
            self._line(data[start + len(self._mark) : end])
            position = end + 1
        # The last few bytes may be the start of a mark.
        start = data.rfind(self._mark[:1], max(position, len(data) - len(self._mark) + 1))
        if start < 0 or not self._mark.startswith(data[start:]):
            start = len(data)
        self.output.add(data[position:start])
        self._waiting = data[start:]

    def _line(self, line: bytes) -> None:
        self._reply += line[1:]
        if len(self._reply) > MAX_REPLY:
            raise BadReply(f"its answer is larger than {MAX_REPLY // 2**20} MB")
        if not line.startswith(b"+"):
            self.replies.append(bytes(self._reply))
            self._reply.clear()


def parse_reply(data: bytes) -> dict[str, Any]:
    """A JSON object of finite numbers, shallow enough for any code to walk."""
    try:
        reply = _DECODER.decode(data.decode())
    except (ValueError, RecursionError):
        raise BadReply("its answer is not readable") from None
    # A reply with few brackets cannot be deep, which spares most of them the walk.
    level = [reply] if data.count(b"[") + data.count(b"{") > MAX_DEPTH else []
    for _ in range(MAX_DEPTH):
        if not level:
            break
        groups = (item.values() if type(item) is dict else item for item in level if type(item) in _NESTED)
        level = [member for group in groups for member in group if type(member) in _NESTED]
    if level or not isinstance(reply, dict):
        raise BadReply("its answer is not readable")
    return reply


def _finite(text: str) -> float:
    number = float(text)
    if number in (float("inf"), float("-inf")):
        raise ValueError(text)
    return number


_DECODER = json.JSONDecoder(parse_constant=str, parse_float=_finite)
