"""Marks, rubrics, credit, overrides and totals in the class record."""

import sqlite3
from dataclasses import replace

import pytest

from autograder.classroom.reasons import lines_of
from autograder.errors import FairlabError
from autograder.gradebook import FILE, open_record
from autograder.gradebook.enrolment import enrol
from autograder.gradebook.grading import hold_scores, moves
from autograder.gradebook.history import history
from autograder.gradebook.marks import (
    Conflict,
    Mark,
    answer_of,
    content_of,
    earlier_mark,
    save_marks,
    used_comments,
)
from autograder.gradebook.overrides import remove_override, set_override
from autograder.gradebook.rubric import add_item, edit_item, remove_item, rubric
from autograder.gradebook.scores import give_credit
from autograder.gradebook.students import one_student
from autograder.gradebook.totals import standing_of, standings
from autograder.gradebook.unit import set_outline
from autograder.lms.entries import Entry
from autograder.runner.result import Result, Status
from shared.notebook.written.record import Stray, WrittenAnswer
from tests.autograder.classroom.made_up import OUTLINE, hand_in, mark, person, result

ANN, BOB = person("Ann Lee", "1"), person("Bob Ray", "2")


def totals(record):
    return {standing.student.name: standing.total for standing in standings(record)}


def only(record):
    (standing,) = standings(record)
    assert standing_of(record, standing.student.id) == standing
    return standing


def regrade(record, number, **earned):
    outline = replace(OUTLINE, fingerprint=f"tests-{number}")
    hand_in(record, ANN, result(outline=outline, **earned), digest="same", outline=outline)


@pytest.mark.parametrize(("extra_credit", "sums"), [(False, (7, 4, 5, 11)), (True, (9, 7, 5, 16))])
def test_optional_points_count_only_as_extra_credit(record, extra_credit, sums):
    outline = replace(OUTLINE, extra_credit=extra_credit)
    work = hand_in(record, ANN, result(gap=1, outline=outline), outline=outline)
    assert only(record).unmarked == ["why"]
    mark(record, work, 4)
    mark(record, work, 3, "more")
    ann = only(record)
    assert ((ann.code, ann.written, ann.optional, ann.total), ann.unmarked) == (sums, [])


def test_a_change_to_a_rubric_item_reaches_everyone_who_has_it(record):
    ann, bob = hand_in(record, ANN), hand_in(record, BOB)
    cause, number = rubric(record, "why")
    vague = add_item(record, "why", -4, "Vague.")
    save_marks(record, "why", {ann: 0}, Mark(True, frozenset({cause.id, number.id})))
    save_marks(record, "why", {bob: 0}, Mark(True, frozenset({cause.id, vague.id})))
    assert totals(record) == {"Ann Lee": 15, "Bob Ray": 10}
    edit_item(record, cause.id, 4.5, cause.text)
    assert totals(record) == {"Ann Lee": 15, "Bob Ray": 10.5}
    remove_item(record, number.id)
    assert totals(record) == {"Ann Lee": 14.5, "Bob Ray": 10.5}


def test_a_conflicting_save_marks_nobody(record):
    ann, bob = hand_in(record, ANN), hand_in(record, BOB)
    with open_record(record.folder, "other") as other:
        mark(other, bob, 2, comment="Why?")
    with pytest.raises(Conflict, match="other saved") as conflict:
        save_marks(record, "why", {ann: 0, bob: 0}, Mark(True, adjustment=5))
    assert conflict.value.current.points == 2
    assert totals(record) == {"Ann Lee": 10, "Bob Ray": 12}
    assert used_comments(record, "why") == ["Why?"]


def test_only_a_changed_answer_returns_to_the_queue(record):
    work = hand_in(record, ANN)
    mark(record, work, 4)
    assert hand_in(record, ANN, result(gap=0), key="second") == work
    assert only(record).total == 10
    seen = answer_of(record, work, "why")
    hand_in(record, ANN, result(why="A new answer."))
    assert only(record).unmarked == ["why"]
    assert earlier_mark(record, answer_of(record, work, "why")).points == 4
    assert "mark of 4 no longer counts" in history(record, only(record).student)[0].what
    with pytest.raises(Conflict, match="new upload"):
        save_marks(record, "why", {work: seen.version}, Mark(True))
    hand_in(record, ANN)
    assert only(record).total == 14


