"""Who reads each page, and what of the marks and the staff's decisions they may see there."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mutagrade.classroom.names import file_name
from mutagrade.classroom.output.snapshot import Seat
from mutagrade.classroom.output.work import anchored, graded_text
from mutagrade.classroom.policy.case import Case
from mutagrade.classroom.policy.deadlines import Deadlines
from mutagrade.classroom.policy.settle import settle
from mutagrade.classroom.resettle import StoredRun
from mutagrade.classroom.sheets.journal import Ruling, in_force
from mutagrade.errors import UsageError
from mutagrade.reports.disclosure import disclose
from mutagrade.reports.settled import as_settled
from mutagrade.reports.standing import Standing
from mutagrade.results import Report
from mutagrade.storage import digest

# The desk's rulings that bear on the automatic mark, and so count before the release.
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
    repositories = run.folder.settings.get("repositories", {})
    groups: dict[tuple[str, Path | None], list[Seat]] = defaultdict(list)
    for seat in run.seats.values():
        if place := repositories.get(seat.student):
            groups[file_name(place["name"]), Path(place["path"])].append(seat)
        elif not seat.absent:
            groups[seat.stem, None].append(seat)
    for (name, repository), seats in groups.items():
        extended = (deadlines.extension(seat.student, part.id) for seat in seats for part in run.parts)
        released = release and not any(due.timestamp() > now for due in extended if due)
        yield _audience(run, name, repository, seats, released=released)


def _audience(
    run: StoredRun, name: str, repository: Path | None, seats: Sequence[Seat], *, released: bool
) -> Audience:
    cases = [case for seat in seats if (case := run.case(seat))]
    case = _in_common(cases) if len(cases) > 1 else cases[0]
    case = case if released else _before_release(case)
    reports = {key: report for key in case.keys if (report := run.folder.fetch(key))}
    if len(reports) < len(case.keys):
        raise UsageError(f"{run.folder.path}: the result of {name} is missing. Run `mutagrade grade` again.")
    raw, standing = settle(run.assignment, case, reports)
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
        shared=len(seats) > 1,
        released=released,
        report=disclose(as_settled(raw, standing), disclosure, hints=sys.maxsize if released else 1),
        standing=standing,
        work=digest(*sorted(set(standing.commits.values()))) if standing.commits else "",
        grader=digest(repr((sorted(raw.inputs.items()), case.parts, disclosure))),
        outcome=digest(repr(disclose(raw, disclosure).parts)),
    )


def _before_release(case: Case) -> Case:
    """Without the marks and comments of people, who may be half way through the class."""
    return replace(
        case,
        decisions=tuple(replace(decision, mark=None) for decision in case.decisions),
        rulings=tuple(ruling for ruling in case.rulings if ruling.kind in _EARLY),
        exam=None,
    )


def _in_common(cases: Sequence[Case]) -> Case:
    """The case of a team: its earliest deadline, and only what was decided alike for every member."""
    first = min(cases, key=lambda case: sorted(case.extensions.values()))
    opinions = [_opinions(case.rulings) for case in cases]
    agreed = {about for about, said in opinions[0].items() if all(o.get(about) == said for o in opinions)}
    return replace(
        first,
        decisions=tuple(row for row in first.decisions if all(row in case.decisions for case in cases)),
        rulings=tuple(ruling for ruling in first.rulings if _about(ruling) in agreed),
        extensions={
            part: until
            for part, until in first.extensions.items()
            if all(case.extensions.get(part) == until for case in cases)
        },
        exam=None,
    )


def _about(ruling: Ruling) -> tuple[bool, str, str, str]:
    """A ruling's subject, with every member of a team taken as one, and apart from the class."""
    return bool(ruling.student), ruling.kind, ruling.part, ruling.key


def _opinions(rulings: Sequence[Ruling]) -> dict[tuple[bool, str, str, str], set[str]]:
    return {
        _about(standing[0]): {repr((ruling.value, ruling.reason)) for ruling in standing}
        for standing in in_force(rulings).values()
    }
