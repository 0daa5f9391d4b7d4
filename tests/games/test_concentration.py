"""Concentration's references, its record's validation, and its terminal game."""

import json
import random
import subprocess
from string import ascii_uppercase

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mutagrade.course.load import find_course, load_assignment
from mutagrade.course.modules import game_module
from mutagrade.intake.read import read_submission
from support import ROOT, grade, mutagrade, write_tree

ASSIGNMENT = load_assignment(find_course(), "concentration")
GAME = game_module(ASSIGNMENT)
LABELS = [letter * width for width in (1, 2, 3, 4) for letter in reversed(ascii_uppercase)]
UNREADABLE = "The program has run into an error"
BAD_BOARD = "The board data is incorrect"
INCOMPLETE = "Error in game data"
WRONG_PLAY = "The game data is incorrect."
CORRECT = "The game data is correct"
quick = settings(derandomize=True, deadline=None, max_examples=40)


def record(board, *guesses):
    return {"board": list(board), "guesses": [{"guess": [a, b], "score": score} for a, b, score in guesses]}


def random_game(rng, pairs):
    board = LABELS[:pairs] * 2
    rng.shuffle(board)
    left, guesses, total = dict(enumerate(board, start=1)), [], 0
    while left:
        first, second = rng.sample(list(left), 2)
        if rng.random() < 0.6:
            second = next(place for place in left if place != first and left[place] == left[first])
        if left[first] == left[second]:
            del left[first], left[second]
            total -= 1
        else:
            total += 7
        guesses.append((str(first), str(second), total))
    return record(board, *guesses)


def damaged(rng, game):
    """The game's JSON with a few values or characters changed, dropped or repeated."""
    for _ in range(rng.randrange(3)):
        holder = rng.choice([game, game["board"], game["guesses"], *game["guesses"][:3]])
        if not holder or not isinstance(holder, list | dict):
            continue
        key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if holder is game:
            game[key] = game[key][: rng.randrange(4)]
        elif rng.random() < 0.3:
            del holder[key]
        else:
            holder[key] = rng.choice(
                [None, True, 7, 6.0, "Z", "é", ["1", "1"], ["2", "1"], ["0", "x"], [1, 2]]
            )
    text = json.dumps(game, indent=rng.choice([None, 1]))
    at = rng.randrange(len(text))
    inserted = rng.choice([*',:"{}[]\\0-.e\t', "NaN", "\\u005a", "\\n", ""])
    return text if rng.random() < 0.6 else text[:at] + inserted + text[at + rng.randrange(2) :]


@quick
@given(st.integers(0, 10**6), st.integers(1, 90), st.integers(-9, 9).filter(bool))
def test_a_played_game_is_correct_until_any_total_changes(seed, pairs, change):
    rng = random.Random(seed)
    game = random_game(rng, pairs)
    assert (GAME.summary(json.dumps(game)), GAME.validate(game)) == (CORRECT, [])
    index = rng.randrange(len(game["guesses"]))
    game["guesses"][index]["score"] += change
    assert GAME.summary(json.dumps(game)) == WRONG_PLAY
    assert [place for place, _ in GAME.validate(game)] == [f"$.guesses[{index}].score"]


