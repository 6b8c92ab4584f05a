"""gradebook.csv as an editable view of the record."""

from dataclasses import replace
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.errors import FairlabError
from autograder.gradebook import create_record
from autograder.gradebook.late import change_late_policy
from autograder.gradebook.marks import Mark, answer_of, save_marks
from autograder.gradebook.rubric import rubric
from autograder.gradebook.sheet import synchronize
from autograder.gradebook.totals import standings
from autograder.lms.people import Person
from autograder.runner.result import Result, Status
from tests.autograder.classroom.made_up import OUTLINE, hand_in, mark, person, result
from tests.autograder.classroom.sheets import by, command, rows, save, type_in

ANN, BOB = person("Ann Lee", "007"), person("Bob Ray", "12345678901234567")


@pytest.fixture
def out(record):
    """Ann's submission is number 1, and Bob's is 2."""
    hand_in(record, ANN, submitted=datetime(2027, 3, 2, 1, 30))
    hand_in(record, BOB, result(gap=0, why="Bob's answer."))
    change_late_policy(record, due=datetime(2027, 3, 2))
    synchronize(record)
    return record.folder


def column(name, record):
    synchronize(record)
    return [row[name] for row in rows(record.folder)]


def refused(record, message):
    before = (record.folder / "gradebook.csv").read_bytes(), standings(record)
    with pytest.raises(FairlabError, match=message):
        synchronize(record)
    assert ((record.folder / "gradebook.csv").read_bytes(), standings(record)) == before


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_what_a_spreadsheet_rewrites_is_no_edit(record, out, delimiter):
    ann, bob = rows(out)
    ann |= {"student_id": "7", "lateness": "1:30:00 AM", "submitted": "3/2/27 1:30", "why": "3,5"}
    bob |= {"student_id": "1.23457E+16", "score": "6.00", "email": "BOB@example.org"}
    save(out, [bob, {}, ann], delimiter)
    assert synchronize(record) == [f"Took 1 typed cell from {out / 'gradebook.csv'}."]
    assert column("student_id", record) == [ANN.student_id, BOB.student_id]
    assert column("total", record) == ["13.5", "6"]


@pytest.mark.parametrize("name", ["Zoe\u0308 Lee", "Zo? Lee", "Zoë\xa0Lee"])
def test_a_name_that_a_spreadsheet_respelt_is_no_edit(record, name):
    hand_in(record, person("Zoë Lee"), submitted=datetime(2027, 3, 2, 6))
    change_late_policy(record, due=datetime(2027, 3, 2))
    synchronize(record)
    type_in(record.folder, {"Zoë Lee": {"name": name, "lateness": ".25", "submitted": "46448.25"}})
    assert synchronize(record) == []


def test_typed_cells_own_columns_and_own_rows_last(record, out):
    typed = {"student_id": "A7", "email": "a@x.org", "status": "seen", "note": "-2", "empty": ""}
    save(out, [*type_in(out, {"Ann Lee": typed | {"gap": "1"}}), {"name": "Mean", "score": "8"}])
    assert "row 4 (Mean)" in synchronize(record)[-1]
    hand_in(record, ANN, result(means=5), key="second")
    assert column("score", record) == ["6", "6", "8"]
    assert rows(out)[0].items() >= typed.items()
    type_in(out, {"Ann Lee": {"gap": "", "student_id": ""}})
    assert (column("score", record)[0], column("student_id", record)[0]) == ("9", "007")
    save(out, [{name: text for name, text in row.items() if name != "note"} for row in rows(out)])
    synchronize(record)
    assert "note" not in rows(out)[0]


def test_a_stale_sheet_undoes_nothing(record, out):
    stale = rows(out)
    type_in(out, {"Ann Lee": {"note": "Good"}})
    synchronize(record)
    mark(record, 1, 4)
    hand_in(record, BOB, result(why="Bob's answer."), digest=standings(record)[1].submission.digest)
    synchronize(record)
    type_in(out, {"Bob Ray": {"why": "2"}}, stale)
    assert column("total", record) == ["14", "12"]
    assert column("note", record) == ["Good", ""]


