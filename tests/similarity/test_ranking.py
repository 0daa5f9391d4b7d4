"""Scores, rankings and passages, on tokens that belong to no language."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mutagrade.similarity import ranking
from mutagrade.similarity.corpus import Corpus
from mutagrade.similarity.passages import passages


def text(seed, length=200):
    rng = Random(seed)
    return [str(rng.randrange(1000)) for _ in range(length)]


def pairs(works, starter=(), groups=None):
    found = ranking.pairs(Corpus([[work] for work in works], [starter]), groups or range(len(works)))
    return [pair[:3] for pair in found]


def test_pairs_are_ranked_and_independent_work_is_not_listed():
    found = pairs([text(1), text(2), text(3), text(1)[:120] + text(4, 80), text(2)])
    assert found == [(1, 4, 1), (0, 3, pytest.approx(0.6, abs=0.01))]


def test_padding_does_not_thin_out_a_copy():
    assert pairs([text(1), text(2, 2000) + text(1)]) == [(0, 1, 1)]


def test_the_starter_counts_neither_for_nor_against():
    starter = text(0, 2000)
    found = pairs([starter, starter, *(starter + text(seed) for seed in (1, 2, 2))], starter)
    assert found == [(3, 4, 1)]


def test_what_most_share_is_left_out_but_a_ring_is_found():
    works = [text(0, 1000) + text(max(seed, 8)) for seed in range(1, 21)]
    assert {pair[:2] for pair in pairs(works)} == {(0, member) for member in range(1, 8)}


def test_one_group_is_never_a_pair_and_crowds_out_nobody():
    works = [text(1)] * 21 + [text(seed) for seed in range(2, 40)]
    found = pairs(works, groups=["team"] * 20 + list(range(39)))
    assert {pair[:2] for pair in found} == {(20, member) for member in range(20)}


def test_equal_work_that_is_too_short_to_tell_is_not_listed():
    assert pairs([text(1, 25), text(1, 25), text(2), [], []]) == []


def test_a_copy_is_found_in_a_large_class():
    works = [text(seed % 7, 60) + text(100 + seed, 100) for seed in range(600)]
    assert pairs([*works, works[17]]) == [(17, 600, 1)]


def test_a_short_copy_is_listed_where_it_stands_out_and_not_where_all_are_as_alike():
    unlike = [text(0, 30) + text(seed, 20) for seed in range(1, 13)]
    ((first, second, score),) = pairs([*unlike, [*unlike[3], "more"]])
    assert (first, second) == (3, 12)
    assert score < 0.4
    # Each has two of nine idioms, so everybody has several classmates who share half of their code.
    alike = [text(a, 12) + text(b, 12) for a in range(9) for b in range(a)]
    assert pairs(alike) == []


@pytest.mark.parametrize("edits", [0, 6])
def test_most_of_a_class_with_the_same_unusual_code_is_one_group(edits):
    ring = [text(1) + text(100 + member, edits) for member in range(14)]
    found = ranking.pairs(Corpus([work] for work in [*ring, *map(text, range(2, 8))]), range(20))
    assert {(pair.first, pair.second, pair.grouped) for pair in found} == {(0, n, True) for n in range(1, 14)}


def test_code_that_everybody_was_given_makes_no_group_and_hides_no_copy():
    works = [text(0, 2000) + text(seed, 80) for seed in range(1, 21)]
    assert [pair[:2] for pair in pairs([*works, [*works[4], "more"]])] == [(4, 20)]


def test_a_disguised_ring_in_a_large_class_is_found_whole():
    ring = [text(1, 60) + text(100 + member, 140) for member in range(9)]
    found = pairs([*ring, *map(text, range(2, 60))])
    assert {work for pair in found for work in pair[:2]} == set(range(9))


def test_passages_are_found_in_any_order():
    one, two = text(1, 30), text(2, 40)
    assert passages(one + two, two + one, 8) == [(0, 40, 30), (30, 0, 40)]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(*[st.lists(st.sampled_from("ab"), min_size=20, max_size=80)] * 2)
def test_passages_are_equal_and_never_overlap(first, second):
    found = passages(first, second, 8)
    places = [(p.first + offset, p.second + offset) for p in found for offset in range(p.length)]
    assert all(first[here] == second[there] for here, there in places)
    assert len({here for here, _ in places}) == len({there for _, there in places}) == len(places)
