"""`fairlab export` and `fairlab feedback`: what goes back to the LMS, and what stops it.

The downloads and sheets are read for real. Their results are made up, so nothing is graded.
"""

import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from autograder.errors import FairlabError
from autograder.gradebook import create_record
from autograder.gradebook.downloads import take_download
from autograder.gradebook.results import keep_earlier_points, store_result
from autograder.gradebook.rosters import take_hand_ins, take_students
from autograder.gradebook.rubric import rubric
from autograder.gradebook.unit import set_course_calendar, set_outline
from autograder.lms.download import read_download
from autograder.lms.roster import read_roster
from autograder.runner.result import FailedCase, StaffDetail
from autograder.runner.upload import upload_digest
from tests.autograder.lms import samples
from tests.autograder.lms.samples import INPUTS
from tests.support.class_folder import by, command, type_in
from tests.support.course import write_upload
from tests.support.made_up import OUTLINE, REFUSED, hand_in, mark, person, result
from tests.support.notebooks import zipped

MARKUP = "<script>alert(1)</script>"
LAB6 = replace(OUTLINE, unit="lab6", title="Lab 6: auditing")
CANVAS = {"leeann_101_9001_mini-upload.zip": "", "raybob_102_9002_mini.ipynb": "bob"}
MOODLE = {f"{who}_assignsubmission_file/mini.ipynb": who for who in ("Ann Lee_1", "Bob Ray_2")}
WORKSHEET = """\
Identifier,Full name,Status,Group,Last modified (submission),Grade
Participant 1,Ann Lee,Submitted for grading,Tuesday,"Monday, 1 March 2027, 8:00 PM",
Participant 2,Bob Ray,Submitted for grading,Friday,"Wednesday, 3 March 2027, 8:00 PM",
Participant 3,Cy Fox,No submission,Friday,-,
"""
EXTENDED = "grading - Extension granted until: 5 March 2027 9:00 PM"


class Class:
    """A class folder. Its first upload comes to 10.5 of 15, its second to 11.5, and so on."""

    def __init__(self, record):
        self.record, self.folder = record, record.folder
        self.out = self.folder.with_name("import.csv")

    def take(self, download, *sheets, outline=OUTLINE):
        with tempfile.TemporaryDirectory() as scratch:
            if isinstance(download, dict):
                download = write_upload(Path(scratch, "in"), download)
            rosters = [read_roster(self.saved(sheet), outline.unit) for sheet in sheets]
            set_outline(self.record, outline)
            take_students(self.record, rosters)
            taken = take_download(
                self.record, read_download(download, Path(scratch)), upload_digest
            )
        take_hand_ins(self.record, rosters)
        for place, attempts in enumerate(taken.values()):
            for attempt in attempts:
                store_result(self.record, attempt, result(outline=outline))
                mark(self.record, attempt, place + 0.5)

    def saved(self, sheet):
        if isinstance(sheet, Path):
            return sheet
        (path := self.folder.with_name("sheet.csv")).write_text(sheet)
        return path

    def run(self, name, *arguments):
        return command(name, self.folder, *arguments)

    def set_due(self, due="2027-03-01 23:59"):
        self.run("late", "--due", due, "--percent-per-day", 10)

    def export(self, sheet, *options):
        """The lines below the header. The record must be as it was."""
        before = (self.folder / "class.sqlite").read_bytes()
        try:
            self.said = self.run(
                "export", "--sheet", self.saved(sheet), "--out", self.out, *options
            )
        finally:
            assert (self.folder / "class.sqlite").read_bytes() == before
        return self.out.read_text().splitlines()[1:]

    def last_cells(self, sheet, *options):
        return [line.rpartition(",")[2] for line in self.export(sheet, *options)]

    def feedback(self, *options):
        """The zip's files, by name."""
        self.said = self.run("feedback", *options)
        with zipfile.ZipFile(self.folder / "feedback.zip") as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    def page(self, name):
        return (self.folder / f"feedback/{name}.html").read_text()


@pytest.fixture
def graded(tmp_path):
    with create_record(tmp_path / "graded", "ta") as record:
        record.run("PRAGMA synchronous = OFF")
        set_course_calendar(record, "America/New_York", 0)
        yield Class(record)


