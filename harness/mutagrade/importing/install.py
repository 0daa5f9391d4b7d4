"""Write a draft into a course, and fill in what only a run of its suite can tell."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from mutagrade.course.load import find_course, load_assignment
from mutagrade.course.parts import SuitePart
from mutagrade.errors import CourseError, UsageError
from mutagrade.grading.grader import Grader
from mutagrade.grading.suites.catalogue import SuiteTest, catalogue, unknown_keys
from mutagrade.grading.suites.outcomes import Outcome
from mutagrade.grading.suites.reference import failures, on_reference
from mutagrade.importing.classroom.suite import weighed_as_on_classroom
from mutagrade.importing.comparing import note_differences
from mutagrade.importing.draft import PART, Draft, Request, drafts
from mutagrade.importing.suite_examples import with_examples_apart
from mutagrade.importing.without_suite import draft_without_suite
from mutagrade.intake.names import listed
from mutagrade.results import Verdict, tidy
from mutagrade.text import counted

# What is added to the limits for a solution that goes over them.
_ROOM = {
    Verdict.TIMEOUT: {"seconds": 6, "hang_budget": 60},
    Verdict.OVER_LIMIT: {"memory_mb": 1024, "disk_mb": 256, "processes": 32},
}


@dataclass(frozen=True)
class _Try:
    """How the solution fared under one draft."""

    draft: Draft
    grader: Grader
    passed: tuple[SuiteTest, ...] = ()
    failed: tuple[Outcome, ...] = ()


@contextmanager
def installed(request: Request, level: str) -> Iterator[tuple[Grader, Draft]]:
    """The assignment, written and measured. Its folder is taken away if the import is cut short."""
    readings = iter([plain]) if (plain := draft_without_suite(request)) else drafts(request)
    first = next(readings)
    folder = request.course / "reference" / request.name
    folder.mkdir(parents=True)
    try:
        _write(folder, first)
        with ExitStack() as stack:
            grader = stack.enter_context(
                Grader(load_assignment(find_course(request.course), request.name), level)
            )
            yield (grader, plain) if plain else _finished(_best(grader, chain([first], readings)), request)
    except BaseException:
        shutil.rmtree(folder)
        raise


def _best(grader: Grader, readings: Iterator[Draft]) -> _Try:
    """The first draft under which the whole suite loads and something passes, or else the best of all."""
    tries: list[_Try] = []
    # Only the first reading's faults are the instructor's to hear of.
    with suppress(UsageError):
        for draft in readings:
            # Other tests are no way round a few that fail.
            if not (draft.has_other_tests and any(each.passed for each in tries)):
                tries.append(_tried(grader, draft))
            if tries[-1].passed and all(outcome.labels.function for outcome in tries[-1].failed):
                break
    return _with_room(max(tries, key=lambda each: (len(each.passed), -len(each.failed))))


def _with_room(plain: _Try) -> _Try:
    room = {key: value for each in plain.failed for key, value in _ROOM.get(each.verdict, {}).items()}
    if room and len((roomy := _tried(plain.grader, replace(plain.draft, limits=room))).passed) > len(
        plain.passed
    ):
        roomy.draft.notes.guessed.append(
            f"The solution fails within the usual limits, so {listed(room)} are raised."
        )
        return roomy
    return plain


def _tried(grader: Grader, draft: Draft) -> _Try:
    _write(grader.assignment.folder, draft)
    grader = _reloaded(grader)
    try:
        outcomes = on_reference(grader, PART, draft.language)
        failed = tuple(outcome for _, outcome in failures(grader, PART, draft.language))
        return _Try(
            draft, grader, catalogue(grader.assignment.parts_of(SuitePart)[0], outcomes, PART), failed
        )
    except CourseError:
        # `verify` reports it. A suite in which nothing passes may still need more room.
        with suppress(CourseError):
            return _Try(draft, grader, (), tuple(each for _, each in failures(grader, PART, draft.language)))
        return _Try(draft, grader)


def _finished(best: _Try, request: Request) -> tuple[Grader, Draft]:
    """The points are those of the tests that pass, so they are right once the others are left out."""
    (draft, passed), notes = with_examples_apart(best.draft, best.passed), best.draft.notes
    if passed and (weighed := weighed_as_on_classroom(draft, passed, request)):
        draft = weighed
    elif points := tidy(sum(test.weight for test in passed)):
        is_even = all(test.weight == 1 for test in passed)
        basis = "one for each test that the solution passes" if is_even else "as the suite weighs its tests"
        if not draft.is_given:
            notes.guessed.append(f"The work is worth {counted(points, 'point')}, {basis}.")
        draft = replace(draft, points=points)
    else:
        notes.guessed.append(f"The tests could not be counted, so the work is worth {draft.points:g} points.")
    _write(best.grader.assignment.folder, draft)
    if passed:
        outcomes = on_reference(best.grader, PART, draft.language)
        for complaint in unknown_keys(best.grader.assignment.parts_of(SuitePart)[0], [outcomes]):
            raise UsageError(f"--leave-out: {complaint}")
        note_differences(best.grader, draft.language, notes)
    return _reloaded(best.grader), draft


def _reloaded(grader: Grader) -> Grader:
    return grader.sibling(load_assignment(grader.assignment.course, grader.assignment.name))


def _write(folder: Path, draft: Draft) -> None:
    """Make the folder hold the draft, and nothing of an earlier one."""
    shutil.rmtree(folder)
    for path, data in {**draft.files, "assignment.toml": draft.settings().encode()}.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
