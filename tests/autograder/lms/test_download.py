"""Each LMS's download gives every attempt of every student, in the LMS's own order."""

import io
import zipfile
from datetime import datetime

import nbformat
import pytest

from autograder.errors import FairlabError
from autograder.lms.download import read_download
from autograder.lms.systems import SYSTEMS
from tests.autograder.lms import samples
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
        entries = read_download(path, tmp_path).entries
        return {entry.people[0].student_id or entry.key: entry for entry in entries}

    return entries_by_id


def files(attempt):
    paths = (path for path in attempt.path.rglob("*") if path.is_file())
    return {path.relative_to(attempt.path).as_posix(): path.read_text() for path in paths}


def test_canvas(read):
    found = read(samples.CANVAS)
    assert [entry.key for entry in found.values()] == ["leeann_101", "raybob_102", "youngcy_103"]
    (ann,), (bob,), (cy,) = (entry.attempts for entry in found.values())
    assert files(ann) == {
        "mini.ipynb": "ann", "helpers.py": "new", "plot.png": "", "plot-1.png": "",
    }  # fmt: skip
    assert (ann.serial, ann.tagged_late, bob.tagged_late) == (10004, False, True)
    assert files(bob) == {"mini_2027_03.ipynb": "bob"}
    assert cy.path is None
    assert [ann.feedback_path, cy.feedback_path] == ["leeann_101_10003_feedback.ipynb", ""]


def test_anonymous_canvas(read):
    found = read({"LATE_anon_k3Xz9_5_mini.ipynb": "", "anon_102_6_mini.ipynb": ""})
    late = {key: entry.attempts[0].tagged_late for key, entry in found.items()}
    assert late == {"k3Xz9": True, "102": False}


def test_canvas_names_with_vowel_signs(read):
    found = read({"शर्माप्रिया_101_9001_a.zip": "", "ใจดีสมศักดิ์_LATE_102_9002_a.zip": ""})
    assert {key: e.people[0].name for key, e in found.items()} == {
        "101": "शर्माप्रिया", "102": "ใจดีสมศักดิ์",
    }  # fmt: skip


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
    entries = read_download(write_upload(tmp_path / "in", {name: ""} | others), tmp_path).entries
    ((attempt,),) = (entry.attempts for entry in entries if entry.people[0].student_id == "105")
    assert list(files(attempt)) == [original]
    assert attempt.feedback_path == f"{page}_105_9006_feedback.ipynb"


def test_canvas_feedback_opens_as_the_type_of_the_upload():
    page = "<title>T</title><style>p {}</style><p>1 &lt; 2</p>\n<p>Good</p>"

    def content(ending):
        return SYSTEMS["canvas"].feedback_file(f"leeann_101_9001_feedback{ending}", page)

    assert zipfile.ZipFile(io.BytesIO(content(".zip"))).read("feedback.html").decode() == page
    notebook = nbformat.reads(content(".ipynb").decode(), 4)
    nbformat.validate(notebook)
    assert notebook.cells[0].outputs[0].data["text/html"] == page
    assert content(".py").split() == [b"#", b"1", b"<", b"2", b"#", b"#", b"Good"]


def test_moodle(read):
    found = read(samples.MOODLE)
    assert {key: entry.people[0].name for key, entry in found.items()} == {
        "11": "Ann Lee", "12": "Bob Ray", "13": "Zoë O'Neil",
    }  # fmt: skip
    (ann,), (bob,), (zoe,) = (entry.attempts for entry in found.values())
    assert files(ann) == {"mini.ipynb": "ann", "code/helpers.py": ""}
    assert (files(bob), files(zoe)) == ({"mini.ipynb": "bob"}, {"my_mini.ipynb": "zoe"})
    assert [attempt.feedback_path for attempt in (ann, bob, zoe)] == [
        "Ann Lee_11_assignsubmission_file/feedback.html",
        "Bob Ray_12_assignsubmission_file_/feedback.html",
        "Zoë O'Neil_13_assignsubmission_file_feedback.html",
    ]


def test_blackboard_keeps_each_attempts_files_apart(read):
    found = read(samples.BLACKBOARD)
    ann, bob = found["a_lee"], found["bray"]
    assert ann.people[0].name == "Ann Lee"
    assert [(attempt.submitted, files(attempt)) for attempt in ann.attempts] == [
        (datetime(2027, 3, 1, 20), {"mini.ipynb": "first", "my helpers.py": "first"}),
        (datetime(2027, 3, 2, 9, 0, 5), {"mini (1).ipynb": "%run 'my helpers.py'"}),
    ]
    assert list(map(files, bob.attempts)) == [{"mini.ipynb": "bob"}, {"notes.pdf": ""}]


