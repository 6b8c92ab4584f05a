"""How a total is made, also after the tests or the points have changed."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.errors import FairlabError
from autograder.gradebook import create_record
from autograder.gradebook.adjustments import add_adjustment, remove_adjustment
from autograder.gradebook.credits import give_credit
from autograder.gradebook.holds import HoldKind, hold, release
from autograder.gradebook.movement import begin_run, end_run, preview
from autograder.gradebook.overrides import set_override
from autograder.gradebook.results import await_regrade, keep_earlier_points, store_result
from autograder.gradebook.rubric import add_item, rubric
from autograder.gradebook.totals import grades
from autograder.gradebook.unit import check_seed, set_outline, set_seed
from autograder.gradebook.uploads import keep_upload
from autograder.runner.notes import Note, NoteKind
from autograder.runner.result import Result, Status
from tests.support.made_up import (
    ANN,
    BOB,
    OUTLINE,
    grade,
    hand_in,
    held,
    late_by,
    mark,
    result,
    set_policy,
    totals,
)


def changed_outline(shares=None, **worth):
    """`worth` has a question's points, "optional", or None to leave it out."""

    def changed(items):
        kept = {name: worth.get(name, item.points) for name, item in items.items()}
        return {
            name: replace(items[name], **{"optional": True} if to == "optional" else {"points": to})
            for name, to in kept.items()
            if to is not None
        }

    parts = {part: changed(getattr(OUTLINE, part)) for part in ("questions", "written")}
    return replace(OUTLINE, **parts, fingerprint=repr([shares, worth]))


def regrade(record, shares=None, **worth):
    outline = changed_outline(shares, **worth)
    earned = {n: item.points * (shares or {}).get(n, 1) for n, item in outline.questions.items()}
    return hand_in(record, ANN, result(outline=outline, **earned), digest="same", outline=outline)


@pytest.mark.parametrize(("extra_credit", "total"), [(False, 14), (True, 18)])
def test_optional_points_count_only_as_extra_credit(record, extra_credit, total):
    attempt = hand_in(record, ANN, outline=replace(OUTLINE, extra_credit=extra_credit))
    mark(record, attempt, 4)
    mark(record, attempt, 2, "more")
    assert (totals(record), grade(record, "1").optional) == ([total], 4)


def test_an_adjustment_comes_after_the_penalty_and_may_pass_the_maximum(record):
    set_policy(record)
    hand_in(record, ANN, submitted=late_by(2))
    add_adjustment(record, 1, 9, "Found a fault.")
    assert not add_adjustment(record, 1, 9, "Found a fault.")
    assert totals(record) == [17]
    add_adjustment(record, 1, -20, "Copied.")
    assert totals(record) == [0]
    remove_adjustment(record, 1, grade(record, "1").adjustments[1].id)
    set_override(record, 1, "total", 12, "By oral exam.")
    assert totals(record) == [21]


@pytest.mark.parametrize(
    ("target", "points", "reason"),
    [("mean", 1, "x"), ("means", 7, "x"), ("total", float("nan"), "x"), ("total", 1, " ")],
)
def test_a_wrong_override_is_refused(record, target, points, reason):
    hand_in(record, ANN)
    with pytest.raises(FairlabError):
        set_override(record, 1, target, points, reason)
    assert totals(record) == [10]


def test_new_points_need_no_regrade_and_blank_nothing(record):
    attempt = hand_in(record, ANN, result(means=3, gap=0))
    hand_in(record, BOB)
    mark(record, attempt, 4)
    give_credit(record, "gap", [attempt], 1, "")
    set_override(record, 2, "means", 3, "Half.")
    set_override(record, 2, "written", 1, "A fifth.")
    set_outline(record, changed_outline(means=12, gap=8, why=10))
    assert totals(record) == [6 + 2 + 8, 6 + 8 + 2]
    assert [item.points for item in rubric(record, "why")] == [6, 4]
    for worth in (0, None):
        set_outline(record, changed_outline(why=worth))
    set_outline(record, OUTLINE)
    assert totals(record) == [8, 8]


@pytest.mark.parametrize("question", ["gap", "why"])
def test_a_question_that_the_work_was_never_graded_on_is_not_a_zero(record, question):
    regrade(record, **{question: None})
    set_outline(record, OUTLINE)
    assert held(record) == {"Ann Lee": [HoldKind.UNGRADED_QUESTIONS]}
    with pytest.raises(FairlabError, match="no total to release"):
        release(record, 1, grade(record, "1").holds)
    set_override(record, 1, question, 4, "Seen in person.")
    assert not held(record)


def test_a_failure_of_ours_holds_the_total_and_loses_no_mark(record):
    attempt = hand_in(record, ANN)
    mark(record, attempt, 5)
    store_result(record, attempt, Result(Status.GRADER_ERROR, error="No memory."))
    assert (totals(record), held(record)) == ([None], {"Ann Lee": [HoldKind.NOT_GRADED]})
    store_result(record, attempt, replace(result(), notes=(Note(NoteKind.OUT_OF_TIME, ("gap",)),)))
    assert held(record) == {"Ann Lee": [HoldKind.DOUBTFUL_RESULT]}
    store_result(record, attempt, result())
    assert totals(record) == [15]


