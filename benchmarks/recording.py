"""Write out the calls of the assignment's own checks, with the reference's answers, for plain replay.

Each line is `check NAME`, or `BOARD CALL ARGUMENTS...` in integers. A getter's last integer is its answer.
"""

import inspect
import runpy
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from random import Random
from typing import Any

from mutagrade.checks import Script
from mutagrade.checks.script import steps_of


class _Recorder:
    """Stands in for the `student` and `compare` fixtures. Only scripted calls are recorded."""

    def __init__(self, reference: Callable[[], Any]) -> None:
        self._reference = reference
        self.lines: list[str] = []

    def new(self, name: str) -> Any:
        return self._reference()

    def run(self, script: Script) -> list[Any]:
        return list(self._answers(script))

    def generated(self, make: Callable[[Random, Any], Iterable[Script]]) -> None:
        self(*make(Random(0), self))

    def __call__(self, *scripts: Script) -> None:
        for script in scripts:
            self.run(script)

    def _answers(self, script: Script) -> Iterator[Any]:
        boards = {}
        for step in steps_of(script):
            if step.target is None:
                boards[step.id] = self._reference()
                self.lines.append(f"{step.id} new")
                yield None
                continue
            answer = getattr(boards[step.target], step.name)(*step.args)
            numbers = [*step.args, *([] if answer is None else [answer])]
            self.lines.append(" ".join([str(step.target), step.name, *(str(int(n)) for n in numbers)]))
            yield answer


def record(folder: Path) -> list[str]:
    """The lines for the assignment in `folder`. Its checks import one another, so this changes `sys.path`."""
    sys.path[:0] = [str(folder), str(folder / "python")]
    reference = runpy.run_path(str(folder / "python" / "backgammon_board.py"))["BackgammonBoard"]
    lines = []
    for file in sorted(folder.glob("checks*.py")):
        for name, check in runpy.run_path(str(file)).items():
            if not name.startswith("test_"):
                continue
            wanted = inspect.signature(check).parameters
            for colour in ("white", "black") if "colour" in wanted else ("both",):
                recorder = _Recorder(reference)
                check(**{fixture: colour if fixture == "colour" else recorder for fixture in wanted})
                if recorder.lines:
                    lines += [f"check {name}_{colour}", *recorder.lines]
    return lines


if __name__ == "__main__":
    print("\n".join(record(Path(sys.argv[1]))))
