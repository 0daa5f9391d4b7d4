"""Read a test's docstring, and the attributes that the decorators of gradescope-utils leave on it."""

import inspect
import math
from typing import Any

from .steps import Steps

_PLAIN = {"number": "__number__", "visibility": "__visibility__", "failure": "__hide_errors__"}
_UNUSED = {"__tags__": "@tags", "__leaderboard_column__": "@leaderboard"}


def details(steps: Steps, function: Any, name: str, case: str = "") -> dict[str, Any]:
    """What the harness is told of a test that has just run. `function` is None if the test has none."""
    found = {"score": _take_score(function)}
    return found | {"labels": _labels(steps, function, name, case)} if steps.wants_labels else found


def _labels(steps: Steps, function: Any, name: str, case: str) -> dict[str, Any]:
    """The fields of `languages.protocol.Labels`."""
    inner = inspect.unwrap(function)
    # Hypothesis keeps the function that the instructor wrote apart.
    inner = getattr(getattr(inner, "hypothesis", None), "inner_test", inner)
    file = steps.tree.relative(inner.__code__.co_filename) if inspect.isfunction(inner) else ""
    labels = {key: str(getattr(function, attribute, None) or "") for key, attribute in _PLAIN.items()}
    weight = getattr(function, "__weight__", None)
    # The runner of gradescope-utils gives a column of the leaderboard no score.
    if weight is not None and hasattr(function, "__leaderboard_column__"):
        weight = 0
    return labels | {
        "file": file if steps.tree.holds(file) else steps.current.rpartition("::")[0].partition("::")[0],
        "owner": getattr(inner, "__qualname__", name).rpartition(".")[0],
        "function": name,
        "title": (function.__doc__ or "").strip().partition("\n")[0] if function else "",
        "case": case,
        "weight": weight if weight is None or isinstance(weight, int | float) else str(weight),
        "partial": _sets_score(function),
        "unused": [decorator for attribute, decorator in _UNUSED.items() if hasattr(function, attribute)],
    }


def _sets_score(function: Any) -> bool:
    """Whether @partial_credit wraps it. That leaves no attribute until a score is set."""
    while function is not None:
        if "set_score" in getattr(getattr(function, "__code__", None), "co_freevars", ()):
            return True
        function = getattr(function, "__wrapped__", None)
    return False


def _take_score(function: Any) -> float | None:
    """The score that the test has just set, which is then forgotten, as its next case may set none."""
    score: Any = None
    while inspect.isfunction(function):
        score = vars(function).pop("__score__", score)
        function = getattr(function, "__wrapped__", None)
    if not hasattr(score, "__float__"):
        return None
    return float(score) if math.isfinite(score) else 0.0
