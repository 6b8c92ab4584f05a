"""The columns and rows that a TA adds to the gradebook. They stay, and count for nothing.

One is deleted only by a whole sheet that was written with it. An older copy never had it, and an
extract, such as a marking sheet, leaves it out for another reason.
"""

from collections import Counter
from collections.abc import Iterable

from autograder.classroom.messages import titled
from autograder.gradebook import Record
from autograder.gradebook.sheet.origins import Origins
from autograder.gradebook.sheet.reading import TypedRow
from autograder.gradebook.sheet.view import OWN_ROWS, our_columns, own_row_versions
from autograder.gradebook.students import IDENTITY, set_typed
from autograder.lms.sheet import Row

_Label = tuple[str, str, int]


def keep_own_cells(
    record: Record, columns: list[str], origins: Origins, edited: set[str]
) -> list[str]:
    """Returns what staff should be told."""
    own, ours = record.setting("own_columns", []), our_columns(record.outline)
    shown = {column for origin in origins.found for column in origin.shown} - {OWN_ROWS}
    is_whole = origins.has_everyone and shown & set(ours) <= set(columns)
    is_whole &= not any(origin.earlier for origin in origins.found)
    absent = [column for column in own if column not in columns]
    deleted = [column for column in absent if is_whole and column in shown]
    added = [c for c in columns if c not in (*ours, *own) and (c in edited or c not in shown)]
    for origin in origins.found:
        for column in origin.standing.student.typed.keys() & deleted:
            set_typed(record, origin.standing.student.id, column, "")
    record.set("own_columns", [column for column in own + added if column not in deleted])
    new_rows, deleted_rows, absent_rows = _keep_rows(record, origins, is_whole, deleted)
    removed = [f"the column {column}" for column in deleted] + deleted_rows
    for each in removed:
        record.log(f"Removed from the gradebook: {each}")
    kept = [f"the column {column}" for column in absent if column not in deleted] + absent_rows
    lists = {
        "Your own, and kept though this sheet lacks them. To remove one, delete it from the whole "
        "new sheet": kept,
        f"Your own, and removed since you deleted them. `fairlab show {record.folder}` still has "
        "their text": removed,
        "New columns of your own, which count for nothing": added,
        "New rows that are no student's, and count for nothing": new_rows,
    }
    return titled(lists)


def _keep_rows(
    record: Record, origins: Origins, is_whole: bool, deleted_columns: list[str]
) -> tuple[list[str], list[str], list[str]]:
    """Takes the cells that were typed. Names the new rows, the deleted ones and the absent ones."""
    stored = record.setting("own_rows", [])
    rows = _labelled(stored)
    versions = [int(origin.shown.get(OWN_ROWS, 0)) for origin in origins.found]
    shown = _labelled(own_row_versions(record)[min(versions, default=0)])
    in_sheet = [row for row in origins.own_rows if any(row.cells.values())]
    typed: dict[_Label, TypedRow] = dict(
        zip(_labelled(row.cells for row in in_sheet), in_sheet, strict=True)
    )
    new = []
    for label, row in typed.items():
        old = shown.get(label, {})
        if changes := {c: text for c, text in row.cells.items() if text != old.get(c, "")}:
            new += [str(row)] * (label not in rows)
            rows[label] = rows.get(label, old) | changes
    absent = {label: _described(row) for label, row in rows.items() if label not in typed}
    deleted = [label for label in absent if is_whole and rows[label] == shown.get(label)]
    kept = [
        {column: text for column, text in row.items() if text and column not in deleted_columns}
        for label, row in rows.items()
        if label not in deleted
    ]
    for cells in kept:
        if cells and cells not in stored:
            record.log(f"Typed in the gradebook: {_described(cells)}")
    record.set("own_rows", list(filter(None, kept)))
    return new, [absent.pop(label) for label in deleted], list(absent.values())


def _labelled(rows: Iterable[Row]) -> dict[_Label, Row]:
    """Such a row has no key. It goes by its name, or else by all its cells."""
    seen: Counter[tuple[str, str]] = Counter()
    labelled = {}
    for row in rows:
        cells = sorted((column, text) for column, text in row.items() if text)
        named = ((column, row[column]) for column in IDENTITY if row.get(column))
        name = next(named, ("", repr(cells)))
        seen[name] += 1
        labelled[(*name, seen[name])] = row
    return labelled


def _described(row: Row) -> str:
    return "the row with " + ", ".join(f"{column} `{text}`" for column, text in row.items() if text)
