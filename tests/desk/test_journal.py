"""Markers' files, however they are copied and saved."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mutagrade.classroom.sheets.decisions import Decision, in_force, undo
from mutagrade.classroom.sheets.journal import Journal
from mutagrade.course.rubrics import RubricItem, rubric_mark, starting_mark


def decision(number, replaces=(), student="s1"):
    return Decision(
        id=str(number),
        by="first",
        at="",
        student=student,
        kind="mark",
        value=number,
        replaces=tuple(replaces),
    )


def opened(out):
    journal = Journal(out, "sums", {"s1": "s1", "old": "s1"}.get)
    journal.refresh()
    return journal


def values(journal):
    return {each.value for found in in_force(journal.about("s1")).values() for each in found}


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.sets(st.integers(0, 5)), min_size=1, max_size=6), st.randoms(use_true_random=False))
def test_what_stands_does_not_depend_on_the_order_or_on_repeats(links, random):
    decisions = [decision(n, [str(old) for old in olds if old < n]) for n, olds in enumerate(links)]
    expected = set(range(len(links))) - {old for n, olds in enumerate(links) for old in olds if old < n}
    with tempfile.TemporaryDirectory() as out:
        watching = opened(Path(out))
        for each in random.sample(decisions * 2, 2 * len(decisions)):
            watching.add([each], random.choice(["first", "second"]))
            watching.refresh()
        assert values(watching) == values(opened(Path(out))) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_reads_the_same_and_can_be_added_to(tmp_path, encoding):
    opened(tmp_path).add([decision(1), decision(2, ["1"], student="old")], "first")
    path = tmp_path / "marking/first.jsonl"
    path.write_bytes(path.read_text().strip().replace("\n", "\r\n").encode(encoding))
    journal = opened(tmp_path)
    assert values(journal) == {2}
    journal.add([decision(3, ["2"])], "first")
    journal.refresh()
    assert (values(journal), journal.notices) == ({3}, [])


def test_undoing_puts_back_what_stood_and_can_itself_be_undone(tmp_path):
    journal = opened(tmp_path)
    journal.add([decision(1), decision(2), decision(3, ["1", "2"])], "first")
    journal.refresh()
    first, _, settling = journal.about("s1")
    assert undo([first], journal.about("s1"), "second") == []
    made = [settling]
    for expected in ({1, 2}, {3}):
        made = undo(made, journal.about("s1"), "second")
        journal.add(made, "second")
        journal.refresh()
        assert values(journal) == values(opened(tmp_path)) == expected
    (nothing,) = undo([first], [first], "second")
    assert in_force([first, nothing]) == {} and nothing.undoes == first.id


def test_a_stranger_gets_a_notice(tmp_path):
    opened(tmp_path).add([decision(1, student="gone")], "first")
    assert "gone is not in the class" in opened(tmp_path).notices[0]


@pytest.mark.parametrize(
    ("points", "given_items", "mark"),
    [
        ((2, 1), "ab", 3),
        ((2, 1), "", 0),
        ((2, 2), "ab", 3),
        ((-2, -2), "", 3),
        ((-2, -2), "ab", 0),
        ((2, -1), "ab", 1),
    ],
)
def test_a_rubric_adds_up_within_the_points_of_its_part(points, given_items, mark):
    items = [RubricItem(id=name, title=name, points=each) for name, each in zip("ab", points, strict=True)]
    assert rubric_mark(items, list(given_items), starting_mark(items, 3), 3) == mark
