"""One folder for each student, from the pieces in which an LMS hands their work over."""

import os
import re
import shutil
from collections import defaultdict
from dataclasses import replace
from datetime import datetime
from pathlib import Path, PurePath

from autograder.files import file_name
from autograder.lms.downloads.attempts import Files, choose_attempt, has_name_of
from autograder.lms.downloads.folder import plain_entries
from autograder.lms.downloads.names import FORMATS, Piece
from autograder.lms.entries import Attempt, Entry
from autograder.lms.people import Person, with_kind
from autograder.lms.times import time_text
from autograder.runner.upload import is_clutter
from shared.execution.own_files import OwnFiles

_INDEX = "index.html"  # Brightspace's own list of the download
_WORK = (".ipynb", ".zip", ".tar", ".tgz")


def assemble(lms: str, paths: list[Path], unit: str, scratch: Path) -> list[Entry]:
    by_owner: dict[str, list[Piece]] = defaultdict(list)
    for piece in FORMATS[lms](paths):
        by_owner[piece.owner or piece.name].append(piece)
    entries = [
        _entry(pieces, unit, scratch / str(number), lms)
        for number, pieces in enumerate(by_owner.values())
    ]
    owned = {piece.path for pieces in by_owner.values() for piece in pieces}
    strays = [path for path in paths if path not in owned and path.name != _INDEX]
    concerns = ("Its name is not like the others in the download, so its owner is not known.",)
    return entries + [replace(entry, concerns=concerns) for entry in plain_entries(strays)]


def _entry(pieces: list[Piece], unit: str, folder: Path, lms: str) -> Entry:
    pieces.sort(key=lambda piece: (piece.submitted or datetime.min, piece.serial))
    attempts: dict[datetime | None, Files] = defaultdict(dict)
    concerns = []
    for piece in pieces:
        files = _files(piece)
        if attempts[piece.submitted].keys() & files.keys():
            concerns.append("Two of its files have one name, and it is not certain which is later.")
        attempts[piece.submitted] |= files
    chosen = choose_attempt(attempts, unit)
    files = attempts[chosen.main]
    if chosen.merged:
        OwnFiles(chosen.merged).write(folder)
    else:
        _copy(_without_canvas_numbers(files) if lms == "canvas" else files, folder)
    last = pieces[-1]
    # Marks may have been typed while this download was read as a plain folder.
    works = [p.path for p in pieces if p.original == "" or _is_work(p.path, unit)]
    aliases = [path.name if path.is_dir() else path.stem for path in works]
    aliases = [*aliases[-1:], *with_kind(lms, last.owner)]
    return Entry(
        key=file_name(" ".join(dict.fromkeys([last.name, last.owner]))),
        path=folder if files else None,
        people=(Person(last.name or last.owner, last.owner, aliases=tuple(aliases)),),
        submitted=chosen.submitted,
        tagged_late=last.tagged_late,
        other_attempts=tuple(Attempt(time_text(t), t) for t in attempts if t != chosen.submitted),
        feedback_path=max(piece.feedback_path for piece in pieces),
        concerns=tuple(dict.fromkeys(concerns + chosen.concerns)),
    )


def _files(piece: Piece) -> Files:
    if piece.original is None:
        return {}
    if not piece.path.is_dir():
        return {PurePath(piece.original.strip(".") or "upload"): piece.path}
    found = {}
    for folder, inner, names in os.walk(piece.path):
        inner[:] = [name for name in inner if not is_clutter(name)]
        for path in (Path(folder, name) for name in names if not is_clutter(name)):
            found[PurePath(path.relative_to(piece.path))] = path
    return found


def _is_work(name: PurePath, unit: str) -> bool:
    is_script = name.suffix == ".py" and has_name_of(unit, name)
    return is_script or any(ending.lower() in _WORK for ending in name.suffixes)


def _without_canvas_numbers(files: Files) -> Files:
    """Canvas calls the second helpers.py that a student ever uploads helpers-1.py."""
    renamed = {}
    for name, path in files.items():  # the later upload of a name wins
        first_name = PurePath(re.sub(r"(?<=.)-\d{1,3}(?=\.\w+$)", "", name.name))
        renamed[first_name] = path
    for name, path in files.items():
        # The student may have chosen a name such as figure-1.png, or part-1.ipynb beside part-2.
        is_kept = path in renamed.values() and name.suffix.lower() in (".py", *_WORK)
        if not is_kept:
            renamed.setdefault(name, path)
    return renamed


def _copy(files: Files, folder: Path) -> None:
    for name, path in files.items():
        if path.is_file() and not path.is_symlink():  # a link could point at the solutions
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / name)
    folder.mkdir(parents=True, exist_ok=True)
