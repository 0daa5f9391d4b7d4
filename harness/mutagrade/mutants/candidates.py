"""Small mechanical changes to a reference, each with an id that outlives moved lines."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from mutagrade.course.model import Edit
from mutagrade.mutants.languages import mutator_for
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


def candidates(language: str, path: str, source: str, *, further: bool = False) -> Iterator[Candidate]:
    """The distinct changes to one file of the reference: the usual ones, or else the `further` ones."""
    mutator = mutator_for(language)
    if mutator is None:
        return
    functions = mutator.functions(source)
    lines = source.splitlines(keepends=True)
    seen, repeats = {source}, Counter[str]()
    for changed in mutator.further_changes(source) if further else mutator.changes(path, source):
        if changed in seen:
            continue
        seen.add(changed)
        start, end, new = _difference(lines, changed.splitlines(keepends=True))
        around = [each.name for each in functions if each.first_line <= start + 1 <= each.last_line]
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
            edit=unique_edit(f"{language}/{path}", lines, range(start, end), "".join(new)),
        )


def _difference(old: list[str], new: list[str]) -> tuple[int, int, list[str]]:
    """Where the differing lines of `old` start and end, and what stands in their place."""
    shorter = min(len(old), len(new))
    head = next((index for index in range(shorter) if old[index] != new[index]), shorter)
    tail = next((n for n in range(shorter - head) if old[-1 - n] != new[-1 - n]), shorter - head)
    return head, len(old) - tail, new[head : len(new) - tail]


def unique_edit(file: str, lines: list[str], span: range, new: str) -> Edit:
    """An edit of these lines, with as many around them as it takes to match only once."""
    source, reach = "".join(lines), 0
    while True:
        above = "".join(lines[max(0, span.start - reach) : span.start])
        below = "".join(lines[span.stop : span.stop + reach])
        find = above + "".join(lines[span.start : span.stop]) + below
        if source.count(find) == 1 and source.find(find) == source.rfind(find):
            return Edit(file=file, find=find, replace=above + new + below)
        reach += 1