def test_blackboard_usernames_with_underscores_and_no_receipts(read):
    names = [f"Lab_1_{user}_attempt_2027-03-01-10-00-00_a.ipynb" for user in ("a_lee", "b_lee")]
    assert list(read(dict.fromkeys(names, ""))) == ["a_lee", "b_lee"]


def test_blackboard_in_dutch(tmp_path):
    download = read_download(samples.INPUTS / "blackboard-translated/download", tmp_path)
    assert [(e.people[0].label, list(files(*e.attempts))) for e in download.entries] == [
        ("Ann Lee (alee)", ["lab6.ipynb"]), ("Bob Ray (bray)", ["lab6.ipynb"]),
    ]  # fmt: skip


def test_brightspace_orders_by_time_and_not_by_name(read):
    ann, bob = read(samples.BRIGHTSPACE).values()
    assert [(attempt.submitted, files(attempt)) for attempt in ann.attempts] == [
        (datetime(2027, 3, 9, 23, 47), {"mini.ipynb": "first"}),
        (datetime(2027, 3, 10, 0, 5), {"mini.ipynb": "second"}),
    ]
    assert bob.people[0].label == "Bob Ray-Diaz (35245)"
    assert files(*bob.attempts) == {"a - b.ipynb": "bob"}
    assert [ann.attempts[1].feedback_path, bob.attempts[0].feedback_path] == [
        "35244-46138 - Ann Lee - Mar 10, 2027 12:05 AM/feedback.html",
        "35245-46138 - Bob Ray-Diaz - Mar 1, 2027 919 PM - feedback.html",
    ]


def test_attempts_whose_order_is_unknown_are_refused(tmp_path):
    names = [f"5-9 - Ann Lee - {day} 2027 2119/a.ipynb" for day in ("9 févr.", "1 mars")]
    one = read_download(write_upload(tmp_path / "one", {names[0]: ""}), tmp_path / "a")
    assert (one.layout, one.entries[0].attempts[0].submitted) == ("brightspace", None)
    with pytest.raises(FairlabError, match="Ann Lee"):
        read_download(write_upload(tmp_path / "two", dict.fromkeys(names, "")), tmp_path / "b")


def test_gradescopes_active_submission_is_last(read):
    later = "  - :id: 9\n    :created_at: 2027-03-05 01:00:00 Z\n  - :id: 7"
    metadata = samples.GRADESCOPE["submission_metadata.yml"].replace("  - :id: 7", later)
    found = read(samples.GRADESCOPE | {"submission_metadata.yml": metadata})
    group = found["007"]
    assert [person.label for person in group.people] == [
        "Ann Lee (007)",
        "Bob Ray (bob@example.org)",
    ]
    assert [(a.label, a.is_active, a.lms_score, bool(a.path)) for a in group.attempts] == [
        ("submission_7", False, 3.5, False),
        ("submission_9", False, None, False),
        ("submission_1", True, None, True),
    ]
    assert group.attempts[-1].submitted.isoformat() == "2027-03-02T02:52:07.938335+00:00"
    assert found["submission_2"].attempts[0].path is None


def test_names_that_only_look_like_canvas_are_a_plain_folder(read):
    found = read({"ann_2027_10_mini.ipynb": "", "bob_2027_10_mini.ipynb": "", "report.html/a": ""})
    assert list(found) == ["ann_2027_10_mini", "bob_2027_10_mini", "report.html_"]


def test_a_file_added_to_a_download_is_a_stray(read):
    found = read(samples.CANVAS | {"dee.ipynb": ""})
    assert [key for key, entry in found.items() if entry.is_stray] == ["dee"]


@pytest.mark.parametrize("layout", ["canvas", "moodle", "blackboard", "brightspace", "gradescope"])
def test_a_layout_that_no_name_fits_is_refused(tmp_path, layout):
    with pytest.raises(FairlabError, match="--layout folder"):
        read_download(write_upload(tmp_path / "in", {"ann.ipynb": ""}), tmp_path, layout)


@pytest.mark.parametrize(
    ("text", "message"),
    [("a: [1", "cannot be read"), ("- a", "does not list"), ("a: " + "[" * 200, "nesting")],
)
def test_damaged_metadata_is_named(tmp_path, text, message):
    folder = write_upload(tmp_path / "export", {"submission_metadata.yml": text, "a/b": ""})
    with pytest.raises(FairlabError, match=message):
        read_download(folder, tmp_path)
