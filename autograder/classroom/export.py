"""`fairlab export`: the totals, filled into the grade sheet that an LMS wrote."""

import re
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from autograder.classroom.messages import listing, titled
from autograder.classroom.summary import left_out_of_groups, reweighting_summary
from autograder.errors import FairlabError
from autograder.files import write_atomically
from autograder.gradebook import Record
from autograder.gradebook.enrolment import enrol
from autograder.gradebook.hand_ins import time_after
from autograder.gradebook.late import late_policy
from autograder.gradebook.sources import Source, all_sources
from autograder.gradebook.students import Student, all_students
from autograder.gradebook.submissions import Submission, all_submissions
from autograder.gradebook.teams import sharing_notes
from autograder.gradebook.totals import MISSING, Standing, standings
from autograder.lms.class_sheet import ClassSheet
from autograder.lms.entries import EARLIER_WORK, Notes, RosterRow
from autograder.lms.grade_column import grade_column, is_ungraded, maximum_of
from autograder.lms.people import match, spellings
from autograder.lms.sheet import Sheet, number_text, read_number
from autograder.lms.times import time_text

_EXCUSED = ("ex", "excused", "exempt")


def final_standings(record: Record, unmarked_as_zero: bool) -> list[Standing]:
    everyone = standings(record)
    if mixed := reweighting_summary(everyone):
        raise FairlabError("\n".join(["Nothing was written.", *mixed]))
    waiting = [f"{s.student.label}: {', '.join(s.unmarked)}" for s in everyone if s.unmarked]
    if waiting and not unmarked_as_zero:
        raise FairlabError(
            f"Required written answers are still unmarked ({len(waiting)} of {len(everyone)} "
            f"students):{listing(waiting)}\nMark them with `fairlab mark {record.folder}`, or give "
            "--unmarked-as-zero."
        )
    return everyone


def export(
    record: Record,
    source: Path,
    out: Path,
    column: str | None = None,
    unmarked_as_zero: bool = False,
    add_column: bool = False,
) -> list[str]:
    """Returns what staff should be told. A cell for which there is no total is left as it is."""
    if out.resolve().parent == record.folder.resolve() and out.stem in ("gradebook", "class"):
        raise FairlabError(f"{out} is fairlab's own file. Give --out another name.")
    listed = ClassSheet(source)
    with record.transaction():
        rows = listed.roster(needs_times=late_policy(record).costs_points)
        notes = _take_groups_and_times(record, rows)
        everyone = final_standings(record, unmarked_as_zero)
        index = grade_column(listed, record.outline.unit, column, add_column, record.outline.title)
        dropped = [s for s in all_students(record, with_dropped=True) if s.dropped]
        owners, unmatched = _owners(listed, rows, everyone, dropped, all_sources(record))
        filled, left = _fill(listed.sheet, index, owners)
        write_atomically(out, listed.sheet.to_bytes())
        record.log(f"Exported {len(filled)} totals to {out.name}.")
    totals = f"{len(filled)} total{'s' * (len(filled) != 1)}"
    return [
        f"Wrote {out}, with {totals} in the column `{listed.sheet.header[index]}`.",
        *titled(left | unmatched | notes | _cautions(filled), None),
        *left_out_of_groups(record, filled),
        *_maximum_notes(record, maximum_of(listed.sheet, index), filled),
    ]


def _take_groups_and_times(record: Record, rows: list[RosterRow]) -> Notes:
    """Moodle's worksheet has what its download lacks. Nobody without an upload is added."""
    notes: Notes = {}
    if any(row.team or row.submitted or row.stated_lateness or row.status for row in rows):
        sources, works = all_sources(record), all_submissions(record)
        names = {name for number in works for name in spellings(sources[number].name)}
        teams = {row.team for row in rows if row.team and spellings(row.team) & names}
        group_names = {name for team in teams for name in spellings(team)}
        uploaders = [
            (student.person, work)
            for work in works.values()
            for student in work.members
            if group_names.isdisjoint(student.person.names)
        ]
        found = match([row.person for row in rows], [person for person, _ in uploaders]).pairs
        teams |= {team for i in found if (team := rows[i].team) and not rows[i].is_from_worksheet}
        later = {i for i, j in found.items() if _is_later(rows[i], uploaders[j][1], sources)}
        taken = [
            replace(row, submitted=None, stated_lateness=None) if i in later else row
            for i, row in enumerate(rows)
            if i in found or row.team in teams
        ]
        enrol(record, [], {}, [taken], notes)
    return notes | sharing_notes(record, [])


def _is_later(row: RosterRow, work: Submission | None, sources: dict[int, Source]) -> bool:
    """Than an earlier sheet said, so that the row is about work which has not been graded."""
    return bool(work and not sources[work.id].has_time and time_after(row, work) > timedelta())


