"""Whose uploads there are: from an LMS's download, or a folder with an entry for each student."""

import errno
import zipfile
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.errors import FairlabError
from autograder.files import distinct
from autograder.lms.downloads import gradescope
from autograder.lms.downloads.assembling import assemble
from autograder.lms.downloads.folder import plain_entries
from autograder.lms.downloads.names import FORMATS, recognise
from autograder.lms.entries import Entry
from autograder.runner.upload import ARCHIVE_ERRORS, is_clutter
from autograder.settings import suggestion

MAX_UPLOADS = 10_000
MAX_FILES = 500_000
MAX_UNPACKED_GB = 20
LAYOUTS = (*FORMATS, "gradescope", "folder")
# An entry's folder of results lies beside these.
_OUR_FILES = {
    *("class.sqlite", "class.sqlite-journal", "gradebook.csv", "gradebook-previous.csv"),
    *("report.html", "similarity.csv", "feedback", "feedback.zip"),
}


@dataclass(frozen=True)
class Download:
    layout: str  # one of LAYOUTS
    entries: list[Entry]


def read_download(
    uploads: Path, unit: str, scratch: Path, layout: str | None = None, skip: tuple[Path, ...] = ()
) -> Download:
    """The entries' files may lie in `scratch`. The paths in `skip` are nobody's upload."""
    if layout and layout not in LAYOUTS:
        raise FairlabError(f"There is no layout `{layout}`. {suggestion(layout, LAYOUTS)}")
    if not uploads.exists():
        raise FairlabError(f"There is no folder or zip {uploads}.")
    folder = uploads if uploads.is_dir() else _unpacked(uploads, scratch / "unpacked")
    paths = _contents(folder, skip)
    if len(paths) == 1 and paths[0].is_dir() and _is_wrapper(paths[0], is_zip=folder != uploads):
        folder, paths = paths[0], _contents(paths[0], skip)
    if layout is None:
        layout = "gradescope" if (folder / gradescope.METADATA).is_file() else recognise(paths)
    if layout == "gradescope":
        entries = gradescope.read_entries(folder, paths)
    elif layout == "folder":
        entries = plain_entries(paths)
    else:
        entries = assemble(layout, paths, unit, scratch / "assembled")
    if not 0 < len(entries) <= MAX_UPLOADS:
        raise FairlabError(f"{uploads} has {len(entries)} uploads. It needs 1 to {MAX_UPLOADS:,}.")
    keys = distinct((entry.key for entry in entries), _OUR_FILES)
    return Download(layout, [replace(e, key=key) for e, key in zip(entries, keys, strict=True)])


def _contents(folder: Path, skip: tuple[Path, ...] = ()) -> list[Path]:
    skipped = {path.resolve() for path in skip}
    paths = (path for path in sorted(folder.iterdir()) if not is_clutter(path.name))
    return [path for path in paths if path.resolve() not in skipped]


def _is_wrapper(folder: Path, is_zip: bool) -> bool:
    """Whether a lone folder holds the download, and is not one student's upload."""
    if recognise([folder]) != "folder":
        return False
    is_export = (folder / gradescope.METADATA).is_file()
    return is_zip or is_export or recognise(_contents(folder)) != "folder"


def _unpacked(path: Path, folder: Path) -> Path:
    folder.mkdir()
    try:
        with zipfile.ZipFile(path) as archive:
            sizes = [entry.file_size for entry in archive.infolist()]
            if sum(sizes) > MAX_UNPACKED_GB * 10**9 or len(sizes) > MAX_FILES:
                raise FairlabError(
                    f"Unpacked, {path} is past the limit of {MAX_UNPACKED_GB} GB or "
                    f"{MAX_FILES:,} files."
                )
            for entry in archive.infolist():
                entry.filename = entry.filename.replace("\\", "/")  # as old Windows tools write it
                archive.extract(entry, folder)
    except (*ARCHIVE_ERRORS, RuntimeError) as error:
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise FairlabError(
            f"{path} is not a folder, and cannot be opened as a zip: {error}. "
            "For one upload, use fairlab grade."
        ) from None
    return folder