def test_a_cell_that_the_site_has_changed_since_is_refused(record, out):
    mark(record, 1, 4)
    type_in(out, {"Ann Lee": {"why": "2"}, "Bob Ray": {"why": "1"}})
    refused(record, r"row 2 \(Ann Lee\), why: `2` was typed, but it has become `4`")
    type_in(out, {"Ann Lee": {"why": "4"}})
    assert column("why", record) == ["4", "1"]


def test_a_sheet_that_stays_open_can_be_saved_again_and_again(record, out):
    still_open = rows(out)
    for typed in ("3", "2", "2", "3"):
        still_open = type_in(out, {"Ann Lee": {"why": typed}}, still_open)
        assert column("why", record) == [typed, ""]
    mark(record, 1, 5)
    type_in(out, {"Bob Ray": {"why": "1"}}, still_open)
    assert column("why", record) == ["5", "1"]


def test_two_copies_of_one_sheet_add_up(record, out):
    first, second = rows(out), rows(out)
    type_in(out, {"Ann Lee": {"why": "3"}}, first)
    synchronize(record)
    type_in(out, {"Bob Ray": {"why": "1"}}, second)
    assert "row 2 (Ann Lee), why: `3` stands" in synchronize(record)[1]
    assert column("why", record) == ["3", "1"]


def test_a_value_that_was_typed_back_is_taken_in_the_way_that_is_told(record, out):
    type_in(out, {"Ann Lee": {"why": "2.5"}})
    synchronize(record)
    still_open = rows(out)
    for typed in ("1", "2", "2.5"):
        type_in(out, {"Ann Lee": {"why": typed}}, still_open)
        said = synchronize(record)
    assert "open gradebook.csv again and type it there" in said[0]
    for typed in ("2.5", "2"):
        type_in(out, {"Ann Lee": {"why": typed}})
        assert column("why", record) == [typed, ""]


def test_a_mark_typed_for_an_earlier_upload_is_flagged(record, out):
    stale = rows(out)
    hand_in(record, ANN, result(why="Another answer."))
    synchronize(record)
    type_in(out, {"Ann Lee": {"why": "2"}}, stale)
    assert column("why", record) == ["2", ""]
    assert standings(record)[0].concerns == ["Flagged for a second look: why."]


def test_a_typed_mark_keeps_the_ticks_and_the_comment(record, out):
    ticked = Mark(True, frozenset({rubric(record, "why")[0].id}), comment="Good.")
    save_marks(record, "why", {1: 0}, ticked)
    synchronize(record)
    type_in(out, {"Ann Lee": {"why": "4"}})
    synchronize(record)
    assert answer_of(record, 1, "why").mark == replace(ticked, adjustment=1, typed=True)
    type_in(out, {"Ann Lee": {"why": ""}})
    assert column("unmarked", record) == ["1", "1"]


def test_a_group_shares_a_mark_unless_members_are_given_different_ones(record):
    hand_in(record, [ANN, BOB])
    synchronize(record)
    type_in(record.folder, {"Bob Ray": {"why": "4"}})
    assert column("why", record) == ["4", "4"]
    type_in(record.folder, {"Bob Ray": {"why": "2"}})
    assert column("why", record) == ["4", "2"]


def test_a_total_that_only_adds_up_is_no_override(record, out):
    type_in(out, {"Ann Lee": {"why": "4", "total": "14"}, "Bob Ray": {"why": "4", "total": "7"}})
    synchronize(record)
    assert [list(standing.overrides) for standing in standings(record)] == [[], ["total"]]


@pytest.mark.parametrize("text", ["50", "-2", "4o", "nan", "3/5"])
def test_a_mark_that_cannot_be_is_refused_with_its_row(record, out, text):
    type_in(out, {"Ann Lee": {"why": "4"}, "Bob Ray": {"why": text}})
    refused(record, rf"row 3 \(Bob Ray\), why: `{text}` is not a number from 0 to 5")


