"""Checks of the parts `draw`, `win`, `result` and `resign`."""

from collections.abc import Sequence

import pytest
from checks_support import ABSENT, BLACK_WINS, DRAWN, PAWN_GAME, WHITE_WINS, ask, expect_if_written, played

from mutagrade.checks import Code, Script, check, expect

DRAWS = {
    "White's move": DRAWN,
    "Black's move": ("a1h", "e2", "e8", "e1", "e9", "e2", "e8", "e1", "e9", "e2"),
    "a sideways move": ("e8", "e2", "e7", "e3", "d7", "f3", "e7", "e3", "d7", "f3", "e7"),
}
WINS = {
    "White reaches row 1": WHITE_WINS,
    "Black reaches row 9": BLACK_WINS,
    "a jump lands on the goal row": (
        "e8",
        "e2",
        "e7",
        "a8h",
        "e6",
        "a6h",
        "e5",
        "a4h",
        "e4",
        "a2h",
        "e3",
        "h8h",
        "e1",
    ),
}
# Each ending, with a pawn move for either side that would otherwise be legal.
ENDINGS = {
    "white_won": (WHITE_WINS, ("i6", "c1")),
    "black_won": (BLACK_WINS, ("a4", "d9")),
    "draw": (DRAWN, ("d1", "d8")),
}


def expect_at_last_move(
    student: Code, moves: Sequence[str], method: str, answers: tuple[object, object]
) -> None:
    """The method gives the first answer up to the last move, and then the second."""
    script = Script()
    game = script.new("Quoridor")
    for move in moves:
        getattr(game, method)()
        game.move(move)
    getattr(game, method)()
    if student.run(script)[1:] == [answers[0], True] * len(moves) + [answers[1]]:
        return
    # Call by call, to show the first wrong answer.
    game = student.new("Quoridor")
    for move in moves:
        expect(getattr(game, method)(), answers[0], "The game has not ended yet.", omit=[method])
        expect(game.move(move), True, f"{move} is a legal move here.", omit=[method])
    expect(getattr(game, method)(), answers[1], f"{moves[-1]} ends the game.", omit=[method])


@check("draw")
@pytest.mark.parametrize("move", DRAWS)
def test_draw(student: Code, move: str) -> None:
    """When both players shuffle, {move} draws at the third time, and no sooner"""
    expect_at_last_move(student, DRAWS[move], "identify_draw", (False, True))


@check("draw")
def test_no_draw(student: Code) -> None:
    """A move to a new square does not draw, and nor does a win"""
    expect(played(student, DRAWN).identify_draw(), True)
    expect(played(student, (*DRAWN[:-1], "d9")).identify_draw(), False, "d9 is a new square.")
    expect(played(student, WHITE_WINS).identify_draw(), False, "White has won.")


@check("win")
@pytest.mark.parametrize("way", WINS)
def test_win(student: Code, way: str) -> None:
    """The game is won when {way}, and no sooner"""
    expect_at_last_move(student, WINS[way], "identify_win", (False, True))


@check("win")
def test_no_win(student: Code) -> None:
    """Neither a wall on the goal row nor a draw is a win"""
    expect(played(student, WHITE_WINS).identify_win(), True)
    expect(played(student, ("a1h",)).identify_win(), False, "Only a pawn wins.")
    expect(played(student, DRAWN).identify_win(), False, "The game is drawn.")


@check("result")
@pytest.mark.parametrize("result", ENDINGS)
def test_result(student: Code, result: str) -> None:
    """result is pending until it becomes {result}"""
    expect_at_last_move(student, ENDINGS[result][0], "result", ("pending", result))


@check("result")
@pytest.mark.parametrize("result", ENDINGS)
def test_no_move_after_the_end(student: Code, result: str) -> None:
    """No move is accepted once the result is {result}"""
    moves, later = ENDINGS[result]
    game = played(student, moves)
    for move in (*later, "g7h"):
        expect(game.move(move), False, "The game is over.")
    expect(game.result(), result)


@check("resign", weight=2)
@pytest.mark.parametrize(("player", "winner"), [("white", "black"), ("black", "white")])
def test_resign(student: Code, player: str, winner: str) -> None:
    """When {player} resigns, in turn or not, the game ends and {winner} wins"""
    for length in (2, 3):
        game = played(student, PAWN_GAME[:length])
        expect(game.resign(player), True)
        expect_if_written(ask(game, "result"), f"{winner}_won", "The other player wins.")
        expect(game.move(PAWN_GAME[length]), False, "The game is over.")


@check("resign")
def test_resign_once(student: Code) -> None:
    """Nobody can resign a game that is over"""
    game = played(student, PAWN_GAME[:2])
    expect(game.resign("white"), True)
    expect(game.resign("black"), False, "White has resigned already.")
    for moves in (WHITE_WINS, DRAWN):
        expect(played(student, moves).resign("white"), False, "The game is over.")


@check("resign")
def test_resign_and_replay(student: Code) -> None:
    """Resigning is refused in replay, and a resigned game does not leave replay"""
    game = played(student, PAWN_GAME[:2])
    if ask(game, "enter_replay") is not ABSENT:
        expect(game.resign("white"), False, "The game is in replay.")
    game = played(student, PAWN_GAME[:2])
    expect(game.resign("white"), True)
    if ask(game, "enter_replay") is not ABSENT:
        expect_if_written(ask(game, "exit_replay"), False, "The game is over.")
