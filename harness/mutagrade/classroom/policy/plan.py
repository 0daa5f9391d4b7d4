"""Decide what has to be graded for each student: which files or commits, for which parts, and how late."""

import json
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from mutagrade.classroom.handins import git
from mutagrade.classroom.handins.collect import Seen
from mutagrade.classroom.handins.history import History, read_history
from mutagrade.classroom.handins.matching import Entry
from mutagrade.classroom.handins.sources import Commit, SubmissionSource
from mutagrade.classroom.handins.untouched import Supplied
from mutagrade.classroom.policy.commits import Timeline, View
from mutagrade.classroom.policy.deadlines import Deadlines
from mutagrade.classroom.policy.uploads import Uploads
from mutagrade.classroom.runners.jobs import Job
from mutagrade.classroom.sheets.roster import Student
from mutagrade.classroom.sheets.times import show_time
from mutagrade.grading.inputs import harness_version
from mutagrade.intake.names import listed as listed_names
from mutagrade.results import Verdict
from mutagrade.storage import digest
from mutagrade.text import counted


@dataclass(frozen=True, kw_only=True)
class Version:
    """One version of a part that may count. `key` is its job's, and `days_late` is None if not known."""

    key: str = ""
    commit: str = ""
    days_late: float | None = 0
    # It is too late by the rules, and counts only while a person says how late it is.
    needs_excuse: bool = False