def test_rows_that_disagree_or_have_shifted_are_refused(record, out):
    ann, bob = rows(out)
    save(out, [ann | {"why": "1"}, bob, ann | {"why": "2"}])
    refused(record, r"row 4 \(Ann Lee\), why: row 2 \(Ann Lee\) is the same student")
    save(out, [ann | {"key": bob["key"], "why": "1"}, bob | {"key": ann["key"]}])
    refused(record, r"row 2 \(Ann Lee\): its key is that of Bob Ray")
    save(out, [ann | {"why": "3", "more": "5", "key": "", "": ann["key"]}, bob])
    refused(record, r"row 2 \(Ann Lee\): its cells have shifted")
    save(out, [ann | {"key": "row-0123456789ab"}])
    refused(record, "not one of this class's")
    save(out, [ann | {"Why": "1"}])
    refused(record, "Two columns are called why")
    save(out, [ann | {"late_penalty": "3"}])
    refused(record, "fairlab works this out")
    (out / "gradebook.csv").write_bytes("name,why\né,1".encode("cp1252"))
    refused(record, "CSV UTF-8")
    command("gradebook", out, "--discard-edits")
    assert (out / "gradebook-previous.csv").read_bytes() == "name,why\né,1".encode("cp1252")
    assert len(rows(out)) == 2


def test_a_sheet_of_only_names_and_marks_is_read(record, out):
    mark(record, 1, 4)
    save(out, [{"Name": "Ray, Bob", "WHY": "2"}, {"Name": "Ann Lee", "WHY": ""}])
    assert column("why", record) == ["4", "2"]


def test_a_failure_of_ours_leaves_blanks_and_names_stay_text(record):
    hand_in(record, Person('=HYPERLINK("x")', "+1"), Result(Status.GRADER_ERROR), key="x")
    synchronize(record)
    save(record.folder, rows(record.folder), ";")
    assert synchronize(record) == []
    (row,) = rows(record.folder)
    assert (row["name"], row["student_id"]) == ('\'=HYPERLINK("x")', "'+1")
    assert (row["score"], row["gap"], row["total"], row["status"]) == ("", "", "", "grader_error")


def test_the_marks_of_a_removed_question_stay_in_the_sheet(record, out):
    mark(record, 1, 4)
    hand_in(record, BOB, outline=replace(OUTLINE, written={}))
    assert (column("why", record), column("total", record)) == (["4", ""], ["10", "10"])


def test_a_question_may_have_the_name_of_a_sum(record):
    named = {"score": replace(OUTLINE.questions["gap"], name="score")}
    hand_in(record, ANN, outline=replace(OUTLINE, questions=OUTLINE.questions | named))
    synchronize(record)
    type_in(record.folder, {"Ann Lee": {"score points": "1"}})
    assert (column("score points", record), column("score", record)) == (["1"], ["11"])


def test_a_dropped_student_returns_with_their_marks(record, out):
    mark(record, 1, 4)
    command("drop", out, "007")
    assert list(by("name", out)) == ["Bob Ray"]
    command("drop", out, "007", "--undo")
    assert column("why", record) == ["4", ""]


@settings(max_examples=15)
@given(st.permutations(range(4)), st.permutations(range(4)), st.booleans())
def test_marks_stay_with_their_students_in_any_order(tmp_path_factory, order, marks, has_keys):
    with create_record(tmp_path_factory.mktemp("class")) as record:
        record.run("PRAGMA synchronous = OFF")
        for number in range(4):
            hand_in(record, Person("Wei Li", str(number)), key=f"submission_{number}")
        synchronize(record)
        table = [row | {"why": str(marks[int(row["student_id"])])} for row in rows(record.folder)]
        table = [row | {"key": row["key"] * has_keys} for row in table]
        save(record.folder, [table[index] for index in order])
        assert column("why", record) == list(map(str, marks))


CELLS = st.sampled_from(["", "3", "0,5", "-1", "1e99", "'=1", "excused", "9:99", "Bob Ray", "key-"])


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 19), CELLS | st.text(max_size=4))))
def test_any_edit_is_taken_for_good_or_changes_nothing(tmp_path_factory, edits):
    with create_record(tmp_path_factory.mktemp("class")) as record:
        record.run("PRAGMA synchronous = OFF")
        hand_in(record, [ANN, BOB], submitted=datetime(2027, 3, 2, 1, 30))
        change_late_policy(record, due=datetime(2027, 3, 2), percent_per_day=10)
        synchronize(record)
        before, table = standings(record), rows(record.folder)
        for row, index, text in edits:
            table[row][list(table[row])[index]] = text.replace("\0", "")
        save(record.folder, table)
        try:
            synchronize(record)
        except FairlabError:
            assert standings(record) == before
        else:
            taken = standings(record)
            save(record.folder, rows(record.folder), ";")
            assert (synchronize(record), standings(record)) == ([], taken)
