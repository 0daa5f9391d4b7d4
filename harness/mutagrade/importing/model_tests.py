"""Read a project whose students write tests, so that its solution holds the model ones."""

import posixpath
from dataclasses import replace

from mutagrade.errors import UsageError
from mutagrade.importing.data import is_handout
from mutagrade.importing.folders import Files
from mutagrade.importing.languages import Notes
from mutagrade.importing.roles import is_of_the_suite
from mutagrade.importing.survey import Survey, Tree
from mutagrade.intake.names import listed
from mutagrade.languages.source.model import Source


def with_model_tests(found: Survey, notes: Notes, *, marks_tests: bool, is_given: bool) -> Survey:
    """The project with the solution's tests in place of its own, which students are to complete.

    `is_given` says that students write no code. That is also so if the solution or the starter shows it.
    """
    solution = found.solution
    is_given |= solution is not None and solution.has_only_tests
    if solution and (is_given or marks_tests) and _has_other_tests(solution, found.project):
        found = _with_tests_laid_over(found, solution, notes)
    if is_given and found.solution:
        raise UsageError("The code cannot be given, as the solution has other code than the project.")
    if is_given or (marks_tests and _starter_is_solved(found)):
        return _with_code_given(found, notes)
    return found


def _has_other_tests(solution: Tree, project: Tree) -> bool:
    gist = project.language.syntax.gist
    return not set(map(gist, solution.tests)) <= set(map(gist, project.tests))


def _with_tests_laid_over(found: Survey, solution: Tree, notes: Notes) -> Survey:
    project = found.project
    model = [each for each in solution.sources if solution.has_only_tests or is_of_the_suite(solution, each)]
    notes.guessed.append(f"The solution's tests are the model ones: {listed([each.name for each in model])}.")
    files = {_place(project, source): solution.files[source.path] for source in model}
    whole = replace(project, files=project.without(test.path for test in project.tests).files | files)
    rest = solution.without(source.path for source in model)
    same = {project.language.syntax.gist(source) for source in project.sources}
    is_solved = all(project.language.syntax.gist(source) in same for source in rest.sources)
    return replace(
        found, project=whole, solution=None if is_solved else rest, starter=found.starter or project
    )


def _place(project: Tree, source: Source) -> str:
    """Where a model test would lie: in place of its namesake, or beside the tests that the project has."""
    suite = [each for each in project.sources if is_of_the_suite(project, each)]
    if namesake := next((each for each in suite if each.name == source.name), None):
        return namesake.path
    if "/" in source.path or not suite:
        return source.path
    return posixpath.join(suite[0].folder, source.name)


def _starter_is_solved(found: Survey) -> bool:
    if found.solution or not found.starter:
        return False
    project, gist = found.project, found.project.language.syntax.gist
    code = [source for source in project.reach(project.tests) if not is_of_the_suite(project, source)]
    return bool(code) and set(map(gist, code)) <= set(map(gist, found.starter.sources))


def _with_code_given(found: Survey, notes: Notes) -> Survey:
    """Code in a folder that the tests never reach, such as another grader's settings, is left out."""
    project = found.project
    tops = {source.path.partition("/")[0] for source in project.reach(project.tests)}
    apart = [each.path for each in project.sources if each.folder and each.path.partition("/")[0] not in tops]
    if apart:
        notes.left_out.append(f"Code that the tests never use: {listed(apart)}.")
    project = project.without(apart)
    starter = found.starter.without(apart) if found.starter else replace(project, files=_given(project))
    notes.guessed.append("The code is given, so students write only tests.")
    return replace(found, project=project, starter=starter, is_given=True)


def _given(project: Tree) -> Files:
    """All but the model tests, with what lies in the folders that hold only them."""
    suite = {source.path for source in project.sources if is_of_the_suite(project, source)}
    folders = {source.folder for source in project.tests} - {""}
    folders -= {source.folder for source in project.sources if source.path not in suite}
    return {
        path: data for path, data in project.without([*suite, *folders]).files.items() if not is_handout(path)
    }
