"""A pass that could not be confirmed is neither a mark nor a zero, in any format."""

import json
from dataclasses import replace

import jsonschema
import pytest

from mutagrade.course.model import Disclosure
from mutagrade.grading.scoring import scored, unconfirmed
from mutagrade.reports import gradescope, json_format
from mutagrade.reports.disclosure import disclose
from mutagrade.results import Result, Verdict
from reports.samples import report
from support import ROOT, bundled

PASSED = Result(id="a", kind="test", name="a", verdict=Verdict.PASSED, credit=1)
FAILED = replace(PASSED, id="b", name="b", verdict=Verdict.FAILED, credit=0)
DOUBTED = unconfirmed(replace(PASSED, weight=2), replace(FAILED, id="c", name="c", weight=2))


@pytest.fixture(scope="module")
def part():
    return replace(bundled("backgammon").parts[0], points=8)


def test_the_part_waits_with_both_marks(part):
    graded = scored(part, [PASSED, FAILED, DOUBTED])
    assert (graded.verdict, graded.score) == (Verdict.PENDING, None)
    assert [choice.score for choice in graded.alternatives] == [6, 2]
    assert "staff will look" in graded.message


def test_nobody_waits_for_a_choice_that_changes_no_mark(part):
    graded = scored(part, [PASSED, FAILED, replace(DOUBTED, weight=0)])
    assert (graded.verdict, graded.score, graded.alternatives) == (Verdict.PARTIAL, 4, ())


def test_both_marks_are_stored_and_kept_from_the_student(part):
    graded = report(scored(part, [PASSED, DOUBTED]))
    data = json.loads(json_format.render(graded))
    jsonschema.validate(data, json.loads((ROOT / "schemas/report.schema.json").read_text()))
    assert json_format.from_data(data) == graded
    assert disclose(graded, Disclosure()).parts[0].alternatives == ()


def test_gradescope_gives_what_is_certain_and_says_that_staff_will_look(part):
    graded = report(replace(scored(part, [PASSED, FAILED, DOUBTED]), review=("The evidence.",)))
    data = json.loads(gradescope.render(graded, Disclosure(), Disclosure()))
    assert data["score"] == sum(test.get("score", 0) for test in data["tests"]) == 2
    assert "Staff will look" in data["output"]
    assert (data["tests"][0]["name"], data["tests"][0]["visibility"]) == ("Waiting for staff", "visible")
    (staff,) = (test for test in data["tests"] if "The evidence." in test["output"])
    assert staff["visibility"] == "hidden"
    assert "Count the unconfirmed passes: 6" in staff["output"]
