"""The columns and rows that a TA adds to gradebook.csv. They stay, and count for nothing."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from autograder.gradebook.database import Record
from autograder.gradebook.sheet.view import KEY, our_columns
from autograder.lms.sheet import Row


@dataclass
class OwnCells:
    """Empty cells are left out."""

    columns: list[str]
    by_student: dict[int, Row]
    rows: list[Row]  # that are no student's, such as a mean


def own_cells(record: Record) -> OwnCells:
    """Return the TA's own cells. A column whose name fairlab has since taken gains `own`."""
    taken = {*our_columns(record.outline), KEY}

    def renamed(column: str) -> str:
        return f"own {column}" if column in taken else column

    stored = record.rows("SELECT own_columns, own_rows FROM sheet_extras")
    columns, rows = map(json.loads, stored[0]) if stored else ([], [])
    by_student = {
        student: {renamed(column): text for column, text in json.loads(cells).items()}
        for student, cells in record.rows("SELECT student, own FROM sheet_rows WHERE own != '{}'")
    }
    return OwnCells(list(map(renamed, columns)), by_student, rows)


def keep_own_cells(
    record: Record, columns: Iterable[str], by_student: Mapping[int, Row], rows: Iterable[Row]
) -> None:
    """Store the TA's own cells, in place of all that were stored."""
    with record.transaction():
        own_rows = json.dumps([filled_cells(row) for row in rows])
        record.put("sheet_extras", id=1, own_columns=json.dumps(list(columns)), own_rows=own_rows)
        record.run("UPDATE sheet_rows SET own = '{}'")
        for student, cells in by_student.items():
            _store(record, student, "own", filled_cells(cells))


def remember_shown(record: Record, by_student: Mapping[int, Row]) -> None:
    """Store rows, each with its `key`, of a sheet whose keys do not say what it showed."""
    with record.transaction():
        for student, cells in by_student.items():
            _store(record, student, "shown", cells)


def remembered_rows(record: Record) -> dict[str, tuple[int, Row]]:
    """Return the student and the cells of each row that `remember_shown` stored, by its key."""
    rows = record.rows("SELECT student, shown FROM sheet_rows WHERE shown != '{}'")
    shown = ((student, json.loads(cells)) for student, cells in rows)
    return {cells[KEY]: (student, cells) for student, cells in shown if cells.get(KEY)}


def filled_cells(row: Row) -> Row:
    return {column: text for column, text in row.items() if text}


def _store(record: Record, student: int, field: str, cells: Row) -> None:
    record.run("INSERT OR IGNORE INTO sheet_rows (student, shown) VALUES (?, '{}')", student)
    record.run(f"UPDATE sheet_rows SET {field} = ? WHERE student = ?", json.dumps(cells), student)
