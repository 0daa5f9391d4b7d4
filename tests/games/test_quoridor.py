"""The Quoridor reference: its properties, its files, and `play` and `validate`."""

import importlib
import json
import random
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mutagrade.course.modules import game_module, importing_from
from support import bundled, mutagrade, write_tree

ASSIGNMENT = bundled("quoridor")
with importing_from(ASSIGNMENT):
    Quoridor = importlib.import_module("quoridor").Quoridor

PLAYERS = ("white", "black")
SQUARES = [column + row for column in "abcdefghi" for row in "123456789"]
WALLS = [column + row + kind for column in "abcdefgh" for row in "12345678" for kind in "hv"]
DRAWN = "1. e8 e2\n2. e9 e1\n3. e8 e2\n4. e9 e1\n5. e8\n"
quick = settings(derandomize=True, deadline=None, max_examples=15, database=None)


def board(game):
    return game.to_move(), game.walls(), [(game.pawn(player), game.walls_left(player)) for player in PLAYERS]


def random_game(seed):
    """A game, and the board before and after each of its moves."""
    rng, game = random.Random(seed), Quoridor()
    boards = [board(game)]
    for _ in range(300):
        if game.move(rng.choice(WALLS if rng.random() < 0.1 else SQUARES)):
            boards.append(board(game))
        assert board(game) == boards[-1]
    return game, boards


@quick
@given(st.integers())
def test_replay_shows_every_board_again(seed):
    game, boards = random_game(seed)
    assert game.enter_replay()
    for earlier in reversed(boards[:-1]):
        assert game.step_backward()
        assert board(game) == earlier
    assert game.jump_to_final()
    assert board(game) == boards[-1]


@quick
@given(seed=st.integers(), resigner=st.sampled_from([*PLAYERS, "nobody"]))
def test_a_saved_game_loads_as_it_was(tmp_path_factory, seed, resigner):
    path = str(tmp_path_factory.mktemp("saved") / "game.txt")
    game, copy = random_game(seed)[0], Quoridor()
    game.resign(resigner)
    assert game.save_game(path, False)
    assert copy.load_game(path)
    assert (board(copy), copy.moves(), copy.result()) == (board(game), game.moves(), game.result())
    assert copy.is_replay() == (game.result() != "pending")


@settings(quick, max_examples=100)
@given(st.lists(st.sampled_from(["W:", "B:", "1.", "2.", "e8", "e2", "e3h", "1-0", "End:", *", \n\0é"])))
def test_any_text_is_valid_or_has_a_fault_on_one_of_its_lines(words):
    text = "".join(words)
    for place, fault in game_module(ASSIGNMENT).validate(text):
        assert 1 <= int(place.removeprefix("line ")) <= text.count("\n") + 1
        assert fault


@pytest.mark.parametrize(
    ("data", "moves", "result"),
    [
        (b"1. e8 d2H  \r\n2. e7\r\n", ["e8", "d2h", "e7"], "pending"),
        ("1. e8 e2\n".encode("utf-16"), ["e8", "e2"], "pending"),
        ("e8 e2\ne7\n1-0".encode("utf-8-sig"), ["e8", "e2", "e7"], "white_won"),
        (b"W:e8\nB:e1,a3v\n\n1. e8 a3v\nEnd:0-1\n", ["e8", "a3v"], "black_won"),
        (b"1. e8 e2\nEnd: 1-1", ["e8", "e2"], "draw"),
        (f"{DRAWN}0-0".encode(), ["e8", "e2", "e9", "e1"] * 2 + ["e8"], "draw"),
    ],
)
def test_loose_files_are_read(tmp_path, data, moves, result):
    game = Quoridor()
    assert game.load_game(str(write_tree(tmp_path, {"game.txt": data}) / "game.txt"))
    assert (game.moves(), game.result()) == (moves, result)


def test_a_save_that_runs_out_of_room_leaves_the_old_file(tmp_path):
    write_tree(tmp_path, {"game.txt": "old"})
    code = (
        f"import resource, sys; sys.path.insert(0, {str(ASSIGNMENT.folder / 'python')!r})\n"
        "from quoridor import Quoridor; game = Quoridor(); game.move('e8')\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (2, 2)); print(game.save_game('game.txt', True))"
    )
    run = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert run.stdout == "False\n"
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"game.txt": "old"}