def test_a_mark_stays_when_the_same_upload_is_read_differently(record):
    mark(record, hand_in(record, ANN, digest="same"), 4)
    hand_in(record, ANN, result(why="The same, with its picture."), digest="same")
    assert only(record).total == 14


def with_why(text="", **details):
    return replace(result(), written={"why": WrittenAnswer("why", text, **details)})


def test_each_marker_sees_that_students_own_doubts_and_text_from_elsewhere(record):
    hand_in(record, ANN, with_why())
    doubted = hand_in(record, BOB, with_why(doubts=("See cell 9.",)))
    stray = hand_in(record, person("Cy Young"), with_why(strays=(Stray(9, "The labels."),)))
    assert content_of(record, answer_of(record, doubted, "why")).doubts == ("See cell 9.",)
    assert "cell 9**\n\nThe labels." in content_of(record, answer_of(record, stray, "why")).text


def test_a_mark_outlasts_a_new_note_but_not_new_text_that_may_be_its_answer(record):
    mark(record, hand_in(record, ANN, with_why("Labels.")), 4)
    hand_in(record, ANN, with_why("Labels.", notes=(Stray(3, "To do."),)))
    assert only(record).written == 4
    hand_in(record, ANN, with_why("Labels.", strays=(Stray(9, "(b) History."),)))
    assert only(record).unmarked == ["why"]


def test_a_group_that_splits_keeps_the_marks_of_unchanged_answers(record):
    mark(record, hand_in(record, [ANN, BOB]), 4)
    hand_in(record, BOB, result(gap=0))
    assert totals(record) == {"Ann Lee": 14, "Bob Ray": 10}


def test_a_member_who_is_taken_off_an_upload_has_none(record):
    mark(record, hand_in(record, [ANN, BOB]), 4)
    hand_in(record, ANN)
    assert totals(record) == {"Ann Lee": 14, "Bob Ray": 0}


def test_no_score_is_known_until_an_upload_is_graded(record):
    mark(record, hand_in(record, ANN), 4)
    enrol(record, [Entry("ann", None, (ANN,))], {"ann": "a new upload"})
    assert (only(record).code, only(record).total) == (None, None)
    hand_in(record, ANN, Result(Status.GRADER_ERROR, error="No space left"))
    assert only(record).total is None
    assert "No space left" in only(record).concerns[0]
    hand_in(record, ANN)
    assert only(record).total == 14


def test_a_question_that_an_upload_was_never_graded_on_is_not_a_zero(record):
    hand_in(record, ANN)
    added = replace(OUTLINE.questions["gap"], name="new")
    outline = replace(OUTLINE, questions=OUTLINE.questions | {"new": added}, fingerprint="2")
    hand_in(record, BOB, outline=outline)
    assert totals(record) == {"Ann Lee": None, "Bob Ray": 14}


def test_credit_lasts_while_the_code_is_the_same_and_never_lowers(record):
    work = hand_in(record, ANN, result(gap=0))
    give_credit(record, "gap", [work], 3, "Nearly.")
    hand_in(record, ANN, result(gap=0, means=5))
    line = lines_of(record, only(record))[1]
    assert (line.points, line.lost, line.comment) == (3, 1, "Nearly.")
    assert line.reasons[-1] == "Staff raised this from 0 to 3."
    hand_in(record, ANN, result(gap=1))
    assert only(record).points["gap"] == 1
    give_credit(record, "gap", [work], 0.5, "")
    assert only(record).points["gap"] == 1


