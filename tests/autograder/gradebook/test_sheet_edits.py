"""gradebook.csv: what is an edit, what reading it does, and what stops it."""

from dataclasses import replace
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.errors import FairlabError
from autograder.gradebook import create_record
from autograder.gradebook.holds import hold
from autograder.gradebook.late import change_late_policy, grant_extension
from autograder.gradebook.overrides import set_override
from autograder.gradebook.rubric import rubric
from autograder.gradebook.sheet import (
    discard_edits,
    has_unread_edits,
    read_gradebook,
    store,
    write_gradebook,
)
from autograder.gradebook.sheet.reshuffles import Reshuffle
from autograder.gradebook.sheet.rows import BadEdits
from autograder.gradebook.sheet.taking import ChangeKind, NeedsOverwrite
from autograder.gradebook.students import set_dropped
from autograder.gradebook.totals import grades
from autograder.gradebook.unit import set_outline
from autograder.lms.matching import Person
from autograder.runner.result import Result, Status
from tests.support.class_folder import by, rows, save, type_in
from tests.support.made_up import OUTLINE, hand_in, mark, person, result

ANN, BOB = person("Ann Lee", "007"), person("Bob Ray", "12345678901234567")
DUE = datetime(2027, 3, 2)


@pytest.fixture
def record(tmp_path):
    with create_record(tmp_path / "out", "ta") as opened:
        opened.run("PRAGMA synchronous = OFF")
        yield opened


@pytest.fixture
def out(record):
    """Ann is student 1, with attempt 1 and 10 points. Bob is 2, with attempt 2 and 6 points."""
    hand_in(record, ANN, submitted=datetime(2027, 3, 2, 1, 30))
    hand_in(record, BOB, result(gap=0, why="Bob's answer."), submitted=datetime(2027, 3, 1))
    change_late_policy(record, due=DUE)
    write_gradebook(record)
    return record.folder


def column(name, record, **options):
    read_gradebook(record, **options)
    return [row[name] for row in rows(record.folder)]


def kinds(record, **options):
    return [change.kind for change in read_gradebook(record, **options)]


def refused(record, error=BadEdits, message=None):
    before = (record.folder / "gradebook.csv").read_bytes(), grades(record)
    with pytest.raises(FairlabError, match=message) as raised:
        read_gradebook(record)
    assert raised.type is error
    assert not write_gradebook(record)
    assert ((record.folder / "gradebook.csv").read_bytes(), grades(record)) == before


def test_writing_the_sheet_changes_nothing_in_the_record(record, out):
    mark(record, 1, 4)
    before = list(record.connection.iterdump())
    assert write_gradebook(record) and not has_unread_edits(record)
    assert (by("name", out)["Ann Lee"]["total"], list(record.connection.iterdump())) == (
        "14",
        before,
    )


def test_an_unread_edit_is_never_written_over_and_each_change_is_listed(record, out):
    type_in(out, {"Ann": {"why": "3"}, "Bob": {"gap": "1"}})
    assert has_unread_edits(record) and not write_gradebook(record)
    assert [(c.kind, c.column, c.old, c.new) for c in read_gradebook(record)] == [
        (ChangeKind.OVERRIDE, "gap", "0", "1"), (ChangeKind.MARK, "why", "", "3"),
    ]  # fmt: skip
    assert not has_unread_edits(record)
    type_in(out, {"Bob": {"gap": ""}})
    assert column("total", record) == ["13", "6"]


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_what_a_spreadsheet_rewrites_is_no_edit(record, out, delimiter):
    ann, bob = rows(out)
    ann |= {"student_id": "7", "lateness": "1:30:00 AM", "submitted": "3/2/27 1:30"}
    bob |= {"student_id": "1.23457E+16", "score": "6.00", "email": "BOB@example.org"}
    save(out, [bob, {}, ann], delimiter)
    assert not has_unread_edits(record)
    save(out, [bob, {}, ann | {"why": "3,5"}], delimiter)
    assert kinds(record) == [ChangeKind.MARK]
    assert [(row["student_id"], row["total"]) for row in rows(out)] == [
        (ANN.student_id, "13.5"), (BOB.student_id, "6"),
    ]  # fmt: skip


