"""What the dashboard works out about a class."""

from dataclasses import replace

from mutagrade.reports.dashboard import insights
from mutagrade.results import Verdict
from reports.samples import BROKEN, CODE, ESSAY, TESTS, bug, check, part, row


def members(groups):
    return [(group.heading, [member.student for member in group.rows]) for group in groups]


def test_each_total_is_in_one_bin_and_full_marks_have_their_own():
    bins = insights.distribution([0, 1.99, 2, 19.99, 20, 21], 20)
    assert [b.count for b in bins] == [2, 1, 0, 0, 0, 0, 0, 0, 0, 1, 2]
    assert [b.low for b in insights.distribution([1], 3)] == [0, 1, 2, 3]


def test_an_unknown_total_is_not_charted_as_zero():
    assert insights.spread([row("a", CODE), row("b", CODE), row("c", BROKEN)]).scores == [6, 6]
    waiting = [row("a", CODE, ESSAY), row("b", CODE, ESSAY), row("c", BROKEN, ESSAY)]
    assert insights.spread(waiting) == insights.Spread([6, 6], 10, ("code",))


def test_the_hardest_come_first_and_count_only_those_who_met_them():
    better = replace(TESTS, results=(bug(1, True), bug(2, True), bug(3, False)))
    other = replace(CODE, results=(check("A new stack is empty"), check("Long runs", Verdict.SKIPPED)))
    rows = [row("a", CODE, TESTS), row("b", other, better), row("c", BROKEN)]
    assert [(d.name, len(d.missed_by), d.met) for d in insights.hardest_bugs(rows)] == [
        ("Bug 3", 2, 2),
        ("Bug 2", 1, 2),
    ]


def test_what_needs_a_person_starts_with_our_faults():
    rows = [
        row("a", ESSAY),
        row("b", ESSAY, marks={"essay": 7}),
        row("c", part("code", Verdict.REFUSED, 0)),
        row("d", CODE, flags=("The time is unknown.",)),
        row("e", BROKEN),
    ]
    assert members(insights.needs_a_person(rows)) == [
        ("Grader error", ["e"]),
        ("Refused", ["c"]),
        ("Flagged", ["d"]),
        ("To review", ["d"]),
        ("Mark pending", ["a"]),
    ]


def test_the_state_of_a_manual_parts_files_is_no_request_for_review():
    rows = [row("a", replace(ESSAY, review=("REPORT.md: changed",)))]
    assert members(insights.needs_a_person(rows)) == [("Mark pending", ["a"])]
