"""Read a test's docstring, and the attributes that the decorators of gradescope-utils leave on it."""

import inspect
import os
import sys
from typing import Any

_PLAIN = {"number": "__number__", "visibility": "__visibility__", "failure": "__hide_errors__"}
_UNUSED = {"__tags__": "@tags", "__leaderboard_column__": "@leaderboard"}


def function_of(item: Any) -> Any:
    return getattr(item.cls or item.module, item.originalname, None)


def describe(item: Any, root: str) -> dict[str, Any]:
    """The fields of `languages.protocol.Labels`."""
    function = function_of(item)
    inner = inspect.unwrap(function)
    file = inner.__code__.co_filename if inspect.isfunction(inner) else str(item.path)
    labels = {key: str(getattr(function, name, None) or "") for key, name in _PLAIN.items()}
    # The runner of gradescope-utils gives a column of the leaderboard no score.
    weight = 0 if hasattr(function, "__leaderboard_column__") else getattr(function, "__weight__", None)
    if not hasattr(function, "__weight__"):
        weight = None
    defined = getattr(inner, "__qualname__", item.originalname)
    return labels | {
        "file": os.path.relpath(os.path.join(root, file), root).replace(os.sep, "/"),  # noqa: PTH118
        "owner": defined.rpartition(".")[0],
        "function": item.originalname,
        "title": (function.__doc__ or "").strip().partition("\n")[0],
        "case": item.name.removeprefix(item.originalname),
        "weight": weight if weight is None or isinstance(weight, int | float) else str(weight),
        "partial": _sets_score(function),
        "unused": [decorator for name, decorator in _UNUSED.items() if hasattr(function, name)],
    }


def _sets_score(function: Any) -> bool:
    """Whether @partial_credit wraps it. That leaves no attribute until a score is set."""
    while function is not None:
        if "set_score" in getattr(getattr(function, "__code__", None), "co_freevars", ()):
            return True
        function = getattr(function, "__wrapped__", None)
    return False


def take_score(item: Any) -> float | None:
    """The score that the test has just set, which is then forgotten, as its next case may set none."""
    function, score = function_of(item), None
    while inspect.isfunction(function):
        score = vars(function).pop("__score__", score)
        function = getattr(function, "__wrapped__", None)
    return float(score) if hasattr(score, "__float__") else None  # type: ignore[arg-type]


def find_submitted_files_in(roots: list[str]) -> None:
    """Point `check_submitted_files` at the student's code, and not at Gradescope's folder for it."""
    if module := sys.modules.get("gradescope_utils.autograder_utils.files"):
        vars(module)["SUBMISSION_BASE"] = roots[0]
        module.check_submitted_files.__defaults__ = (roots[0],)
