"""Concentration for `mutagrade play` and `mutagrade validate`, and pictures of its boards."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any

import concentration
from game_play import Sitting
from rich.console import Console

Fault = tuple[str, str]
MOST_BOARD_FAULTS = 10
MOST_CARDS_DRAWN = 60


def summary(text: str | None) -> str:
    """The message that a student's program must print for this file."""
    return concentration.judge(None if text is None else concentration.parse(text))


def validate(record: dict[str, Any]) -> list[Fault]:
    """What is wrong with the board, or else with the first faulty guess."""
    if not concentration.is_correct_board(record["board"]):
        return list(_board_faults(record["board"]))[:MOST_BOARD_FAULTS]
    table = concentration.Table(record["board"])
    dealt = set(table.cards)
    for index, entry in enumerate(record["guesses"]):
        first, second = entry["guess"]
        if not table.can_turn(first, second):
            return [(f"$.guesses[{index}].guess", _refusal(table, dealt, entry["guess"]))]
        outcome = "a match takes 1 off" if table.is_match(first, second) else "a miss adds 7"
        table.turn(first, second)
        if entry["score"] != table.total:
            return [
                (f"$.guesses[{index}].score", f"{outcome}, so this is {table.total}, not {entry['score']}")
            ]
    if not table.is_cleared():
        return [("$.guesses", f"the game stops with {len(table.cards)} cards still on the table")]
    return []


def _quoted(text: str) -> str:
    return json.dumps(text if len(text) <= 20 else f"{text[:20]}...")


def _board_faults(board: list[str]) -> Iterator[Fault]:
    if len(board) % 2 == 1:
        yield "$.board", f"there are {len(board)} cards, and an odd number cannot make pairs"
        return
    pairs = len(board) // 2
    counts = Counter(board)
    for index, card in enumerate(board):
        count = counts.pop(card, 0)
        if count and not _is_among_first(card, pairs):
            yield f"$.board[{index}]", f"{_quoted(card)} is not a label of a board with {len(board)} cards"
        elif count not in (0, 2):
            times = "once" if count == 1 else f"{count} times"
            yield f"$.board[{index}]", f"{_quoted(card)} is on the board {times}, not twice"


def _is_among_first(card: str, pairs: int) -> bool:
    # Listing the labels instead would take time in the square of the board's size.
    index = (len(card) - 1) * len(concentration.LETTERS) + concentration.LETTERS.find(card[:1])
    return 0 <= index < pairs and concentration.label(index) == card


def _refusal(table: concentration.Table, dealt: set[str], positions: list[str]) -> str:
    for position in positions:
        if position not in dealt:
            return f"{_quoted(position)} is not a position from 1 to {len(dealt)}"
        if position not in table.cards:
            return f"the card at {position} was matched and removed earlier"
    return f"position {positions[0]} is turned twice"


def play(console: Console, ask: Callable[[str], str | None], rng: Random) -> dict[str, Any]:
    """Play one game in the terminal, and return its record."""
    return Sitting(console, rng).run(ask)


def draw(calls: Sequence[Any], value: Any, objects: Sequence[Any]) -> dict[str, Any] | None:
    """The cards in the file that the program was last given, above one side's message."""
    game = concentration.parse(_last_file(calls))
    if game is None or not 0 < len(game.board) <= MOST_CARDS_DRAWN:
        return None
    shapes: list[dict[str, Any]] = []
    for index, card in enumerate(game.board):
        x, y = 4 + index % 10 * 36, 4 + index // 10 * 48
        face = {"fill": "#fffaf0", "stroke": "#555555"}
        shapes.append({"shape": "rect", "x": x, "y": y, "width": 32, "height": 44} | face)
        shapes += [_text(x + 16, y + 10, str(index + 1), 9), _text(x + 16, y + 28, card, 14)]
    bottom = (len(game.board) + 9) // 10 * 48
    said = " ".join(str(value).split())[:50] or "(no message)"
    shapes.append(_text(182, bottom + 16, said, 12))
    backdrop = {"shape": "rect", "x": 0, "y": 0, "width": 364, "height": bottom + 30, "fill": "#dcebdc"}
    label = f"The board {' '.join(game.board)}, with the output: {said}"
    return {"width": 364, "height": bottom + 30, "label": label, "shapes": [backdrop, *shapes]}


def _last_file(calls: Sequence[Any]) -> str:
    return next((str(call.args[-1]) for call in reversed(calls) if call.kind == "write"), "")


def _text(x: int, y: int, text: str, size: int) -> dict[str, Any]:
    return {"shape": "text", "x": x, "y": y, "text": text, "size": size, "fill": "#222222"}
