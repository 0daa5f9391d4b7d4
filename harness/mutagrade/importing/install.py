"""Write a draft into a course, and fill in what only a run of its suite can tell."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from mutagrade.course.load import find_course, load_assignment
from mutagrade.grading.grade import grade
from mutagrade.grading.grader import Grader
from mutagrade.importing.draft import Draft, Request
from mutagrade.importing.languages import Notes
from mutagrade.intake.names import listed
from mutagrade.mutants.probing import as_submission
from mutagrade.results import PartReport, Verdict, tidy
from mutagrade.text import counted

# What is tried, one at a time and then together, for a solution that fails within the usual limits.
_ROOM = ({"seconds": 60, "hang_budget": 120}, {"memory_mb": 1024, "disk_mb": 256})


@contextmanager
def written(request: Request, draft: Draft) -> Iterator[Path]:
    """The assignment's new folder, which is taken away again if the import does not run to its end."""
    folder = request.course / "reference" / request.name
    folder.mkdir(parents=True)
    try:
        for path, data in draft.files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(data)
        _write_settings(folder, draft)
        yield folder
    except BaseException:
        shutil.rmtree(folder)
        raise


def measured(grader: Grader, draft: Draft, notes: Notes) -> Grader:
    """Set the limits and the points by the solution's run. Returns a grader for the finished assignment."""
    report = _marked(grader, draft.language)
    for room in (*_ROOM, _ROOM[0] | _ROOM[1]) if _was_stopped(report) else ():
        roomy = replace(draft, limits={**draft.limits, **room})
        other = _rewritten(grader, roomy)
        if (again := _marked(other, draft.language)).results:
            notes.guessed.append(f"The solution fails within the usual limits, so {listed(room)} are raised.")
            grader, draft, report = other, roomy, again
            break
    if points := tidy(sum(result.weight for result in report.results)):
        is_even = all(result.weight == 1 for result in report.results)
        basis = "one for each test" if is_even else "as the suite weighs its tests"
        notes.guessed.append(f"The work is worth {counted(points, 'point')}, {basis}.")
        starter = _marked(grader, f"starter/{draft.language}")
        # Partial credit may differ from run to run, so such a test is allowed in full.
        earned = tidy(sum(result.weight for result in starter.results if result.credit))
        is_notable = earned or starter.verdict is Verdict.BUILD_ERROR
        draft = replace(draft, points=points, starter_points=earned if is_notable else None)
    else:
        notes.guessed.append(f"The tests could not be counted, so the work is worth {draft.points:g} points.")
    return _rewritten(grader, draft)


def _was_stopped(report: PartReport) -> bool:
    """Whether the suite did not pass. More room cannot help code that does not build."""
    return not report.results and "does not build" not in report.message


def _marked(grader: Grader, folder: str) -> PartReport:
    return grade(grader, as_submission(folder, grader.assignment.tree(folder)), confirm=False).parts[0]


def _rewritten(grader: Grader, draft: Draft) -> Grader:
    assignment = grader.assignment
    _write_settings(assignment.folder, draft)
    return grader.sibling(load_assignment(find_course(assignment.course), assignment.name))


def _write_settings(folder: Path, draft: Draft) -> None:
    (folder / "assignment.toml").write_text(draft.settings(), encoding="utf-8", newline="\n")
