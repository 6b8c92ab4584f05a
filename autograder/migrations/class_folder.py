"""Upgrade a class folder that an earlier release wrote, once, before any command reads it.

The first release kept a class in gradebook.csv, report.html and each results.json. The second had
class.sqlite, of version 1. Either becomes a new record, and its old files go to the backups.
"""

import tempfile
from pathlib import Path

from filelock import FileLock

from autograder.files import write_atomically
from autograder.gradebook import backups
from autograder.gradebook.database import FILE, VERSION, connect, create_record
from autograder.gradebook.outline import Outline

SHEET = "gradebook.csv"


def is_outdated(folder: Path) -> bool:
    """Return True if the folder holds a class, and no record of the present version."""
    if _has_record(folder):
        with connect(folder / FILE) as record:
            return record.version < VERSION
    return (folder / SHEET).is_file() and (folder / SHEET).stat().st_size > 0


def upgrade(folder: Path, target: Path, unit: Outline | None = None) -> None:
    """Write the class in `folder` as a new record in `target`, or else raise and change nothing.

    `unit` stands in for what the first release's folder does not say of its unit.
    """
    from autograder.migrations.first_gradebook import convert_first_gradebook
    from autograder.migrations.first_record import convert_first_record

    with (
        FileLock(target / ".upgrading.lock"),
        tempfile.TemporaryDirectory(prefix=".upgrading-", dir=target) as draft,
    ):
        if not is_outdated(folder):
            return  # another command has done it meanwhile
        with create_record(Path(draft)) as new, new.transaction():
            if _has_record(folder):
                with connect(folder / FILE) as old:
                    is_sheet_read = convert_first_record(old, new)
                    if target == folder:
                        backups.copy_record(old, folder / backups.FOLDER / "before-upgrade.sqlite")
            else:
                convert_first_gradebook(folder, new, unit)
                is_sheet_read = True
            new.log("Upgraded the class folder from an earlier fairlab.")
        is_sheet_done = target == folder and is_sheet_read and (folder / SHEET).is_file()
        if is_sheet_done:
            (folder / backups.FOLDER).mkdir(mode=0o700, exist_ok=True)
            copy = folder / backups.FOLDER / "before-upgrade.csv"
            write_atomically(copy, (folder / SHEET).read_bytes(), private=True)
        Path(draft, FILE).replace(target / FILE)
        if is_sheet_done:
            (folder / SHEET).unlink()  # so that it is written anew, and not read a second time


def _has_record(folder: Path) -> bool:
    return (folder / FILE).is_file() and (folder / FILE).stat().st_size > 0
