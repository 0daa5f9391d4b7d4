import json

import pytest
from concentration import verdict

LABELS = [letter * width for width in (1, 2, 3) for letter in "ZYXWVUTSRQPONMLKJIHGFEDCBA"]


def game(pairs, miss=None):
    """Pairs side by side, matched in order after at most one miss."""
    guesses = [{"guess": miss, "score": 7}] if miss else []
    for n in range(1, pairs + 1):
        guesses.append({"guess": [str(2 * n), str(2 * n - 1)], "score": (7 if miss else 0) - n})
    return {"board": [label for label in LABELS[:pairs] for _ in range(2)], "guesses": guesses}


@pytest.fixture
def say(tmp_path):
    def say(record):
        path = tmp_path / "game.json"
        path.write_text(record if isinstance(record, str) else json.dumps(record))
        return verdict(str(path)).rstrip(".")

    return say


@pytest.mark.parametrize("record", [game(1), game(27, ["1", "53"]), game(53)])
def test_correct(say, record):
    assert say(record) == "The game data is correct"


def test_unreadable(say):
    assert verdict("nowhere.json").rstrip(".") == say("[]") == say("{") == "The program has run into an error"


@pytest.mark.parametrize("board", [["Z", "Z", "Y"], ["Z", "Z", "Z", "Y"], [*game(26)["board"], "ZZ", "YY"]])
def test_bad_board(say, board):
    assert say({"board": board}) == "The board data is incorrect"


@pytest.mark.parametrize(
    "rest", [{}, {"guesses": [{"guess": ["1", "2"]}]}, {"guesses": [{"guess": ["1"], "score": -1}]}]
)
def test_incomplete(say, rest):
    assert say({"board": ["Z", "Z"]} | rest) == "Error in game data"


@pytest.mark.parametrize(("index", "change"), [(0, 1), (2, -1)])
def test_wrong_total(say, index, change):
    record = game(3)
    record["guesses"][index]["score"] += change
    assert say(record) == "The game data is incorrect"
