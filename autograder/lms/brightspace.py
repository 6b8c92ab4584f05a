"""Brightspace: a folder for each attempt, and a sheet of grades that lacks the download's ids.

A folder is named `USERID-ASSIGNMENTID - First Last - Aug 28, 2019 919 PM`; with no folders, that
starts each file's name. Some sites put the institution's id before or after the student's name.
"""

import re
from dataclasses import replace
from pathlib import Path

from autograder.lms.assembling import DownloadedFile, person_with_id
from autograder.lms.base import Lms
from autograder.lms.matching import Id, IdKind, Person
from autograder.lms.sheet import Sheet, read_number
from autograder.lms.times import read_time, time_text

_NAME = re.compile(
    r"(?P<start>(?P<owner>\d+)-\d+ - (?P<name>.+?) ?- (?P<day>[^-]*\d{4}),?\s(?P<hour>\d{1,2})[:_]?"
    r"(?P<minute>\d\d)(?P<half>\s?[AP]M)?)(?: - (?P<original>.+))?"
)
_ID_BESIDE_NAME = re.compile(r"^(\w*\d{5}\w*)(?: -)? | (?:- )?(\w*\d{5}\w*)$")
_HEADING = re.compile(r"(.+?) Points Grade(?: <.*)?", re.IGNORECASE)
_LAST_HEADING = "End-of-Line Indicator"


class Brightspace(Lms):
    name = "brightspace"
    feedback_advice = "In Brightspace, give it to the assignment's Add Feedback Files."

    def read_names(self, paths: list[Path]) -> list[DownloadedFile]:
        return list(filter(None, map(_read_name, paths)))

    def owns_sheet(self, sheet: Sheet) -> bool:
        return sheet.has(_LAST_HEADING) or any(map(_HEADING.fullmatch, sheet.header))

    def assignment_title(self, heading: str) -> str | None:
        found = _HEADING.fullmatch(heading)
        return found[1] if found else None

    def maximum(self, sheet: Sheet, column: int) -> float | None:
        found = re.search(r"MaxPoints:([\d.,]+)", sheet.header[column])
        return read_number(found[1]) if found else None

    def add_column(self, sheet: Sheet, title: str) -> int:
        heading = title if self.assignment_title(title) else f"{title} Points Grade"
        return sheet.insert_column(sheet.find(_LAST_HEADING) or len(sheet.header), heading)

    def required_columns(self, sheet: Sheet) -> set[int]:
        return {column for column in [sheet.find(_LAST_HEADING)] if column is not None}


def _read_name(path: Path) -> DownloadedFile | None:
    if not (found := _NAME.fullmatch(path.name)):
        return None
    written = f"{found['day']} {found['hour']}:{found['minute']}{found['half'] or ''}"
    try:
        time = read_time(written)
    except ValueError:  # a month in another language
        time = None
    return DownloadedFile(
        path=path,
        owner=_owner(found["name"], found["owner"]),
        original=found["original"] or ("" if path.is_dir() else "upload"),
        attempt=time_text(time) or written,
        submitted=time,
        feedback_path=f"{found['start']}{'/' if path.is_dir() else ' - '}feedback.html",
    )


def _owner(name: str, user_id: str) -> Person:
    person = person_with_id(_ID_BESIDE_NAME.sub("", name), IdKind.BRIGHTSPACE, user_id)
    others = {Id(IdKind.INSTITUTION, a or b) for a, b in _ID_BESIDE_NAME.findall(name)}
    return replace(person, ids=person.ids | others)
