"""The checks of the `random` and `scoring` parts."""

from collections import Counter
from collections.abc import Iterator
from random import Random

from mutagrade.checks import Code, Compare, Script, check

NAMES = {"B": "black", "W": "white", "R": "red", "G": "green", "A": "aqua", "Y": "yellow"}
PEGS = 4
SAMPLE = 10_000
BATCH = 1_000
RAREST = SAMPLE // 12 + 1
FEWEST_DISTINCT = 649


def is_row(value: object) -> bool:
    return isinstance(value, str) and len(value) == PEGS and set(value) <= NAMES.keys()


def not_a_row(value: object) -> str:
    """Words for a value that should have been a row."""
    if isinstance(value, str) and "?" in value:
        return f"{value!r}, where ? is a peg that was never set"
    shown = "nothing" if value is None else repr(value)[:80]
    return f"{shown}, not a row of four pegs from {''.join(NAMES)}"


def unfairness(rows: list[str]) -> Iterator[str]:
    """Each way in which a sample falls short of the handout's two bounds."""
    columns = [Counter(column) for column in zip(*rows, strict=True)]
    for colour, name in NAMES.items():
        counts = [column[colour] for column in columns]
        if min(counts) < RAREST:
            yield (
                f"From left to right, the four columns held {name} {', '.join(map(str, counts))} times. "
                f"Each needs at least {RAREST}. Can every colour be drawn in every column?"
            )
    if (distinct := len(set(rows))) < FEWEST_DISTINCT:
        yield (
            f"Only {distinct} of the 1,296 possible rows came up, and {FEWEST_DISTINCT} are needed. "
            "Draw each peg on its own, allow repeats, and do not seed the generator in every call."
        )


# One check, because the part is passed or failed as a whole.
@check("random")
def test_rows_are_random(student: Code) -> None:
    """10,000 rows from create use every colour in every column, and vary enough"""
    rows = [row for _ in range(SAMPLE // BATCH) for row in student.call("create_rows", BATCH)]
    for row in rows:
        assert is_row(row), f"create returned {not_a_row(row)}."
    faults = list(unfairness(rows))
    assert not faults, "\n".join(faults)


def scores(secret: str, guesses: str) -> Script:
    """A script that scores each of the guesses against one secret."""
    script = Script()
    for guess in guesses.split():
        script.call("get_score", guess, secret)
    return script


# Each check below expects several different scores, so that no fixed answer passes one.


@check("scoring")
def test_black(compare: Compare) -> None:
    """A peg in the right place earns a black pin"""
    compare(
        scores("BWRG", "AAYY BAAY AWYY AYRY YAAG BWAY AYRG BWRY AWRG BWRG"),
        scores("AYGB", "WWRR AWWR WYRR AYGB"),
    )


@check("scoring")
def test_white(compare: Compare) -> None:
    """A peg of a right colour in the wrong place earns a white pin"""
    compare(
        scores("BWRG", "ABAY WAAY RYYA AAGY WBAY GRWA WRGB"),
        scores("AYGB", "WARR YWRR YAWR BGYA"),
    )


@check("scoring")
def test_both(compare: Compare) -> None:
    """One guess can earn both kinds of pin, but one peg cannot"""
    compare(scores("BWRG", "BRAY BRWY BRGW BWGY BWGR WBRG"), scores("YARW", "AYRW YRAW"))


@check("scoring")
def test_repeats_in_guess(compare: Compare) -> None:
    """A peg of the secret counts once, however often the guess repeats its colour"""
    compare(scores("BWRG", "ABBY ABBB WAWW GGBB RRWW"), scores("AYGB", "YWYW GGAA"))


@check("scoring")
def test_repeats_in_secret(compare: Compare) -> None:
    """A peg of the guess counts once, however often the secret repeats its colour"""
    compare(scores("BBWW", "RGBA WRGA WRBG"), scores("RRRG", "AYBR GAYR"), scores("GYYY", "YBWR"))


@check("scoring")
def test_repeats_in_both(compare: Compare) -> None:
    """A colour that both rows repeat earns a pin for each pair"""
    compare(
        scores("BBWW", "RRBB WWBB BBRG BWBW BBWW"),
        scores("AAAY", "AAAG YAAA GAAA"),
        scores("GGGG", "GGGG"),
    )


@check("scoring")
def test_black_comes_first(compare: Compare) -> None:
    """A peg that earns a black pin is not also matched with another of its colour"""
    compare(
        scores("BWRG", "WWAY BBAY RRRR GGGG WWGG"),
        scores("RRAY", "GRBW RGBW"),
        scores("YYYY", "BYWR BYYR"),
    )


@check("scoring")
def test_scoring_changes_nothing(compare: Compare) -> None:
    """Scoring the same two rows again gives the same score"""
    script = Script()
    for guess, secret in (("GRWA", "BWRG"), ("YWGB", "RWBY"), ("AWRY", "AWRY")):
        script.call("score_twice", guess, secret)
    compare(script)


def patterns(length: int) -> list[tuple[int, ...]]:
    """Each way to colour so many pegs, apart from a renaming of the colours."""
    found: list[tuple[int, ...]] = [(0,)]
    for _ in range(length - 1):
        found = [(*start, peg) for start in found for peg in range(min(max(start) + 2, len(NAMES)))]
    return found


def every_pattern(rng: Random, reference: Code) -> list[Script]:
    """4,111 pairs of rows, which leave a fault nowhere to hide unless it singles out a colour."""
    script = Script()
    for pattern in patterns(2 * PEGS):
        colours = rng.sample(list(NAMES), len(NAMES))
        pegs = "".join(colours[peg] for peg in pattern)
        script.call("get_score", pegs[:PEGS], pegs[PEGS:])
    return [script]


@check("scoring", weight=2, hidden=True)
def test_every_pattern(compare: Compare) -> None:
    """Every pattern of repeats is scored rightly, in random colours"""
    compare.generated(every_pattern)
