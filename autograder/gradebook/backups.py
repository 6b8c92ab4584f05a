"""Keep the last few states of the record, and bring one back when the record is lost or damaged."""

import sqlite3
from contextlib import closing
from pathlib import Path

from autograder.errors import FairlabError
from autograder.files import write_atomically
from autograder.gradebook.database import FILE, VERSION, DamagedRecord, Record, connect

FOLDER = "backups"
KEPT = 5


def back_up(record: Record) -> None:
    """Copy the record into its folder's backups, unless this state is there already."""
    revision = record.rows("SELECT revision FROM unit")[0][0]
    path = record.folder / FOLDER / f"class-{revision:08}.sqlite"
    if path.exists() or not record.has_unit:
        return
    if not _passes_check(record):  # or copies of the damage would push out the whole backups
        raise DamagedRecord(f"{record.folder / FILE} is damaged.")
    copy_record(record, path)
    for old in backups(record.folder)[:-KEPT]:
        old.unlink(missing_ok=True)


def copy_record(record: Record, path: Path) -> None:
    """Have SQLite write a whole copy of the record, which only its owner can read."""
    draft = path.with_name(f".{path.name}")
    path.parent.mkdir(mode=0o700, exist_ok=True)
    write_atomically(draft, b"", private=True)
    try:
        with closing(sqlite3.connect(draft)) as copy:
            record.connection.backup(copy)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def backups(folder: Path) -> list[Path]:
    """Return the backups of a class folder, the oldest first."""
    return sorted((folder / FOLDER).glob("class-[0-9]*.sqlite"))


def last_whole_backup(folder: Path) -> Path | None:
    return next(filter(is_whole, reversed(backups(folder))), None)


def is_whole(path: Path) -> bool:
    """Return True if the file is a record of this version in which SQLite finds no damage."""
    if not path.is_file():
        return False
    try:
        with connect(path) as record:
            return record.version == VERSION and _passes_check(record)
    except DamagedRecord:
        return False


def restore(folder: Path, backup: Path) -> Path | None:
    """Make a backup the folder's record. Return where the record that it replaces now lies."""
    if not is_whole(backup):
        raise FairlabError(f"{backup} is not a whole class record of this version of fairlab.")
    # Each later state must get a backup of a new name.
    latest = max((int(path.stem.partition("-")[2]) for path in backups(folder)), default=0)
    path, aside = folder / FILE, None
    restored = folder / f".{FILE}.restored"
    with connect(backup) as record:
        copy_record(record, restored)
    with connect(restored) as record:
        record.run("UPDATE unit SET revision = ?", latest + 1)
        record.log(f"Restored the record from {backup.name}.")
    if path.exists():
        (folder / FOLDER).mkdir(mode=0o700, exist_ok=True)
        count = len(list((folder / FOLDER).glob("replaced-*.sqlite")))
        aside = path.rename(folder / FOLDER / f"replaced-{count + 1}.sqlite")
    path.with_name(f"{FILE}-journal").unlink(missing_ok=True)
    restored.replace(path)
    return aside


def _passes_check(record: Record) -> bool:
    return bool(record.rows("PRAGMA quick_check")[0][0] == "ok")
