"""Keep a copy of each upload in the class folder, so that any attempt can be graded again."""

import os
import shutil
from pathlib import Path

from autograder.runner.upload import is_clutter, upload_digest

FOLDER = "kept-uploads"


def keep_upload(folder: Path, upload: Path) -> str:
    """Copy a file or a folder into the class folder, and return the digest of its files."""
    digest = upload_digest(upload)
    if kept_upload(folder, digest) is None:
        (folder / FOLDER).mkdir(mode=0o700, exist_ok=True)
        draft = folder / FOLDER / ".draft"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        _copy(upload.resolve(), draft / upload.name)
        if not (draft / upload.name).exists():  # as a link to nothing: it is then refused
            (draft / upload.name).mkdir()
        shutil.rmtree(_place(folder, digest), ignore_errors=True)
        draft.rename(_place(folder, digest))
    return digest


def kept_upload(folder: Path, digest: str) -> Path | None:
    """Return the class folder's copy of an upload, if it has one."""
    place = _place(folder, digest)
    return next(place.iterdir(), None) if digest and place.is_dir() else None


def _place(folder: Path, digest: str) -> Path:
    return folder / FOLDER / digest[:20]


def _copy(source: Path, target: Path) -> None:
    """Copy plain files and folders. The grader follows no link, so none is kept."""
    if source.is_symlink():
        return
    if source.is_dir():
        target.mkdir()
        for inner in source.iterdir():
            if not is_clutter(inner.name):
                _copy(inner, target / inner.name)
    elif source.is_file():
        shutil.copyfile(source, target)
        status = source.stat()
        os.utime(target, (status.st_atime, status.st_mtime))
