"""Class folders that the releases wrote. tests/release/README.md says what each holds."""

import json
import os
import shutil
import tarfile
from pathlib import Path

import pytest

from autograder.errors import FairlabError
from autograder.gradebook import open_record
from autograder.gradebook.history import history
from autograder.gradebook.holds import HoldKind
from autograder.gradebook.marks import content_of, earlier_answer
from autograder.gradebook.rubric import rubric
from autograder.gradebook.totals import grades
from tests.support.class_folder import by, command, rows, save
from tests.support.made_up import grade, held

RELEASE = Path(__file__).parents[2] / "release"
WRITTEN = "what_a_gap_shows"


def unpacked(name, folder):
    with tarfile.open(RELEASE / name) as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture
def first(tmp_path):
    return unpacked("classes.tar.xz", tmp_path) / "classes"


@pytest.fixture
def second(tmp_path, monkeypatch):
    monkeypatch.setattr("tzlocal.get_localzone_name", lambda: "America/New_York")
    return unpacked("graded.tar.xz", tmp_path)


def upgraded(folder):
    command("held", folder)
    return by("name", folder)


def totals(folder):
    with open_record(folder) as record:
        return {each.student.name: each.total for each in grades(record)}


def test_a_canvas_class_of_the_second_release_opens_whole(second):
    out, before = second / "canvas-out", json.loads((second / "totals.json").read_text())
    said = command("show", out)
    book = by("name", out)
    assert totals(out) == before["canvas-out"] | {"Park, Dee": None}
    assert (book["Lee, Ann"]["seat"], book["Lee, Ann"]["status note"]) == ("A1", "seen")
    assert (book["Mean"]["seat"], "Note seen" in said) == ("none", True)
    with open_record(out) as record:
        assert held(record) == {"Park, Dee": [HoldKind.UNKNOWN_LATENESS]}
        answer = grade(record, "101").answers[WRITTEN]
        assert (answer.mark.comment, answer.mark.flagged, answer.who) == (
            "Well put.",
            True,
            "marker",
        )
        assert [item.points for item in rubric(record, WRITTEN)] == [2, 2, -1]
        earlier = earlier_answer(record, grade(record, "102").answers[WRITTEN])
        assert (content_of(record, earlier).text, earlier.points) == ("My first thought.", 2)
        assert grade(record, "106").scores["widest_gap"].credits[0].comment == "Close."
        assert {change.who for change in history(record, answer.attempt)} >= {"ta"}
    assert (out / "backups/before-upgrade.sqlite").is_file()


def test_a_total_that_todays_rules_would_change_is_held(second):
    out, before = second / "gradescope-out", json.loads((second / "totals.json").read_text())
    with pytest.raises(FairlabError, match="fairlab gradebook"):
        command("held", out)
    doubted = dict.fromkeys(["Bob Ray", "Cy Tan", "Dee Park"])
    assert totals(out) == before["gradescope-out"] | doubted
    command("gradebook", out)
    command("release", out, "Bob Ray", "Cy Tan")
    assert [totals(out)[name] for name in ("Bob Ray", "Cy Tan", "Eve Fox")] == [5, 4, 6.4]


def test_a_regrade_after_the_upgrade_keeps_the_marks_and_the_newer_work(second):
    out = second / "canvas-out"
    upgraded(out)
    before = totals(out)
    for download in ("canvas", "canvas-first"):
        command("grade-class", "mini", second / download, "--out", out, "--course", second)
        assert totals(out) == before
    with open_record(out) as record:
        assert [len(grade(record, number).attempts) for number in ("101", "102")] == [1, 2]
    command("choose", out, "102", "--attempt", 8)
    assert by("name", out)["Ray, Bob"][WRITTEN] == "2"
    out = second / "gradescope-out"
    command("gradebook", out)
    command("grade-class", "mini", second / "gradescope", "--out", out, "--course", second)
    assert [totals(out)[name] for name in ("Ann Lee", "Dee Park")] == [9, 4]


def test_a_read_only_folder_is_shown_and_left_as_it_is(second, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)
    before = {path: path.stat().st_mtime_ns for path in second.rglob("*")}
    assert "9.5 of 9" in command("show", second / "canvas-out", "101")
    assert {path: path.stat().st_mtime_ns for path in second.rglob("*")} == before


