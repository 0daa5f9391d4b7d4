"""Patterns for paths. `*` stays within a folder, `**` crosses folders, and a folder means all in it."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def matches(path: str, patterns: Sequence[str]) -> bool:
    return any(_compiled(pattern).fullmatch(path) for pattern in patterns)


def matching(paths: Iterable[str], patterns: Sequence[str]) -> list[str]:
    return [path for path in paths if matches(path, patterns)]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    pieces = re.split(r"(\*\*/|\*\*|\*|\?)", pattern.removeprefix("./").rstrip("/"))
    return re.compile("".join(_WILDCARDS.get(piece) or re.escape(piece) for piece in pieces) + "(?:/.*)?")
