"""What a download or a sheet says, in the one form that the class record takes.

A time with no offset from UTC is by the LMS's clock, which is the course's time zone.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from autograder.lms.matching import Person


@dataclass(frozen=True)
class DownloadedAttempt:
    """The files that were handed in at one time."""

    label: str  # tells it from the entry's other attempts, in any download
    path: Path | None  # None where the download lists it and holds no files
    submitted: datetime | None = None
    serial: int | None = None  # where the LMS gives no time: higher for a later attempt
    is_active: bool | None = None  # where the student chooses which attempt counts
    tagged_late: bool | None = None  # where the LMS says only whether it was late
    lateness: timedelta | None = None  # as the LMS states it
    lms_score: float | None = None
    lms_status: str = ""
    feedback_path: str = ""  # where the LMS wants its feedback in a zip


@dataclass(frozen=True)
class Entry:
    """Everything that a download has of one student or group."""

    key: str  # the name of its folder of results
    people: tuple[Person, ...]
    attempts: tuple[DownloadedAttempt, ...]  # in the LMS's own order, with the latest last
    lists_everyone: bool = False  # only Gradescope names each member of a group
    is_stray: bool = False  # the download does not say whose it is, so its file's name stands in


@dataclass(frozen=True)
class Download:
    layout: str  # the name of its LMS, or "folder"
    entries: list[Entry]


@dataclass(frozen=True)
class RosterRow:
    """What a sheet says of one student. None stands where it does not say."""

    person: Person
    section: str = ""
    extra_days: float | None = None  # a standing accommodation, for every unit
    group: str = ""
    handed_in: bool | None = None
    is_draft: bool = False
    submitted: datetime | None = None
    lateness: timedelta | None = None
    due: datetime | None = None  # their own due time, with any extension


@dataclass(frozen=True)
class Roster:
    path: Path
    rows: list[RosterRow]
    lms: str = ""  # empty for a sheet that no LMS wrote
    states_groups: bool = False  # if so, a row with no group is in none
    groups_may_be_sections: bool = False  # if so, one shares only an upload that has its name
    states_due_times: bool = False  # if so, a row with no due time has no extension in the LMS
    maximum: float | None = None  # of the unit's column

    @property
    def describes_work(self) -> bool:
        """Whether it says anything of hand-ins, groups or due times, and not only who is who."""
        facts = ((row.handed_in, row.submitted, row.lateness) for row in self.rows)
        has_hand_ins = any(fact is not None for each in facts for fact in each)
        return has_hand_ins or self.states_groups or self.states_due_times
