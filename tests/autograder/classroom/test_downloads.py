"""Each LMS's download, and the rosters that go with it."""

from datetime import datetime, timedelta

import pytest

from autograder.errors import FairlabError
from autograder.gradebook.late import change_late_policy
from autograder.gradebook.submissions import attempts
from autograder.gradebook.totals import standings
from autograder.lms.downloads import read_download
from autograder.lms.entries import EARLIER_WORK
from tests.autograder.classroom import lms
from tests.autograder.classroom.made_up import mark
from tests.support.course import write_upload
from tests.support.notebooks import zipped


@pytest.fixture(params=["folder", "zip", "zipped folder"])
def read(request, tmp_path):
    def entries_by_id(files):
        if request.param == "folder":
            path = write_upload(tmp_path / "download", files)
        else:
            wrapper = "submissions/" * (request.param == "zipped folder")
            files = {wrapper + name: text for name, text in files.items()} | {"__MACOSX/._a": ""}
            (path := tmp_path / "download.zip").write_bytes(zipped(files))
        entries = read_download(path, "mini", tmp_path).entries
        return {entry.people[0].student_id or entry.key: entry for entry in entries}

    return entries_by_id


def files(entry):
    paths = (path for path in entry.path.rglob("*") if path.is_file())
    return {path.relative_to(entry.path).as_posix(): path.read_text() for path in paths}


def people(record):
    return [(s.student.name, s.student.student_id, s.total) for s in standings(record)]


def test_canvas(read):
    ann, bob, cy = read(lms.CANVAS).values()
    assert files(ann) == {
        "mini.ipynb": "ann", "helpers.py": "new", "plot.png": "", "plot-1.png": "",
    }  # fmt: skip
    assert (ann.key, ann.tagged_late, bob.tagged_late) == ("leeann_101", False, True)
    assert files(bob) == {"mini_2027_03.ipynb": "bob"}
    assert (cy.people[0].student_id, cy.path) == ("103", None)


def test_anonymous_canvas(read):
    found = read({"LATE_anon_k3Xz9_5_mini.ipynb": "", "anon_102_6_mini.ipynb": ""})
    assert {key: entry.tagged_late for key, entry in found.items()} == {"k3Xz9": True, "102": False}


def test_moodle(read):
    found = read(lms.MOODLE)
    assert {key: entry.people[0].name for key, entry in found.items()} == {
        "11": "Ann Lee", "12": "Bob Ray", "13": "Zoë O'Neil",
    }  # fmt: skip
    assert files(found["11"]) == {"mini.ipynb": "ann", "code/helpers.py": ""}
    assert files(found["12"]) == {"mini.ipynb": "bob"}
    assert files(found["13"]) == {"my_mini.ipynb": "zoe"}


def test_blackboard(read):
    found = read(lms.BLACKBOARD)
    ann, bob = found["a_lee"], found["bray"]
    assert (ann.people[0].name, ann.submitted) == ("Ann Lee", datetime(2027, 3, 2, 9, 0, 5))
    assert files(ann) == {"mini (1).ipynb": "%run 'my helpers.py'", "my helpers.py": "first"}
    assert ann.concerns == ("Its files come from 2 attempts.", EARLIER_WORK)
    assert (files(bob), bob.submitted.day) == ({"mini.ipynb": "bob"}, 1)
    assert "an earlier one was graded" in bob.concerns[0]


def test_blackboard_usernames_with_underscores_and_no_receipts(read):
    names = [f"Lab_1_{user}_attempt_2027-03-01-10-00-00_a.ipynb" for user in ("a_lee", "b_lee")]
    assert list(read(dict.fromkeys(names, ""))) == ["a_lee", "b_lee"]


def test_brightspace(read):
    found = read(lms.BRIGHTSPACE)
    assert list(found) == ["35244", "35245"]
    ann, bob = found.values()
    assert (files(ann), ann.submitted) == ({"mini.ipynb": "second"}, datetime(2027, 3, 10, 0, 5))
    assert (bob.people[0].name, files(bob)) == ("Bob Ray-Diaz", {"a - b.ipynb": "bob"})
    assert bob.submitted == datetime(2027, 3, 1, 21, 19)


def test_gradescope(read):
    found = read(lms.GRADESCOPE)
    assert [(p.name, p.student_id) for p in found["007"].people] == [
        ("Ann Lee", "007"), ("Bob Ray", ""),
    ]  # fmt: skip
    assert found["007"].submitted.isoformat() == "2027-03-02T02:52:07.938335+00:00"
    assert [(a.label, a.score) for a in found["007"].other_attempts] == [("submission_7", 3.5)]
    assert found["submission_2"].path is None


def test_names_that_only_look_like_canvas_are_a_plain_folder(read):
    found = read({"ann_2027_10_mini.ipynb": "", "bob_2027_10_mini.ipynb": "", "report.html/a": ""})
    assert list(found) == ["ann_2027_10_mini", "bob_2027_10_mini", "report.html_"]


