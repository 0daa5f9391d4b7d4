"""Decide what has to be graded for each student: which files or commits, for which parts, and how late."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from mutagrade.classroom.handins import git
from mutagrade.classroom.handins.matching import Entry
from mutagrade.classroom.handins.sources import Commit, Several, SubmissionSource
from mutagrade.classroom.names import file_name
from mutagrade.classroom.policy.deadlines import DAY, Deadlines, days_late
from mutagrade.classroom.runners.jobs import Job
from mutagrade.classroom.sheets.roster import Student
from mutagrade.classroom.sheets.times import read_time, show_time
from mutagrade.grading.inputs import harness_version
from mutagrade.results import Verdict
from mutagrade.storage import digest
from mutagrade.text import counted


@dataclass(frozen=True, kw_only=True)
class Version:
    """One version of a part that may count. `key` is its job's, and `days_late` is None if not known."""

    key: str = ""
    commit: str = ""
    days_late: float | None = 0


@dataclass(frozen=True, kw_only=True)
class Plan:
    """All that policy needs to know of one student's work. Equal plans have equal reprs."""

    # By part id: the version that was on time first, then a late one.
    versions: Mapping[str, tuple[Version, ...]] = field(default_factory=dict)
    # What stands in for a part that has no version.
    otherwise: tuple[Verdict, str] = (Verdict.MISSING, "Nothing was handed in.")
    absent: bool = False
    marked_late: bool = False
    # Commits, newest first, as far back as the oldest that is graded: each one's hash and description.
    recent: tuple[tuple[str, str], ...] = ()
    commits: int | None = None
    flags: tuple[str, ...] = ()
    jobs: tuple[Job, ...] = field(default=(), repr=False)


