"""Which commits of a repository count for a deadline, by their dates and by what `collect` saw. Pure."""

import itertools
import math
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from datetime import tzinfo
from typing import NamedTuple

from mutagrade.classroom.handins.history import History, Revision
from mutagrade.classroom.policy.lateness import HOUR, Deadline, LateRule
from mutagrade.classroom.sheets.times import show_time
from mutagrade.text import counted

_SHALLOW = (
    "The clone is shallow, and does not reach back to the commit that counts. "
    "Run `git fetch --unshallow` in it, and grade again."
)
_LOST = "The clone lacks the commit that the list saw. Grade the clones that `collect` made with that list."
_UNLISTED = "The extension ends after the last list of commits was made."
_COLLECT_AGAIN = "Run `mutagrade collect` when it has ended, and add that list to --commits."


class View(NamedTuple):
    """The default branch as one list saw it. `time` is infinite where that is not known."""

    time: float
    history: History


@dataclass(frozen=True, kw_only=True)
class Choice:
    """The commits that may count for one deadline. If `doubt` says why that cannot be told, none do."""

    on_time: Revision | None = None
    late: Revision | None = None
    days_late: float = 0
    doubt: str = ""
    flags: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Timeline:
    """A default branch as it is now, and as each list saw it, oldest first."""

    now: History
    listed: Sequence[View] = ()
    # When the earliest list was made, whether or not it reached this repository.
    first_list: float = math.inf
    zone: tzinfo | None = None

    def choose(self, deadline: Deadline | None, rule: LateRule | None, *, extended: bool) -> Choice:
        cutoff = deadline.cutoff if deadline else math.inf
        on_time = self._last_by(cutoff)
        closes = max(cutoff, deadline.after(rule.window_days)) if deadline and rule else cutoff
        if doubt := self._unreadable(on_time, cutoff, closes):
            return Choice(doubt=doubt)
        if deadline is None:
            return Choice(on_time=on_time)
        flags = [*self._suspect(on_time, cutoff), *self._late_merges(on_time, cutoff)]
        if self.listed and self.listed[-1].time < cutoff:
            unseen = self._unseen_by(cutoff)
            if extended and (unseen or on_time is None):
                return Choice(doubt=f"{_UNLISTED} {_COLLECT_AGAIN}")
            if extended:
                flags.append(f"{_UNLISTED} {_COLLECT_AGAIN}")
            elif unseen:
                flags.append(
                    f"The last list was made before the deadline, and lacks {counted(unseen, 'commit')} "
                    "dated on time."
                )
        late = self._last_by(closes)
        if late is None or (on_time and late.sha == on_time.sha):
            return Choice(on_time=on_time, flags=tuple(flags))
        days = deadline.days_late(self.handed_in(late))
        if days > deadline.days_late(late.time):
            flags.append(
                f"Commit {late.sha[:12]} is dated {show_time(late.time, self.zone)}, but a later list "
                "lacks it. It counts from the time of that list."
            )
        return Choice(on_time=on_time, late=late, days_late=days, flags=tuple(flags))

    def _unreadable(self, on_time: Revision | None, cutoff: float, closes: float) -> str:
        """Why the clone cannot tell which commits count, if it cannot."""
        deciding, last = (self._views_to(moment)[-1].history for moment in (cutoff, closes))
        if lost := next((history for history in (deciding, last) if history.lost), None):
            return _SHALLOW if lost.cut else _LOST
        return _SHALLOW if on_time is None and deciding.cut else ""

    def leading_to(self, commit: Revision, since: Revision | None) -> list[Revision]:
        """The commits that the branch was at after `since` and before `commit`, oldest first."""
        line = next(
            view.history for view in (*self.listed, View(0, self.now)) if _has(view.history, commit)
        ).line
        older = line[_index(line, commit) + 1 :]
        return list(itertools.takewhile(lambda each: since is None or each.sha != since.sha, older))[::-1]

    def back_to(self, commits: Container[str]) -> list[Revision]:
        """The commits from the newest to the oldest of these, or all if none of these is among them."""
        line = self.newest_first()
        oldest = max((index for index, each in enumerate(line) if each.sha in commits), default=len(line))
        return line[: oldest + 1]

    def newest_first(self) -> list[Revision]:
        """Every commit that the branch has been at, with those that a rewrite has dropped."""
        merged: dict[str, Revision] = {}
        for history in (*(view.history for view in self.listed), self.now):
            merged |= {revision.sha: revision for revision in reversed(history.line)}
        return list(reversed(merged.values()))

    def _views_to(self, moment: float) -> Sequence[View]:
        """The lists up to the first that was made at `moment` or after. Later ones could hold forgeries."""
        before = sum(view.time < moment for view in self.listed)
        return self.listed[: before + 1] or [View(math.inf, self.now)]

    def _last_by(self, moment: float) -> Revision | None:
        """The last commit by a moment. One that a list saw stands, though history was rewritten since."""
        best = None
        for view in self._views_to(moment):
            line = view.history.line
            found = next((revision for revision in line if revision.time <= moment), None)
            if found and (best is None or found.time >= best.time or _has(view.history, best)):
                best = found
        return best

    def handed_in(self, commit: Revision) -> float:
        """When a commit counts from. Whatever its date, it was not handed in before a list that lacks it."""
        earliest: float = commit.time
        for view in self.listed:
            if _has(view.history, commit):
                break
            if not view.history.lost:
                earliest = max(earliest, view.time + 1)
        return earliest

    def _unseen_by(self, moment: float) -> int:
        seen = {revision.sha for view in self.listed for revision in view.history.line}
        return sum(revision.time <= moment and revision.sha not in seen for revision in self.now.line)

    def _suspect(self, commit: Revision | None, cutoff: float) -> Iterator[str]:
        if commit is None:
            return
        view = next(view for view in self._views_to(cutoff) if _has(view.history, commit))
        line = view.history.line
        if later := sum(revision.time > cutoff for revision in line[_index(line, commit) :]):
            yield (
                f"Commit {commit.sha[:12]} is dated before the deadline, but builds on "
                f"{counted(later, 'commit')} dated after it."
            )
        if self.listed and view.time > max(cutoff, self.first_list) + HOUR:
            yield (
                f"Commit {commit.sha[:12]} was first seen at {show_time(view.time, self.zone)}, "
                "so only its own date says that it was on time."
            )

    def _late_merges(self, commit: Revision | None, cutoff: float) -> Iterator[str]:
        line = self.newest_first()
        for revision in line[: _index(line, commit)] if commit else line:
            if early := sum(time <= cutoff for time in revision.merged):
                yield (
                    f"Commit {revision.sha[:12]} is a late merge of {counted(early, 'commit')} dated before "
                    "the deadline. That work does not count as on time, unless you give 0 days late."
                )


def _has(history: History, commit: Revision) -> bool:
    return any(revision.sha == commit.sha for revision in history.line)


def _index(line: Sequence[Revision], commit: Revision) -> int:
    return [revision.sha for revision in line].index(commit.sha)
