"""Settle a student's marks from what a run folder holds, with the work that each decision was about.

The desk notes the work that its marker saw. A row of the marks sheet cannot, so the student's result does.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from mutagrade.classroom.output.folder import RunFolder
from mutagrade.classroom.output.results import StudentResult
from mutagrade.classroom.output.work import is_same_work
from mutagrade.classroom.policy import choosing, waivers
from mutagrade.classroom.policy.settle import Settled, settle
from mutagrade.classroom.policy.student import StudentInputs, work_marked
from mutagrade.classroom.sheets.decisions import EVERYONE, Decision, unreplaced
from mutagrade.course.model import Assignment
from mutagrade.results import Report


def settle_stored(
    assignment: Assignment,
    inputs: StudentInputs,
    history: Sequence[Decision],
    reports: Mapping[str, Report],
    folder: RunFolder,
) -> Settled:
    """`history` is as `with_work` returns it."""
    return settle(assignment, inputs, history, reports, partial(is_same_work, folder.path))


def with_work(
    history: Sequence[Decision], inputs: StudentInputs, last: StudentResult | None, folder: RunFolder
) -> list[Decision]:
    """The decisions, each with its `work` where the student's last result tells it."""
    if last is None:
        return list(history)
    before, now = last.inputs.plan, inputs.plan
    has_new_work = (before.newest_commit, before.last_upload) != (now.newest_commit, now.last_upload)

    def work(decision: Decision) -> str:
        if known := last.decided_on.get(decision.label):
            return known
        # It was entered since the last run, and so by somebody who saw that run's work.
        if decision.kind == "mark":
            was_about_it = has_new_work
        else:
            reports = (folder.fetch_all(before.keys) or {}).values() if before.keys != now.keys else ()
            was_about_it = any(waivers.fitting(decision, report.parts) for report in reports)
        return work_marked(last.standing.work, decision.part) if was_about_it else ""

    return [replace(one, work=work(one)) if _lacks_work(one) else one for one in history]


def decided_on(
    inputs: StudentInputs, history: Sequence[Decision], dated: Sequence[Decision], settled: Settled
) -> Iterator[tuple[str, str]]:
    """The label and the work of each decision that does not say its own. `dated` is from `with_work`."""
    known = {decision.label: decision.work for decision in dated}
    # A mark that comes with an excuse for lateness is for the work that the excuse lets in.
    is_final = not choosing.awaits_grading(inputs, settled.decided)
    for decision in filter(_lacks_work, unreplaced(history)):
        if work := known[decision.label]:
            yield decision.label, work
        elif is_final if decision.kind == "mark" else waivers.fitting(decision, settled.report.parts):
            yield decision.label, work_marked(settled.standing.work, decision.part)


def _lacks_work(decision: Decision) -> bool:
    about_work = decision.kind == "waiver" or (decision.kind == "mark" and decision.student != EVERYONE)
    return about_work and decision.value is not None and not decision.work
