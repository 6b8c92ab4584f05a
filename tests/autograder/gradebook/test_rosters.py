"""What rosters and the LMS's sheets say, and whose work is whose."""

from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pytest

from autograder.gradebook.counting import choose_attempt
from autograder.gradebook.holds import HoldKind, release
from autograder.gradebook.late import grant_extension
from autograder.gradebook.overrides import TYPED_REASON, set_override
from autograder.gradebook.people import join_students, set_identity
from autograder.gradebook.rosters import NewsKind, roster_news, take_course_roster, take_rosters
from autograder.gradebook.students import all_students, one_student
from autograder.gradebook.unit import set_outline
from autograder.lms.matching import Id, IdKind, Person
from autograder.lms.model import Roster, RosterRow
from tests.support.made_up import (
    ANN,
    BOB,
    CY,
    DUE,
    OUTLINE,
    grade,
    hand_in,
    held,
    late_by,
    mark,
    result,
    set_policy,
    totals,
)


@pytest.fixture(autouse=True)
def unit(record):
    set_outline(record, OUTLINE)


def roster(*rows, **details):
    rows = [row if isinstance(row, RosterRow) else RosterRow(row) for row in rows]
    return Roster(Path("roster.csv"), rows, **details)


def take(record, *rows, **details):
    return [(n.kind, n.student.name) for n in take_rosters(record, [roster(*rows, **details)])]


def groups(record, *names, **details):
    rows = (RosterRow(who, group=name) for who, name in zip((ANN, BOB, CY), names, strict=True))
    return take(record, *rows, states_groups=True, **details)


def number(record, name):
    return one_student(record, name).id


def test_the_course_roster_gives_sections_and_standing_days_that_extensions_add_to(record):
    set_policy(record)
    take_course_roster(record, roster(RosterRow(ANN, "A", extra_days=2), BOB))
    hand_in(record, ANN, submitted=late_by(4))
    take(record, RosterRow(ANN, section="Canvas's own"), BOB)
    grant_extension(record, number(record, "1"), "", days=1)
    assert (totals(record), grade(record, "1").student.section) == ([9, 0], "A")
    news = take_course_roster(record, roster(ANN))
    assert [each.kind for each in news] == [NewsKind.EXTRA_DAYS, NewsKind.NOT_LISTED]
    assert totals(record) == [7, 0]


def test_a_later_roster_that_lacks_a_student_names_them(record):
    take(record, ANN, BOB)
    assert take(record, ANN) == [(NewsKind.NOT_LISTED, "Bob Ray")]


def test_namesakes_with_no_id_are_not_added_again(record):
    for _ in range(2):
        take(record, Person("Li Wei"), Person("Li Wei"))
    assert len(all_students(record)) == 2


def test_a_sheets_extension_adds_to_the_staffs_and_can_be_withdrawn(record):
    set_policy(record)
    hand_in(record, ANN, submitted=late_by(3))
    grant_extension(record, 1, "", days=1)
    sheet = {"lms": "moodle", "states_due_times": True}
    extended = RosterRow(ANN, due=DUE + timedelta(days=2))
    assert [n.kind for n in roster_news(record, roster(extended, **sheet))] == [NewsKind.EXTENSION]
    assert totals(record) == [8]
    take(record, extended, **sheet)
    assert (totals(record), roster_news(record, roster(extended, **sheet))) == ([10], [])
    assert take(record, RosterRow(ANN, due=DUE), **sheet)[0][0] is NewsKind.EXTENSION_WITHDRAWN
    assert totals(record) == [8]


def test_work_that_the_lms_has_and_we_lack_holds_the_total_until_it_comes(record):
    hand_in(record, ANN, result(means=0), layout="moodle")
    rows = [RosterRow(BOB, handed_in=True), RosterRow(CY, handed_in=False)]
    for days, expected in [(0, [4, None, 0]), (1, [None, None, 0]), (0, [None, None, 0])]:
        take(record, RosterRow(ANN, handed_in=True, submitted=late_by(days)), *rows, lms="moodle")
        assert totals(record) == expected
    assert set(map(tuple, held(record).values())) == {(HoldKind.MISSING_WORK,)}
    hand_in(record, ANN, layout="moodle")
    hand_in(record, BOB, layout="moodle")
    assert totals(record) == [10, 10, 0]


def test_an_older_worksheet_neither_dates_newer_work_nor_lets_older_work_count(record):
    set_policy(record)
    hand_in(record, ANN, layout="moodle")
    take(record, RosterRow(ANN, submitted=late_by(2)), lms="moodle")
    take(record, RosterRow(ANN, submitted=late_by(0)), lms="moodle")
    assert totals(record) == [8]
    hand_in(record, ANN, result(means=0), layout="moodle")
    take(record, RosterRow(ANN, submitted=late_by(0)), lms="moodle")
    assert totals(record) == [8]


