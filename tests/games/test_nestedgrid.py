"""The nested grid's reference, its terminal game, its records and its pictures."""

import copy
import importlib
import json
import random
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mutagrade.checks import Script
from mutagrade.course.modules import importing_from
from support import bundled, mutagrade, reference_code

MOVES = ["up", "down", "left", "right", "smash", "clockwise", "anticlockwise", "flip", "mirror"]
games = st.lists(st.sampled_from([*MOVES, "down", "down", "smash", "smash"]), min_size=15, max_size=60)
quick = settings(derandomize=True, deadline=None, max_examples=30)

RECORD = {
    "format": 1,
    "max_levels": 3,
    "palette": ["#000000", "#FFFFFF"],
    "start": ["#ffffff", "#000000", "#ffffff", "#ffffff"],
    "moves": [
        {"move": "down"},
        {"move": "smash", "colors": ["#ffffff", "#ffffff", "#000000", "#ffffff"]},
        {"move": "clockwise"},
        {"move": "down"},
        {"move": "smash"},
    ],
    # The upper left quarter, and a small leaf that was turned from the middle to the top edge.
    "score": 512 + 128,
}


@pytest.fixture(scope="module")
def code():
    with importing_from(bundled("nestedgrid")):
        names = ("nested_grid", "game", "game_session", "game_screen")
        return SimpleNamespace(**{name: importlib.import_module(name) for name in names})


def played(code, moves, levels=5):
    grid = code.nested_grid.NestedGrid(levels, range(1000))
    for move in moves:
        code.game_session.MOVES[move](grid)
    return grid


@quick
@given(moves=games, levels=st.integers(2, 5))
def test_leaves_tile_the_board_and_share_its_edge(code, moves, levels):
    drawn = played(code, moves, levels).rectangles_to_draw()
    leaves = [item for item in drawn if item.visible]
    assert sum(item.size**2 for item in leaves) == 512**2
    assert len({(item.x, item.y) for item in leaves}) == len(leaves)
    assert sum(item.border_size for item in leaves) == 4 * 512
    assert min(item.size for item in leaves) >= 1024 >> levels
    assert sum(item.selected for item in drawn) == 1


@quick
@given(moves=games)
def test_turns_and_moves_undo_each_other(code, moves):
    grid = played(code, moves)
    before = grid.rectangles_to_draw()
    for loop in (
        ["clockwise"] * 4,
        ["clockwise", "anticlockwise"],
        ["flip", "flip"],
        ["flip", "mirror", "clockwise", "clockwise"],
        ["left"] * 4,
        ["left", "right"],
    ):
        for move in loop:
            code.game_session.MOVES[move](grid)
        assert grid.rectangles_to_draw() == before, loop


@quick
@given(moves=games)
def test_a_session_with_its_deferred_turns_matches_the_reference(code, moves):
    moves = ["down", "smash", "down", "left", "smash", "up", "up", *moves]
    random.seed(1)
    grid = played(code, moves)
    rng = random.Random(1)
    session = code.game_session.Session(5, range(1000), lambda: rng.randrange(1000))
    for move in moves:
        session.make(move)
    assert session.rectangles_to_draw() == grid.rectangles_to_draw()


def test_the_two_references_agree_under_random_play():
    rng = random.Random(7)
    calls = [("move_up",), ("move_left",), ("move_right",), *[("move_down",), ("smash",)] * 2]
    calls += [(method, argument) for method in ("rotate", "swap") for argument in (True, False)]
    script = Script()
    for levels in (2, 3, 4, 5, 7, 10):
        # Java's colours cannot be seeded, so the palette has only one.
        grid = script.call("grey_grid", levels, 1)
        for method, *args in rng.choices(calls, k=120):
            getattr(grid, method)(*args)
            script.call("rectangles", grid)
    python, java = (
        [value for value in reference_code("nestedgrid", language).run(script) if isinstance(value, list)]
        for language in ("python", "java")
    )
    assert len(python) == 6 * 120
    assert python == java


def test_a_sound_record_has_no_faults(code):
    assert code.game.validate(RECORD) == []


@pytest.mark.parametrize(
    ("spoil", "place", "words"),
    [
        (lambda record: record.update(score=512), "$.score", "scores 640, not 512"),
        (lambda record: record["start"].__setitem__(2, "#123456"), "$.start[2]", "not in the palette"),
        (lambda record: record["moves"][1].pop("colors"), "$.moves[1]", "not given"),
        (lambda record: record["moves"][4].update(colors=record["start"]), "$.moves[4].colors", "last level"),
        (
            lambda record: record["moves"][0].update(colors=record["start"]),
            "$.moves[0].colors",
            "only a smash",
        ),
    ],
)
def test_each_fault_in_a_record_is_placed(code, spoil, place, words):
    record = copy.deepcopy(RECORD)
    spoil(record)
    [(where, fault)] = code.game.validate(record)
    assert where == place
    assert words in fault


def test_piped_play_survives_bad_input_and_saves_a_valid_record(tmp_path):
    saved = tmp_path / "game.json"
    typed = "help\n[/bold]\n\nup\n" + "d s " * 6 + "\nu u c FLIP\n"
    done = mutagrade("play", "nestedgrid", "--save", saved, "--seed", 1, stdin=typed, env={"NO_COLOR": "1"})
    assert done.returncode == 0, done.stderr
    for words in ("not a command", "the root has no parent", "size 8, level 7", "Zoomed in", "Final score"):
        assert words in done.stdout
    record = json.loads(saved.read_text())
    assert sum("colors" in move for move in record["moves"]) == 5
    spoilt = tmp_path / "spoilt.json"
    spoilt.write_text(json.dumps(record | {"start": ["#1e90ff\n"] * 4}))
    checked = mutagrade("validate", "nestedgrid", saved, spoilt, "--format", "json")
    assert [file["status"] for file in json.loads(checked.stdout)["files"]] == ["valid", "invalid"]


def test_the_board_shows_each_leaf_and_the_selection_without_colour(code):
    session = code.game_session.Session(7, range(8), iter(range(8)).__next__)
    session.make("down")
    session.make("smash")
    lines = code.game_screen.board(session.rectangles_to_draw(), range(8)).plain.splitlines()
    assert "".join(letter for line in lines for letter in line if letter.isalpha()) == "FEBGHCD"
    assert lines[0] == "+" + "-" * 23 + "#" * 25


def test_a_counterexample_is_drawn_as_its_blocks(code):
    picture = code.game.draw([], "#1e90ff at (0,0,256) (256,0,128); selected at (0,0,512)", [])
    last = picture["shapes"][-1]
    assert (last["x"], last["y"], last["width"], last["fill"]) == (256, 0, 128, "#1e90ff")
    assert "selected at (0, 0) size 512" in picture["label"]
    assert code.game.draw([], 512, []) is None