def test_last_weeks_canvas_sheet_changes_only_this_units_final_totals(graded):
    graded.take(CANVAS | {"youngcy_103_9003_mini.ipynb": "cy"})
    graded.run("hold", "102", "--reason", "An inquiry")
    assert graded.export(samples.CANVAS_SHEET) == [
        ",,,,,Manual Posting",
        "    Points Possible,,,,,15.00",
        '"Lee, Ann",101,007,alee,A,10.5',
        '"Young, Cy",103,009,cyoung,B,EX',
    ]
    assert all(text in graded.said for text in ("raybob", "fairlab release", "Park, Dee"))


def test_the_sheets_encoding_delimiter_and_decimal_sign_stay(graded):
    graded.take(samples.BLACKBOARD)
    sheet = samples.BLACKBOARD_SHEET.replace("008\t", "008\t1,25")
    (path := graded.saved("")).write_text(sheet, encoding="utf-16")
    graded.said = graded.run("export", "--sheet", path, "--out", graded.out, "--column", "Lab 1")
    expected = sheet.replace("Needs Grading", "10,5").replace("1,25", "11,5")
    assert graded.out.read_text("utf-16") == expected
    assert "1,25 -> 11.5" in graded.said


def test_namesakes_are_never_guessed_and_staff_settle_them(graded):
    names = ["71-9 - Wei Li", "72-9 - Wei Li", "73-9 - Ann Lee"]
    sheet = "OrgDefinedId,Name,mini\n#001,Wei Li,\n#002,Wei Li,\n#003,Ann Lee,\n"
    graded.take({f"{name} - Mar 1, 2027 919 PM/a.ipynb": name for name in names}, sheet)
    assert graded.export(sheet) == ["#003,Ann Lee,12.5"]
    graded.run("match", "71", "002")
    graded.run("match", "72", "001")
    assert graded.last_cells(sheet) == ["11.5", "10.5", "12.5"]


def test_a_typed_id_joins_any_two_names(graded):
    sheet = "OrgDefinedId,Name,mini\n#71,Ann Lee,\n#72,Roberto Diaz,\n#35245,Cy Fox,\n"
    graded.take(samples.BRIGHTSPACE)
    assert graded.export(sheet) == ["#71,Ann Lee,10.5"]
    graded.run("gradebook")
    type_in(graded.folder, {"Bob": {"student_id": "#72"}})
    graded.run("gradebook")
    assert graded.last_cells(sheet) == ["10.5", "11.5"]


def test_it_waits_for_marks_and_for_unread_edits(graded):
    hand_in(graded.record, person("Ann Lee"))
    sheet = "email,mini\nann@example.org,\n"
    with pytest.raises(FairlabError, match="--unmarked-as-zero"):
        graded.export(sheet)
    assert graded.last_cells(sheet, "--unmarked-as-zero") == ["10"]
    graded.run("gradebook")
    type_in(graded.folder, {"Ann": {"why": "3"}})
    for stopped in (lambda: graded.export(sheet), graded.feedback, graded.set_due):
        with pytest.raises(FairlabError, match="fairlab gradebook"):
            stopped()
    assert "why blank -> 3" in graded.run("gradebook")
    assert graded.last_cells(sheet) == ["13"]
    type_in(graded.folder, {"Ann": {"why": "4"}})
    with pytest.raises(FairlabError, match="--overwrite"):
        graded.run("gradebook")
    graded.run("gradebook", "--overwrite")
    assert graded.last_cells(sheet) == ["14"]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("grading,Friday", f"{EXTENDED},Friday", ["10.5", "11.5", "0"]),
        ("Monday, 1 March", "Thursday, 4 March", ["9.2", "0"]),
        ("No submission,Friday,-", "Submitted for grading,Friday,-", ["10.5", "9.2"]),
        ("Tuesday", "Friday", ["10.5", "9.2", "0"]),
    ],
)
def test_a_sheet_with_news_stops_until_the_record_has_them(graded, old, new, expected):
    graded.take(MOODLE, WORKSHEET)
    graded.set_due()
    assert graded.last_cells(WORKSHEET) == ["10.5", "9.2", "0"]
    fresh = WORKSHEET.replace(old, new)
    with pytest.raises(FairlabError, match=r"fairlab gradebook \S+ --roster"):
        graded.export(fresh)
    graded.run("gradebook", "--roster", graded.saved(fresh))
    assert graded.last_cells(fresh) == expected


