import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.lms.sheet import Sheet, as_text, heading_key, read_number, read_sheet
from autograder.lms.times import read_time


def read(path):
    return read_sheet(path, lambda heading: heading_key(heading) in ("name", "whyequalize"))


@pytest.mark.parametrize(
    "content",
    [
        "name,why_equalize\r\nZoë,3\r\n".encode(),
        "\ufeffsep=;\nname;why_equalize\nZoë;3\n".encode(),
        "Marks, final\n\nName\tWhy Equalize\nZoë\t 3\n".encode(),
        "name\twhy_equalize\nZoë\t3\n".encode("utf-16"),
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved_and_is_written_alike(tmp_path, content):
    (tmp_path / "a.csv").write_bytes(content)
    sheet = read(tmp_path / "a.csv")
    assert [cells for _, cells in sheet.body()] == [["Zoë", "3"]]
    assert sheet.to_bytes() == content


@given(st.lists(st.lists(st.text('a ,;"\t\r\né', max_size=5), min_size=2, max_size=2), max_size=3))
def test_any_cells_come_back(tmp_path_factory, table):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(Sheet(path, [["name", "why_equalize"], *table], newline="\n").to_bytes())
    assert read(path).table[1:] == table


@given(st.text("=+-@;\t a", max_size=8))
def test_no_cell_of_a_name_starts_a_formula(name):
    cells = as_text(name).replace("\t", ";").split(";")
    assert not any(cell.strip().startswith(tuple("=+-@")) for cell in cells)
    assert as_text(name).replace("'", "") == name


@pytest.mark.parametrize(
    "text",
    ["2027-03-13 23:59", "Saturday, 13 March 2027, 11:59 PM", "3/13/27 23:59", "13.3.2027 23:59"],
)
def test_times_in_any_order_that_is_certain(text):
    assert read_time(text).isoformat() == "2027-03-13T23:59:00"


@pytest.mark.parametrize("text", ["01/02/2027 10:00", "2027-03-13", "23:59", "March 13 23:59"])
def test_a_time_is_never_guessed(text):
    with pytest.raises(ValueError, match=r"not certain|needs a date"):
        read_time(text)


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_heading_may_have_a_line_break(tmp_path, delimiter):
    table = [["seen, by,\nwhom", "name", "why_equalize"], ["me", "Zoë", "3"]]
    (path := tmp_path / "a.csv").write_bytes(Sheet(path, table, delimiter=delimiter).to_bytes())
    assert read(path).table == table


@pytest.mark.parametrize(
    ("text", "number"),
    [("3,5", 3.5), ("0,125", 0.125), ("1,000.00", 1000), ("1,000", None), ("12,345", None)],
)
def test_a_comma_is_read_only_where_it_has_one_meaning(text, number):
    assert read_number(text) == number
