"""Backgammon's two references, and its game."""

import itertools
import json
import random
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mutagrade.course.load import load_assignment
from mutagrade.course.modules import game_module
from support import ROOT, mutagrade, write_tree

ASSIGNMENT = load_assignment(ROOT, "backgammon")
GAME = game_module(ASSIGNMENT)
Board = GAME.BackgammonBoard

# Reads `n` (new board), `s POINT COUNT BLACK` and `m FROM TO`, and prints the whole board after each move.
DRIVER = """
import java.io.*;

public class Driver {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        StringBuilder out = new StringBuilder();
        BackgammonBoard board = null;
        for (String line; (line = in.readLine()) != null;) {
            String[] word = line.split(" ");
            if (word[0].equals("n")) {
                board = new BackgammonBoard();
            } else if (word[0].equals("s")) {
                board.setPoint(Integer.parseInt(word[1]), Integer.parseInt(word[2]), word[3].equals("True"));
            } else {
                board.move(Integer.parseInt(word[1]), Integer.parseInt(word[2]));
                for (int point = -2; point <= 25; point++) {
                    out.append(board.getPointCount(point)).append(board.getPointBlack(point) ? 'b' : 'w');
                }
                out.append(board.getBarBlackCount()).append('/').append(board.getBarWhiteCount()).append('\\n');
            }
        }
        System.out.print(out);
    }
}
"""


def every_single_move():
    occupancies = [(0, False), *itertools.product((1, 2, 3), (False, True))]
    for source, target, here, there in itertools.product(range(-2, 26), range(-2, 26), *[occupancies] * 2):
        yield from (("n",), ("s", target, *there), ("s", source, *here), ("m", source, target))


def random_play():
    rng = random.Random(1)
    yield ("n",)
    for _ in range(3000):
        yield "s", rng.randint(-2, 25), rng.randint(-1, 3), rng.random() < 0.5
        source = rng.randint(-2, 25)
        yield "m", source, source + rng.randint(-7, 7)


def on_python(commands):
    for name, *args in commands:
        if name == "n":
            board = Board()
        elif name == "s":
            board.set_point(*args)
        else:
            board.move(*args)
            points = (f"{board.get_point_count(p)}{'wb'[board.get_point_black(p)]}" for p in range(-2, 26))
            yield f"{''.join(points)}{board.get_bar_black_count()}/{board.get_bar_white_count()}"


def test_the_references_agree_on_every_single_move_and_in_random_play(tmp_path):
    files = ASSIGNMENT.sources("java") | {"Driver.java": DRIVER}
    subprocess.run(
        ["javac", "-J-XX:TieredStopAtLevel=1", *files], cwd=write_tree(tmp_path, files), check=True
    )
    commands = [*every_single_move(), *random_play()]
    text = "".join(" ".join(map(str, command)) + "\n" for command in commands)
    java = subprocess.check_output(["java", "-cp", tmp_path, "Driver"], input=text, text=True).splitlines()
    assert len(java) == 28 * 28 * 49 + 3000
    for index, (ours, theirs) in enumerate(zip(on_python(commands), java, strict=True)):
        assert ours == theirs, f"move {index}"


def men(board):
    shown = GAME.position(board)
    return {c: bar + sum(n for n, owner in shown.points if owner == c) for c, bar in shown.bar.items()}


@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(st.randoms(use_true_random=True))
def test_no_move_makes_or_loses_a_man(rng):
    board = Board()
    for point in range(24):
        board.set_point(point, rng.randint(0, 3), rng.random() < 0.5)
    before = men(board)
    for source in rng.choices(range(-2, 26), k=100):
        board.move(source, source + rng.randint(-8, 8))
        assert men(board) == before


def test_the_reference_settles_open_behaviour_as_the_handout_says():
    board = Board()
    board.set_point(3, 1, False)
    board.set_point(3, -1, True)
    board.set_point(5, 1, True)
    board.set_point(9, 1, True)
    board.move(3, 5)
    board.move(9, 8)
    assert [board.get_point_black(point) for point in (3, 0, -1, 24, 5)] == [True] * 4 + [False]
    assert [board.get_point_count(point) for point in (-1, 24, 8)] == [0, 0, 1]
    assert board.get_bar_black_count() == 1


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    path = tmp_path_factory.mktemp("play") / "game.json"
    commands = "set 3 9 b|clear|opening|move 0 4|M 5, 4|m 0 5|m 0 7|m 11 10|m 23 24|m 1 2|m 0 0|"
    nonsense = f"|[/red]|m|m 1 {'9' * 5000}|set 24 1 w|set 1 -1 w|set 1 1 green|help|quit|clear"
    done = mutagrade("play", "backgammon", "--save", path, stdin=(commands + nonsense).replace("|", "\n"))
    assert done.returncode == 0, done.stderr
    return done.stdout, path


def test_play_gives_the_reason_for_each_move(played):
    assert [line for line in played[0].splitlines() if line.startswith(("Moved", "Hit", "Refused"))] == [
        "Moved: a white man goes from point 0 to point 4.",
        "Hit: the lone white man on point 4 goes to the bar.",
        "Refused: point 5 is closed by 4 black men.",
        "Refused: a man moves at most 6 points, and this is 7.",
        "Refused: white moves only to higher points.",
        "Refused: point 24 is off the board, which runs from 0 to 23.",
        "Refused: point 1 is empty.",
        "Refused: a man must move at least one point.",
    ]
    assert "|  W   .   .   .   B   .  |  B   B   .   .   .   W  |" in played[0]
    assert "On the bar: 1 white, 0 black" in played[0]


def test_validate_accepts_the_record_and_finds_edits(played, tmp_path):
    text = played[1].read_text()
    edits = {"step": ('"hit"', '"moved"'), "bar": ('"bar": 1', '"bar": 0'), "colour": ('"black"', '"red"')}
    write_tree(tmp_path, {"good": text} | {name: text.replace(*edit, 1) for name, edit in edits.items()})
    done = mutagrade("validate", "backgammon", "good", *edits, "--format", "json", cwd=tmp_path)
    places = [[fault["place"] for fault in file["faults"]] for file in json.loads(done.stdout)["files"]]
    assert places == [[], ["$.steps[11].result"], ["$.final.white.bar"], ["$.steps[0].colour"]]


def test_a_picture_shows_the_men_and_says_so():
    board = Board()
    board.set_point(3, 9, True)
    board.set_point(20, 1, False)
    picture = GAME.draw([], None, [board])
    assert picture["label"] == "9 black on point 3, 1 white on point 20"
    assert [shape["shape"] for shape in picture["shapes"]].count("circle") == 6
    assert GAME.draw([], None, [board, board]) is None
