"""Bringing a download's people and uploads, and a roster, into the record."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from autograder.classroom.messages import tell, titled
from autograder.gradebook.checks import storable
from autograder.gradebook.database import Record
from autograder.gradebook.hand_ins import take_statuses, take_times
from autograder.gradebook.overrides import drop_placeholders
from autograder.gradebook.replaced import bring_back, put_aside
from autograder.gradebook.sources import Source, all_sources, store_sources
from autograder.gradebook.students import (
    Student,
    all_students,
    get_student,
    members,
    set_submission,
)
from autograder.gradebook.submissions import NOT_GRADED
from autograder.gradebook.teams import (
    is_named_after,
    join_teams,
    leave_teams,
    take_teams,
    team_notes,
)
from autograder.lms.entries import Entry, Listed, Notes, RosterRow
from autograder.lms.people import Person, match, spellings

_COPIED_TABLES = {
    "scores": "question, upload, code, earned, before, regrade, held, out_of",
    "credits": "question, code, points, comment, who, out_of",
    "answers": "question, upload, digest, version, blank, doubted",
    "marks": "question, digest, marked, items, adjustment, comment, flagged, who, at, typed",
}
_BY_ID = (
    "Matched by id, though the names differ. If one is a group's name, the other members need a "
    "roster with the groups"
)


def enrol(
    record: Record,
    entries: Sequence[Entry],
    digests: Mapping[str, str],
    rosters: Sequence[Sequence[RosterRow]] = (),
    notes: Notes | None = None,
) -> dict[str, int]:
    """Returns each entry's submission, by key. Students who are in neither list stay as they are.

    An upload with a new digest has no score until its result is stored. What staff should know is
    added to `notes`, or else printed.
    """
    found: Notes = defaultdict(list)
    with record.transaction():
        before = all_students(record)
        listed = [pair for roster in rosters for pair in _enrol_roster(record, roster, found)]
        if listed:
            take_teams(record, listed)
            leave_teams(record, before)
            join_teams(record, only_by_name=True)  # so that a group's new upload keeps its marks
        submissions = _enrol_uploads(record, entries, digests, found)
        if listed or any(student.team for student in before):
            join_teams(record)
            found |= team_notes(record, before)
        found |= take_times(record, listed) | take_statuses(record, listed)
        found["Zeros that were typed before their upload came no longer count"] = drop_placeholders(
            record
        )
    if notes is None:
        tell(titled(found, None))
    else:
        notes |= found
    return submissions


def _enrol_roster(record: Record, roster: Sequence[RosterRow], notes: Notes) -> Listed:
    _drop_stand_ins(record, roster)
    known = all_students(record, with_dropped=True)
    found = match([row.person for row in roster], [student.person for student in known])
    notes[_BY_ID] += [
        f"{known[found.pairs[i]].label} is {roster[i].person.label}" for i in found.by_id
    ]
    listed = []
    for index, row in enumerate(roster):
        old = known[found.pairs[index]] if index in found.pairs else None
        student_id = old and old.submission and old.student_id  # the download's id stays
        person = replace(row.person, student_id=student_id or row.person.student_id)
        number = _save(record, old, person, row.person.all_ids)
        record.run("UPDATE students SET roster_id = ? WHERE id = ?", row.person.student_id, number)
        listed.append((number, row))
    return listed


def _drop_stand_ins(record: Record, roster: Sequence[RosterRow]) -> None:
    """An upload may be named after a group. With no roster, that passed for a student."""
    teams = defaultdict(list)
    for row in roster:
        for spelling in spellings(row.team or ""):
            teams[spelling].append(row.person)
    for student in all_students(record):
        mates = teams.get(min(student.person.names, default=""))
        if mates and student.roster_id is None and not match(mates, [student.person]).pairs:
            record.run(
                "UPDATE students SET dropped = 1, submission = NULL, student_id = '', "
                "aliases = '[]' WHERE id = ?",
                student.id,
            )


def _enrol_uploads(
    record: Record, entries: Sequence[Entry], digests: Mapping[str, str], notes: Notes
) -> dict[str, int]:
    if not entries:
        return {}
    groups = _enrol_uploaders(record, entries, notes)
    sources, submissions = all_sources(record), {}
    # A submission that has an entry's key waits for that entry, with its marks.
    keys = {entry.key for entry in entries}
    holders = {s.submission: s.upload for group in groups for s in group if s.upload in keys}
    for entry, group in zip(entries, groups, strict=True):
        earlier = [s.submission for s in group if s.submission]
        earlier.sort(key=lambda number: holders.get(number) != entry.key)
        free = [number for number in earlier if holders.get(number, entry.key) == entry.key]
        submission = _submission_for(record, entry, group, free, earlier)
        holders[submission] = entry.key
        for student in group:
            if set_submission(record, student.id, submission):
                record.log(f"Moved to {storable(entry.key)}, whose points now count.", student.id)
            record.run(
                "UPDATE students SET feedback_path = coalesce(nullif(?, ''), feedback_path) "
                "WHERE id = ?",
                *(storable(entry.feedback_path), student.id),
            )
        _describe(record, submission, entry, digests[entry.key], is_first=not earlier)
        sources[submission] = Source(
            name=entry.people[0].name,
            uploaders=[s.id for s in group if not is_named_after(entry.people[0].name, s.team)],
            has_time=entry.submitted is not None,
            feedback_path=storable(entry.feedback_path),
        )
        submissions[entry.key] = submission
    store_sources(record, sources)
    return submissions


def _enrol_uploaders(record: Record, entries: Sequence[Entry], notes: Notes) -> list[list[Student]]:
    """The students behind each entry."""
    known = all_students(record, with_dropped=True)
    teams = defaultdict(list)
    for student in known:
        for spelling in spellings(student.team):
            teams[spelling].append(student)
    groups: list[list[Student]] = []
    people: list[tuple[int, Person]] = []
    for index, entry in enumerate(entries):
        spelling = min(entry.people[0].names, default="")
        groups.append([] if entry.lists_everyone else list(teams.get(spelling, ())))
        if not groups[index]:
            people += [(index, replace(person, upload=entry.key)) for person in entry.people]
    # It is the roster's ids that may be of another kind than the download's.
    candidates = [
        replace(s.person, student_id=s.roster_id or "", aliases=tuple(s.person.all_ids))
        for s in known
    ]
    # One download gives a student the same ids each time, so a namesake with others is new.
    uploaders = {j for j, student in enumerate(known) if student.submission and student.aliases}
    found = match([person for _, person in people], candidates, ids_only=uploaders)
    notes[_BY_ID] += [f"{people[i][1].label} is {known[found.pairs[i]].label}" for i in found.by_id]
    for position, (index, person) in enumerate(people):
        old = known[found.pairs[position]] if position in found.pairs else None
        # A roster's name is the better one, and a file's name is the worse.
        is_kept = old and (old.roster_id is not None or person.name in person.aliases)
        name = old.name if old and is_kept else person.name
        number = _save(record, old, replace(person, name=name), person.all_ids)
        groups[index].append(get_student(record, number))
    return groups


def _save(record: Record, old: Student | None, person: Person, ids: frozenset[str]) -> int:
    name = person.name or ("" if old else person.label)
    details = [storable(text) for text in (name, person.student_id, person.email)]
    aliases = json.dumps(sorted(ids.union(old.aliases if old else ())))
    if old is None:
        query = "INSERT INTO students (name, student_id, email, aliases) VALUES (?, ?, ?, ?)"
        return record.run(query, *details, aliases)
    record.run(
        "UPDATE students SET name = coalesce(nullif(?, ''), name), "
        "student_id = coalesce(nullif(?, ''), student_id), "
        "email = coalesce(nullif(?, ''), email), aliases = ? WHERE id = ?",
        *(*details, aliases, old.id),
    )
    return old.id


def _submission_for(
    record: Record, entry: Entry, group: list[Student], free: list[int], earlier: list[int]
) -> int:
    """An earlier submission that is free, or where a group has split, a copy with its marks."""
    numbers = {student.id for student in group}
    for submission in free:
        others = [member for member in members(record, submission) if member.id not in numbers]
        if not (others and entry.lists_everyone):
            return submission
        if others[0].upload == entry.key:  # they were taken off this very upload
            for member in others:
                set_submission(record, member.id, None)
                record.log(f"No longer a member of {entry.key}.", member.id)
            return submission
    new = record.put("submissions", key="", digest="", status="grader_error")
    for table, columns in _COPIED_TABLES.items() if earlier else ():
        query = f"INSERT INTO {table} SELECT ?, {columns} FROM {table} WHERE submission = ?"
        record.run(query, new, earlier[0])
    return new


def _describe(record: Record, submission: int, entry: Entry, digest: str, is_first: bool) -> None:
    (old,) = record.rows("SELECT * FROM submissions WHERE id = ?", submission)
    row = dict(old) | {
        "key": storable(entry.key),
        "lists_everyone": entry.lists_everyone,
        "tagged_late": entry.tagged_late,
        "export_status": storable(entry.export_status),
        "download_concerns": json.dumps(entry.concerns),
    }
    times = {"submitted": _text(entry.submitted), "seconds_late": _seconds(entry.stated_lateness)}
    if old["digest"] != digest or not old["key"]:
        row |= {"digest": digest, "status": "grader_error", "concerns": json.dumps([NOT_GRADED])}
        which = "First" if is_first and not old["key"] else "A new"
        record.log(f"{which} upload: {row['key']}", None, submission)
        if old["digest"]:
            put_aside(record, submission)
        row |= bring_back(record, submission, digest, times)
    elif times["submitted"] not in (None, old["submitted"]) or times["seconds_late"] is not None:
        row |= times  # or else what a roster said of this upload stands
    assignments = ", ".join(f"{name} = ?" for name in row)
    record.run(f"UPDATE submissions SET {assignments} WHERE id = ?", *row.values(), submission)
    for attempt in entry.other_attempts:
        record.run(
            "INSERT OR IGNORE INTO attempts VALUES (?, ?, ?, ?)",
            *(submission, storable(attempt.label), _text(attempt.submitted), attempt.score),
        )


def _text(time: datetime | None) -> str | None:
    return time.isoformat() if time else None


def _seconds(time: timedelta | None) -> float | None:
    return None if time is None else time.total_seconds()