def test_a_later_worksheet_withdraws_an_extension(graded):
    graded.take(MOODLE, WORKSHEET.replace("grading,Friday", f"{EXTENDED},Friday"))
    graded.set_due()
    graded.run("gradebook", "--roster", graded.saved(WORKSHEET))
    assert graded.last_cells(WORKSHEET) == ["10.5", "9.2", "0"]


def test_a_later_roster_names_whom_it_lacks(graded):
    graded.take(MOODLE, WORKSHEET)
    shorter = graded.saved(WORKSHEET.partition("Participant 3")[0])
    assert "Cy Fox" in graded.run("gradebook", "--roster", shorter)


def test_moodles_due_date_is_the_students_own(graded):
    sheet = INPUTS / "moodle-due-date/worksheet.csv"
    graded.take(sheet.with_name("download"), outline=LAB6)
    graded.set_due()
    graded.run("gradebook", "--roster", sheet)
    assert by("name", graded.folder)["Ann Lee"]["total"] == "10.5"


def test_work_that_the_lms_has_is_never_a_zero(graded):
    folder = INPUTS / "handed-in-gets-zero"
    graded.take(folder / "download", folder / "worksheet.csv", outline=LAB6)
    assert graded.export(folder / "totals.csv") == ["Ann,Lee,901,ann@example.org,10.5"]
    assert len(graded.export(folder / "worksheet.csv", "--scale")) == len(graded.feedback()) == 1
    graded.run("gradebook")
    assert [row["total"] for row in by("name", graded.folder).values()] == ["10.5", "", ""]


@pytest.mark.parametrize("download", ["download", "blackboard"])
def test_the_end_of_summer_time_costs_nothing(graded, download):
    graded.take(INPUTS / "summer-time" / download, outline=LAB6)
    graded.set_due("2027-11-06 20:00")
    graded.run("extend", "bob", "--days", 7)
    assert graded.last_cells("name,lab6\nann,\nbob,\n") == ["9.45", "11.5"]


def test_gradescopes_sheet_of_the_course_gives_the_lateness(graded):
    sheet = INPUTS / "gradescope-course-csv/grades.csv"
    graded.take(sheet.with_name("download"), sheet, outline=LAB6)
    graded.run("late", "--percent-per-day", 10)
    assert graded.last_cells("SID,lab6\n100,\n") == ["8.4"]


def test_another_maximum_stops_it_unless_it_scales(graded):
    folder = INPUTS / "moodle-columns"
    graded.take(folder / "download", outline=LAB6)
    assert graded.export(folder / "totals.csv") == ["Ann,Lee,ann@example.org,10.5"]
    for sheet, options, cell in [
        ("worksheet.csv", [], ",70,"),
        ("german.csv", ["--column", "Bewertung"], ',"3,5",'),
    ]:
        with pytest.raises(FairlabError, match="--scale"):
            graded.export(folder / sheet, *options)
        assert cell in graded.export(folder / sheet, *options, "--scale")[0]


def test_a_total_kept_from_another_maximum_is_not_scaled(graded):
    graded.take(CANVAS)
    fewer = OUTLINE.questions | {"gap": replace(OUTLINE.questions["gap"], points=1)}
    set_outline(graded.record, replace(OUTLINE, questions=fewer))
    keep_earlier_points(graded.record)
    sheet = "Student,ID,Section,mini (1)\n    Points Possible,,,{}\nAnn Lee,101,A,\n"
    with pytest.raises(FairlabError, match="--never-lower"):
        graded.export(sheet.format(15), "--scale")
    assert graded.last_cells(sheet.format(graded.record.outline.maximum))[-1] == "10.5"


def test_a_student_and_staff_read_why_a_resubmission_was_refused(graded):
    ann = person("Ann Lee", "1")
    mark(graded.record, hand_in(graded.record, ann), 1)
    hand_in(graded.record, ann, REFUSED)
    graded.feedback()
    cause = "It is a PDF."
    assert cause in graded.page("Ann_Lee_1") and cause in graded.run("show", "1")


def test_another_classs_sheet_is_refused(graded):
    graded.take(CANVAS)
    with pytest.raises(FairlabError, match="this class's sheet"):
        graded.export("Student,ID,mini\nZoe Zed,5,\n")
    assert not graded.out.exists()


