"""The Python job as check50 checks. CORRECT_BOARDS and BUGGED_BOARDS list the versions' folders."""

import importlib
import os
import shlex
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.plain.replay import CHECKS, first_difference

# check50 is installed only in an environment of its own.
check50 = importlib.import_module("check50")


def _tester_says(word: str, version: Path) -> None:
    # -P keeps the student's own board off the import path.
    command = shlex.join([sys.executable, "-P", "-m", "backgammon_test"])
    said = check50.run(command, env={"PYTHONPATH": f"{version}{os.pathsep}."}).stdout(timeout=10)
    if said.strip() != word:
        raise check50.Mismatch(word, said)


def _board_passes(name: str) -> None:
    board = importlib.import_module("check50.py").import_("backgammon_board.py")
    if line := first_difference(name, board.BackgammonBoard):
        raise check50.Failure(line)


def _add(name: str, body: Callable[[], None]) -> None:
    def check() -> None:
        body()

    check.__name__ = check.__doc__ = name
    globals()[name] = check50.check()(check)


for _folder in map(Path, os.environ["CORRECT_BOARDS"].split(os.pathsep)):
    _add(f"correct:{_folder.name}", partial(_tester_says, "CORRECT", _folder))
for _folder in map(Path, os.environ["BUGGED_BOARDS"].split(os.pathsep)):
    _add(f"bug:{_folder.name}", partial(_tester_says, "BUG", _folder))
for _name in CHECKS:
    _add(f"board:{_name}", partial(_board_passes, _name))
