"""The hidden checks: three for each message, on random games under random names."""

import json
from dataclasses import dataclass
from random import Random
from string import ascii_lowercase, ascii_uppercase
from typing import Any

from checks_output import BAD_BOARD, CORRECT, INCOMPLETE, UNREADABLE, WRONG_PLAY, Case, require

from mutagrade.checks import Code, check

Record = dict[str, Any]


@dataclass(frozen=True)
class Trial:
    """Runs the program on files whose names and layout say nothing about the answer."""

    student: Code
    rng: Random
    message: str

    def text(self, about: str, text: str | None) -> None:
        name = "".join(self.rng.choices(ascii_lowercase, k=10))
        folder = self.rng.choice(("", f"{name[:6]}/"))
        require(self.student, Case(about, text, f"{folder}{name}.json"), self.message, f"We tried {about}. ")

    def record(self, record: Record, about: str) -> None:
        text = json.dumps(record, separators=self.rng.choice(((",", ":"), (", ", ": "))))
        self.text(f"a game with {len(record['board'])} cards, {about}", text)


def nth_label(index: int) -> str:
    return ascii_uppercase[25 - index % 26] * (index // 26 + 1)


def deal(rng: Random, fewest: int = 8, most: int = 20) -> list[str]:
    board = [nth_label(index) for index in range(rng.randint(fewest, most))] * 2
    rng.shuffle(board)
    return board


def large_boards(rng: Random) -> list[list[str]]:
    return [deal(rng, 28, 52), deal(rng, 54, 82)]


def played(rng: Random, board: list[str], *, misses: bool = True) -> Record:
    """A truthful record that matches every pair there is.

    Games with misses all share the features that a program may trip on (see `opening`), and their totals
    stay above 0. So a given fault fails the same checks under every seed.
    """
    left = dict(enumerate(board, start=1))
    turns = opening(rng, board) if misses else []
    guesses: list[Record] = []
    total = 0
    while turns := turns or next_turns(rng, left, misses and (total < 3 or rng.random() < 0.3)):
        first, second = turns.pop(0)
        if left[first] == left[second]:
            del left[first], left[second]
            total -= 1
        else:
            total += 7
        guesses.append({"guess": [str(first), str(second)], "score": total})
    return {"board": board, "guesses": guesses}


def opening(rng: Random, board: list[str]) -> list[tuple[int, int]]:
    """A miss that names the last card first, and on a large board a miss between Z and ZZ."""
    other = rng.choice([place for place, card in enumerate(board, start=1) if card != board[-1]])
    alike = [(board.index("Z") + 1, board.index("ZZ") + 1)] if {"Z", "ZZ"} <= set(board) else []
    return [(len(board), other), *alike]


def next_turns(rng: Random, left: dict[int, str], miss: bool) -> list[tuple[int, int]]:
    """A match, perhaps after a miss. There are none once no pair is left."""
    seen: dict[str, int] = {}
    for place in rng.sample(list(left), len(left)):
        if left[place] in seen:
            others = [other for other in left if left[other] != left[place]] if miss else []
            wrong = [(place, rng.choice(others))] if others else []
            return [*wrong, (seen[left[place]], place)]
        seen[left[place]] = place
    return []


def unpaired(board: list[str]) -> list[str]:
    """The board with its last label once, and the one before it three times."""
    pairs = len(board) // 2
    place = board.index(nth_label(pairs - 1))
    return [*board[:place], nth_label(pairs - 2), *board[place + 1 :]]


def pick(rng: Random, record: Record, where: str) -> int:
    """The index of the first guess, the last, or one that lies between the opening and the last."""
    last = len(record["guesses"]) - 1
    return {"first": 0, "middle": rng.randrange(2, last), "last": last}[where]


def try_without(trial: Trial, board: list[str], where: str, key: str) -> None:
    record = played(trial.rng, board)
    index = pick(trial.rng, record, where)
    del record["guesses"][index][key]
    trial.record(record, f'in which guess {index + 1} has no "{key}"')


def try_one_position(trial: Trial, board: list[str], where: str) -> None:
    record = played(trial.rng, board)
    index = pick(trial.rng, record, where)
    record["guesses"][index]["guess"].pop()
    trial.record(record, f"in which guess {index + 1} has one position")


def try_wrong_total(
    trial: Trial, board: list[str], where: str, change: int, *, carried: bool = False
) -> None:
    record = played(trial.rng, board)
    index = pick(trial.rng, record, where)
    right = record["guesses"][index]["score"]
    for guess in record["guesses"][index : None if carried else index + 1]:
        guess["score"] += change
    trial.record(record, f"in which the total after guess {index + 1} is {right + change}, not {right}")


@check("verdicts", weight=3, hidden=True)
def test_correct_games(student: Code, rng: Random) -> None:
    """Random correct games"""
    for board in (deal(rng), deal(rng, 26, 26)):
        Trial(student, rng, CORRECT).record(played(rng, board), "all correct")
    text = json.dumps(played(rng, deal(rng))).replace('"Z"', r'"\u005A"', 1)
    about = r"a correct game that ends in a line break, and has one Z written as JSON's \u005A"
    Trial(student, rng, CORRECT).text(about, f"{text}\n")


@check("verdicts", weight=3, hidden=True)
def test_perfect_games(student: Code, rng: Random) -> None:
    """Random correct games with no misses"""
    for board in (deal(rng, 2, 4), deal(rng)):
        Trial(student, rng, CORRECT).record(played(rng, board, misses=False), "all correct")


@check("verdicts", weight=3, hidden=True)
def test_large_correct_games(student: Code, rng: Random) -> None:
    """Random correct games of more than 26 and more than 52 pairs"""
    for board in (deal(rng, 28, 52), deal(rng, 79, 82)):
        Trial(student, rng, CORRECT).record(played(rng, board), "all correct")


@check("verdicts", weight=3, hidden=True)
def test_missing_files(student: Code, rng: Random) -> None:
    """Random paths that lead to no file"""
    Trial(student, rng, UNREADABLE).text("a file that does not exist", None)


@check("verdicts", weight=3, hidden=True)
def test_cut_files(student: Code, rng: Random) -> None:
    """Random games whose JSON is cut short"""
    text = json.dumps(played(rng, deal(rng)))
    for end in (rng.randrange(1, len(text) - 1), len(text) - 1, text.rindex("score")):
        Trial(student, rng, UNREADABLE).text("JSON that lacks its end", text[:end])


@check("verdicts", weight=3, hidden=True)
def test_other_json(student: Code, rng: Random) -> None:
    """Random JSON that is not an object"""
    trial = Trial(student, rng, UNREADABLE)
    trial.text("a file that holds only a number", str(rng.randrange(1, 1000)))
    trial.text("a game inside a JSON array", json.dumps([played(rng, deal(rng))]))


@check("verdicts", weight=3, hidden=True)
def test_odd_boards(student: Code, rng: Random) -> None:
    """Random boards with an odd number of cards"""
    board = deal(rng)
    for odd in (board[1:], [*board, nth_label(len(board) // 2)]):
        Trial(student, rng, BAD_BOARD).record(played(rng, odd), "which is an odd number")


@check("verdicts", weight=3, hidden=True)
def test_unpaired_boards(student: Code, rng: Random) -> None:
    """Random boards that do not pair up, small and large"""
    for board in (deal(rng), *large_boards(rng)):
        about = f"of which only one is {nth_label(len(board) // 2 - 1)}"
        Trial(student, rng, BAD_BOARD).record(played(rng, unpaired(board)), about)
    board = deal(rng)
    board[board.index("Z")] = nth_label(len(board) // 2)
    Trial(student, rng, BAD_BOARD).record(played(rng, board), "of which only one is Z")


@check("verdicts", weight=3, hidden=True)
def test_board_comes_first(student: Code, rng: Random) -> None:
    """Random bad boards whose guesses are faulty too"""
    trial = Trial(student, rng, BAD_BOARD)
    record = played(rng, unpaired(deal(rng)))
    first = record["guesses"][0]
    for about, faulty in (("a wrong total", first | {"score": 3}), ("no score", {"guess": first["guess"]})):
        record["guesses"][0] = faulty
        trial.record(record, f"which do not pair up, and with {about} in its first guess")


@check("verdicts", weight=3, hidden=True)
def test_missing_scores(student: Code, rng: Random) -> None:
    """Random games in which a guess has no score"""
    for where in ("first", "middle", "last"):
        try_without(Trial(student, rng, INCOMPLETE), deal(rng), where, "score")


@check("verdicts", weight=3, hidden=True)
def test_missing_positions(student: Code, rng: Random) -> None:
    """Random games in which a guess lacks a position"""
    trial = Trial(student, rng, INCOMPLETE)
    try_one_position(trial, deal(rng), "last")
    try_without(trial, deal(rng), "middle", "guess")
    record = played(rng, deal(rng))
    empties: list[dict[str, object]] = [record["guesses"][-1] | {"guess": []}, {}]
    for empty in empties:
        record["guesses"][-1] = empty
        trial.record(record, f"in which the last guess is {json.dumps(empty)}")


@check("verdicts", weight=3, hidden=True)
def test_large_incomplete_games(student: Code, rng: Random) -> None:
    """Random large games that lack their guesses or part of one"""
    trial = Trial(student, rng, INCOMPLETE)
    large, larger = large_boards(rng)
    trial.record({"board": large}, 'with no "guesses"')
    try_one_position(trial, larger, "middle")


@check("verdicts", weight=3, hidden=True)
def test_one_wrong_total(student: Code, rng: Random) -> None:
    """Random games with one wrong total"""
    for where, change in (("first", -1), ("middle", rng.randint(1, 9)), ("last", 1)):
        try_wrong_total(Trial(student, rng, WRONG_PLAY), deal(rng), where, change)


@check("verdicts", weight=3, hidden=True)
def test_carried_mistakes(student: Code, rng: Random) -> None:
    """Random games in which later totals build on a wrong one"""
    for change in (8, -8):
        try_wrong_total(Trial(student, rng, WRONG_PLAY), deal(rng), "middle", change, carried=True)


@check("verdicts", weight=3, hidden=True)
def test_large_wrong_totals(student: Code, rng: Random) -> None:
    """Random large games with one wrong total"""
    for board, where in zip(large_boards(rng), ("middle", "last"), strict=True):
        try_wrong_total(Trial(student, rng, WRONG_PLAY), board, where, -1)
