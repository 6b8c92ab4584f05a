"""The groups, times and extensions of a roster, and a later roster that changes them."""

import pytest

from autograder.gradebook.submissions import all_submissions
from autograder.gradebook.totals import standings
from autograder.similarity.answers import answers_of as work_of
from tests.autograder.classroom import lms
from tests.autograder.classroom.lms import exported, marked, rostered
from tests.autograder.classroom.made_up import hand_in, person, totals
from tests.autograder.classroom.sheets import command

GROUPS = "name,id,group\nAnn Lee,101,Team_1\nBob Ray,102,Team_1\nCy Fox,103,Team_2\n"
MOODLE = {f"{who}_assignsubmission_file/mini.ipynb": "" for who in ("Ann Lee_1", "Bob Ray_2")}
WORKSHEET = """\
Identifier,Full name,Status,Group,Last modified (submission),Grade
Participant 1,Ann Lee,Submitted for grading,Tuesday,"Monday, 1 March 2027, 8:00 PM",
Participant 2,Bob Ray,Submitted for grading,Friday,"Wednesday, 3 March 2027, 8:00 PM",
Participant 3,Cy Fox,No submission,Friday,-,
"""
EXTENDED = WORKSHEET.replace(
    "Submitted for grading,Friday",
    '"Submitted for grading - Extension granted until: Friday, 5 March 2027, 11:59 PM",Friday',
)


def set_due(record):
    command("late", record.folder, "--due", "2027-03-01 23:59-05:00", "--percent-per-day", 10)


@pytest.mark.parametrize("with_download", [False, True])
@pytest.mark.parametrize(
    "names",
    [
        ("team_1_101_9001_mini.ipynb", "team_2_103_9002_mini.ipynb"),
        ("team_1_102_9001_mini.ipynb", "team_2_103_9002_mini.ipynb"),
        ("Team_1_7_assignsubmission_file/a.ipynb", "Team_2_8_assignsubmission_file/a.ipynb"),
        ("101.ipynb", "103.ipynb"),
    ],
)
@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("102,Team_1", "102,Team_2", [10.5, 11.5, 11.5]),
        ("102,Team_1", "102,Team_3", [10.5, 0, 11.5]),
        ("Team_", "Pair ", [10.5, 10.5, 11.5]),
    ],
)
def test_a_changed_group_is_taken(record, capsys, with_download, names, old, new, expected):
    files, roster = dict.fromkeys(names, ""), GROUPS.replace(old, new)
    marked(record, files, GROUPS)
    assert "Ann Lee (101); Bob Ray (102)" in capsys.readouterr().out
    if with_download and new != "Pair ":  # the download would have the new names
        lms.take(record, files, roster)
        said = capsys.readouterr().out
    else:
        said = rostered(record, roster)
    assert totals(record) == expected
    assert "Bob Ray (102)" in said.partition("Their group has changed")[2]
    ann, bob, _ = (standing.student for standing in standings(record))
    assert not bob.feedback_path or (bob.feedback_path == ann.feedback_path) == (new == "Pair ")


def test_groups_may_swap_and_a_blank_cell_leaves_one(record):
    marked(record, {"team_1_101_901_a.ipynb": "", "team_2_103_902_a.ipynb": ""}, GROUPS)
    rostered(record, "id,group\n101,Team_2\n102,Team_2\n103,Team_1\n")
    assert totals(record) == [11.5, 11.5, 10.5]
    rostered(record, "id,group\n101,Team_2\n102,\n")
    assert totals(record) == [11.5, 0, 10.5]
    rostered(record, "id,group\n101,\n")  # a column with no groups says nothing
    assert totals(record) == [11.5, 0, 10.5]


def test_nobody_loses_their_own_upload_by_changing_group(record):
    marked(record, {"101.ipynb": "", "103.ipynb": ""}, GROUPS)
    said = rostered(record, GROUPS.replace("101,Team_1", "101,Team_2"))
    assert totals(record) == [10.5, 0, 11.5]
    assert "they keep their upload (1):\n  Ann Lee (101)" in said


