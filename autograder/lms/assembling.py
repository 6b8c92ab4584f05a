"""One folder for each attempt, from the loose files in which an LMS hands the work over."""

import os
import shutil
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path, PurePath

from autograder.errors import FairlabError
from autograder.files import file_name
from autograder.lms.matching import Id, IdKind, Person
from autograder.lms.model import DownloadedAttempt, Entry
from autograder.runner.upload import is_clutter

_INDEX = "index.html"  # an LMS's own list of the download
WORK_ENDINGS = (".ipynb", ".zip", ".tar", ".tgz")


@dataclass(frozen=True)
class DownloadedFile:
    """What the name of one file or folder of a download says."""

    path: Path
    owner: Person  # a student or a group
    original: str | None  # its name when uploaded; "" for a folder of files; None if it is no work
    attempt: str = ""  # the same for the files that were handed in together
    submitted: datetime | None = None
    serial: int | None = None  # higher for a later upload
    tagged_late: bool | None = None
    feedback_path: str = ""


def person_with_id(name: str, kind: IdKind, value: str) -> Person:
    """Return someone whom a download knows by a name and, unless it is empty, an id."""
    return Person(name or value, value, ids=frozenset([Id(kind, value)] if value else []))


def assemble(files: list[DownloadedFile], paths: list[Path], scratch: Path) -> list[Entry]:
    """Return an entry for each owner of `files`, and a stray one for each other path."""
    by_owner = defaultdict(list)
    for file in files:
        by_owner[file.owner.student_id or file.owner.name].append(file)
    entries = [_entry(own, scratch / str(number)) for number, own in enumerate(by_owner.values())]
    owned = {file.path for file in files}
    strays = [path for path in paths if path not in owned and path.name != _INDEX]
    return entries + [replace(entry, is_stray=True) for entry in entries_named_by_file(strays)]


def entries_named_by_file(paths: list[Path]) -> list[Entry]:
    """Return an entry for each path, whose name may be a student's name, id or email.

    A file's ending is dropped, unless two entries would then share a name.
    """
    counts = Counter(_stem(path).casefold() for path in paths)
    entries = []
    for path in paths:
        key = _stem(path) if counts[_stem(path).casefold()] == 1 else path.name
        person = Person(key, ids=frozenset([Id(IdKind.UNSTATED, key)]))
        entries.append(Entry(key, (person,), (DownloadedAttempt("", path),)))
    return entries


def _stem(path: Path) -> str:
    return path.name if path.is_dir() else path.stem


def _entry(files: list[DownloadedFile], folder: Path) -> Entry:
    files.sort(key=lambda file: (file.submitted or datetime.min, file.serial or 0))
    by_attempt = defaultdict(list)
    for file in files:
        by_attempt[file.attempt].append(file)
    owner = files[-1].owner
    if len(by_attempt) > 1 and not all(file.submitted for file in files):
        raise FairlabError(
            f"The times of {owner.label}'s attempts cannot be read ({'; '.join(by_attempt)}), so "
            "the latest is not known. Set the LMS to English, and download the work again."
        )
    attempts = [_attempt(own, folder / str(n)) for n, own in enumerate(by_attempt.values())]
    # The same download, read as a plain folder, knows the student by this name.
    works = [f for f in files if f.original == "" or f.path.suffix.lower() in WORK_ENDINGS]
    ids = owner.ids | {Id(IdKind.UNSTATED, _stem(file.path)) for file in works[-1:]}
    key = file_name(" ".join(dict.fromkeys([owner.name, owner.student_id])))
    return Entry(key, (replace(owner, ids=ids),), tuple(attempts))


def _attempt(files: list[DownloadedFile], folder: Path) -> DownloadedAttempt:
    """Copy one attempt's files into `folder`, under the names that the student gave them."""
    sources: dict[PurePath, Path] = {}
    for file in files:  # of two with one name, the later is taken
        sources |= _sources(file)
    folder.mkdir(parents=True)
    for name, path in sources.items():
        if path.is_file() and not path.is_symlink():  # a link could point at the solutions
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / name)
    last = files[-1]
    return DownloadedAttempt(
        label=last.attempt,
        path=folder if sources else None,
        submitted=last.submitted,
        serial=last.serial,
        tagged_late=last.tagged_late,
        feedback_path=max(file.feedback_path for file in files),
    )


def _sources(file: DownloadedFile) -> dict[PurePath, Path]:
    if file.original is None:
        return {}
    if not file.path.is_dir():
        return {PurePath(file.original.strip(".") or "upload"): file.path}
    found = {}
    for folder, inner, names in os.walk(file.path):
        inner[:] = [name for name in inner if not is_clutter(name)]
        for path in (Path(folder, name) for name in names if not is_clutter(name)):
            found[PurePath(path.relative_to(file.path))] = path
    return found
