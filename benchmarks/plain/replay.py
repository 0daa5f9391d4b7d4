"""Replay on a Python board the recorded checks in the file that BOARD_CALLS names."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

_BLOCKS = [block.splitlines() for block in Path(os.environ["BOARD_CALLS"]).read_text().split("check ")[1:]]
CHECKS = {block[0]: block[1:] for block in _BLOCKS}


def first_difference(name: str, new_board: Callable[[], Any]) -> str | None:
    boards = {}
    for line in CHECKS[name]:
        board, call, *words = line.split()
        numbers = list(map(int, words))
        if call == "new":
            boards[board] = new_board()
        elif call == "set_point":
            boards[board].set_point(numbers[0], numbers[1], bool(numbers[2]))
        elif call == "move":
            boards[board].move(*numbers)
        elif getattr(boards[board], call)(*numbers[:-1]) != numbers[-1]:
            return line
    return None