@pytest.mark.parametrize("name", ["Zoe\u0308 Lee", "Zo? Lee", "Zoë\xa0Lee"])
def test_a_name_that_a_spreadsheet_respelt_is_no_edit(record, name):
    hand_in(record, person("Zoë Lee"), submitted=datetime(2027, 3, 2, 6))
    change_late_policy(record, due=DUE)
    write_gradebook(record)
    type_in(record.folder, {"Zoë": {"name": name, "lateness": ".25", "submitted": "46448.25"}})
    assert not has_unread_edits(record)


def test_corrected_capitals_are_kept_until_the_cell_is_cleared(record, out):
    type_in(out, {"Ann": {"name": "Ann LEE", "student_id": "A7"}})
    assert (column("name", record)[0], column("student_id", record)[0]) == ("Ann LEE", "A7")
    type_in(out, {"Ann": {"name": "", "student_id": ""}})
    assert (column("name", record)[0], column("student_id", record)[0]) == ("Ann Lee", "007")


def test_a_typed_id_gives_the_upload_to_that_student_whatever_its_email(record, out):
    type_in(out, {"Bob": {"student_id": "007", "why": "2"}})
    assert ChangeKind.JOINED in kinds(record)
    assert [len(grade.attempts) for grade in grades(record)] == [2]


@pytest.mark.parametrize("typed", ["2", ""])
def test_replacing_a_mark_needs_overwrite(record, out, typed):
    mark(record, 1, 4)
    write_gradebook(record)
    type_in(out, {"Ann": {"why": typed}, "Bob": {"why": "1"}})
    refused(record, NeedsOverwrite, r"row 2 \(Ann Lee\), why: 4 -> ")
    assert column("why", record, overwrite=True) == [typed, "1"]


def test_so_does_replacing_what_staff_gave_since_or_with_a_reason(record, out):
    mark(record, 1, 4)
    type_in(out, {"Ann": {"why": "2"}})
    refused(record, NeedsOverwrite)
    type_in(out, {"Ann": {"why": "4"}})
    set_override(record, 2, "gap", 3, "A valid reading")
    assert write_gradebook(record)
    type_in(out, {"Bob": {"gap": "1"}})
    refused(record, NeedsOverwrite)


def test_a_stale_sheet_undoes_nothing(record, out):
    stale = rows(out)
    type_in(out, {"Ann": {"note": "Good"}})
    read_gradebook(record)
    mark(record, 1, 4)
    set_override(record, 2, "gap", 4, "A valid reading")
    write_gradebook(record)
    type_in(out, {"Bob": {"why": "2"}}, stale)
    assert column("total", record) == ["14", "12"]
    assert column("note", record) == ["Good", ""]


def test_a_sheet_that_stays_open_can_be_saved_again_and_again(record, out):
    grant_extension(record, 1, "Ill", days=1)
    write_gradebook(record)
    typed = {"why": "3", "lateness": "2 days", "status": "seen", "note": "x", "total": "13"}
    still_open = type_in(out, {"Ann": typed})
    read_gradebook(record)
    still_open = type_in(out, {"Bob": {"why": "1"}}, still_open)
    assert kinds(record) == [ChangeKind.MARK]
    save(out, still_open)
    assert not has_unread_edits(record)


def test_a_mark_typed_back_in_a_sheet_that_stayed_open_is_named(record, out):
    mark(record, 1, 4)
    write_gradebook(record)
    still_open = type_in(out, {"Ann": {"why": "1"}})
    read_gradebook(record, overwrite=True)
    type_in(out, {"Ann": {"why": "4"}}, still_open)
    assert [(c.kind, c.old, c.new) for c in read_gradebook(record)] == [
        (ChangeKind.OUTDATED, "4", "1")
    ]


def test_points_typed_for_other_work_or_other_maxima_are_stopped(record, out):
    stale = rows(out)
    hand_in(record, ANN, result(why="Another answer."), submitted=datetime(2027, 3, 3))
    type_in(out, {"Ann": {"why": "2"}}, stale)
    refused(record, NeedsOverwrite)
    set_outline(
        record, replace(OUTLINE, written={"why": replace(OUTLINE.written["why"], points=9)})
    )
    type_in(out, {"Bob": {"why": "2"}}, stale)
    refused(record)


