"""Work out why a bug was missed, from the calls that the tests made.

The tests are run again on the reference and on the bug, with every outermost call recorded as three
digests: its name, its result, and the state of its arguments afterwards. No mark depends on these runs.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mutagrade.course.model import Mutant
from mutagrade.errors import CourseError
from mutagrade.grading.campaign import Campaign, Run
from mutagrade.results import WhyMissed


@dataclass(frozen=True)
class _Trace:
    names: tuple[Any, ...]
    results: tuple[Any, ...]
    states: tuple[Any, ...]
    # False if the tests made more calls than are recorded.
    whole: bool
    fields: Any


def why_missed(campaign: Campaign, bugs: Sequence[Mutant]) -> dict[Mutant, WhyMissed]:
    """The reason for each of these bugs that has one."""
    reference = _trace(campaign, None, None) if bugs else None
    if reference is None:
        return {}
    traces = {bug: _trace(campaign, bug, reference.fields) for bug in bugs}
    reasons = {bug: why for bug, trace in traces.items() if trace and (why := _reason(reference, trace))}
    # A difference is the bug's doing only if two runs on the reference show none.
    if set(reasons.values()) - {"never_triggered"} and _trace(campaign, None, None) != reference:
        return {}
    return reasons


def _reason(reference: _Trace, bug: _Trace) -> WhyMissed | None:
    for index, (ours, theirs) in enumerate(zip(reference.names, bug.names, strict=False)):
        if ours != theirs:
            return None
        if reference.results[index] != bug.results[index]:
            return "never_checked"
    if reference.names != bug.names or not reference.whole:
        return None
    return "never_triggered" if reference.states == bug.states else "never_read"


def _trace(campaign: Campaign, version: Mutant | None, fields: Any) -> _Trace | None:
    try:
        trial = campaign.run(Run(version), trace={"fields": fields})
    except CourseError:
        # Some sources do not build once they are instrumented.
        return None
    match trial.reply.get("trace"):
        case {"calls": list(calls), "whole": bool(whole), "fields": dict(seen)} if not trial.failed:
            if all(isinstance(call, list) and len(call) == 3 for call in calls):
                names, results, states = zip(*calls, strict=True) if calls else ((), (), ())
                return _Trace(names, results, states, whole, seen)
    return None
