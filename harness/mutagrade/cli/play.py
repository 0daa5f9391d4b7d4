"""`mutagrade play`: play a game's reference, and save the record."""

import random
from pathlib import Path

import click

from mutagrade.cli.options import course_option, notice, open_assignment
from mutagrade.errors import MachineError, UsageError
from mutagrade.games import saving
from mutagrade.games.hooks import hook
from mutagrade.games.player import Player

_DETAILS = """
The game runs on the Python reference. An existing FILE is replaced only if you agree at a terminal. If it
cannot be written, the record goes to a free name beside it, the temporary folder or standard output, with a
notice.

A game that is cut short is saved as far as it got. After Ctrl-C, SIGTERM or a closed terminal the exit status
is 130, and a second Ctrl-C abandons a game that hangs.
"""


@click.command("play", epilog=_DETAILS)
@click.argument("game")
@click.option(
    "--save",
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE",
    help="Where to save the record. By default GAME.json in this folder, or the next free name.",
)
@click.option("--seed", type=int, metavar="N", help="Make the game's random choices repeatable.")
@course_option
def command(game: str, save: Path | None, seed: int | None, course: Path | None) -> int:
    """Play GAME's reference in the terminal, or pipe commands in. Type help for the game's commands."""
    assignment = open_assignment(course, game)
    play = hook(assignment, "play")
    if play is None:
        raise UsageError(f"{game} cannot be played: {assignment.folder} has no game.py that defines play.")
    player = Player()
    replace = save is not None and _may_replace(save, player)
    with player.catching_signals():
        record = play(player.console, player.ask, random.Random(seed))
        if record is not None:
            default = Path(f"{game}.txt" if isinstance(record, str) else f"{game}.json")
            _keep(saving.as_text(record), save, default, replace)
    return 130 if player.interrupted else 0


def _may_replace(path: Path, player: Player) -> bool:
    saving.check_target(path)
    if not path.exists():
        return False
    answer = player.ask(f"{path} exists. Replace it? [y/N] ") if player.at_terminal else None
    if (answer or "").strip().lower() not in ("y", "yes"):
        raise UsageError(f"{path}: already exists, and was left alone. Give --save another name.")
    return True


def _keep(text: str, named: Path | None, default: Path, replace: bool) -> None:
    path = saving.save(text, named or default, replace=replace)
    if path is None:
        click.echo(text, nl=False)
        raise MachineError("The record could not be saved anywhere, so it is printed above.")
    if named and path != named:
        notice(f"{named} was taken during the game, or could not be written.")
    notice(f"Saved the record in {path}")