def test_an_override_counts_and_keeps_its_reason(record):
    hand_in(record, [ANN, BOB])
    ann = one_student(record, "ANN@example.org").id
    set_override(record, ann, "gap", 1, "Copied.")
    assert totals(record) == {"Ann Lee": 7, "Bob Ray": 10}
    assert lines_of(record, standing_of(record, ann))[1].reasons == (
        "Staff set this to 1: Copied.",
    )
    hand_in(record, [ANN, BOB], result(means=0))
    assert standing_of(record, ann).concerns == ["The upload changed after an override of: gap."]
    remove_override(record, ann, "gap")
    assert totals(record) == {"Ann Lee": 4, "Bob Ray": 4}


@pytest.mark.parametrize(
    ("target", "points", "reason", "message"),
    [
        ("gap", 5, "x", "from 0 to 4"),
        ("total", float("nan"), "x", "from 0 to 15"),
        ("gaps", 1, "x", "Did you mean `gap`"),
        ("gap", 1, " ", "cannot be empty"),
    ],
)
def test_a_wrong_override_is_refused(record, target, points, reason, message):
    hand_in(record, ANN)
    with pytest.raises(FairlabError, match=message):
        set_override(record, only(record).student.id, target, points, reason)


def test_never_lower_holds_what_the_latest_regrade_took(record):
    regrade(record, 1)
    regrade(record, 2, means=3)
    regrade(record, 3, means=3, gap=1)
    assert [(m.question, m.before, m.after) for m in moves(record)] == [("gap", 4, 1)]
    hold_scores(record)
    regrade(record, 3, means=3, gap=1)
    assert only(record).code == 7
    regrade(record, 4, means=3, gap=0)
    hold_scores(record)
    assert only(record).code == 7
    hand_in(record, ANN, result(means=3, gap=0))
    assert only(record).code == 3


def test_a_new_rubric_replaces_only_one_that_is_not_in_use(record):
    def with_rubric(text):
        return replace(OUTLINE, rubrics=OUTLINE.rubrics | {"why": [{"points": 1, "text": text}]})

    hand_in(record, ANN)
    work = hand_in(record, ANN, outline=with_rubric("Second."))
    (item,) = rubric(record, "why")
    assert (item.points, item.text) == (5, "Second.")
    save_marks(record, "why", {work: 0}, Mark(True, frozenset({item.id})))
    hand_in(record, ANN, outline=with_rubric("Third."))
    assert (rubric(record, "why"), only(record).total) == ([item], 15)


@pytest.mark.parametrize("points", [10, 2.5, 7])
def test_marks_keep_their_share_when_a_written_question_gets_other_points(record, points):
    work = hand_in(record, ANN)
    first, _ = rubric(record, "why")
    save_marks(record, "why", {work: 0}, Mark(True, frozenset({first.id}), adjustment=1))
    why = replace(OUTLINE.written["why"], points=points)
    changed = replace(OUTLINE, written=OUTLINE.written | {"why": why})
    worth, note = set_outline(record, changed)
    assert f"why 5 -> {points}" in worth
    assert f"from 5 to {points} points" in note
    assert set_outline(record, changed) == []
    assert only(record).written == pytest.approx(0.8 * points)
    assert sum(item.points for item in rubric(record, "why")) == pytest.approx(points)
    set_outline(record, OUTLINE)
    assert only(record).written == 4


def test_a_folder_holds_one_unit(record):
    hand_in(record, ANN)
    with pytest.raises(FairlabError, match="holds the class of mini"):
        hand_in(record, ANN, outline=replace(OUTLINE, unit="lab4"))


def test_a_full_disk_changes_nothing(record):
    work = hand_in(record, ANN)
    with pytest.raises(FairlabError, match="disk is full"), open_record(record.folder) as full:
        full.run("PRAGMA max_page_count = 1")
        mark(full, work, 4, comment="long " * 1900)
    assert only(record).unmarked == ["why"]


def test_a_newer_or_damaged_record_is_named(record, tmp_path):
    hand_in(record, ANN)
    sqlite3.connect(record.folder / FILE).execute("PRAGMA user_version = 99").connection.close()
    with pytest.raises(FairlabError, match="Upgrade fairlab"), open_record(record.folder):
        pass
    (tmp_path / FILE).write_text("not a database" * 20)
    with pytest.raises(FairlabError, match="not a database"), open_record(tmp_path):
        pass
