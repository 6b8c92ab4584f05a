"""Slips in a spreadsheet that leave a well-formed sheet: partial sorts, extracts and old copies."""

import pytest

from autograder.errors import FairlabError
from autograder.gradebook.sheet import synchronize
from autograder.gradebook.totals import standings
from tests.autograder.classroom.made_up import hand_in, mark, person, result
from tests.autograder.classroom.sheets import by, command, rows, save, type_in

NAMES = ["Ann Lee", "Bob Ray", "Cy Young", "Dee Park", "Eve Fox", "Flo Go"]


@pytest.fixture
def out(record):
    """The totals are 14, 7, 10, 8, 9 and 6. The last two students are unmarked."""
    for name, gap, why in zip(NAMES, [4, 0, 1, 0, 3, 0], [4, 1, 3, 2, None, None], strict=True):
        work = hand_in(record, person(name), result(gap=gap))
        if why:
            mark(record, work, why)
    synchronize(record)
    return record.folder


def fill(out, column, values, **others):
    cells = [text.strip("_") for text in values.split()]
    save(out, [row | {column: text} | others for row, text in zip(rows(out), cells, strict=True)])


@pytest.mark.parametrize("has_keys", [True, False])
@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("total", "6 7 8 9 10 14"),
        ("total", "7 14 10 8 9 6"),
        ("total", "6.0 7 8 9 12 14"),  # one was typed, then all were sorted
        ("total", "_ 14 7 10 8 9"),  # pasted a row too low
        ("gap", "0 0 0 1 3 4"),
        ("why", "1 2 3 4 _ _"),
        ("why", "1 2 4 3 5 5"),
        ("why", "2 4 1 3 _ 5"),
    ],
)
def test_values_that_moved_between_rows_are_refused(record, out, column, values, has_keys):
    before = standings(record)
    fill(out, column, values, **{} if has_keys else {"key": ""})
    with pytest.raises(FairlabError, match=rf"(?s)row 2 \(Ann Lee\): {column} `\d+` ->|row 3"):
        synchronize(record)
    assert standings(record) == before


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("total", "15 8 11 9 10 7"),
        ("why", "5 2 4 3 _ _"),
        ("why", "3 2 3 2 4 1"),
        ("why", "_ _ _ _ _ _"),
    ],
)
def test_a_curve_and_ordinary_marking_are_no_reshuffle(record, out, column, values):
    fill(out, column, values)
    synchronize(record)
    assert [row[column] or "_" for row in rows(out)] == values.split()


def test_a_swap_that_was_meant_is_taken_and_listed(record, out):
    type_in(out, {"Ann Lee": {"gap": "0", "why": "1"}, "Bob Ray": {"gap": "4", "why": "4"}})
    with pytest.raises(FairlabError, match="--as-typed"):
        synchronize(record)
    said = command("gradebook", out, "--as-typed")
    assert "(2):\n  Ann Lee (ann@example.org): gap 4 -> 0\n  Bob Ray" in said
    assert "earlier ones (2):\n  Ann Lee (ann@example.org): why 4 -> 1" in said
    type_in(out, {"Ann Lee": {"gap": ""}})
    assert "gap 0 -> 4 (removed)" in synchronize(record)[1]


@pytest.fixture
def older(record, out):
    """The sheet as it was before the TA added a column and a row."""
    table = rows(out)
    save(out, [*(row | {"note": row["name"]} for row in table), {"name": "Zed", "total": "88"}])
    synchronize(record)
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
    assert "the column note\n  the row with name `Zed`" in synchronize(record)[-1]
    book = by("name", out)
    assert (book["Ann Lee"]["why"], book["Ann Lee"]["note"]) == ("5", "Ann Lee")
    assert book["Zed"]["total"] == "88"


def test_what_is_deleted_from_the_whole_sheet_is_named(record, out, older):
    save(out, [{c: text for c, text in row.items() if c != "note"} for row in rows(out)[:-1]])
    (said,) = synchronize(record)
    assert "removed" in said and "the column note\n  the row with name `Zed`, total `88`" in said
    assert "Zed" not in by("name", out) and "note" not in rows(out)[0]
    assert "Set note to: Ann Lee" in command("show", out)


def test_an_old_copy_undoes_no_edit_to_an_own_row(record, out, older):
    stale = rows(out)
    type_in(out, {"Zed": {"total": "90"}})
    synchronize(record)
    type_in(out, {"Zed": {"note": "On paper"}}, stale)
    synchronize(record)
    assert [(row["total"], row["note"]) for row in rows(out)[6:]] == [("90", "On paper")]


def test_a_typed_status_is_said_to_be_a_note_then_and_at_export(record, out, tmp_path):
    type_in(out, {"Ann Lee": {"status": "excused"}, "Bob Ray": {"submitted": "2027-03-01 20:00"}})
    _, status, submitted = synchronize(record)
    assert "changes no points" in status and "fairlab drop" in status
    assert "fairlab extend" in submitted and "Bob Ray" in submitted
    (sheet := tmp_path / "lms.csv").write_text("Name,Email,mini\nAnn Lee,ann@example.org,\n")
    options = ["--sheet", sheet, "--out", tmp_path / "import.csv", "--unmarked-as-zero"]
    assert "`status` is only a note" in command("export", out, *options)
    assert rows(out)[0]["status"] == "excused"


def test_a_copied_row_does_not_take_the_place_of_its_student(record, out):
    before, table = standings(record), rows(out)
    added = table[0] | {"name": "New Student", "email": "new@example.org", "total": "7"}
    save(out, [*table, added])
    with pytest.raises(FairlabError, match="both have the key of Ann Lee"):
        synchronize(record)
    save(out, [*table, added | {"key": "", "upload": ""}])
    synchronize(record)
    assert standings(record) == before
    assert by("name", out)["New Student"]["total"] == "7"
