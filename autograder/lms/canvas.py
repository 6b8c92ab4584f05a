"""Canvas: a flat zip with the files of each current submission, and a gradebook of all assignments.

A file is named NAME[_LATE]_USERID_FILEID_ORIGINAL. A group has its name and one member's USERID.
"""

import io
import json
import re
import zipfile
from collections import defaultdict
from dataclasses import replace
from html import unescape
from pathlib import Path, PurePath
from statistics import median_low

from autograder.lms.assembling import WORK_ENDINGS, DownloadedFile, person_with_id
from autograder.lms.base import Columns, Lms
from autograder.lms.matching import IdKind
from autograder.lms.sheet import Sheet, heading_key, read_number

# NAME keeps combining marks, such as Hindi's vowel signs, which `\w` does not match.
_START = re.compile(r"(?P<early_tag>LATE_)?(?P<name>[\w\x80-\U0010ffff]*?)(?P<tag>_LATE|_late)?")
_END = re.compile(
    r"_(?P<owner>[1-9]\d*|(?<=anon_)[^\W_]+)_"
    r"(?:(?P<file>[1-9]\d*)_(?P<original>.+)|(?:text|link)\.html)"
)
_REPEAT_NUMBER = re.compile(r"(?<=.)-\d{1,3}(?=\.\w+$)")
# The types of file that can hold a page of feedback, best first.
_FEEDBACK_ENDINGS = (".html", ".zip", ".ipynb", ".txt", ".py")


class Canvas(Lms):
    name = "canvas"
    feedback_advice = "In Canvas, give it to the assignment's Re-Upload Submissions."

    def read_names(self, paths: list[Path]) -> list[DownloadedFile]:
        by_owner = defaultdict(list)
        for file in _likeliest_readings(paths):
            by_owner[file.owner.student_id].append(file)
        return [file for own in by_owner.values() for file in _renamed(_with_feedback_path(own))]

    def owns_download(self, paths: list[Path]) -> bool:
        """Ask for ids too: the numbers in ann_2027_10_a.zip and bob_2027_10_a.zip are none."""
        files = _likeliest_readings(paths)
        owners = {file.owner for file in files}
        serials = [file.serial for file in files if file.serial]
        return (
            2 * len(files) >= len(paths)
            and len({owner.student_id for owner in owners}) > 0.9 * len(owners)
            and (2 * len(set(serials)) > len(serials) or not serials)
        )

    def owns_sheet(self, sheet: Sheet) -> bool:
        is_gradebook = sheet.has("student") and sheet.has("id") and sheet.has("section")
        is_list_of_groups = sheet.has("canvas user id")
        return is_gradebook or is_list_of_groups or _points_possible(sheet) is not None

    def find_columns(self, sheet: Sheet, unit: str, title: str) -> Columns:
        columns = super().find_columns(sheet, unit, title)
        for heading, kind in (("id", IdKind.CANVAS), ("user id", IdKind.INSTITUTION)):
            if (column := sheet.find(heading)) is not None:
                columns.ids[column] = kind
        return columns

    def assignment_title(self, heading: str) -> str | None:
        found = re.fullmatch(r"(.+) \(\d+\)", heading)
        return found[1] if found else None

    def maximum(self, sheet: Sheet, column: int) -> float | None:
        cells = _points_possible(sheet)
        return read_number(cells[column]) if cells else None

    def required_columns(self, sheet: Sheet) -> set[int]:
        return {column for column in [sheet.find("root account")] if column is not None}

    def feedback_file(self, path: str, page: str) -> bytes:
        """Wrap the page in a file of the upload's type, since Canvas gives it the upload's name."""
        ending = PurePath(path).suffix
        if ending == ".zip":
            return _zip_of(page)
        if ending == ".ipynb":
            return _notebook_of(page)
        if ending == ".py":
            return "".join(f"# {line}\n" for line in _text_of(page).splitlines()).encode()
        return (_text_of(page) if ending == ".txt" else page).encode()


def _points_possible(sheet: Sheet) -> list[str] | None:
    name, rows = sheet.find("student") or 0, (cells for _, cells in sheet.body())
    return next((cells for cells in rows if heading_key(cells[name]) == "pointspossible"), None)


