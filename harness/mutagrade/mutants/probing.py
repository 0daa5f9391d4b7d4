"""Run an assignment's checks on the reference or a mutant, as if a student had handed it in."""

from collections.abc import Iterator, Mapping

from mutagrade.checks.sides import Running
from mutagrade.course.model import Mutant
from mutagrade.course.parts import (
    ImplementationPart,
    Limits,
    Part,
    SuitePart,
)
from mutagrade.errors import Stopped
from mutagrade.grading.grader import Grader, remembered
from mutagrade.grading.versions import part_build, version_build
from mutagrade.grading.workbench import Workbench
from mutagrade.intake.model import Selection, Submission
from mutagrade.intake.select import select
from mutagrade.kinds.base import Work
from mutagrade.kinds.checks.marking import CheckMarker
from mutagrade.kinds.suite import Suite
from mutagrade.results import Result


def as_submission(name: str, sources: Mapping[str, str]) -> Submission:
    return Submission(name=name, files={path: text.encode() for path, text in sources.items()}, is_ours=True)


def probe(
    grader: Grader, sources: Mapping[str, str], *, explain: bool = False
) -> Iterator[tuple[Part, Result]]:
    """Each check's result on a version of the reference, as it comes. `explain` shrinks and draws."""
    submission = as_submission("probe", sources)
    workbench = Workbench(grader, seed=0)
    try:
        for part in grader.assignment.parts_of(ImplementationPart):
            yield from ((part, result) for result in _results(workbench, part, submission, explain))
    finally:
        workbench.close()


def probe_mutant(grader: Grader, language: str, mutant: Mutant) -> Iterator[tuple[Part, Result]]:
    """As `probe`, but far quicker: the course's own mutants are already built, and may share a process."""
    workbench = Workbench(grader, seed=0)
    for part in grader.assignment.parts_of(ImplementationPart):
        if isinstance(part, SuitePart):
            submission = as_submission("probe", grader.assignment.sources(language, mutant))
            yield from ((part, result) for result in _results(workbench, part, submission, False))
        else:
            code = _shared_code(grader, language, part.limits)
            code.session.use(part_build(grader, language, part.id, mutant))
            try:
                if not part.program:
                    code.load()
            except Stopped as stop:
                yield part, _unloaded(stop)
                continue
            yield from ((part, result) for result in _marked(workbench, part, code, False))


@remembered
def _shared_code(grader: Grader, language: str, limits: Limits) -> Running:
    return Running(grader.session(version_build(grader, language), limits, role=f"mutants {hash(limits)}"))


def suite_results(workbench: Workbench, part: SuitePart, selection: Selection) -> tuple[Result, ...]:
    """The results of a shared suite. Raises Stopped if none of it can run."""
    report = Suite().mark_code(Work(workbench, Submission(name="probe")), part, selection)
    if not report.results:
        raise Stopped(report.verdict, report.message)
    return report.results


def _results(
    workbench: Workbench, part: ImplementationPart, submission: Submission, explain: bool
) -> Iterator[Result]:
    try:
        selection = select(submission, workbench.assignment, part)
        if isinstance(part, SuitePart):
            yield from suite_results(workbench, part, selection)
            return
        code = workbench.running(selection.project, part)
    except Stopped as stop:
        yield _unloaded(stop)
        return
    yield from _marked(workbench, part, code, explain)


def _marked(workbench: Workbench, part: ImplementationPart, code: Running, explain: bool) -> Iterator[Result]:
    marker = CheckMarker(workbench, part, code, explain=explain)
    return (marker.mark(check) for check in workbench.grader.checks if check.marking.part == part.id)


def _unloaded(stop: Stopped) -> Result:
    return Result(id="", kind="check", name="The code loads", verdict=stop.verdict, message=stop.message)