def test_a_typed_mark_keeps_the_ticks_and_the_comment(record, out):
    ticks = frozenset({rubric(record, "why")[0].id})
    mark(record, 1, 0, items=ticks, comment="Good.")
    write_gradebook(record)
    type_in(out, {"Ann": {"why": "4"}})
    read_gradebook(record, overwrite=True)
    answer = grades(record)[0].answers["why"]
    assert (answer.points, answer.mark.items, answer.mark.comment) == (4, ticks, "Good.")


def test_a_group_shares_a_mark_unless_members_are_given_different_ones(record):
    hand_in(record, [ANN, BOB])
    write_gradebook(record)
    type_in(record.folder, {"Bob": {"why": "4"}})
    assert column("why", record) == ["4", "4"]
    type_in(record.folder, {"Bob": {"why": "2"}})
    assert column("why", record, overwrite=True) == ["4", "2"]


def test_a_total_that_only_adds_up_is_no_override(record, out):
    type_in(out, {"Ann": {"why": "4", "total": "14"}, "Bob": {"why": "4", "total": "7"}})
    read_gradebook(record)
    assert [list(grade.overrides) for grade in grades(record)] == [[], ["total"]]


def test_a_held_total_is_blank_and_a_typed_time_settles_it(record):
    hand_in(record, ANN, tagged_late=True)
    change_late_policy(record, due=DUE, percent_per_day=10)
    write_gradebook(record)
    assert [(row["total"], bool(row["held"])) for row in rows(record.folder)] == [("", True)]
    for cells, total in [
        ({"submitted": "2027-03-02 05:00"}, "9"),
        ({"lateness": "2 days"}, "8"),
        ({"lateness": "Excused"}, "10"),
        ({"lateness": ""}, ""),
    ]:
        type_in(record.folder, {"Ann": cells})
        assert column("total", record) == [total]


def test_clearing_the_reason_releases_nothing(record, out):
    hold(record, 1, "An inquiry")
    write_gradebook(record)
    type_in(out, {"Ann": {"held": ""}})
    assert column("total", record) == ["", "6"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *(("why", text) for text in ["50", "-2", "4o", "nan", "3/5", "1,000"]),
        ("lateness", "2"),
        ("submitted", "04/05/2027 10:00"),
        ("late_penalty", "3"),
    ],
)
def test_a_cell_that_cannot_be_is_refused_with_its_row(record, out, name, text):
    type_in(out, {"Ann": {"why": "4"}, "Bob": {name: text}})
    refused(record, message=rf"row 3 \(Bob Ray\), {name}")


SLIPS = {
    "two rows disagree": lambda a, b: [a | {"why": "1"}, b, a | {"why": "2"}],
    "the keys stayed behind": lambda a, b: [a | {"key": b["key"]}, b | {"key": a["key"]}],
    "shifted cells": lambda a, b: [a | {"why": "3", "key": "", "": a["key"]}, b],
    "a repeated column": lambda a, b: [a | {"Why": "1"}],
    "a copied row": lambda a, b: [a, b, a | {"name": "New Student", "total": "7"}],
}


@pytest.mark.parametrize("slip", SLIPS)
def test_slips_in_a_spreadsheet_are_refused(record, out, slip):
    save(out, SLIPS[slip](*rows(out)))
    refused(record)


def test_another_classs_sheet_marks_nobody(record, out, tmp_path):
    with create_record(tmp_path / "other") as other:
        hand_in(other, person("Cy Fox", "3"))
        write_gradebook(other)
    save(out, type_in(other.folder, {"Cy": {"why": "3"}}))
    refused(record)


def test_every_discarded_sheet_is_kept(record, out):
    contents = ["name,why\né,1".encode("cp1252"), b"name,why\nAnn Lee,99"]
    kept = []
    for content in contents:
        (out / "gradebook.csv").write_bytes(content)
        kept.append(discard_edits(record))
        mark(record, 2, len(kept))
        assert write_gradebook(record)
    assert [path.read_bytes() for path in kept] == contents
    assert column("why", record) == ["", "2"]


