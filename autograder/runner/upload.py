"""The files of an upload, from any mix of folders and archives, within stated limits."""

import hashlib
import io
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath

from autograder.runner.notes import RefusalKind
from shared.execution.own_files import is_clutter

MAX_FILE_MB = 150
MAX_TOTAL_MB = 300
MAX_FILES = 2_000
MAX_FOLDER_DEPTH = 20
MAX_NESTED_ARCHIVES = 4
_MB = 1_000_000
_ZIP_MARKS = (b"PK\x03\x04", b"PK\x05\x06")  # the second begins an empty one
_NOT_FOLDERS = {".npz", ".pt", ".pth", ".whl", ".docx", ".pptx", ".xlsx", ".odt", ".pages"}
ARCHIVE_ERRORS = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
    *(EOFError, OSError, ValueError, NotImplementedError),
)


class Refused(Exception):
    """The upload cannot be graded. The message names the cause, and what to do."""

    def __init__(self, message: str, kind: RefusalKind = RefusalKind.PAST_A_LIMIT) -> None:
        super().__init__(message)
        self.kind = kind


@dataclass(frozen=True)
class File:
    path: PurePosixPath  # an archive counts as a folder
    content: bytes
    archives: int  # how many it lay inside
    is_archive: bool = False  # its entries follow it


class Upload:
    """An upload's files, read one at a time. `problems` then lists what could not be opened."""

    def __init__(self, place: Path) -> None:
        self.place = place
        self.problems: list[str] = []
        self.has_closed_archive = False  # the work may be inside it
        self._count = 0
        self._bytes = 0

    def __iter__(self) -> Iterator[File]:
        if self.place.is_dir():
            yield from self._folder()
        else:
            name = PurePosixPath(self.place.name)
            self._admit(name, self.place.stat().st_size)
            yield from self._opened(name, self.place.read_bytes, 0)

    def _folder(self) -> Iterator[File]:
        found = []
        for folder, inner, names in os.walk(self.place, onerror=_fail):
            inner[:] = sorted(name for name in inner if not is_clutter(name))
            _within_depth(Path(folder).relative_to(self.place).parts)
            for path in (Path(folder, name) for name in sorted(names) if not is_clutter(name)):
                relative = PurePosixPath(path.relative_to(self.place))
                # A link could point at the solutions, and a pipe would never end.
                if path.is_symlink() or not path.is_file():
                    self.problems.append(
                        f"{relative} is a link or a special file, and was not read."
                    )
                else:
                    self._admit(relative, path.stat().st_size)
                    found.append((relative, path))
        for relative, path in found:
            yield from self._opened(relative, path.read_bytes, 0)

    def _opened(self, path: PurePosixPath, read: Callable[[], bytes], depth: int) -> Iterator[File]:
        content = read()
        is_zip = content[:4] in _ZIP_MARKS and path.suffix.lower() not in _NOT_FOLDERS
        if not is_zip and not {".tar", ".tgz"} & set(path.suffixes):
            yield File(path, content, depth)
            return
        if depth == MAX_NESTED_ARCHIVES:
            raise Refused(
                f"{path} is past the limit on nesting: {MAX_NESTED_ARCHIVES} zips inside one "
                "another. Upload the notebook by itself."
            )
        yield File(path, content, depth, is_archive=True)
        try:
            entries = []
            for name, size, read_entry in (_zip_entries if is_zip else _tar_entries)(content):
                inner = _inside(name, path)
                if not any(map(is_clutter, inner.parts)):
                    self._admit(path / inner, size)
                    entries.append((path / inner, read_entry))
            for inner, read_entry in entries:
                yield from self._opened(inner, read_entry, depth + 1)
        except ARCHIVE_ERRORS:
            self.has_closed_archive = True
            self.problems.append(f"{path} is a damaged or cut-short archive that cannot be opened.")
        except RuntimeError:
            self.has_closed_archive = True
            self.problems.append(f"{path} is locked with a password.")

    def _admit(self, path: PurePosixPath, size: int) -> None:
        self._count += 1
        self._bytes += size
        _within_depth(path.parts)
        if size > MAX_FILE_MB * _MB:
            problem = f"{path} is {size / _MB:,.0f} MB, past the size limit of {MAX_FILE_MB} MB"
        elif self._bytes > MAX_TOTAL_MB * _MB:
            problem = f"Unpacked, the upload is past the size limit of {MAX_TOTAL_MB} MB"
        elif self._count > MAX_FILES:
            problem = f"The upload is past the limit of {MAX_FILES:,} files"
        else:
            return
        raise Refused(f"{problem}. Clear the notebook's outputs, and upload it by itself.")


Entry = tuple[str, int, Callable[[], bytes]]


def _zip_entries(content: bytes) -> Iterator[Entry]:
    archive = zipfile.ZipFile(io.BytesIO(content))

    def read(entry: zipfile.ZipInfo) -> bytes:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)  # no more, whatever the entry really holds

    for entry in archive.infolist():
        if not entry.filename.endswith(("/", "\\")):
            yield entry.filename, entry.file_size, partial(read, entry)


def _tar_entries(content: bytes) -> Iterator[Entry]:
    archive = tarfile.open(fileobj=io.BytesIO(content))  # noqa: SIM115 (read later, from memory)
    for entry in archive:
        if entry.isfile() and (file := archive.extractfile(entry)):
            yield entry.name, entry.size, file.read


def _inside(name: str, archive: PurePosixPath) -> PurePosixPath:
    path = PureWindowsPath(name)  # takes either kind of slash
    if path.anchor or ".." in path.parts:
        raise Refused(
            f"{archive} has an entry that points outside its folder: {name}. "
            "Upload the notebook by itself, or the zip that its last cell writes."
        )
    return PurePosixPath(*path.parts)


def _within_depth(parts: tuple[str, ...]) -> None:
    if len(parts) > MAX_FOLDER_DEPTH:
        raise Refused(
            f"The upload is past the limit on nesting: {MAX_FOLDER_DEPTH} folders inside one "
            "another. Upload the notebook by itself."
        )


def _fail(error: OSError) -> None:
    """Raise, since a folder that we cannot read is not an empty one."""
    raise error


def upload_digest(upload: Path | None) -> str:
    """Return a digest that is the same for two uploads with the same files."""
    if upload is None:
        return ""
    digest = hashlib.sha256()
    files = [] if upload.is_dir() else [upload.resolve()]
    for folder, inner, names in os.walk(upload):
        inner[:] = sorted(name for name in inner if not is_clutter(name))
        files += [Path(folder, name) for name in sorted(names) if not is_clutter(name)]
    for path in files:
        if path.is_file() and not path.is_symlink():
            size = path.stat().st_size
            name = path.relative_to(upload) if upload in path.parents else path.name
            digest.update(os.fsencode(f"{name}\0{size}\0"))
            if size <= MAX_FILE_MB * _MB and os.access(path, os.R_OK):
                digest.update(path.read_bytes())
    return digest.hexdigest()