def _readings(path: Path) -> list[DownloadedFile]:
    """Return each way to read a file's name: a group's name, or the original, may hold numbers."""
    readings = []
    for cut in re.finditer("_", "" if path.is_dir() else path.name):
        start = _START.fullmatch(path.name, 0, cut.start())
        if not (start and (end := _END.fullmatch(path.name, cut.start()))):
            continue
        # Canvas takes the first two numbers in the name of a file of feedback for the two ids.
        name = re.sub(r"^(?=\d+(?:_|$))", "group", re.sub(r"_(?=\d)", "", start[0]))
        file = DownloadedFile(
            path=path,
            owner=person_with_id(start["name"], IdKind.CANVAS, end["owner"]),
            original=end["original"],
            serial=int(end["file"]) if end["file"] else None,
            tagged_late=bool(start["tag"] or start["early_tag"]),
            feedback_path=f"{name}_{end['owner']}_{end['file']}_feedback",
        )
        if start["tag"] or start["name"] == "anon":  # the ids follow these directly
            return [file]
        readings.append(file)
    return readings


def _likeliest_readings(paths: list[Path]) -> list[DownloadedFile]:
    """Read each name so that its FILEID is near those of the names with only one reading."""
    readings = list(filter(None, map(_readings, paths)))
    sure = [files[0].serial for files in readings if len(files) == 1 and files[0].serial]
    usual = median_low(sure) if sure else None

    def oddness(file: DownloadedFile) -> float:
        if usual:  # of two readings that are both near it, the first is taken
            return max(file.serial / usual, usual / file.serial, 1.5) if file.serial else 2
        # With nothing to compare: a group's own number is small, and files outnumber users.
        owner = int(file.owner.student_id) if file.owner.student_id.isdecimal() else 0
        if owner >= 100 and (not file.serial or file.serial > owner):
            return 0
        return 1 / (1 + (file.serial or 0))

    return [min(files, key=oddness) for files in readings]


def _with_feedback_path(files: list[DownloadedFile]) -> list[DownloadedFile]:
    """Aim one submission's feedback at the file whose type holds a page best."""
    paths = (
        file.feedback_path + ending
        for ending in _FEEDBACK_ENDINGS
        for file in files
        if (file.original or "").lower().endswith(ending)
    )
    path = next(paths, "")
    return [replace(file, feedback_path=path) for file in files]


def _renamed(files: list[DownloadedFile]) -> list[DownloadedFile]:
    """Undo Canvas's renaming of a student's second helpers.py to helpers-1.py.

    The student may have chosen a name such as figure-1.png, so a file keeps that name too, unless
    it is code that would then be there twice.
    """
    files = sorted(files, key=lambda file: file.serial or 0)
    latest = {_REPEAT_NUMBER.sub("", file.original or ""): file for file in files}
    renamed = []
    for file in files:
        first_name = _REPEAT_NUMBER.sub("", file.original or "")
        is_latest = latest[first_name] is file
        if first_name and first_name != file.original and is_latest:
            renamed.append(replace(file, original=first_name))
            if first_name.lower().endswith((".py", *WORK_ENDINGS)):
                continue
        renamed.append(file)
    return renamed


def _zip_of(page: str) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("feedback.html", page)
    return content.getvalue()


def _notebook_of(page: str) -> bytes:
    """Return a notebook that shows the page as the output of an empty cell."""
    output = {"output_type": "display_data", "metadata": {}, "data": {"text/html": page}}
    cell: dict[str, object] = {
        "cell_type": "code",
        "metadata": {},
        "execution_count": None,
        "source": "# Your feedback. Running this cell clears it.",
        "outputs": [output],
    }
    return json.dumps(
        {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    ).encode()


def _text_of(page: str) -> str:
    """Return the words of one of our own pages, in which all users' text is escaped."""
    body = re.sub(r"(?s)<(style|title)>.*?</\1>", "", page)
    body = re.sub(r"</(?:p|h\d|li|tr|pre|div)>|<br ?/?>", "\n", re.sub(r"</t[dh]>", "  ", body))
    return re.sub(r"\n\s*\n\s*", "\n\n", unescape(re.sub(r"<[^>]*>", "", body))).strip() + "\n"
