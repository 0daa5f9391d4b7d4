"""One test for each practice bug, which does what that bug's hints say and no more."""

from pathlib import Path

from quoridor import Quoridor

WHITE_WINS = "e8 d1 e7 d2 e6 d3 e5 d4 e4 d5 e3 d6 e2 d7 e1"
BLACK_WINS = "d9 e2 d8 e3 d7 e4 d6 e5 d5 e6 d4 e7 d3 e8 d2 e9"


def played(moves):
    game = Quoridor()
    for move in moves.split():
        game.move(move)
    return game


def replaying(moves):
    game = played(moves)
    game.enter_replay()
    return game


def allowed(position, *moves):
    answers = []
    for move in moves:
        game = Quoridor()
        game.load_position(position)
        answers.append(game.move(move))
    return answers


def pawns(game):
    return game.pawn("white"), game.pawn("black")


def test_empty_replay():
    assert not Quoridor().enter_replay()


def test_end_to_end():
    assert played("c3h").move("e3h")


def test_resign_in_replay():
    assert not replaying("e8").resign("black")


def test_open_jump():
    assert allowed("W: e5\nB: e4", "d4", "e3", "f4") == [False, True, False]


def test_jump_among_walls():
    assert allowed("W: e5, e3h, e4v\nB: e4", "d4", "e3", "f4") == [True, False, False]


def test_both_halves_of_a_wall():
    for pawn, wall, target in (
        ("c4", "c3h", "c3"),
        ("d4", "c3h", "d3"),
        ("c3", "c3v", "d3"),
        ("c4", "c3v", "d4"),
    ):
        assert allowed(f"W: {pawn}, {wall}\nB: e1", target) == [False]


def test_walls_that_clash():
    assert not played("c3v").move("c4v")
    assert not played("c3h").move("c3v")


def test_boxed_in():
    assert allowed("W: e9, d1v, f1v\nB: e1", "e2h") == [False]
    assert allowed("B: e1, d8v, f8v\nW: e9", "e7h") == [False]


def test_black_runs_out():
    assert allowed("B: e1, a1h, a2h, a3h, a4h, a5h, h1h, h2h, h3h, h4h, h5h\nW: e9", "d5h", "e2") == [
        False,
        True,
    ]


def test_moves_in_replay():
    game = replaying("e8 e2")
    assert not game.move("e7")
    assert not game.move("a1h")


def test_leaving_replay():
    game = replaying("e8 e2 e7")
    game.step_backward()
    game.exit_replay()
    assert game.moves() == ["e8", "e2"]


def test_a_won_game_stays_in_replay():
    assert not replaying(WHITE_WINS).exit_replay()


def test_stocks_in_replay():
    game = replaying("a1h c5v")
    for stocks in ((9, 10), (10, 10)):
        game.step_backward()
        assert (game.walls_left("white"), game.walls_left("black")) == stocks


def test_forward_past_the_end():
    game = replaying("e8")
    game.step_backward()
    assert [game.step_forward(), game.step_forward()] == [True, False]


def test_one_step_back():
    game = replaying("e8 e2 e7 e3")
    game.step_backward()
    assert pawns(game) == ("e7", "e2")


def test_jump_to_start():
    game = replaying("e8 e2 e7 e3")
    game.jump_to_start()
    assert pawns(game) == ("e9", "e1")


def test_jump_to_final():
    for moves, final in (("e8 e2 e7", ("e7", "e2")), ("e8 e2 e7 e3", ("e7", "e3"))):
        game = replaying(moves)
        game.jump_to_start()
        game.jump_to_final()
        assert pawns(game) == final


def test_draw():
    game = Quoridor()
    for move in ["e8", "e2", "e9", "e1", "e8", "e2", "e9", "e1", "e8"]:
        assert game.result() == "pending"
        game.move(move)
    assert game.result() == "draw"


def test_wins():
    assert played(WHITE_WINS).identify_win()
    assert played(BLACK_WINS).identify_win()


def test_after_the_end():
    game = played(WHITE_WINS)
    assert not game.move("d8")
    assert not game.move("a1h")


def test_resign_out_of_turn():
    game = Quoridor()
    assert game.resign("black")
    assert game.result() == "white_won"


def test_path_of_one_player():
    assert played("d1v f1v").has_path("e2h") == "white"


def test_refused_save(tmp_path):
    path = tmp_path / "game.txt"
    path.write_text("old")
    assert not played("e8").save_game(str(path), False)
    assert path.read_text() == "old"


def test_last_line(tmp_path):
    played("e8 e2 e7").save_game(str(tmp_path / "game.txt"), True)
    assert (tmp_path / "game.txt").read_text().splitlines() == ["1. e8 e2", "2. e7"]


def test_illegal_moves_in_a_file():
    for last in ("e5", "a1v"):
        Path("game.txt").write_text(f"1. a1h {last}\n")
        assert not Quoridor().load_game("game.txt")


def test_a_resigned_game_opens_in_replay():
    Path("game.txt").write_text("1. e8 1-0\n")
    game = Quoridor()
    game.load_game("game.txt")
    assert game.is_replay()
