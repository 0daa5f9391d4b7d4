"""The staff's pages: the list of similar work, and each pair side by side."""

from collections.abc import Mapping, Sequence

from mutagrade.classroom.similar.evidence import Entry, Evidence
from mutagrade.reports import templating
from mutagrade.similarity.alignment import Row, side_by_side

# A stretch without a match keeps this many rows at each end. The rest of a long one is folded away.
_CONTEXT = 4
_LEAST_FOLDED = 12


def pair(title: str, parts: Sequence[Evidence]) -> str:
    """The page of two people, with a section for each part in which they are alike."""
    left = parts[0].first.author.name
    sections = []
    for one in parts:
        first, second = (one.first, one.second) if one.first.author.name == left else (one.second, one.first)
        rows = side_by_side(first.code.language, first.code.files, second.code.files, one.starter)
        sections.append((one, _stretches(rows)))
    authors = parts[0].first.author, parts[0].second.author
    return templating.render(
        "pair.html", package=__package__, title=title, authors=authors, sections=sections
    )


def _stretches(rows: Sequence[Row]) -> list[tuple[bool, Sequence[Row]]]:
    """The rows in stretches, each with whether it is folded."""
    kept = [
        at for at, row in enumerate(rows) if any(line and (line.matches or not line.number) for line in row)
    ]
    stretches: list[tuple[bool, Sequence[Row]]] = []
    start = 0
    for before, after in zip(kept, [*kept[1:], len(rows) + _CONTEXT], strict=True):
        low, high = before + 1 + _CONTEXT, after - _CONTEXT
        if high - low >= _LEAST_FOLDED:
            stretches += [(False, rows[start:low]), (True, rows[low:high])]
            start = high
    return [*stretches, (False, rows[start:])]


def index(title: str, entries: Sequence[Entry], paths: Mapping[frozenset[str], str]) -> str:
    """The list. `paths` has the page of each pair of people that has one."""
    return templating.render("pairs.html", package=__package__, title=title, entries=entries, paths=paths)