def test_releasing_a_hold_of_the_staffs_leaves_any_other(record):
    set_policy(record)
    hand_in(record, ANN, tagged_late=True)
    hold(record, 1, "Under review.")
    release(record, 1, grade(record, "1").holds)
    assert held(record) == {"Ann Lee": [HoldKind.UNKNOWN_LATENESS]}
    hold(record, 1, "Under review.")
    set_override(record, 1, "total", 3, "Agreed.")
    assert held(record) == {"Ann Lee": [HoldKind.BY_STAFF]}


def test_credit_follows_the_code_and_never_lowers_a_score(record):
    attempt = hand_in(record, ANN, result(means=2))
    give_credit(record, "means", [attempt], 5, "")
    give_credit(record, "gap", [attempt], 1, "")
    for means, total in [(3, 7), (2, 9)]:
        hand_in(record, ANN, result(why=f"With {means}.", means=means))
        assert totals(record) == [total]


def test_a_mark_stays_when_the_same_upload_is_read_otherwise(record):
    attempt = hand_in(record, ANN)
    hand_in(record, BOB, result(why=""))
    mark(record, attempt, 4)
    store_result(record, attempt, result(why=""))
    assert totals(record) == [14, 10]
    assert grade(record, "1").answers["why"].mark.flagged


@pytest.mark.parametrize(
    ("before", "after", "worth", "lowered", "kept"),
    [
        ({"gap": 0}, {"means": 0.5}, {}, 12, 15),  # each question keeps its higher score
        ({}, {}, {"gap": None}, 11, 15),
        ({}, {}, {"gap": "optional"}, 11, 15),
        ({}, {}, {"why": None}, 10, 15),
        ({}, {}, {"means": 2, "why": 9}, 15, 15),
        ({"gap": 0}, {"gap": 0}, {"means": 2, "gap": 8}, 7, 11),
        ({"means": 0.5}, {"means": 0.5}, {"means": 2, "gap": 8}, 14, 14),
    ],
)
def test_never_lower_keeps_the_total_and_counts_no_point_twice(
    record, before, after, worth, lowered, kept
):
    mark(record, regrade(record, before), 5)
    regrade(record, after, **worth)
    assert totals(record) == [lowered]
    keep_earlier_points(record)
    assert totals(record) == [kept]


WORTH = st.sampled_from([None, "optional", 0, 1, 4, 6])
SHARES = st.dictionaries(st.sampled_from(["means", "gap"]), st.sampled_from([0, 0.5]))
CHANGES = st.tuples(SHARES, st.dictionaries(st.sampled_from(["means", "gap", "why"]), WORTH))


@settings(max_examples=30)
@given(st.lists(CHANGES, max_size=4), st.sampled_from([None, "gap", "score", "total"]))
def test_with_never_lower_no_total_falls_or_passes_every_maximum(tmp_path_factory, changes, target):
    with create_record(tmp_path_factory.mktemp("class")) as record:
        record.run("PRAGMA synchronous = OFF")
        mark(record, regrade(record), 4)
        if target:
            set_override(record, 1, target, 3, "Agreed.")
        highest = record.outline.maximum
        for shares, worth in changes:
            (before,) = totals(record)
            regrade(record, shares, **worth)
            keep_earlier_points(record)
            highest = max(highest, record.outline.maximum)
            assert before <= totals(record)[0] <= highest


def test_the_run_after_a_killed_one_still_finds_who_moved(record):
    regrade(record)
    begin_run(record)
    regrade(record, gap=None)
    begin_run(record)
    assert [(m.before.points, m.after.points) for m in end_run(record, grades(record))] == [(10, 6)]
    assert end_run(record, grades(record)) == []


def test_a_preview_changes_nothing(record):
    hand_in(record, ANN)
    (movement,) = preview(record, lambda: add_adjustment(record, 1, 2, "A bonus."))
    assert (movement.after.points, totals(record)) == (12, [10])


@pytest.mark.parametrize("use", ["none", "edited", "ticked"])
def test_a_new_rubric_replaces_only_one_that_is_not_in_use(record, use):
    attempt = hand_in(record, ANN)
    if use == "edited":
        add_item(record, "why", -1, "Too long.")
    if use == "ticked":
        mark(record, attempt, 0, items=frozenset({rubric(record, "why")[0].id}))
    rubrics = OUTLINE.rubrics | {"why": [{"points": 5, "text": "New."}]}
    change = set_outline(record, replace(OUTLINE, rubrics=rubrics))
    assert change.rubrics_kept == ([] if use == "none" else ["why"])
    assert (rubric(record, "why")[0].text == "New.") == (use == "none")


def test_a_class_takes_only_its_own_seed_and_unit(record):
    hand_in(record, ANN)
    for seed in ("ours", "", "ours"):
        check_seed(record, seed)
        set_seed(record, seed)
    with pytest.raises(FairlabError, match="--change-course"):
        check_seed(record, "another")
    with pytest.raises(FairlabError, match="its own --out"):
        set_outline(record, replace(OUTLINE, unit="lab4"))


def test_a_total_is_held_from_a_change_of_the_tests_until_its_regrade(record, tmp_path):
    (upload := tmp_path / "ann.ipynb").write_text("{}")
    attempt = hand_in(record, ANN, digest=keep_upload(record.folder, upload))
    hand_in(record, BOB)  # as from an earlier release, which kept no uploads
    corrected = replace(OUTLINE, fingerprint="corrected")
    set_outline(record, corrected)
    await_regrade(record)
    assert totals(record) == [None, 10]
    store_result(record, attempt, result(outline=corrected, gap=0))
    assert totals(record) == [6, 10]
