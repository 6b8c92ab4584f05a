"""`fairlab export` and `fairlab feedback`: what goes back to the LMS."""

import zipfile
from dataclasses import replace
from functools import partial

import pytest

from autograder.errors import FairlabError
from autograder.gradebook.grading import store_result
from autograder.gradebook.marks import Mark, save_marks
from autograder.gradebook.rubric import rubric
from autograder.gradebook.submissions import get_submission
from autograder.lms.class_sheet import ClassSheet
from autograder.lms.grade_column import grade_column
from autograder.runner.result import FailedCase, Result, StaffDetail, Status
from tests.autograder.classroom import lms
from tests.autograder.classroom.lms import marked
from tests.autograder.classroom.made_up import hand_in, mark, person, result
from tests.autograder.classroom.sheets import command, rows, save, type_in

MARKUP = "<script>alert(1)</script>"


@pytest.fixture
def export(record):
    return partial(lms.exported, record)


def test_canvas(record, export):
    marked(record, lms.CANVAS)
    filled, said = export(lms.CANVAS_SHEET)
    assert filled == lms.CANVAS_SHEET.replace("9.50,,", "9.50,10.5,").replace(",1.00,", ",11.5,")
    assert "no upload matches these rows (1):\n  Park, Dee (104)" in said
    assert "Left as excused (1):\n  youngcy (103)" in said
    assert "days late are unknown (1):\n  raybob (102)" in said


def test_a_dropped_student_is_named_as_such(record, export):
    marked(record, lms.CANVAS)
    command("drop", record.folder, "102")
    said = export(lms.CANVAS_SHEET)[1]
    assert "`fairlab drop --undo` brings a student back (1):\n  Ray, Bob (102)" in said
    assert "no upload matches these rows (1):\n  Park, Dee (104)" in said


def test_moodle(record, export):
    marked(record, lms.MOODLE, lms.MOODLE_SHEET)
    filled, said = export(lms.MOODLE_SHEET)
    assert [line.split(",")[4] for line in filled.splitlines()] == ["Grade", "10.5", "11.5", "0"]
    assert "no row of the sheet matches them (1):\n  Zoë O'Neil (13): 12.5" in said
    assert "The sheet's maximum is 100, and the totals are out of 15" in said


def test_moodles_worksheet_gives_the_groups_and_times_that_its_download_lacks(record, export):
    marked(record, {"Team A_3_assignsubmission_file/mini.ipynb": ""})
    command("late", record.folder, "--due", "2027-03-01 23:59", "--percent-per-day", 10)
    sheet = (
        "Identifier,Full name,Group,Grade,Last modified (submission)\n"
        'Participant 1,Ann Lee,Team A,,"Tuesday, 2 March 2027, 9:10 PM"\n'
        'Participant 2,Bob Ray,Team A,,"Tuesday, 2 March 2027, 9:10 PM"\n'
        "Participant 3,Cy Young,Team B,,-\n"
    )
    for _ in range(2):
        filled, said = export(sheet)
        assert filled == sheet.replace("Team A,,", "Team A,9.45,")
        assert "NOT EXPORTED" not in said


def test_moodle_in_another_language(record, export):
    marked(record, lms.MOODLE)
    sheet = (
        "ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Zuletzt geändert\n"
        "Teilnehmer/in12;B. Ray;bob@example.org;Abgegeben;;15,00;Montag, 1. März 2027, 21:10\n"
    )
    with pytest.raises(FairlabError, match=r"(?s)Give --column.*Bewertung"):
        export(sheet)
    assert export(sheet, "--column", "Bewertung")[0] == sheet.replace(";;", ";11,5;")


def test_blackboard(record, export):
    marked(record, lms.BLACKBOARD)
    expected = lms.BLACKBOARD_SHEET.replace("Needs Grading", "10.5").replace("8\t", "8\t11.5")
    assert export(lms.BLACKBOARD_SHEET, encoding="utf-16")[0] == expected


def test_brightspace_whose_ids_are_not_those_of_its_files(record, export):
    marked(record, lms.BRIGHTSPACE)
    filled, said = export(lms.BRIGHTSPACE_SHEET)
    assert filled.splitlines()[1:] == ["#007,Lee,Ann,10.5,#", "#35244,Ray-Diaz,Bob,11.5,#"]
    assert "Matched by name alone (2)" in said
    filled, _ = export(lms.BRIGHTSPACE_SHEET, "--column", "Again", "--add-column")
    assert filled.splitlines()[0].endswith(",Again Points Grade,End-of-Line Indicator")
    assert filled.splitlines()[1] == "#007,Lee,Ann,,10.5,#"


