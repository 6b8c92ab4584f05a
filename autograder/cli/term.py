"""`fairlab term`: spend slip days across a term, and write a row for each student."""

from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograder.cli.options import CourseFolder
from autograder.cli.pages import changing
from autograder.cli.printing import tell
from autograder.course import Course, open_course
from autograder.errors import FairlabError

if TYPE_CHECKING:
    from autograder.gradebook import Record


def term(
    folders: Annotated[
        list[Path], typer.Argument(metavar="DIR...", help="The class folder of each unit so far.")
    ],
    out: Annotated[Path, typer.Option(help="The CSV file to write.")],
    course: CourseFolder = None,
) -> None:
    """Spend each student's slip days in the order of the due times, and list the term's totals."""
    from autograder.cli.summaries import held_summary, movement_summary, news_summary
    from autograder.files import write_atomically
    from autograder.gradebook.destinations import check_export_file, refusal
    from autograder.gradebook.movement import log_movements, moved, totals_of
    from autograder.gradebook.rosters import take_course_roster
    from autograder.gradebook.term import in_due_order, spend_slip_days, term_sheet
    from autograder.gradebook.totals import grades
    from autograder.gradebook.unit import check_seed, set_course_calendar
    from autograder.lms.roster import read_roster

    found = open_course(course)
    if not found.is_found:
        raise FairlabError("There is no course.toml here. Run this in the course's folder.")
    folders = list({folder.resolve(): folder for folder in folders}.values())
    if found.roster and out.resolve() == found.roster.resolve():
        raise refusal(out, "is the course's roster")
    check_export_file(out, found.file)
    roster = found.roster and read_roster(found.roster, needs_times=False)
    slip_days = found.settings.late.slip_days
    with ExitStack() as stack:
        records = in_due_order([stack.enter_context(changing(folder)) for folder in folders])
        for record in records:
            check_seed(record, found.seed_digest)
        if slip_days:
            _require_due_units(found, records)
        before = [totals_of(grades(record)) for record in records]
        for record in records:
            set_course_calendar(record, found.settings.timezone, slip_days)
            tell(news_summary(take_course_roster(record, roster) if roster else []))
        students = spend_slip_days(records)
        by_unit = {record.outline.unit: grades(record) for record in records}
        write_atomically(out, term_sheet(out, students, by_unit, slip_days).to_bytes())
        for record, earlier, (unit, everyone) in zip(records, before, by_unit.items(), strict=True):
            movements = moved(earlier, everyone)
            log_movements(record, movements, "in a run of `fairlab term`")
            lines = movement_summary(movements) + held_summary(record.folder, everyone)
            tell([f"{unit}:", *lines] if lines else [])
    tell([f"Wrote {out}. Students: {len(students)}. Units: {len(records)}."])


def _require_due_units(course: Course, records: list["Record"]) -> None:
    """Refuse a term that lacks a unit on which slip days may already have been spent."""
    from autograder.gradebook.late import late_policy

    dues = [due for record in records if (due := late_policy(record).due)]
    last = max([datetime.now(UTC), *dues])
    lacking = [
        unit
        for unit in course.settings.units.keys() - {record.outline.unit for record in records}
        if (due := course.settings.late_policy_of(unit)["due"])
        and datetime.fromisoformat(due) < last
    ]
    if lacking:
        raise FairlabError(
            f"Slip days need every unit that is already due, and these are missing: "
            f"{', '.join(sorted(lacking))}. Give the class folder of each."
        )
