"""The arithmetic of lateness, the rule from a flag or a file, and extra credit."""

import math
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mutagrade.classroom.policy.deadlines import read_deadlines, with_extensions
from mutagrade.classroom.policy.lateness import DAY, HOUR, Deadline, LateRule
from mutagrade.classroom.policy.options import with_policy
from mutagrade.classroom.sheets.marks import read_marks
from mutagrade.classroom.sheets.roster import Directory, Student
from mutagrade.classroom.stored_run import resettle
from mutagrade.errors import UsageError
from mutagrade.results import tidy
from mutagrade.text import duration

SEEDED = settings(derandomize=True, deadline=None, max_examples=200, database=None)
# The last of these moves its clocks by half an hour.
CHANGES = [
    datetime(2030, month, day, tzinfo=ZoneInfo(zone))
    for zone, month, day in (
        ("Europe/Paris", 3, 31),
        ("Europe/Paris", 10, 27),
        ("America/New_York", 11, 3),
        ("America/Santiago", 4, 7),
        ("Australia/Lord_Howe", 4, 7),
    )
]
MOMENTS = st.builds(
    lambda change, quarters: (change.astimezone(UTC) + timedelta(minutes=15 * quarters)).astimezone(
        change.tzinfo
    ),
    st.sampled_from(CHANGES),
    st.integers(-300, 24),
)
DELAYS = st.builds(lambda quarters, more: quarters * 900 + more, st.integers(-4, 400), st.integers(-1, 1))
PEOPLE = Directory([Student(id="s1")])


def test_a_day_begins_one_second_after_the_deadline():
    deadline = Deadline(datetime.fromtimestamp(0, UTC))
    assert [deadline.days_late(time) for time in (-DAY, 0, 1, DAY, DAY + 1)] == [0, 0, 1, 1, 2]
    assert deadline.days_late(2**62) > 10_000


@SEEDED
@given(st.integers(-DAY, 9 * DAY), st.integers(0, 1440), st.booleans())
def test_on_a_steady_clock_each_unit_begun_counts_once_the_grace_is_over(delay, grace, hourly):
    begun = math.ceil(delay / HOUR) / 24 if hourly else math.ceil(delay / DAY)
    found = Deadline(datetime.fromtimestamp(0, UTC), grace, hourly).days_late(delay)
    assert found == pytest.approx(0 if delay <= grace * 60 else begun)


@SEEDED
@given(MOMENTS, DELAYS, st.booleans())
def test_a_change_of_the_clocks_adds_no_day_and_excuses_nothing(moment, delay, hourly):
    deadline, time = Deadline(moment, hourly=hourly), moment.timestamp() + delay
    days = deadline.days_late(time)
    # Python subtracts two times of one zone by the clock on the wall. Of a repeated hour, take the earliest.
    wall = min((datetime.fromtimestamp(time, moment.tzinfo) - moment).total_seconds(), delay)
    assert (days > 0) == (delay > 0)
    assert days <= max(0, math.ceil(delay / DAY))
    assert days <= max(1, math.ceil(wall / DAY))
    assert days >= (delay - HOUR) / DAY - 1e-9
    assert all(deadline.days_late(time + later) >= days for later in (1, 1800, HOUR))


@SEEDED
@given(MOMENTS, st.sampled_from([0.25, 0.5, 1, 1.5, 2, 3]), st.booleans())
def test_work_inside_the_window_is_never_too_late(moment, window, hourly):
    rule = LateRule(window_days=window, percent_per_hour=1 if hourly else None)
    deadline = Deadline(moment, hourly=hourly)
    assert not rule.is_too_late(deadline.days_late(deadline.after(window)))
    assert rule.is_too_late(deadline.days_late(deadline.after(window if hourly else math.ceil(window)) + 1))


@SEEDED
@given(st.integers(0, 240), st.floats(0, 100), st.integers(0, 100))
def test_each_hour_costs_its_rate_up_to_the_cap_though_days_are_rounded(hours, rate, cap):
    rule = LateRule(percent_per_hour=rate, cap_percent=cap)
    assert rule.share(hours / 24) == rule.share(tidy(hours / 24)) == min(rate * hours, cap) / 100
    assert duration(tidy(hours / 24)) == duration(hours / 24)


