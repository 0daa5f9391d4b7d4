"""From raw reports to a student's final marks. Pure: nothing here reads a file or runs any code."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from mutagrade.classroom.policy.case import Case
from mutagrade.classroom.policy.plan import Plan, Version
from mutagrade.classroom.policy.rulings import resolve
from mutagrade.classroom.sheets.marks import Decision
from mutagrade.course.model import Assignment
from mutagrade.course.parts import Part
from mutagrade.grading.scoring import scored, stopped
from mutagrade.reports.standing import Adjustment, Standing
from mutagrade.results import PartReport, Report, Result, Verdict, tidy
from mutagrade.text import counted, duration

_MOST_IGNORED = 30
# These say that the part as a whole earned nothing, whatever its results are.
_BEYOND_WAIVERS = (Verdict.FALSE_ALARM, Verdict.BUILD_ERROR, Verdict.REFUSED)


@dataclass(frozen=True)
class _MarkedVersion:
    """One version of a part: `mark` has waivers in it, and `share` is what lateness takes of that."""

    version: Version
    report: PartReport
    mark: float | None
    days: float | None
    share: float

    @property
    def net(self) -> float:
        return (self.mark or 0) * (1 - self.share)


def settle(assignment: Assignment, case: Case, reports: Mapping[str, Report]) -> tuple[Report, Standing]:
    """The raw report of the versions that count, and the marks after policy. `reports` is by job key."""
    parts = assignment.choose_parts(case.parts)
    # Waivers and days late bear on which version counts, and so come before the work is known.
    decided = resolve(assignment, case.student, case.decisions, case.rulings, dict.fromkeys(case.parts, ""))
    rows, case = case.decisions, replace(case, decisions=tuple(decided.decisions))
    chosen = _choose({part.id: _marked_versions(part, case, reports) for part in parts})
    work = {
        part: reports[one.version.key].inputs.get("submission", "") if one.version.key else ""
        for part, one in chosen.items()
    }
    decided = resolve(assignment, case.student, rows, case.rulings, work)
    report = _combine(assignment, case, chosen, reports)
    given = {d.part: d for d in case.decisions if d.mark is not None and d.part not in decided.unsettled}
    marks = {part: _points(given[part].mark) if part in given else one.mark for part, one in chosen.items()}
    marks |= dict.fromkeys(decided.unsettled - {""})
    penalty = tidy(sum((marks[part] or 0) * outcome.share for part, outcome in chosen.items()))
    total = None if None in marks.values() else tidy(sum(mark or 0 for mark in marks.values()) - penalty)
    # Their work may be among the files that match nobody, so it takes a person to make this a zero.
    if case.plan.absent and all(decision.for_all for decision in given.values()):
        marks, total = dict.fromkeys(marks), None
    if "" in decided.unsettled:
        total = None
    if "" in given:
        total, penalty = _points(given[""].mark), 0
    undecided = total is None and decided.unsettled
    redeemed = None if undecided else _redeemed(assignment, case, total, report.max_score)
    earned = {part: 0 if chosen[part].share == 1 else mark for part, mark in marks.items()}
    ignored = _ignored(case.plan, {outcome.version.commit for outcome in chosen.values()})
    standing = Standing(
        student=case.student,
        name=case.name,
        team=case.team,
        marks=marks,
        total=total,
        days_late=tidy(max(outcome.days or 0 for outcome in chosen.values())),
        late_penalty=penalty,
        band=_band(assignment, earned, total if redeemed is None else redeemed, report.max_score),
        redeemed=redeemed,
        adjustments=tuple(_adjustments(assignment, case, report, given)),
        comment="\n".join(_comments(case.decisions)),
        rubrics=decided.rubrics,
        line_comments=tuple(decided.line_comments),
        waived=tuple(
            (part.id, result.id)
            for part in report.parts
            for result in part.results
            if part.verdict not in _BEYOND_WAIVERS and _waivers(case, part.id, result)
        ),
        work={part: key for part, key in work.items() if key},
        commits={part: one.version.commit for part, one in chosen.items() if one.version.commit},
        ignored_commits=ignored,
        flags=(
            *case.plan.flags,
            *_flags(case, list(chosen.values())),
            *_excuses(case, chosen),
            *decided.flags,
        ),
    )
    return report, standing


def waives(decision: Decision, part: str, result_id: str, name: str) -> bool:
    """Whether the row names this check or bug: by id, by name, by a bug's number, or by its test function."""
    function = result_id.partition("[")[0]
    spellings = (
        result_id,
        function,
        f"test_{result_id}",
        f"test_{function}",
        name,
        name.removeprefix("Bug "),
    )
    return decision.part in ("", part) and decision.waive.casefold() in filter(
        None, map(str.casefold, spellings)
    )