@pytest.mark.parametrize(
    ("name", "out"),
    [
        *(
            ("export", f"graded/{name}")
            for name in ("class.sqlite", "gradebook.csv", "backups/a.csv")
        ),
        *(("export", name) for name in ("download.zip", "download/a.csv", "copy.csv", "sheet.csv")),
        *(("feedback", name) for name in ("graded", "graded/gradebook.csv", "download", "zipped")),
    ],
)
def test_out_never_lands_on_a_record_a_gradebook_or_a_download(graded, tmp_path, name, out):
    graded.take(write_upload(tmp_path / "download", CANVAS))
    graded.run("gradebook")
    sheet = ["--sheet", graded.saved(samples.CANVAS_SHEET)] if name == "export" else []
    copies = {"copy.csv": (graded.folder / "gradebook.csv").read_bytes()}
    write_upload(tmp_path, copies | dict.fromkeys(["download.zip", "zipped.zip"], zipped(CANVAS)))

    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    before = files()
    with pytest.raises(FairlabError, match="Give --out another name"):
        graded.run(name, *sheet, "--out", tmp_path / out)
    assert files() == before


def test_canvas_feedback_has_the_type_of_each_upload_and_leaves_out_the_held(graded):
    graded.take(CANVAS)
    files = graded.feedback()
    assert list(files) == ["leeann_101_9001_feedback.zip", "raybob_102_9002_feedback.ipynb"]
    assert [content[:2] for content in files.values()] == [b"PK", b'{"']
    graded.run("hold", "102", "--reason", "An inquiry")
    assert list(graded.feedback()) == ["leeann_101_9001_feedback.zip"]
    assert [path.name for path in (graded.folder / "feedback").iterdir()] == ["leeann_101.html"]
    assert "raybob" in graded.said


def test_a_page_has_the_reasons_and_nothing_of_others_or_of_hidden_inputs(graded):
    outcome = result(gap=1, why=f"Mine. {MARKUP}")
    staff = StaffDetail("x", FailedCase("case", "gap(SECRET)", "SECRET", "SECRET"))
    outcome.questions["gap"] = replace(outcome.questions["gap"], staff=staff)
    work = hand_in(graded.record, [person("Ann Lee", "1"), person("Bob Ray", "2")], outcome)
    ticked = frozenset({rubric(graded.record, "why")[0].id})
    mark(graded.record, work, 0, items=ticked, comment=f"Cite one. {MARKUP}")
    graded.run("override", "2", "--points", 1, "--reason", "SECRET of Bob's")
    graded.run("extend", "1", "--days", 1, "--reason", "SECRET illness")
    graded.run("adjust", "1", "--points", 2, "--reason", "Found a bug")
    type_in(graded.folder, {"Ann": {"comment": "SECRET note"}})
    graded.run("gradebook")
    graded.feedback()
    page = graded.page("Ann_Lee_1")
    for text in ("12 / 15", "it a mean?", "Cites a number.", "Cite one", "Mine.", "Found a bug"):
        assert text in page
    for text in ("SECRET", "Bob", "<script", "The model answer", "https:"):
        assert text not in page


def test_a_student_reads_why_points_are_missing(graded):
    ann, bob, _ = (hand_in(graded.record, person(name, name)) for name in ("Ann", "Bob", "Cy"))
    mark(graded.record, ann, 5, comment="See me.")
    mark(graded.record, bob, 2)
    graded.run("override", "Ann", "--question", "why", "--points", 1, "--reason", "Not your own")
    graded.feedback("--unmarked-as-zero")
    assert "See me." in graded.page("Ann") and "Not your own" in graded.page("Ann")
    assert "Names a cause." in graded.page("Bob")
    assert ["no mark" in graded.page(name) for name in ("Bob", "Cy")] == [False, True]


def test_a_groups_page_in_the_zip_has_nothing_of_one_member(graded):
    roster = "name,id,group\nAnn Lee,1,A\nBob Ray,2,A\n"
    graded.take({"A_7_assignsubmission_file/mini.ipynb": ""}, roster)
    graded.run("override", "1", "--points", 1, "--reason", "Did not take part")
    graded.run("adjust", "1", "--points", 2, "--reason", "Found a bug")
    (page,) = graded.feedback().values()
    assert b"10.5 / 15" in page
    assert b"take part" not in page and b"a bug" not in page
    assert "take part" in graded.page("Ann_Lee_1")
    graded.run("hold", "2", "--reason", "An inquiry")
    assert graded.feedback() == {}
