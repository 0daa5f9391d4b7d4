"""The staff dashboard: one HTML file that works offline, and can be read with scripts turned off."""

import statistics
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial

from mutagrade.reports import mistakes, templating, wording
from mutagrade.reports.dashboard import insights
from mutagrade.reports.mistakes.excerpts import excerpt
from mutagrade.reports.standing import ClassRow
from mutagrade.results import Report, Result

# A browser lays out this many rows at once. The others are in the file, for searching and sorting.
_PAGE_ROWS = 50
_MOST_RANKED = 60


def render(
    title: str,
    rows: Sequence[ClassRow],
    *,
    absent: Sequence[str] = (),
    unmatched: Sequence[str] = (),
    similar: int | None = None,
    audited: bool = False,
    report_of: Callable[[str], Report | None] = lambda student: None,
    code_of: Callable[[str], Mapping[str, str]] = lambda student: {},
    known: mistakes.Known | None = None,
) -> str:
    """`absent` names the students who handed in nothing, and `unmatched` the files that match nobody.

    `similar` counts the pairs in similarity.html, if there is one. `report_of` reads a student's report,
    as staff have settled it, and `code_of` their files.
    """
    spread = insights.spread(rows)
    attention = insights.needs_a_person(rows)
    reports = (report_of(row.student) if _lost_marks(row) else None for row in rows)
    return templating.render(
        "dashboard.html",
        title=title,
        rows=rows,
        absent=absent,
        unmatched=unmatched,
        similar=similar,
        audited=audited,
        parts={part.id: part.max_score for row in rows for part in row.parts},
        top=max((row.max_score for row in rows), default=0),
        spread=spread,
        unsettled=sum(row.total is None for row in rows),
        mean=statistics.fmean(spread.scores) if spread.scores else None,
        median=statistics.median(spread.scores) if spread.scores else None,
        bins=insights.distribution(spread.scores, spread.top),
        attention=attention,
        pending=insights.pending_marks(rows),
        mistakes=mistakes.ranked(reports, known, lambda index: code_of(rows[index].student)),
        most_ranked=_MOST_RANKED,
        excerpt=lambda mistake: excerpt(mistake.failure, code_of(rows[mistake.sample].student)),
        missed=partial(_missed, rows, lru_cache(maxsize=32)(report_of)),
        waiting={
            row.student for group in attention if group.heading != insights.PENDING for row in group.rows
        },
        bugs=insights.hardest_bugs(rows),
        matrices=insights.matrices(rows),
        page_rows=_PAGE_ROWS,
        scores=_scores,
        notes=insights.notes,
    )


def _lost_marks(row: ClassRow) -> bool:
    return any(part.score is not None and part.score < part.max_score for part in row.parts)


def _missed(
    rows: Sequence[ClassRow], report_of: Callable[[str], Report | None], bug: insights.MissedBug
) -> tuple[ClassRow, Result | None]:
    """The best student who missed a bug, and their result for it."""
    row = max((rows[index] for index in bug.missed_by), key=lambda row: sum(p.score or 0 for p in row.parts))
    report = report_of(row.student)
    results = (r for part in (report.parts if report else ()) if part.id == bug.part for r in part.results)
    return row, next((result for result in results if result.name == bug.name), None)


def _scores(row: ClassRow, part_ids: Iterable[str]) -> list[str]:
    """The total and each part's mark. One that is not known is empty."""
    marks = {part.id: part.score for part in row.parts}
    return [
        "" if score is None else wording.number(score) for score in (row.total, *map(marks.get, part_ids))
    ]
