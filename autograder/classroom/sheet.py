"""A CSV file that goes to a spreadsheet and comes back."""

import csv
import io
import re
import shutil
from pathlib import Path

from autograder.errors import FairlabError

Row = dict[str, str]
MAX_MB = 100
MAX_TITLE_ROWS = 20


def as_text(value: str) -> str:
    """A spreadsheet runs a cell that starts like a formula. Some start a cell at each semicolon."""
    return re.sub(r"(^|[;\t\r\n])(?=\s*[=+\-@\uff1d\uff0b\uff0d\uff20])", r"\1'", value)


def write_sheet(path: Path, columns: list[str], rows: list[Row]) -> None:
    """The file that was there stays beside it, as NAME-previous.csv."""
    draft = path.with_name(f".{path.name}")
    # The byte-order mark makes Excel read UTF-8.
    with draft.open("w", newline="", encoding="utf-8-sig", errors="replace") as file:
        writer = csv.DictWriter(file, columns, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
    if path.is_file():
        shutil.copy(path, path.with_stem(f"{path.stem}-previous"))
    draft.replace(path)


def read_sheet(path: Path, columns: list[str]) -> list[Row]:
    """Also with semicolons or tabs, under a title, or with `columns` spelt as headings."""
    keep = "It was left as it is."
    if path.stat().st_size > MAX_MB * 10**6:
        raise FairlabError(f"{path} is past the limit of {MAX_MB} MB. {keep}")
    known = {_plain(name): name for name in columns}
    try:
        text = path.read_bytes().decode("utf-8-sig")
        for delimiter in ",;\t":
            table = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
            for index, cells in enumerate(table[:MAX_TITLE_ROWS]):
                header = [known.get(_plain(cell), cell.strip()) for cell in cells]
                if len(set(header) & set(columns)) > 1:
                    return _rows(header, table[index + 1 :])
    except UnicodeDecodeError:
        raise FairlabError(f'{path} is not UTF-8. Save it as "CSV UTF-8". {keep}') from None
    except csv.Error as error:
        raise FairlabError(f"{path} is not valid CSV: {error}. {keep}") from None
    if text.strip():
        raise FairlabError(f"{path} has lost its header row ({', '.join(columns[:3])}...). {keep}")
    return []


def _plain(heading: str) -> str:
    return re.sub(r"[\s_]", "", heading).lower()


def _rows(header: list[str], table: list[list[str]]) -> list[Row]:
    """A column with no name, or a repeated one, is named by its position."""
    names: list[str] = []
    for number in range(max(map(len, [header, *table]))):
        name = "".join(header[number : number + 1])
        names.append(name if name and name not in names else f"{name} column {number + 1}".strip())
    return [dict(zip(names, map(str.strip, cells), strict=False)) for cells in table]
