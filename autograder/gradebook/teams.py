"""Who shares an upload because a roster puts them in a group."""

from collections import defaultdict

from autograder.gradebook.database import Record
from autograder.gradebook.sources import all_sources
from autograder.gradebook.students import Student, all_students, get_student, set_submission
from autograder.lms.entries import Listed, Notes
from autograder.lms.people import spellings

# The groups that only Moodle's worksheet gave. They may be sections, whose members work alone.
_OF_WORKSHEET = "worksheet_groups"


def is_named_after(name: str, team: str) -> bool:
    return bool(spellings(name) & spellings(team))


def possible_sections(record: Record) -> set[str]:
    return set(record.setting(_OF_WORKSHEET, []))


def take_teams(record: Record, listed: Listed) -> None:
    """A worksheet's group does not replace one from a roster of groups."""
    of_worksheet = possible_sections(record)
    of_rosters = {student.team for student in all_students(record)} - of_worksheet - {""}
    for number, row in listed:
        if row.team is None:
            continue
        if not row.is_from_worksheet:
            of_rosters |= {row.team} - {""}
        elif get_student(record, number).team in of_rosters:
            continue
        of_worksheet.add(row.team)
        record.run("UPDATE students SET team = ? WHERE id = ?", row.team, number)
    record.set(_OF_WORKSHEET, sorted(of_worksheet - of_rosters))


def leave_teams(record: Record, before: list[Student]) -> None:
    """Whoever had an upload only through a group loses it on leaving that group."""
    old_teams = {student.id: student.team for student in before}
    students, sources = all_students(record), all_sources(record)
    named = _named_uploads(record, students)
    for submission, group in _groups(record, students).items():
        uploaders = sources[submission].uploaders
        teams = {team for team, number in named.items() if number == submission}
        if not teams:
            teams = {student.team for student in group if student.id in uploaders}
        elif all(student.team for student in group):
            uploaders = []  # Canvas's id is that of any one member
        if not teams or all(old_teams.get(s.id, "") in ("", s.team) for s in group):
            continue
        for student in group:
            is_member = student.team in teams - {""} or student.id in uploaders
            if old_teams.get(student.id) and not is_member:
                set_submission(record, student.id, None)
                record.run("UPDATE students SET feedback_path = '' WHERE id = ?", student.id)
                record.log(f"No longer a member of {student.upload}.", student.id)


def join_teams(record: Record, only_by_name: bool = False) -> None:
    """Whoever handed in nothing shares the upload with their group's name, or else its only one."""
    students = all_students(record)
    waiting = [student for student in students if student.team and not student.submission]
    if not waiting:
        return
    digests = {row["id"]: row["digest"] for row in record.rows("SELECT * FROM submissions")}
    of_mates: dict[str, dict[str, int]] = defaultdict(dict)  # the same files count once
    for submission, group in sorted(_groups(record, students).items()):
        for student in group:
            of_mates[student.team].setdefault(digests[submission], submission)
    sections, sources = possible_sections(record), all_sources(record)
    uploads = {
        team: min(found.values())
        for team, found in of_mates.items()
        if len(found) == 1 and team not in sections and not only_by_name
    }
    uploads |= _named_uploads(record, students)
    for student in waiting:
        if number := uploads.get(student.team):
            set_submission(record, student.id, number)
            query = "UPDATE students SET feedback_path = ? WHERE id = ?"
            record.run(query, sources[number].feedback_path, student.id)
            record.log("Shares their group's upload.", student.id, number)


def team_notes(record: Record, before: list[Student]) -> Notes:
    now = {student.id: student for student in all_students(record)}
    sources = all_sources(record)
    moved, kept = [], []
    for old in before:
        new = now.get(old.id)
        if new is None or not (old.submission and old.team):
            continue
        is_own = new.submission is not None and new.id in sources[new.submission].uploaders
        if new.submission != old.submission and not is_own:
            moved.append(f"{new.label}: {old.upload} -> {new.upload or 'none'}")
        elif new.submission == old.submission and new.team != old.team:
            kept.append(f"{new.label}: {new.upload}")
    return sharing_notes(record, before) | {
        "Their group has changed, and with it their upload": moved,
        "Their group has changed, but they keep their upload": kept,
    }


def sharing_notes(record: Record, before: list[Student]) -> Notes:
    """Each upload that a roster has given to someone who did not have it `before`."""
    had = {(student.id, student.submission) for student in before}
    sources = all_sources(record)
    lines = [
        f"{group[0].upload}: {'; '.join(student.label for student in group)}"
        for number, group in _groups(record, all_students(record)).items()
        if any(
            s.team and s.id not in sources[number].uploaders and (s.id, number) not in had
            for s in group
        )
    ]
    return {"Uploads that count for a whole group, by the roster": lines}


def _groups(record: Record, students: list[Student]) -> dict[int, list[Student]]:
    """By submission, without those whose members the download lists."""
    listed = {row["id"] for row in record.rows("SELECT id FROM submissions WHERE lists_everyone")}
    groups = defaultdict(list)
    for student in students:
        if student.submission and student.submission not in listed:
            groups[student.submission].append(student)
    return groups


def _named_uploads(record: Record, students: list[Student]) -> dict[str, int]:
    """By group, the latest submission that bears its name."""
    teams = {spelling: s.team for s in students if s.team for spelling in spellings(s.team)}
    sources = all_sources(record)
    query = "SELECT id FROM submissions WHERE NOT lists_everyone ORDER BY id"
    return {
        teams[spelling]: number
        for (number,) in (record.rows(query) if teams else ())
        for spelling in spellings(sources[number].name) & teams.keys()
    }