@dataclass(frozen=True, kw_only=True)
class Planner:
    """Makes each student's plan, with the jobs that have to be graded for it."""

    parts: tuple[str, ...]
    challenge: bool
    inputs: Mapping[str, str]
    deadlines: Deadlines
    # The list that `collect` wrote, if one was given.
    listed: Mapping[str, str] | None
    seed: int
    # The files that `--use` chose, by entry label and then by part.
    use: Mapping[str, Mapping[str, str]]
    # Given a key and a way to read a repository's history, returns that history from a cache.
    cached_history: Callable[[str, Callable[[], Any]], Any]

    def plan(self, entry: Entry) -> Iterator[tuple[Student, Plan]]:
        """Members of a team get the same jobs, unless an extension sets one of them apart."""
        if not entry.hand_ins:
            yield from ((student, Plan(absent=True)) for student in entry.students)
        elif entry.repository:
            yield from (
                (student, self._from_git(entry, entry.repository, student)) for student in entry.students
            )
        else:
            yield from self._from_uploads(entry)

    def _job(self, entry: Entry, source: SubmissionSource, parts: tuple[str, ...]) -> Job:
        use = self.use.get(entry.label, {})
        seed, content = self.seed, source.digest()
        key = digest(
            json.dumps([entry.label, content, parts, seed, self.challenge, use, self.inputs], sort_keys=True)
        )
        inputs = {"submission": content} | ({"commit": source.sha} if isinstance(source, Commit) else {})
        return Job(
            key=key,
            name=entry.label,
            source=source,
            parts=parts,
            seed=seed,
            challenge=self.challenge,
            use=use,
            inputs=inputs,
        )

    def _from_uploads(self, entry: Entry) -> Iterator[tuple[Student, Plan]]:
        uploads = [hand_in.upload for hand_in in entry.hand_ins]
        sources = {
            file_name(h.upload.label): h.source for h in entry.hand_ins if not isinstance(h.source, Path)
        }
        flags = [flag for upload in uploads for flag in upload.flags]
        if len(sources) > 1:
            flags.append(f"{len(sources)} submissions were graded as one: {', '.join(sources)}.")
        job = self._job(entry, Several(sources) if len(sources) > 1 else sources.popitem()[1], self.parts)
        time = self._time(entry) if self.deadlines.usual else None
        # Canvas says only whether its own due date was kept.
        punctual = all(upload.late is False for upload in uploads)
        marked_late = any(upload.late for upload in uploads)
        for student in entry.students:
            versions = {}
            for part in self.parts:
                due = self.deadlines.due(student.id, part)
                if due is not None and time is not None:
                    days: int | None = days_late(time, due)
                elif due is None:
                    days = None if marked_late else 0
                else:
                    days = 0 if punctual and part not in self.deadlines.usual else None
                versions[part] = (Version(key=job.key, days_late=days),)
            yield student, Plan(versions=versions, marked_late=marked_late, flags=tuple(flags), jobs=(job,))

    def _time(self, entry: Entry) -> float | None:
        """When the last piece came in, by the download or else by the roster. File dates mean nothing."""
        times = [hand_in.upload.time for hand_in in entry.hand_ins if hand_in.upload.time is not None]
        if times:
            return max(times)
        stated = (self._stated_time(student) for student in entry.students)
        return max((time for time in stated if time is not None), default=None)

    def _stated_time(self, student: Student) -> float | None:
        if student.row is None or (text := student.row["submitted"]) in ("", "-"):
            return None
        try:
            moment = read_time(text, self.deadlines.zone)
        except ValueError as error:
            # Moodle writes dates in the user's language. Anybody else can mend their sheet.
            if student.account:
                return None
            raise student.row.fault(f"submitted: {error}") from None
        # A bare date does not say which side of the deadline the work came in.
        return moment.timestamp() if ":" in text else None

    def _from_git(self, entry: Entry, repository: Path, student: Student) -> Plan:
        listed = None if self.listed is None else self.listed.get(entry.label)
        try:
            whole, history, unpushed = self._histories(repository, listed)
        except git.GitError as error:
            return Plan(otherwise=(Verdict.ERROR, f"The repository cannot be read: {error}"))
        flags = (
            [f"Ignored {counted(unpushed, 'commit')} that the clone has and its origin has not."]
            if unpushed
            else []
        )
        if self.listed is not None and listed is None:
            flags.append("The list of commits does not have this repository, so its own dates were trusted.")
        versions = {part: self._candidates(history.line, student, part) for part in self.parts}
        parts_at: dict[str, list[str]] = defaultdict(list)
        for part, candidates in versions.items():
            for version in candidates:
                parts_at[version.commit].append(part)
        jobs = {
            sha: self._job(entry, Commit(repository, sha), tuple(parts)) for sha, parts in parts_at.items()
        }
        known = set(history.line)
        line = [*(revision for revision in whole.line if revision not in known), *history.line]
        oldest = max(
            (index for index, revision in enumerate(line) if revision.sha in jobs), default=len(line)
        )
        cause = "Nothing was committed by the deadline." if whole.line else "The repository has no commits."
        return Plan(
            versions={
                part: tuple(replace(version, key=jobs[version.commit].key) for version in candidates)
                for part, candidates in versions.items()
            },
            otherwise=(Verdict.MISSING, cause),
            recent=tuple(
                (sha, f"{sha[:12]} at {show_time(time, self.deadlines.zone)}")
                for sha, time in line[: oldest + 1]
            ),
            commits=history.commits,
            flags=(*flags, *dict.fromkeys(self._backdated(history.line, student))),
            jobs=tuple(jobs.values()),
        )

    def _histories(self, repository: Path, listed: str | None) -> tuple[git.History, git.History, int]:
        """The default branch, as much of it as may count, and the number of commits never pushed."""

        def read() -> list[Any]:
            git.require_git()
            whole = git.history(repository, git.default_tip(repository))
            return [
                whole,
                whole if listed is None else git.history(repository, listed),
                git.unpushed(repository),
            ]

        key = digest(harness_version(), git.stamp(repository), repr(listed))
        *stored, unpushed = self.cached_history(key, read)
        whole, counting = (git.History(tuple(map(git.Revision._make, line)), count) for line, count in stored)
        return whole, counting, unpushed

    def _candidates(self, line: Sequence[git.Revision], student: Student, part: str) -> tuple[Version, ...]:
        due = self.deadlines.due(student.id, part)
        on_time = next((revision for revision in line if due is None or revision.time <= due), None)
        versions = [Version(commit=on_time.sha)] if on_time else []
        if due is not None and self.deadlines.late is not None:
            closes = due + self.deadlines.late.window_days * DAY
            last = next((revision for revision in line if revision.time <= closes), None)
            if last and last != on_time:
                versions.append(Version(commit=last.sha, days_late=days_late(last.time, due)))
        return tuple(versions)

    def _backdated(self, line: Sequence[git.Revision], student: Student) -> Iterator[str]:
        for due in sorted({self.deadlines.due(student.id, part) or 0 for part in self.parts} - {0}):
            first = next((index for index, revision in enumerate(line) if revision.time <= due), len(line))
            if later := sum(revision.time > due for revision in line[first:]):
                yield (
                    f"Commit {line[first].sha[:12]} is dated before the deadline, but builds on "
                    f"{counted(later, 'commit')} dated after it."
                )
