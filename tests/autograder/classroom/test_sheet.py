import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.classroom.sheet import as_text, read_sheet
from autograder.errors import FairlabError

COLUMNS = ["name", "why_equalize"]


@pytest.mark.parametrize(
    "text",
    [
        "name,why_equalize\r\nZoë,3\r\n",
        "\ufeffsep=;\nname;why_equalize\nZoë;3",
        "Marks, final\n\nName\tWhy Equalize\nZoë\t 3",
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(tmp_path, text):
    (tmp_path / "a.csv").write_bytes(text.encode())
    assert read_sheet(tmp_path / "a.csv", COLUMNS) == [{"name": "Zoë", "why_equalize": "3"}]


def test_unnamed_columns_are_kept_and_a_lost_header_is_named(tmp_path):
    (path := tmp_path / "a.csv").write_text("name,why_equalize,name\na,1,b,c")
    assert list(read_sheet(path, COLUMNS)[0].values()) == ["a", "1", "b", "c"]
    path.write_text("a,1")
    with pytest.raises(FairlabError, match="lost its header"):
        read_sheet(path, COLUMNS)


@given(st.text("=+-@;\t a", max_size=8))
def test_no_cell_of_a_name_starts_a_formula(name):
    cells = as_text(name).replace("\t", ";").split(";")
    assert not any(cell.strip().startswith(tuple("=+-@")) for cell in cells)
    assert as_text(name).replace("'", "") == name