def test_a_lost_record_is_not_rebuilt_from_the_gradebook(second):
    (second / "canvas-out/class.sqlite").unlink()
    with pytest.raises(FairlabError, match="is missing"):
        command("gradebook", second / "canvas-out")
    assert not (second / "canvas-out/class.sqlite").exists()


def test_an_export_of_the_first_release_opens_whole_from_the_folder_alone(first):
    book = upgraded(first / "export-out")
    assert {name: (row[WRITTEN], row["total"]) for name, row in book.items()} == {
        "Ann Lee": ("1.5", "9.5"),
        "Bob Ray": ("1", "9"),
        "Cy Young": ("2", "7"),
        "Dee Park": ("0.5", "8.5"),
        "Mean": ("", ""),
    }
    ann = book["Ann Lee"]
    assert (ann["own total"], ann["comment"], ann["lateness"]) == ("9.5", "Good", "01:30:00")
    assert (ann["student_id"], ann["group_members"]) == ("007", "Bob Ray")
    with open_record(first / "export-out") as record:
        assert (
            content_of(record, grade(record, "007").answers[WRITTEN]).text == "It shows no cause."
        )
        assert [item.points for item in rubric(record, WRITTEN)] == [1, 1]
        assert record.outline.model_answers[WRITTEN].startswith("No. A difference")


@pytest.mark.parametrize("kind", ["folder", "export"])
def test_a_regrade_of_the_first_releases_folder_keeps_its_marks(first, built, kind):
    out = first / f"{kind}-out"
    before = upgraded(out)
    command("grade-class", "mini", first / kind, "--out", out, "--course", built.folder)
    columns = ("student_id", "lateness", WRITTEN, "total")
    for name, row in by("name", out).items():
        assert [row[column] for column in columns] == [before[name][column] for column in columns]
    if kind == "folder":
        with open_record(out) as record:
            answer = content_of(record, grade(record, "007").answers[WRITTEN])
        assert answer.text == "It shows no cause."
        assert [(row["student_id"], row["total"]) for row in rows(out)] == [
            ("007", "10"),
            ("", "1"),
        ]


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("duplicate_row", {"mitigation_plan": "9"}),
        ("email_changed", {}),
        ("empty_added_column", {"participation": ""}),
        ("key_deleted", {}),
        ("typed_lateness", {"lateness": "excused"}),
    ],
)
def test_what_was_typed_is_kept(first, name, kept):
    shutil.copy(RELEASE / "gradebooks" / f"{name}.csv", first / "lab4-out/gradebook.csv")
    ann, bob, cy = upgraded(first / "lab4-out").values()
    typed = {"where_the_gap_grows": "4.5", "mitigation_plan": "8", "comment": "good work"} | kept
    assert ann.items() >= typed.items()
    assert (bob["reweigh"], bob["total"], cy["total"]) == ("2.5", "12.75", "85")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("sorted_without_key", r"row 2 \(Cy Young\): its key is another student's"),
        ("europe_one_column", "its cells have shifted"),
        ("stray_quote", "is not valid CSV"),
    ],
)
def test_a_damaged_sheet_is_refused_and_nothing_changes(first, name, message):
    out = first / "lab4-out"
    shutil.copy(RELEASE / "gradebooks" / f"{name}.csv", out / "gradebook.csv")
    before = {path: path.read_bytes() for path in out.glob("[!.]*.*")}
    with pytest.raises(FairlabError, match=message):
        upgraded(out)
    assert {path: path.read_bytes() for path in out.glob("[!.]*.*")} == before


def test_a_lost_result_or_a_mark_that_is_no_number_is_held(first):
    out = first / "export-out"
    (out / "submission_2/results.json").write_text("{")
    save(out, [row | {WRITTEN: "ask"} if row["name"] == "Dee Park" else row for row in rows(out)])
    book = upgraded(out)
    assert [book["Cy Young"][column] for column in (WRITTEN, "group_means")] == ["2", "2"]
    assert book["Dee Park"][f"{WRITTEN} note"] == "ask"
    with open_record(out) as record:
        assert held(record) == {"Cy Young": [HoldKind.NOT_GRADED], "Dee Park": [HoldKind.BY_STAFF]}
