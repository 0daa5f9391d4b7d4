"""Whose work is compared: the students and teams of the class, and the submissions of earlier terms."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mutagrade.classroom.handins import git
from mutagrade.classroom.handins.layouts import discover
from mutagrade.classroom.handins.sources import Commit, SubmissionSource
from mutagrade.classroom.policy.student import StudentInputs
from mutagrade.classroom.runners.jobs import Job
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


def of_class(
    students: Iterable[tuple[StudentInputs, Sequence[Job]]], pages: Mapping[str, str]
) -> list[Author]:
    """One author for each team, and for each student who has none. Late work stands for its part.

    `pages` has the path of each student's staff page.
    """
    teams: dict[str, list[StudentInputs]] = {}
    jobs: dict[str, Job] = {}
    for inputs, own in students:
        jobs |= {job.key: job for job in own}
        if own:
            teams.setdefault(own[0].name, []).append(inputs)
    authors = []
    for members in teams.values():
        first = members[0]
        last = {
            part: jobs[one.key]
            for each in members
            for part, found in each.plan.candidates.items()
            for one in found
        }
        authors.append(
            Author(
                name=first.team or first.student,
                people=", ".join(each.name or each.student for each in members) if first.team else first.name,
                page=pages.get(first.student, ""),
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
