"""Run a suite on the reference. All that decides a test's worth comes from this run, and no student's."""

from contextlib import closing
from dataclasses import replace

from mutagrade.course.parts import SuitePart
from mutagrade.errors import CourseError, Stopped
from mutagrade.grading.grader import Grader, remembered
from mutagrade.grading.runs.time_limits import Patience, longest_run
from mutagrade.grading.runs.trials import Trial, nothing_ran
from mutagrade.grading.suites.catalogue import SuiteTest, catalogue, notes, unknown_keys
from mutagrade.grading.suites.files import suite_sources, with_suite
from mutagrade.grading.suites.recorded import recorded
from mutagrade.grading.versions import version_project
from mutagrade.languages.protocol import Labels, RunOptions
from mutagrade.languages.registry import LANGUAGES
from mutagrade.languages.source.model import Source


@remembered
def suite_tests(grader: Grader, part_id: str, language: str) -> tuple[SuiteTest, ...]:
    """The tests that pass on the reference, in the order of a report. Raises CourseError."""
    if grader.assignment.kit:
        return recorded(grader.assignment, part_id, language)[0]
    part, trial = _part(grader, part_id), on_reference(grader, part_id, language)
    if any(unknown_keys(part, [trial])):
        trials = [on_reference(grader, part_id, each) for each in part.languages]
        for complaint in unknown_keys(part, trials):
            raise CourseError(f"{grader.assignment.folder / 'assignment.toml'}: tests: {complaint}")
    return catalogue(part, trial, _where(grader, part, language))


def suite_notes(grader: Grader, part_id: str, language: str) -> list[str]:
    """Sentences for the instructor, on what the suite asks for and does not get."""
    return list(notes(suite_tests(grader, part_id, language), on_reference(grader, part_id, language).labels))


@remembered
def on_reference(grader: Grader, part_id: str, language: str) -> Trial:
    """Raises CourseError unless the suite builds and passes."""
    assignment, part = grader.assignment, _part(grader, part_id)
    if assignment.kit:
        return recorded(assignment, part_id, language)[1]
    where = _where(grader, part, language)
    sources = suite_sources(assignment, part, language)
    if not sources:
        raise CourseError(f"{where}: the suite lists no source file")
    try:
        build = grader.build(with_suite(version_project(assignment, language), assignment, part), suite=True)
    except Stopped as stop:
        faults = "".join(f"\n{fault.file}:{fault.line}: {fault.message}" for fault in stop.diagnostics)
        raise CourseError(f"{where}: does not build with the reference.{faults or f' {stop}'}") from None
    options = RunOptions(selectors=True, guard=(), processes=part.limits.processes > 0)
    with closing(grader.session(build, part.limits)) as session:
        trial = Patience(session).run(options, seconds=longest_run(part.limits))
    if trial.accident or trial.failed or trial.errors or not trial.passed:
        failed = "; ".join(f"{name}: {message}" for name, message in trial.failed.items())
        cause = trial.accident or failed or nothing_ran(trial)
        raise CourseError(f"{where}: does not pass on the reference: {cause}")
    files = [Source(path=path, name=path.rpartition("/")[2], text=text) for path, text in sources.items()]
    labels = {
        test: replace(each, file=each.file or _file_of(each, files, language))
        for test, each in trial.labels.items()
    }
    return replace(trial, labels=labels)


def _file_of(labels: Labels, files: list[Source], language: str) -> str:
    """The file that declares a test's class. Of several, the one whose path is most like the class's name."""
    steps = labels.owner.partition("$")[0].split(".")
    holders = [file.path for file in files if steps[-1] in LANGUAGES[language].syntax.classes(file)]
    return max(holders, key=lambda path: len({*steps} & {*path.replace(".", "/").split("/")}), default="")


def _part(grader: Grader, part_id: str) -> SuitePart:
    return next(part for part in grader.assignment.parts_of(SuitePart) if part.id == part_id)


def _where(grader: Grader, part: SuitePart, language: str) -> str:
    return str(grader.assignment.folder / part.languages[language].suite[0])
