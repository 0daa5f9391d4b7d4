"""Gradescope's results.json."""

import json
from dataclasses import replace

import pytest

from mutagrade.course.model import Disclosure
from mutagrade.reports import gradescope, wording
from reports.samples import BROKEN, CODE, ESSAY, ORDINARY, TESTS, report

NAMES = Disclosure(bugs="hints", hidden_checks="names")
COUNT = Disclosure(bugs="count", hidden_checks="count")
ALL = Disclosure()


def results(graded, before=NAMES, release=ALL, **options):
    return json.loads(gradescope.render(graded, before, release, **options))


def first_seen(data, text):
    stages = {test["visibility"] for test in data["tests"] if text in json.dumps(test)}
    assert text not in data["output"]
    return next(stage for stage in ("visible", "after_published", "hidden") if stage in stages)


@pytest.mark.parametrize(
    ("before", "release", "name", "secret"),
    [
        (NAMES, ALL, "visible", "after_published"),
        (COUNT, ALL, "after_published", "after_published"),
        (COUNT, COUNT, "hidden", "hidden"),
        (ALL, ALL, "visible", "visible"),
    ],
)
def test_each_reason_appears_when_its_disclosure_allows(before, release, name, secret):
    data = results(ORDINARY, before, release)
    assert {first_seen(data, text) for text in ("Secret reason", "Secret title", "Secret output")} == {secret}
    assert {first_seen(data, text) for text in ("Long runs", "First hint")} == {name}
    assert first_seen(data, "yours returned 1") == "visible"
    assert first_seen(data, "Secret review") == "hidden"


def test_manual_points_are_left_out_and_the_tests_add_up():
    data = results(report(CODE, TESTS, ESSAY), late_penalty=2.5, note="One day late.")
    assert data["score"] == sum(test.get("score", 0) for test in data["tests"]) == 8.5
    assert sum(test.get("max_score", 0) for test in data["tests"]) == 20
    assert "One day late." in data["output"]
    assert "essay" not in json.dumps(data)
    assert {data[key] for key in ("output_format", "test_output_format", "test_name_format")} == {"text"}


def test_a_penalty_never_makes_the_score_negative():
    assert results(ORDINARY, late_penalty=50)["score"] == 0


def test_our_fault_is_shown_as_ours():
    data = results(report(BROKEN, TESTS))
    assert not {"score", "status"} & set(data["tests"][0])
    for told in (data, json.loads(gradescope.failure("No JDK was found."))):
        assert told["output"].startswith(wording.OUR_FAULT)
        assert told["extra_data"] == {"complete": False}


def test_extra_credit_adds_to_the_score_and_not_to_what_it_is_out_of():
    tests = results(report(CODE, replace(TESTS, extra_credit=True)))["tests"]
    assert sum(test.get("score", 0) for test in tests) == CODE.score + TESTS.score
    assert sum(test.get("max_score", 0) for test in tests) == CODE.max_score
