"""Whose work is compared, and which of its files belong to each part."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from mutagrade.classroom.handins import git
from mutagrade.classroom.handins.layouts import discover
from mutagrade.classroom.handins.sources import Commit, SubmissionSource
from mutagrade.classroom.policy.settle import Case
from mutagrade.course.model import Assignment
from mutagrade.course.parts import FilesPart, ManualPart, OwnTestsPart, Part
from mutagrade.errors import CourseError, Stopped, UsageError
from mutagrade.intake.model import Submission
from mutagrade.intake.pool import sources_of
from mutagrade.intake.select import select

# The characters of one part that are compared, so that one huge submission cannot slow the class.
_MOST_TEXT = 200_000


@dataclass(frozen=True, kw_only=True)
class Author:
    """A student, a team, or a submission from an earlier term."""

    name: str
    # Their names in full, for the pages.
    people: str = ""
    earlier: bool = False
    # Where each part's files are, by its id.
    sources: Mapping[str, SubmissionSource]
    # The files that `--use` chose.
    use: Mapping[str, str] = field(default_factory=dict)
    # Changes whenever the files may.
    version: str


@dataclass(frozen=True)
class Code:
    """One author's files for one part, by their own paths."""

    language: str
    files: Mapping[str, str]


def of_class(cases: Iterable[Case]) -> list[Author]:
    """One author for each team, and for each student who has none. A late version stands for its part."""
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
                sources={part: job.source for part, job in last.items()},
                use=first.plan.jobs[0].use,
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
        yield Author(name=name, earlier=True, sources=dict.fromkeys(parts, source), version=source.digest())


def code_of(author: Author, assignment: Assignment, parts: Sequence[Part]) -> dict[str, Code]:
    """The files that each part marks, with their helpers. The first manual part has all other source."""
    loaded: dict[int, Submission] = {}
    found: dict[str, Code] = {}
    manual = [part for part in parts if isinstance(part, ManualPart)]
    automatic = [part for part in parts if not isinstance(part, ManualPart | FilesPart)]
    for part in (*automatic, *manual[:1]):
        if (source := author.sources.get(part.id)) is None:
            continue
        if id(source) not in loaded:
            loaded[id(source)] = replace(source.load(author.name), use=author.use)
        submission = loaded[id(source)]
        if isinstance(part, ManualPart):
            taken = {path for code in found.values() for path in code.files}
            found[part.id] = _the_rest(submission, assignment, taken)
        else:
            # Grading has reported why there is nothing to mark.
            with suppress(Stopped, CourseError):
                found[part.id] = _marked(submission, assignment, part)
    return {part: code for part, code in found.items() if code.files}


def _marked(submission: Submission, assignment: Assignment, part: Part) -> Code:
    selection = select(submission, assignment, part)
    language = selection.project.language
    helpers = () if isinstance(part, OwnTestsPart) else sorted(selection.project.origins.values())
    return _code(submission, language, [*selection.files, *helpers])


def _the_rest(submission: Submission, assignment: Assignment, taken: Collection[str]) -> Code:
    options = (
        _code(submission, language, [s.path for s in sources_of(submission, language) if s.path not in taken])
        for language in assignment.languages
    )
    return max(options, key=lambda code: sum(map(len, code.files.values())))


def _code(submission: Submission, language: str, paths: Iterable[str]) -> Code:
    texts = {source.path: source.text for source in sources_of(submission, language)}
    files, room = {}, _MOST_TEXT
    for path in dict.fromkeys(paths):
        if text := texts.get(path, "")[:room]:
            files[path] = text
            room -= len(text)
    return Code(language, files)
