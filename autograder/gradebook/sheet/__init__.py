"""gradebook.csv: a view of the class record that staff may edit in a spreadsheet.

The record remembers each row that it has written, under the row's key. A cell that differs from
that row was typed, and no other cell is read, so an old copy of the sheet undoes nothing.
"""

import hashlib
from pathlib import Path

from autograder.errors import FairlabError
from autograder.files import write_atomically
from autograder.gradebook import Record
from autograder.gradebook.sheet.edits import take_edits
from autograder.gradebook.sheet.reshuffles import Reshuffle
from autograder.gradebook.sheet.view import FILE, sheet_of

PREVIOUS = "gradebook-previous.csv"


def synchronize(record: Record, read: bool = True, as_typed: bool = False) -> list[str]:
    """Reads what was typed, then writes the sheet anew. Returns what staff should be told.

    If any edit cannot be taken, it raises, and neither the record nor the sheet changes.
    """
    path, notes = record.folder / FILE, []
    while True:
        old = _content(path)
        with record.transaction():
            is_known = _digest(old) in record.setting("sheet_digests", [])
            if old.strip() and read and not is_known:
                notes += _take_edits(record, path, as_typed)
            new = sheet_of(record).to_bytes()
            # Whichever of the two a kill leaves in place has nothing new to read.
            record.set("sheet_digests", [_digest(old), _digest(new)])
        if _content(path) == old:  # or else someone saved it in the meantime
            break
    if new != old:
        if old:
            write_atomically(path.with_name(PREVIOUS), old)
        write_atomically(path, new)
    return notes


def _take_edits(record: Record, path: Path, as_typed: bool) -> list[str]:
    try:
        return take_edits(record, path, as_typed=as_typed)
    except FairlabError as error:
        command = f"fairlab gradebook {record.folder}"
        meant = f"\nIf you meant these values: {command} --as-typed" * isinstance(error, Reshuffle)
        raise FairlabError(
            f"{error}\nMend the sheet and run this again, or give up every edit since it was "
            f"written: {command} --discard-edits{meant}"
        ) from None


def _content(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
