"""Take the visible tests of an instructor's suites, with the code and data that they need."""

import posixpath
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from mutagrade.course.model import Assignment
from mutagrade.course.parts import SuitePart
from mutagrade.errors import CourseError
from mutagrade.grading.grader import Grader
from mutagrade.grading.suites.catalogue import SuiteTest
from mutagrade.grading.suites.portions import data_for, visible_sources
from mutagrade.grading.suites.recorded import SUITES, as_file
from mutagrade.grading.suites.reference import expected
from mutagrade.grading.suites.tree import project_tree, suite_folder_data
from mutagrade.languages.registry import LANGUAGES
from mutagrade.languages.source.cutting import Member


@dataclass(frozen=True)
class KitSuite:
    """One part's suite in one language, as a kit has it."""

    tests: Sequence[SuiteTest]
    hidden: int
    # Its sources, and then its data, by their paths in the assignment.
    files: Mapping[str, bytes]


def with_suites_offered(assignment: Assignment) -> Assignment:
    """As if each part that has a suite said `kit = true`."""
    parts = (replace(part, kit=True) if isinstance(part, SuitePart) else part for part in assignment.parts)
    return replace(assignment, parts=tuple(parts))


def _kit_tests(grader: Grader, part: SuitePart, language: str) -> list[SuiteTest]:
    """To a kit, a test that needs a copy of the solution is hidden."""
    suite = expected(grader, part.id, language)
    return [replace(test, hidden=True) if test.key in suite.oracle else test for test in suite.tests]


def tests_by_place(
    grader: Grader, parts: Sequence[SuitePart], language: str
) -> Iterator[tuple[Member, SuiteTest]]:
    cutter = LANGUAGES[language].cutter()
    for part in parts:
        for test in _kit_tests(grader, part, language):
            yield cutter.member(test.file, test.owner, test.function), test


def kit_suites(grader: Grader, parts: Sequence[SuitePart]) -> dict[tuple[str, str], KitSuite]:
    """By part id and language. Parts may share a file, so their suites are cut together."""
    assignment, found = grader.assignment, {}
    for language in assignment.languages if parts else ():
        kept = _sources(grader, parts, language)
        for part in parts:
            own = {path: kept[path] for path in part.languages[language].suite if path in kept}
            tests = _kit_tests(grader, part, language)
            shown = [test for test in tests if not test.hidden]
            files = {path: text.encode() for path, text in own.items()} | _data(grader, part, language, own)
            found[part.id, language] = KitSuite(shown, len(tests) - len(shown), files)
    return found


def _data(grader: Grader, part: SuitePart, language: str, sources: Mapping[str, str]) -> dict[str, bytes]:
    """The data that the visible tests need, and the starter lacks."""
    tree, spoken = project_tree(grader.assignment, part.id, language), LANGUAGES[language]
    if not tree.prefix:
        strings = {text for source in sources.values() for text in spoken.cutter().strings(source)}
        return _named(
            suite_folder_data(grader.assignment, part.languages[language], spoken.syntax.suffix), strings
        )
    inside = {path.removeprefix(tree.prefix): text for path, text in sources.items()}
    return {
        tree.prefix + path: tree.files[path]
        for path in data_for(grader, part.id, language, inside)
        # A build file may hold a password, and only one with the runner's settings is needed.
        if posixpath.basename(path) not in spoken.project_files
        or b"pytest" in tree.files[path]
        or "pytest" in path
    }


def files_of_suites(grader: Grader, suites: Mapping[tuple[str, str], KitSuite]) -> dict[str, bytes]:
    files = {path: data for suite in suites.values() for path, data in suite.files.items()}
    runs = {
        place: replace(expected(grader, *place), tests=tuple(suite.tests)) for place, suite in suites.items()
    }
    return files | {SUITES: as_file(runs)} if runs else {}


def _sources(grader: Grader, parts: Sequence[SuitePart], language: str) -> dict[str, str]:
    assignment = grader.assignment
    places = list(tests_by_place(grader, parts, language))
    shown = {place for place, test in places if not test.hidden}
    hidden = {place for place, test in places if test.hidden}
    for place in sorted(shown & hidden):
        raise CourseError(
            f"{assignment.folder / place.file}: {place.name}: only some of its cases may go into a kit. "
            "Split it in two."
        )
    trees = [project_tree(assignment, part.id, language) for part in parts]
    try:
        return visible_sources(assignment, trees, shown, hidden)
    except ValueError as error:
        raise CourseError(f"{assignment.folder}: the hidden tests cannot be left out, as {error}") from None


def _named(data: Mapping[str, bytes], strings: Collection[str]) -> dict[str, bytes]:
    """The files whose paths end in one of the strings. Naming a folder is not enough."""
    ends = {posixpath.normpath(f"/{text}") for text in strings}
    return {
        path: content
        for path, content in data.items()
        if any(f"/{path}".endswith(end) or end.endswith(path[path.index("/") :]) for end in ends)
    }
