"""Compare what a program printed with what it should have, as loosely as a folder of cases allows."""

import math
import os.path
import re
from collections.abc import Iterator
from itertools import zip_longest

from mutagrade.course.parts import Tolerance

_NUMBER = r"(?P<number>[-+]?(?:[0-9]+\.[0-9]+|\.?[0-9]+)(?:[eE][-+]?[0-9]+)?)"
# Each takes a whole run of white space at once, so that a long run is read only once.
_SPACE = {"exact": r"\s+", "trailing": r"(?P<blank>[^\S\n]+)|\n", "any": r"(?P<gap>\s+)"}
_OTHER = r"[^\s0-9.+-]+|."

# Where a piece of text starts, what of it counts, and whether it is a number.
_Piece = tuple[int, str, bool]


def first_difference(actual: str, expected: str, tolerance: Tolerance) -> tuple[int, int] | None:
    """The offsets in `actual` and `expected` of the first difference that counts, if there is one."""
    if actual == expected:
        return None
    for mine, right in zip_longest(_pieces(actual, tolerance), _pieces(expected, tolerance)):
        if mine is None or right is None:
            return mine[0] if mine else len(actual), right[0] if right else len(expected)
        if mine[1] != right[1] and not (mine[2] and right[2] and _close(mine[1], right[1], tolerance)):
            shared = len(os.path.commonprefix([mine[1], right[1]]))  # noqa: RUF071 (these are not paths)
            return min(mine[0] + shared, len(actual)), min(right[0] + shared, len(expected))
    return None


def _pieces(text: str, tolerance: Tolerance) -> Iterator[_Piece]:
    start = len(text) - len(text.lstrip()) if tolerance.spaces == "any" else 0
    end = len(text) if tolerance.spaces == "exact" else len(text.rstrip())
    for found in re.compile(f"{_NUMBER}|{_SPACE[tolerance.spaces]}|{_OTHER}").finditer(text, start, end):
        if found.lastgroup == "blank" and text.startswith("\n", found.end()):
            continue
        piece = " " if found.lastgroup == "gap" else found.group()
        yield found.start(), piece.casefold() if tolerance.ignore_case else piece, found.lastgroup == "number"


def _close(actual: str, expected: str, tolerance: Tolerance) -> bool:
    """A whole number is a count or a name, so it must be printed as it stands."""
    margin = tolerance.float_tolerance
    if margin is None or expected.lstrip("+-").isdigit() or not math.isfinite(float(expected)):
        return False
    return math.isclose(float(actual), float(expected), rel_tol=margin, abs_tol=margin)
