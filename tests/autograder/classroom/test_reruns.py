"""A second run into a folder: under another course, another policy or other points."""

from dataclasses import replace
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.classroom.summary import holding_summary
from autograder.errors import FairlabError
from autograder.gradebook import create_record
from autograder.gradebook.course import CourseSource, set_course
from autograder.gradebook.grading import hold_scores, moves
from autograder.gradebook.history import history
from autograder.gradebook.movement import begin_run, end_run
from autograder.gradebook.overrides import set_override
from autograder.gradebook.students import one_student
from autograder.gradebook.totals import standings
from autograder.runner.notes import Refusal, RefusalKind
from autograder.runner.result import Result, Status
from tests.autograder.classroom.made_up import OUTLINE, hand_in, mark, person, result
from tests.autograder.classroom.sheets import command, type_in

ANN = person("Ann Lee", "1")
OWN = CourseSource("Test course", "/term/course.toml", "secret")
BUNDLED = CourseSource("Bundled", "/fairlab/course.toml", "public", is_bundled=True)


@pytest.mark.parametrize(
    ("first", "second", "stops"),
    [
        (OWN, BUNDLED, True),
        (replace(BUNDLED, path=OWN.path, is_bundled=False), BUNDLED, True),
        (OWN, replace(OWN, seed="next term's"), False),
        (OWN, CourseSource("Another course", "/mini-autograder.zip"), False),
        (CourseSource(OWN.name, "/mini-autograder.zip"), BUNDLED, True),
        (None, BUNDLED, True),
        (None, OWN, False),
        (OWN, replace(OWN, path="/moved/course.toml"), False),
        (OWN, replace(OWN, name="Renamed"), False),
        (OWN, CourseSource(OWN.name, "/mini-autograder.zip"), False),
        (BUNDLED, replace(BUNDLED, path=OWN.path, is_bundled=False), False),
    ],
)
def test_the_bundled_course_replaces_an_own_one_only_on_purpose(record, first, second, stops):
    hand_in(record, ANN)
    if first:
        set_course(record, first, may_change=True)
    if stops:
        with pytest.raises(FairlabError, match="--change-course"):
            set_course(record, second, may_change=False)
        set_course(record, second, may_change=True)
        assert f"to {second}" in command("show", record.folder)
    set_course(record, second, may_change=False)


def test_a_new_seed_is_taken_and_named(record):
    hand_in(record, ANN)
    set_course(record, OWN, may_change=False)
    [note] = set_course(record, replace(OWN, seed="new"), may_change=False)
    assert note.endswith("with another seed.")
    assert set_course(record, replace(OWN, seed="new"), may_change=False) == []


def test_the_run_after_a_killed_one_lists_who_moved(record):
    regrade(record)
    begin_run(record)
    regrade(record, gap=None)
    begin_run(record)
    assert list(map(str, end_run(record))) == ["10 -> 6"]
    assert "Ann Lee (1): Total 10 -> 6" in command("show", record.folder)
    assert end_run(record) == []


def test_a_change_of_the_late_policy_lists_who_moved(record):
    hand_in(record, ANN, submitted=datetime(2027, 3, 3))
    said = command("late", record.folder, "--due", "2027-03-02 12:00", "--percent-per-day", 10)
    assert "Totals that changed (1):\n  Ann Lee (1): total 10 -> 9" in said
    assert "Total 10 -> 9, by a change of the late policy" in command("show", record.folder)


def test_a_lateness_that_cannot_follow_the_due_time_is_named(record):
    hand_in(record, ANN)
    hand_in(record, person("Bob Ray"), submitted=datetime(2027, 3, 9))
    command("late", record.folder, "--due", "2027-03-02 12:00", "--percent-per-day", 10)
    type_in(record.folder, {"Ann Lee": {"lateness": "5:00:00"}})
    said = command("late", record.folder, "--due", "2027-03-03 12:00")
    assert said.endswith("`fairlab extend` (1):\n  Ann Lee (1): 05:00:00\n")


def test_an_upload_that_returns_has_its_lateness_and_its_earlier_score_again(record):
    corrected = replace(OUTLINE, fingerprint="tests-2")
    hand_in(record, ANN, result(means=0), digest="downloaded")
    hand_in(record, ANN, result(), digest="emailed")
    command("gradebook", record.folder)
    type_in(record.folder, {"Ann Lee": {"lateness": "2 days"}})
    command("gradebook", record.folder)
    for digest, means, lateness in (("downloaded", 0, "None"), ("emailed", 6, "2 days, 0:00:00")):
        outcome = result(outline=corrected, means=means, gap=1)
        hand_in(record, ANN, outcome, digest=digest, outline=corrected)
        hold_scores(record)
        (standing,) = standings(record)
        assert (standing.code, str(standing.lateness.time)) == (means + 4, lateness)


def test_a_refused_upload_scores_0_and_the_marks_return_with_the_answers(record):
    mark(record, hand_in(record, ANN, result(why="")), 2)
    hand_in(
        record,
        ANN,
        Result(Status.REFUSED, "mini", refusal=Refusal(RefusalKind.UNREADABLE, "It is cut short.")),
    )
    assert [(each.total, each.unmarked) for each in standings(record)] == [(0, [])]
    hand_in(record, ANN, result(why=""))
    assert sums(record) == (10, 2, 12)


