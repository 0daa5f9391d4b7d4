"""Set two works side by side, so that each line stands opposite the line that it matches."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple

from mutagrade.similarity.languages import tokens_of
from mutagrade.similarity.passages import passages

# The fewest tokens that match wherever they stand. Shorter matches count only between two longer ones.
_SHORTEST = 12
# The fewest tokens that are taken for the starter's when their names or layout have changed.
_SHORTEST_GIVEN = 30


class Line(NamedTuple):
    """A line of a file. Line 0 is the file's heading."""

    path: str
    number: int
    text: str
    matches: bool


Row = tuple[Line | None, Line | None]
# A line of each work by its index. One that has nothing opposite stands beside None.
_Indexes = tuple[int | None, int | None]


class _Work:
    """A work's files as one list of lines and one of tokens."""

    def __init__(self, language: str, files: Mapping[str, str]) -> None:
        self.lines: list[Line] = []
        self.words: list[str] = []
        self.line_of: list[int] = []
        for path, tokens in tokens_of(language, files).items():
            self.words += tokens.words
            self.line_of += [len(self.lines) + number for number in tokens.lines]
            texts = ["", *files[path].rstrip().split("\n")]
            self.lines += [Line(path, number, text, False) for number, text in enumerate(texts)]
        self.bare = ["".join(line.text.split()) if line.number else "\n" for line in self.lines]
        words: list[list[str]] = [[] for _ in self.lines]
        for word, index in zip(self.words, self.line_of, strict=True):
            words[index].append(word)
        self.sizes = list(map(len, words))
        # What a line is compared by: its tokens, or its text if it has none, as a comment has.
        self.keys = [" ".join(some) or text for some, text in zip(words, self.bare, strict=True)]

    def given(self, starter: "_Work") -> set[int]:
        """The lines that came with the starter."""
        ours, theirs = Counter(self.bare), Counter(starter.bare)
        found = {index for index, text in enumerate(self.bare) if ours[text] <= theirs[text]}
        for start, _, size in SequenceMatcher(None, self.bare, starter.bare).get_matching_blocks():
            found.update(range(start, start + size))
        covered: Counter[int] = Counter()
        for start, _, size in passages(self.words, starter.words, _SHORTEST_GIVEN):
            covered.update(self.line_of[start : start + size])
        return found | {index for index, count in covered.items() if count == self.sizes[index]}


def side_by_side(
    language: str, first: Mapping[str, str], second: Mapping[str, str], starter: Mapping[str, str]
) -> list[Row]:
    """Every line of both works once. The first keeps its order, and the second's lines move to meet it."""
    works = left, right = _Work(language, first), _Work(language, second)
    anchors, matched = _anchors(left, right)
    placed = [{row[side] for row in anchors} for side in (0, 1)]
    rows: list[_Indexes] = []
    for anchor in [(-1, -1), *anchors]:
        rows += [] if anchor == (-1, -1) else [anchor]
        gaps = [_gap(anchor[side], placed[side], len(works[side].lines)) for side in (0, 1)]
        for here, there, is_equal in _diff(left, right, *gaps):
            rows.append((here, there))
            if is_equal:
                matched[0].add(here)
                matched[1].add(there)
    given = _Work(language, starter)
    shaded = [matched[side] - works[side].given(given) for side in (0, 1)]

    def line(side: int, index: int | None) -> Line | None:
        if index is None:
            return None
        found = works[side].lines[index]
        return found._replace(matches=index in shaded[side] and bool(found.text.strip(" \t\r{}")))

    return [(line(0, here), line(1, there)) for here, there in rows]


def _anchors(left: _Work, right: _Work) -> tuple[list[_Indexes], list[set[int | None]]]:
    """The rows of the lines that are mostly inside matching passages, and those lines of each work."""
    links = [
        (left.line_of[passage.first + step], right.line_of[passage.second + step])
        for passage in passages(left.words, right.words, _SHORTEST)
        for step in range(passage.length)
    ]
    matched: list[set[int | None]] = [
        {line for line, count in Counter(link[side] for link in links).items() if 2 * count > sizes[line]}
        for side, sizes in enumerate((left.sizes, right.sizes))
    ]
    rows: list[_Indexes] = []
    waiting = [set(lines) for lines in matched]
    for (here, there), count in Counter(links).items():
        # A passage may run a token or two into the next line, which then belongs opposite another.
        if 2 * count <= min(left.sizes[here], right.sizes[there]):
            continue
        row = (here if here in waiting[0] else None, there if there in waiting[1] else None)
        waiting[0].discard(here)
        waiting[1].discard(there)
        if row != (None, None):
            rows.append(row)
    return rows, matched


def _gap(after: int | None, placed: set[int | None], length: int) -> range:
    """The lines that follow a placed one, up to the next that is placed."""
    if after is None:
        return range(0)
    return range(after + 1, next((at for at in range(after + 1, length) if at in placed), length))


def _diff(
    left: _Work, right: _Work, here: Sequence[int], there: Sequence[int]
) -> Iterator[tuple[int | None, int | None, bool]]:
    if not here and not there:
        return
    matcher = SequenceMatcher(None, [left.keys[at] for at in here], [right.keys[at] for at in there])
    for kind, start, end, other_start, other_end in matcher.get_opcodes():
        for one, other in zip_longest(here[start:end], there[other_start:other_end]):
            yield one, other, kind == "equal"