def _points(mark: float | None) -> float | None:
    return None if mark is None else tidy(mark)


def _waivers(case: Case, part: str, result: Result) -> list[Decision]:
    if result.credit == 1:
        return []
    return [decision for decision in case.decisions if waives(decision, part, result.id, result.name)]


def _stated_days(case: Case, part: str) -> float | None:
    # A row's days are about a deadline, and so about every part that has that deadline.
    own = {part_id: part_id for part_id in case.own_deadlines}
    stated = [d for d in case.decisions if d.days_late is not None and own.get(d.part) == own.get(part)]
    return stated[-1].days_late if stated else None


def _admits_newest(case: Case, part: str) -> bool:
    """Whether a person has let the newest commit count. Without a late rule, only 0 days can do that."""
    stated = _stated_days(case, part)
    return stated == 0 or (stated is not None and case.late is not None and not case.late.is_too_late(stated))


def _marked_versions(part: Part, case: Case, reports: Mapping[str, Report]) -> list[_MarkedVersion]:
    stated, admitted = _stated_days(case, part.id), _admits_newest(case, part.id)
    outcomes = []
    versions = [each for each in case.plan.versions.get(part.id, ()) if admitted or not each.needs_excuse]
    by_the_rules = [each for each in versions if not each.needs_excuse]
    for version in versions:
        report = next(found for found in reports[version.key].parts if found.id == part.id)
        # Stated days spare the version that was on time only where the rules let in a later one.
        is_meant = version.days_late != 0 or version is by_the_rules[-1]
        days = stated if stated is not None and is_meant else version.days_late
        share = case.late.share(days) if case.late and days else 0
        outcomes.append(_MarkedVersion(version, report, _waived(part, case, report), days, share))
    if not outcomes:
        report = stopped(part, *case.plan.otherwise)
        outcomes.append(_MarkedVersion(Version(), report, report.score, 0, 0))
    return outcomes


def _waived(part: Part, case: Case, report: PartReport) -> float | None:
    """A waived result counts as passed. Dropping it instead would lower the marks of those who passed it."""
    results = [
        replace(result, verdict=Verdict.PASSED, credit=1) if _waivers(case, part.id, result) else result
        for result in report.results
    ]
    if report.verdict in _BEYOND_WAIVERS or tuple(results) == report.results:
        return report.score
    # Where the results do not account for the mark, something else stopped the part.
    return scored(part, results).score if scored(part, report.results).score == report.score else report.score


def _choose(outcomes: Mapping[str, list[_MarkedVersion]]) -> dict[str, _MarkedVersion]:
    """Choose each part's version: the best late one, unless the one on time scores higher.

    A version with an unknown mark is chosen, so the part stays open, unless the other has full marks.
    """
    chosen = {}
    for part, (first, *rest) in outcomes.items():
        last = max(reversed(rest), key=_promise, default=first)
        if first.mark == first.report.max_score or first.mark is None:
            chosen[part] = first
        else:
            chosen[part] = first if last.mark is not None and first.net > last.net else last
        if first.mark is None and last.mark is not None and last.net >= last.report.max_score:
            chosen[part] = last
    # A person marks the work that the automatic parts were marked on.
    automatic = {one.version.key for one in chosen.values() if one.report.kind != "manual"}
    for part, candidates in outcomes.items():
        for candidate in candidates:
            if candidate.report.kind == "manual" and candidate.version.key in automatic:
                chosen[part] = candidate
    return chosen


def _promise(one: _MarkedVersion) -> tuple[float, bool]:
    """The most that a version can come to, and whether that is certain."""
    return (one.report.max_score * (1 - one.share), False) if one.mark is None else (one.net, True)


def _combine(
    assignment: Assignment, case: Case, chosen: Mapping[str, _MarkedVersion], reports: Mapping[str, Report]
) -> Report:
    used = [reports[key] for key in dict.fromkeys(one.version.key for one in chosen.values()) if key]
    base = used[-1] if used else Report(assignment=assignment.name, student=case.student, parts=())
    commits = {f"commit.{part}": one.version.commit for part, one in chosen.items() if one.version.commit}
    return replace(
        base,
        student=case.student,
        parts=tuple(outcome.report for outcome in chosen.values()),
        repairs=tuple(dict.fromkeys(repair for report in used for repair in report.repairs)),
        inputs=base.inputs | (commits if len(used) > 1 else {}),
    )


