"""The visible checks: six small files for each message, and two rules about every run."""

import json
from string import ascii_uppercase

import pytest
from checks_output import (
    BAD_BOARD,
    CORRECT,
    INCOMPLETE,
    UNREADABLE,
    WRONG_PLAY,
    Case,
    excerpt,
    messages_in,
    require,
)

from mutagrade.checks import Code, Feedback, check, expect


def game(board: str, guesses: str | None) -> str:
    """JSON from a shorthand in which `1,2=7` is a guess and its score. Either side may be left out."""
    if guesses is None:
        return json.dumps({"board": board.split()})
    entries = []
    for written in guesses.split():
        positions, _, score = written.partition("=")
        entry: dict[str, object] = {"guess": positions.split(",")} if positions else {}
        entries.append(entry | ({"score": int(score)} if score else {}))
    return json.dumps({"board": board.split(), "guesses": entries})


def in_order(pairs: int) -> str:
    """Z Z Y Y and so on."""
    labels = [letter * width for width in (1, 2, 3) for letter in reversed(ascii_uppercase)]
    return " ".join(f"{label} {label}" for label in labels[:pairs])


def sweep(pairs: int, start: int = 0) -> str:
    """Guesses that clear such a board from left to right."""
    return " ".join(f"{2 * n - 1},{2 * n}={start - n}" for n in range(1, pairs + 1))


SMALL = "Y Z X Z X Y"
PLAYED = "1,2=7 2,4=6 3,6=13 1,6=12 3,5=11"
GOOD = game(SMALL, PLAYED)
REARRANGED = json.dumps(dict(reversed(json.loads(GOOD).items())), indent="\t").replace("\n", "\r\n")

# Each message needs the same number of cases, or a constant answer would no longer earn 0.
CASES = {
    CORRECT: (
        Case("a correct game", GOOD),
        Case("a game of one pair, which ends on -1", game("Z Z", "1,2=-1")),
        Case(
            "a game that repeats a miss and names higher positions first",
            game("Z Y Y Z", "2,1=7 2,1=14 4,1=13 3,2=12"),
        ),
        Case("an indented file in a folder, with its guesses first", REARRANGED, "saved games/a game.json"),
        Case("a game of 27 pairs in which Z misses ZZ", game(in_order(27), f"1,53=7 {sweep(27, 7)}")),
        Case("a game of 53 pairs whose total passes through 0", game(in_order(53), f"1,3=7 {sweep(53, 7)}")),
    ),
    UNREADABLE: (
        Case("a run with no argument", None, None),
        Case("a file that does not exist", None, "no-such-game.json"),
        Case("an empty file", ""),
        Case("a file of plain words", "This is no game.\n"),
        Case("JSON that stops halfway", GOOD[:70]),
        Case("a JSON array instead of an object", '["Z", "Z"]'),
    ),
    BAD_BOARD: (
        Case("a board with one card too many", game("Z Y Y Z X", "1,4=-1 2,3=-2")),
        Case("a board with two cards that have no partner", game("Z Y X Z", "1,4=-1")),
        Case("a board with one label three times", game("Z Y Z Z", "1,3=-1")),
        Case("a board of 27 pairs whose last card is YY, not ZZ", game(f"{in_order(26)} ZZ YY", sweep(26))),
        Case("a bad board together with a wrong total", game("Z Y Y", "2,3=4")),
        Case("a bad board in a file with no guesses", game("Z Y Y", None)),
    ),
    INCOMPLETE: (
        Case("a file with no guesses", game(SMALL, None)),
        Case("a first guess with no score", game(SMALL, "1,2 2,4=6 3,6=13 1,6=12 3,5=11")),
        Case("a guess with one position", game(SMALL, "1,2=7 2,4=6 3=13 1,6=12 3,5=11")),
        Case("a guess with a score but no positions", game(SMALL, "1,2=7 =6 3,6=13 1,6=12 3,5=11")),
        Case("a last guess with no score", game(SMALL, "1,2=7 2,4=6 3,6=13 1,6=12 3,5")),
        Case("a guess with no score where the total is 0", game(in_order(7), f"1,3=7 {sweep(6, 7)} 13,14")),
    ),
    WRONG_PLAY: (
        Case("a miss that adds 8", game("Z Y Y Z", "1,2=8 2,3=7 1,4=6")),
        Case("a match that takes 2 off", game("Z Y Y Z", "1,2=7 2,3=5 1,4=4")),
        Case("a miss that is scored as a match", game("Z Y Y Z", "1,2=-1 2,3=-2 1,4=-3")),
        Case("one wrong total among right ones", game(SMALL, "1,2=7 2,4=6 3,6=14 1,6=12 3,5=11")),
        Case("a game in which only the last total is wrong", game(SMALL, "1,2=7 2,4=6 3,6=13 1,6=12 3,5=10")),
        Case("scores that are not running totals", game("Z Y Y Z", "1,2=7 2,3=-1 1,4=-1")),
    ),
}


@check("verdicts", weight=0)
def test_reads_its_argument(student: Code, feedback: Feedback) -> None:
    """The program reads the file that its argument names"""
    files = (CASES[message][0] for message in (CORRECT, BAD_BOARD, INCOMPLETE, WRONG_PLAY))
    outputs = []
    for case in (Case("an empty file", ""), *files):
        outputs.append(case.run(student))
        if messages_in(outputs[-1].stdout) != messages_in(outputs[0].stdout):
            return
    found, error = messages_in(outputs[0].stdout), outputs[0].error
    if found == [UNREADABLE]:
        evidence = f'printed "{UNREADABLE}" for five different files. (Or it cannot read any JSON.)'
    elif len(found) == 1:
        evidence = f'printed "{found[0]}" for five files that need five different messages.'
    elif not found and ("FileNotFound" in error or "NoSuchFile" in error):
        evidence = f"could not find its input: {error}"
    else:
        # Silence or several messages at once say nothing about the argument, and other checks explain them.
        return
    feedback.review(f"The program seems to ignore its argument, perhaps for a fixed path. It {evidence}")
    advice = "If it opens a fixed path, open the path in its first argument instead."
    raise AssertionError(f"Your program seems to ignore its argument. It {evidence}\n{advice}")


@check("verdicts")
@pytest.mark.parametrize(
    ("about", "case", "message"),
    [
        pytest.param(case.about, case, message, id=case.about.replace(",", "").replace(" ", "-"))
        for message, cases in CASES.items()
        for case in cases
    ],
)
def test_message(student: Code, about: str, case: Case, message: str) -> None:
    """The message for {about}"""
    require(student, case, message)


@check("verdicts", penalty=1)
def test_prints_nothing_else(student: Code) -> None:
    """Nothing is printed beside the message"""
    for message, cases in CASES.items():
        # A stray line most often sits in one error handler, so all of those are tried.
        for case in cases if message == UNREADABLE else cases[:3]:
            printed = case.run(student).stdout.strip()
            if messages_in(printed) == [message] and printed.removesuffix(".") != message:
                advice = "Remove the rest, or send it to standard error."
                expect(excerpt(printed), message, f"For {case.about}, the message was right. {advice}")
