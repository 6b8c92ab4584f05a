"""Open a class folder for a command, and afterwards write the files that show its record."""

import os
import shlex
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.cli.printing import tell
from autograder.errors import FairlabError

if TYPE_CHECKING:
    from autograder.gradebook import Record
    from autograder.gradebook.outline import Outline
    from autograder.gradebook.totals import StudentGrade


@contextmanager
def opened(
    folder: Path, check_sheet: bool = True, unit: "Outline | None" = None
) -> Iterator["Record"]:
    """Open a class folder's record, after upgrading one that an earlier release wrote.

    With `check_sheet`, stop if gradebook.csv has unread edits. With `unit`, a folder that has never
    had a record gets an empty one.
    """
    from autograder.gradebook import FILE, create_record, open_record
    from autograder.gradebook.backups import backups
    from autograder.gradebook.database import DamagedRecord, NoRecord
    from autograder.gradebook.sheet import require_no_unread_edits

    try:
        has_record = (folder / FILE).is_file() and (folder / FILE).stat().st_size > 0
        if backups(folder) and not has_record:
            raise DamagedRecord(f"{folder / FILE} is missing or empty.")
        with ExitStack() as stack:
            place = _upgraded(folder, unit, stack)
            record = stack.enter_context((create_record if unit else open_record)(place))
            if check_sheet and record.has_unit:
                require_no_unread_edits(record)
            yield record
    except (DamagedRecord, NoRecord) as error:
        if isinstance(error, NoRecord) and not backups(folder):
            raise
        raise FairlabError(f"{error} {_backup_offer(folder)}") from None


@contextmanager
def changing(
    folder: Path, check_sheet: bool = True, unit: "Outline | None" = None
) -> Iterator["Record"]:
    """Open a record as `opened` does, with a backup before and after, and then write its pages."""
    from autograder.gradebook.backups import back_up
    from autograder.gradebook.counting import counting_attempts

    with opened(folder, check_sheet, unit) as record:
        back_up(record)
        compared = set(counting_attempts(record).values())
        yield record
        write_pages(
            record, compare_work=not compared.issuperset(counting_attempts(record).values())
        )


def write_pages(
    record: "Record", everyone: "list[StudentGrade] | None" = None, compare_work: bool = True
) -> None:
    """Back the record up, and write the files that show it. `compare_work` is for similarity."""
    from autograder.gradebook.backups import back_up
    from autograder.gradebook.results import write_result_files
    from autograder.gradebook.sheet import write_gradebook
    from autograder.gradebook.totals import grades
    from autograder.site.report import write_report

    everyone = everyone or grades(record)
    write_result_files(record)
    if compare_work:
        from autograder.similarity import write_similarity  # slow: it loads SciPy

        write_similarity(record, record.folder / "similarity.csv")
    back_up(record)
    if not write_gradebook(record, everyone):
        command = f"fairlab gradebook {shlex.quote(str(record.folder))}"
        tell([f"gradebook.csv has unread edits, so it was left as it is. Run: {command}"])
    write_report(record, record.folder / "report.html", everyone)


def _upgraded(folder: Path, unit: "Outline | None", stack: ExitStack) -> Path:
    """Return the folder that has the record. A read-only one is upgraded in a temporary copy."""
    from autograder.gradebook import open_record
    from autograder.gradebook.backups import back_up
    from autograder.gradebook.sheet import write_gradebook
    from autograder.migrations.class_folder import is_outdated, upgrade

    if not is_outdated(folder):
        return folder
    if not os.access(folder, os.W_OK):
        copy = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="fairlab-")))
        upgrade(folder, copy, unit)
        return copy
    upgrade(folder, folder, unit)
    tell([f"Upgraded {folder}, which an earlier fairlab wrote. Its backups/ has the old files."])
    with open_record(folder) as record:
        back_up(record)
        write_gradebook(record)
    return folder


def _backup_offer(folder: Path) -> str:
    from autograder.gradebook.backups import last_whole_backup

    backup = last_whole_backup(folder)
    if backup is None:
        return (
            "It has no backup. Put back a copy of your own, or grade the class into a new folder."
        )
    made = datetime.fromtimestamp(backup.stat().st_mtime)
    return (
        f"The last backup is {backup}, of {made:%Y-%m-%d %H:%M}. To go on from it, run: "
        f"fairlab restore {shlex.quote(str(folder))}"
    )
