"""Mark an implementation with the instructor's own suite."""

from collections.abc import Sequence
from dataclasses import replace

from mutagrade.course.parts import SuitePart
from mutagrade.grading.grader import Grader
from mutagrade.grading.scoring import scored, stopped
from mutagrade.grading.suites.catalogue import SuiteTest
from mutagrade.grading.suites.outcomes import Outcome
from mutagrade.grading.suites.partial_runs import PartialRun
from mutagrade.grading.suites.reference import expected
from mutagrade.grading.suites.running import Clock, run_suite
from mutagrade.grading.suites.tree import PlacedWork, ProjectTree, with_work
from mutagrade.intake.names import listed
from mutagrade.results import PartReport, Result, Verdict, tidy


def mark_suite(grader: Grader, part: SuitePart, tree: ProjectTree, work: PlacedWork) -> PartReport:
    """Each test that passes on the reference earns its weight only by being reported as passed.

    Raises Stopped if the work's own faults of compilation leave it nothing.
    """
    reference = expected(grader, part.id, tree.language)
    clock = Clock(part.limits, reference.pace)
    partial = PartialRun(grader, tree, with_work(tree, work))
    outcomes = partial.run(part.limits, lambda session: run_suite(session, clock, skip=reference.skip))
    endings = [partial.outcome(test, outcomes) for test in reference.tests]
    results = [judged(test, ending) for test, ending in zip(reference.tests, endings, strict=True)]
    if partial.build_error and not any(result.credit for result in results):
        partial.build_error.diagnostics = tuple(partial.diagnostics)
        raise partial.build_error
    is_one_cause = not outcomes.tests and endings[0].verdict is not Verdict.MISSING and _are_alike(endings)
    report = stopped(part, endings[0].verdict, endings[0].message) if is_one_cause else scored(part, results)
    # Only a report with hidden results has its output withheld from the student.
    is_secret = is_one_cause and any(test.hidden for test in reference.tests)
    all_passed = all(result.verdict is Verdict.PASSED for result in results)
    return replace(
        report,
        output="" if all_passed or is_secret else outcomes.output,
        diagnostics=tuple(partial.diagnostics),
        warnings=(f"You did not hand in {listed(partial.absent)}.",)
        if partial.absent and not all_passed
        else (),
    )


def _are_alike(endings: Sequence[Outcome]) -> bool:
    return len({(ending.verdict, ending.message) for ending in endings}) == 1


def result_of(test: SuiteTest, verdict: Verdict, message: str = "", *, credit: float = 0) -> Result:
    return Result(
        id=test.id,
        kind="test",
        name=test.name,
        verdict=verdict,
        weight=test.weight,
        credit=credit,
        message=message,
        hidden=test.hidden,
        group=test.group,
    )


def judged(test: SuiteTest, outcome: Outcome) -> Result:
    reason = (test.failure or outcome.message) if outcome.verdict is Verdict.FAILED else outcome.message
    if test.out_of is None or outcome.score is None:
        return result_of(test, outcome.verdict, reason, credit=1 if outcome.passed else 0)
    # As in its own runner, the score that a test has set stands even if the test then fails.
    score = min(max(outcome.score, 0), test.out_of)
    beyond = 0 if test.is_bounded else outcome.score - score
    bonus = beyond * test.weight / test.out_of if test.out_of else beyond
    if score == test.out_of and beyond >= 0:
        message = f"It scored {tidy(beyond)} more than its weight." if beyond else ""
        return replace(result_of(test, Verdict.PASSED, message, credit=1), bonus=bonus)
    message = f"It scored {tidy(score + beyond)} of {tidy(test.out_of)}. {reason}".strip()
    credit = score / test.out_of if score else 0
    return replace(
        result_of(test, Verdict.PARTIAL if score else Verdict.FAILED, message, credit=credit), bonus=bonus
    )
