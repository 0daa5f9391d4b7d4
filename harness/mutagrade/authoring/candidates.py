"""Small mechanical changes to the Python reference, each with an id that outlives moved lines."""

import ast
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from mutagrade.authoring.mutmut_bridge import mutated
from mutagrade.course.model import Edit
from mutagrade.storage import digest


@dataclass(frozen=True, kw_only=True)
class Candidate:
    """One change. `before` and `after` are the lines that differ, each run together as one."""

    id: str
    path: str
    line: int
    function: str
    before: str
    after: str
    source: str
    edit: Edit


def candidates(path: str, source: str) -> Iterator[Candidate]:
    """The distinct changes to one file, but for those that only reword an exception."""
    tree = ast.parse(source)
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)]
    lines = source.splitlines(keepends=True)
    messages = _messages(tree)
    seen, repeats = {source}, Counter[str]()
    for changed in mutated(path, source):
        if changed in seen:
            continue
        seen.add(changed)
        start, end, new = _difference(lines, changed.splitlines(keepends=True))
        if not messages.isdisjoint(range(start + 1, end + 1)) and _only_rewords(source, changed):
            continue
        around = [node.name for node in functions if node.lineno <= start + 1 <= (node.end_lineno or 0)]
        function = around[-1] if around else PurePosixPath(path).stem
        before, after = (" ".join("".join(text).split()) for text in (lines[start:end], new))
        key = digest(path, function, before, after)
        repeats[key] += 1
        yield Candidate(
            id=f"{function.strip('_')}-{digest(key, str(repeats[key]))[:6]}",
            path=path,
            line=start + 1,
            function=function,
            before=before,
            after=after,
            source=changed,
            edit=_edit(f"python/{path}", lines, range(start, end), "".join(new)),
        )


def _difference(old: list[str], new: list[str]) -> tuple[int, int, list[str]]:
    """Where the differing lines of `old` start and end, and what stands in their place."""
    shorter = min(len(old), len(new))
    head = next((index for index in range(shorter) if old[index] != new[index]), shorter)
    tail = next((n for n in range(shorter - head) if old[-1 - n] != new[-1 - n]), shorter - head)
    return head, len(old) - tail, new[head : len(new) - tail]


def _edit(file: str, lines: list[str], span: range, new: str) -> Edit:
    """An edit of these lines, with as many around them as it takes to match only once."""
    source, reach = "".join(lines), 0
    while True:
        above = "".join(lines[max(0, span.start - reach) : span.start])
        below = "".join(lines[span.stop : span.stop + reach])
        find = above + "".join(lines[span.start : span.stop]) + below
        if source.count(find) == 1 and source.find(find) == source.rfind(find):
            return Edit(file=file, find=find, replace=above + new + below)
        reach += 1


def _raises(tree: ast.AST) -> list[ast.Call]:
    raised = (node.exc for node in ast.walk(tree) if isinstance(node, ast.Raise))
    return [call for call in raised if isinstance(call, ast.Call)]


def _messages(tree: ast.AST) -> set[int]:
    return {line for call in _raises(tree) for line in range(call.lineno, (call.end_lineno or 0) + 1)}


def _only_rewords(source: str, changed: str) -> bool:
    """Exceptions are compared by type, so their arguments are not behaviour."""
    try:
        trees = [ast.parse(source), ast.parse(changed)]
    except SyntaxError:
        return False
    for call in (*_raises(trees[0]), *_raises(trees[1])):
        call.args, call.keywords = [], []
    return ast.dump(trees[0]) == ast.dump(trees[1])
