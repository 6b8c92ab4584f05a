"""That a total goes to the right row and column of a sheet, or else to none."""

import pytest

from autograder.errors import FairlabError
from autograder.lms.class_sheet import ClassSheet
from autograder.lms.downloads import read_download
from autograder.lms.grade_column import grade_column
from autograder.lms.people import spellings
from tests.autograder.classroom.lms import exported, marked, rostered
from tests.autograder.classroom.sheets import command, type_in
from tests.support.course import write_upload

CANVAS = {"leeann_101_9001_mini.ipynb": "", "raybob_102_9002_mini.ipynb": ""}
CANVAS_SHEET = 'Student,ID,SIS User ID,Section,mini\n"Lee, Ann",101,s1,A,\n'
BRIGHTSPACE = {
    f"{who} - Mar 1, 2027 919 PM/mini.ipynb": "" for who in ("4-9 - Ann Lee", "5-9 - Bob Ray")
}
GRADESCOPE = {
    "submission_metadata.yml": "a: {submitters: [{name: Ann Lee, sid: s1}]}\n"
    "b: {submitters: [{name: Bob Ray, sid: 102}]}"
}
MOODLE = {f"{who}_assignsubmission_file/mini.ipynb": "" for who in ("Ann Lee_4", "Bob Ray_5")}


def last_cells(filled):
    return [line.rpartition(",")[2] for line in filled.splitlines()[1:]]


@pytest.mark.parametrize("roster", ["none", "with the download", "later"])
@pytest.mark.parametrize(
    ("files", "sheet"),
    [
        (CANVAS, CANVAS_SHEET + '"Zed, Zoe",777,102,A,\n'),
        (CANVAS, CANVAS_SHEET + '"Ray, Zoe",777,000102,A,\n'),
        (CANVAS, "name,id,mini\nAnn Lee,7,\nZoe Zed,102,\n"),
        (BRIGHTSPACE, "OrgDefinedId,Name,mini\n#71,Ann Lee,\n#5,Cy Fox,\n"),
        (BRIGHTSPACE, "OrgDefinedId,Name,mini\n#71,Ann Lee,\n#5,Cy Ray,\n"),
        (BRIGHTSPACE, "OrgDefinedId,Name,mini\n#71,Ann Lee,\n#5,,\n"),
        (BRIGHTSPACE, "id,name,mini\n71,Ann Lee,\n5,Cy Fox,\n"),
        (BRIGHTSPACE, "id,name,mini\n71,Ann Lee,\n5,Cy Ray,\n"),
        (GRADESCOPE, CANVAS_SHEET + '"Ray, Zoe",102,s2,A,\n'),
        (MOODLE, "Identifier,Name,mini\nParticipant 4,Ann Lee,\nParticipant 5,Cy Fox,\n"),
        (MOODLE, "Identifier,Name,mini\nParticipant 9,Ann Lee,\nParticipant 5,Cy Fox,\n"),
        (
            MOODLE,
            "Identifier,Name,ID number,mini\nParticipant 4,Ann Lee,,\nParticipant 8,C Ray,5,\n",
        ),
    ],
)
def test_an_id_of_another_kind_gives_nobody_a_grade(record, files, sheet, roster):
    marked(record, files, *[sheet] * (roster == "with the download"))
    if roster == "later":
        rostered(record, sheet)
    filled, said = exported(record, sheet)
    assert last_cells(filled) == ["10.5", ""]
    assert "no row of the sheet matches them (1)" in said


@pytest.mark.parametrize("is_roster", [False, True])
def test_the_same_id_with_another_name_matches_and_is_named(record, is_roster):
    sheet = CANVAS_SHEET + '"Zed, Zoe",102,101,A,\n'
    marked(record, CANVAS)
    before = rostered(record, sheet) if is_roster else ""
    filled, said = exported(record, sheet)
    assert last_cells(filled) == ["10.5", "11.5"]
    named = "raybob (102) is Zed, Zoe (102)" if is_roster else "Zed, Zoe (102) is raybob (102)"
    assert named in before + said


def test_a_typed_id_joins_any_two_names(record):
    sheet = "OrgDefinedId,Name,mini\n#71,Ann Lee,\n#72,Roberto Diaz,\n#5,Cy Fox,\n"
    marked(record, BRIGHTSPACE, sheet)
    command("gradebook", record.folder)
    type_in(record.folder, {"Bob Ray": {"student_id": "72"}})
    assert last_cells(exported(record, sheet)[0]) == ["10.5", "11.5", "0"]


