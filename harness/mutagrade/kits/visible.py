"""Decide what a kit can mark, and take the visible checks with the answers that they ask for."""

import posixpath
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pytest

from mutagrade.checks.collection import Check, FunctionCheck
from mutagrade.checks.sides import Remembered
from mutagrade.course.load import read_tree
from mutagrade.course.model import Assignment
from mutagrade.course.parts import ChecksPart, Part, SuitePart
from mutagrade.errors import CourseError, Stopped
from mutagrade.grading.grader import Grader
from mutagrade.grading.versions import standard
from mutagrade.grading.workbench import Workbench
from mutagrade.intake.pool import originals_of
from mutagrade.intake.read import submission_from
from mutagrade.intake.select import select
from mutagrade.kinds.base import MARKED_LATER
from mutagrade.kinds.checks.kind import ALL_HIDDEN
from mutagrade.kinds.checks.marking import CheckMarker
from mutagrade.kinds.registry import kind_of
from mutagrade.kits.cases import case_folders, files_of_cases
from mutagrade.kits.suites import KitSuite, files_of_suites, kit_suites
from mutagrade.languages.source.stripping import Place, strings_in, strip
from mutagrade.languages.values import as_data
from mutagrade.results import Verdict
from mutagrade.text import decode

_NOT_DATA = ("starter", "adapter", "suite", "assignment.toml", "README.md")


@dataclass(frozen=True, kw_only=True)
class Visible:
    """The part of an assignment's marking that goes into a kit. The tables are by part id."""

    checks: Sequence[Check]
    # By part id and language.
    suites: Mapping[tuple[str, str], KitSuite]
    hidden: Mapping[str, int]
    withheld: Mapping[str, str]
    # The stripped modules, the data files that they name and the cases, by their paths in the assignment.
    files: Mapping[str, bytes]
    # Strings that only the code left behind has, such as the names of its settings.
    private_strings: frozenset[str]


def visible(grader: Grader, *, practice: bool) -> Visible:
    assignment, every = grader.assignment, grader.checks
    reasons = {part.id: _why_withheld(grader, part, practice) for part in assignment.parts}
    # Visible checks that carry no marks are run even where the kit has no mark to give.
    runnable = {part for part, reason in reasons.items() if reason in ("", ALL_HIDDEN)}
    shown = [check for check in every if not check.marking.hidden and check.marking.part in runnable]
    left = [check for check in every if check not in shown]
    _refuse_entangled(shown, left)

    tree = read_tree(assignment.folder)
    modules = {
        path.removesuffix(".py"): decode(data)
        for path, data in tree.items()
        if path.endswith(".py") and "/" not in path and path != "game.py"
    }
    methods = [(check.path.stem, _top_name(check), check.function) for check in _functions(left)]
    kept = strip(modules, (root for check in _functions(shown) for root in _roots(check)), methods)
    strings = strings_in(kept.values())
    data = _named_data(assignment, tree, strings)
    suites = kit_suites(grader, [part for part in assignment.parts_of(SuitePart) if not reasons[part.id]])
    data |= files_of_cases(assignment, shown) | files_of_suites(grader, suites)
    hidden = Counter(check.marking.part for check in left if not reasons[check.marking.part])
    for (part_id, _), suite in suites.items():
        hidden |= Counter({part_id: suite.hidden})
    return Visible(
        checks=shown,
        suites=suites,
        hidden=hidden,
        withheld={part: reason for part, reason in reasons.items() if reason},
        files=data | {f"{name}.py": text.encode() for name, text in kept.items()},
        private_strings=frozenset(strings_in(modules.values()) - strings),
    )


def _named_data(
    assignment: Assignment, tree: Mapping[str, bytes], strings: Iterable[str]
) -> dict[str, bytes]:
    """The data files beside the checks whose names are among these strings."""
    named = {posixpath.basename(text) for text in strings}
    return {
        path: content
        for path, content in tree.items()
        if posixpath.basename(path) in named
        and not path.endswith(".py")
        and not path.startswith(case_folders(assignment))
        and path.partition("/")[0] not in (*_NOT_DATA, *assignment.languages)
    }


