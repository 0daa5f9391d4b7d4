"""The term's pages: one for each student, and the staff's, which plots everybody across the term."""

import statistics
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mutagrade.classroom.term.settings import Term
from mutagrade.classroom.term.totals import Column, Mark, TermResult
from mutagrade.reports import templating, wording

# A browser lays out this many rows at once. The others are in the file, for searching and sorting.
_PAGE_ROWS = 50
# More lines than this, on the class's plot, hide each other.
_MOST_LINES = 300


class Point(NamedTuple):
    """A place on a plot, in percent of its width and of its height from the top."""

    x: float
    y: float
    is_missing: bool = False


def page_name(stem: str) -> str:
    return f"pages/{stem}.html"


def student_page(term: Term, columns: Sequence[Column], one: TermResult) -> str:
    """It has nothing about anybody else."""
    return _render("student.html", term, columns, one=one, remarks=_remarks)


def staff_page(
    term: Term, columns: Sequence[Column], students: Sequence[TermResult], stems: Mapping[str, str]
) -> str:
    marks = {
        c.name: sorted(one.percents[c.name] for one in students if c.name in one.percents) for c in columns
    }
    # Each assignment's lower quartile, median and upper quartile.
    quartiles = {
        name: statistics.quantiles(each * 2, method="inclusive") for name, each in marks.items() if each
    }
    low, middle, high = (
        _points(columns, {name: each[n] for name, each in quartiles.items()}) for n in range(3)
    )
    totals = [one.total.so_far for one in students if one.total.so_far is not None]
    behind = sorted((one for one in students if one.concerns), key=lambda one: one.total.so_far or 0)
    return _render(
        "staff.html",
        term,
        columns,
        students=students,
        behind=behind,
        plotted=students[:: len(students) // _MOST_LINES + 1],
        band=[*high, *reversed(low)],
        median=middle,
        median_total=statistics.median(totals) if totals else None,
        pages={student: page_name(stem) for student, stem in stems.items()},
        page_rows=_PAGE_ROWS,
    )


def _render(template: str, term: Term, columns: Sequence[Column], **values: object) -> str:
    return templating.render(
        template,
        package=__package__,
        term=term,
        columns=columns,
        whole=sum(group.weight for group in term.groups.values()),
        points=lambda one: _points(columns, one.percents, one.marks),
        path=lambda points: " ".join(f"{point.x:g},{point.y:g}" for point in points),
        percent=lambda value: "" if value is None else f"{wording.number(value)}%",
        **values,
    )


def _points(
    columns: Sequence[Column], percents: Mapping[str, float], marks: Mapping[str, Mark] | None = None
) -> list[Point]:
    """Each assignment has a strip of the plot. Extra credit is drawn at the top."""
    return [
        Point(
            round(100 * (index + 0.5) / len(columns), 1),
            round(100 - min(percents[column.name], 100), 1),
            marks is not None and marks[column.name].state == "missing",
        )
        for index, column in enumerate(columns)
        if column.name in percents
    ]


def _remarks(one: TermResult, column: Column) -> Iterator[str]:
    """What a student is told beside a mark."""
    mark = one.marks[column.name]
    if mark.state != "marked":
        yield {
            "missing": "Nothing handed in",
            "pending": "Not marked yet",
            "not due": "Not due yet",
            "excused": "Excused",
        }[mark.state]
    if mark.days_late:
        taken = f": {wording.number(mark.late_penalty)} taken off" if mark.late_penalty else ""
        yield wording.lateness(mark.days_late, mark.late_days_used) + taken
    if column.name in one.dropped:
        yield "Dropped, as one of your lowest"
