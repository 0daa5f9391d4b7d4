"""Playing Mastermind, replaying its records, and drawing a score."""

import io
import json
import random
from types import SimpleNamespace

import pytest
from rich.console import Console

from mutagrade.course.load import load_assignment
from mutagrade.course.modules import game_module
from support import ROOT, mutagrade

WON = {
    "format": 1,
    "secret": "BWRG",
    "guesses": [{"row": "BRAY", "black": 1, "white": 1}, {"row": "BWRG", "black": 4, "white": 0}],
    "result": "won",
}


@pytest.fixture(scope="module")
def game():
    return game_module(load_assignment(ROOT, "mastermind"))


def play(game, answer, seed=1):
    """Play with a function that is given the screen so far. Returns the record and the screen."""
    screen = io.StringIO()
    record = game.play(Console(file=screen), lambda _: answer(screen.getvalue()), random.Random(seed))
    return record, screen.getvalue()


def test_a_piped_game_survives_bad_input_and_saves_a_valid_record(tmp_path):
    path = tmp_path / "game.json"
    typed = "[/bold]\n\nRGA\nrgayy\nhelp\nhint\nb b w w\n"
    played = mutagrade("play", "mastermind", "--seed", 1, "--save", path, stdin=typed, env={"NO_COLOR": "1"})
    assert played.returncode == 0, played.stderr
    assert played.stdout.count("A guess is four letters") == 3
    assert "The solver would play BBWW." in played.stdout
    record = json.loads(path.read_text())
    assert ([turn["row"] for turn in record["guesses"]], record["result"]) == (["BBWW"], "unfinished")
    assert mutagrade("validate", "mastermind", path).returncode == 0


@pytest.mark.parametrize("seed", range(3))
def test_following_the_hints_wins(game, seed):
    def follow(screen):
        return screen[-6:-2] if screen.splitlines()[-1].startswith("The solver") else "hint"

    record, screen = play(game, follow, seed)
    assert record["result"] == "won"
    assert f"You won with guess {len(record['guesses'])}." in screen
    assert game.validate(record) == []


def test_ten_wrong_guesses_lose_and_foolish_pegs_are_marked(game):
    record, screen = play(game, lambda _: "RRRR")
    assert (record["result"], len(record["guesses"])) == ("lost", 10)
    assert "!R! !R! !R! !R!" in screen
    assert game.validate(record) == []


@pytest.mark.parametrize(
    ("change", "place", "words"),
    [
        ({"guesses": [{"row": "BWRG", "black": 3, "white": 0}]}, "$.guesses[0]", "earns 4 black and 0 white"),
        ({"guesses": WON["guesses"][::-1]}, "$.guesses[1]", "already found"),
        ({"result": "lost"}, "$.result", '"won", not "lost"'),
        ({"guesses": []}, "$.result", '"unfinished", not "won"'),
    ],
)
def test_a_false_record_is_faulted(game, change, place, words):
    [(found, fault)] = game.validate(WON | change)
    assert found == place
    assert words in fault


def test_the_schema_refuses_malformed_records(tmp_path):
    changes = [{"secret": "BWRG\n"}, {"secret": "bwrg"}, {"guesses": WON["guesses"] * 6}, {"format": 2}]
    paths = [tmp_path / f"bad{number}.json" for number in range(len(changes))]
    for path, change in zip(paths, changes, strict=True):
        path.write_text(json.dumps(WON | change))
    result = mutagrade("validate", "mastermind", *paths)
    assert result.returncode == 1, result.stderr
    faulted = {tuple(line.split(": ")[:2]) for line in result.stdout.splitlines()}
    places = ["$.secret", "$.secret", "$.guesses", "$.format"]
    assert faulted >= set(zip(map(str, paths), places, strict=True))


def test_a_score_is_drawn_and_anything_else_is_not(game):
    calls = [SimpleNamespace(kind="call", name="get_score", args=("BRAY", "BWRG"))]
    picture = game.draw(calls, [1, 2], [])
    assert picture["label"] == "The guess BRAY against the secret BWRG: 1 black and 2 white"
    assert sum(shape["shape"] == "circle" for shape in picture["shapes"]) == 8 + 3
    assert [game.draw(calls, value, []) for value in (None, "12", [1], [-1, 2], [10**9, 0])] == [None] * 5
