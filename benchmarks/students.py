"""A seeded class of distinct backgammon submissions, of mixed quality."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from benchmarks import sources
from benchmarks.probes import RULES, probes


@dataclass(frozen=True)
class Form:
    """What a student hands in. A suite comes without a board."""

    title: str
    language: str
    tests: str
    board: str = ""

    @property
    def is_suite(self) -> bool:
        return not self.board


FORMS = {
    "java": Form("Java tester and board", "java", "BackgammonTest.java", "BackgammonBoard.java"),
    "python": Form("Python tester and board", "python", "backgammon_test.py", "backgammon_board.py"),
    "pytest": Form("20-test pytest suite", "python", "test_moves.py"),
    "junit": Form("20-test JUnit 5 suite", "java", "MoveTest.java"),
}


@dataclass(frozen=True)
class Quality:
    """The verdicts that the two parts must get, and the rules to test, unless they are drawn."""

    tester: str
    board: str
    rules: tuple[str, ...] = ()


PERFECT = Quality("passed", "passed")
FEEBLE = Quality("partial", "passed", ("plain",))
HANGS = Quality("timeout", "passed", ("too_far",))
# Of every twenty students.
MIX = {
    PERFECT: 7,
    Quality("partial", "passed"): 5,
    Quality("partial", "partial"): 3,
    Quality("passed", "partial"): 2,
    Quality("false_alarm", "passed"): 2,
    Quality("build_error", "build_error"): 1,
}


@dataclass(frozen=True)
class Student:
    folder: Path
    form: Form
    quality: Quality


def make_class(folder: Path, forms: Sequence[Form], size: int, seed: int) -> list[Student]:
    """Write `size` submissions. The forms take turns, and each twenty of one form hold exactly the mix."""
    rng = Random(seed)
    deck = [quality for quality, count in MIX.items() for _ in range(count)]
    decks: dict[Form, list[Quality]] = {}
    students = []
    for number in range(size):
        form = forms[number % len(forms)]
        decks[form] = decks.get(form) or rng.sample(deck, len(deck))
        students.append(make_student(folder / f"s{number + 1:04}", form, decks[form].pop(), seed))
    return students


def make_student(folder: Path, form: Form, quality: Quality, seed: int) -> Student:
    author = f"{folder.parent.name} {folder.name} {seed}"
    rng = Random(author)
    folder.mkdir(parents=True)
    (folder / form.tests).write_text(_tests(rng, form, quality, author))
    if form.board:
        (folder / form.board).write_text(_board(rng, form, quality.board, author))
    return Student(folder, form, quality)


def _tests(rng: Random, form: Form, quality: Quality, author: str) -> str:
    verdict = quality.tester
    rules = ["plain", *rng.sample(RULES[1:], rng.randint(2, 4))] if verdict == "partial" else RULES
    tried = probes(rng, quality.rules or rules)
    if verdict == "false_alarm":
        wrong = rng.randrange(len(tried))
        tried[wrong] = tried[wrong]._replace(expected="0 0 0 0")
    text = sources.tests(form.language, author, tried, suite=form.is_suite)
    if verdict == "timeout":
        return text + sources.PYTHON_HANG
    return text.replace("(start, end)", "(start, end") if verdict == "build_error" else text


def _board(rng: Random, form: Form, verdict: str, author: str) -> str:
    text = sources.board(form.language, author)
    if verdict == "partial":
        return text.replace(*rng.choice(sources.FAULTS))
    return text.replace("men[end] += 1", "men[end += 1") if verdict == "build_error" else text
