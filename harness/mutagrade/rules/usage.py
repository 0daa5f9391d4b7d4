"""What a student's code uses, in no language. Rules about source are judged from this alone."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

# How many aliases, fields or calls are followed to learn what a name means.
MAX_HOPS = 20
# How many scopes are searched for a name. Code is nested deeper only to make us slow.
MAX_NESTING = 200


class Routine(NamedTuple):
    """A function, method or class of the student's. The name is dotted, as in `Stack.push`."""

    path: str
    name: str
    # Where it begins in the file, which tells namesakes apart.
    start: int

    def inner(self, name: str, start: int) -> "Routine":
        """One that is defined inside this. Only the end of a long name is kept, so nesting costs little."""
        return Routine(self.path, f"{self.name}.{name}".lstrip(".")[-200:], start)


class Use(NamedTuple):
    """One use of something that the student did not write.

    `call`       a dotted name, as full as it is known: `sorted`, `java.util.Arrays.sort`
    `method`     a call on an object, whose class is named only where it is known: `sort`, `list.sort`
    `import`     an import, or a name that came by one
    `guess`      the full name that a name has if it came by a wildcard import
    `construct`  a key of `course.rules.CONSTRUCTS`
    """

    kind: Literal["call", "method", "import", "guess", "construct"]
    name: str
    inside: Routine
    line: int
    # False where it may be the student's own.
    certain: bool = True


class Link(NamedTuple):
    """A call of, or a reference to, one of the student's own routines."""

    callee: Routine
    inside: Routine
    line: int
    # False where it may mean another.
    certain: bool = True


@dataclass
class Usage:
    """All that some files use."""

    uses: list[Use] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    routines: list[Routine] = field(default_factory=list)
    # The files that could not be parsed.
    unread: list[str] = field(default_factory=list)
