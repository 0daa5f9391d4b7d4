"""Positions and games as text. Reading also takes the looser forms that real programs write."""

import re

from quoridor_board import SQUARE, WALL, pawn_targets
from quoridor_history import History
from quoridor_position import HOME, PLAYERS, Position, Refused, opening, other

Line = tuple[int, str]

POSITION_LINE = re.compile("([wb]) *:(.*)")
NUMBERED_LINE = re.compile(r"([0-9]{1,9})\.(.*)")
RESULT_LINE = re.compile("end *: *([01]-[01])")
RESULTS = {"1-0": "white_won", "0-1": "black_won", "0-0": "draw", "1-1": "draw"}
SCORES = {"white_won": "1-0", "black_won": "0-1", "draw": "0-0"}
UPSIDE_DOWN = "this file seems to start White on e1, but White starts on e9 and Black on e1"


def lines_of(text: str) -> list[Line]:
    """The lines that hold something, with their numbers, in lower case."""
    lines = re.split("\r\n|\r|\n", text.lower().replace("\t", " "))
    return [(number, line.strip(" ")) for number, line in enumerate(lines, 1) if line.strip(" ")]


def read_position(text: str) -> Position:
    return _position(lines_of(text))


def write_position(position: Position) -> str:
    lines = []
    for player in (position.mover, other(position.mover)):
        walls = [wall for wall, owner in position.walls.items() if owner == player]
        lines.append(f"{player[0].upper()}: {', '.join([position.pawns[player], *walls])}")
    return "\n".join(lines)


def read_game(text: str) -> History:
    """Replay a whole file. Raises Refused at its first fault."""
    lines = lines_of(text)
    heading = lines[:2] if lines and POSITION_LINE.fullmatch(lines[0][1]) else []
    history = History(opening())
    for number, line in lines[len(heading) :]:
        for word in _words(history, number, line):
            _take(history, word, number)
    if heading:
        stated, final = _position(heading), history.positions[-1]
        if (stated.pawns, stated.walls) != (final.pawns, final.walls):
            raise Refused("the position at the top is not the one that the moves lead to", heading[0][0])
    return history


def write_game(history: History) -> str:
    slots = list(history.moves)
    if history.declared != "pending":
        slots.append(SCORES[history.declared])
    pairs = [slots[index : index + 2] for index in range(0, len(slots), 2)]
    return "".join(f"{number}. {' '.join(pair)}\n" for number, pair in enumerate(pairs, 1))


def _position(lines: list[Line]) -> Position:
    if len(lines) != 2:
        raise Refused("a position is two lines, one for each player", lines[-1][0] if lines else 1)
    sides = dict(_side(*line) for line in lines)
    last_line = lines[1][0]
    if len(sides) != 2:
        raise Refused("a position needs one W: line and one B: line", last_line)
    position = Position(next(iter(sides)), {player: sides[player][0] for player in PLAYERS}, {})
    if position.pawns["white"] == position.pawns["black"]:
        raise Refused("both pawns are on one square", last_line)
    if all(position.has_arrived(player) for player in PLAYERS):
        raise Refused(f"both pawns are on their goal rows: {UPSIDE_DOWN}", last_line)
    for (number, _), (player, (_, *walls)) in zip(lines, sides.items(), strict=True):
        for wall in walls:
            position = _with_wall(position, wall, player, number)
    return position


def _side(number: int, line: str) -> tuple[str, list[str]]:
    found = POSITION_LINE.fullmatch(line)
    items = [item.strip(" ") for item in found[2].split(",")] if found else []
    if not found or not SQUARE.fullmatch(items[0]) or not all(WALL.fullmatch(item) for item in items[1:]):
        raise Refused("expected W: or B:, a square and then walls, as in W: e9, e3v", number)
    return "white" if found[1] == "w" else "black", items


def _with_wall(position: Position, wall: str, owner: str, number: int) -> Position:
    try:
        return Position(position.mover, position.pawns, position.walls_with(wall, owner))
    except Refused as refusal:
        raise Refused(f"wall {wall} is illegal: {refusal}", number) from None


def _words(history: History, number: int, line: str) -> list[str]:
    if found := RESULT_LINE.fullmatch(line):
        return [found[1]]
    if found := NUMBERED_LINE.fullmatch(line):
        expected = history.label(len(history.moves))
        if f"{int(found[1])}.1" != expected:
            raise Refused(f"this line is numbered {found[1]}, but move {expected} is next", number)
        line = found[2]
    words = [word for word in line.split(" ") if word]
    if found and len(words) > 2 and words[2] not in RESULTS:
        raise Refused("a numbered line holds White's move and Black's, and no more", number)
    return words


def _take(history: History, word: str, number: int) -> None:
    if word in RESULTS:
        _declare(history, word, number)
        return
    try:
        history.play(word)
    except Refused as refusal:
        cause = UPSIDE_DOWN if _is_upside_down(history, word) else refusal
        label = history.label(len(history.moves))
        raise Refused(f"move {label}, {word[:20]}, is illegal: {cause}", number) from None


def _declare(history: History, score: str, number: int) -> None:
    if not history.is_over():
        history.declared = RESULTS[score]
    elif history.result() != RESULTS[score]:
        raise Refused(
            f"the result is given as {score}, but the game ended {SCORES[history.result()]}", number
        )


def _is_upside_down(history: History, move: str) -> bool:
    """Whether a pawn that is still at home tries a step from the opponent's home."""
    position = history.positions[-1]
    home, far = HOME[position.mover], HOME[other(position.mover)]
    unmoved = all(earlier.pawns[position.mover] == home for earlier in history.positions)
    return not history.is_over() and unmoved and move in pawn_targets((), far, home)