def test_a_typed_roster_corrects_an_earlier_one_but_not_a_download(record):
    set_policy(record)
    hand_in(record, ANN)
    hand_in(record, BOB, submitted=late_by(1))
    for days in (3, 2):
        news = take(record, *(RosterRow(who, submitted=late_by(days)) for who in (ANN, BOB)))
    assert news == [(NewsKind.TIME_CORRECTED, "Ann Lee"), (NewsKind.TIME_IGNORED, "Bob Ray")]
    assert totals(record) == [8, 9]


@pytest.mark.parametrize("is_roster_first", [True, False])
def test_an_upload_with_a_groups_name_is_its_members_whoever_they_become(record, is_roster_first):
    if is_roster_first:
        groups(record, "Team A", "Team A", "Team B")
    mark(record, hand_in(record, Person("teama")), 5)
    hand_in(record, Person("teamb"), result(means=0))
    groups(record, "team a", "Team A", "Team B")
    assert totals(record) == [15, 15, 4]
    groups(record, "Team B", "Team A", "")
    assert totals(record) == [4, 15, 0]


def test_members_share_their_groups_only_upload_and_nobody_loses_their_own(record):
    hand_in(record, ANN)
    groups(record, "A", "A", "A", groups_may_be_sections=True)
    assert totals(record) == [10, 0, 0]
    groups(record, "A", "A", "B")
    assert totals(record) == [10, 10, 0]
    groups(record, "B", "A", "B")
    assert totals(record) == [10, 0, 10]


def test_a_member_whose_mates_handed_in_different_work_is_held_until_staff_choose(record):
    hand_in(record, ANN)
    bobs = hand_in(record, BOB, result(means=0))
    groups(record, "A", "A", "A")
    assert held(record) == {"Cy Tan": [HoldKind.GROUP_WORK]}
    choose_attempt(record, number(record, "3"), bobs)
    assert totals(record) == [10, 4, 4]


def test_a_member_who_is_taken_off_an_upload_has_none(record):
    hand_in(record, [ANN, BOB], digest="same")
    hand_in(record, ANN, digest="same", lists_everyone=True)
    assert totals(record) == [10, 0]


@pytest.mark.parametrize("settle", ["match", "type the id", "release"])
def test_an_upload_that_matches_nobody_holds_it_and_whoever_has_none(record, settle):
    unknown = Person("final", ids=frozenset({Id(IdKind.UNSTATED, "final")}))
    take(record, ANN, BOB, RosterRow(CY, handed_in=False))
    hand_in(record, ANN)
    mark(record, hand_in(record, unknown), 5)
    assert held(record) == {"Bob Ray": [HoldKind.UNCLAIMED_WORK], "final": [HoldKind.NOT_ON_ROSTER]}
    upload = number(record, "final")
    if settle == "match":
        join_students(record, upload, number(record, "2"))
    elif settle == "type the id":
        set_identity(record, upload, "student_id", "2")
    else:
        release(record, upload, grade(record, "final").holds)
    hand_in(record, unknown)
    assert totals(record) == ([10, 0, 0, 15] if settle == "release" else [10, 15, 0])


def test_an_upload_that_may_be_either_namesakes_holds_all_three(record):
    take(record, Person("Li Wei", "7"), Person("Li Wei", "8"))
    hand_in(record, Person("Wei Li"))
    assert totals(record) == [None] * 3
    join_students(record, number(record, "@3"), number(record, "8"))
    assert totals(record) == [0, 10]


def test_a_typed_id_moves_an_upload_that_has_another_students_email(record):
    take(record, ANN, BOB)
    uploader = replace(BOB, name="Ann Lee", student_id="")
    hand_in(record, uploader)
    set_identity(record, number(record, "2"), "student_id", "1")
    hand_in(record, uploader, result(means=0))
    assert totals(record) == [4, 0]


def test_a_zero_typed_for_no_work_ends_when_the_work_comes(record):
    take(record, ANN, BOB)
    set_override(record, 1, "total", 0, TYPED_REASON)
    set_override(record, 2, "total", 0, "Copied work.")
    hand_in(record, ANN)
    hand_in(record, BOB)
    assert totals(record) == [10, 0]


def test_a_mark_reaches_the_same_answer_in_an_upload_that_is_matched_later(record):
    mark(record, hand_in(record, ANN, result(means=0)), 5)
    hand_in(record, Person("final"))
    join_students(record, number(record, "final"), number(record, "1"))
    assert totals(record) == [15]


def test_a_groups_upload_under_one_members_canvas_id_holds_those_with_none(record):
    ann, bob = (replace(p, ids=frozenset({Id(IdKind.CANVAS, p.student_id)})) for p in (ANN, BOB))
    take(record, ann, bob, lms="canvas")
    hand_in(record, replace(ann, name="teama", email=""), layout="canvas")
    assert held(record) == {"Bob Ray": [HoldKind.UNKNOWN_GROUP]}
    groups(record, "Team A", "Team A", "")
    assert totals(record) == [10, 10, 0]


def test_a_roster_that_lists_two_namesakes_tells_them_apart(record):
    namesake = Person("Ann Lee", "5", "another@example.org")
    hand_in(record, ANN)
    hand_in(record, namesake)
    assert totals(record) == [None, None]
    take(record, ANN, namesake)
    assert totals(record) == [10, 10]
