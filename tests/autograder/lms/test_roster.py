"""What each kind of sheet says of its students, and which of its columns is a unit's."""

from datetime import datetime, timedelta

import pytest

from autograder.errors import FairlabError
from autograder.lms.grade_sheet import filled, grade_column
from autograder.lms.roster import StudentSheet, read_roster
from tests.autograder.lms import samples
from tests.autograder.lms.samples import INPUTS


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "sheet.csv").write_text(text)
        return tmp_path / "sheet.csv"

    return save


@pytest.mark.parametrize(
    ("text", "lms", "ids", "maximum"),
    [
        (samples.CANVAS_SHEET, "canvas", ["101", "102", "103", "104"], 15),
        (samples.MOODLE_SHEET, "moodle", ["11", "12", "14"], 100),
        (samples.BLACKBOARD_SHEET.replace("Lab 1", "Mini"), "blackboard", ["a_lee", "bray"], 15),
        (samples.BRIGHTSPACE_SHEET, "brightspace", ["007", "35244"], 15),
    ],
)
def test_each_lms_sheet(saved, text, lms, ids, maximum):
    roster = read_roster(saved(text), "mini", "Mini: gaps between groups")
    assert (roster.lms, roster.maximum) == (lms, maximum)
    assert [row.person.student_id for row in roster.rows] == ids


def test_a_roster_as_a_spreadsheet_leaves_it(saved):
    rows = read_roster(
        saved(
            "Spring roster\n\nE-mail;Student ID;Surname;First name;Group;Role;Section;Extra days\n"
            "ann@example.org;101.0;Lee;Ann;N/A;Student;A;1,5\n;1,23E+16;Park;Dee;N/A;;;\n"
            "ann@example.org;101.0;Lee;Ann;;Student;B;\nta@example.org;5;Assistant;The;;TA\n;Total"
        )
    ).rows
    assert [(r.person.label, r.section, r.extra_days, r.group) for r in rows] == [
        ("Ann Lee (101)", "A, B", 1.5, ""), ("Dee Park", "", None, ""),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,submitted\n101,01/02/2027 10:00", "row 2: `01/02/2027 10:00`"),
        ("id,extra days\n101,two", "row 2: `two`"),
        ("id,lateness\n101,2", "row 2: `2`"),
        ("id,group\n101,A\n101,B", "more than one group"),
        ("a,b\n1,2\n", "needs a header row"),
        ("name,id\n", "lists no students"),
        ("PK\x03\x04", "CSV UTF-8"),
    ],
)
def test_a_doubtful_roster_is_refused(saved, text, message):
    with pytest.raises(FairlabError, match=message):
        read_roster(saved(text))


def test_a_worksheet_gives_hand_ins_due_times_and_extensions(saved):
    text = (INPUTS / "moodle-due-date/worksheet.csv").read_text()
    roster = read_roster(saved(text))
    assert roster.states_due_times
    assert [(row.submitted.day, row.due.day) for row in roster.rows] == [(4, 5), (1, 1)]
    extended = text.replace("- ", "- Extension granted until: Tuesday, 9 March 2027, 1:00 PM ", 1)
    assert read_roster(saved(extended)).rows[0].due == datetime(2027, 3, 9, 13)
    rows = read_roster(INPUTS / "handed-in-gets-zero/worksheet.csv").rows
    assert [row.handed_in for row in rows] == [True, True, True]
    assert read_roster(saved(samples.MOODLE_SHEET)).rows[-1].handed_in is False


def test_needs_grading_is_a_hand_in(saved):
    rows = read_roster(saved(samples.BLACKBOARD_SHEET), "lab1").rows
    assert [row.handed_in for row in rows] == [True, None]


def test_gradescopes_sheet_of_a_whole_course_gives_this_units_lateness(saved):
    header, row = (INPUTS / "gradescope-course-csv/grades.csv").read_text().splitlines()
    path = saved(f"{header},Lab 5 - Submission Time,Lab 5 - Lateness (H:M:S)\n{row},,00:00:00")
    (ann,) = read_roster(path, "lab6").rows
    assert (ann.lateness, ann.submitted.day) == (timedelta(hours=29, minutes=1), 3)
    with pytest.raises(FairlabError, match="Lab 6, Lab 5"):
        read_roster(path, "hw3")


