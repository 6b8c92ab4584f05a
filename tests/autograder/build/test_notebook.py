"""The notebook states its course's rules, and a change of those makes no notebook outdated."""

from dataclasses import replace

import pytest

from autograder.build.notebook import version_of
from autograder.course import open_course
from autograder.units.load import load_unit
from shared.notebook.handout import Handout
from tests.support.course import starter_course

RULES = """
format = 1
name = "Fairness"
timezone = "America/New_York"
hand_in = "Canvas, under Assignments"
[late]
percent_per_day = 10
grace_minutes = 17
slip_days = 3
[units.mini]
due = 2027-03-02T04:59:00Z
late = { max_days = 2 }
points = { group_means = 1.5 }
"""


@pytest.fixture(scope="module")
def units(tmp_path_factory):
    """The small unit in a course with no rules, and then in one with RULES."""
    starter_course(folder := tmp_path_factory.mktemp("courses") / "course")
    plain = load_unit(open_course(folder), "mini")
    (folder / "course.toml").write_text(f'seed = "for this test"{RULES}')
    return plain, load_unit(open_course(folder), "mini")


def sources(unit):
    return [cell.source for cell in version_of(unit).cells]


def test_the_notebook_states_the_due_time_the_late_policy_and_where_to_hand_in(units):
    plain, ruled = (" ".join(sources(unit)) for unit in units)
    facts = ["Monday 1 March 2027 at 23:59", "New_York", "10%", "17 minutes", "2 days", "3 slip"]
    for fact in [*facts, "Canvas, under Assignments"]:
        assert fact in ruled and fact not in plain
    assert "Gradescope" not in plain + ruled


def test_other_rules_and_points_make_no_notebook_outdated(units):
    plain, ruled = units
    assert not Handout("mini", [version_of(ruled)]).is_outdated(sources(plain))


@pytest.mark.parametrize("change", [{"title": "Another task"}, {"optional": True}])
def test_any_other_change_of_a_question_does(units, monkeypatch, change):
    unit = units[0]
    before = sources(unit)
    monkeypatch.setitem(unit.items, "group_means", replace(unit.items["group_means"], **change))
    assert Handout("mini", [version_of(unit)]).is_outdated(before)
