"""What a build file says, whichever tool it is for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


class Dependency(NamedTuple):
    """`version` is empty when the build file leaves it to something that is not in the project."""

    group: str
    name: str
    version: str

    def __str__(self) -> str:
        return ":".join(filter(None, self))


@dataclass
class Build:
    """`unread` has each thing that bears on the tests and that we could not take over."""

    dependencies: list[Dependency] = field(default_factory=list)
    release: int | None = None
    unread: list[str] = field(default_factory=list)


def release_in(text: str) -> int | None:
    """The Java release that `17`, `1.8` or `VERSION_1_8` means."""
    found = re.fullmatch(r"(?:VERSION_)?(?:1[._])?([0-9]{1,3})", text.strip())
    return int(found[1]) if found else None


def expanded(text: str, values: Mapping[str, str]) -> str:
    """The text with its `${name}` and `$name` filled in, or nothing if one of them is not known."""
    # A value may name another, but a loop of them must end.
    for _ in range(5):
        text = re.sub(r"\$\{([^{}]+)\}|\$(\w+)", lambda at: values.get(at[1] or at[2], at[0]), text[:500])
    return "" if "$" in text else text.strip()
