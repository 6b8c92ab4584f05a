"""Where an export or feedback may be written: never onto a record, a gradebook or a download."""

from pathlib import Path

from autograder.errors import FairlabError
from autograder.gradebook import database, sheet
from autograder.gradebook.sheet.keys import ANY_KEY
from autograder.lms.assembling import WORK_ENDINGS
from autograder.lms.systems import NO_LMS, lms_of_download

_SHEET_ENDINGS = (".csv", ".tsv", ".txt", ".xls", "")  # Blackboard calls its text a .xls
_OUR_STEMS = ("gradebook", "class.", "similarity.", "report.")
_OUR_FOLDERS = ("backups", "kept-uploads")
_PEEK_BYTES = 100_000


def check_export_file(out: Path, source: Path) -> None:
    """Raise FairlabError unless `out` is a new file, or a sheet that holds nobody's work."""
    path = out.resolve()
    if path.exists() and source.exists() and path.samefile(source):
        raise refusal(out, "is the sheet that you downloaded")
    if _is_class_folder(path.parent) and path.name.casefold().startswith(_OUR_STEMS):
        raise refusal(out, "is a name that fairlab uses in a class folder")
    _check_outside_work(out, path.parent)
    if path.exists():
        if path.is_dir() or path.suffix.lower() not in _SHEET_ENDINGS:
            raise refusal(out, "is there already, and is no earlier export")
        with path.open("rb") as file:
            start = file.read(_PEEK_BYTES)
        if start.startswith((b"PK", b"SQLite")) or ANY_KEY.search(start.decode("latin-1")):
            raise refusal(out, "is a copy of a record, a gradebook or a download")


def check_feedback_folder(out: Path) -> None:
    """Raise FairlabError if the folder is, or holds, a class's record or students' work."""
    path = out.resolve()
    if path.is_file():
        raise refusal(out, "is a file")
    if _is_class_folder(path):
        raise refusal(out, "is a class folder")
    _check_outside_work(out, path)
    inner = (each for pattern in ("*", "*/*") for each in path.glob(pattern))
    if any(each.suffix.lower() in WORK_ENDINGS or each.name == "results.json" for each in inner):
        raise refusal(out, "holds notebooks, zips or results, which may be students' work")


def refusal(out: Path, cause: str) -> FairlabError:
    return FairlabError(f"{out} {cause}. Nothing was written. Give --out another name.")


def _is_class_folder(folder: Path) -> bool:
    return (folder / database.FILE).exists() or (folder / sheet.FILE).exists()


def _check_outside_work(out: Path, folder: Path) -> None:
    """Refuse a place where a new file would be taken for an upload or a backup."""
    for each in (folder, *folder.parents):
        if each.name in _OUR_FOLDERS and (each.parent / database.FILE).exists():
            raise refusal(out, f"lies in the class record's {each.name}")
    if folder.is_dir() and lms_of_download(list(folder.iterdir())) is not NO_LMS:
        raise refusal(out, "would land in a download")
