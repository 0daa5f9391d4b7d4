"""Checks of the five replay parts. Only `enter-replay` reads the cursor; the others go by the board."""

import random
from collections.abc import Sequence

import pytest
from checks_support import (
    ABSENT,
    DRAWN,
    PAWN_GAME,
    READERS,
    WALL_GAME,
    WHITE_WINS,
    ask,
    expect_board,
    expect_if_written,
    expect_pawns,
    played,
    quiet_game,
)

from mutagrade.checks import Code, Handle, Missing, Raised, check, expect

GAMES = {"pawns and the turn": PAWN_GAME, "walls and stocks": WALL_GAME}
NO_WAY_BACK = (
    "This check has to go back in the replay. It needs step_backward to work, or else jump_to_start "
    "(and step_forward, to get past the start)."
)


def in_replay(student: Code, moves: Sequence[str]) -> Handle:
    game = played(student, moves)
    expect(game.enter_replay(), True, "Replay is possible once a move has been made.")
    return game


def rewound(student: Code, moves: Sequence[str], cursor: int) -> Handle:
    """A replay at this cursor, by whichever way works, so that one broken way costs only its own part."""
    ways = [["step_backward"] * (len(moves) - cursor), ["jump_to_start"] + ["step_forward"] * cursor]
    for way in sorted(ways, key=len):
        game = in_replay(student, moves)
        try:
            for method in way:
                getattr(game, method)()
            expect_board(game, moves[:cursor], "", walls=has_walls(moves))
        except (Missing, Raised, AssertionError):
            continue
        return game
    raise AssertionError(NO_WAY_BACK)


def has_walls(moves: Sequence[str]) -> bool:
    return any(len(move) == 3 for move in moves)


def label(cursor: int) -> str:
    return f"{cursor // 2 + 1}.{cursor % 2 + 1}"


def expect_forward(student: Code, moves: Sequence[str]) -> None:
    game = rewound(student, moves, 0)
    for cursor in range(1, len(moves) + 1):
        expect(game.step_forward(), True, omit=READERS)
        expect_board(
            game, moves[:cursor], f"The step plays {moves[cursor - 1]} again.", walls=has_walls(moves)
        )


def expect_backward(student: Code, moves: Sequence[str]) -> None:
    game = in_replay(student, moves)
    for cursor in reversed(range(len(moves))):
        expect(game.step_backward(), True, omit=READERS)
        expect_board(game, moves[:cursor], f"The step takes back {moves[cursor]}.", walls=has_walls(moves))


def expect_start(student: Code, moves: Sequence[str]) -> None:
    game = in_replay(student, moves)
    expect_pawns(game, moves, "Replay begins at the final position.")
    expect(game.jump_to_start(), True)
    expect_board(game, (), "The start is the position before any move.", walls=has_walls(moves))


def expect_final(student: Code, moves: Sequence[str], cursor: int) -> None:
    game = rewound(student, moves, cursor)
    expect(game.jump_to_final(), True)
    expect_board(game, moves, "The final position follows the last half-move.", walls=has_walls(moves))


def expect_refused_in_play(student: Code, method: str) -> None:
    game = played(student, PAWN_GAME[:3])
    expect(getattr(game, method)(), False, "The game is not in replay.")
    expect_board(game, PAWN_GAME[:3], "A refused call changes nothing.")


def expect_loaded_start(student: Code, method: str) -> None:
    game = student.new("Quoridor")
    homes = ("e9", "e1") if ask(game, "load_position", "W: e7\nB: c3") is ABSENT else ("e7", "c3")
    expect(game.move("e8"), True)
    expect(game.enter_replay(), True)
    expect(getattr(game, method)(), True)
    expect_pawns(game, (), "A history that begins at a loaded position goes back to that position.", homes)


@check("enter-replay")
def test_replay_needs_a_move(student: Code) -> None:
    """Replay is possible once a move has been made"""
    game = student.new("Quoridor")
    expect(game.is_replay_possible(), False)
    expect(game.enter_replay(), False, "There is nothing to replay.")
    expect(game.is_replay(), False)
    expect(game.move("e8"), True)
    expect(game.is_replay_possible(), True)
    expect(game.is_replay(), False)
    expect(game.enter_replay(), True)
    expect(game.is_replay(), True)
    game = student.new("Quoridor")
    if ask(game, "load_position", "W: e7\nB: c3") is True:
        expect(game.is_replay(), False, "A loaded position begins a game in play.")
        expect(game.is_replay_possible(), False, "A loaded position has no move to replay.")


@check("enter-replay")
def test_replay_begins_at_the_end(student: Code) -> None:
    """Replay begins at the final position, and next_move names the move after it"""
    for length in (1, 2, 5, 6):
        game = in_replay(student, PAWN_GAME[:length])
        expect(game.next_move(), label(length))
        expect_board(game, PAWN_GAME[:length], "Replay begins at the final position.")


@check("enter-replay")
def test_no_move_in_replay(student: Code) -> None:
    """Moves are refused in replay, and accepted again after it"""
    game = in_replay(student, PAWN_GAME[:2])
    for move in ("e7", "a1h"):
        expect(game.move(move), False, "The game is in replay.")
    expect(game.exit_replay(), True)
    expect(game.is_replay(), False)
    expect(game.move("e7"), True)
    expect_if_written(ask(game, "moves"), ["e8", "e2", "e7"], "Leaving at the final position drops no move.")


