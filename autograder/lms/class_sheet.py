"""A sheet with a row for each student: an LMS's grade sheet, or a roster typed by hand."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from autograder.errors import FairlabError
from autograder.lms.entries import RosterRow
from autograder.lms.people import CANVAS, INSTITUTION, MOODLE, Person, plain, with_kind
from autograder.lms.sheet import heading_key, read_number, read_sheet
from autograder.lms.times import read_duration, read_time

MAX_STUDENTS = 10_000
# Of several headings for one thing, the first that a sheet has is taken.
_HEADINGS = {
    "name": ["name", "full name", "student name", "student"],
    "first": ["first name", "given name"],
    "last": ["last name", "surname", "family name"],
    "id": [
        *("identifier", "id", "canvas user id", "sid", "OrgDefinedId", "student id", "username"),
        *("student number", "id number", "user id", "SIS user id", "SIS login id", "login id"),
        *("integration id", "netid", "login"),
    ],
    "email": ["email", "email address", "mail"],
    "team": ["group name", "group", "team"],
    "submitted": ["submitted", "submitted at", "submission time", "last modified (submission)"],
    "lateness": ["lateness", "lateness (H:M:S)", "days late"],
    "role": ["role"],
}
_INSTITUTIONS_IDS = ("OrgDefinedId", "SIS user id", "id number", "student number", "integration id")
_KNOWN = {heading_key(heading) for headings in _HEADINGS.values() for heading in headings}
_NOT_STUDENTS = {"", "pointspossible", "total", "totals", "average", "mean"}
_NOTHING = {"", "na", "none", "null", "nogroup"}
_PARTICIPANT = re.compile(r"([^\W\d][^\d]{3,}?) ?(\d+)")  # "Participant 123", in any language


class ClassSheet:
    def __init__(self, path: Path) -> None:
        self.sheet = read_sheet(path, lambda heading: heading_key(heading) in _KNOWN)
        self._keys = [heading_key(heading) for heading in self.sheet.header]
        self._columns = {role: self._find(headings) for role, headings in _HEADINGS.items()}
        self._rows = dict(self.sheet.body())
        self._participants = self._participant_column()
        self.is_moodle = self._participants is not None
        if self._participants == 0:  # its headings may be translated, but its order is fixed
            rows = self._rows.values()
            emails = [i for i in (1, 2, 3) if all("@" in "".join(row[i : i + 1]) for row in rows)]
            self._columns["id"] = [0, *self._columns["id"]]
            self._columns["email"] += emails
            self._columns["name"] += [1] * (emails == [2] and self._keys[1] not in _KNOWN)
        if any("totalpts" in key or key == "lastaccess" for key in self._keys):
            self._columns["id"][:0] = self._find(["username"])  # Blackboard's files go by this
        self._columns["status"] = self._find(["status"] * self.is_moodle)
        self._kinds = self._id_kinds()
        roles = ("name", "first", "last", "id", "email")
        self.identity_columns = {column for role in roles for column in self._columns[role]}
        if not self.identity_columns:
            raise FairlabError(f"{path} needs a header row with a name, an id or an email column.")
        if len(self._rows) > MAX_STUDENTS:
            raise FairlabError(f"{path} is past the limit of {MAX_STUDENTS:,} students.")

    def people(self) -> dict[int, Person]:
        """By the row's number. Staff, and rows such as Canvas's Points Possible, are left out."""
        found = {}
        for number, cells in self._rows.items():
            person = self._person(cells)
            is_student = self._cell(cells, "role").casefold() in ("", "student", "learner")
            is_named = heading_key(person.label) not in _NOT_STUDENTS
            if is_student and is_named and person.name not in ("Student, Test", "Test Student"):
                found[number] = person
        return found

    def roster(self, needs_times: bool = True) -> list[RosterRow]:
        """One row for each student. Unless it `needs_times`, one that is unreadable is left out."""
        people = self.people()
        teams: dict[Person, set[str]] = defaultdict(set)
        for number, person in people.items():
            teams[person] |= {plain(self._cell(self._rows[number], "team"))} - {""}
        has_teams = any(teams.values())
        rows: dict[Person, RosterRow] = {}
        for number, person in people.items():
            row = RosterRow(
                person=person,
                team=min(teams[person], default="") if has_teams else None,
                is_from_worksheet=self.is_moodle,
                status=self._cell(self._rows[number], "status"),
            )
            if len(teams[person]) > 1:
                raise FairlabError(
                    f"{self.sheet.path} has {person.label} in more than one group: "
                    f"{', '.join(sorted(teams[person]))}. Keep only this assignment's groups."
                )
            with nullcontext() if needs_times else suppress(FairlabError):
                row = replace(row, submitted=self._submitted(number))
                row = replace(row, stated_lateness=self._lateness(number))
            if person not in rows or row.submitted or row.stated_lateness is not None:
                rows[person] = row
        if not rows:
            raise FairlabError(f"{self.sheet.path} lists no students.")
        return list(rows.values())

    def _id_kinds(self) -> dict[int, str]:
        """By column, where the heading says whose numbers they are."""
        kinds = dict.fromkeys(self._find(_INSTITUTIONS_IDS), INSTITUTION)
        is_canvas = {"student", "id", "section"} <= set(self._keys)
        kinds |= dict.fromkeys(self._find(["canvas user id", *["id"] * is_canvas]), CANVAS)
        if self._find(["canvas user id"]):  # its export of groups
            kinds |= dict.fromkeys(self._find(["user id"]), INSTITUTION)
        return kinds if self._participants is None else kinds | {self._participants: MOODLE}

    def _find(self, headings: Iterable[str]) -> list[int]:
        return [self._keys.index(key) for key in map(heading_key, headings) if key in self._keys]

    def _cell(self, cells: list[str], role: str) -> str:
        text = next((cells[column] for column in self._columns[role] if cells[column]), "")
        is_nothing = heading_key(text) in _NOTHING and role not in ("name", "first", "last")
        return "" if is_nothing else " ".join(text.split())

    def _participant_column(self) -> int | None:
        """Moodle's worksheet has "Participant 123" under Identifier, in the site's language."""
        is_translated = len(self._keys) > 6 and self._keys[0] not in _KNOWN - {"id"}
        for column in self._find(["identifier"]) or [0] * is_translated:
            found = (_PARTICIPANT.fullmatch(cells[column]) for cells in self._rows.values())
            words = Counter(match[1] for match in found if match)
            if words and 2 * max(words.values()) > len(self._rows):
                return column
        return None

    def _person(self, cells: list[str]) -> Person:
        ids: list[str] = []
        kinds: list[str] = []
        for column in dict.fromkeys(self._columns["id"]):
            found = _PARTICIPANT.fullmatch(cells[column]) if column == self._participants else None
            ids.append(found[2] if found else _clean_id(cells[column]))
            kinds += with_kind(self._kinds.get(column, ""), ids[-1])
        first, *others = list(filter(None, ids)) or [""]
        parts = f"{self._cell(cells, 'first')} {self._cell(cells, 'last')}".strip()
        name = self._cell(cells, "name") or parts
        return Person(name, first, self._cell(cells, "email"), (*others, *kinds))

    def _submitted(self, number: int) -> datetime | None:
        text = self._cell(self._rows[number], "submitted")
        try:
            return read_time(text) if text else None
        except ValueError as error:
            raise FairlabError(
                f"{self.sheet.path}, row {number}: `{text}` is refused, because {error}. "
                "Write it as 2027-03-01 23:59."
            ) from None

    def _lateness(self, number: int) -> timedelta | None:
        text = self._cell(self._rows[number], "lateness")
        days = read_number(text) if "dayslate" in self._keys else None
        time = (
            timedelta(days=days) if days is not None and 0 <= days < 1000 else read_duration(text)
        )
        if text and time is None:
            raise FairlabError(
                f"{self.sheet.path}, row {number}: `{text}` is not a length of time. "
                "Write it as 25:30:00 or as 2 days."
            )
        return time


def _clean_id(text: str) -> str:
    # Brightspace puts # before an id, and people an apostrophe, to keep its leading zeros.
    text = re.sub(r"^[#']|(?<=\d)[.,]0$", "", text)
    is_rounded = re.fullmatch(r"\d[.,]\d+E\+\d+", text)  # by a spreadsheet: many ids look like it
    return "" if is_rounded or heading_key(text) in _NOTHING else text
