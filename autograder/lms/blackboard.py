"""Blackboard's Original view: a flat zip with every attempt, and the Grade Center's sheet.

A file is named TITLE_USERNAME_attempt_TIME_ORIGINAL, where `attempt` is translated. Each attempt
has a receipt, a .txt file that is named up to the time.
"""

import os
import re
from dataclasses import replace
from datetime import datetime
from pathlib import Path, PureWindowsPath

from autograder.lms.assembling import DownloadedFile, person_with_id
from autograder.lms.base import Columns, Lms
from autograder.lms.matching import IdKind
from autograder.lms.model import RosterRow
from autograder.lms.sheet import Sheet, heading_key, read_number
from autograder.lms.times import time_text

MAX_RECEIPT_BYTES = 1_000_000
AWAITS_GRADE = ("needsgrading", "needsmarking")
_NAME = re.compile(
    r"(?P<start>.+?_.+?)_[^_\d]+_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<original>.+))"
)
_HEADING = re.compile(r"(?P<title>.+?) \[Total Pts: (?:up to )?(?P<maximum>[\d.,]*).*", re.I)


class Blackboard(Lms):
    name = "blackboard"

    def read_names(self, paths: list[Path]) -> list[DownloadedFile]:
        names = {path: found for path in paths if (found := _NAME.fullmatch(path.name))}
        # Where no receipt gives a username, it is what follows the title that all names start with.
        starts = [found["start"] for found in names.values()]
        title = os.path.commonprefix(starts).rpartition("_")[0]  # noqa: RUF071 (not paths)
        receipts = {path: _receipt(path, found) for path, found in names.items()}
        owners = {}
        for start in starts:
            owners[start] = person_with_id("", IdKind.USERNAME, start[len(title) :].lstrip("_"))
        for path, found in names.items():
            named = re.match(r"[^:\n]+: *(.*) \(([^()\n]+)\) *$", receipts[path], re.MULTILINE)
            if named and found["start"].endswith(f"_{named[2]}"):
                owners[found["start"]] = person_with_id(named[1], IdKind.USERNAME, named[2])
        files = []
        for path, found in names.items():
            try:
                time = datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S")
            except ValueError:
                continue
            original = found["original"] and (_original(path, receipts[path]) or found["original"])
            files.append(
                DownloadedFile(path, owners[found["start"]], original, time_text(time), time)
            )
        return files

    def owns_sheet(self, sheet: Sheet) -> bool:
        return sheet.has("last access") or any(map(_HEADING.fullmatch, sheet.header))

    def find_columns(self, sheet: Sheet, unit: str, title: str) -> Columns:
        columns = super().find_columns(sheet, unit, title)
        if (username := sheet.find("username")) is not None:  # the download's files go by this
            columns.ids = {username: IdKind.USERNAME} | columns.ids
        return columns

    def add_status(self, row: RosterRow, status: str, grade: str) -> RosterRow:
        return replace(row, handed_in=True) if heading_key(grade) in AWAITS_GRADE else row

    def assignment_title(self, heading: str) -> str | None:
        found = _HEADING.fullmatch(heading)
        return found["title"] if found else None

    def maximum(self, sheet: Sheet, column: int) -> float | None:
        found = _HEADING.fullmatch(sheet.header[column])
        return read_number(found["maximum"]) if found else None


def _receipt(path: Path, name: re.Match[str]) -> str:
    """Return the text of the receipt of a file's attempt, or nothing if it has none."""
    receipt = path.with_name(f"{path.name[: name.end('time')]}.txt")
    if not receipt.is_file():
        return ""
    with receipt.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(MAX_RECEIPT_BYTES)


def _original(path: Path, receipt: str) -> str:
    """Return the name that the student gave a file: the receipt's line above the file's own."""
    pattern = rf"^[ \t][^:\n]+: (.+)\n[^:\n]+: {re.escape(path.name)} *$"
    found = re.search(pattern, receipt, re.MULTILINE) if path.name in receipt else None
    return PureWindowsPath(found[1].strip()).name if found else ""