def test_a_sheet_of_only_names_and_marks_is_read_but_replaces_nothing_unasked(record, out):
    mark(record, 1, 4)
    save(out, [{"Name": "Ray, Bob", "WHY": "2"}, {"Name": "Ann Lee", "WHY": ""}])
    assert (column("why", record), column("name", record)) == (["4", "2"], ["Ann Lee", "Bob Ray"])
    save(out, [{"Name": "Ann Lee", "total": "10"}])
    refused(record, NeedsOverwrite)


def test_an_edit_in_a_sheet_with_other_keys_is_found_by_its_remembered_rows(record, out):
    table = [row | {"key": f"row-{number}"} for number, row in enumerate(rows(out))]
    store.remember_shown(record, dict(zip([1, 2], table, strict=True)))
    mark(record, 1, 4)
    save(out, table)
    assert not has_unread_edits(record)
    type_in(out, {"Bob": {"why": "2"}})
    assert column("total", record) == ["14", "8"]


def test_a_failure_of_ours_leaves_blanks_and_names_stay_text(record):
    hand_in(record, Person('=HYPERLINK("x")', "+1"), Result(Status.GRADER_ERROR), key="x")
    write_gradebook(record)
    save(record.folder, rows(record.folder), ";")
    assert read_gradebook(record) == []
    (row,) = rows(record.folder)
    assert (row["name"], row["student_id"]) == ('\'=HYPERLINK("x")', "'+1")
    assert (row["score"], row["gap"], row["total"], row["status"]) == ("", "", "", "grader_error")


def test_a_question_that_leaves_the_unit_is_no_edit_and_returns_with_its_marks(record, out):
    mark(record, 1, 4)
    write_gradebook(record)
    set_outline(record, replace(OUTLINE, written={}))
    assert write_gradebook(record) and "why" not in rows(out)[0]
    set_outline(record, OUTLINE)
    assert column("why", record) == ["4", ""]


def test_a_question_may_have_the_name_of_a_sum(record):
    named = {"score": replace(OUTLINE.questions["gap"], name="score")}
    hand_in(record, ANN, outline=replace(OUTLINE, questions=OUTLINE.questions | named))
    write_gradebook(record)
    type_in(record.folder, {"Ann": {"score points": "1"}})
    assert (column("score points", record), column("score", record)) == (["1"], ["11"])


def test_a_dropped_student_returns_with_their_own_cells(record, out):
    type_in(out, {"Ann": {"note": "Seen"}})
    read_gradebook(record)
    set_dropped(record, 1, True)
    assert write_gradebook(record) and list(by("name", out)) == ["Bob Ray"]
    set_dropped(record, 1, False)
    assert column("note", record) == ["Seen", ""]


@pytest.fixture
def six(record):
    """The totals are 14, 7, 10, 8, 9 and 6. The last two students are unmarked."""
    names = ["Ann Lee", "Bob Ray", "Cy Young", "Dee Park", "Eve Fox", "Flo Go"]
    for name, gap, why in zip(names, [4, 0, 1, 0, 3, 0], [4, 1, 3, 2, None, None], strict=True):
        attempt = hand_in(record, person(name), result(gap=gap))
        if why:
            mark(record, attempt, why)
    write_gradebook(record)

    def fill(name, values):
        cells = zip(rows(record.folder), values.split(), strict=True)
        save(record.folder, [row | {name: text.strip("_")} for row, text in cells])

    return fill


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("total", "6 7 8 9 10 14"),
        ("total", "6.0 7 8 9 12 14"),  # one was typed, then all were sorted
        ("total", "_ 14 7 10 8 9"),  # pasted a row too low
        ("gap", "0 0 0 1 3 4"),
        ("why", "2 4 1 3 _ 5"),
    ],
)
def test_values_that_moved_between_rows_are_taken_only_as_typed(record, six, name, values):
    six(name, values)
    refused(record, Reshuffle)
    assert float(column(name, record, as_typed=True)[-1]) == float(values.split()[-1])


