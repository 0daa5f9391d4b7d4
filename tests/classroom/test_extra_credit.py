"""A part that adds to the total, but not to what the total is out of."""

import json
from xml.etree import ElementTree

import pytest

from mutagrade.classroom.stored_run import resettle
from mutagrade.cli.check import exit_status
from mutagrade.grading.scoring import scored, stopped
from mutagrade.reports import gradescope, wording
from mutagrade.reports.ci import junit
from mutagrade.results import Report, Result, Verdict
from support import write_tree

BONUS = '[[part]]\nid = "bonus"\nkind = "files"\npoints = 4\nrequire = ["bonus.txt"]\nextra_credit = true\n'
WORKSHEET = (
    "Identifier,Full name,Grade,Maximum Grade,Last modified (grade)\nParticipant 1,Does All,,20.00,-\n"
)


@pytest.fixture
def sums(room):
    return room.configure(BONUS)


def report(sums, **credits):
    parts = []
    for name, credit in credits.items():
        verdict = Verdict.PASSED if credit == 1 else Verdict.FAILED
        result = Result(id="one", kind="check", name="One", verdict=verdict, credit=credit or 0)
        part = sums.part(name)
        parts.append(stopped(part, Verdict.PENDING, "A tie") if credit is None else scored(part, [result]))
    return Report(assignment="sums", student="s1", parts=tuple(parts))


def test_the_total_is_out_of_the_other_parts(sums):
    cases = [{"code": 1, "bonus": 1}, {"code": 0, "bonus": 0}, {"bonus": 1}, {"code": 1, "bonus": None}]
    assert [wording.total(report(sums, **case)) for case in cases] == [
        "14/10",
        "0/10",
        "4/4",
        "10/10 so far, with 4 points not marked yet",
    ]


def test_success_does_not_need_it_and_is_not_bought_with_it(sums):
    without, instead = report(sums, code=1, bonus=0), report(sums, code=0.6, bonus=1)
    assert [exit_status(without, None), exit_status(instead, None), exit_status(instead, 100)] == [0, 1, 0]
    assert ElementTree.fromstring(junit.render(without)).get("failures") == "0"


def test_gradescope_gets_it_out_of_nothing(sums):
    results = json.loads(gradescope.render(report(sums, code=1, bonus=1), sums.before, sums.release))
    marks = [(test["score"], test["max_score"]) for test in results["tests"] if "score" in test]
    assert (results["score"], marks) == (14, [(10, 10), (4, 0)])


def test_it_reaches_the_grades_and_the_pages_and_moodle_gets_its_maximum(room, sums):
    write_tree(room.work / "Does All_1_assignsubmission_file", {"sums.py": room.right, "bonus.txt": "Done"})
    done = room.grade("--roster", room.write("worksheet.csv", WORKSHEET), "--no-similarity")
    (student, row), *_ = room.rows().items()
    assert (row["score"], row["max_score"]) == ("14", "10")
    page = next((room.out / "pages").iterdir()).read_text()
    assert "14/10" in page and "extra credit" in page
    assert "Does All,20,20.00" in (room.out / "moodle.csv").read_text()
    assert "Moodle takes nothing above the maximum" in done.stderr
    room.write("out/marks.csv", f"student,part,mark,out of\n{student},total,13,10\n")
    resettle(room.out, print)
    assert [(row["score"], row["max_score"]) for row in room.rows().values()] == [("13", "10")]
