"""The ration on Gradescope, from its metadata alone."""

import json
from dataclasses import replace
from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from counter import assignment
from mutagrade.classroom.publishing.ration import Ration
from mutagrade.cli.autograder import ration
from mutagrade.course.model import Disclosure
from mutagrade.reports import gradescope
from reports.samples import ORDINARY

START = datetime.fromisoformat("2030-03-01T09:00:00-08:00")
RESULTS = gradescope.render(ORDINARY, Disclosure(bugs="hints", hidden_checks="names"), Disclosure())


def at(hours):
    return (START + timedelta(hours=hours)).isoformat()


@pytest.fixture
def upload(tmp_path):
    def run(hours, previous, **policy):
        path = tmp_path / "submission_metadata.json"
        path.write_text(json.dumps({"created_at": at(hours), "previous_submissions": previous}))
        return json.loads(ration(replace(assignment(), policy=policy), path, RESULTS))

    return run


def is_held(results):
    return results["visibility"] == "after_published"


@pytest.mark.parametrize("kept", [0, 1, 99], ids=["no results", "the latest results", "all results"])
def test_an_upload_that_is_held_back_uses_none_of_the_ration(upload, kept):
    previous, held = [], []
    for hours in (0, 1, 2, 23, 24, 24.5, 25):
        results = upload(hours, previous, results_per_day=2)
        held.append(is_held(results))
        previous.append({"submission_time": at(hours), "results": results})
        for earlier in previous[: max(0, len(previous) - kept)]:
            earlier.pop("results", None)
    assert held == [False, False, True, True, False, True, False]
    assert not is_held(upload(1, previous[::-1], results_per_day=2)), "a rerun decides as the first run did"


def test_a_held_result_keeps_its_score_and_shows_only_when_the_next_comes(upload):
    plain = upload(1, [{"submission_time": at(0)}])
    held = upload(1, [{"submission_time": at(0)}], results_per_day=1, time_zone="Europe/Paris")
    assert plain == json.loads(RESULTS)
    assert held["score"] == sum(test.get("score", 0) for test in held["tests"]) == plain["score"] > 0
    (seen,) = (test for test in held["tests"] if test["visibility"] == "visible")
    assert (seen.keys() & {"score", "status"}, seen["output"]) == (set(), held["output"])
    assert "from 2030-03-02 18:00 CET on" in held["output"]
    assert "Automatic marks" not in held["output"]
    hidden = [[test for test in each["tests"] if test["visibility"] == "hidden"] for each in (plain, held)]
    assert hidden[0] == hidden[1] != []


@pytest.mark.parametrize(
    "fault", [{"autograder_error": True}, {"results": json.loads(gradescope.failure(""))}]
)
def test_our_fault_uses_none_of_the_ration(upload, fault):
    results = upload(1, [{"submission_time": at(0)} | fault], results_per_day=1)
    assert not is_held(results)
    assert "the next can come from 2030-03-02 10:00 UTC-08:00" in results["output"]


@pytest.mark.parametrize("previous", [None, [{}], [{"submission_time": "soon"}]])
def test_unreadable_times_lose_no_result(upload, previous):
    assert upload(0, previous, results_per_day=1) == json.loads(RESULTS)


@given(st.integers(1, 4), st.lists(st.integers(1, 30 * 3600), max_size=30))
def test_no_24_hours_hold_more_than_the_ration_and_the_promised_time_is_kept(per_day, gaps):
    allowed, shown, now = Ration(per_day), [], 0
    for gap in gaps:
        now += gap
        if (due := allowed.next_result(shown, now)) is None:
            shown.append(now)
        else:
            assert (allowed.next_result(shown, due - 1), allowed.next_result(shown, due)) == (due, None)
    assert all(later - earlier >= 24 * 3600 for earlier, later in zip(shown, shown[per_day:], strict=False))