def from_the_reference(assignment: Assignment, part: Part) -> list[str]:
    """The files that the part supplies and the starter lacks. Any of them may be a solution."""
    return [
        name
        for language, wanted in part.languages.items()
        for name in (*wanted.provide, *wanted.replace)
        if not originals_of(assignment, language).handed_out(name)
    ]


def _why_withheld(grader: Grader, part: Part, practice: bool) -> str:
    assignment = grader.assignment
    tested = assignment.part(part.tested_part or part.id)
    if from_the_reference(assignment, part) or from_the_reference(assignment, tested):
        return f"This part needs a file of the instructor's that is not in the kit. {MARKED_LATER}"
    return kind_of(part).why_withheld(grader, part, practice=practice)


def _refuse_entangled(shown: Sequence[Check], left: Sequence[Check]) -> None:
    functions = {(check.path, _top_name(check), check.function) for check in _functions(left)}
    hidden = {(check.marking.part, check.function) for check in left}
    for check in _functions(shown):
        where = f"{check.path}: {check.function}"
        if (check.path, _top_name(check), check.function) in functions:
            raise CourseError(f"{where}: only some of its cases may go into a kit. Split it in two.")
        for needed in check.marking.needs:
            if (check.marking.part, needed) in hidden:
                raise CourseError(f"{where}: is visible, but needs {needed}, which is hidden from a kit")


def _functions(checks: Sequence[Check]) -> list[FunctionCheck]:
    return [check for check in checks if isinstance(check, FunctionCheck)]


def _top_name(check: FunctionCheck) -> str:
    """The test's function, or the class that it is in."""
    owners = [node.name for node in check.item.listchain() if isinstance(node, pytest.Class)]
    return owners[0] if owners else check.function


def _roots(check: FunctionCheck) -> Iterator[Place]:
    module = check.path.stem
    yield module, _top_name(check)
    for fixtures in check.item._fixtureinfo.name2fixturedefs.values():
        yield from ((module, fixture.func.__name__) for fixture in fixtures)


def record(grader: Grader, shown: Visible) -> dict[str, dict[str, list[Any]]]:
    """Run the visible checks on the reference, and keep every answer that they ask of it."""
    # A sibling has caches of its own, in which no hidden check can have left an answer.
    fresh = grader.sibling(grader.assignment)
    answers = {}
    for part in grader.assignment.parts_of(ChecksPart):
        if checks := [check for check in shown.checks if check.marking.part == part.id]:
            for language in languages_to_try(grader.assignment, shown):
                _run(fresh, part, language, checks)
            reference = standard(fresh, part.id).reference
            assert isinstance(reference, Remembered)
            answers[part.id] = {key: as_data(values) for key, values in reference.answers.items()}
    return answers


def languages_to_try(assignment: Assignment, shown: Visible) -> list[str]:
    """Checks that never ask for the language make the same calls in each, but each has its own suite."""
    asks = bool(shown.suites) or any(b".language" in data for data in shown.files.values())
    return list(assignment.languages)[: None if asks else 1]


def _run(grader: Grader, part: ChecksPart, language: str, checks: Sequence[Check]) -> None:
    assignment = grader.assignment
    files = {path: text.encode() for path, text in assignment.sources(language).items()}
    workbench = Workbench(grader, seed=0)
    advice = f"Run `mutagrade verify {assignment.name}`."
    try:
        project = select(submission_from("reference", files), assignment, part).project
        marker = CheckMarker(workbench, part, workbench.running(project, part), explain=False)
        for check in checks:
            if (result := marker.mark(check)).verdict is not Verdict.PASSED:
                fault = f"does not pass on the {language} reference. {result.message}".strip()
                raise CourseError(f"{check.path}: {check.function}: {fault} {advice}")
    except Stopped as stop:
        raise CourseError(f"{assignment.folder / language}: {stop} {advice}") from None
    finally:
        workbench.close()
