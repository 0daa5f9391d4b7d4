"""The staff dashboard: one HTML file that works offline, and can be read with scripts turned off."""

import statistics
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from mutagrade.reports import insights, templating, wording
from mutagrade.reports.standing import ClassRow
from mutagrade.results import Verdict

# A browser lays out this many rows at once. The others are in the file, for searching and sorting.
_PAGE_ROWS = 50


def render(
    title: str, rows: Sequence[ClassRow], *, absent: Sequence[str] = (), unmatched: Sequence[str] = ()
) -> str:
    """`absent` names the students who handed in nothing, and `unmatched` the files that match nobody."""
    spread = insights.spread(rows)
    attention = insights.needs_a_person(rows) + insights.identical_sources(rows)
    return templating.render(
        "dashboard.html",
        title=title,
        rows=rows,
        absent=absent,
        unmatched=unmatched,
        parts={part.id: part.max_score for row in rows for part in row.parts},
        top=max((row.max_score for row in rows), default=0),
        spread=spread,
        unsettled=sum(row.total is None for row in rows),
        mean=statistics.fmean(spread.scores) if spread.scores else None,
        median=statistics.median(spread.scores) if spread.scores else None,
        bins=insights.distribution(spread.scores, spread.top),
        attention=attention,
        waiting=_tags(attention),
        bugs=insights.hardest_bugs(rows),
        checks=insights.hardest_checks(rows),
        matrices=insights.matrices(rows),
        groups=insights.same_failures(rows),
        page_rows=_PAGE_ROWS,
        link=_link,
        scores=_scores,
        notes=_notes,
    )


def _tags(attention: Iterable[insights.Group]) -> dict[str, set[str]]:
    """The reasons to look at each student. A pending manual mark is not one, as everyone may have it."""
    tags: dict[str, set[str]] = {}
    for group in attention:
        for row in group.rows if group.heading != insights.PENDING else ():
            tags.setdefault(row.student, set()).add(group.heading)
    return tags


def _link(row: ClassRow) -> str:
    """Always a relative address, whatever the path holds."""
    return "./" + quote(row.page, errors="replace")


def _scores(row: ClassRow, part_ids: Iterable[str]) -> list[str]:
    """The total and each part's mark. One that is not known is empty."""
    marks = {part.id: part.score for part in row.parts}
    return [
        "" if score is None else wording.number(score) for score in (row.total, *map(marks.get, part_ids))
    ]


def _notes(row: ClassRow) -> str:
    """The verdicts that a mark alone does not show, except where a person has given the mark."""
    verdicts = [(part, Verdict(part.verdict)) for part in row.parts]
    return "; ".join(
        f"{part.id}: {wording.state(verdict)}"
        for part, verdict in verdicts
        if wording.state(verdict) and (verdict.is_scored or part.score is None)
    )
