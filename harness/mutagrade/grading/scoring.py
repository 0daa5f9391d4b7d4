"""From a part's results to its points. Pure, so that waivers can be applied without running anything."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from mutagrade.course.parts import Part
from mutagrade.results import Alternative, PartReport, Result, Verdict, tidy
from mutagrade.text import counted

_ACCIDENTS = (Verdict.TIMEOUT, Verdict.CRASHED, Verdict.OVER_LIMIT, Verdict.BAD_OUTPUT)
_UNCONFIRMED = "This test passed, but the pass could not be confirmed."
_STAFF_LOOK = (
    "Some results could not be confirmed, so staff will look at this part. You have lost nothing yet."
)


def points(part: Part, results: Sequence[Result]) -> float:
    """Between 0 and the part's points with any bonus, and never lower for a result with more credit."""
    failed = _failed_groups(results)
    results = [
        replace(each, credit=0, bonus=0) if failed.intersection(each.needs) else each for each in results
    ]
    earned = math.fsum(result.weight * result.credit for result in results)
    total = math.fsum(result.weight for result in results)
    if part.scale.thresholds:
        reached = (step.points for step in part.scale.thresholds if earned >= step.caught - 1e-9)
        return tidy(max(reached, default=0))
    if total == 0:
        return 0
    share = min(1, earned / min(total, part.scale.ceiling or total))
    share = (share - part.scale.chance) / (1 - part.scale.chance)
    # A bonus needs a pass, and a waiver takes a deduction away.
    share += math.fsum(each.bonus for each in results if (each.bonus > 0) == (each.credit == 1)) / total
    penalties = sum(result.charge for result in results)
    return tidy(max(0, part.points * share - penalties))


def scored(part: Part, results: Sequence[Result], message: str = "") -> PartReport:
    """The part's report for these results. One result without a score leaves the part without one."""
    report = replace(stopped(part, Verdict.FAILED, message), results=tuple(results))
    unscored_results = [result for result in results if not result.verdict.is_scored]
    if unscored_results and all(result.claimed is not None for result in unscored_results):
        return _disputed(part, report)
    for verdict in (Verdict.ERROR, Verdict.PENDING):
        if unscored := next((result for result in results if result.verdict is verdict), None):
            return replace(report, verdict=verdict, score=None, message=unscored.message)
    score = points(part, results)
    report = replace(report, message=" ".join(filter(None, (message, *_forfeits(results)))))
    if score > 0:
        verdict = Verdict.PASSED if score >= tidy(part.points) else Verdict.PARTIAL
        return replace(report, verdict=verdict, score=score)
    # A zero takes the name of its commonest cause.
    ran = (r.verdict for r in results if r.verdict is not Verdict.SKIPPED and r.kind != "bug")
    commonest = Counter(ran).most_common(1)
    if commonest and commonest[0][0] in (*_ACCIDENTS, Verdict.MISSING):
        return replace(report, verdict=commonest[0][0])
    return report


def _failed_groups(results: Sequence[Result]) -> set[str]:
    """A result that does not count fails its own groups too, so one prerequisite may have another."""
    failed = {group for result in results if result.credit < 1 for group in result.groups}
    while (
        more := {group for each in results if failed.intersection(each.needs) for group in each.groups}
        - failed
    ):
        failed |= more
    return failed


def _forfeits(results: Sequence[Result]) -> Iterator[str]:
    """Why tests that passed have earned nothing."""
    for group in sorted(_failed_groups(results)):
        if lost := [
            result for result in results if result.credit and result.weight and group in result.needs
        ]:
            tests, earn = counted(len(lost), "test"), "earns" if len(lost) == 1 else "earn"
            if all(group in result.groups for result in lost):
                yield f"{group} is all or nothing, so the {tests} that you passed in it {earn} nothing yet."
            else:
                yield f"{group} must pass first, so {tests} that you passed {earn} nothing yet."


def unconfirmed(claim: Result, believed: Result, message: str = _UNCONFIRMED) -> Result:
    """A test's result that waits for a person to choose between these two. Put the evidence in `review`."""
    return replace(
        believed,
        verdict=Verdict.PENDING,
        claimed=claim.credit,
        claimed_bonus=claim.bonus,
        message=message,
    )


def _disputed(part: Part, report: PartReport) -> PartReport:
    """Pending, with both marks. Where they are the same, there is nothing for a person to decide."""
    accepted = scored(part, [_decided(result, counts=True) for result in report.results])
    refused = scored(part, [_decided(result, counts=False) for result in report.results])
    if accepted.score == refused.score:
        return replace(accepted, message=report.message or accepted.message)
    alternatives = (
        Alternative(label="Count the unconfirmed passes", score=accepted.score or 0),
        Alternative(label="Count only the confirmed passes", score=refused.score or 0),
    )
    return replace(
        report, verdict=Verdict.PENDING, score=None, message=_STAFF_LOOK, alternatives=alternatives
    )


def _decided(result: Result, *, counts: bool) -> Result:
    if result.claimed is None:
        return result
    credit, bonus = (result.claimed, result.claimed_bonus) if counts else (result.credit, result.bonus)
    verdict = Verdict.PASSED if credit == 1 else Verdict.PARTIAL if credit else Verdict.FAILED
    return replace(
        result, verdict=verdict, credit=credit, bonus=bonus, claimed=None, claimed_bonus=0, message=""
    )


def stopped(part: Part, verdict: Verdict, message: str) -> PartReport:
    """The report of a part that earned nothing, or that has no score."""
    score = 0 if verdict.is_scored else None
    return PartReport(
        id=part.id,
        kind=part.kind,
        verdict=verdict,
        score=score,
        max_score=tidy(part.points),
        message=message,
        extra_credit=part.extra_credit,
    )
