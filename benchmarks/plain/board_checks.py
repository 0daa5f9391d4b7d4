"""The plain pytest checks of a Python board. They replay the file that BOARD_CALLS names."""

import importlib
import os
from pathlib import Path

import pytest

_BLOCKS = [block.splitlines() for block in Path(os.environ["BOARD_CALLS"]).read_text().split("check ")[1:]]
_CHECKS = {block[0]: block[1:] for block in _BLOCKS}


@pytest.mark.parametrize("name", _CHECKS)
def test_board(name: str) -> None:
    new_board = importlib.import_module("backgammon_board").BackgammonBoard
    boards = {}
    for line in _CHECKS[name]:
        board, call, *words = line.split()
        numbers = list(map(int, words))
        if call == "new":
            boards[board] = new_board()
        elif call == "set_point":
            boards[board].set_point(numbers[0], numbers[1], bool(numbers[2]))
        elif call == "move":
            boards[board].move(*numbers)
        else:
            assert getattr(boards[board], call)(*numbers[:-1]) == numbers[-1], line
