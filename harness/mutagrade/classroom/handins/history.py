"""What a repository's default branch held over time, as far as its commits can tell."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from mutagrade.classroom.handins import git

# How git words a merge of one branch, in every locale.
_MERGE = re.compile(
    r"Merge (?:remote-tracking )?branch '(?:refs/(?:heads|remotes)/)?(?P<branch>[^']+)'"
    r"(?: of (?P<address>.+?))?(?: into (?P<into>\S+))?"
)


class Revision(NamedTuple):
    sha: str
    # Committer time, in seconds since 1970.
    time: int
    # The times of the commits that it merged in from elsewhere.
    merged: Sequence[int] = ()


class History(NamedTuple):
    """The commits that the branch was at, newest first, and the number of all commits that lead to them."""

    line: Sequence[Revision] = ()
    commits: int = 0
    # The line has older commits, which a shallow clone lacks.
    cut: bool = False
    # Every commit is a robot's, such as the one that copies a template.
    automatic: bool = False
    # The clone lacks the commit that a list saw, so nothing is known of its line.
    lost: bool = False

    @classmethod
    def from_data(cls, data: Sequence[Any]) -> "History":
        return cls([Revision(*revision) for revision in data[0]], *data[1:])


def read_history(repository: Path, tip: str | None, refs: git.Refs) -> History:
    """The line to `tip`, in which a side branch's work is dated by its merge."""
    if not tip:
        return History()
    try:
        nodes = git.graph(repository, tip)
    except git.GitError as error:
        if tip == refs.tip or isinstance(error, git.TooMuchOutput):
            raise
        return History(cut=git.is_shallow(repository), lost=True)
    if tip not in nodes:
        raise git.GitError(f"{tip[:12]} is not a commit")
    home = cache(partial(_home, repository))
    line = list(_line(nodes, tip, refs.collected, lambda subject: _is_pull(subject, refs.branch, home)))
    return History(
        line=list(_with_merged(nodes, line[::-1]))[::-1],
        commits=len(nodes),
        cut=git.is_shallow(repository) and git.has_parents(repository, line[-1]),
        automatic=not git.is_shallow(repository) and all(n.author.endswith("[bot]") for n in nodes.values()),
    )


def _line(
    nodes: Mapping[str, git.Node], tip: str, collected: Collection[str], is_pull: Callable[[str], bool]
) -> Iterator[str]:
    """Follow first parents, except where the branch is known to have come by the other.

    `git pull` puts the puller's own commits first, and what the remote had second.
    """
    bits = {sha: 1 << number for number, sha in enumerate(collected)}
    # For each commit, the collected ones that it builds on.
    holds: dict[str, int] = {}
    for sha, node in nodes.items():
        holds[sha] = bits.get(sha, 0)
        for parent in node.parents:
            holds[sha] |= holds.get(parent, 0)
    following: str | None = tip
    while following:
        yield following
        node = nodes[following]
        parents = [parent for parent in node.parents if parent in nodes]
        if len(parents) == 2 and is_pull(node.subject):
            parents.reverse()
        following = max(parents, key=lambda parent: holds[parent].bit_count(), default=None)


def _is_pull(subject: str, branch: str, home: Callable[[], list[str]]) -> bool:
    """Whether a merge took in the default branch of this repository, and not that of, say, the starter's."""
    if not (merge := _MERGE.fullmatch(subject)):
        return False
    if merge["address"]:
        ours, theirs = home(), _place(merge["address"])
        shared = min(len(ours), len(theirs))
        return merge["branch"] == branch and shared > 0 and ours[-shared:] == theirs[-shared:]
    return merge["branch"] == f"origin/{branch}" or (merge["branch"] == branch and bool(merge["into"]))


def _home(repository: Path) -> list[str]:
    folder = repository.parent if repository.name == ".git" else repository
    return _place(git.origin(repository) or folder.name)


def _place(address: str) -> list[str]:
    """The owner and the name in an address, which are the same over SSH and HTTPS."""
    steps = (step.removesuffix(".git") for step in re.split(r"[/:\\]", address.casefold()))
    return [step for step in steps if step.strip(".")][-2:]


def _with_merged(nodes: Mapping[str, git.Node], oldest_first: Sequence[str]) -> Iterator[Revision]:
    reached = set(oldest_first)
    for sha in oldest_first:
        times, waiting = [], list(nodes[sha].parents)
        while waiting:
            if (other := waiting.pop()) in nodes and other not in reached:
                reached.add(other)
                waiting += nodes[other].parents
                times += [nodes[other].time] if len(nodes[other].parents) < 2 else []
        merge = _MERGE.fullmatch(nodes[sha].subject)
        is_feedback = merge and merge["branch"].removeprefix("origin/") in git.FEEDBACK_BRANCHES
        yield Revision(sha, nodes[sha].time, [] if is_feedback else times)
