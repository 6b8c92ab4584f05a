"""A CSV file as spreadsheets and LMSs save it, read so that it can be written back alike."""

import csv
import io
import json
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from autograder.errors import FairlabError
from autograder.files import write_atomically

Row = dict[str, str]
MAX_MB = 100
MAX_TITLE_ROWS = 20
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SAVE_AS = 'Save it as "CSV UTF-8".'


@dataclass
class Sheet:
    path: Path
    table: list[list[str]]  # every row, with any title above the header
    header_at: int = 0
    delimiter: str = ","
    newline: str = "\r\n"
    encoding: str = "utf-8-sig"  # the byte-order mark makes Excel read UTF-8

    @classmethod
    def of(cls, path: Path, columns: list[str], rows: list[Row]) -> "Sheet":
        return cls(path, [columns, *([row.get(name, "") for name in columns] for row in rows)])

    @property
    def header(self) -> list[str]:
        return [cell.strip() for cell in self.table[self.header_at]]

    def find(self, *headings: str) -> int | None:
        """Return the column of the first of these headings that the sheet has, in any spelling."""
        keys = [heading_key(heading) for heading in self.header]
        return next((keys.index(key) for key in map(heading_key, headings) if key in keys), None)

    def has(self, heading: str) -> bool:
        return self.find(heading) is not None

    def body(self) -> Iterator[tuple[int, list[str]]]:
        """Yield each row that is not empty, with its number, at least as wide as the header."""
        header = self.header
        for index in range(self.header_at + 1, len(self.table)):
            cells = [cell.strip() for cell in self.table[index]]
            if any(cells) and cells != header:
                yield index + 1, cells + [""] * (len(header) - len(cells))

    def first_number(self, column: int) -> float | None:
        """Return the first number in a column, for one that repeats it in every student's row."""
        numbers = (read_number(cells[column]) for _, cells in self.body() if column < len(cells))
        return next((number for number in numbers if number is not None), None)

    def set(self, row: int, column: int, text: str) -> None:
        """Put text in a cell. `row` is a number from `body`."""
        cells = self.table[row - 1]
        cells += [""] * (column + 1 - len(cells))
        cells[column] = text

    def insert_column(self, position: int, heading: str) -> int:
        """Add an empty column, and return its position."""
        for cells in filter(None, self.table[self.header_at :]):
            cells.insert(position, "")
        self.set(self.header_at + 1, position, as_text(heading))
        return position

    def extract(self, columns: Collection[int], without_rows: Collection[int]) -> "Sheet":
        """Return a copy that has only these columns, and lacks the rows with these numbers."""
        table = self.table[: self.header_at]
        for number, cells in enumerate(self.table[self.header_at :], self.header_at + 1):
            if number not in without_rows:
                table.append([cell for column, cell in enumerate(cells) if column in columns])
        return replace(self, table=table)

    def to_bytes(self) -> bytes:
        text = io.StringIO()
        for cells in self.table:
            # With this ending the writer quotes a cell that has either kind of line break.
            line = io.StringIO()
            csv.writer(line, delimiter=self.delimiter, lineterminator="\r\n").writerow(cells)
            text.write(line.getvalue().removesuffix("\r\n") + self.newline)
        return text.getvalue().encode(self.encoding, errors="replace")


def read_sheet(path: Path, is_heading: Callable[[str], bool]) -> Sheet:
    """Read a CSV file. Its header is the early row with the most cells that `is_heading` knows."""
    if path.stat().st_size > MAX_MB * 10**6:
        raise FairlabError(f"{path} is past the limit of {MAX_MB} MB.")
    content = path.read_bytes()
    if content.startswith(_WORKBOOKS):
        raise FairlabError(f"{path} is a workbook or a zip, not a CSV file. {_SAVE_AS}")
    encoding = json.detect_encoding(content)  # Blackboard writes UTF-16, with a byte-order mark
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError:
        raise FairlabError(f"{path} is not UTF-8. {_SAVE_AS}") from None
    lines = list(islice(_lines(text), 2 * MAX_TITLE_ROWS))  # a heading may have line breaks
    candidates = [
        (sum(map(is_heading, cells)), sum(map(bool, cells)), -index, delimiter)
        for delimiter in ",;\t"
        for index in range(min(len(lines), MAX_TITLE_ROWS))
        for cells in [_first_row(lines[index:], delimiter)]
    ]
    *_, above, delimiter = max(candidates, key=lambda found: found[:3], default=(0, ","))
    title = lines[:-above]
    table = [_first_row([line.rstrip("\r\n")], delimiter) for line in title]
    table += _rows(path, text[sum(map(len, title)) :], delimiter, len(title))
    newline = "\r\n" if "\r\n" in text else "\n"
    return Sheet(path, table or [[]], len(title), delimiter, newline, encoding)


def write_sheet(path: Path, columns: list[str], rows: list[Row]) -> None:
    write_atomically(path, Sheet.of(path, columns, rows).to_bytes())


def heading_key(heading: str) -> str:
    """Return a heading's letters and digits, the same for "Student ID" and "student_id"."""
    return re.sub(r"[\W_]", "", heading).casefold()


def read_number(text: str) -> float | None:
    """Read a number with a decimal point or comma. Return None for other text, and for 1,000."""
    text = text.strip().removeprefix("'").replace("\u2212", "-")
    if found := re.fullmatch(r"[+-]?[1-9]\d{0,2}(?:,\d{3}){1,4}(\.\d+)?", text):
        return float(text.replace(",", "")) if found[1] else None
    is_number = re.fullmatch(r"[+-]?(\d{1,15}([.,]\d*)?|[.,]\d+)([eE][+-]?\d{1,2})?", text)
    return float(text.replace(",", ".")) if is_number else None


def number_text(number: float | None) -> str:
    """Write a number with at most two decimals, and None as an empty cell."""
    return "" if number is None else f"{number + 0:.2f}".rstrip("0").rstrip(".")


def as_text(value: str) -> str:
    """Put an apostrophe wherever a spreadsheet might see a formula start, as after a semicolon."""
    return re.sub(r"(^|[;\t\r\n])(?=\s*[=+\-@\uff1d\uff0b\uff0d\uff20])", r"\1'", value)


def _lines(text: str) -> io.StringIO:
    return io.StringIO(text, newline="")


def _first_row(lines: list[str], delimiter: str) -> list[str]:
    try:
        return next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return lines[:1]


def _rows(path: Path, text: str, delimiter: str, above: int) -> list[list[str]]:
    # People type a space after each comma, but spaces that start a cell of an LMS must stay.
    is_spaced = f"{delimiter} " in next(_lines(text), "") and f'{delimiter} "' in text
    reader = csv.reader(_lines(text), delimiter=delimiter, strict=True, skipinitialspace=is_spaced)
    rows: list[list[str]] = []
    lines_read = 0
    try:
        for cells in reader:
            rows.append(cells)
            lines_read = reader.line_num
    except csv.Error as error:
        line = next(islice(_lines(text), lines_read, None), "")
        raise FairlabError(
            f"{path}, row {above + len(rows) + 1} ({line.split(delimiter)[0].strip()[:40]}) is not "
            f"valid CSV: {error}. Look there for a quotation mark that is not closed."
        ) from None
    return rows
