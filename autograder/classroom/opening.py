"""Opening an output folder for a command: the gradebook is read before it, and written after."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from autograder.classroom.messages import tell
from autograder.gradebook import FILE, Record, create_record, open_record
from autograder.gradebook import sheet as gradebook
from autograder.gradebook.outline import Outline
from autograder.gradebook.unit import set_outline
from autograder.migrations.adoption import adopt


@contextmanager
def opened(
    folder: Path, outline: Outline | None = None, as_typed: bool = False
) -> Iterator[Record]:
    """With `outline`, the record is made if need be."""
    sheet = folder / gradebook.FILE
    has_sheet = sheet.is_file() and sheet.stat().st_size > 0
    with (create_record if outline or has_sheet else open_record)(folder) as record:
        if record.setting("outline"):
            tell(gradebook.synchronize(record, as_typed=as_typed))
        elif has_sheet:
            try:
                tell(adopt(record, outline, as_typed))
            except Exception:
                if not record.setting("outline"):  # so the folder is as it was
                    (folder / FILE).unlink()
                raise
            gradebook.synchronize(record, read=False)
        if outline and not record.setting("outline"):
            tell(set_outline(record, outline))
        _warn_of_workbook(sheet)
        yield record
        tell(gradebook.synchronize(record))


def _warn_of_workbook(sheet: Path) -> None:
    for workbook in (sheet.with_suffix(ending) for ending in (".xlsx", ".xls", ".ods", ".numbers")):
        if workbook.exists():
            print(
                f"{workbook} is not read. If it has marks, save it as {sheet.name}, in CSV UTF-8."
            )