def test_the_column_is_found_by_the_units_name(tmp_path):
    (path := tmp_path / "a.csv").write_text("ID,HW 30 (1),Homework 03: vectors (2),Lab 3 (3)\n1")
    assert grade_column(ClassSheet(path), "hw3", None, add=False) == 2


def test_namesakes_are_never_guessed(record, export):
    names = ["1-9 - Wei Li", "2-9 - Wei Li", "3-9 - Ann Lee"]
    marked(record, {f"{name} - Mar 1, 2027 919 PM/a.ipynb": "" for name in names})
    filled, said = export("Name,Username,mini\nWei Li,wli,\nWei Li,wli2,\nAnn Lee,alee,\n")
    assert filled.splitlines()[1:] == ["Wei Li,wli,", "Wei Li,wli2,", "Ann Lee,alee,12.5"]
    assert "Wei Li (1): 10.5\n  Wei Li (2): 11.5" in said


def test_it_waits_for_marks_and_reads_those_just_typed(record, export):
    ann, *_ = lms.take(record, lms.CANVAS)
    with pytest.raises(FairlabError, match=r"(?s)still unmarked.*leeann \(101\): why"):
        export(lms.CANVAS_SHEET)
    type_in(record.folder, {"raybob": {"why": "3"}})
    store_result(record, ann, Result(Status.GRADER_ERROR))
    filled, said = export(lms.CANVAS_SHEET, "--unmarked-as-zero")
    assert filled == lms.CANVAS_SHEET.replace(",1.00,", ",13,")
    assert "grading failed or did not finish (1):\n  leeann (101)" in said


@pytest.mark.parametrize(
    ("sheet", "options", "message"),
    [
        ("Student,ID,HW 1 (1)\nx,101,9\n", [], "does not say which column"),
        ("Student,ID,Mini 1 (1),Mini 2 (2)\nx,101,,\n", [], r"Mini 1 \(1\)\n  Mini 2"),
        (lms.CANVAS_SHEET, ["--column", "Mimi"], "no single column `Mimi`"),
        (lms.CANVAS_SHEET, ["--column", "ID"], "says who a student is"),
        ("Student,ID,mini\nx,5,\n", [], "Is it this class's sheet"),
        ("a,b\n1,2\n", [], "needs a header row"),
        ("PK\x03\x04", [], "CSV UTF-8"),
    ],
)
def test_a_doubtful_sheet_is_refused(record, export, tmp_path, sheet, options, message):
    marked(record, lms.CANVAS)
    with pytest.raises(FairlabError, match=message):
        export(sheet, *options)
    assert not (tmp_path / "filled.csv").exists()


@pytest.mark.parametrize(
    ("files", "names"),
    [
        (lms.CANVAS, ["leeann_101_9001_feedback.html", "raybob_LATE_102_9004_feedback.html"]),
        (
            lms.MOODLE,
            [
                "Ann Lee_11_assignsubmission_file/feedback.html",
                "Bob Ray_12_assignsubmission_file_/feedback.html",
                "Zoë O'Neil_13_assignsubmission_file_feedback.html",
            ],
        ),
        (lms.BLACKBOARD, ["Ann_Lee_a_lee.html", "bray.html"]),
    ],
)
def test_feedback_is_zipped_as_the_lms_takes_it(record, files, names):
    marked(record, files)
    command("feedback", record.folder)
    with zipfile.ZipFile(record.folder / "feedback.zip") as archive:
        assert archive.namelist() == names
        assert "10.5 / 15" in archive.read(names[0]).decode()


