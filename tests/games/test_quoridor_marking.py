"""Quoridor's two references agree, and a missing method costs only the parts that need it."""

import random

import pytest

from mutagrade.checks import Script
from mutagrade.mutants.judges import edited_results
from mutagrade.results import Verdict
from support import bundled, grader_for, reference_code

PLAYERS = ("white", "black")
READERS = (
    "to_move",
    "walls",
    "moves",
    "next_move",
    "is_replay",
    "is_replay_possible",
    "result",
    "identify_win",
)
REPLAY = ("enter_replay", "exit_replay", "step_forward", "step_backward", "jump_to_start", "jump_to_final")
PIECES = (
    "1. ",
    "2.",
    "e8 ",
    "e2 ",
    "e7",
    "D2H ",
    "\n",
    "\r\n",
    "1-0",
    "End: 0-0",
    "W:e8\nB: e2\n",
    ", a1h",
    "\t",
)


def random_action(rng, game):
    # Three columns keep the pawns meeting, and the walls in their way.
    wall = rng.choice("cdef") + rng.choice("12345678") + rng.choice("hv")
    for _ in range(8):
        game.move(rng.choice("def") + rng.choice("123456789"))
    match rng.randrange(40):
        case 0:
            game.save_game("game.txt", rng.random() < 0.5)
        case 1:
            game.load_game("game.txt")
        case 2:
            game.load_position(f"B: e{rng.randint(1, 9)}, {wall}\nW: e{rng.randint(1, 9)}")
        case 3 if rng.random() < 0.3:
            game.resign(rng.choice(PLAYERS))
        case number if number < 15:
            game.has_path(wall)
            game.move(wall)
        case _:
            getattr(game, rng.choice(REPLAY))()


def test_the_references_agree_under_random_play():
    rng, script = random.Random(0), Script()
    for _ in range(6):
        game = script.new("Quoridor")
        for _ in range(60):
            random_action(rng, game)
            for reader in READERS:
                getattr(game, reader)()
            game.pawn(rng.choice(PLAYERS))
            game.walls_left(rng.choice(PLAYERS))
        script.read("game.txt")
    for _ in range(200):
        script.write("loose.txt", "".join(rng.choices(PIECES, k=rng.randint(1, 5))))
        game.load_game("loose.txt")
        game.moves()
        game.result()
    python, java = (
        [
            value
            for value in reference_code("quoridor", language).run(script)
            if isinstance(value, str | int | list)
        ]
        for language in ("python", "java")
    )
    assert {"white_won", "black_won", "draw", "both"} <= {value for value in python if isinstance(value, str)}
    assert python == java


@pytest.mark.parametrize(
    ("methods", "parts"),
    [
        ("jump_to_start load_position result load_game", {"jump-to-start", "rules", "result", "load"}),
        ("step_backward is_replay resign save_game", {"step-backward", "enter-replay", "resign", "save"}),
    ],
)
def test_a_missing_method_costs_only_its_part(methods, parts):
    assignment = bundled("quoridor")
    sources = dict(assignment.sources("python"))
    sources["quoridor.py"] += "".join(f"\ndel Quoridor.{method}" for method in methods.split())
    failed = {
        part.id
        for part, result in edited_results(grader_for(assignment), "python", sources)
        if result.verdict is not Verdict.PASSED
    }
    assert failed == parts
