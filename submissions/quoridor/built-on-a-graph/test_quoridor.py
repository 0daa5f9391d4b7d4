"""A pytest suite that covers every feature."""

import pytest
from quoridor import Quoridor

BLACK_WINS = "d9 e2 c9 e3 b9 e4 a9 e5 a8 e6 a7 e7 a6 e8 a5 e9"
DRAWN = "e8 e2 e9 e1 e8 e2 e9 e1 e8"


def played(moves):
    game = Quoridor()
    for move in moves.split():
        assert game.move(move), move
    return game


@pytest.mark.parametrize(
    ("position", "refused", "accepted"),
    [
        ("W: e5\nB: e4", "d4", "e3"),
        ("W: e5, e3h\nB: e4", "e3", "d4"),
        ("W: e5, e3h\nB: e4, d3v", "d4", "f4"),
        ("W: e2\nB: e1", "e1", "d1"),
        ("W: e5, d4h\nB: e1", "e4", "d5"),
        ("W: e9, e3h\nB: e1", "e3v", "d3v"),
        ("W: e9, e3h\nB: e1", "f3h", "g3h"),
        ("W: e9, d1v\nB: e1, e1v", "e2h", "e3h"),
        ("W: e9, a1h, a2h, a3h, a4h, a5h, a6h, a7h, a8h, h1h, h2h\nB: e1", "e4h", "e8"),
        ("B: e1\nW: e9", "e8", "e2"),
    ],
)
def test_rules(position, refused, accepted):
    game = Quoridor()
    assert game.load_position(position)
    assert not game.move(refused)
    assert game.move(accepted)


def test_replay():
    assert not Quoridor().enter_replay()
    game = played("e8 e2 a3h")
    assert game.enter_replay()
    assert not game.move("e3")
    assert not game.resign("white")
    assert not game.step_forward()
    assert game.step_backward()
    assert game.walls_left("white") == 10
    assert game.step_backward()
    assert game.next_move() == "1.2"
    assert game.jump_to_final()
    assert game.walls() == ["a3h"]
    assert game.jump_to_start()
    assert game.pawn("white") == "e9"
    assert game.step_forward()
    assert game.exit_replay()
    assert game.moves() == ["e8"]


@pytest.mark.parametrize(("moves", "result"), [(BLACK_WINS, "black_won"), (DRAWN, "draw")])
def test_ending(moves, result):
    game = played(moves)
    assert game.result() == result
    assert (game.identify_win(), game.identify_draw()) == (result != "draw", result == "draw")
    assert not game.move("g4h")
    assert game.enter_replay()
    assert not game.exit_replay()


def test_resign_out_of_turn():
    game = played("e8")
    assert game.resign("white")
    assert game.result() == "black_won"


def test_path():
    assert played("d1v e1v").has_path("e2h") == "white"


def test_save(tmp_path):
    path = tmp_path / "game.txt"
    game = played("e8 e2")
    game.resign("white")
    assert game.save_game(str(path), False)
    assert not Quoridor().save_game(str(path), False)
    assert path.read_text().splitlines() == ["1. e8 e2", "2. 0-1"]


def test_load(tmp_path):
    path = tmp_path / "game.txt"
    game = Quoridor()
    path.write_text("1. e8 e5\n")
    assert not game.load_game(str(path))
    path.write_text("1. e8 1-0\n")
    assert game.load_game(str(path))
    assert game.is_replay()
