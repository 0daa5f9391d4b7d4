"""Prove that a test framework works on this machine, before it judges anybody."""

from collections.abc import Callable
from typing import Any

from mutagrade.course.model import Limits
from mutagrade.errors import MachineError, Stopped
from mutagrade.languages.faults import Fault
from mutagrade.languages.runtime import Build
from mutagrade.languages.session import Session
from mutagrade.storage import cached

_LIMITS = Limits(seconds=30, disk_mb=1)


def prove_framework(title: str, key: str, sample: Callable[[], Build], advice: str) -> None:
    """Run a sample with a test named `passes` and one named `fails`. Raises MachineError unless they do.

    Only a success is remembered, under `key`. The run has the role `proof`.
    """

    def run() -> bytes:
        try:
            build = sample()
            session = Session(build, _LIMITS, role="proof")
            request = {"op": "suite", "stop": False, "libraries": build.libraries}
            problem = _problem(session.ask(request, fresh=True))
        except Stopped as stop:
            problem = f"its run ended as {stop.verdict}"
        if problem:
            raise MachineError(
                f"{title} does not work here. We ran a sample of ours, and {problem}. {advice}"
            )
        return b""

    cached("proved", key, run)


def _problem(reply: dict[str, Any]) -> str:
    """What is wrong with the sample's outcomes, or nothing."""
    errors = [*reply["errors"], *(test[2] for test in reply["tests"] if "passes" in test[0] and test[2])]
    if errors:
        return f"it {Fault.read(errors[0])}"
    outcomes = sorted(("passes" in test[0], test[1]) for test in reply["tests"])
    if outcomes != [(False, "failed"), (True, "passed")]:
        return "it did not give one pass and one failure"
    return ""