def test_a_file_added_to_a_download_is_graded_and_flagged(read):
    assert "owner is not known" in read(lms.CANVAS | {"dee.ipynb": ""})["dee"].concerns[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [("a: [1", "cannot be read"), ("- a", "does not list"), ("a: " + "[" * 200, "nesting")],
)
def test_damaged_metadata_is_named(tmp_path, text, message):
    folder = write_upload(tmp_path / "export", {"submission_metadata.yml": text, "a/b": ""})
    with pytest.raises(FairlabError, match=message):
        read_download(folder, "mini", tmp_path)


def test_a_roster_adds_names_times_and_those_who_handed_in_nothing(record):
    lms.take(record, lms.MOODLE, lms.MOODLE_SHEET)
    change_late_policy(record, due=datetime(2027, 3, 1, 23, 59), percent_per_day=10)
    expected = [("Ann Lee", "11", 10), ("Bob Ray", "12", 8), ("Dee Park", "14", 0)]
    assert people(record)[:3] == expected
    lms.take(record, lms.MOODLE)
    assert people(record)[:3] == expected
    lms.take(record, {"Bob Ray_12_assignsubmission_file/mini.ipynb": "later"})
    assert standings(record)[1].lateness.days is None
    assert len(people(record)) == 4


@pytest.mark.parametrize("roster_first", [False, True])
def test_students_with_no_id_in_common_are_joined_by_name(record, roster_first):
    ann = {name: text for name, text in lms.BRIGHTSPACE.items() if "Ann" in name}
    lms.take(record, ann, *[lms.BRIGHTSPACE_SHEET] * roster_first)
    lms.take(record, lms.BRIGHTSPACE, *[lms.BRIGHTSPACE_SHEET] * (not roster_first))
    assert people(record) == [("Ann Lee", "35244", 10), ("Bob Ray-Diaz", "35245", 10)]


@pytest.mark.parametrize("roster_first", [False, True])
@pytest.mark.parametrize(
    "upload", ["teama_2_5_mini.ipynb", "Team A_3_assignsubmission_file/mini.ipynb"]
)
def test_a_group_gets_its_members_from_the_roster(record, roster_first, upload):
    roster = "name,id,group\nAnn Lee,1,Team A\nBob Ray,2,Team A\nCy Young,3,Team B\n"
    (work,) = lms.take(record, {upload: ""}, *[roster] * roster_first)
    mark(record, work, 4)
    for rosters in ([roster], []):
        lms.take(record, {upload: ""}, *rosters)
        assert people(record) == [("Ann Lee", "1", 14), ("Bob Ray", "2", 14), ("Cy Young", "3", 0)]


@pytest.mark.parametrize("name", ["007", "Ann@example.org"])
def test_work_sent_by_email_replaces_that_of_the_students_group(record, name):
    lms.take(record, lms.GRADESCOPE)
    lms.take(record, {f"{name}.ipynb": "corrected"}, gap=0)
    assert people(record) == [("Ann Lee", "007", 6), ("Bob Ray", "", 6), ("Cy Young", "", 10)]


def test_namesakes_and_shared_ids_stay_apart(record):
    def export(*submitters):
        listed = (
            f"s{email}: {{':submitters': [{{':name': {name}, ':sid': '0', ':email': {email}@x}}]}}"
            for name, email in submitters
        )
        return {"submission_metadata.yml": "\n".join(listed)}

    lms.take(record, export(("Wei Li", "a"), ("Ann Lee", "b")))
    lms.take(record, export(("Bob Ray", "c")))
    lms.take(record, export(("Wei Li", "a"), ("Wei Li", "d"), ("Ann Lee", "b")))
    assert [s.student.email for s in standings(record)] == ["b@x", "c@x", "a@x", "d@x"]


def test_gradescopes_grades_give_the_lateness_and_the_attempts_are_kept(record):
    sheet = "Name,SID,Email,Lateness (H:M:S)\nAnn Lee,7,ann@example.org,26:00:00\n"
    work, _ = lms.take(record, lms.GRADESCOPE, sheet)
    assert standings(record)[0].lateness.time == timedelta(hours=26)
    assert [attempt.score for attempt in attempts(record, work)] == [3.5, 10]


def test_a_roster_as_a_spreadsheet_leaves_it(record):
    roster = (
        "Spring roster\n\nE-mail;Student ID;Surname;First name;Group;Role\n"
        "ann@example.org;101.0;Lee;Ann;N/A;Student\n;1,23E+16;Park;Dee;N/A;\n"
        "ta@example.org;5;Assistant;Teaching;;TA\n;Total;;;;\n"
    )
    lms.take(record, {"leeann_101_5_mini.ipynb": ""}, roster)
    assert people(record) == [("Ann Lee", "101", 10), ("Dee Park", "", 0)]


def test_a_roster_with_a_doubtful_date_is_refused(record):
    with pytest.raises(FairlabError, match=r"row 2: `01/02/2027 10:00` is refused"):
        lms.take(record, lms.CANVAS, "id,submitted\n101,01/02/2027 10:00")
