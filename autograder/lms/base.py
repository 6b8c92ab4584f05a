"""What every LMS must answer. Its defaults suit a sheet that someone typed by hand."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from autograder.lms.assembling import DownloadedFile, assemble
from autograder.lms.matching import IdKind
from autograder.lms.model import Entry, RosterRow
from autograder.lms.sheet import Sheet

# The headings under which a sheet may state each fact. The first that it has is read.
HEADINGS = {
    "name": ("name", "full name", "student name", "student"),
    "first": ("first name", "given name"),
    "last": ("last name", "surname", "family name"),
    "email": ("email", "email address", "mail"),
    "role": ("role",),
    "section": ("section", "sections"),
    "extra_days": ("extra days", "standing extra days"),
    "group": ("group name", "group", "team"),
    "submitted": ("submitted", "submitted at", "submission time", "last modified (submission)"),
    "lateness": ("lateness", "lateness (H:M:S)"),
    "days_late": ("days late",),
}
# All of these are read. The first that a sheet has is the id that fairlab shows.
ID_HEADINGS = {
    "identifier": IdKind.UNSTATED,
    "id": IdKind.UNSTATED,
    "canvas user id": IdKind.CANVAS,
    "sid": IdKind.UNSTATED,
    "OrgDefinedId": IdKind.INSTITUTION,
    "student id": IdKind.UNSTATED,
    "username": IdKind.USERNAME,
    "student number": IdKind.INSTITUTION,
    "id number": IdKind.INSTITUTION,
    "user id": IdKind.UNSTATED,
    "SIS user id": IdKind.INSTITUTION,
    "SIS login id": IdKind.USERNAME,
    "login id": IdKind.USERNAME,
    "integration id": IdKind.INSTITUTION,
    "netid": IdKind.USERNAME,
    "login": IdKind.USERNAME,
}


@dataclass
class Columns:
    """Where a sheet states each thing, by position."""

    facts: dict[str, int]  # the keys of HEADINGS, and "status" and "due" where an LMS has them
    ids: dict[int, IdKind]

    @property
    def identity(self) -> set[int]:
        """The columns that say who a student is."""
        named = (self.facts.get(fact) for fact in ("name", "first", "last", "email"))
        return {*self.ids, *(column for column in named if column is not None)}


class Lms:
    """One system's downloads, sheets and feedback. A subclass overrides what is particular."""

    name = ""
    groups_may_be_sections = False
    states_due_times = False  # whether its sheet shows every extension that was granted in it
    feedback_advice = ""  # how to give it feedback.zip. Empty if it takes none

    # Downloads

    def read_names(self, paths: list[Path]) -> list[DownloadedFile]:
        """Return what the name of each path says, for those that are named as this LMS does."""
        return []

    def owns_download(self, paths: list[Path]) -> bool:
        """Return True if at least half of the paths are named as this LMS names them."""
        return 2 * len(self.read_names(paths)) >= len(paths) > 0

    def read_entries(self, paths: list[Path], scratch: Path) -> list[Entry]:
        """Return each student's or group's attempts. Their files are gathered in `scratch`."""
        return assemble(self.read_names(paths), paths, scratch)

    # Sheets

    def owns_sheet(self, sheet: Sheet) -> bool:
        """Return True if this LMS wrote the sheet."""
        return False

    def find_columns(self, sheet: Sheet, unit: str, title: str) -> Columns:
        """Return where the sheet says who each student is, and what they did in this unit."""
        facts = {fact: sheet.find(*headings) for fact, headings in HEADINGS.items()}
        ids = {sheet.find(heading): kind for heading, kind in ID_HEADINGS.items()}
        return Columns(
            {fact: column for fact, column in facts.items() if column is not None},
            {column: kind for column, kind in ids.items() if column is not None},
        )

    def read_id(self, text: str, kind: IdKind) -> str:
        """Return the id in a cell."""
        return text

    def read_extension(self, status: str) -> datetime | None:
        """Return the end of the extension that a status cell grants. Raises ValueError."""
        return None

    def add_status(self, row: RosterRow, status: str, grade: str) -> RosterRow:
        """Return the row with what its status and grade cells say."""
        return row

    def assignment_title(self, heading: str) -> str | None:
        """Return the title in a heading, if this LMS heads an assignment's column so."""
        return None

    def only_grade_column(self, sheet: Sheet) -> int | None:
        """Return the column to fill, if the sheet belongs to one assignment and names none."""
        return None

    def maximum(self, sheet: Sheet, column: int) -> float | None:
        """Return what a column of grades is out of, if the sheet says."""
        return None

    def add_column(self, sheet: Sheet, title: str) -> int:
        """Add a column for a new assignment, and return its position."""
        return sheet.insert_column(len(sheet.header), title)

    def required_columns(self, sheet: Sheet) -> set[int]:
        """Return the columns that an import needs, besides the students and their grades."""
        return set()

    # Feedback

    def feedback_file(self, path: str, page: str) -> bytes:
        """Return the content that `path` must have in feedback.zip, given a page of HTML."""
        return page.encode()
