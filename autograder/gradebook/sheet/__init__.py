"""gradebook.csv: fairlab writes it, and only `fairlab gradebook` reads it back into the record.

A sheet that has unread edits is never written over, unless staff discard them.

The sheet as it was before is kept as gradebook-previous.csv, and a discarded one as
gradebook-discarded-TIME.csv.
"""

import shlex
from datetime import datetime
from pathlib import Path

from autograder.errors import FairlabError
from autograder.files import write_atomically
from autograder.gradebook.database import Record
from autograder.gradebook.sheet.edits import find_edits, outdated_points
from autograder.gradebook.sheet.keys import UPLOAD, RowKey, circumstances, upload_of
from autograder.gradebook.sheet.store import own_cells
from autograder.gradebook.sheet.taking import SheetChange, outdated_change, take_edits
from autograder.gradebook.sheet.view import FILE, KEY, our_columns, row_of
from autograder.gradebook.totals import StudentGrade, grades
from autograder.lms.sheet import Sheet

PREVIOUS = "gradebook-previous.csv"


class UnreadEdits(FairlabError):
    """The sheet has edits that the record lacks, so a command would work from old marks."""

    def __init__(self, folder: Path) -> None:
        super().__init__(
            f"{folder / FILE} has edits that have not been read. First run: "
            f"fairlab gradebook {shlex.quote(str(folder))}"
        )


def has_unread_edits(record: Record) -> bool:
    """Return True if the sheet has something that the record lacks, or cannot be read."""
    try:
        return bool(_content(record).strip() and find_edits(record))
    except FairlabError:
        return True


def require_no_unread_edits(record: Record) -> None:
    if has_unread_edits(record):
        raise UnreadEdits(record.folder)


def write_gradebook(record: Record, everyone: list[StudentGrade] | None = None) -> bool:
    """Write the sheet anew. Return False, and leave it alone, if it has unread edits."""
    old, new = _content(record), _new_content(record, everyone)
    return old == new or (not has_unread_edits(record) and _replace(record, old, new))


def read_gradebook(
    record: Record, overwrite: bool = False, as_typed: bool = False
) -> list[SheetChange]:
    """Take what was typed in the sheet, write it anew, and return each change.

    If any edit cannot be taken, it raises, and neither the record nor the sheet changes.
    """
    old, changes = _content(record), []
    if old.strip():
        with record.transaction():
            outdated = list(map(outdated_change, outdated_points(record)))
            changes = take_edits(record, find_edits(record), overwrite, as_typed) + outdated
    _replace(record, old, _new_content(record))
    return changes


def discard_edits(record: Record) -> Path | None:
    """Write the sheet anew without reading it. Return where one that had edits is kept."""
    old, kept = _content(record), None
    if has_unread_edits(record):
        stem = f"gradebook-discarded-{datetime.now():%Y%m%d-%H%M%S}"
        kept = record.folder / f"{stem}.csv"
        while kept.exists():
            kept = kept.with_stem(f"{kept.stem}+")
        write_atomically(kept, old)
    _replace(record, old, _new_content(record))
    return kept


def _content(record: Record) -> bytes:
    path = record.folder / FILE
    return path.read_bytes() if path.is_file() else b""


def _replace(record: Record, old: bytes, new: bytes) -> bool:
    """Put `new` in the place of `old`. Return False if someone has saved the sheet since."""
    if _content(record) != old:
        return False
    if old != new:
        if old:
            write_atomically(record.folder / PREVIOUS, old)
        write_atomically(record.folder / FILE, new)
    return True


def _new_content(record: Record, everyone: list[StudentGrade] | None = None) -> bytes:
    own = own_cells(record)
    in_own_rows = (column for row in own.rows for column in row)
    columns = list(dict.fromkeys([*our_columns(record.outline), *own.columns, *in_own_rows]))
    blank, common, rows = dict.fromkeys(columns, ""), circumstances(record.outline, own), []
    for grade in grades(record) if everyone is None else everyone:
        cells = blank | own.by_student.get(grade.student.id, {}) | row_of(grade)
        key = RowKey.of(grade.student.id, cells | common | {UPLOAD: upload_of(grade)})
        rows.append(cells | {KEY: str(key)})
    return Sheet.of(record.folder / FILE, [*columns, KEY], rows + own.rows).to_bytes()