def test_zeros_typed_for_a_missing_student_end_with_their_upload(record, tmp_path):
    hand_in(record, person("Cy Fox", "3"))
    (roster := tmp_path / "roster.csv").write_text("name,id,grade\nAnn Lee,1,\nBob Ray,2,\n")
    command("gradebook", record.folder, "--roster", roster)
    type_in(record.folder, {"Ann Lee": {"why": "0"}})
    command("override", record.folder, "2", "--points", 0, "--reason", "Copied work")
    hand_in(record, ANN)
    hand_in(record, person("Bob Ray", "2"))
    ann, bob, _ = standings(record)
    assert (ann.unmarked, bob.total) == (["why"], 0)
    options = "--sheet", roster, "--column", "grade", "--unmarked-as-zero"
    said = command("export", record.folder, *options, "--out", tmp_path / "import.csv")
    assert "before their latest upload still counts (1):\n  Bob Ray" in said


def regrade(record, shares=None, **worth):
    """`worth` has a question's points, "optional", or None to leave it out."""

    def changed(items):
        kept = {name: worth.get(name, item.points) for name, item in items.items()}
        return {
            name: replace(items[name], **{"optional": True} if to == "optional" else {"points": to})
            for name, to in kept.items()
            if to is not None
        }

    parts = {part: changed(getattr(OUTLINE, part)) for part in ("questions", "written")}
    outline = replace(OUTLINE, **parts, fingerprint=repr([shares, worth]))
    earned = {
        name: item.points * (shares or {}).get(name, 1) for name, item in outline.questions.items()
    }
    return hand_in(record, ANN, result(outline=outline, **earned), digest="same", outline=outline)


def sums(record):
    (standing,) = standings(record)
    return standing.code, standing.written, standing.total


@pytest.mark.parametrize(
    ("shares", "worth", "lowered", "kept"),
    [
        ({}, {"gap": None}, 11, (10, 5, 15)),
        ({}, {"gap": "optional"}, 11, (10, 5, 15)),
        ({}, {"why": None}, 10, (10, 5, 15)),
        ({}, {"why": 1}, 11, (10, 5, 15)),
        ({}, {"means": 2, "gap": 8}, 15, (10, 5, 15)),
        ({}, {"means": 2, "why": 9}, 15, (6, 9, 15)),
        ({"gap": 0}, {"means": 2, "gap": 8}, 7, (6, 5, 11)),
        ({"means": 0.5}, {"means": 2, "gap": 8}, 14, (9, 5, 14)),
    ],
)
def test_never_lower_keeps_the_total_and_counts_no_point_twice(
    record, shares, worth, lowered, kept
):
    mark(record, regrade(record, shares), 5)
    regrade(record, shares, **worth)
    assert sums(record)[2] == lowered
    said = "".join(holding_summary(moves(record), standings(record)))
    assert ("--never-lower" in said) == (lowered < kept[2])
    hold_scores(record)
    assert sums(record) == kept
    assert ("kept from before" in command("show", record.folder, "1")) == (lowered < kept[2])


def test_kept_points_give_way_to_what_happens_later(record):
    work = regrade(record, {"gap": 0})
    regrade(record, {"gap": 0}, means=2, gap=8)
    hold_scores(record)
    mark(record, work, 5)
    assert sums(record) == (6, 5, 11)
    set_override(record, standings(record)[0].student.id, "means", 0, "Copied.")
    assert sums(record) == (0, 5, 5)


def test_kept_points_end_with_a_new_upload(record):
    regrade(record)
    regrade(record, gap=None)
    hold_scores(record)
    hand_in(record, ANN, outline=record.outline)
    assert sums(record)[0] == 6


WORTH = st.sampled_from([None, "optional", 1, 4, 6])
SHARES = st.dictionaries(st.sampled_from(["means", "gap"]), st.sampled_from([0, 0.5]))
CHANGES = st.tuples(SHARES, st.dictionaries(st.sampled_from(["means", "gap", "why"]), WORTH))


@settings(max_examples=25)
@given(st.lists(CHANGES, max_size=4))
def test_no_run_of_held_changes_lowers_a_total_or_passes_every_maximum(tmp_path_factory, changes):
    with create_record(tmp_path_factory.mktemp("class")) as record:
        record.run("PRAGMA synchronous = OFF")
        mark(record, regrade(record), 4)
        highest = record.outline.maximum
        for shares, worth in changes:
            before = sums(record)[2]
            regrade(record, shares, **worth)
            hold_scores(record)
            highest = max(highest, record.outline.maximum)
            assert before <= sums(record)[2] <= highest


def test_a_students_history_follows_them_from_group_to_group(record):
    bob, gus = person("Bob Ray", "2"), person("Gus Ng", "3")
    first = hand_in(record, [ANN, gus], key="first")
    second = hand_in(record, bob, key="second")
    mark(record, first, 3)
    mark(record, second, 2)
    hand_in(record, ANN, key="first")
    hand_in(record, [bob, gus], key="second")
    mark(record, first, 1)
    mark(record, second, 4)
    assert [change.what for change in reversed(history(record, one_student(record, "3")))] == [
        "First upload: first",
        "Marked 3.",
        "No longer a member of first.",
        "Moved to second, whose points now count.",
        "Marked 4 (it was 2).",
    ]
