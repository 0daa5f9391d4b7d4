"""The staff's pages: the list of similar pairs, and each pair side by side. They hold no script."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from mutagrade.classroom.similar.authors import Author
from mutagrade.classroom.similar.code import Code
from mutagrade.classroom.similar.stored import Match
from mutagrade.similarity.languages import tokens_of
from mutagrade.similarity.passages import joined, passages
from mutagrade.text import counted, printable, shorten

if TYPE_CHECKING:
    from jinja2 import Environment

_MOST_PASSAGES = 100
_LONGEST_LINE = 400


class Side(NamedTuple):
    author: Author
    code: Code


class Evidence(NamedTuple):
    """A similar pair. `counts` says whether a run of tokens adds to its score."""

    part: str
    score: float
    first: Side
    second: Side
    counts: Callable[[int], bool]


class Excerpt(NamedTuple):
    """Lines of one file: each one's number and text, and whether it matches."""

    path: str
    lines: list[tuple[int, str, bool]]


class _Listing:
    """One side's files as a single row of tokens, each of which can be traced to its line."""

    def __init__(self, code: Code) -> None:
        self._texts = {path: text.rstrip().split("\n") for path, text in code.files.items()}
        files = tokens_of(code.language, code.files)
        self.words = [word for tokens in files.values() for word in tokens.words]
        self._places = [(path, line) for path, tokens in files.items() for line in tokens.lines]
        self._matched: set[tuple[str, int]] = set()

    def mark(self, tokens: Iterable[int]) -> list[Excerpt]:
        """Note that these tokens match, and give the lines from the first of them to the last."""
        places = [self._places[token] for token in tokens]
        self._matched.update(places)
        spans = ((path, [line for _, line in group]) for path, group in groupby(places, lambda p: p[0]))
        return [self._excerpt(path, lines[0], lines[-1]) for path, lines in spans]

    def whole(self) -> Iterator[Excerpt]:
        return (self._excerpt(path, 1, len(lines)) for path, lines in self._texts.items())

    def _excerpt(self, path: str, first: int, last: int) -> Excerpt:
        numbered = enumerate(self._texts[path][first - 1 : last], first)
        return Excerpt(
            path, [(n, shorten(s, _LONGEST_LINE), (path, n) in self._matched) for n, s in numbered]
        )


def pair(title: str, evidence: Evidence) -> str:
    left, right = _Listing(evidence.first.code), _Listing(evidence.second.code)
    rows = [
        (left.mark(here), right.mark(there))
        for here, there in joined(passages(left.words, right.words, evidence.counts))
    ]
    return _render(
        "pair.html",
        title=title,
        evidence=evidence,
        passages=rows[:_MOST_PASSAGES],
        found=len(rows),
        whole=(left.whole(), right.whole()),
    )


def index(title: str, matches: Sequence[Match]) -> str:
    return _render("pairs.html", title=title, shown=[m for m in matches if m.page], found=len(matches))


def _render(template: str, **values: object) -> str:
    return printable(_environment().get_template(template).render(values))


@cache
def _environment() -> "Environment":
    from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=ChoiceLoader([PackageLoader(__package__), PackageLoader("mutagrade.reports")]),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["counted"] = counted
    return environment