def test_a_worksheets_sections_share_nothing_but_a_roster_of_groups_does(record):
    marked(record, MOODLE, WORKSHEET)
    assert exported(record, WORKSHEET)[0].endswith(",-,0\n")
    rostered(record, "name,group\nAnn Lee,Pair\nCy Fox,Pair\n")
    filled, said = exported(record, WORKSHEET)
    assert filled.endswith(",-,10.5\n")
    assert "by the roster (1):\n  Ann_Lee_1: Ann Lee (1); Cy Fox (3)" in said


@pytest.mark.parametrize(
    ("roster", "total"),
    [("id,submitted\n2,2027-03-01 20:00", 11.5), ("id,days late\n2,1", 10.35)],
)
def test_a_corrected_time_is_taken(record, roster, total):
    marked(record, MOODLE, WORKSHEET)
    set_due(record)
    assert "Bob Ray (2): 2027-03-03 20:00:00 -> " in rostered(record, roster)
    assert totals(record)[1] == total
    assert "changed their time" not in rostered(record, roster)


def test_a_downloads_own_time_stands_and_the_row_is_named(record):
    marked(record, lms.BLACKBOARD)
    said = rostered(record, "id,submitted\nbray,2027-03-09 10:00\na_lee,2027-03-02 09:00")
    assert "stands (1):\n  bray: 2027-03-01 10:00:00, not 2027-03-09 10:00:00" in said
    assert standings(record)[1].submission.submitted.day == 1


@pytest.mark.parametrize("has_penalty", [False, True])
def test_a_hand_in_after_the_download_is_not_exported(record, has_penalty):
    marked(record, MOODLE, WORKSHEET)
    if has_penalty:
        set_due(record)
    fresh = WORKSHEET.replace("Monday, 1 March", "Thursday, 4 March")
    fresh = fresh.replace("No submission,Friday,-", "Submitted,Friday,2027-03-05 10:00")
    for _ in range(2):
        filled, said = exported(record, fresh)
        assert [line.endswith(",") for line in filled.splitlines()[1:]] == [True, False, True]
        assert "Cy Fox (3): 2027-03-05 10:00:00\n  Ann Lee (1): 2027-03-04 20:00:00" in said


def test_a_worksheets_extension_is_taken_unless_staff_gave_one(record):
    marked(record, MOODLE, WORKSHEET)
    set_due(record)
    filled, said = exported(record, EXTENDED)
    assert 'PM",11.5' in filled
    assert "taken from the worksheet (1):\n  Bob Ray (2): until Friday, 5 March" in said
    filled, said = exported(record, WORKSHEET)
    assert 'PM",11.5' in filled
    assert "`fairlab extend --remove` (1):\n  Bob Ray (2): until 2027-03-05" in said
    assert "NOT taken" in exported(record, EXTENDED.replace("5 March 2027", "05/03/2027"))[1]
    command("extend", record.folder, "2", "--days", 1)
    filled, said = exported(record, EXTENDED)
    assert 'PM",10.35' in filled
    assert "Their extension in fairlab stands: 1 day" in said


def test_a_lab_section_does_not_excuse_copying_as_a_group_does(record):
    marked(record, MOODLE, WORKSHEET.replace("Friday", "Tuesday"))
    assert [work_of(record, each).group for each in all_submissions(record).values()] == ["", ""]
    rostered(record, "name,group\nAnn Lee,Team_1\nBob Ray,Team_1\n")
    assert {work_of(record, each).group for each in all_submissions(record).values()} == {"team_1"}


@pytest.mark.parametrize(("second", "total"), [("same", 10), ("other", 0)])
def test_a_member_whose_two_mates_handed_in_shares_their_work_or_is_named(record, second, total):
    for name, digest in (("Ann Lee", "same"), ("Bob Ray", second)):
        hand_in(record, person(name), digest=digest, lists_everyone=False)
    said = rostered(record, "name,group\nAnn Lee,A\nBob Ray,A\nCy Fox,A\n")
    assert totals(record) == [10, 10, total]
    assert ("though their group has graded work" in said) == (total == 0)
