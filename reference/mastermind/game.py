"""Play Mastermind against the reference, replay a recorded game, and draw a scored guess."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from game_board import ROWS, History, board, legend, picture
from mastermind import COLOURS, PEGS, get_score, guess
from rich.console import Console

HELP = """\
Find the secret row of four pegs in ten guesses. Colours may repeat.
A black pin (●) is a peg in the right place.
A white pin (○) is another peg of a right colour.
A peg in !marks! is foolish: an earlier score already speaks against it.

  RGAY    guess these four colours
  hint    see what the reference solver would play
  help    see this again
  quit    stop, and see the secret
"""


def play(console: Console, ask: Callable[[str], str | None], rng: Random) -> dict[str, Any]:
    secret = "".join(rng.choices(COLOURS, k=PEGS))
    history: History = []
    _say(console, HELP)
    console.print(board(history), legend())
    while _result(secret, history) == "unfinished":
        row = _ask_row(console, ask, history)
        if row is None:
            break
        history.append((row, get_score(row, secret)))
        console.print(board(history), legend())
    result = _result(secret, history)
    endings = {
        "won": f"You won with guess {len(history)}.",
        "lost": "The board is full.",
        "unfinished": "Stopped.",
    }
    _say(console, f"{endings[result]} The secret was {secret}.")
    guesses = [{"row": row, "black": black, "white": white} for row, (black, white) in history]
    return {"format": 1, "secret": secret, "guesses": guesses, "result": result}


def _ask_row(console: Console, ask: Callable[[str], str | None], history: History) -> str | None:
    """Answer commands until a row is typed. None means that the player has left."""
    while (line := ask(f"Guess {len(history) + 1}> ")) is not None:
        word = "".join(line.split()).upper()
        if word in ("QUIT", "Q", "EXIT"):
            break
        if _is_row(word):
            return word
        if word == "HINT":
            _say(console, f"The solver would play {guess(history)}.")
        elif word in ("HELP", "?"):
            _say(console, HELP)
        elif word:
            _say(
                console, f"A guess is four letters from {COLOURS}, such as RGAY. Or type hint, help or quit."
            )
    return None


def _say(console: Console, text: str) -> None:
    console.print(text, markup=False, highlight=False)


def _is_row(value: object) -> bool:
    return isinstance(value, str) and len(value) == PEGS and set(value) <= set(COLOURS)


def _result(secret: str, history: History) -> str:
    if any(row == secret for row, _ in history):
        return "won"
    return "lost" if len(history) == ROWS else "unfinished"


def validate(record: dict[str, Any]) -> list[tuple[str, str]]:
    secret = record["secret"]
    history: History = []
    faults = []
    for index, turn in enumerate(record["guesses"]):
        place = f"$.guesses[{index}]"
        if _result(secret, history) == "won":
            faults.append((place, "the secret was already found, so the game was over"))
        black, white = get_score(turn["row"], secret)
        if (turn["black"], turn["white"]) != (black, white):
            earned = f"against {secret}, {turn['row']} earns {black} black and {white} white"
            faults.append((place, f"{earned}, not {turn['black']} and {turn['white']}"))
        history.append((turn["row"], (black, white)))
    if record["result"] != (result := _result(secret, history)):
        faults.append(("$.result", f'these guesses leave the game "{result}", not "{record["result"]}"'))
    return faults


def draw(calls: Sequence[Any], value: object, objects: object) -> dict[str, Any] | None:
    if not calls or calls[-1].name != "get_score" or not isinstance(value, list | tuple):
        return None
    if len(value) != 2 or not all(type(pins) is int and 0 <= pins <= 2 * PEGS for pins in value):
        return None
    row, secret = calls[-1].args
    return picture(row, secret, (value[0], value[1]))
