"""From raw reports to a student's final marks. Pure: nothing here reads a file or runs any code."""

import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from mutagrade.classroom.policy import choosing, waivers
from mutagrade.classroom.policy.choosing import Marked
from mutagrade.classroom.policy.resolution import Resolution, SameWork, resolve
from mutagrade.classroom.policy.student import StudentInputs
from mutagrade.classroom.sheets.decisions import EVERYONE, TOTAL, Decision
from mutagrade.course.model import Assignment
from mutagrade.reports.standing import Adjustment, Standing
from mutagrade.results import Report, tidy

_NO_EXAM = "The exam sheet has no mark for this student, so nothing was redeemed."


class Settled(NamedTuple):
    """The raw report of the work that counts, the marks after policy, and what those were worked out from."""

    report: Report
    standing: Standing
    decided: Resolution
    chosen: Mapping[str, Marked]


class _Totals(NamedTuple):
    marks: dict[str, float | None]
    late_penalty: float
    total: float | None


def settle(
    assignment: Assignment,
    inputs: StudentInputs,
    history: Sequence[Decision],
    reports: Mapping[str, Report],
    is_same_work: SameWork = operator.eq,
) -> Settled:
    """`history` has the class's decisions and then the student's. `reports` is by job key."""
    decided = resolve(assignment, inputs.parts, history)
    chosen = choosing.choose(assignment.choose_parts(inputs.parts), inputs, decided, reports)
    report = _combined(assignment, inputs.student, chosen, reports)
    work = _work(chosen, reports)
    decided.hold_outdated_marks(work, is_same_work)
    _hold_for_unclear_waivers(decided, report, chosen)
    waived = waivers.waived(decided.waivers, report.parts)
    marks, penalty, total = _totals(inputs, decided, chosen)
    redeemed = _redeemed(inputs, decided, total, report.max_score)
    earned = {part: 0 if chosen[part].share == 1 else mark for part, mark in marks.items()}
    no_exam = [_NO_EXAM] if inputs.exam_expected and inputs.exam_share is None else []
    standing = Standing(
        student=inputs.student,
        name=inputs.name,
        team=inputs.team,
        marks=marks,
        total=total,
        days_late=tidy(choosing.days_late(chosen)),
        late_days_used=choosing.late_days_used(inputs, chosen),
        late_penalty=penalty,
        band=_band(assignment, earned, total if redeemed is None else redeemed, report.max_score),
        redeemed=redeemed,
        adjustments=tuple(_adjustments(assignment, inputs, decided, report, waived)),
        comment="\n".join(decided.comments),
        rubrics=decided.rubrics,
        line_comments=tuple(decided.line_comments),
        waived=tuple(waived),
        work=work,
        commits={part: one.candidate.commit for part, one in chosen.items() if one.candidate.commit},
        ignored_commits=choosing.ignored_commits(inputs.plan, chosen),
        flags=(
            *inputs.plan.flags,
            *choosing.lateness_flags(inputs, decided, chosen),
            *no_exam,
            *decided.flags,
        ),
    )
    return Settled(report, standing, decided, chosen)


def _work(chosen: Mapping[str, Marked], reports: Mapping[str, Report]) -> dict[str, str]:
    """The digest of what was graded, for each part that has any work."""
    graded = {part: reports[one.candidate.key].inputs for part, one in chosen.items() if one.candidate.key}
    return {part: inputs["submission"] for part, inputs in graded.items() if "submission" in inputs}


def _combined(
    assignment: Assignment, student: str, chosen: Mapping[str, Marked], reports: Mapping[str, Report]
) -> Report:
    """One report, though its parts may be from different commits."""
    used = [reports[key] for key in dict.fromkeys(one.candidate.key for one in chosen.values()) if key]
    base = used[-1] if used else Report(assignment=assignment.name, student=student, parts=())
    commits = {f"commit.{part}": one.candidate.commit for part, one in chosen.items() if one.candidate.commit}
    return replace(
        base,
        student=student,
        parts=tuple(one.report for one in chosen.values()),
        repairs=tuple(dict.fromkeys(repair for report in used for repair in report.repairs)),
        inputs=base.inputs | (commits if len(used) > 1 else {}),
    )


def _hold_for_unclear_waivers(decided: Resolution, report: Report, chosen: Mapping[str, Marked]) -> None:
    """A part that has lost marks waits while one of its waivers names several tests, or one that has gone."""
    at_stake = [
        part.id
        for part in report.parts
        if part.results and part.verdict not in waivers.BEYOND_WAIVERS and part.id not in decided.marks
        if (mark := chosen[part.id].mark) is not None and mark < part.max_score
    ]
    for waiver in decided.waivers:
        found = waivers.fitting(waiver, report.parts)
        named = f"{waiver.by} waived {waiver.key}"
        if len(tests := waivers.tests_among(waiver, found)) > 1:
            parts = [part for part, result in found if result.credit != 1]
            why = f"{named}, which could be {' or '.join(tests[:5])}. Give more of its name."
        elif not found and waiver.work:
            parts = [waiver.part] if waiver.part else at_stake
            why = f"{named}, and no test has that name now. Take that back, and waive it by its new name."
        else:
            continue
        for part in set(parts).intersection(at_stake):
            decided.hold(part, "" if why in decided.flags else why)


def _totals(inputs: StudentInputs, decided: Resolution, chosen: Mapping[str, Marked]) -> _Totals:
    given = {part: mark.value for part, mark in decided.marks.items()}
    marks = {
        part: None if part in decided.unsettled else given.get(part, one.mark) for part, one in chosen.items()
    }
    # Their work may be among the files that match nobody, so it takes a person to make this a zero.
    if inputs.plan.absent and all(mark.student == EVERYONE for mark in decided.marks.values()):
        return _Totals(dict.fromkeys(marks), 0, None)
    if TOTAL in given:
        return _Totals(marks, 0, given[TOTAL])
    penalty = tidy(sum((marks[part] or 0) * one.share for part, one in chosen.items()))
    if None in marks.values() or TOTAL in decided.unsettled:
        return _Totals(marks, penalty, None)
    return _Totals(marks, penalty, tidy(sum(mark or 0 for mark in marks.values()) - penalty))


def _redeemed(inputs: StudentInputs, decided: Resolution, total: float | None, out_of: float) -> float | None:
    if inputs.exam_share is None or (total is None and (decided.unsettled or not inputs.plan.absent)):
        return None
    return tidy(max(total or 0, inputs.exam_share * out_of))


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


def _adjustments(
    assignment: Assignment,
    inputs: StudentInputs,
    decided: Resolution,
    report: Report,
    waived: Mapping[tuple[str, str], Decision],
) -> Iterator[Adjustment]:
    for part in report.parts:
        for result in part.results:
            if waiver := waived.get((part.id, result.id)):
                secret = result.hidden and assignment.release.hidden_checks == "count"
                target = f"{part.id}: {'a hidden check' if secret else result.name}"
                yield Adjustment(kind="waiver", target=target, reason=waiver.reason)
        if mark := decided.marks.get(part.id):
            kind: Literal["manual", "override"] = "manual" if part.score is None else "override"
            yield Adjustment(kind=kind, target=part.id, reason=mark.reason, points=mark.value)
    if mark := decided.marks.get(TOTAL):
        yield Adjustment(kind="override", target="total", reason=mark.reason, points=mark.value)
    for part_id, until in inputs.extensions.items():
        yield Adjustment(kind="extension", target=part_id, reason=f"Due {until}")