@pytest.mark.parametrize(
    ("name", "wanted", "heading", "maximum"),
    [
        ("worksheet.csv", None, "Grade (Lab 6)", 100),
        ("totals.csv", None, "Assignment: Lab 6 (Real)", None),
        ("german.csv", "Bewertung", "Bewertung", 5),
    ],
)
def test_moodles_columns(name, wanted, heading, maximum):
    listed = StudentSheet(INPUTS / "moodle-columns" / name, "lab6")
    column = grade_column(listed, wanted)
    roster = listed.roster(grade_column=column)
    assert (listed.sheet.header[column], roster.maximum) == (heading, maximum)
    assert (roster.rows[0].person.name, roster.rows[0].person.email) == (
        "Ann Lee",
        "ann@example.org",
    )


@pytest.fixture
def column(saved):
    def chosen(titles, cells, wanted=None, add=False):
        header = ",".join(f"{title} ({number})" for number, title in enumerate(titles))
        path = saved(f"ID,{header}\n1,{cells}\n")
        listed = StudentSheet(path, "lab5", "Lab 5: does debiasing work?")
        index = grade_column(listed, wanted, add)
        return listed.sheet.header[index].partition(" (")[0]

    return chosen


@pytest.mark.parametrize(
    "title", ["Lab 05", "Lab Five", "Does debiasing work?", "LAB5 - Does Debiasing Work"]
)
@pytest.mark.parametrize("other", ["Lab 5 reading quiz", "Lab 5.2", "Pre-Lab 5"])
def test_the_units_own_title_comes_first(column, title, other):
    assert column([other, title], ",95") == title


def test_a_title_that_holds_the_units_name_comes_next(column):
    assert column(["Lab 50", "Lab 05 code", "HW 5"], ",,") == "Lab 05 code"


@pytest.mark.parametrize("title", ["Lab 5 reading quiz", "Lab 5.2", "Pre-Lab 5 quiz"])
@pytest.mark.parametrize("cell", ["9", "0", "complete"])
def test_a_loose_match_that_has_grades_is_not_filled(column, title, cell):
    for wanted in (None, "Lab 5"):
        with pytest.raises(FairlabError, match="--column"):
            column([title], cell, wanted)
    assert column([title], cell, title) == title
    assert column([title], cell, add=True) == "lab5"


@pytest.mark.parametrize(
    ("titles", "wanted"), [(["Lab 5 a", "Lab 5 b"], None), (["Lab 5"], "Lb 5"), (["Lab 5"], "ID")]
)
def test_a_column_is_never_picked_from_two_or_from_none(column, titles, wanted):
    with pytest.raises(FairlabError):
        column(titles, "", wanted)


def test_an_import_has_no_other_assignment_and_no_other_student(saved):
    path = saved(samples.CANVAS_SHEET + '"Student, Test",9,,,A,1,,\n')
    listed = StudentSheet(path, "mini", "Mini: gaps between groups")
    assert filled(listed, grade_column(listed), {4: 10.5, 6: "EX"}).to_bytes().decode() == (
        "Student,ID,SIS User ID,SIS Login ID,Section,Mini: gaps (8)\n,,,,,Manual Posting\n"
        '    Points Possible,,,,,15.00\n"Lee, Ann",101,007,alee,A,10.5\n'
        '"Young, Cy",103,009,cyoung,B,EX\n'
    )


def test_a_new_column_goes_before_brightspaces_last(saved):
    listed = StudentSheet(saved(samples.BRIGHTSPACE_SHEET), "mini")
    column = grade_column(listed, "Again", add=True)
    assert filled(listed, column, {2: 10.5}).table == [
        ["OrgDefinedId", "Last Name", "First Name", "Again Points Grade", "End-of-Line Indicator"],
        ["#007", "Lee", "Ann", "10.5", "#"],
    ]


@pytest.mark.parametrize(
    "text",
    [
        "mini (8),ID,Student,Section\n15,,Points Possible,\n,101,Ann Lee,A\n",
        "Identifier,Grade,Maximum grade\nParticipant 1,,\nParticipant 2,,15.00\n",
    ],
)
def test_the_maximum_is_found_in_a_sheet_that_was_rearranged(saved, text):
    assert read_roster(saved(text), "mini").maximum == 15
