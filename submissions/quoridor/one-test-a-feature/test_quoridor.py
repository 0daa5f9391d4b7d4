"""Nine tests that use each feature in the ordinary way, and try few corners."""

from quoridor import Quoridor


def played(moves):
    game = Quoridor()
    for move in moves.split():
        assert game.move(move)
    return game


def test_a_new_game():
    game = Quoridor()
    assert (game.to_move(), game.pawn("white"), game.pawn("black")) == ("white", "e9", "e1")


def test_pawns_move():
    game = played("e8 e2")
    assert (game.pawn("white"), game.pawn("black")) == ("e8", "e2")
    assert not game.move("e5")


def test_a_wall_is_placed():
    game = played("e3h")
    assert (game.walls(), game.walls_left("white")) == (["e3h"], 9)


def test_a_wall_blocks():
    assert not played("e1h").move("e2")


def test_replay():
    game = played("e8 e2 e7")
    assert game.enter_replay()
    assert game.step_backward()
    assert game.pawn("white") == "e8"
    assert game.step_forward()
    assert game.pawn("white") == "e7"


def test_a_win():
    game = played("e8 d1 e7 c1 e6 b1 e5 a1 e4 a2 e3 a3 e2 a4 e1")
    assert (game.identify_win(), game.result()) == (True, "white_won")


def test_resigning():
    game = played("e8 e2")
    assert game.resign("white")
    assert game.result() == "black_won"


def test_an_open_path():
    assert Quoridor().has_path("e3h") == "both"


def test_saving_and_loading(tmp_path):
    path, game = str(tmp_path / "game.txt"), Quoridor()
    assert played("e8 e2").save_game(path, True)
    assert game.load_game(path)
    assert game.moves() == ["e8", "e2"]
