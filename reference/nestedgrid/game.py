"""Play the nested grid in a terminal, validate a recorded game, and draw counterexamples."""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import game_screen
from color_template import ColorTemplate
from game_picture import picture
from game_session import MOVES, Session
from rich.console import Console
from rich.text import Text

LEVELS = 7
HELP = """\
Type a command or its first letter. A line may hold several, as in: d s c
  up, down          select the parent, or the upper right child
  left, right       select the next sibling anticlockwise, or clockwise
  smash             split the selected leaf in four
  clockwise         turn the selected block a quarter
  anticlockwise     turn it the other way
  flip, mirror      exchange its top and bottom, or its left and right
  help, quit
Letters are colours, # marks the selection, and ? is a block too fine to draw.
You score the length of the board's edge that leaves of colour A touch."""

_NO_EFFECT = {
    "up": "the root has no parent",
    "down": "a leaf has no children",
    "left": "the root has no siblings",
    "right": "the root has no siblings",
    "smash": f"it needs a leaf that is not yet on level {LEVELS}",
}


def play(console: Console, ask: Callable[[str], str | None], rng: random.Random) -> dict[str, Any]:
    palette = ColorTemplate.SERENITY_NOW
    session = Session(LEVELS, palette, lambda: rng.choice(palette))
    record = {"format": 1, "max_levels": LEVELS, "palette": _names(palette), "start": _names(session.dealt)}
    moves: list[dict[str, Any]] = []
    _show(console, session)
    console.print(Text("Type help for the commands, or quit to stop."))
    while (line := ask("move> ")) is not None:
        commands = [_command(word) for word in line.lower().split()]
        if None in commands:
            console.print(Text("That is not a command, so nothing was done. Type help for the list."))
            continue
        wanted = commands[: commands.index("quit")] if "quit" in commands else commands
        _obey(console, session, [command for command in wanted if command], moves)
        if "quit" in commands:
            break
    console.print(Text(f"Final score: {session.score()}"))
    return {**record, "moves": moves, "score": session.score()}


def _command(word: str) -> str | None:
    return next((command for command in (*MOVES, "help", "quit") if command.startswith(word)), None)


def _obey(console: Console, session: Session, commands: list[str], moves: list[dict[str, Any]]) -> None:
    notes = []
    for command in commands:
        if command == "help":
            notes.append(HELP)
            continue
        before = session.rectangles_to_draw()
        session.make(command)
        moves.append({"move": command} | ({"colors": _names(session.dealt)} if session.dealt else {}))
        if session.rectangles_to_draw() == before:
            notes.append(f"{command} changed nothing: {_NO_EFFECT.get(command, 'the block looks the same')}.")
    if set(commands) - {"help"}:
        _show(console, session)
    for note in dict.fromkeys(notes):
        console.print(Text(note))


def _show(console: Console, session: Session) -> None:
    rectangles, palette = session.rectangles_to_draw(), ColorTemplate.SERENITY_NOW
    console.print(game_screen.board(rectangles, palette))
    console.print(game_screen.status(rectangles, palette, session.score()))


def _names(colors: Sequence[int]) -> list[str]:
    return [f"#{color:06x}" for color in colors]


def _numbers(names: Sequence[str]) -> list[int]:
    return [int(name[1:], 16) for name in names]


def validate(record: dict[str, Any]) -> list[tuple[str, str]]:
    palette = _numbers(record["palette"])
    known = set(palette)
    faults = list(_strangers("$.start", record["start"], known))
    waiting = _numbers(record["start"])
    session = Session(int(record["max_levels"]), palette, lambda: waiting.pop(0) if waiting else palette[0])
    for index, entry in enumerate(record["moves"]):
        place, colors = f"$.moves[{index}]", entry.get("colors", [])
        faults += _strangers(f"{place}.colors", colors, known)
        waiting[:] = _numbers(colors)
        session.make(entry["move"])
        # After either fault the board is unknown, so later moves and the score cannot be judged.
        if session.dealt and not colors:
            return [*faults, (place, "this smash makes four leaves, but their colors are not given")]
        if colors and not session.dealt:
            reason = "the selected block has children or is on the last level"
            why = reason if entry["move"] == "smash" else "only a smash does"
            return [*faults, (f"{place}.colors", f"this move makes no leaves: {why}")]
    if record["score"] != (score := session.score()):
        faults.append(("$.score", f"the final board scores {score}, not {record['score']}"))
    return faults


def _strangers(place: str, names: Sequence[str], palette: set[int]) -> Iterator[tuple[str, str]]:
    for index, color in enumerate(_numbers(names)):
        if color not in palette:
            yield f"{place}[{index}]", f"{names[index]} is not in the palette"


def draw(calls: Sequence[object], value: object, objects: Sequence[object]) -> dict[str, Any] | None:
    return picture(value)
