"""Run a program that reads files and ends, such as a linter, where a driver would answer requests."""

from collections.abc import Mapping
from dataclasses import dataclass
from time import monotonic

from mutagrade.errors import MachineError, Stopped
from mutagrade.results import Verdict
from mutagrade.sandbox.child import Child, Recipe
from mutagrade.sandbox.slot import Slot

_MOST_OUTPUT = 64 * 2**20


@dataclass(frozen=True)
class Finished:
    stdout: bytes
    stderr: bytes


def run_command(slot: Slot, recipe: Recipe, files: Mapping[str, bytes], *, seconds: float) -> Finished:
    """Run the recipe's command among these files. Raises Stopped if it takes too long or prints too much."""
    with slot.child(recipe, files) as child:
        return _output(child, seconds)


def _output(child: Child, seconds: float) -> Finished:
    printed = {1: bytearray(), 2: bytearray()}
    still_open = set(printed)
    began, cpu_before = monotonic(), child.cpu_seconds()
    while still_open:
        for stream, data in child.receive(0.05):
            printed[stream] += data
            if not data:
                still_open.discard(stream)
        if sum(map(len, printed.values())) > _MOST_OUTPUT:
            raise Stopped(Verdict.OVER_LIMIT, "There was too much to report on your code.")
        if still_open and child.cpu_seconds() - cpu_before > seconds:
            raise Stopped(Verdict.TIMEOUT, "Reading your code took too long. Look for a huge expression.")
        if monotonic() - began > 60 + 10 * seconds:
            raise MachineError("The machine is too busy to read this code. Try again when it is not.")
    return Finished(bytes(printed[1]), bytes(printed[2]))
