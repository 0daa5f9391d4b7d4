"""Tell the tests of a part's code from those of other work in the same repository.

Any word counts as a use, even in a string, so a test in doubt is kept.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from mutagrade.intake.pool import Pool
from mutagrade.languages.source.model import Source, loose


def related(pool: Pool, tests: Sequence[Source], code: Iterable[Source]) -> list[Source]:
    """The tests that name some of `code`, or a file of the student's that leads to it."""
    users = defaultdict(list)
    for source in pool.sources:
        for word in _words(pool, source):
            users[word].append(source)
    reached = list(code)
    seen = set(reached)
    for source in reached:
        for name in (source.former, *pool.syntax.known_as(source)):
            fresh = [user for user in users.pop(loose(name), ()) if user not in seen]
            seen.update(fresh)
            reached += fresh
    return [test for test in tests if test in seen or test.oversize or test.damage]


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
    return {loose(word) for word in set(re.findall(r"\w+", pool.syntax.gist(source)))} - {""}
