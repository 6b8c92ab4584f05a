"""Reading a sheet with a row for each student: an LMS's grade sheet, or a roster typed by hand."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import TypeVar

from autograder.errors import FairlabError
from autograder.lms.base import HEADINGS, ID_HEADINGS
from autograder.lms.matching import Id, Person
from autograder.lms.model import Roster, RosterRow
from autograder.lms.sheet import heading_key, read_number, read_sheet
from autograder.lms.systems import NO_LMS, assignment_title, lms_of_sheet
from autograder.lms.times import read_duration, read_time
from autograder.lms.titles import columns_of_unit

MAX_STUDENTS = 10_000
MAX_DAYS = 1_000
_KNOWN = {heading_key(text) for texts in (*HEADINGS.values(), ID_HEADINGS) for text in texts}
_NOT_STUDENTS = {"", "pointspossible", "total", "totals", "average", "mean"}
_TEST_STUDENT = ("Student, Test", "Test Student")  # Canvas's Student View
_NOTHING = {"", "na", "none", "null", "nogroup"}
Value = TypeVar("Value")


def read_roster(path: Path, unit: str = "", title: str = "", needs_times: bool = True) -> Roster:
    """Return what a sheet says of each student, and of their work in the unit with this name.

    A time that cannot be read is refused if the caller `needs_times`, and is otherwise left out.
    """
    return StudentSheet(path, unit, title).roster(needs_times)


class StudentSheet:
    """A sheet, with the LMS that wrote it, what its columns mean and who is in each row."""

    def __init__(self, path: Path, unit: str = "", title: str = "") -> None:
        self.unit, self.title = unit, title
        self.sheet = read_sheet(path, lambda heading: heading_key(heading) in _KNOWN)
        self.lms = lms_of_sheet(self.sheet)
        self.columns = self.lms.find_columns(self.sheet, unit, title)
        if not self.columns.identity:
            raise FairlabError(f"{path} needs a header row with a name, an id or an email column.")
        self.rows = dict(self.sheet.body())
        if len(self.rows) > MAX_STUDENTS:
            raise FairlabError(f"{path} is past the limit of {MAX_STUDENTS:,} students.")
        everyone = {number: self._person(number) for number in self.rows}
        self.people = {n: who for n, who in everyone.items() if self._is_student(n, who)}
        # Staff, and Canvas's test student. Rows such as its Points Possible are nobody's.
        self.other_people = {
            number
            for number, who in everyone.items()
            if number not in self.people and heading_key(who.label) not in _NOT_STUDENTS
        }

    @property
    def assignments(self) -> dict[int, str]:
        """The title of each column that is headed as an LMS heads an assignment's."""
        titles = enumerate(map(assignment_title, self.sheet.header))
        return {column: title for column, title in titles if title}

    def add_column(self, title: str) -> int:
        """Add an empty column for an assignment, as the LMS wants one, and return its position."""
        column = self.lms.add_column(self.sheet, title)
        self.rows = dict(self.sheet.body())
        self.columns = self.lms.find_columns(self.sheet, self.unit, self.title)
        return column

    def roster(self, needs_times: bool = True, grade_column: int | None = None) -> Roster:
        """Return one row for each student, though one in two sections may have two."""
        if not self.people:
            raise FairlabError(f"{self.sheet.path} lists no students.")
        grade_column = self._grade_column() if grade_column is None else grade_column
        by_person = defaultdict(list)
        for number, person in self.people.items():
            by_person[person].append(self._row(number, grade_column, needs_times))
        rows = [self._merged(own) for own in by_person.values()]
        return Roster(
            path=self.sheet.path,
            rows=rows,
            lms="" if self.lms is NO_LMS else self.lms.name,
            states_groups=any(row.group for row in rows),
            groups_may_be_sections=self.lms.groups_may_be_sections,
            states_due_times=self.lms.states_due_times and "status" in self.columns.facts,
            maximum=None if grade_column is None else self.lms.maximum(self.sheet, grade_column),
        )

    def _grade_column(self) -> int | None:
        found = columns_of_unit(self.assignments, self.unit, self.title) if self.unit else []
        return found[0] if len(found) == 1 else self.lms.only_grade_column(self.sheet)

    def _cell(self, number: int, fact: str) -> str:
        column = self.columns.facts.get(fact)
        text = "" if column is None else " ".join(self.rows[number][column].split())
        is_name = fact in ("name", "first", "last")  # Na and Null are surnames
        return text if is_name or heading_key(text) not in _NOTHING else ""

    def _person(self, number: int) -> Person:
        ids = [
            Id(kind, value)
            for column, kind in self.columns.ids.items()
            if (value := _clean_id(self.lms.read_id(self.rows[number][column], kind)))
        ]
        parts = f"{self._cell(number, 'first')} {self._cell(number, 'last')}".strip()
        name, email = self._cell(number, "name") or parts, self._cell(number, "email")
        return Person(name, ids[0].value if ids else "", email, frozenset(ids))

    def _is_student(self, number: int, person: Person) -> bool:
        return (
            self._cell(number, "role").casefold() in ("", "student", "learner")
            and heading_key(person.label) not in _NOT_STUDENTS
            and person.name not in _TEST_STUDENT
        )

    def _row(self, number: int, grade_column: int | None, needs_times: bool) -> RosterRow:
        def read(fact: str, reader: Callable[[str], Value]) -> Value | None:
            text = self._cell(number, fact)
            try:
                return reader(text) if text else None
            except ValueError as error:
                if needs_times or fact == "extra_days":
                    raise FairlabError(
                        f"{self.sheet.path}, row {number}: `{text[:100]}` is refused, because "
                        f"{error}."
                    ) from None
                return None

        submitted, lateness = read("submitted", _time), read("lateness", _duration)
        if lateness is None:
            lateness = read("days_late", _days_late)
        row = RosterRow(
            person=self.people[number],
            section=self._cell(number, "section"),
            extra_days=read("extra_days", _days),
            group=self._cell(number, "group"),
            handed_in=True if self._cell(number, "submitted") else None,
            submitted=submitted,
            lateness=lateness,
            due=read("status", self.lms.read_extension) or read("due", _time),
        )
        grade = "" if grade_column is None else self.rows[number][grade_column]
        return self.lms.add_status(row, self._cell(number, "status"), grade)

    def _merged(self, rows: list[RosterRow]) -> RosterRow:
        """Return the row of one student that says the most."""
        groups = {row.group.casefold(): row.group for row in rows if row.group}
        if len(groups) > 1:
            raise FairlabError(
                f"{self.sheet.path} has {rows[0].person.label} in more than one group: "
                f"{', '.join(groups.values())}. Keep only this assignment's groups."
            )
        row = max(reversed(rows), key=lambda row: bool(row.submitted or row.lateness is not None))
        days = [row.extra_days for row in rows if row.extra_days is not None]
        return replace(
            row,
            section=", ".join(dict.fromkeys(row.section for row in rows if row.section)),
            extra_days=max(days, default=None),
            group=next(iter(groups.values()), ""),
        )


def _clean_id(text: str) -> str:
    # Brightspace puts # before an id, and people an apostrophe, to keep its leading zeros.
    text = re.sub(r"^[#']|(?<=\d)[.,]0+$", "", text)
    is_rounded = re.fullmatch(r"\d[.,]\d+E\+\d+", text)  # by a spreadsheet: many ids look like it
    return "" if is_rounded or heading_key(text) in _NOTHING else text


def _time(text: str) -> datetime:
    try:
        return read_time(text)
    except ValueError as error:
        raise ValueError(f"{error}. Write it as 2027-03-01 23:59") from None


def _duration(text: str) -> timedelta:
    if (time := read_duration(text)) is None:
        raise ValueError("it is not a length of time. Write it as 25:30:00 or as 2 days")
    return time


def _days(text: str) -> float:
    days = read_number(re.sub(r"(?i) *days?$", "", text))
    if days is None or not 0 <= days < MAX_DAYS:
        raise ValueError(f"it is not a number of days from 0 to {MAX_DAYS:,}")
    return days


def _days_late(text: str) -> timedelta:
    return _duration(text) if ":" in text else timedelta(days=_days(text))