def test_validate_names_the_place_and_the_cause(tmp_path):
    def record(moves, result="pending", **more):
        return json.dumps({"format": 1, "moves": moves.split(), "result": result, **more})

    cases = {
        "game.txt": (DRAWN, None, ""),
        "position.txt": ("B: e2, a1h\r\nW: e8\r\n", None, ""),
        "resigned.json": (record("e8", "white_won"), None, ""),
        "upside-down.txt": ("1. a3h a5h\n2. e2 e8\n", "line 2", "start White on e1"),
        "upside-down-position.txt": ("W: e1\nB: e9", "line 2", "start White on e1"),
        "crossed.txt": ("W: e9, e3h\nB: e1, e3v", "line 2", "cross"),
        "numbered.txt": ("1. e8 e2\n\n3. e7 e3", "line 3", "move 2.1 is next"),
        "heading.txt": ("W: e7\nB: e2\n\n1. e8 e2", "line 1", "not the one that the moves lead to"),
        "plays-on.txt": (f"{DRAWN}d1", "line 6", "already drawn by repetition"),
        "score.txt": (f"{DRAWN}1-0", "line 6", "ended 0-0"),
        "blocked.json": (record("d1v e1v e2h"), "$.moves[2]", "Black no path"),
        "start.json": (record("", start="W: e5\nB: e5"), "$.start", "one square"),
        "result.json": (record("e1", start="W: e2\nB: a1"), "$.result", "white_won"),
    }
    write_tree(tmp_path, {name: case[0] for name, case in cases.items()})
    run = mutagrade("validate", "quoridor", *cases, "--format", "json", cwd=tmp_path)
    assert run.returncode == 1
    for file, (_, place, words) in zip(json.loads(run.stdout)["files"], cases.values(), strict=True):
        assert [fault["place"] for fault in file["faults"]] == ([place] if place else []), file
        assert all(words in fault["message"] for fault in file["faults"]), file


def test_play_offers_every_feature(tmp_path):
    talk = [
        ("help", "save FILE"),
        ("[bold]x", "no move or command"),
        ("e5", "can go to d9, e8, f9"),
        ("replay", "no move has been made"),
        ("d1v\ne1v\npath e2h", "Only White would have a path"),
        ("save old.txt\nn", "Not saved"),
        ("load old.txt", "old.txt, line 1"),
        ("save old.txt\ny", "Saved to old.txt"),
        ("replay\nstart", "before move 1.1"),
        ("forward", "before move 1.2"),
        ("final\nback\ncontinue", "Move 1.2: Black to play"),
        ("resign", "Game over: White won"),
        ("load drawn.txt\ncontinue", "a finished game stays in replay"),
        ("result", "Result: the game is drawn"),
        ("position B: e8 / W: a5, a1h\ne9", "Final result: Black won"),
    ]
    write_tree(tmp_path, {"old.txt": "notes", "drawn.txt": DRAWN})
    typed = "".join(f"{line}\n" for line, _ in talk)
    run = mutagrade("play", "quoridor", "--save", "record.json", stdin=typed, cwd=tmp_path)
    assert run.returncode == 0, run.stderr
    rest = run.stdout
    for _, words in talk:
        assert words in rest
        rest = rest.partition(words)[2]
    assert (tmp_path / "old.txt").read_text() == "1. d1v e1v\n"
    record = json.loads((tmp_path / "record.json").read_text())
    assert record == {"format": 1, "start": "B: e8\nW: a5, a1h", "moves": ["e9"], "result": "black_won"}
    assert mutagrade("validate", "quoridor", "record.json", "old.txt", cwd=tmp_path).returncode == 0


def test_the_picture_shows_pawns_and_walls():
    game = Quoridor()
    game.move("e3h")
    picture = game_module(ASSIGNMENT).draw([], None, [game])
    assert picture["label"] == "White on e9, Black on e1. Walls: e3h"
    assert [shape["shape"] for shape in picture["shapes"][-3:]] == ["rect", "circle", "circle"]
