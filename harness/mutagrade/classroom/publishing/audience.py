"""Who reads each page, and what of the marks and the staff's decisions they may see there."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mutagrade.classroom.output.exports import published_name
from mutagrade.classroom.output.results import StudentResult
from mutagrade.classroom.output.work import anchored, graded_text
from mutagrade.classroom.policy.deadlines import Deadlines
from mutagrade.classroom.policy.student import StudentInputs
from mutagrade.classroom.sheets.decisions import SHEET, Decision, in_force
from mutagrade.classroom.stored_run import StoredRun
from mutagrade.errors import UsageError
from mutagrade.reports.disclosure import disclose
from mutagrade.reports.settled import as_settled
from mutagrade.reports.standing import Standing
from mutagrade.results import Report
from mutagrade.storage import digest

# The decisions that bear on the automatic mark, and so count before the release.
_EARLY = ("waiver", "late", "use")


@dataclass(frozen=True, kw_only=True)
class Audience:
    """A student, or all who share a repository, with the result as they may see it."""

    name: str
    # Its git folder. None where the work did not come in a repository.
    repository: Path | None
    shared: bool
    released: bool
    report: Report
    standing: Standing
    # Digests of the commits that were graded, of what graded them, and of what that found.
    work: str
    grader: str
    outcome: str


def audiences(run: StoredRun, deadlines: Deadlines, *, release: bool, now: float) -> Iterator[Audience]:
    """All who handed something in. A release passes over those whose extension is still running."""
    groups: dict[tuple[str, str], list[StudentResult]] = defaultdict(list)
    for one in run.students.values():
        if not one.absent:
            groups[published_name(one.inputs), one.inputs.repository].append(one)
    for (name, repository), members in groups.items():
        extended = (deadlines.extension(one.student, part.id) for one in members for part in run.parts)
        released = release and not any(due.timestamp() > now for due in extended if due)
        yield _audience(run, name, Path(repository) if repository else None, members, released=released)


def _audience(
    run: StoredRun, name: str, repository: Path | None, members: Sequence[StudentResult], *, released: bool
) -> Audience:
    inputs, decisions = (
        _in_common(run, members) if members[1:] else (members[0].inputs, run.decisions(members[0]))
    )
    if not released:
        # People may be half way through marking the class.
        inputs, decisions = replace(inputs, exam_share=None), [one for one in decisions if one.kind in _EARLY]
    if (settled := run.settle(inputs, decisions)) is None:
        raise UsageError(f"{run.folder.path}: the result of {name} is missing. Run `mutagrade grade` again.")
    raw, standing = settled.report, settled.standing
    code = graded_text(run.folder.path, raw, standing.work) if standing.line_comments else {}
    standing = replace(standing, flags=(), line_comments=anchored(standing.line_comments, code))
    if not released:
        # A reason may name a bug, and a waiver names a hidden check.
        extensions = tuple(change for change in standing.adjustments if change.kind == "extension")
        standing = replace(standing, comment="", adjustments=extensions)
    disclosure = run.assignment.release if released else run.assignment.before
    return Audience(
        name=name,
        repository=repository,
        shared=len(members) > 1,
        released=released,
        report=disclose(as_settled(raw, standing), disclosure, hints=sys.maxsize if released else 1),
        standing=standing,
        work=digest(*sorted(set(standing.commits.values()))) if standing.commits else "",
        grader=digest(repr((sorted(raw.inputs.items()), inputs.parts, disclosure))),
        outcome=digest(repr(disclose(raw, disclosure).parts)),
    )


def _in_common(run: StoredRun, members: Sequence[StudentResult]) -> tuple[StudentInputs, list[Decision]]:
    """A team's earliest deadline, its fewest late days, and only what was decided alike for every member."""
    first = min(members, key=lambda one: sorted(one.inputs.extensions.values()))
    histories = [run.decisions(one) for one in members]
    rows = set.intersection(*({one.label for one in each if one.by == SHEET} for each in histories))
    opinions = [_opinions([one for one in each if one.by != SHEET]) for each in histories]
    agreed = {about for about, said in opinions[0].items() if all(o.get(about) == said for o in opinions)}
    extensions = {
        part: until
        for part, until in first.inputs.extensions.items()
        if all(one.inputs.extensions.get(part) == until for one in members)
    }
    late_days = min(one.inputs.late_days for one in members)
    inputs = replace(first.inputs, extensions=extensions, late_days=late_days, exam_share=None)
    return inputs, [
        d for d in run.decisions(first) if (d.label in rows if d.by == SHEET else _about(d) in agreed)
    ]


def _about(decision: Decision) -> tuple[bool, str, str, str]:
    """A decision's subject, with every member of a team taken as one, and apart from the class."""
    return bool(decision.student), decision.kind, decision.part, decision.key


def _opinions(decisions: Sequence[Decision]) -> dict[tuple[bool, str, str, str], set[str]]:
    return {
        _about(standing[0]): {repr((decision.value, decision.reason)) for decision in standing}
        for standing in in_force(decisions).values()
    }
