"""How a check can end, and what it can say on the way."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

from mutagrade.checks.script import Step
from mutagrade.errors import Stopped
from mutagrade.languages.faults import Fault
from mutagrade.languages.values import Remote
from mutagrade.results import Verdict


class Raised(Exception):
    """An exception in the code that was called."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self._fault = fault

    @property
    def type(self) -> str:
        """The simple name of its class."""
        return self._fault.types[0]

    @property
    def message(self) -> str:
        return self._fault.message


class Missing(Stopped):
    """The code has no class or method that fits the call."""

    def __init__(self, message: str) -> None:
        super().__init__(Verdict.MISSING, message)


class Interrupted(Stopped):
    """A script that hung or crashed, at a call that is not known."""

    def __init__(self, stop: Stopped, steps: Sequence[Step]) -> None:
        super().__init__(stop.verdict, stop.message)
        self.steps = steps


@dataclass
class Mismatch(AssertionError):
    """Two values that should agree. `steps` is set by `compare`; otherwise the live calls are shown."""

    actual: Any
    expected: Any
    message: str = ""
    steps: Sequence[Step] | None = None
    # Type names of the objects that the steps return, by id.
    types: dict[int, str] = field(default_factory=dict)
    omit: Collection[str] = ()


def expect(actual: Any, expected: Any, message: str = "", *, omit: Collection[str] = ()) -> None:
    """Fail unless the values agree, and show the calls that led here, but for those named in `omit`."""
    if not alike(actual, expected):
        raise Mismatch(actual, expected, message, omit=omit)


def alike(actual: Any, expected: Any) -> bool:
    """Equality of plain values, where a tuple equals a list and floats may differ by rounding."""
    if actual == expected:
        return True
    if isinstance(expected, list | tuple):
        same_length = isinstance(actual, list | tuple) and len(actual) == len(expected)
        return same_length and all(map(alike, actual, expected))
    if isinstance(expected, dict) and isinstance(actual, dict):
        return actual.keys() == expected.keys() and all(alike(actual[key], expected[key]) for key in actual)
    if isinstance(expected, Remote):
        return isinstance(actual, Remote)
    if isinstance(expected, float) and isinstance(actual, float):
        return math.isclose(actual, expected, rel_tol=1e-9, abs_tol=1e-12)
    return False


class Feedback:
    """What a check says beside passing or failing. It is kept however the check ends."""

    def __init__(self) -> None:
        self._notes: list[str] = []
        self._reviews: list[str] = []
        self._share = 1.0

    def note(self, text: str) -> None:
        """Tell the student something."""
        self._notes.append(text)

    def review(self, text: str) -> None:
        """Ask staff to look at this submission."""
        self._reviews.append(text)

    def award(self, share: float) -> None:
        """Give this share of the weight, from 0 to 1, if the check then ends without failing."""
        if not 0 <= share <= 1:
            raise ValueError(f"award takes a share from 0 to 1, not {share}")
        self._share = share