def test_a_page_has_the_reasons_and_nothing_of_others_or_of_hidden_inputs(record):
    outcome = result(gap=1, why=f"Mine. {MARKUP}")
    staff = StaffDetail("x", FailedCase("case", "gap(SECRET)", "SECRET", "SECRET"))
    outcome.questions["gap"] = replace(outcome.questions["gap"], staff=staff)
    work = hand_in(record, [person("Ann Lee", "1"), person("Bob Ray", "2")], outcome)
    ticked = frozenset({rubric(record, "why")[0].id})
    save_marks(record, "why", {work: 0}, Mark(True, ticked, comment=f"**Cite** one. {MARKUP}"))
    command("override", record.folder, "2", "--points", 1, "--reason", "SECRET of Bob's")
    command("extend", record.folder, "1", "--days", 1, "--reason", "SECRET illness")
    type_in(record.folder, {"Ann Lee": {"comment": "SECRET note"}})
    command("feedback", record.folder)
    page = (record.folder / "feedback/Ann_Lee_1.html").read_text()
    for text in ("10 / 15", "What makes it a mean?", "Cites a number.", "<strong>Cite", "Mine."):
        assert text in page
    for text in ("SECRET", "Bob", "<script", "The model answer", "https:"):
        assert text not in page


def test_a_groups_page_in_the_zip_has_nothing_of_one_member(record):
    roster = "name,id,group\nAnn Lee,1,A\nBob Ray,2,A\n"
    marked(record, {"A_7_assignsubmission_file/mini.ipynb": ""}, roster)
    command("override", record.folder, "2", "--points", 1, "--reason", "Did not take part")
    command("feedback", record.folder)
    with zipfile.ZipFile(record.folder / "feedback.zip") as archive:
        (page,) = (archive.read(name).decode() for name in archive.namelist())
    assert "10.5 / 15" in page
    assert "take part" not in page
    assert "take part" in (record.folder / "feedback/Bob_Ray_2.html").read_text()


NAMESAKES = "OrgDefinedId,Name,mini\n#001,Wei Li,\n#002,Wei Li,\n#003,Robert Ray,\n#004,Cy Young,\n"


@pytest.fixture
def namesakes(record):
    """A download of which the roster can place nobody."""
    names = ["71-9 - Wei Li", "72-9 - Wei Li", "73-9 - Bob Ray"]
    files = {f"{name} - Mar 1, 2027 919 PM/a.ipynb": "" for name in names}
    for submission in lms.take(record, files, NAMESAKES):
        mark(record, submission, int(get_submission(record, submission).members[0].student_id) - 70)
    assert "upload in the gradebook (3):\n  Bob Ray (73)" in command("gradebook", record.folder)
    return files


def retype_ids(record, ids):
    table = rows(record.folder)
    for row in table:
        row["student_id"] = ids.get(row["student_id"], row["student_id"])
    save(record.folder, table)


def test_nobody_gets_a_zero_while_an_upload_has_no_row(record, namesakes, export):
    filled, said = export(NAMESAKES)
    assert filled == NAMESAKES
    assert "in the gradebook (4):\n  Wei Li (001)\n  Wei Li (002)\n  Robert Ray (003)" in said
    command("drop", record.folder, "71", "72", "73")
    assert export(NAMESAKES)[0] == NAMESAKES.replace(",\n", ",0\n")


def test_a_typed_id_joins_an_upload_to_its_row_of_the_roster(record, namesakes, export):
    retype_ids(record, {"71": "002", "72": "#001", "73": "3"})
    for _ in range(2):
        filled, said = export(NAMESAKES)
        assert [line.split(",")[2] for line in filled.splitlines()[1:]] == ["12", "11", "13", "0"]
        assert "NOT EXPORTED" not in said
        assert len(rows(record.folder)) == 4
        lms.take(record, namesakes, NAMESAKES)


def test_clearing_a_typed_id_parts_the_rows_again(record, namesakes):
    retype_ids(record, {"71": "002"})
    assert "now has their id (1):\n  Wei Li (002)" in command("gradebook", record.folder)
    retype_ids(record, {"002": ""})
    command("gradebook", record.folder)
    assert {"71", "002"} <= {row["student_id"] for row in rows(record.folder)}


def test_joining_loses_no_extension(record, namesakes):
    command("extend", record.folder, "002", "--days", 1)
    retype_ids(record, {"71": "002"})
    with pytest.raises(FairlabError, match=r"Wei Li \(002\) has an override or an extension"):
        command("gradebook", record.folder)


def test_each_grade_that_is_replaced_is_named(record, export):
    marked(record, lms.CANVAS)
    _, said = export("Student,ID,mini\nAnn Lee,101,10.50\nBob Ray,102,7.00\n")
    assert "another grade (1):\n  raybob (102): 7.00 -> 11.5" in said