@quick
@given(st.lists(st.sampled_from(["Z", "Y", "X", "ZZ", "ZY", "z", ""]), min_size=2, max_size=6))
def test_a_board_is_good_only_as_the_first_labels_twice_each(board):
    good = sorted(board) == sorted(LABELS[: len(board) // 2] * 2)
    assert GAME.summary(json.dumps(record(board))) == (INCOMPLETE if good else BAD_BOARD)
    assert GAME.validate(record(board))[0][0].startswith("$.guesses" if good else "$.board")


@pytest.mark.parametrize(
    ("game", "message", "fault"),
    [
        (record("ZZZZ"), BAD_BOARD, "4 times"),
        (record("ZZXX"), BAD_BOARD, '"X" is not a label'),
        (record("ZYYZ", ("2", "3", -1)), INCOMPLETE, "2 cards still on the table"),
        (record("ZYYZ", ("2", "3", -1), ("1", "2", 6)), WRONG_PLAY, "card at 2 was matched"),
        (record("ZZ", ("1", "1", -1)), WRONG_PLAY, "turned twice"),
        (record("ZZ", ("1", "3", 7)), WRONG_PLAY, "not a position from 1 to 2"),
        (record("ZZ", ("1", "2\n", -1)), WRONG_PLAY, "not a position from 1 to 2"),
    ],
)
def test_open_behaviour_still_binds_the_reference(game, message, fault):
    assert GAME.summary(json.dumps(game)) == message
    assert fault in GAME.validate(game)[0][1]


def test_the_first_faulty_guess_decides():
    wrong, unscored = {"guess": ["1", "2"], "score": 3}, {"guess": ["1", "2"]}
    assert GAME.summary(json.dumps({"board": list("ZYYZ"), "guesses": [wrong, unscored]})) == WRONG_PLAY
    assert GAME.summary(json.dumps({"board": list("ZYYZ"), "guesses": [unscored, wrong]})) == INCOMPLETE


def test_a_huge_board_is_judged_without_listing_its_labels():
    game = record("Z" * 400_000)
    assert GAME.summary(json.dumps(game)) == BAD_BOARD
    assert GAME.validate(game) == [("$.board[0]", '"Z" is on the board 400000 times, not twice')]


def test_the_two_references_agree_on_random_and_damaged_files(tmp_path):
    rng = random.Random(1)
    texts = [damaged(rng, random_game(rng, rng.choice([1, 2, 3, 4, 27, 53]))) for _ in range(500)]
    texts += ["", "null", "{}", "{} {}", "[" * 5000, "\ufeff" + json.dumps(record("ZZ", ("1", "2", -1)))]
    files = {f"{index}.json": text for index, text in enumerate(texts)} | {"latin.json": b'{"\xe9": 1}'}
    loop = "for (String path : paths) System.out.println(Concentration.verdict(path));"
    driver = f"class Each {{ public static void main(String[] paths) {{ {loop} }} }}"
    write_tree(tmp_path, files | {"Each.java": driver})
    sources = (ROOT / "reference/concentration/java").glob("*.java")
    subprocess.run(
        ["javac", "-J-XX:TieredStopAtLevel=1", "-d", ".", "Each.java", *sources], cwd=tmp_path, check=True
    )
    paths = [*files, "absent.json", "."]
    java = subprocess.check_output(["java", "-cp", ".", "Each", *paths], cwd=tmp_path, text=True).splitlines()
    assert java == [GAME.concentration.verdict(tmp_path / path) for path in paths]
    assert set(java) == {UNREADABLE, BAD_BOARD, INCOMPLETE, WRONG_PLAY, CORRECT}


def test_validate_gives_the_specified_message_for_each_file(tmp_path):
    good = record("ZYYZ", ("1", "2", 7), ("3", "2", 6), ("4", "1", 5))
    cases = {
        "good.json": (json.dumps(good, indent=1).replace("\n", "\r\n").encode("utf-16"), CORRECT),
        "array.json": ("[]", UNREADABLE),
        "odd.json": (json.dumps(record("ZZY")), BAD_BOARD),
        "bare.json": ('{"board": ["Z", "Z"]}', INCOMPLETE),
        "total.json": (json.dumps(record("ZZ", ("1", "2", 1))), WRONG_PLAY),
    }
    write_tree(tmp_path, {name: content for name, (content, _) in cases.items()})
    done = mutagrade("validate", "concentration", *cases, "--format", "json", cwd=tmp_path)
    files = json.loads(done.stdout)["files"]
    assert done.returncode == 1
    assert [file["summary"] for file in files] == [message for _, message in cases.values()]
    assert [bool(file["faults"]) for file in files] == [False, True, True, True, True]


def play(folder, typed):
    done = mutagrade("play", "concentration", "--seed", 1, "--save", "game.json", cwd=folder, stdin=typed)
    assert done.returncode == 0, done.stderr
    return done.stdout, json.loads((folder / "game.json").read_text())


def test_a_game_played_to_its_end_is_saved(tmp_path):
    shown, saved = play(tmp_path, "deal 1\n2\n2\n01\n")
    assert saved == record("ZZ", ("2", "1", -1))
    assert all(words in shown for words in ("2 [ Z ]", "Turn two different cards.", "Final score: -1"))


def test_bad_input_and_an_early_end_still_give_a_valid_record(tmp_path):
    shown, saved = play(tmp_path, f"[/red]\n0\n13\n1 2 3\n²\n{'9' * 5000}\ndeal 0\ndeal\nhelp\n\n1,2\n3\n")
    assert "The cards run from 1 to 12." in shown
    assert saved["guesses"][0]["guess"] == ["1", "2"]
    assert mutagrade("validate", "concentration", "game.json", cwd=tmp_path).returncode == 0


@pytest.mark.parametrize(
    ("program", "evidence"),
    [
        ("print('The game data is correct' if open('game1.json').read() else '')", "five different messages"),
        ("open('elsewhere/game1.json')", "elsewhere/game1.json"),
    ],
)
def test_a_fixed_path_earns_nothing_and_is_listed_for_review(tmp_path, program, evidence):
    write_tree(tmp_path, {"concentration.py": program, "game1.json": "{}"})
    (part,) = grade(ASSIGNMENT, read_submission(tmp_path, name="s001"), parts=("verdicts",)).parts
    assert part.score == 0
    assert "ignore its argument" in part.results[0].message
    assert evidence in part.review[0]
    failure = next(result for result in part.results if "one-card-too-many" in result.id)
    assert failure.counterexample.expected_picture["label"].startswith("The board Z Y Y Z X,")
