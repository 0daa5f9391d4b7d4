"""The instructor's own tests, and the code that they test, for the parts that mark students' tests."""

from dataclasses import replace

from mutagrade.course.model import Assignment
from mutagrade.course.parts import ImplementationPart, SuitePart
from mutagrade.grading.grader import Grader, remembered
from mutagrade.grading.suites.tree import suite_folder_data
from mutagrade.grading.versions import version_project
from mutagrade.intake.model import Submission
from mutagrade.intake.pool import originals_of
from mutagrade.intake.scope.layout import is_called
from mutagrade.languages.registry import LANGUAGES


@remembered
def with_model_part(grader: Grader) -> Grader:
    """A grader in which the model tests of an assignment on tests alone are a part, and mark the code."""
    assignment = grader.assignment
    if assignment.model is None:
        return grader
    return grader.sibling(replace(assignment, parts=(assignment.model, *assignment.parts), model=None))


def model_tests(assignment: Assignment, language: str) -> Submission | None:
    """The instructor's suites, as if a student had handed them in."""
    files: dict[str, bytes] = {}
    for part in assignment.with_model(SuitePart):
        wanted = part.languages[language]
        if not wanted.write:
            files |= suite_folder_data(assignment, wanted, LANGUAGES[language].syntax.suffix)
        files |= {path: assignment.files[path] for path in wanted.suite}
    inside = {path.partition("/")[2]: content for path, content in files.items()}
    return Submission(name="the model tests", files=inside) if files else None


def code_under_test(assignment: Assignment, language: str) -> dict[str, str]:
    """The reference's sources that students write or test, with their own helpers, by path."""
    wanted = [part.languages[language] for part in assignment.with_model(ImplementationPart)]
    written = [name for files in wanted for name in files.files]
    supplied = [name for files in wanted for name in (*files.provide, *files.replace)]
    sources = version_project(assignment, language).sources
    return {
        source.path: source.text
        for source in originals_of(assignment, language).reference
        if source.path in sources
        if any(is_called(source, name) for name in written)
        or not any(is_called(source, name) for name in supplied)
    }
