"""Tell the tests of a part's code from those of other work in the same repository.

Any word counts as a use, even in a string, so a test in doubt is kept. Where several of the student's files
have one name, it means the nearest.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from mutagrade.intake.pool import Pool
from mutagrade.languages.source.model import MAX_NAMESAKES, Source, common_folder, loose

# Any program has these words, which do not mean a file called Main.
_ENTRY_POINT = re.compile(r"\b(?:main ?\(|__main__\b)")


def related(pool: Pool, tests: Sequence[Source], code: Iterable[Source]) -> list[Source]:
    """The tests that name some of `code`, or a file of the student's that leads to it."""
    users, owners = defaultdict(list), defaultdict(list)
    for source in pool.sources:
        for word in _words(pool, source):
            users[word].append(source)
        for name in _names(pool, source):
            owners[name].append(source)
    reached = list(code)
    seen = set(reached)
    for source in reached:
        for name in _names(pool, source):
            namesakes = owners[name][:MAX_NAMESAKES]
            meant = _copies(pool, source, namesakes) if source.ours else [source]
            fresh = [user for user in users[name] if user not in seen and _means(user, meant, namesakes)]
            seen.update(fresh)
            reached += fresh
            # With so many namesakes the nearest is not sought again, which keeps the search linear.
            users[name] = [
                user for user in users[name] if user not in seen and len(namesakes) < MAX_NAMESAKES
            ]
    return [test for test in tests if test in seen or test.oversize or test.damage]


def of_other_work(pool: Pool, tests: Sequence[Source]) -> list[Source]:
    """Of tests that are not `related`, those that name some other code of the student's."""
    suites = set(tests)
    names = {name for source in pool.sources if source not in suites for name in _names(pool, source)}
    return [test for test in tests if not names.isdisjoint(_words(pool, test))]


def _names(pool: Pool, source: Source) -> set[str]:
    return {loose(name) for name in (source.former, *pool.syntax.known_as(source))} - {""}


def _copies(pool: Pool, ours: Source, namesakes: Sequence[Source]) -> list[Source]:
    """Those that may be the student's version of our file. Another lab's has few of its members."""
    members = set(pool.syntax.members(ours))
    shared = {source: len(members.intersection(pool.syntax.members(source))) for source in namesakes}
    best = max(shared.values(), default=0)
    return [source for source in namesakes if shared[source] >= best - best // 4]


def _means(user: Source, meant: Sequence[Source], namesakes: Sequence[Source]) -> bool:
    """Whether a name in `user` may mean one of `meant`, as no other file of that name lies nearer."""

    def nearness(source: Source) -> int:
        return len(common_folder([user.folder, source.folder]))

    others = (source for source in namesakes if source not in meant)
    return max(map(nearness, others), default=0) <= max(map(nearness, meant), default=0)


def with_helpers(pool: Pool, code: Iterable[Source]) -> list[Source]:
    """The student's `code`, and the files of theirs that it names."""
    tests = set(pool.syntax.suites(pool.sources))
    owners = defaultdict(list)
    for source in pool.sources:
        for name in () if source in tests else pool.syntax.known_as(source):
            owners[loose(name)].append(source)
    reached = list(code)
    seen = set(reached)
    for source in reached:
        fresh = {owner for word in _words(pool, source) for owner in owners.pop(word, ())} - seen
        seen |= fresh
        reached += fresh
    return reached


def _words(pool: Pool, source: Source) -> set[str]:
    text = _ENTRY_POINT.sub("", pool.syntax.gist(source))
    return {loose(word) for word in set(re.findall(r"\w+", text))} - {""}
