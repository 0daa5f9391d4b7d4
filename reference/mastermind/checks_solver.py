"""The checks of the `solver` part. Secrets and scores stay here, out of the solver's reach."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from random import Random
from statistics import fmean
from typing import Any

from checks import NAMES, PEGS, is_row, not_a_row
from mutagrade.checks import Code, Feedback, Raised, check

ALLOWED = 9
ROWS = 10
STARTER_SAYS = "guess is not written yet"
SAMPLE_SECRETS = ("BWRG", "GAYA", "YYYY")


@dataclass
class Game:
    secret: str
    history: list[tuple[str, tuple[int, ...]]] = field(default_factory=list)

    @property
    def found(self) -> bool:
        return bool(self.history) and self.history[-1][0] == self.secret

    @property
    def passed(self) -> bool:
        return self.found and len(self.history) <= ALLOWED

    def board(self) -> str:
        return "".join(
            f"\n{number:>4}. {row}  {black} black, {white} white"
            for number, (row, (black, white)) in enumerate(self.history, 1)
        )


def every_row() -> list[str]:
    return ["".join(pegs) for pegs in product(NAMES, repeat=PEGS)]


def draw_secrets(rng: Random, count: object) -> list[str]:
    every = every_row()
    if type(count) is not int or not 1 <= count <= len(every):
        raise ValueError(f"assignment.toml: the solver's secrets must be from 1 to 1296, not {count!r}")
    # A search that is off by one loses the first row or the last, which a sample would seldom hold.
    ends = [every[0], every[-1]][: count - 1]
    return [*rng.sample([row for row in every if row not in ends], count - len(ends)), *ends]


def play(game: Game, student: Code, score: Callable[[str], Any]) -> None:
    """Use the whole board, so that a student can tell a slow solver from one that is lost."""
    while not game.found and len(game.history) < ROWS:
        row = student.call("guess", game.history)
        if not is_row(row):
            when = f"The game so far:{game.board()}" if game.history else "It was the first turn."
            raise AssertionError(f"guess returned {not_a_row(row)}. {when}")
        game.history.append((row, tuple(score(row))))


def true_score(reference: Code, secret: str, row: str) -> Any:
    return reference.call("get_score", row, secret)


def figures(games: list[Game], planned: int) -> str:
    lengths = [len(game.history) for game in games if game.found]
    text = f"Won {sum(game.passed for game in games)} of {planned} games within {ALLOWED} guesses."
    if lengths:
        scope = "" if len(lengths) == planned else f" where the secret was found ({len(lengths)} of them)"
        text += f" Guesses per game{scope}: mean {fmean(lengths):.3f}, worst {max(lengths)}."
    return text


def wasted_guess(game: Game, reference: Code) -> str:
    """A sentence on the first guess that could not have won, preferring one that taught nothing."""
    rows = [row for row, _ in game.history]
    for turn, row in enumerate(rows):
        if row in rows[:turn]:
            return f"Guess {turn + 1} repeats guess {rows.index(row) + 1}, so it can teach you nothing."
    for turn, row in enumerate(rows):
        for earlier, (played, score) in enumerate(game.history[:turn]):
            if tuple(reference.call("get_score", played, row)) != score:
                return (
                    f"Guess {turn + 1} cannot be the secret: the score of guess {earlier + 1} rules it out."
                )
    return "Each guess fits the scores before it, but they rule out too few rows. Try other openings."


def explain(lost: Game, number: int, advice: str = "") -> str:
    outcome = f"took {ROWS} guesses, and {ALLOWED} are allowed" if lost.found else "was never found"
    text = f"In game {number} the secret {lost.secret} {outcome}.{lost.board()}\n{advice}".rstrip()
    if number > 1:
        text += "\nIf your solver remembers anything, does it start afresh in each game?"
    return text


# A kit has only recorded answers, so the scores of all rows are asked for, whichever the solver will play.
@check("solver", weight=0)
def test_sample_games(student: Code, reference: Code) -> None:
    """Three sample games are each won in at most 9 guesses"""
    rows = every_row()
    tables = [reference.call("score_rows", rows, secret) for secret in SAMPLE_SECRETS]
    for number, (secret, table) in enumerate(zip(SAMPLE_SECRETS, tables, strict=True), 1):
        game = Game(secret)
        play(game, student, dict(zip(rows, table, strict=True)).__getitem__)
        assert game.passed, explain(game, number)


# One check has the whole mark: each check loads the code anew, which would empty a solver's caches, and a
# time-out must end all the games.
@check("solver", hidden=True)
def test_solver_wins(
    student: Code, reference: Code, rng: Random, settings: Mapping[str, Any], feedback: Feedback
) -> None:
    """Every game is won in at most 9 guesses"""
    secrets = draw_secrets(rng, settings["secrets"])
    games: list[Game] = []
    attempted = True
    try:
        for secret in secrets:
            games.append(Game(secret))
            play(games[-1], student, partial(true_score, reference, secret))
    except Raised as raised:
        attempted = bool(games[0].history) or raised.message != STARTER_SAYS
        raise
    finally:
        # Also after a crash or a time-out: that is when a tutor most needs to look.
        summary = figures(games, len(secrets))
        if attempted:
            feedback.note(summary)
        if attempted and not all(game.passed for game in games):
            feedback.review(
                f"The solver fails but is not the starter's: give it up to half a mark. {summary}"
            )
    for number, game in enumerate(games, 1):
        assert game.passed, explain(game, number, wasted_guess(game, reference))