@dataclass(frozen=True, kw_only=True)
class Plan:
    """All that policy needs to know of one student's work. Equal plans have equal reprs."""

    # By part id: the version that was on time first, then later ones.
    versions: Mapping[str, tuple[Version, ...]] = field(default_factory=dict)
    # What stands in for a part that has no version.
    otherwise: tuple[Verdict, str] = (Verdict.MISSING, "Nothing was handed in.")
    absent: bool = False
    marked_late: bool = False
    # Commits, newest first, as far back as the oldest that is graded: each one's hash and description.
    recent: tuple[tuple[str, str], ...] = ()
    newest: str = ""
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
    # What the lists of `collect` saw of each repository, if any were given.
    listed: Mapping[str, Sequence[Seen]] | None
    supplied: Supplied
    # Whether a person has said how late a student's work is.
    has_days_late: Callable[[str], bool]
    seed: int
    # The files that `--use` chose, by entry label and then by part.
    use: Mapping[str, Mapping[str, str]]
    # Given a key and a way to read a repository's history, returns that history from a cache.
    cached_history: Callable[[str, Callable[[], Any]], Any]

    def plan(self, entry: Entry) -> Iterator[tuple[Student, Plan]]:
        """Members of a team get the same jobs, unless an extension sets one of them apart."""
        if not entry.hand_ins:
            yield from ((student, Plan(absent=True)) for student in entry.students)
            return
        plans = self._from_git(entry, entry.repository) if entry.repository else self._from_uploads(entry)
        unequal = tuple(self._unequal_deadlines(entry))
        yield from ((student, replace(plan, flags=(*plan.flags, *unequal))) for student, plan in plans)

    def _unequal_deadlines(self, entry: Entry) -> Iterator[str]:
        for part in self.parts if len(entry.students) > 1 else ():
            dues = {
                s.id: due.moment.timestamp()
                for s in entry.students
                if (due := self.deadlines.due(s.id, part))
            }
            if len(set(dues.values())) > 1:
                each = ", ".join(f"{who} {show_time(due, self.deadlines.zone)}" for who, due in dues.items())
                yield f"The team's deadlines differ, so its marks may too: {each}."
                return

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
        uploads = Uploads(entry, self.deadlines)
        last, flags = len(uploads.states) - 1, tuple(uploads.attempts.flags())

        @cache
        def job(state: int) -> Job:
            return self._job(entry, uploads.attempts.source(uploads.states[state]), self.parts)

        for student in entry.students:
            versions, states, notes = {}, set[int](), []
            for part in self.parts:
                found = dict(uploads.candidates(student.id, part))
                versions[part] = tuple(Version(key=job(s).key, days_late=days) for s, days in found.items())
                states.update(found)
                if last not in found and self.has_days_late(student.id):
                    versions[part] += (Version(key=job(last).key, days_late=None, needs_excuse=True),)
                    states.add(last)
            if last not in states:
                notes.append("The last attempt came after the late window, and was not graded.")
            jobs, late = tuple(map(job, sorted(states))), uploads.marked_late
            yield student, Plan(versions=versions, marked_late=late, flags=(*flags, *notes), jobs=jobs)

    def _from_git(self, entry: Entry, repository: Path) -> Iterator[tuple[Student, Plan]]:
        try:
            timeline, flags = self._read(repository, entry.label)
        except git.GitError as error:
            plan = Plan(otherwise=(Verdict.ERROR, f"The repository cannot be read: {error}"))
            yield from ((student, plan) for student in entry.students)
        else:
            for student in entry.students:
                plan = self._from_timeline(entry, repository, timeline, student.id)
                yield student, replace(plan, flags=(*flags, *plan.flags))

    def _read(self, repository: Path, label: str) -> tuple[Timeline, list[str]]:
        """The default branch over time, and the flags that no deadline bears on."""
        seen = self.listed.get(label, ()) if self.listed else ()
        tips = list(dict.fromkeys(each.commit for each in seen))

        def read() -> list[Any]:
            git.require_git()
            refs = git.refs(repository)
            now = read_history(repository, refs.tip, refs)
            listed = [now if tip == refs.tip else read_history(repository, tip, refs) for tip in tips]
            return [now, listed, list(self._oddities(repository, refs, now))]

        key = digest(harness_version(), git.stamp(repository), repr((tips, self.supplied)))
        now, listed, flags = self.cached_history(key, read)
        histories = dict(zip(tips, map(History.from_data, listed), strict=True))
        if self.listed is not None and not seen:
            flags.append("The list of commits does not have this repository, so its own dates were trusted.")
        timeline = Timeline(
            now=History.from_data(now),
            listed=[View(each.time, histories[each.commit]) for each in seen],
            first_list=self._first_list,
            zone=self.deadlines.zone,
        )
        return timeline, flags

    @cached_property
    def _first_list(self) -> float:
        return min((seen[0].time for seen in (self.listed or {}).values()), default=math.inf)

    def _oddities(self, repository: Path, refs: git.Refs, history: History) -> Iterator[str]:
        if refs.tip is None:
            yield "The repository holds no work of the student's: it has no commits."
        elif history.automatic or self.supplied.is_all_of(repository, refs.tip):
            line = {revision.sha for revision in history.line}
            others = listed_names([name for name, sha in refs.branches.items() if sha not in line])
            hint = f" Other branches, which do not count: {others}." if others else ""
            yield f"The repository holds no work of the student's on {refs.branch}.{hint}"
        if unpushed := git.unpushed(repository):
            yield f"Ignored {counted(unpushed, 'commit')} that the clone has and its origin has not."

    def _from_timeline(self, entry: Entry, repository: Path, timeline: Timeline, student: str) -> Plan:
        versions, choices = {}, []
        newest = timeline.now.line[0].sha if timeline.now.line else ""
        for part in self.parts:
            extended = self.deadlines.extension(student, part) is not None
            choice = timeline.choose(
                self.deadlines.due(student, part), self.deadlines.late, extended=extended
            )
            found = [Version(commit=choice.on_time.sha)] if choice.on_time else []
            found += [Version(commit=choice.late.sha, days_late=choice.days_late)] if choice.late else []
            if newest and self.has_days_late(student) and all(each.commit != newest for each in found):
                found.append(Version(commit=newest, days_late=None, needs_excuse=True))
            versions[part] = found
            choices.append(choice)
        parts_at: dict[str, list[str]] = defaultdict(list)
        for part, candidates in versions.items():
            for version in candidates:
                parts_at[version.commit].append(part)
        jobs = {
            sha: self._job(entry, Commit(repository, sha), tuple(parts)) for sha, parts in parts_at.items()
        }
        line = timeline.newest_first()
        oldest = max((index for index, each in enumerate(line) if each.sha in jobs), default=len(line))
        cause = "Nothing was committed by the deadline." if line else "The repository has no commits."
        doubt = next((choice.doubt for choice in choices if choice.doubt), "")
        counting = timeline.listed[-1].history if timeline.listed else timeline.now
        return Plan(
            versions={
                part: tuple(replace(version, key=jobs[version.commit].key) for version in candidates)
                for part, candidates in versions.items()
            },
            otherwise=(Verdict.PENDING, doubt) if doubt else (Verdict.MISSING, cause),
            recent=tuple(
                (each.sha, f"{each.sha[:12]} at {show_time(each.time, self.deadlines.zone)}")
                for each in line[: oldest + 1]
            ),
            newest=newest,
            commits=None if counting.cut else counting.commits,
            flags=tuple(dict.fromkeys(flag for choice in choices for flag in choice.flags)),
            jobs=tuple(jobs.values()),
        )
