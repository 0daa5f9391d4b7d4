"""Run a build as a program."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mutagrade.languages.faults import Fault
from mutagrade.languages.session import Session
from mutagrade.sandbox.process import Exited


@dataclass(frozen=True)
class Ending:
    """How a program ended. What it printed is in its session."""

    status: int
    fault: Fault | None
    reply: Mapping[str, Any]


def run_program(
    session: Session,
    args: Sequence[str] = (),
    *,
    files: Mapping[str, str] | None = None,
    stdin: str = "",
    extra: Mapping[str, Any] | None = None,
    seconds: float | None = None,
) -> Ending:
    """Raises Stopped for a time-out, a limit or a signal. A hard exit is an ending like any other."""
    request = {"op": "program", "args": list(args), "files": dict(files or {}), "stdin": stdin}
    try:
        reply = session.ask(request | dict(extra or {}), fresh=True, seconds=seconds)
    except Exited as exited:
        if exited.status < 0:
            raise
        return Ending(exited.status, None, {})
    status = reply.get("status")
    fault = Fault.read(reply["error"]) if "error" in reply else None
    return Ending(status if isinstance(status, int) else 1, fault, reply)