def _redeemed(assignment: Assignment, case: Case, total: float | None, out_of: float) -> float | None:
    if case.exam is None or (total is None and not case.plan.absent):
        return None
    return tidy(max(total or 0, case.exam / assignment.policy["redeemable"]["exam_out_of"] * out_of))


def _band(
    assignment: Assignment, marks: Mapping[str, float | None], total: float | None, out_of: float
) -> str:
    """The highest band reached with all those before it. Empty while that depends on an unknown mark."""
    reached = ""
    for band in assignment.policy.get("bands", ()):
        tests = [(marks.get(part), tidy(assignment.part(part).points)) for part in band.get("needs", ())]
        if "min_percent" in band:
            tests.append((total, out_of * band["min_percent"] / 100))
        if any(mark is not None and mark < least - 1e-9 for mark, least in tests):
            return reached or f"Below {band['name']}"
        if any(mark is None for mark, _ in tests):
            return ""
        reached = band["name"]
    return reached


def _ignored(plan: Plan, used: set[str]) -> tuple[str, ...]:
    later = [text for _, text in itertools.takewhile(lambda commit: commit[0] not in used, plan.recent)]
    rest = [f"and {counted(len(later) - _MOST_IGNORED, 'earlier one')}"] if len(later) > _MOST_IGNORED else []
    return (*later[:_MOST_IGNORED], *rest)


def _adjustments(
    assignment: Assignment, case: Case, report: Report, given: Mapping[str, Decision]
) -> Iterator[Adjustment]:
    for part in report.parts:
        for result in part.results if part.verdict not in _BEYOND_WAIVERS else ():
            secret = result.hidden and assignment.release.hidden_checks == "count"
            for waiver in _waivers(case, part.id, result)[-1:]:
                target = f"{part.id}: {'a hidden check' if secret else result.name}"
                yield Adjustment(kind="waiver", target=target, reason=waiver.comment)
        if decision := given.get(part.id):
            kind: Literal["manual", "override"] = "manual" if part.score is None else "override"
            yield Adjustment(
                kind=kind, target=part.id, reason=decision.comment, points=_points(decision.mark)
            )
    if decision := given.get(""):
        yield Adjustment(
            kind="override", target="total", reason=decision.comment, points=_points(decision.mark)
        )
    for part_id, until in case.extensions.items():
        yield Adjustment(kind="extension", target=part_id, reason=f"Due {until}")


def _comments(decisions: Sequence[Decision]) -> Iterator[str]:
    """The staff's comments, apart from those already shown as the reason for an adjustment."""
    for decision in decisions:
        if decision.comment and decision.mark is None and not decision.waive:
            yield f"{decision.part}: {decision.comment}" if decision.part else decision.comment


def _excuses(case: Case, chosen: Mapping[str, _MarkedVersion]) -> Iterator[str]:
    """The newest commit changes with every push, so staff are told which one their excuse lets in."""
    newest = case.plan.newest
    described = dict(case.plan.recent).get(newest, newest[:12])
    if any(one.version.needs_excuse for one in chosen.values()):
        yield f"The newest commit, {described}, counts because the days late were given."
    graded = {part: {each.commit for each in case.plan.versions.get(part, ())} for part in chosen}
    if newest and any(_admits_newest(case, part) and newest not in graded[part] for part in chosen):
        yield f"Commit {described} may now count, but is not graded yet. Run `mutagrade grade` again."


def _flags(case: Case, outcomes: Sequence[_MarkedVersion]) -> Iterator[str]:
    if any(outcome.days is None for outcome in outcomes):
        known = (
            "Marked LATE, but by how much is not known"
            if case.plan.marked_late
            else "The time of submission is not known"
        )
        column = "hours" if case.late and case.late.hourly else "days"
        yield f"{known}, so no late penalty was taken. Give the {column} late in the marks sheet."
    days = max(outcome.days or 0 for outcome in outcomes)
    if days and case.late is None:
        yield f"{duration(days)} late. The assignment sets no penalty, so none was taken."
    elif case.late and case.late.is_too_late(days):
        yield f"{duration(days)} late, which is after the late window, so the late parts earn nothing."
    if case.exam_expected and case.exam is None:
        yield "The exam sheet has no mark for this student, so nothing was redeemed."