@check("enter-replay")
def test_leaving_drops_moves(student: Code) -> None:
    """Leaving replay drops the moves from the cursor on, and play goes on from there"""
    for cursor, move in ((0, "d9"), (3, "d2"), (4, "f7")):
        game = rewound(student, PAWN_GAME, cursor)
        expect(game.next_move(), label(cursor))
        expect(game.exit_replay(), True)
        expect(game.is_replay_possible(), cursor > 0)
        expect(game.move(move), True)
        kept = [*PAWN_GAME[:cursor], move]
        expect_if_written(ask(game, "moves"), kept, "The later moves are gone.")
        expect(game.enter_replay(), True)
        expect(game.next_move(), label(cursor + 1))
        expect_board(game, kept, "The new move is now the last.")


@check("enter-replay")
def test_finished_game_stays(student: Code) -> None:
    """A finished game refuses to leave replay"""
    for moves in (WHITE_WINS, DRAWN):
        game = in_replay(student, moves)
        expect(game.exit_replay(), False, "The game is over.")
        expect(game.is_replay(), True)
    game = rewound(student, WHITE_WINS, len(WHITE_WINS) - 1)
    expect(game.exit_replay(), False, "The game is over, wherever the cursor is.")


@check("enter-replay", hidden=True)
def test_random_leaving(student: Code, rng: random.Random) -> None:
    """Leaving the replay of a random game takes the later walls off the board"""
    moves, cursor = quiet_game(rng), rng.randrange(1, 3)
    game = rewound(student, moves, cursor)
    expect(game.exit_replay(), True)
    expect_board(game, moves[:cursor], "Play goes on from the cursor.", walls=True)
    for move in moves[cursor:]:
        expect(game.move(move), True, "This move was dropped, so it can be played again.")


@check("step-forward", weight=2)
@pytest.mark.parametrize("what", GAMES)
def test_forward(student: Code, what: str) -> None:
    """A step forward restores {what}"""
    expect_forward(student, GAMES[what])


@check("step-forward")
def test_forward_limits(student: Code) -> None:
    """A step forward is refused past the end, and outside replay"""
    game = rewound(student, PAWN_GAME[:1], 0)
    expect(game.step_forward(), True)
    expect(game.step_forward(), False, "There is no later move.")
    expect_board(game, PAWN_GAME[:1], "A refused step changes nothing.")
    expect_refused_in_play(student, "step_forward")


@check("step-forward", hidden=True)
def test_random_forward(student: Code, rng: random.Random) -> None:
    """Steps lead forward through a random game"""
    expect_forward(student, quiet_game(rng))


@check("step-backward", weight=2)
@pytest.mark.parametrize("what", GAMES)
def test_backward(student: Code, what: str) -> None:
    """A step backward restores {what}"""
    expect_backward(student, GAMES[what])


@check("step-backward")
def test_backward_limits(student: Code) -> None:
    """A step backward is refused past the start, and outside replay"""
    game = in_replay(student, PAWN_GAME[:1])
    expect(game.step_backward(), True)
    expect(game.step_backward(), False, "There is no earlier move.")
    expect_board(game, (), "A refused step changes nothing.")
    expect_refused_in_play(student, "step_backward")


@check("step-backward")
def test_backward_to_position(student: Code) -> None:
    """A step backward returns to a loaded position"""
    expect_loaded_start(student, "step_backward")


@check("step-backward", hidden=True)
def test_random_backward(student: Code, rng: random.Random) -> None:
    """Steps lead backward through a random game"""
    expect_backward(student, quiet_game(rng))


@check("jump-to-start", weight=2)
@pytest.mark.parametrize("what", GAMES)
def test_start(student: Code, what: str) -> None:
    """A jump to the start restores {what}"""
    expect_start(student, GAMES[what])


@check("jump-to-start")
def test_start_only_in_replay(student: Code) -> None:
    """A jump to the start works only in replay"""
    expect_refused_in_play(student, "jump_to_start")
    expect_start(student, PAWN_GAME[:1])


@check("jump-to-start")
def test_start_is_position(student: Code) -> None:
    """A jump to the start returns to a loaded position"""
    expect_loaded_start(student, "jump_to_start")


@check("jump-to-start", hidden=True)
def test_random_start(student: Code, rng: random.Random) -> None:
    """A jump leads to the start of a random game"""
    expect_start(student, quiet_game(rng))


@check("jump-to-final", weight=2)
@pytest.mark.parametrize("what", GAMES)
def test_final(student: Code, what: str) -> None:
    """A jump to the final position restores {what}"""
    expect_final(student, GAMES[what], 0)


@check("jump-to-final")
def test_final_from_the_middle(student: Code) -> None:
    """A jump to the final position works from the middle, and only in replay"""
    expect_refused_in_play(student, "jump_to_final")
    expect_final(student, PAWN_GAME[:5], 3)


@check("jump-to-final", hidden=True)
def test_random_final(student: Code, rng: random.Random) -> None:
    """A jump leads to the end of a random game, whoever moved last"""
    moves = quiet_game(rng)
    expect_final(student, moves, 0)
    expect_final(student, moves[:-1], 0)
