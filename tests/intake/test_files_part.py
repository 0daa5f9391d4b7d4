"""Parts that are marked by which files and classes were handed in."""

from dataclasses import replace

import pytest

from mutagrade.kinds.files import grade_files
from mutagrade.kinds.manual import grade_manual
from mutagrade.results import Verdict

SIGNED = {"honesty.md": "This is the work of: s001\n"}


@pytest.mark.parametrize(
    ("part", "files", "verdict", "score"),
    [
        ("papers", SIGNED | {"docs/plan (1).PDF": "%PDF"}, Verdict.PASSED, 2),
        ("papers", SIGNED | {"Plan.pdf": ""}, Verdict.PARTIAL, 1),
        ("papers", SIGNED | {"Plane.java": "class Plane { }", "explanation.txt": "?"}, Verdict.PARTIAL, 1),
        (
            "papers",
            {"honesty.md": "This is\r\nthe work of:".encode("utf-16"), "Plan.pdf": "1"},
            Verdict.PARTIAL,
            1,
        ),
        ("papers", {"a.py": "1"}, Verdict.MISSING, 0),
        ("papers", {"a.zip": "PK"}, Verdict.REFUSED, 0),
        ("shape", {"a.py": "class Guess: pass\nclass GameRepository: pass"}, Verdict.PASSED, 2),
        ("shape", {"A.java": "interface GameRepository { record Guess(int a) { } }"}, Verdict.PASSED, 2),
        (
            "shape",
            {"Guess.java": '// class Guess\nclass A { String s = "class GameRepository"; }'},
            Verdict.MISSING,
            0,
        ),
    ],
)
def test_marks(part, files, verdict, score, counter, hand_in):
    report = grade_files(hand_in(files), counter, counter.part(part))
    assert (report.verdict, report.score) == (verdict, score)
    assert all(result.kind == "file" and (result.credit or result.message) for result in report.results)


@pytest.mark.parametrize(
    ("part", "files", "near"),
    [
        ("papers", {"Our Plan.docx": "1"}, "Our Plan.docx"),
        ("papers", {"Plan.pdf": "", "plan_v2.pdf": "1"}, "plan_v2.pdf"),
        ("shape", {"a.py": "class GameRepositry: pass"}, "GameRepositry"),
    ],
)
def test_a_near_miss_is_left_to_a_person(part, files, near, counter, hand_in):
    report = grade_files(hand_in(SIGNED | files), counter, counter.part(part))
    assert (report.verdict, report.score) == (Verdict.PENDING, None)
    assert near in report.review[0]


@pytest.mark.parametrize(
    ("files", "state"),
    [({"a.py": "1"}, "missing"), ({"honesty.md": " This is the work of:"}, "unchanged"), (SIGNED, "changed")],
)
def test_a_manual_part_shows_the_state_of_its_files(files, state, counter, hand_in):
    report = grade_manual(hand_in(files), counter, counter.part("style"))
    assert (report.verdict, report.score, report.review) == (Verdict.PENDING, None, (f"honesty.md: {state}",))


def test_staff_choose_between_two_copies_of_a_document(counter, hand_in):
    work = hand_in(SIGNED | {"Plan.pdf": "1", "Plan (1).pdf": "2"})
    for use, counted in (({}, "Plan.pdf"), ({"papers": "Plan (1).pdf"}, "Plan (1).pdf")):
        report = grade_files(replace(work, use=use), counter, counter.part("papers"))
        assert (set(report.files), report.score) == ({"honesty.md", counted}, 2)
