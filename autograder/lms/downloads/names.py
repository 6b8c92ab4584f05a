"""What Canvas, Moodle, Blackboard and Brightspace say in the names of a download's files."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path, PureWindowsPath
from statistics import median_low

from autograder.lms.times import read_time

MAX_RECEIPT_BYTES = 1_000_000


@dataclass(frozen=True)
class Piece:
    """One file or folder of a download."""

    path: Path
    owner: str  # the LMS's id for the student or group
    name: str
    original: str | None  # its name when uploaded; "" for a folder of files; None if it is no work
    submitted: datetime | None = None  # the same for the files of one attempt
    tagged_late: bool | None = None
    feedback_path: str = ""
    serial: int = 0  # higher for a later upload of the same name


_CANVAS_START = re.compile(r"(?P<early_tag>LATE_)?(?P<name>\w*?)(?P<tag>_LATE|_late)?")
_CANVAS_END = re.compile(
    r"_(?P<owner>[1-9]\d*|(?<=anon_)[^\W_]+)_"
    r"(?:(?P<file>[1-9]\d*)_(?P<original>.+)|(?:text|link)\.html)"
)
_MOODLE = re.compile(
    r"(?P<prefix>(?P<name>.+?)(?:_(?P<owner>\d+))?)_assignsubmission_(?P<kind>[a-z]+)"
    r"(?:_(?P<original>.*))?"
)
_BLACKBOARD = re.compile(
    r"(?P<before>.+_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<original>.+))"
)
_BRIGHTSPACE = re.compile(
    r"(?P<owner>\d+)-\d+ - (?P<name>.+?) ?- (?P<day>[^-]*\d{4}),?\s(?P<hour>\d{1,2})[:_]?"
    r"(?P<minute>\d\d)(?P<half>\s?[AP]M)?(?: - (?P<original>.+))?"
)


def _canvas_readings(path: Path) -> list[Piece]:
    """NAME[_LATE]_USERID_FILEID_ORIGINAL. A group's name, or the original, may hold numbers too."""
    readings = []
    for cut in re.finditer("_", "" if path.is_dir() else path.name):
        start = _CANVAS_START.fullmatch(path.name, 0, cut.start())
        if not (start and (end := _CANVAS_END.fullmatch(path.name, cut.start()))):
            continue
        # Canvas takes the first two numbers in the name of a page of feedback for these ids.
        before = re.sub(r"^(?=\d+(?:_|$))", "group", re.sub(r"_(?=\d)", "", start[0]))
        piece = Piece(
            path=path,
            owner=end["owner"],
            name=start["name"],
            original=end["original"],
            tagged_late=bool(start["tag"] or start["early_tag"]),
            feedback_path=f"{before}_{end['owner']}_{end['file']}_feedback.html"
            * bool(end["file"]),
            serial=int(end["file"] or 0),
        )
        if start["tag"] or piece.name == "anon":
            return [piece]
        readings.append(piece)
    return readings


def _canvas_pieces(paths: list[Path]) -> list[Piece]:
    """The files of one assignment have ids of like size, which tells how to read a name."""
    readings = list(filter(None, map(_canvas_readings, paths)))
    sure = [pieces[0].serial for pieces in readings if len(pieces) == 1 and pieces[0].serial]
    usual = median_low(sure) if sure else 0

    def oddness(piece: Piece) -> float:
        if usual:  # of two readings that are both near it, the first is taken
            return max(piece.serial / usual, usual / piece.serial, 1.5) if piece.serial else 2
        # A group's own number is small, and a site has more files than users.
        owner = int(piece.owner) if piece.owner.isdecimal() else 0
        is_likely = owner >= 100 and (piece.serial > owner or not piece.serial)
        return 0 if is_likely else 1 / (1 + piece.serial)

    return [min(pieces, key=oddness) for pieces in readings]


def _moodle(path: Path) -> Piece | None:
    """Full Name_PARTICIPANT_assignsubmission_file, as a folder or before a file's name."""
    if not (found := _MOODLE.fullmatch(path.name)):
        return None
    piece = Piece(path, found["owner"] or "", found["name"], None)
    if found["kind"] != "file":  # online text, or comments
        return piece
    start = f"{path.name}/" if path.is_dir() else f"{found['prefix']}_assignsubmission_file_"
    return replace(piece, original=found["original"] or "", feedback_path=f"{start}feedback.html")


