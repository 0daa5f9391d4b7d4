"""Run scripts on the student's code and on the reference, and report the first difference."""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from mutagrade.checks import shrinking
from mutagrade.checks.outcomes import Interrupted, Mismatch, alike
from mutagrade.checks.proxy import Code
from mutagrade.checks.script import Script, Step, steps_of
from mutagrade.checks.sides import Running, Side
from mutagrade.errors import CourseError, Stopped
from mutagrade.languages.faults import Fault
from mutagrade.languages.values import VOID, Absent, Remote, Unusual

# Shrinking only explains, so slow code is given a longer example and not more time.
_SHRINK_SECONDS = 2.0


@dataclass(kw_only=True)
class Standard:
    """What a part's code is compared with. It lasts from one student to the next."""

    reference: Side
    # The latitude variants, by which the shrinker knows what the specification leaves open.
    latitude: Sequence[Side] = ()
    # False where only recorded answers are at hand.
    can_shrink: bool = True
    # The name that each language gives to each of the reference's exceptions.
    exceptions: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    generated: dict[tuple[str, int], list[Script]] = field(default_factory=dict)


class Compare:
    """Call it with scripts. It fails the check at the first value that differs from the reference's."""

    def __init__(self, student: Running, standard: Standard, rng_seed: str, *, shrink: bool = True) -> None:
        self._student = student
        self._standard = standard
        self._seed = rng_seed
        self._shrink = shrink and standard.can_shrink
        self._exceptions = standard.exceptions.get(student.language, {})
        self._generations = 0
        self._seconds_left = _SHRINK_SECONDS

    def __call__(self, *scripts: Script, shrink: bool = True) -> None:
        if not any(scripts):
            raise ValueError("compare was given no calls, so it could never fail")
        for steps in filter(None, map(steps_of, scripts)):
            expected = self._standard.reference.evaluate(steps, fresh=True)
            try:
                actual = self._student.evaluate(steps, fresh=True)
            except Stopped as stop:
                raise Interrupted(stop, steps) from None
            if (index := self._first_difference(steps, actual, expected)) is not None:
                if isinstance(expected[index], Absent):
                    raise CourseError(f"The reference has no {steps[index].name} for this check to call.")
                raise self._mismatch(steps[: index + 1], actual[index], expected[: index + 1], shrink)

    def generated(self, make: Callable[[random.Random, Code], Iterable[Script]]) -> None:
        """Compare the scripts that `make(rng, reference)` gives. They are made once for each seed."""
        self._generations += 1
        key = self._seed, self._generations
        if key not in self._standard.generated:
            rng = random.Random(f"{self._seed} {self._generations}")
            self._standard.generated[key] = list(make(rng, Code(self._standard.reference)))
        self(*self._standard.generated[key])

    def _first_difference(self, steps: Sequence[Step], actual: list[Any], expected: list[Any]) -> int | None:
        for index, (got, wanted) in enumerate(zip(actual, expected, strict=True)):
            # Nearly every value is settled here, which matters over thousands of calls.
            if (wanted is VOID and got is None) or (got == wanted and type(got) not in (Fault, Absent)):
                continue
            # Either side's class may extend a collection.
            if steps[index].kind == "new" and {type(got), type(wanted)}.isdisjoint((Fault, Absent)):
                continue
            if not self._agree(got, wanted):
                return index
        return None

    def _agree(self, got: Any, wanted: Any) -> bool:
        if isinstance(wanted, Fault):
            return isinstance(got, Fault) and self._translated(wanted) in got.types
        if isinstance(got, Fault | Absent):
            return False
        return wanted is VOID or alike(None if got is VOID else got, wanted)

    def _translated(self, fault: Fault) -> str:
        """The name of the reference's exception in the student's language."""
        return self._exceptions.get(fault.types[0], fault.types[0])

    def _mismatch(self, steps: Sequence[Step], got: Any, expected: list[Any], shrink: bool) -> Mismatch:
        values = {step.id: value for step, value in zip(steps, expected, strict=True)}
        types = {number: value.type for number, value in values.items() if isinstance(value, Remote)}
        found = Mismatch(got, expected[-1], steps=steps, types=types)
        if shrink and self._shrink and (not isinstance(got, Fault) or got.limit in ("", "recursion")):
            reads = {number for number, value in values.items() if not isinstance(value, Unusual)}
            shrinking.shrink(
                steps, lambda shorter: self._still_fails(shorter, values, found), first_try=reads
            )
        if isinstance(found.expected, Fault):
            found.expected = Fault((self._translated(found.expected),), "", "", "")
        return found

    def _still_fails(self, steps: Sequence[Step], before: dict[int, Any], found: Mismatch) -> bool:
        """Whether the steps fail at their last call, within the specification. If so, `found` takes them."""
        if self._seconds_left < 0:
            return False
        try:
            expected = self._standard.reference.evaluate(steps, fresh=True)
            # A call that now raises has lost something that it relied on.
            if any(
                _form(value) != _form(before[step.id]) for step, value in zip(steps, expected, strict=True)
            ):
                return False
            actual = self._student.evaluate(steps, fresh=True)
            self._seconds_left -= self._student.session.seconds_used
            if self._first_difference(steps, actual, expected) != len(steps) - 1:
                return False
            if not all(alike(side.evaluate(steps, fresh=True), expected) for side in self._standard.latitude):
                return False
        except (Stopped, CourseError):
            self._seconds_left = -1
            return False
        found.steps, found.actual, found.expected = steps, actual[-1], expected[-1]
        return True


def _form(value: Any) -> type | None:
    """Which kind of unusual value it is, or None for plain data."""
    return type(value) if isinstance(value, Unusual) else None
