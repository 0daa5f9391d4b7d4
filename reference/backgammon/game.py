"""Play on the reference board, replay a record on it, and draw a counterexample."""

import re
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from backgammon_board import POINTS, BackgammonBoard
from game_drawing import picture, terminal
from game_position import attempt, position
from rich.console import Console

HELP = """\
move FROM TO             move one man, as in: move 0 4
set POINT COUNT COLOUR   replace what is on a point, as in: set 5 2 white
opening                  set up the usual opening position
clear                    empty every point (men on the bar stay there)
board                    draw the board
help                     show these commands
quit                     stop, and save the record
White (W) moves to higher points and black (B) to lower ones, by 1 to 6.
There are no dice or turns. Commands may be shortened to their first letter."""
COMMANDS = ("move", "set", "opening", "clear", "board", "help", "quit")
# White's men at the start. Black's mirror them.
OPENING = {0: 2, 11: 5, 16: 3, 18: 5}
MOST_MEN = 99


class _Table:
    """The reference board, and the steps that made its position."""

    def __init__(self) -> None:
        self.board = BackgammonBoard()
        self.steps: list[dict[str, Any]] = []

    def obey(self, command: str, rest: str) -> tuple[str, bool]:
        """What to say, and whether to draw the board."""
        match command:
            case "move":
                return self._move(rest)
            case "set":
                return self._set(rest)
            case "opening" | "clear" if not rest:
                self._lay_out(OPENING if command == "opening" else {})
                return "", True
            case "board":
                return "", True
            case "help":
                return HELP, False
        return "That is not a command. Type help to see them.", False

    def _move(self, rest: str) -> tuple[str, bool]:
        if not (found := re.fullmatch(r"(-?[0-9]{1,9}) (-?[0-9]{1,9})", rest)):
            return "A move takes two points, as in: move 0 4", False
        source, target = map(int, found.groups())
        result, reason = attempt(self.board, source, target)
        self.steps.append({"from": source, "to": target, "result": result})
        return f"{result.capitalize()}: {reason}.", result != "refused"

    def _set(self, rest: str) -> tuple[str, bool]:
        if not (found := re.fullmatch(r"(-?[0-9]{1,9}) (-?[0-9]{1,9}) (w|white|b|black)", rest)):
            return "Give a point, a count and a colour, as in: set 5 2 white", False
        point, count = int(found[1]), int(found[2])
        if not 0 <= point < POINTS:
            return f"Nothing changed: points run from 0 to {POINTS - 1}.", False
        if not 0 <= count <= MOST_MEN:
            return f"Nothing changed: give a count from 0 to {MOST_MEN}.", False
        self._place(point, count, "black" if found[3].startswith("b") else "white")
        return "", True

    def _lay_out(self, men: dict[int, int]) -> None:
        for point, (count, colour) in enumerate(position(self.board).points):
            if count:
                self._place(point, 0, colour)
        for point, count in men.items():
            self._place(point, count, "white")
            self._place(POINTS - 1 - point, count, "black")

    def _place(self, point: int, count: int, colour: str) -> None:
        self.board.set_point(point, count, colour == "black")
        self.steps.append({"set": point, "count": count, "colour": colour})


def play(console: Console, ask: Callable[[str], str | None], rng: Random) -> dict[str, Any]:
    """Starts from an empty board, as a new BackgammonBoard does."""
    table = _Table()
    console.print(terminal(position(table.board)), soft_wrap=True)
    console.out(HELP)
    while (line := ask("> ")) is not None:
        words = line.lower().replace(",", " ").split()
        if not words:
            continue
        command = next((name for name in COMMANDS if name.startswith(words[0])), "")
        if command == "quit":
            break
        message, redraw = table.obey(command, " ".join(words[1:]))
        if redraw:
            console.print(terminal(position(table.board)), soft_wrap=True)
        if message:
            console.out(message)
    return {"format": 1, "steps": table.steps, "final": _sides(table.board)}


def validate(record: dict[str, Any]) -> list[tuple[str, str]]:
    """Stops at the first wrong step, as the writer's board and ours differ from there on."""
    board = BackgammonBoard()
    for index, step in enumerate(record["steps"]):
        if "set" in step:
            board.set_point(step["set"], step["count"], step["colour"] == "black")
            continue
        result, reason = attempt(board, step["from"], step["to"])
        if result != step["result"]:
            return [(f"$.steps[{index}].result", f'must be "{result}", not "{step["result"]}": {reason}')]
    replayed = _sides(board)
    faults = []
    for colour, side in record.get("final", {}).items():
        ours = replayed[colour]
        counts = [(f"points[{at}]", men, ours["points"][at]) for at, men in enumerate(side["points"])]
        for key, given, men in [*counts, ("bar", side["bar"], ours["bar"])]:
            if given != men:
                faults.append((f"$.final.{colour}.{key}", f"the steps leave {men} here, not {given}"))
    return faults


def draw(calls: Sequence[Any], value: object, objects: Sequence[Any]) -> dict[str, Any] | None:
    """With several boards, one picture would not say which it shows."""
    return picture(position(objects[0])) if len(objects) == 1 else None


def _sides(board: BackgammonBoard) -> dict[str, dict[str, Any]]:
    shown = position(board)
    return {
        colour: {"points": [men if owner == colour else 0 for men, owner in shown.points], "bar": bar}
        for colour, bar in shown.bar.items()
    }
