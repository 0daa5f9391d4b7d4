"""The two ends of an isolated run, as the driver starts them."""

import os
from typing import Any, NoReturn

from ..channel import Channel
from ..projects.steps import Steps
from ..projects.tree import Tree
from .plan import Plan, in_project
from .suite_side import SuiteSide
from .work_side import WorkSide


def serve_work(tree: Tree, request: dict[str, Any]) -> NoReturn:
    os.set_inheritable(request["link"], False)
    WorkSide(request["link"], tree.scratch).serve()


class IsolatedSteps(Steps):
    """Adds to each test's outcome its doubt, and to the last event what has been learned."""

    def __init__(self, channel: Channel, tree: Tree, request: dict[str, Any]) -> None:
        super().__init__(channel, tree, request)
        self._plan = Plan(request)
        self._side = SuiteSide(request["link"], tree.scratch, self._plan)

    def begin(self, key: str) -> None:
        self._side.rule.begin_test()
        super().begin(key)

    def end(self, name: str, outcome: str, error: BaseException | None, details: dict[str, Any]) -> None:
        doubts = self._side.doubts
        super().end(name, outcome, error, details | {"doubt": doubts[0] if doubts else ""})
        doubts.clear()

    def finish(self) -> None:
        self._send({"event": "done", "learned": self._learned() if self._plan.is_learning else None})

    def _learned(self) -> dict[str, Any]:
        plan = self._plan
        loaded, with_classes, opened = self._side.ask("used")
        return {
            "shared": in_project(filter(plan.is_instructors, loaded)),
            "shares_classes": any(map(plan.is_instructors, with_classes)),
            "opened": in_project(opened),
            "changed": in_project(plan.changed),
            "stars": plan.stars,
        }