def _owners(
    listed: ClassSheet,
    roster: list[RosterRow],
    everyone: list[Standing],
    dropped: list[Student],
    sources: dict[int, Source],
) -> tuple[dict[int, Standing], Notes]:
    """Whose each row is, by its number, and lists of the matches that are missing or weak."""
    found = match([row.person for row in roster], [s.student.person for s in everyone])
    owners = {roster[i]: everyone[j] for i, j in sorted(found.pairs.items())}
    if not owners:
        raise FairlabError(
            f"No row of {listed.sheet.path} has the id, email or name of anyone who was graded. "
            "Is it this class's sheet?"
        )
    matched = set(found.pairs.values())
    unplaced = [standing for j, standing in enumerate(everyone) if j not in matched]
    zeros = [
        row
        for row, standing in owners.items()
        if standing.status == MISSING and not (standing.overrides or row.denies_upload)
    ]
    newer = [row for row in zeros if row.submitted]
    newer += [row for row, s in owners.items() if _is_later(row, s.submission, sources)]
    is_upload_unplaced = any(standing.submission for standing in unplaced)
    doubted = [row for row in zeros if is_upload_unplaced and not row.submitted]
    others = [row.person for row in roster if row not in owners]
    gone = match(others, [student.person for student in dropped]).pairs

    def pairs(positions: list[int]) -> list[str]:
        return [f"{roster[i].person.label} is {owners[roster[i]].student.label}" for i in positions]

    lists = {
        "NOT EXPORTED, since no row of the sheet matches them": _with_totals(unplaced),
        "Given no 0, since one of those uploads may be theirs. `fairlab drop` whoever has left the "
        "class, or type the right id or email beside the upload in the gradebook": [
            row.person.label for row in doubted
        ],
        "NOT EXPORTED, since the sheet shows a later hand-in than any that was graded. Grade a "
        "fresh download, with this sheet as --roster": [
            f"{row.person.label}: {time_text(row.submitted)}" for row in newer
        ],
        "Left as they are, since no upload matches these rows": [
            person.label for i, person in enumerate(others) if i not in gone
        ],
        "Left as they are, since they were dropped. `fairlab drop --undo` brings a student back": [
            others[i].label for i in sorted(gone)
        ],
        "Matched by name alone": pairs(found.by_name),
        "Matched by id, though the names differ": pairs(found.by_id),
    }
    sure = {row.person: owners[row] for row in owners.keys() - {*doubted, *newer}}
    # A student in two sections may have two rows.
    return {number: sure[who] for number, who in listed.people().items() if who in sure}, lists


def _fill(sheet: Sheet, column: int, owners: dict[int, Standing]) -> tuple[list[Standing], Notes]:
    """Those whose cells were filled, and lists of the others."""
    rows, decimal_sign = dict(sheet.body()), _decimal_sign(sheet)
    filled, failed, excused, worded, replaced = [], [], [], [], []
    for number, standing in owners.items():
        label, old, new = standing.student.label, rows[number][column], number_text(standing.total)
        if standing.total is None:
            failed.append(label)
        elif old.casefold() in _EXCUSED:
            excused.append(label)
        elif not is_ungraded(old) and not re.search(r"\d", old):
            worded.append(f"{label}: {old}, in place of {new}")
        else:
            if not is_ungraded(old) and read_number(old) != read_number(new):
                replaced.append(f"{label}: {old} -> {new}")
            sheet.set(number, column, new.replace(".", decimal_sign))
            filled.append(standing)
    return filled, {
        "NOT EXPORTED, since grading failed or did not finish": failed,
        "Left as excused": excused,
        "NOT EXPORTED, since their cell has text. Clear it to have it filled": worded,
        "The sheet had another grade": replaced,
    }


def _cautions(filled: list[Standing]) -> dict[str, list[str]]:
    lists = {
        "Handed in nothing": [s for s in filled if s.status == MISSING],
        "Handed in something that could not be graded": [
            s for s in filled if s.status == "refused"
        ],
        "Their last attempt has a fault, and an earlier one also has a notebook": [
            s for s in filled if EARLIER_WORK in s.concerns
        ],
        "No penalty, since their days late are unknown": [
            s for s in filled if s.lateness.days is None
        ],
        "Still flagged for a second look": [
            s for s in filled if any(answer.mark.flagged for answer in s.answers.values())
        ],
        "An override from before their latest upload still counts": [
            s for s in filled if s.earlier_overrides
        ],
        "Graded with earlier tests": [s for s in filled if s.has_earlier_tests],
    }
    return {title: _with_totals(found) for title, found in lists.items()}


def _maximum_notes(record: Record, maximum: float | None, filled: list[Standing]) -> list[str]:
    if maximum is None:
        return []
    above = _with_totals([standing for standing in filled if (standing.total or 0) > maximum])
    notes = titled({"Above the sheet's maximum, which an LMS may skip or cap": above})
    if maximum != record.outline.maximum:
        notes.append(
            f"The sheet's maximum is {maximum:g}, and the totals are out of "
            f"{record.outline.maximum:g}. Set that in the LMS before you import."
        )
    return notes


def _decimal_sign(sheet: Sheet) -> str:
    """That of the sheet's own numbers."""
    numbers = (re.fullmatch(r"\d+([.,])\d\d?", cell) for _, row in sheet.body() for cell in row)
    return "," if {found[1] for found in numbers if found} == {","} else "."


def _with_totals(found: list[Standing]) -> list[str]:
    return [f"{s.student.label}: {number_text(s.total) or 'no score'}" for s in found]
