"""The lines of a student's code in which a failure most likely lies."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from mutagrade.reports import causes
from mutagrade.reports.causes import Failure

_MOST_LINES = 40
# A line that opens a function: a word or a type, its name, and a bracket. No statement starts so.
_OPENS = re.compile(
    r"\s*(?=\S)(?!(?:return|new|else|elif|if|while|for|throw|raise|assert|yield|await|with|not)\b)"
    r"[\w<>\[\],.? ]{1,200}[\w>\]] +(\w+) *\([^;]*$"
)
# Comments, docstrings and layout, and then all that the body of a stub holds.
_IDLE = re.compile(r'''(?s:""".*?"""|/\*.*?\*/)|(?:#|//).*|[\s{};]''')
_STUB = re.compile(r"""pass|\.\.\.|return(?:None|null|0|[Ff]alse|""|''|\[\])?|""")


class Excerpt(NamedTuple):
    path: str
    start: int
    lines: list[str]


def excerpt(failure: Failure, code: Mapping[str, str]) -> Excerpt | None:
    """The function that raised, or that the check calls. Failing that, the start of the graded file."""
    part, result = failure.part, failure.result
    if causes.unwritten(failure) or not (result or part.diagnostics):
        return None
    files = {path: text.rstrip().split("\n") for path, text in code.items()}
    where = causes.place(result) if result else (part.diagnostics[0].file, part.diagnostics[0].line)
    if where and where[0] in files and 0 < where[1] <= len(files[where[0]]):
        path, line = where
        around = (one for _, one in _functions(path, files[path]) if 0 <= line - one.start < len(one.lines))
        start = max(1, line - 5)
        return min(around, key=lambda one: len(one.lines), default=None) or Excerpt(
            path, start, files[path][start - 1 : line + 5]
        )
    if called := _called(failure, code):
        return called[1]
    graded = next((path for path in part.files if path in files), None)
    return Excerpt(graded, 1, files[graded][:_MOST_LINES]) if result and graded else None


def unwritten(failure: Failure, code: Mapping[str, str]) -> str:
    """What the student has not written: a name that is absent, or a called function that is still a stub."""
    if name := causes.unwritten(failure):
        return name
    called = _called(failure, code)
    if (
        called is None
        or len(called[1].lines) < 2
        or not called[1].lines[0].rstrip().endswith((":", ")", "{"))
    ):
        return ""
    body = _IDLE.sub("", "\n".join(called[1].lines[1:]))
    return called[0] if _STUB.fullmatch(body) else ""


def _called(failure: Failure, code: Mapping[str, str]) -> tuple[str, Excerpt] | None:
    """The function that a check called last, or that a test is named after."""
    if (result := failure.result) is None:
        return None
    calls = result.counterexample.calls if result.counterexample else ()
    wanted = _plain(calls[-1].name if calls else result.name.rpartition("::")[2])
    found = [
        (name, one)
        for path in failure.part.files
        for name, one in _functions(path, code.get(path, "").split("\n"))
        if (_plain(name) == wanted if calls else _plain(name) in wanted)
    ]
    return max(found, key=lambda one: len(one[0]), default=None)


def _functions(path: str, lines: list[str]) -> Iterator[tuple[str, Excerpt]]:
    """Each function, as far as the lines are indented under it."""
    for index, line in enumerate(lines):
        if opened := _OPENS.match(line[:400]):
            body = [line]
            for later in lines[index + 1 : index + _MOST_LINES]:
                is_outside = later.strip(" \t{") and _indent(later) <= _indent(line)
                if not is_outside or later.lstrip().startswith(("}", ")")):
                    body.append(later)
                if is_outside and not later.lstrip().startswith(")"):
                    break
            yield opened[1], Excerpt(path, index + 1, "\n".join(body).rstrip().split("\n"))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _plain(name: str) -> str:
    return re.sub(r"[_ ]", "", name).casefold()
