"""Whose uploads there are: from a folder with an entry a student, or Gradescope's export."""

import re
import zipfile
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import yaml
from dateutil import parser as dates

from autograder.errors import FairlabError
from autograder.runner.upload import ARCHIVE_ERRORS, is_clutter

METADATA = "submission_metadata.yml"
MAX_UPLOADS = 10_000
MAX_EXPORT_GB = 20
MAX_METADATA_MB = 200
_OUR_FILES = {"gradebook.csv", "gradebook-previous.csv", "report.html"}


@dataclass(frozen=True)
class Person:
    name: str
    student_id: str = ""
    email: str = ""


@dataclass(frozen=True)
class Entry:
    """One upload."""

    key: str  # the name of its folder of results
    path: Path | None  # None where the export lists it and holds no files
    people: list[Person]
    submitted: str = ""
    lateness: str = ""
    export_status: str = ""

    @property
    def names(self) -> str:
        return ", ".join(person.name for person in self.people)


def read_roster(uploads: Path, out: Path, scratch: Path, due: datetime | None) -> list[Entry]:
    """A zip is unpacked into `scratch`."""
    if not uploads.exists():
        raise FairlabError(f"There is no folder or zip {uploads}.")
    folder = uploads if uploads.is_dir() else _unpacked(uploads, scratch)
    paths = _entries(folder, out)
    if (
        len(paths) == 1
        and paths[0].is_dir()
        and (folder is scratch or (paths[0] / METADATA).exists())
    ):
        folder = paths[0]
        paths = _entries(folder, out)
    listed = _read_metadata(folder / METADATA) if (folder / METADATA).is_file() else {}
    if not 0 < len(paths) <= MAX_UPLOADS:
        raise FairlabError(f"{uploads} has {len(paths)} uploads. It needs 1 to {MAX_UPLOADS:,}.")
    found = dict(zip(_keys(paths), paths, strict=True))
    fileless = [key for key in listed if key not in found and re.fullmatch(r"\w[\w -]*", key)]
    return [_entry(key, found.get(key), listed.get(key, {}), due) for key in [*found, *fileless]]


def _entries(folder: Path, out: Path) -> list[Path]:
    paths = (path for path in sorted(folder.iterdir()) if path.resolve() != out.resolve())
    return [path for path in paths if not is_clutter(path.name) and path.name != METADATA]


def _keys(paths: list[Path]) -> list[str]:
    """A file's ending is dropped, unless two entries would then share a name."""
    stems = [path.name if path.is_dir() else path.stem for path in paths]
    counts = Counter(stem.casefold() for stem in stems)
    keys, taken = [], set(_OUR_FILES)
    for stem, path in zip(stems, paths, strict=True):
        key = stem if counts[stem.casefold()] == 1 else path.name
        while key.casefold() in taken:
            key += "_"
        taken.add(key.casefold())
        keys.append(key)
    return keys


def _unpacked(path: Path, scratch: Path) -> Path:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_EXPORT_GB * 10**9:
                raise FairlabError(f"Unpacked, {path} is past the limit of {MAX_EXPORT_GB} GB.")
            archive.extractall(scratch)
    except (*ARCHIVE_ERRORS, RuntimeError) as error:
        raise FairlabError(
            f"{path} is not a folder, and cannot be opened as a zip: {error}. "
            "For one upload, use fairlab grade."
        ) from None
    return scratch


def _read_metadata(path: Path) -> dict[str, dict[str, Any]]:
    if path.stat().st_size > MAX_METADATA_MB * 10**6:
        raise FairlabError(f"{METADATA} is past the limit of {MAX_METADATA_MB} MB.")
    try:
        # Gradescope leaves document markers between submissions.
        text = re.sub(r"(?m)^(\.\.\.|---)[ \t]*$", "", path.read_text(encoding="utf-8-sig"))
        # The base loader keeps every value as text, such as an id with leading zeros.
        data = yaml.load(text, yaml.BaseLoader) or {}
    except (yaml.YAMLError, UnicodeDecodeError, RecursionError) as error:
        raise FairlabError(f"{METADATA} cannot be read: {error}") from None
    if not isinstance(data, dict):
        raise FairlabError(f"{METADATA} does not list submissions.")
    return {key: _fields(value) for key, value in data.items()}


def _fields(table: Any) -> dict[str, Any]:
    """Ruby writes its keys with a colon in front."""
    return (
        {key.lstrip(":"): value for key, value in table.items()} if isinstance(table, dict) else {}
    )


def _text(fields: dict[str, Any], key: str) -> str:
    return value if isinstance(value := fields.get(key), str) else ""


def _entry(key: str, path: Path | None, fields: dict[str, Any], due: datetime | None) -> Entry:
    people = [
        Person(_text(person, "name") or key, _text(person, "sid"), _text(person, "email"))
        for person in map(_fields, fields.get("submitters") or [])
    ]
    submitted = _text(fields, "created_at")
    lateness = _text(fields, "lateness") or _text(fields, "late")
    if submitted and (deadline := due or _time(_text(fields, "due_date"))):
        lateness = _lateness(_time(submitted), deadline)
    return Entry(key, path, people or [Person(key)], submitted, lateness, _text(fields, "status"))


def _time(text: str) -> datetime | None:
    try:
        return dates.parse(text)
    except (ValueError, OverflowError):
        return None


def _lateness(submitted: datetime | None, due: datetime) -> str:
    """Hours, minutes and seconds, as Gradescope writes it."""
    if submitted is None:
        return ""
    seconds = int(max(submitted.astimezone() - due.astimezone(), timedelta()).total_seconds())
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