@pytest.mark.parametrize("is_roster", [False, True])
def test_a_typed_email_joins_a_moodle_student_with_a_new_name(record, is_roster):
    sheet = "Identifier,Name,Email,mini\nParticipant 4,Ann Lee,a@x,\nParticipant 5,Cy Fox,c@x,\n"
    marked(record, MOODLE, *[sheet] * is_roster)
    command("gradebook", record.folder)
    type_in(record.folder, {"Bob Ray": {"email": "c@x"}})
    assert last_cells(exported(record, sheet)[0]) == ["10.5", "11.5"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Søren Łukasz", "Lukasz, Soren"),
        ("Søren Müller", "Soeren Mueller"),
        ("Đặng Yıldız", "Dang Yildiz"),  # noqa: RUF001
        ("Þóra Sæther-Weiß", "Thora Saether Weiss"),
    ],
)
def test_a_name_matches_its_plain_spelling(one, other):
    assert spellings(one) & spellings(other)


@pytest.mark.parametrize("others", [{}, {"foxcy_103_9103_mini.ipynb": ""}])
@pytest.mark.parametrize(
    ("name", "original", "page"),
    [
        ("team_2_105_9006_mini.ipynb", "mini.ipynb", "team2"),
        ("team_2_LATE_105_9006_1_mini.ipynb", "1_mini.ipynb", "team2_LATE"),
        ("lab_2_team_11_b_105_9006_mini.ipynb", "mini.ipynb", "lab2_team11_b"),
        ("team_1_2_105_9006_2027_03_mini.ipynb", "2027_03_mini.ipynb", "team12"),
        ("7_105_9006_mini.ipynb", "mini.ipynb", "group7"),
        ("class_2027_105_9006_mini.ipynb", "mini.ipynb", "class2027"),
        ("leeann_105_9006_20270301_mini.ipynb", "20270301_mini.ipynb", "leeann"),
    ],
)
def test_numbers_in_a_canvas_name(tmp_path, others, name, original, page):
    folder = write_upload(tmp_path / "in", {name: ""} | others)
    entries = read_download(folder, "mini", tmp_path).entries
    (entry,) = (entry for entry in entries if entry.people[0].student_id == "105")
    assert [path.name for path in entry.path.iterdir()] == [original]
    assert entry.feedback_path == f"{page}_105_9006_feedback.html"


def column(tmp_path, titles, cells, wanted=None, add=False):
    header = ",".join(f"{title} ({number})" for number, title in enumerate(titles))
    (path := tmp_path / "a.csv").write_text(f"ID,{header}\n1,{cells}\n")
    listed = ClassSheet(path)
    index = grade_column(listed, "lab5", wanted, add, "Lab 5: does debiasing work?")
    return listed.sheet.header[index].partition(" (")[0]


@pytest.mark.parametrize(
    "title", ["Lab 05", "Lab Five", "Does debiasing work?", "LAB5 - Does Debiasing Work"]
)
@pytest.mark.parametrize("other", ["Lab 5 reading quiz", "Lab 5.2", "Pre-Lab 5"])
@pytest.mark.parametrize("cells", ["95,", ",95"])
def test_the_units_own_title_comes_first(tmp_path, title, other, cells):
    assert column(tmp_path, [other, title], cells) == title


@pytest.mark.parametrize("title", ["Lab 5 reading quiz", "Lab 5.2", "Pre-Lab 5 quiz"])
@pytest.mark.parametrize("cell", ["9", "0", "complete"])
def test_a_loose_match_that_has_grades_is_not_filled(tmp_path, title, cell):
    for wanted in (None, "Lab 5"):
        with pytest.raises(FairlabError, match="Give --column"):
            column(tmp_path, [title], cell, wanted)
    assert column(tmp_path, [title], cell, title) == title
    assert column(tmp_path, [title], cell, add=True) == "lab5"


@pytest.mark.parametrize(
    ("cell", "now", "words"),
    [
        ("Excused", "Excused", "Left as excused (1)"),
        ("N/A", "N/A", "leeann (101): N/A, in place of 10.5"),
        ("entschuldigt", "entschuldigt", "their cell has text"),
        ("85%", "10.5", "leeann (101): 85% -> 10.5"),
        ("-", "10.5", "1 total"),
    ],
)
def test_text_in_a_cell_is_kept_or_named(record, cell, now, words):
    marked(record, CANVAS)
    filled, said = exported(record, f"ID,mini\n101,{cell}\n")
    assert (last_cells(filled), words in said) == ([now], True)
