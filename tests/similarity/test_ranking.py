"""Scores, rankings and passages, on tokens that belong to no language."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mutagrade.similarity.passages import joined, passages
from mutagrade.similarity.ranking import Corpus, Pair


def text(seed, length=200):
    rng = Random(seed)
    return [str(rng.randrange(1000)) for _ in range(length)]


def pairs(works, starter=(), groups=None):
    return Corpus([[work] for work in works], [starter]).pairs(groups or range(len(works)))


def test_pairs_are_ranked_and_independent_work_is_not_listed():
    found = pairs([text(1), text(2), text(3), text(1)[:120] + text(4, 80), text(2)])
    assert found == [Pair(1, 4, 1), Pair(0, 3, pytest.approx(0.6, abs=0.01))]


def test_padding_does_not_thin_out_a_copy():
    assert pairs([text(1), text(2, 2000) + text(1)]) == [Pair(0, 1, 1)]


def test_the_starter_counts_neither_for_nor_against():
    starter = text(0, 2000)
    found = pairs([starter, starter, *(starter + text(seed) for seed in (1, 2, 2))], starter)
    assert found == [Pair(3, 4, 1)]


def test_what_most_share_is_left_out_but_a_ring_is_found():
    works = [text(0, 1000) + text(max(seed, 8)) for seed in range(1, 21)]
    assert {pair[:2] for pair in pairs(works)} == {(a, b) for b in range(8) for a in range(b)}


def test_one_group_is_never_a_pair_and_crowds_out_nobody():
    works = [text(1)] * 21 + [text(seed) for seed in range(2, 40)]
    found = pairs(works, groups=["team"] * 20 + list(range(39)))
    assert {pair[:2] for pair in found} == {(member, 20) for member in range(20)}


def test_equal_work_that_is_too_short_to_tell_is_not_listed():
    assert pairs([text(1, 25), text(1, 25), text(2), [], []]) == []


def test_a_copy_is_found_in_a_large_class():
    works = [text(seed % 7, 60) + text(100 + seed, 100) for seed in range(600)]
    assert pairs([*works, works[17]]) == [Pair(17, 600, 1)]


def test_passages_are_found_in_any_order_and_leave_out_what_does_not_count():
    one, two, starter = text(1, 30), text(2, 40), text(3, 50)
    first, second = starter + one + two, starter + two + one
    found = passages(first, second, Corpus([[first], [second]], [starter]).counts)
    assert [(p.first, p.second, len(p.offsets)) for p in found] == [(50, 90, 30), (80, 50, 40)]


def test_a_small_edit_does_not_part_a_passage():
    first, second = text(1, 40), [*text(1, 40)[:20], "new", *text(1, 40)[20:]]
    found = joined(passages(first, second, lambda run: True))
    assert found == [(list(range(40)), [*range(20), *range(21, 41)])]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(*[st.lists(st.sampled_from("ab"), min_size=20, max_size=80)] * 2)
def test_passages_are_equal_and_never_overlap(first, second):
    found = passages(first, second, lambda run: True)
    places = [(p.first + offset, p.second + offset) for p in found for offset in p.offsets]
    assert all(first[here] == second[there] for here, there in places)
    assert len({here for here, _ in places}) == len({there for _, there in places}) == len(places)
