"""Find the functions of an assignment's game.py, and blame their faults on that file."""

from collections.abc import Callable
from typing import Any

from mutagrade.course.model import Assignment
from mutagrade.course.modules import game_module, importing_from
from mutagrade.errors import MachineError


def hook(assignment: Assignment, name: str) -> Callable[..., Any] | None:
    """The function of that name, if there is one. An exception in it becomes a MachineError."""
    function = getattr(game_module(assignment), name, None)
    if function is None:
        return None

    def call(*args: object) -> Any:
        try:
            with importing_from(assignment):
                return function(*args)
        except Exception as error:
            raise MachineError(f"{assignment.folder / 'game.py'}: {name} failed: {error!r}") from error

    return call
