"""Read, zip and write the sets of files that a build works with."""

import io
import os
import tempfile
import zipfile
from pathlib import Path

from platformdirs import user_cache_path

Files = dict[str, bytes]  # contents, by path with forward slashes

EXECUTABLE = ("setup.sh", "run_autograder", "start.py")


def cache_folder() -> Path:
    """Return the folder in which builds keep their slow parts."""
    return Path(os.environ.get("FAIRLAB_CACHE") or user_cache_path("fairlab")).absolute()


def folder_files(folder: Path, as_name: str) -> Files:
    """Return the files below `folder`, but for hidden ones and bytecode, under `as_name`."""
    files = {}
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if name != "__pycache__" and name[0] != "."]
        for path in (Path(parent, name) for name in names if name[0] != "."):
            if path.is_file():
                files[f"{as_name}/{path.relative_to(folder).as_posix()}"] = path.read_bytes()
    return dict(sorted(files.items()))


def zip_bytes(files: Files, compression: int = zipfile.ZIP_DEFLATED) -> bytes:
    """Return a zip of `files`. The same files always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name, date_time=(2020, 1, 1, 0, 0, 0))
            entry.external_attr = (0o100755 if name in EXECUTABLE else 0o100644) << 16
            method = zipfile.ZIP_STORED if _is_compressed(files[name]) else compression
            archive.writestr(entry, files[name], method)
    return buffer.getvalue()


def _is_compressed(content: bytes) -> bool:
    """Return True for an xz file or a deflated zip, such as an .npz. Neither would shrink again."""
    return content.startswith(b"\xfd7zXZ") or (content[:4], content[8:10]) == (b"PK\3\4", b"\x08\0")


def write_files(folder: Path, files: Files) -> None:
    """Write `files` into `folder`, replacing none until all are on disk. Others are left alone."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".building-") as staging:
        for index, content in enumerate(files.values()):
            Path(staging, str(index)).write_bytes(content)
        for index, name in enumerate(files):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            Path(staging, str(index)).replace(folder / name)
