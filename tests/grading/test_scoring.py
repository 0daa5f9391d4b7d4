"""Properties of scoring and of the shrinker."""

from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from mutagrade.checks.script import Script, steps_of
from mutagrade.checks.shrinking import shrink, without
from mutagrade.course.parts import BugsPart, ChecksPart, Scale, Threshold
from mutagrade.grading.scoring import points, scored
from mutagrade.results import Result, Verdict


def result(weight, credit, **keys):
    verdict = Verdict.PASSED if credit == 1 else Verdict.FAILED
    return Result(
        **{"id": "r", "kind": "check", "name": "r", "verdict": verdict, "weight": weight, "credit": credit}
        | keys
    )


results = st.lists(
    st.builds(result, st.floats(0.1, 9), st.sampled_from([0, 0.5, 1])), min_size=1, max_size=12
)
parts = st.builds(
    BugsPart,
    id=st.just("p"),
    points=st.integers(1, 20),
    scale=st.builds(Scale, chance=st.sampled_from([0, 0.25]), ceiling=st.none() | st.floats(0.5, 30)),
)
PART = ChecksPart(id="p", points=8)


@given(parts, results)
def test_no_credit_earns_nothing_and_full_credit_earns_everything(part, results):
    assert points(part, [replace(each, credit=0) for each in results]) == 0
    assert points(part, [replace(each, credit=1) for each in results]) == part.points


@given(parts, results)
def test_more_credit_never_lowers_a_mark_and_order_does_not_matter(part, results):
    assert (
        0
        <= points(part, results)
        <= points(part, [replace(results[0], credit=1), *results[1:]])
        <= part.points
    )
    assert points(part, results) == points(part, results[::-1])


def test_chance_is_taken_off_and_the_rest_rescaled():
    part = replace(PART, scale=Scale(chance=0.25))
    assert [points(part, [result(n, 1), result(4 - n, 0)]) for n in range(5)] == [0, 0, 2.67, 5.33, 8]


def test_a_penalty_is_charged_only_for_a_failure():
    assert points(PART, [result(1, 1), result(0, 0, penalty=1)]) == 7
    assert points(PART, [result(1, 1), result(0, 0, penalty=1, verdict=Verdict.SKIPPED)]) == 8


def test_thresholds_are_steps():
    part = replace(
        PART, scale=Scale(thresholds=(Threshold(caught=2, points=3), Threshold(caught=4, points=8)))
    )
    assert [points(part, [result(1, 1)] * n) for n in range(5)] == [0, 0, 3, 3, 8]


def test_one_error_leaves_the_part_without_a_score():
    report = scored(PART, [result(1, 1), result(1, 0, verdict=Verdict.ERROR)])
    assert (report.verdict, report.score) == ("error", None)


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 9)), max_size=30), st.integers(0, 25))
def test_no_call_can_be_dropped_from_a_shrunk_script(calls, needed):
    script = Script()
    objects = [script.new("Counter") for _ in range(3)]
    for index, amount in [*calls, (0, needed)]:
        objects[index].add(amount)
    objects[0].value()

    def fails(steps):
        return (
            steps[-1].name == "value" and sum(s.args[0] for s in steps if s.name == "add") >= 2 * needed - 25
        )

    shrunk = shrink(steps_of(script), fails, first_try=set())
    assert fails(shrunk)
    for step in shrunk[:-1]:
        shorter = without(shrunk, {step.id})
        assert not (shorter and fails(shorter))
