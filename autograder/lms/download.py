"""Reading a download, zipped or not: whose attempts it holds, and where their files are."""

import errno
import zipfile
from dataclasses import replace
from pathlib import Path

from autograder.errors import FairlabError
from autograder.files import distinct
from autograder.lms.model import Download
from autograder.lms.systems import NO_LMS, SYSTEMS, lms_of_download
from autograder.runner.upload import ARCHIVE_ERRORS, is_clutter
from autograder.settings import suggestion

MAX_UPLOADS = 10_000
MAX_FILES = 500_000
MAX_UNPACKED_GB = 20
LAYOUTS = tuple(SYSTEMS)
# An entry's folder of results lies beside these, and so cannot have one of their names.
RESERVED_NAMES = {
    *("class.sqlite", "class.sqlite-journal", "backups", "gradebook.csv", "gradebook-previous.csv"),
    *("report.html", "similarity.csv", "feedback", "feedback.zip", "kept-uploads"),
}


def read_download(
    uploads: Path, scratch: Path, layout: str | None = None, skip: tuple[Path, ...] = ()
) -> Download:
    """Return a download's entries, whose files may lie in `scratch`.

    `layout` names its LMS, which otherwise the files' names tell. The paths in `skip` are nobody's.
    """
    if layout and layout not in LAYOUTS:
        raise FairlabError(f"There is no layout `{layout}`. {suggestion(layout, LAYOUTS)}")
    if not uploads.exists():
        raise FairlabError(f"There is no folder or zip {uploads}.")
    folder = uploads if uploads.is_dir() else _unpacked(uploads, scratch / "unpacked")
    paths = _contents(folder, skip)
    if len(paths) == 1 and _is_wrapper(paths[0], is_zip=folder != uploads):
        paths = _contents(paths[0], skip)
    lms = SYSTEMS[layout] if layout else lms_of_download(paths)
    entries = lms.read_entries(paths, scratch / "assembled")
    if paths and all(entry.is_stray for entry in entries):
        raise FairlabError(
            f"Nothing in {uploads} is named as in a download from {lms.name.capitalize()}. "
            "To go by the files' own names, give --layout folder."
        )
    if not 0 < len(entries) <= MAX_UPLOADS:
        raise FairlabError(f"{uploads} has {len(entries)} uploads. It needs 1 to {MAX_UPLOADS:,}.")
    keys = distinct((entry.key for entry in entries), RESERVED_NAMES)
    return Download(lms.name, [replace(e, key=key) for e, key in zip(entries, keys, strict=True)])


def _contents(folder: Path, skip: tuple[Path, ...] = ()) -> list[Path]:
    skipped = {path.resolve() for path in skip}
    paths = (path for path in sorted(folder.iterdir()) if not is_clutter(path.name))
    return [path for path in paths if path.resolve() not in skipped]


def _is_wrapper(path: Path, is_zip: bool) -> bool:
    """Return True if a lone folder holds the download, and is not one student's upload."""
    if not path.is_dir() or lms_of_download([path]) is not NO_LMS:
        return False
    return is_zip or lms_of_download(_contents(path)) is not NO_LMS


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
