"""The staff dashboard: one HTML file that works offline, and can be read with scripts turned off."""

import statistics
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from urllib.parse import quote

from mutagrade.reports import causes, templating, wording
from mutagrade.reports.dashboard import insights
from mutagrade.reports.standing import ClassRow
from mutagrade.results import Report, Result, Verdict

# A browser lays out this many rows at once. The others are in the file, for searching and sorting.
_PAGE_ROWS = 50


def render(
    title: str,
    rows: Sequence[ClassRow],
    *,
    absent: Sequence[str] = (),
    unmatched: Sequence[str] = (),
    similar: int | None = None,
    report_of: Callable[[str], Report | None] = lambda student: None,
) -> str:
    """`absent` names the students who handed in nothing, and `unmatched` the files that match nobody.

    `similar` counts the pairs in similarity.html, if there is one. `report_of` reads a student's report,
    for a sample of a failure.
    """
    spread = insights.spread(rows)
    attention = insights.needs_a_person(rows)
    return templating.render(
        "dashboard.html",
        title=title,
        rows=rows,
        absent=absent,
        unmatched=unmatched,
        similar=similar,
        parts={part.id: part.max_score for row in rows for part in row.parts},
        top=max((row.max_score for row in rows), default=0),
        spread=spread,
        unsettled=sum(row.total is None for row in rows),
        mean=statistics.fmean(spread.scores) if spread.scores else None,
        median=statistics.median(spread.scores) if spread.scores else None,
        bins=insights.distribution(spread.scores, spread.top),
        attention=attention,
        pending=insights.pending_marks(rows),
        sample=partial(_sample, rows, _losses(rows), lru_cache(maxsize=32)(report_of)),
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


def _losses(rows: Sequence[ClassRow]) -> list[int]:
    return [sum(len(p.failed) + sum(not bug[3] for bug in p.bugs) for p in row.parts) for row in rows]


def _sample(
    rows: Sequence[ClassRow],
    losses: Sequence[int],
    report_of: Callable[[str], Report | None],
    entry: insights.Difficulty,
) -> tuple[ClassRow, Result | None]:
    """The failure of the student with the fewest others, as it is the least likely to be a side effect."""
    row = rows[min(entry.losers, key=losses.__getitem__)]
    report = report_of(row.student)
    results = (r for part in (report.parts if report else ()) if part.id == entry.part for r in part.results)
    return row, next((r for r in results if r.name == entry.name and r.verdict is not Verdict.PASSED), None)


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
    stopped = (part for part in row.parts if not part.by_staff and wording.state(Verdict(part.verdict)))
    notes = [
        f"{causes.named([part.id for part in parts])}: {wording.state(Verdict(parts[0].verdict))}"
        for parts in causes.grouped(stopped, lambda part: part.verdict).values()
    ]
    return "; ".join([*notes, *(["later commits ignored"] if row.ignored_commits else [])])
