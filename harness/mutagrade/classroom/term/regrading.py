"""Bring each run of a term up to date from what its folder remembers."""

from collections.abc import Iterator
from pathlib import Path

from mutagrade.classroom.handins.collect import collect_again
from mutagrade.classroom.opening import open_folder, read_folder
from mutagrade.classroom.output.summary import RunSummary
from mutagrade.classroom.request import Request
from mutagrade.classroom.run import Display, grade_class
from mutagrade.classroom.term.settings import Term
from mutagrade.course.load import find_course, load_assignment
from mutagrade.course.model import Assignment
from mutagrade.errors import UsageError


def regrade(
    term: Term, display: Display, *, fetch: bool, jobs: int | None, unconfined: bool
) -> Iterator[tuple[Path, RunSummary]]:
    """Every course is loaded before anything is graded. With `fetch`, clones are collected again first."""
    assignments: dict[int, Assignment] = {}
    for index, item in enumerate(term.assignment):
        with term.at("assignment", index, "run"):
            if item.run:
                assignments[index] = _assignment(term.path(item.run), display)
    fetched: set[Path] = set()
    for index, assignment in assignments.items():
        item = term.assignment[index]
        out = term.path(item.run)
        display.notice(f"Grading {out}")
        with term.at("assignment", index, "run"):
            with open_folder(out, display.notice) as folder:
                folder.settings.late_days = term.late_days if item.late_days else 0
                folder.save_settings()
            # One repository may serve several assignments.
            for place in {place.path for place in folder.settings.places if fetch} - fetched:
                collect_again(place, display.notice)
                fetched.add(place)
            summary = grade_class(assignment, Request(out=out, jobs=jobs, unconfined=unconfined), display)
        yield out, summary


def _assignment(out: Path, display: Display) -> Assignment:
    settings = read_folder(out, display.notice).settings
    if not (settings.course and settings.places):
        raise UsageError(
            f"{out}: does not remember its course and submissions. Run `mutagrade grade` there once."
        )
    return load_assignment(find_course(settings.course), settings.assignment)