@pytest.mark.parametrize("deadline", ["2030-10-26 17:00", "2030-10-26T15:00:00Z"])
def test_the_long_sunday_is_one_day(room, deadline):
    sums = room.configure(f'[policy]\ntime_zone = "Europe/Paris"\ndeadline = "{deadline}"')
    usual = read_deadlines(sums, ())
    extended = with_extensions(usual, room.write("more.csv", "student,days\ns1,1\n"), sums, PEOPLE, print)
    sunday = datetime(2030, 10, 27, 17, tzinfo=ZoneInfo("Europe/Paris")).timestamp()
    assert [usual.due("s1", "code").days_late(sunday + more) for more in (0, 1)] == [1, 2]
    assert [extended.due("s1", "code").days_late(sunday + more) for more in (0, 1)] == [0, 1]


@pytest.mark.parametrize(("rate", "days"), [("percent_per_day", 2), ("percent_per_hour", 26 / 24)])
def test_hours_late_are_counted_in_the_rules_unit(room, rate, days):
    sums = room.configure(f"[policy]\nlate = {{ {rate} = 1 }}")
    sheet = room.write("marks.csv", "student,hours late\ns1,25.5\n")
    assert read_marks([sheet], sums, PEOPLE, sums.parts).about("s1")[0].value == days


@pytest.mark.parametrize(
    ("file", "flag", "cause"),
    [
        (None, "10%", "--late: '10%' is no rule"),
        (None, "percent_per_day=nan", "is no rule"),
        (None, "percent_per_days=1", "--late: .*Did you mean percent_per_day"),
        (None, "percent_per_day=1,percent_per_hour=1", "not both"),
        (None, "window_days=2", "percent_per_day: this key is required"),
        ("late = { percent_per_day = 1 }", None, r"p\.toml: late: this file holds only \[policy\]"),
        ("[policy]\ndeadline = 'soon'", None, r"p\.toml: policy\.deadline"),
        ("[policy]\npart_deadlines.cod = '2030-01-01Z'", None, r"p\.toml: .*no part is called cod"),
        ("format = 2\n[policy]\nextensions = true", None, "reads format 1"),
        ("", None, r"has no \[policy\]"),
    ],
)
def test_a_bad_rule_names_its_source(room, file, flag, cause):
    with pytest.raises(UsageError, match=cause):
        with_policy(room.configure(""), None if file is None else room.write("p.toml", file), flag)


def test_a_rule_from_a_flag_or_a_file_regrades_nobody_and_is_remembered(room):
    room.configure("[policy]\nlate = { percent_per_day = 50 }")
    room.hand_in(graced=room.right, hours=room.right, extended=room.right)
    times = "graced,,2030-03-14 17:15\nhours,,2030-03-14 19:01\nextended,red,2030-03-14 19:01\npartner,red,\n"
    policy = '[policy]\ntime_zone = "UTC"\ndeadline = "2030-03-14 17:00"\n'
    policy += 'bands = [{ name = "A", min_percent = 90 }]'
    options = ["--roster", room.write("roster.csv", f"id,team,submitted\n{times}")]
    options += ["--policy", room.write("policy.toml", policy)]
    options += ["--extensions", room.write("more.csv", "student,days\nextended,1\n")]
    room.grade(*options)
    assert room.scores() == {"graced": "5", "hours": "5", "extended": "10", "partner": "5"}
    differ = "The team's deadlines differ, so its marks may too: extended 2030-03-15 17:00:00 UTC, partner"
    assert [differ in row["notes"] for row in room.rows().values()] == [True, False, False, True]
    assert "partner" not in (room.out / "pages/extended.html").read_text()

    assert "Graded 0," in room.grade(*options, "--late", "percent_per_hour=2, grace_minutes=15").stdout
    assert room.scores() == {"graced": "10", "hours": "9.4", "extended": "10", "partner": "9.4"}
    room.grade("--only", "hours")
    assert room.scores()["hours"] == "9.4"
    assert "--late differs" in room.grade("--only", "hours", "--late", "none", status=2).stderr
    (room.top / "policy.toml").unlink()
    room.write("out/marks.csv", "student,hours late\ngraced,6\n")
    resettle(room.out, print)
    marks = {student: (row["score"], row["band"]) for student, row in room.rows().items()}
    assert (marks["graced"], marks["hours"]) == (("8.8", "Below A"), ("9.4", "A"))


def test_grace_alone_takes_no_penalty_and_none_lifts_the_rule(room):
    sums = room.configure("[policy]\nlate = { percent_per_day = 50 }")
    assert [LateRule.of(with_policy(sums, None, flag).policy) for flag in ("grace_minutes=5", "none")] == [
        None,
        None,
    ]
