"""After a change of points, no total has a part that is out of the earlier ones."""

from dataclasses import replace

import pytest

from autograder.errors import FairlabError
from autograder.gradebook.grading import hold_scores
from autograder.gradebook.overrides import set_override
from autograder.gradebook.scores import give_credit
from autograder.gradebook.sheet import synchronize
from autograder.gradebook.totals import standings
from tests.autograder.classroom.lms import exported
from tests.autograder.classroom.made_up import OUTLINE, hand_in, mark, person, result, totals
from tests.autograder.classroom.sheets import command, rows, type_in

ANN, BOB = person("Ann Lee", "1"), person("Bob Ray", "2")
SHEET = "id,mini\n1,\n2,\n"


def graded(record, who, earned=None, **points):
    parts = {
        part: {
            name: replace(item, points=points.get(name, item.points))
            for name, item in getattr(OUTLINE, part).items()
        }
        for part in ("questions", "written")
    }
    outline = replace(OUTLINE, **parts, fingerprint=repr(points))
    outcome = result(outline=outline, **earned or {})
    return hand_in(record, who, outcome, digest=who.name, outline=outline)


def test_nothing_goes_out_until_everyone_is_graded_with_the_new_points(record):
    mark(record, graded(record, ANN), 5)
    mark(record, graded(record, BOB, means=4, why=7), 7)
    assert totals(record) == [None, 15]
    reason = r"points have changed since their upload was graded.*\n  Ann Lee \(1\)$"
    with pytest.raises(FairlabError, match=reason):
        exported(record, SHEET)
    with pytest.raises(FairlabError, match=reason):
        command("feedback", record.folder, "--unmarked-as-zero")
    graded(record, ANN, means=4, why=7)
    assert totals(record) == [15, 15]


def test_never_lower_reaches_those_who_are_regraded_later(record):
    mark(record, graded(record, ANN, {"gap": 0}), 5)
    graded(record, BOB, means=2, gap=8)
    graded(record, ANN, {"gap": 0}, means=2, gap=8)
    hold_scores(record)
    assert totals(record)[0] == 11


def test_partial_credit_is_scaled(record):
    work = graded(record, ANN, {"means": 0})
    give_credit(record, "means", [work], 3, "")
    for points, credit in ((2, 1), (0, 0), (12, 6)):
        graded(record, ANN, {"means": 0}, means=points)
        assert standings(record)[0].points["means"] == credit


def test_a_mark_is_scaled_across_a_time_at_no_points(record):
    mark(record, graded(record, ANN), 4)
    for points, expected in ((0, 0), (0, 0), (10, 8)):
        graded(record, ANN, why=points)
        assert standings(record)[0].written == expected


@pytest.mark.parametrize(
    ("target", "points", "total"),
    [
        ("means", 6, None),
        ("means", 3, None),
        ("why", 5, None),
        ("score", 10, None),
        ("written", 5, None),
        ("total", 15, None),
        ("total", 12, 12),
        ("means", 0, 10),
        ("gap", 2, 12),
    ],
)
def test_an_override_out_of_other_points_waits_for_staff(record, target, points, total):
    mark(record, graded(record, ANN), 5)
    set_override(record, 1, target, points, "An appeal.")
    graded(record, ANN, means=4, why=6)
    assert totals(record) == [total]
    if total is None:
        with pytest.raises(FairlabError, match=f"since an override.*\n.*: {target}"):
            exported(record, SHEET)
        set_override(record, 1, target, 3, "An appeal.")
        assert totals(record) != [None]


def test_points_typed_in_a_sheet_from_before_the_change_are_refused(record):
    graded(record, ANN)
    synchronize(record)
    still_open = rows(record.folder)
    graded(record, ANN, why=10)
    synchronize(record)
    type_in(record.folder, {"Ann Lee": {"why": "5"}}, still_open)
    with pytest.raises(FairlabError, match="out of 5 then, and is out of 10 now"):
        synchronize(record)
    synchronize(record, read=False)
    type_in(record.folder, {"Ann Lee": {"why": "5"}})
    synchronize(record)
    assert totals(record) == [15]
