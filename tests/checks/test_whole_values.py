"""Different values are told apart, and equal ones agree, through the real Python driver."""

import random

import pytest

from mutagrade.course.load import load_assignment
from mutagrade.intake.read import submission_from
from support import grade, write_tree

HEAD = """\
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction

@dataclass(frozen=True)
class Box:
    item: object
"""
LAB = """
def make(n): return VALUES[n]()
def holds(n, value): return value == VALUES[n]()
"""
CHECKS = """
import pytest
from mutagrade.checks import Script, check

@check("code")
@pytest.mark.parametrize("n", range(len(VALUES)))
def test_value(compare, student, n):
    '''value {n}'''
    script = Script()
    script.call("make", n)
    compare(script)
    if "iter(" not in SOURCES[n]:
        assert student.call("holds", n, value=VALUES[n]())
"""
TOML = """\
format = 1
title = "Lab"
languages = ["python"]
exact_types = true
[[part]]
id = "code"
kind = "implementation"
points = 10
python.files = ["lab.py"]
"""
# No two of these are the same value.
SINGLES = [
    *("None", "True", "1", "2**64", "2**64 + 1", "7**9000", "-(7**9000)", "0.1", "0.1000001", "float('inf')"),
    *("'inf'", "'1'", "'$'", "b'1'", "b''", "Decimal('0.1')", "Decimal('0.11')", "Fraction(1, 3)", "2j"),
    *(
        "date(2030, 1, 31)",
        "datetime(2030, 1, 31)",
        "time(1, 2)",
        "timedelta(-1)",
        "timedelta(0, 0, 1)",
        "()",
    ),
]
KEYS = ["({},)", "frozenset([{}])", "Box({})"]
HOLDERS = ["[{}]", "{{'k': {}}}", "{{3: {}}}", "({}, 0)", "Box({})", "iter([{}])"]


def different_pair(rng):
    """Two sources that differ in one single value, or in one of the things that hold it."""
    keys = rng.choices(KEYS, k=rng.randrange(3))
    layers = [*keys, rng.choice(["{}", "{{{}}}", "{{{}: 0}}"]), *rng.choices(HOLDERS, k=rng.randrange(3))]
    singles, others = rng.sample(SINGLES, 2), list(layers)
    if layers[-1] in HOLDERS and rng.random() < 0.5:
        singles[1], others[-1] = singles[0], rng.choice([one for one in HOLDERS if one != layers[-1]])
    for one, other in zip(layers, others, strict=True):
        singles = one.format(singles[0]), other.format(singles[1])
    return singles


def module(sources):
    return f"{HEAD}SOURCES = {sources!r}\nVALUES = [{', '.join(f'lambda: {one}' for one in sources)}]\n"


@pytest.mark.parametrize(("side", "verdict"), [(0, "passed"), (1, "failed")])
def test_values_are_told_apart(tmp_path, side, verdict):
    rng = random.Random(1)
    sides = list(zip(*(different_pair(rng) for _ in range(200)), strict=True))
    files = {"assignment.toml": TOML, "python/lab.py": module(sides[0]) + LAB}
    files["checks.py"] = module(sides[0]) + CHECKS
    write_tree(tmp_path / "reference" / "lab", files)
    submission = submission_from("s001", {"lab.py": (module(sides[side]) + LAB).encode()})
    results = grade(load_assignment(tmp_path, "lab"), submission).parts[0].results
    assert [(n, one.message) for n, one in enumerate(results) if one.verdict != verdict] == []
    assert len(results) == 200
    # It is the comparison of results that fails each, and not the later assertion.
    assert all(one.counterexample.calls[-1].name == "make" for one in results if verdict == "failed")
