"""New inputs keep what the tests' own share, and few of them expose everybody."""

import random
from dataclasses import replace

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from mutagrade.audit.answers import Question
from mutagrade.audit.inputs.domain import Domain, Waived
from mutagrade.audit.inputs.probes import Call, Probe, split
from mutagrade.audit.inputs.programs import case_of, plain_case, probes_of
from mutagrade.audit.inputs.varying import Variations, smaller
from mutagrade.audit.java.literals import literal
from mutagrade.audit.votes import Difference, fewest, most_dissent
from mutagrade.languages.values import MapOf, Ref, SetOf


def calls_with(*argument_lists):
    return [Probe((Call(0, "function", "f", args),)) for args in argument_lists]


def near(seeds, most=150):
    """Variations of the seeds, and what the first few of those shrink to."""
    domain = Domain(seeds)
    varied = Variations(domain, random.Random(1)).of(seeds, most=most, most_calls=1000)
    return varied + [each for probe in varied[:5] for each in smaller(probe, domain)]


@pytest.mark.parametrize(
    ("seen", "holds"),
    [
        ([([1, 5, 9],), ([2, 2, 3, 8],)], lambda xs: xs and xs == sorted(xs) and min(xs) > 0),
        ([([9, 4, -1],), ([],)], lambda xs: xs == sorted(set(xs), reverse=True)),
        ([([4, 1, 3], 2), ([7, 7], 0)], lambda xs, at: 0 <= at < len(xs)),
        ([([4, 1, 3], 4), ([7, 70, 7], 70)], lambda xs, x: x in xs),
        ([(1, 9), (-4, 2)], lambda low, high: low < high),
        ([([1, 2], [5, 3]), ([4], [4])], lambda xs, ys: len(xs) == len(ys)),
        ([([[1, 2], [4, 3]],), ([[5]],)], lambda grid: all(len(row) == len(grid) for row in grid)),
        (
            [("12:30",), ("9:05",)],
            lambda time: all(map(str.isdigit, time.split(":"))) and time.count(":") == 1,
        ),
        ([("some words",), ("a b c",)], lambda text: text.islower() and text.split() == text.split(" ")),
        (
            [([("F", 19), ("M", 30), ("F", 18)],), ([("M", 23)],)],
            lambda people: len({age for _, age in people}) == len(people) and {*dict(people)} <= {"F", "M"},
        ),
    ],
)
def test_new_inputs_keep_what_the_old_share(seen, holds):
    found = [probe.calls[0].args for probe in near(calls_with(*seen))]
    assert len(found) > 50
    assert [args for args in found if not holds(*args)] == []


def test_new_inputs_reach_what_the_old_do_not_rule_out():
    found = [probe.calls[0].args[0] for probe in near(calls_with(([3, -1, 3, 0],), ([],), ([8, 9],)), 400)]
    assert {1, 5} <= set(map(len, found))
    assert any(xs and max(xs) < 0 for xs in found) and any(len(xs) > 1 and len(set(xs)) == 1 for xs in found)


def test_a_waiver_lifts_only_its_own_properties():
    seeds = calls_with(([1, 2, 5], "ab"), ([3, 4], "cd"))
    probes = calls_with(([1, 1], "ab"), ([1, 2], "a@b"), ([2, 1], "ab"))
    assert {waived: list(map(Domain(seeds, waived=waived).holds, probes)) for waived in Waived} == {
        Waived.NOTHING: [False, False, False],
        Waived.DISTINCT: [True, False, False],
        Waived.FORMAT: [False, True, False],
    }


def test_a_programs_count_and_last_line_are_kept():
    texts = ["2\nadd 4\nadd 7\nquit\n", "3\nadd 1\nsub 2\nadd 9\nquit\n", "1\nsub 3\nquit\n"]
    seeds = probes_of([plain_case([], {}, text) for text in texts])
    assert [case_of(seed).stdin for seed in seeds] == texts
    inputs = [case_of(probe).stdin.splitlines() for probe in near(seeds)]
    assert len(set(map(len, inputs))) > 3
    assert all(int(lines[0]) == len(lines) - 2 and lines[-1] == "quit" for lines in inputs)


def test_an_object_that_is_only_passed_does_not_join_its_users():
    calls = [
        Call(0, "new", "Point", (1,)),
        Call(1, "new", "Path", ()),
        Call(2, "function", "norm", (Ref(0),)),
        Call(3, "method", "add", ([Ref(0)],), 1),
        Call(4, "function", "close", (Ref(1),)),
        Call(5, "method", "size", (), 1),
        Call(6, "method", "size", (), 99),
    ]
    found = sorted([call.name for call in probe.calls] for probe in split(calls, 60))
    assert found == [["Point", "Path", "add", "close", "size"], ["Point", "norm"]]


SINGLE = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=6) | st.dates()
VALUES = st.recursive(
    SINGLE,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner, inner)
        | st.dictionaries(st.text("ab", max_size=2), inner, max_size=2)
        | st.sets(st.integers(0, 9)).map(sorted).map(SetOf)
        | st.dictionaries(st.integers(0, 9), inner, max_size=2).map(lambda each: MapOf([*each.items()]))
    ),
    max_leaves=6,
)


@settings(max_examples=40, phases=[Phase.generate])
@given(st.lists(st.tuples(VALUES, VALUES), min_size=1, max_size=4))
def test_any_inputs_are_in_their_own_domain_and_so_is_all_that_is_made_from_them(seen):
    seeds = calls_with(*seen)
    assert all(map(Domain(seeds).holds, [*seeds, *near(seeds, 5)]))


@given(st.lists(st.frozensets(st.integers(0, 12), min_size=1), max_size=8))
def test_the_chosen_holes_expose_everybody_and_none_is_spare(groups):
    probes = calls_with(*((number,) for number in range(len(groups))))
    found = [
        Difference(Question(probe), dict.fromkeys(group)) for probe, group in zip(probes, groups, strict=True)
    ]
    chosen = [set(each.answers) for each in fewest(found)]
    assert set().union(*chosen) == set().union(*groups)
    assert len(chosen) <= len(set().union(*groups))
    assert not any(one <= other for one in chosen for other in chosen if other is not one)


def test_of_two_holes_that_expose_the_same_the_smaller_is_chosen():
    long, short = (Difference(Question(probe), {"wrong": 0}) for probe in calls_with(([1, 2],), ([7],)))
    assert fewest([long, short]) == [short]
    assert fewest([long, short], beside=[replace(long)]) == []


def test_nearly_all_is_nine_in_ten_and_two_in_three_of_a_handful():
    assert [most_dissent(votes) for votes in (2, 3, 8, 9, 39, 300)] == [0, 1, 2, 3, 3, 30]


@pytest.mark.parametrize(
    ("value", "declared", "text"),
    [
        ([[1], []], "long[][]", "new long[][] {new long[] {1L}, new long[] {}}"),
        ("'", "char", r"'\''"),
        ("RED", "art.Colour", "art.Colour.RED"),
        (None, "java.util.Optional<java.lang.String>", "java.util.Optional.empty()"),
        (0.5, "float", "0.5f"),
        (SetOf([]), "java.util.SortedSet<T>", "new java.util.TreeSet<>()"),
        (
            {"a": 1},
            "java.util.Map<java.lang.Character, java.lang.Double>",
            "new java.util.HashMap<>(java.util.Map.ofEntries(java.util.Map.entry('a', 1.0)))",
        ),
    ],
)
def test_a_java_literal_has_its_declared_type(value, declared, text):
    assert literal(value, declared) == text
