"""Turn a notebook's code cells, which are in IPython's dialect, into one module of plain Python."""

import re
import textwrap
from collections.abc import Iterator, Sequence

# The driver's script_lines.py knows a notebook by the end of its first line.
_MARK = "# notebook"
_CELL_MAGIC = re.compile(r"\s*%%(\w+)(.*)")
_RUN_THEIR_CELL = ("time", "capture", "prun")
_TIMED = re.compile(r"%time[ \t]+(?=\S)")
_COMMAND = re.compile(r"[%!?]|[\w.*]+\?\??[ \t]*$|(?:pip3?|conda)[ \t]+install\b|(?:ls|cd|cat)[ \t]+[\w~]")
_CAPTURED = re.compile(r"([\w., ]+=)[ \t]*[%!]")
_FUTURE = re.compile(r"from __future__ import (\w+(?:, *\w+)*)[ \t]*(?:#.*)?$")
_PUNCTUATION = re.compile(r"""\\.?|'''|\"\"\"|['"#()\[\]{}]""")


def join_cells(cells: Sequence[str], name: str) -> tuple[str, list[int]]:
    """The module called `name`, and the line on which each cell starts. A cell keeps all its lines."""
    lines, starts = [""], []
    futures: dict[str, None] = {}
    for cell in cells:
        starts.append(len(lines) + 1)
        lines += _plain_lines(_body(cell, name), futures)
    # Any cell may begin with a future import, but only the top of a module may.
    opening = [f"from __future__ import {features}" for features in futures]
    if any("display(" in line for line in lines):
        opening.append("display = print")
    lines[0] = f"{'; '.join(opening)}  {_MARK}".lstrip()
    return "\n".join(lines) + "\n", starts


def _body(cell: str, name: str) -> str:
    """A cell under a magic such as `%%bash` is not Python. One that writes this very file is."""
    if magic := _CELL_MAGIC.match(cell):
        writes_it = magic[1] in ("writefile", "file") and magic[2].split()[-1:] == [name]
        if not (writes_it or magic[1] in _RUN_THEIR_CELL):
            return "\n" * cell.count("\n")
        cell = "\n" * magic[0].count("\n") + cell[magic.end() :]
    return textwrap.dedent(cell)


def _plain_lines(cell: str, futures: dict[str, None]) -> Iterator[str]:
    statement = _Statement()
    in_command = False
    for line in cell.split("\n"):
        code = line.lstrip()
        indent = line[: len(line) - len(code)]
        if in_command:
            in_command = line.endswith("\\")
            yield ""
            continue
        if not statement.is_open:
            if timed := _TIMED.match(code):
                line = indent + code[timed.end() :]
            elif future := _FUTURE.match(line):
                futures[future[1]] = None
                line = ""
            elif (captured := _CAPTURED.match(code)) or _COMMAND.match(code):
                in_command = line.endswith("\\")
                # A block may hold nothing else.
                line = f"{indent}{captured[1]} []" if captured else indent and f"{indent}pass"
        statement.read(line)
        yield line


class _Statement:
    """Follows brackets and strings, inside which a line may begin with `%` or `!=` and still be Python."""

    def __init__(self) -> None:
        self.is_open = False
        self._depth = 0
        self._quote = ""

    def read(self, line: str) -> None:
        is_continued = False
        for mark in _PUNCTUATION.findall(line):
            is_continued = mark == "\\"
            if self._quote:
                self._quote = "" if mark.startswith(self._quote) else self._quote
            elif mark == "#":
                break
            elif mark[0] in "'\"":
                self._quote = mark
            elif mark in "([{":
                self._depth += 1
            elif mark in ")]}":
                self._depth = max(0, self._depth - 1)
        if len(self._quote) == 1 and not is_continued:
            self._quote = ""
        self.is_open = bool(is_continued or self._depth or self._quote)
