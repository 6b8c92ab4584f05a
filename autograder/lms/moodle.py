"""Moodle: a folder for each participant, and an offline grading worksheet for each assignment.

A folder is named `Full Name_PARTICIPANT_assignsubmission_file`; with folders off, that starts each
file's name. The download has no times: the worksheet does. Its course gradebook is read too.

Moodle numbers participants anew for each assignment, and skips a grade that changed there after the
worksheet was downloaded. So an import needs a fresh worksheet of the same assignment.
"""

import re
from collections import Counter
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from autograder.lms.assembling import DownloadedFile, person_with_id
from autograder.lms.base import HEADINGS, ID_HEADINGS, Columns, Lms
from autograder.lms.matching import IdKind
from autograder.lms.model import RosterRow
from autograder.lms.sheet import Sheet, heading_key
from autograder.lms.times import read_time

_NAME = re.compile(
    r"(?P<prefix>(?P<name>.+?)(?:_(?P<owner>\d+))?)_assignsubmission_(?P<kind>[a-z]+)"
    r"(?:_(?P<original>.*))?"
)
_PARTICIPANT = re.compile(r"([^\W\d][^\d]{3,}?) ?(\d+)")  # "Participant 123", in any language
_EXTENSION = re.compile(r"Extension granted until:? *(.*?)(?: [-\u2013](?: |$)|$)")
_TITLE = re.compile(r"Grade \((.+)\)|(?:[^:]+: )?(.+) \(Real\)")  # a worksheet's; the gradebook's
_FEWEST_COLUMNS = 7  # that any worksheet has


class Moodle(Lms):
    name = "moodle"
    groups_may_be_sections = True
    states_due_times = True
    feedback_advice = "In Moodle, give it to Upload multiple feedback files in a zip."

    def read_names(self, paths: list[Path]) -> list[DownloadedFile]:
        return list(filter(None, map(_read_name, paths)))

    def owns_sheet(self, sheet: Sheet) -> bool:
        return _participant_column(sheet) is not None

    def find_columns(self, sheet: Sheet, unit: str, title: str) -> Columns:
        columns = super().find_columns(sheet, unit, title)
        participants = _participant_column(sheet) or 0
        columns.ids = {participants: IdKind.MOODLE} | columns.ids | {participants: IdKind.MOODLE}
        if sheet.has("identifier"):
            found = {"status": sheet.find("status"), "due": sheet.find("due date")}
            columns.facts |= {fact: at for fact, at in found.items() if at is not None}
            return columns
        # The headings are translated, but the order is fixed: identifier, name, email.
        rows = [cells for _, cells in sheet.body()]
        for column in (1, 2, 3):
            if all("@" in "".join(cells[column : column + 1]) for cells in rows):
                columns.facts.setdefault("email", column)
        if columns.facts.get("email") == 2:
            columns.facts.setdefault("name", 1)
        return columns

    def read_id(self, text: str, kind: IdKind) -> str:
        found = _PARTICIPANT.fullmatch(text) if kind is IdKind.MOODLE else None
        return found[2] if found else text

    def read_extension(self, status: str) -> datetime | None:
        found = _EXTENSION.search(status)
        return read_time(found[1]) if found else None

    def add_status(self, row: RosterRow, status: str, grade: str) -> RosterRow:
        if status.startswith("No submission"):  # its time is that of opening the form
            return replace(row, handed_in=False, submitted=None)
        if status.startswith(("Submitted", "Draft")):
            return replace(row, handed_in=True, is_draft=status.startswith("Draft"))
        return row

    def assignment_title(self, heading: str) -> str | None:
        found = _TITLE.fullmatch(heading)
        return found[1] or found[2] if found else None

    def only_grade_column(self, sheet: Sheet) -> int | None:
        return sheet.find("grade")

    def maximum(self, sheet: Sheet, column: int) -> float | None:
        """Read the column `Maximum grade`, which in any language follows the grades."""
        at = sheet.find("maximum grade")
        return sheet.first_number(column + 1 if at is None else at)

    def required_columns(self, sheet: Sheet) -> set[int]:
        """Return them all: a worksheet has no other assignment, and its headings vary."""
        return set(range(len(sheet.header)))


def _read_name(path: Path) -> DownloadedFile | None:
    if not (found := _NAME.fullmatch(path.name)):
        return None
    owner = person_with_id(found["name"], IdKind.MOODLE, found["owner"] or "")
    if found["kind"] != "file":  # online text, or comments
        return DownloadedFile(path, owner, None)
    start = f"{path.name}/" if path.is_dir() else f"{found['prefix']}_assignsubmission_file_"
    original = found["original"] or ""
    return DownloadedFile(path, owner, original, feedback_path=f"{start}feedback.html")


def _participant_column(sheet: Sheet) -> int | None:
    """Return the column in which most rows have "Participant 123", in the site's language."""
    column = sheet.find("identifier")
    if column is None:
        english = [*ID_HEADINGS, *(heading for each in HEADINGS.values() for heading in each)]
        others = set(map(heading_key, english)) - {"id"}
        if len(sheet.header) < _FEWEST_COLUMNS or heading_key(sheet.header[0]) in others:
            return None
        column = 0
    found = [_PARTICIPANT.fullmatch(cells[column]) for _, cells in sheet.body()]
    words = Counter(match[1] for match in found if match)
    return column if words and 2 * max(words.values()) > len(found) else None
