"""The late rule, which Gradescope and the class record share."""

from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.errors import FairlabError
from autograder.runner.lateness import LatePolicy, with_late_penalty
from autograder.settings import read_settings

time = datetime.fromisoformat
DUE = time("2027-03-01 23:59-08:00")
POLICY = LatePolicy(DUE, 15, 10, 3, True, "America/Los_Angeles")


@pytest.mark.parametrize(
    ("minutes", "percent"),
    [(-5, 0), (15.9, 0), (16, 10), (24 * 60 + 0.5, 10), (24 * 60 + 1, 20), (72 * 60 + 1, 100)],
)
def test_each_day_that_has_begun_counts(minutes, percent):
    assert POLICY.percent_lost(POLICY.days_late(DUE, DUE + timedelta(minutes=minutes))) == percent


@pytest.mark.parametrize(
    ("due", "submitted", "days"),
    [
        ("2027-03-01 23:59", "2027-03-01 23:59:59", 0),
        ("2027-03-01 23:59", "2027-03-02 00:00:00", 1),
        ("2027-11-06 20:00", "2027-11-08 00:30Z", 1),  # a day of 25 hours
        ("2027-11-06 20:00", "2027-11-07 20:01", 2),
        ("2027-03-13 20:00", "2027-03-15 00:30Z", 2),  # and one of 23
        ("2027-11-07 01:30-04:00", "2027-11-07 01:10-05:00", 1),  # the hour that comes twice
    ],
)
def test_a_day_ends_at_the_due_times_clock_time(due, submitted, days):
    assert LatePolicy(timezone="America/New_York").days_late(time(due), time(submitted)) == days


@given(st.integers(0, 20_000), st.integers(0, 400), st.floats(0, 100))
def test_later_work_never_earns_more_or_less_than_zero(hundredths, days, percent):
    policy, points = LatePolicy(percent_per_day=percent, max_days=200), hundredths / 100
    assert 0 <= policy.penalty(points, days) <= policy.penalty(points, days + 1) <= points


@pytest.mark.parametrize(
    ("users", "score"),
    [([], 40), ([{"assignment": {"due_date": "2027-03-02T23:59:00.000000-08:00"}}, {}], 45)],
)
def test_gradescope_takes_the_same_penalty_and_knows_its_extensions(users, score):
    results = {"score": 50, "output": "Graded.", "extra_data": {"status": "graded"}}
    metadata = {
        "created_at": "2027-03-03T09:00:00.365935Z",
        "assignment": {"due_date": "2027-03-01T23:59:00.000000-08:00"},
        "users": users,
    }
    assert with_late_penalty(results, POLICY, metadata)["score"] == score
    assert with_late_penalty(results, LatePolicy(DUE, percent_per_day=10), metadata) == results
    assert with_late_penalty(results, POLICY, {}) == results


def test_a_units_policy_lies_over_the_courses(tmp_path):
    text = (
        'format = 1\nname = "a"\nseed = "b"\ntimezone = "America/Los_Angeles"\n'
        "late = { percent_per_day = 5, grace_minutes = 15, on_gradescope = true }\n"
        "[units.hw3]\nlate = { percent_per_day = 10, max_days = 3 }\ndue = 2027-03-01"
    )
    (path := tmp_path / "course.toml").write_text(f"{text} 23:59:00")
    assert LatePolicy.from_json(read_settings(path).late_policy_of("hw3")) == POLICY
    path.write_text(text)
    with pytest.raises(FairlabError, match="give the date and the time"):
        read_settings(path)
