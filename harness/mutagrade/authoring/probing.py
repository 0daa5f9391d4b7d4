"""Run an assignment's checks on the reference or a mutant, as if a student had handed it in."""

from collections.abc import Iterator, Mapping

from mutagrade.checks.collection import collect
from mutagrade.course.model import Assignment, Part
from mutagrade.errors import Stopped
from mutagrade.grading.implementation import CheckMarker
from mutagrade.grading.shared_suite import grade_shared_suite
from mutagrade.grading.workbench import Workbench
from mutagrade.intake.model import Submission
from mutagrade.intake.select import select
from mutagrade.languages.project import Project
from mutagrade.results import Result


def as_submission(name: str, sources: Mapping[str, str]) -> Submission:
    return Submission(name=name, files={path: text.encode() for path, text in sources.items()})


def probe(
    assignment: Assignment, sources: Mapping[str, str], *, explain: bool = False
) -> Iterator[tuple[Part, Result]]:
    """Each check's result on a version of the reference, as it comes. `explain` shrinks and draws."""
    submission = as_submission("probe", sources)
    workbench = Workbench(assignment, seed=0)
    try:
        for part in assignment.parts:
            if part.kind == "implementation":
                yield from ((part, result) for result in _results(workbench, part, submission, explain))
    finally:
        workbench.close()


def suite_results(workbench: Workbench, part: Part, project: Project) -> tuple[Result, ...]:
    """The results of a shared suite. Raises Stopped if none of it can run."""
    report = grade_shared_suite(workbench, part, project)
    if not report.results:
        raise Stopped(report.verdict, report.message)
    return report.results


def _results(workbench: Workbench, part: Part, submission: Submission, explain: bool) -> Iterator[Result]:
    try:
        project = select(submission, workbench.assignment, part).project
        if part.shared_process:
            yield from suite_results(workbench, part, project)
            return
        marker = CheckMarker(workbench, part, workbench.running(project, part), explain=explain)
    except Stopped as stop:
        yield Result(id="", kind="check", name="The code loads", verdict=stop.verdict, message=stop.message)
        return
    yield from (
        marker.mark(check) for check in collect(workbench.assignment) if check.marking.part == part.id
    )
