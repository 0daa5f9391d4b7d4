"""The board and the state of play, drawn for a terminal."""

from quoridor import Quoridor
from quoridor_position import GOAL_ROW, PLAYERS
from rich.text import Text

PAWN_STYLES = {"white": "bold cyan", "black": "bold magenta"}
OUTCOMES = {
    "pending": "the game is not finished",
    "white_won": "White won",
    "black_won": "Black won",
    "draw": "the game is drawn",
}


def screen(game: Quoridor) -> Text:
    """Row 1 is at the top, so that White plays upwards. Every mark reads without colour."""
    cells = {(2 * row, 4 * column + 1): (".", "dim") for row in range(9) for column in range(9)}
    for player in PLAYERS:
        line, place = _place(game.pawn(player))
        cells[line, place] = player[0].upper(), PAWN_STYLES[player]
    for wall in game.walls():
        line, place = _place(wall)
        if wall[2] == "h":
            cells |= {(line + 1, place + along): ("=", "bold yellow") for along in range(-1, 6)}
        else:
            cells |= {(line + along, place + 2): ("|", "bold yellow") for along in range(3)}
    lines = [Text("   " + "   ".join("abcdefghi"))]
    for line in range(17):
        label = "  " if line % 2 else f"{line // 2 + 1} "
        lines.append(Text.assemble(label, *(cells.get((line, place), " ") for place in range(36))))
    for line, player in ((1, "black"), (17, "white")):
        note = f"  {player.title()}: goal row {GOAL_ROW[player]}, walls left {game.walls_left(player)}"
        lines[line].append(note, PAWN_STYLES[player])
    for drawn in lines:
        drawn.rstrip()
    return Text("\n").join([*lines, Text(_status(game), "bold")])


def _place(name: str) -> tuple[int, int]:
    return 2 * (int(name[1]) - 1), 4 * (ord(name[0]) - ord("a")) + 1


def _status(game: Quoridor) -> str:
    ending = "" if game.result() == "pending" else f"Game over: {OUTCOMES[game.result()]}."
    if game.is_replay():
        return f"Replay, before move {game.next_move()}. {ending}".strip()
    return ending or f"Move {game.next_move()}: {game.to_move().title()} to play."