@pytest.mark.parametrize(
    ("name", "values"), [("total", "15 8 11 9 10 7"), ("why", "3 2 3 2 4 1"), ("why", "_ " * 6)]
)
def test_a_curve_and_ordinary_marking_are_no_reshuffle(record, six, name, values):
    six(name, values)
    assert [text or "_" for text in column(name, record, overwrite=True)] == values.split()


@pytest.fixture
def older(record, out):
    """The sheet as it was before the TA added a column and a row."""
    table = rows(out)
    save(out, [*(row | {"note": row["name"]} for row in table), {"name": "Zed", "total": "88"}])
    assert kinds(record).count(ChangeKind.OWN_ADDED) == 2
    return table


EXTRACTS = {
    "an older copy": lambda older, now: older,
    "a marking sheet": lambda older, now: [{"name": row["name"], "why": ""} for row in older],
    "one with keys": lambda older, now: [{c: row[c] for c in ("why", "key")} for row in now[:-1]],
    "some rows": lambda older, now: [{c: t for c, t in now[0].items() if c != "note"}],
}


@pytest.mark.parametrize("extract", EXTRACTS)
def test_own_rows_and_columns_outlast_a_sheet_that_lacks_them(record, out, older, extract):
    table = EXTRACTS[extract](older, rows(out))
    save(out, [table[0] | {"why": "5"}, *table[1:]])
    assert kinds(record) == [ChangeKind.MARK]
    book = by("name", out)
    assert (book["Ann Lee"]["note"], book["Zed"]["total"]) == ("Ann Lee", "88")


def test_own_rows_and_columns_are_changed_and_deleted_in_the_whole_sheet(record, out, older):
    type_in(out, {"Zed": {"total": "90"}})
    assert column("total", record) == ["10", "6", "90"]
    save(out, [{c: text for c, text in row.items() if c != "note"} for row in rows(out)[:-1]])
    assert kinds(record) == [ChangeKind.OWN_REMOVED] * 2
    assert len(rows(out)) == 2 and "note" not in rows(out)[0]


def test_a_typed_status_is_a_note_beside_the_real_one(record, out):
    type_in(out, {"Ann": {"status": "excused"}})
    assert kinds(record) == [ChangeKind.NOTE]
    assert (rows(out)[0]["status"], rows(out)[0]["status note"]) == ("graded", "excused")


@settings(max_examples=10)
@given(st.permutations(range(4)), st.permutations(range(4)), st.booleans())
def test_marks_stay_with_their_students_in_any_order(tmp_path_factory, order, marks, has_keys):
    with create_record(tmp_path_factory.mktemp("class")) as record:
        record.run("PRAGMA synchronous = OFF")
        for number in range(4):
            hand_in(record, Person("Wei Li", f"1{number}", f"{number}@x"), key=f"upload_{number}")
        write_gradebook(record)
        table = [
            row | {"why": str(marks[int(row["student_id"][1])])} for row in rows(record.folder)
        ]
        table = [row | {"key": row["key"] * has_keys} for row in table]
        save(record.folder, [table[index] for index in order])
        assert column("why", record) == list(map(str, marks))


CELLS = st.sampled_from(["", "3", "0,5", "-1", "1e99", "'=1", "excused", "9:99", "Bob Ray", "007"])


@settings(max_examples=40)
@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 22), CELLS | st.text(max_size=4))))
def test_any_edit_is_taken_for_good_or_changes_nothing(tmp_path_factory, edits):
    with create_record(tmp_path_factory.mktemp("class")) as record:
        record.run("PRAGMA synchronous = OFF")
        hand_in(record, [ANN, BOB], submitted=datetime(2027, 3, 2, 1, 30))
        change_late_policy(record, due=DUE, percent_per_day=10)
        write_gradebook(record)
        before, table = grades(record), rows(record.folder)
        for row, index, text in edits:
            table[row][list(table[row])[index]] = text.replace("\0", "")
        save(record.folder, table)
        try:
            read_gradebook(record)
        except FairlabError:
            assert grades(record) == before
        else:
            save(record.folder, rows(record.folder), ";")
            assert not has_unread_edits(record)
