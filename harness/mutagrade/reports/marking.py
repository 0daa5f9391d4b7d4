"""What a marker gave and wrote, in the form in which it reaches a page."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class RubricLine:
    """One item of a rubric, and whether this student was given it. Items of one `group` are alternatives."""

    title: str
    points: float
    given: bool
    group: str = ""


@dataclass(frozen=True, kw_only=True)
class LineComment:
    """A comment on a line of a student's file. `quote` is that line, as the marker saw it.

    Lines count from 1, and end only at a line feed. Line 0 is one that the graded code no longer has.
    """

    file: str
    line: int
    text: str
    quote: str = ""
