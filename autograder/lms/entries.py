"""What a download or a roster says, in the one form that the class record takes."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from autograder.lms.people import Person

# A concern that is shown only if grading found something amiss.
EARLIER_WORK = (
    "An earlier attempt also has a notebook. To count that one, take the later attempt's files out "
    "of the download, and grade it again."
)


@dataclass(frozen=True)
class Attempt:
    label: str
    submitted: datetime | None = None
    score: float | None = None  # None for one that was never graded


@dataclass(frozen=True)
class Entry:
    """The upload of one student or group."""

    key: str  # the name of its folder of results
    path: Path | None  # None where the download lists it and holds no files
    people: tuple[Person, ...]
    lists_everyone: bool = False  # only Gradescope names each member of a group
    submitted: datetime | None = None
    stated_lateness: timedelta | None = None
    tagged_late: bool | None = None  # where the LMS says only whether it was late
    export_status: str = ""
    other_attempts: tuple[Attempt, ...] = ()
    feedback_path: str = ""  # where the LMS wants a page of feedback in a zip
    concerns: tuple[str, ...] = ()


@dataclass(frozen=True)
class RosterRow:
    person: Person
    team: str | None = None  # None where the sheet does not say
    submitted: datetime | None = None
    stated_lateness: timedelta | None = None
    is_from_worksheet: bool = False  # Moodle's, whose groups may be sections of the class
    status: str = ""  # the worksheet's

    @property
    def denies_upload(self) -> bool:
        return self.status.startswith("No submission")


Listed = list[tuple[int, RosterRow]]  # each row of a roster, after its student's number
Notes = dict[str, list[str]]  # lists for staff to read, by their titles
