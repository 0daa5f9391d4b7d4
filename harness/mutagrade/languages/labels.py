"""What a suite says about its own tests, as a driver reads it in the run on the reference."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Labels:
    """One test's decorators or annotations, and where it is defined."""

    # A driver gives the file if it knows it. `owner` is the full name of the class, if there is one.
    file: str = ""
    owner: str = ""
    function: str = ""
    title: str = ""
    # What tells this case of a parametrised test from the others. It may hold the case's values.
    case: str = ""
    # Its place in the whole suite, such as 1.2, and its place in its class.
    number: str = ""
    order: int | None = None
    weight: float | None = None
    # Whether the test may set its own score.
    partial: bool = False
    visibility: str = "visible"
    # What is said in place of the reason for a failure.
    failure: str = ""
    # The decorators, annotations and fields that have no effect here.
    unused: tuple[str, ...] = ()

    @classmethod
    def read(cls, fields: Mapping[str, Any]) -> "Labels":
        """A weight that is no number becomes NaN, for the caller to refuse."""
        texts = ("file", "owner", "function", "title", "case", "number", "visibility", "failure")
        order, weight = fields.get("order"), fields.get("weight")
        if weight is not None and not isinstance(weight, int | float):
            weight = float("nan")
        unused = fields.get("unused")
        given: dict[str, Any] = {key: str(fields[key]) for key in texts if fields.get(key)}
        return cls(
            **given,
            order=order if isinstance(order, int) else None,
            weight=weight,
            partial=fields.get("partial") is True,
            unused=tuple(map(str, unused)) if isinstance(unused, list) else (),
        )