def _blackboard(path: Path) -> Piece | None:
    """TITLE_USERNAME_attempt_TIME_ORIGINAL, beside a receipt that is named up to the time."""
    if not (found := _BLACKBOARD.fullmatch(path.name)):
        return None
    try:
        submitted = datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S")
    except ValueError:
        return None
    piece = Piece(path, "", found["before"], found["original"], submitted)
    receipt = path.with_name(f"{path.name[: found.end('time')]}.txt")
    return _with_receipt(piece, receipt) if receipt.is_file() else piece


def _with_receipt(piece: Piece, receipt: Path) -> Piece:
    """It has the full name, a username that may hold underscores, and unaltered file names."""
    with receipt.open(encoding="utf-8-sig", errors="replace") as file:
        text = file.read(MAX_RECEIPT_BYTES)
    found = re.match(r"[^:\n]+: *(.*) \(([^()\n]+)\) *$", text, re.MULTILINE)
    if found and piece.name.endswith(f"_{found[2]}"):
        piece = replace(piece, name=found[1], owner=found[2])
    pattern = rf"^\s*Original filename: (.+)\n\s*Filename: {re.escape(piece.path.name)} *$"
    if piece.original and (found := re.search(pattern, text, re.MULTILINE)):
        piece = replace(piece, original=PureWindowsPath(found[1].strip()).name or piece.original)
    return piece


def _with_usernames(pieces: list[Piece]) -> list[Piece]:
    """Where no receipt gives a username, it is what follows the title that all names start with."""
    starts = [piece.path.name.partition("_attempt_")[0] for piece in pieces]
    title = os.path.commonprefix(starts).rpartition("_")[0]  # noqa: RUF071 (not paths)
    known = {start: piece for start, piece in zip(starts, pieces, strict=True) if piece.owner}
    named = []
    for start, piece in zip(starts, pieces, strict=True):
        username = start[len(title) :].removeprefix("_")
        model = known.get(start, replace(piece, owner=username, name=username))
        named.append(replace(piece, owner=model.owner, name=model.name))
    return named


def _brightspace(path: Path) -> Piece | None:
    """USERID-ASSIGNMENTID - First Last - Aug 28, 2019 919 PM, as a folder or before a name."""
    if not (found := _BRIGHTSPACE.fullmatch(path.name)):
        return None
    submitted = None
    with suppress(ValueError):  # a month in another language
        submitted = read_time(
            f"{found['day']} {found['hour']}:{found['minute']}{found['half'] or ''}"
        )
    original = found["original"] or ("" if path.is_dir() else "upload")
    return Piece(path, found["owner"], found["name"], original, submitted)


def _each(read: Callable[[Path], Piece | None], paths: list[Path]) -> list[Piece]:
    return list(filter(None, map(read, paths)))


# Each reads those paths that are named as its LMS names them. Canvas's names say the least.
FORMATS: dict[str, Callable[[list[Path]], list[Piece]]] = {
    "moodle": lambda paths: _each(_moodle, paths),
    "blackboard": lambda paths: _with_usernames(_each(_blackboard, paths)),
    "brightspace": lambda paths: _each(_brightspace, paths),
    "canvas": _canvas_pieces,
}


def recognise(paths: list[Path]) -> str:
    """The LMS whose names at least half of the paths have, or else "folder"."""
    for lms, read in FORMATS.items():
        pieces = read(paths)
        if pieces and 2 * len(pieces) >= len(paths) and (lms != "canvas" or _has_own_ids(pieces)):
            return lms
    return "folder"


def _has_own_ids(pieces: list[Piece]) -> bool:
    """In ann_2027_10_hw3.ipynb and bob_2027_10_hw3.ipynb, 2027 and 10 are nobody's ids."""
    names = {(piece.owner, piece.name) for piece in pieces}
    files = [piece.serial for piece in pieces if piece.serial]
    has_own_files = 2 * len(set(files)) > len(files) or not files
    return len({piece.owner for piece in pieces}) > 0.9 * len(names) and has_own_files
