"""Output folders and gradebooks that fairlab 0.1 wrote, with what a TA typed in them."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from autograder.classroom.opening import opened
from autograder.errors import FairlabError
from autograder.gradebook.enrolment import enrol
from autograder.gradebook.marks import content_of
from autograder.gradebook.rubric import rubric
from autograder.gradebook.sheet.reading import TypedRow
from autograder.gradebook.totals import standings
from autograder.lms.downloads import read_download
from autograder.lms.people import Person
from autograder.migrations.adoption import with_optional_points
from autograder.runner.upload import upload_digest
from tests.autograder.classroom.made_up import OUTLINE
from tests.autograder.classroom.sheets import by, command, rows, save

RELEASE = Path(__file__).parents[2] / "release"


def reopened(folder):
    with opened(folder):
        pass
    return by("name", folder)


def test_an_export_opens_whole_from_the_folder_alone(old_classes):
    book = reopened(old_classes / "export-out")
    assert {name: (row["what_a_gap_shows"], row["total"]) for name, row in book.items()} == {
        "Ann Lee": ("1.5", "9.5"),
        "Bob Ray": ("1", "9"),
        "Cy Young": ("2", "7"),
        "Dee Park": ("0.5", "8.5"),
        "Mean": ("", ""),
    }
    ann = book["Ann Lee"]
    assert (ann["own total"], ann["comment"], ann["lateness"]) == ("9.5", "Good", "01:30:00")
    assert (ann["student_id"], ann["group_members"]) == ("007", "Bob Ray")
    with opened(old_classes / "export-out") as record:
        answer = standings(record)[0].answers["what_a_gap_shows"]
        assert content_of(record, answer).text == "It shows no cause."
        assert [item.points for item in rubric(record, "what_a_gap_shows")] == [1, 1]
        assert record.outline.model_answers["what_a_gap_shows"].startswith("No. A difference")
        assert not any(standing.concerns for standing in standings(record))


@pytest.mark.parametrize("kind", ["folder", "export"])
def test_its_students_are_those_of_the_same_download(old_classes, tmp_path, kind):
    before = reopened(old_classes / f"{kind}-out")
    entries = read_download(old_classes / kind, "mini", tmp_path).entries
    with opened(old_classes / f"{kind}-out") as record:
        enrol(record, entries, {entry.key: upload_digest(entry.path) for entry in entries})
    assert by("name", old_classes / f"{kind}-out") == before
    if kind == "folder":
        assert [(row["student_id"], row["total"]) for row in before.values()] == [
            ("007", "10"),
            ("", "1"),
        ]


@pytest.mark.parametrize("has_record", [False, True])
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
def test_what_was_typed_is_kept(old_classes, has_record, name, kept):
    out = old_classes / "lab4-out"
    if has_record:
        with opened(out) as record:
            bob = Person("Bob Ray", "1002", "bob.ray@example.org")
            work = standings(record)[1].submission
            entry = read_download(old_classes / "export", "mini", out).entries[1]
            entry = replace(entry, people=(bob,), submitted=work.submitted)
            enrol(record, [entry], {entry.key: work.digest})
    shutil.copy(RELEASE / "gradebooks" / f"{name}.csv", out / "gradebook.csv")
    ann, bob, cy = reopened(out).values()
    typed = {"where_the_gap_grows": "4.5", "mitigation_plan": "8", "comment": "good work"} | kept
    assert ann.items() >= typed.items()
    assert (bob["reweigh"], bob["total"], cy["total"]) == ("2.5", "12.75", "85")
    assert bob["email"] == ("bob.ray@example.org" if has_record else "bob@example.org")


@pytest.mark.parametrize("has_record", [False, True])
@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("sorted_without_key", r"row 2 \(Cy Young\): its key is that of Ann Lee"),
        ("europe_one_column", r"row 4 \(Cy Young\): its cells have shifted"),
        ("stray_quote", r"row 2 \(Ann Lee\) is not valid CSV"),
    ],
)
def test_a_damaged_sheet_is_refused_and_nothing_changes(old_classes, has_record, name, message):
    out = old_classes / "lab4-out"
    if has_record:
        reopened(out)
    shutil.copy(RELEASE / "gradebooks" / f"{name}.csv", out / "gradebook.csv")
    before = {path: path.read_bytes() for path in out.iterdir() if path.is_file()}
    with pytest.raises(FairlabError, match=message):
        reopened(out)
    assert {path: path.read_bytes() for path in out.iterdir() if path.is_file()} == before


def test_a_missing_result_is_no_zero(old_classes):
    (old_classes / "folder-out/ann/results.json").unlink()
    (old_classes / "folder-out/bob/results.json").unlink()
    with pytest.raises(FairlabError, match="Run grade-class"):
        reopened(old_classes / "folder-out")
    (old_classes / "export-out/submission_2/results.json").write_text("{")
    reopened(old_classes / "export-out")
    cy = rows(old_classes / "export-out")[2]
    assert (cy["status"], cy["what_a_gap_shows"]) == ("grader_error", "2")
    assert (cy["group_means"], cy["widest_gap"], cy["total"]) == ("2", "", "")


def test_scores_that_changed_places_are_taken_as_typed_and_never_discarded(old_classes):
    out = old_classes / "folder-out"
    first, second = table = rows(out)
    first["score"], second["score"] = second["score"], first["score"]
    save(out, table)
    with pytest.raises(FairlabError, match=r"(?s)seem to have moved.*--as-typed"):
        command("gradebook", out)
    with pytest.raises(FairlabError, match="only copy of this class's marks"):
        command("gradebook", out, "--discard-edits")
    command("gradebook", out, "--as-typed")
    assert [row["score"] for row in rows(out)] == [first["score"], second["score"]]


def test_typed_optional_points_fit_though_nobody_earned_them():
    unearned = replace(OUTLINE.questions["ratio"], points=0)
    stored = replace(OUTLINE, questions=OUTLINE.questions | {"ratio": unearned}, written={})
    typed = [TypedRow(2, {"optional_points": "1.5"}, "")]
    for unit, points in ((None, 1.5), (OUTLINE, 2)):
        assert with_optional_points(stored, typed, unit).questions["ratio"].points == points
