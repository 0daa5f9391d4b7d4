"""The Mastermind references: their rules, Knuth's figures, and their agreement."""

import importlib
import math
import random
import subprocess
from collections import Counter
from itertools import product
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mutagrade.course.load import load_assignment
from mutagrade.course.modules import importing_from
from support import ROOT

ROWS = ["".join(pegs) for pegs in product("BWRGAY", repeat=4)]
rows = st.sampled_from(ROWS)
quick = settings(derandomize=True, deadline=None, max_examples=150)

# Each input line is a secret and the guesses to play. With no guesses, the solver plays.
JAVA_PLAYER = """
package comp1110.ass1;

public class Player {
    public static void main(String[] args) {
        StringBuilder out = new StringBuilder();
        for (java.util.Scanner in = new java.util.Scanner(System.in); in.hasNextLine(); out.append('\\n')) {
            String[] rows = in.nextLine().split(" ");
            MM.newGame(MMRow.create(rows[0]));
            for (int turn = 0; turn < MM.ROWS && (rows.length == 1 || turn + 1 < rows.length); turn++) {
                MM.addGuess(rows.length == 1 ? MMGuesser.guess() : MMRow.create(rows[turn + 1]));
                for (int place = 0; place < MMRow.PEGS; place++) {
                    out.append(MM.getGuesses()[turn].getPeg(place).name().charAt(0));
                    out.append(MM.getAdvice(turn).getBadMove()[place] ? "!" : "");
                }
                out.append(":" + MM.getScore(turn).getExact() + MM.getScore(turn).getColor() + " ");
                if (rows.length == 1 && MM.getScore(turn).perfect()) {
                    break;
                }
            }
        }
        MM.newGame();
        MM.addGuess(MM.getSecretCode().clone());
        out.append(java.util.Arrays.asList(MMRow.create("bRaa"), MMRow.create("BRA"), MMRow.create("BRAX"),
                new MMScore(2, 1), MM.getScore(0), MM.getCurrentTurn(), MM.getGuesses().length,
                MM.getGuesses()[1], new MMScore(2, 1).equals(new MMScore(2, 1)), MMPeg.colors()));
        System.out.println(out);
    }
}
"""


@pytest.fixture(scope="module")
def python():
    with importing_from(load_assignment(ROOT, "mastermind")):
        modules = [importlib.import_module(name) for name in ("mastermind", "advice", "checks")]
    return SimpleNamespace(**{name: value for module in modules for name, value in vars(module).items()})


@pytest.fixture(scope="module")
def solved(python):
    games = {secret: [] for secret in ROWS}
    for secret, history in games.items():
        while len(history) < 10 and (not history or history[-1][0] != secret):
            row = python.guess(history)
            history.append((row, python.get_score(row, secret)))
    return games


def test_the_solver_has_knuths_figures(solved):
    lengths = [len(history) for history in solved.values()]
    assert (max(lengths), sum(lengths)) == (5, 5801)
    assert {history[0][0] for history in solved.values()} == {"BBWW"}


def test_the_solver_refuses_scores_that_fit_no_secret(python):
    with pytest.raises(ValueError, match="no secret fits"):
        python.guess([("BWRG", (3, 1))])


@quick
@given(rows, rows)
def test_scores_are_those_of_crossing_pegs_off(python, guess, secret):
    left = [(g, s) for g, s in zip(guess, secret, strict=True) if g != s]
    white = (Counter(g for g, _ in left) & Counter(s for _, s in left)).total()
    assert python.get_score(guess, secret) == (4 - len(left), white)


@pytest.mark.parametrize(
    ("history", "row", "foolish"),
    [
        ([("RWAB", (0, 1))], "GYWR", [2, 3]),
        ([("RWAB", (0, 2))], "GYWR", []),
        ([("RWAB", (0, 2))], "RGGG", [0]),
        ([("RWAB", (1, 0))], "RGGG", []),
        ([("RWAB", (0, 0))], "GRRG", [1]),
        ([("RRRR", (0, 0)), ("AAAA", (0, 0))], "RGGA", [0, 3]),
        ([], "RGGA", []),
    ],
)
def test_foolish_pegs(python, history, row, foolish):
    assert python.advise(history, row) == [place in foolish for place in range(4)]


@quick
@given(rows, st.lists(rows, max_size=9))
def test_the_secret_is_never_foolish(python, secret, guesses):
    history = [(row, python.get_score(row, secret)) for row in guesses]
    assert python.advise(history, secret) == [False] * 4


def test_a_fair_generator_fails_less_than_once_in_a_billion_runs(python):
    share, fair = (python.RAREST - 1) / python.SAMPLE, 1 / 6
    divergence = share * math.log(share / fair) + (1 - share) * math.log((1 - share) / (1 - fair))
    # Chernoff's bound for each of 24 counts, and a union bound over the sets of rows that are too small.
    rare_colour = 24 * math.exp(-python.SAMPLE * divergence)
    few = python.FEWEST_DISTINCT - 1
    few_rows = math.exp(math.log(math.comb(1296, few)) + python.SAMPLE * math.log(few / 1296))
    assert rare_colour + few_rows < 1e-9


@pytest.mark.parametrize(("distinct", "passes"), [(648, False), (649, True)])
def test_the_bound_on_distinct_rows_is_exact(python, distinct, passes):
    sample = random.Random(1).sample(ROWS, distinct) * 16
    assert (not list(python.unfairness(sample[:10_000]))) == passes


@pytest.mark.parametrize(("count", "passes"), [(833, False), (834, True)])
def test_the_bound_on_colours_is_exact(python, count, passes):
    rng = random.Random(1)
    sample = rng.choices([row for row in ROWS if row[3] == "Y"], k=count)
    sample += rng.choices([row for row in ROWS if row[3] != "Y"], k=10_000 - count)
    assert (not list(python.unfairness(sample))) == passes


def transcript(python, history):
    text = ""
    for turn, (row, (black, white)) in enumerate(history):
        marks = python.advise(history[:turn], row)
        text += "".join(peg + "!" * mark for peg, mark in zip(row, marks, strict=True)) + f":{black}{white} "
    return text


def test_java_agrees_on_every_solved_game_and_on_random_ones(python, solved, tmp_path):
    (tmp_path / "Player.java").write_text(JAVA_PLAYER)
    sources = [tmp_path / "Player.java", *(ROOT / "reference/mastermind/java").rglob("*.java")]
    subprocess.run(["javac", "-J-XX:TieredStopAtLevel=1", "-d", tmp_path, *sources], check=True)
    rng = random.Random(7)
    games = [rng.choices(ROWS, k=11) for _ in range(300)]
    played = subprocess.run(
        ["java", "-cp", tmp_path, "comp1110.ass1.Player"],
        input="\n".join([*ROWS, *map(" ".join, games)]),
        capture_output=True,
        text=True,
        check=True,
    )
    scored = [[(row, python.get_score(row, secret)) for row in guesses] for secret, *guesses in games]
    *lines, supplied = played.stdout.splitlines()
    assert lines == [transcript(python, history) for history in [*solved.values(), *scored]]
    assert supplied == "[[ BLACK RED AQUA AQUA ], null, null, 2B 1W, CORRECT!, 1, 10, null, true, 6]"


@pytest.mark.parametrize("name", ["MM", "MMAdvice", "MMPeg", "MMScore"])
def test_the_starter_supplies_the_references_classes(name):
    folder, path = ROOT / "reference/mastermind", f"java/comp1110/ass1/{name}.java"
    assert (folder / "starter" / path).read_text() == (folder / path).read_text()
