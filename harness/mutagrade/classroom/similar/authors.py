"""Whose work is compared: the students and teams of the class, and the submissions of earlier terms."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from mutagrade.classroom.handins import git
from mutagrade.classroom.handins.layouts import discover
from mutagrade.classroom.handins.sources import Commit, SubmissionSource
from mutagrade.classroom.policy.case import Case
from mutagrade.errors import UsageError


@dataclass(frozen=True, kw_only=True)
class Author:
    """A student, a team, or a submission from an earlier term."""

    name: str
    # Their names in full, for the pages.
    people: str = ""
    # The path in the run folder of the staff's page about them.
    page: str = ""
    earlier: bool = False
    # Where each part's files are, by its id.
    sources: Mapping[str, SubmissionSource]
    # The key of each part's stored result. Work from an earlier term has none.
    results: Mapping[str, str] = field(default_factory=dict)
    # Changes whenever the files may.
    version: str


def of_class(cases: Iterable[Case], pages: Mapping[str, str] | None = None) -> list[Author]:
    """One author for each team, and for each student who has none. A late version stands for its part.

    `pages` has the path of each student's staff page.
    """
    teams: dict[str, list[Case]] = {}
    for case in cases:
        if case.plan.jobs:
            teams.setdefault(case.plan.jobs[0].name, []).append(case)
    authors = []
    for members in teams.values():
        first = members[0]
        jobs = {job.key: job for case in members for job in case.plan.jobs}
        last = {
            part: jobs[version.key]
            for case in members
            for part, versions in case.plan.versions.items()
            for version in versions
            if version.key in jobs
        }
        authors.append(
            Author(
                name=first.team or first.student,
                people=", ".join(case.name or case.student for case in members) if first.team else first.name,
                page=(pages or {}).get(first.student, ""),
                sources={part: job.source for part, job in last.items()},
                results={part: job.key for part, job in last.items()},
                version=repr({part: job.key for part, job in last.items()}),
            )
        )
    return authors


def of_earlier_term(path: Path, parts: Collection[str], notice: Callable[[str], None]) -> Iterator[Author]:
    """The submissions in a folder or download. A repository is read at the end of its default branch."""
    if (path / ".run").is_dir():
        raise UsageError(f"{path}: holds marks. Give --earlier that term's submissions.")
    for hand_in in discover(path).hand_ins:
        name, source = f"{path.resolve().name}/{hand_in.upload.label}", hand_in.source
        if isinstance(source, Path):
            git.require_git()
            try:
                tip = git.default_tip(source)
            except git.GitError as error:
                notice(f"{name} is not compared, as its repository cannot be read: {error}")
                continue
            if tip is None:
                continue
            source = Commit(source, tip)
        yield Author(
            name=name,
            earlier=True,
            sources=dict.fromkeys(parts, source),
            version=repr((parts, source.digest())),
        )
