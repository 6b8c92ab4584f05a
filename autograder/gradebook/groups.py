"""Share uploads within the groups that a roster states.

An upload that bears a group's name is all its members' work. Otherwise, members who handed in
nothing share the group's only upload.
"""

from collections import defaultdict
from collections.abc import Iterable

from autograder.gradebook.attempts import Attempt, all_attempts, students_of
from autograder.gradebook.database import Record, among
from autograder.gradebook.students import Student, all_students
from autograder.lms.matching import Person, match


def roster_groups(record: Record) -> dict[str, list[Student]]:
    """Return the members of each group, by its name."""
    numbers = [row[0] for row in record.rows("SELECT id FROM students WHERE group_name != ''")]
    groups = defaultdict(list)
    for student in all_students(record, with_dropped=True, only=numbers):
        groups[student.group_name].append(student)
    return dict(groups)


def groups_named(names: Iterable[str], groups: Iterable[str]) -> dict[str, str]:
    """Return the group that each of `names` stands for, where it stands for one."""
    groups = list(groups)
    names = sorted(set(names)) if groups else []
    found = match([Person(name) for name in names], [Person(group) for group in groups])
    named = {names[i]: groups[j] for i, j in found.pairs.items()}
    # Two downloads may spell one group's name in two ways.
    return named | {names[i]: groups[js[0]] for i, js in found.uncertain.items() if len(js) == 1}


def share_with_groups(record: Record) -> None:
    """Give each member their group's uploads, and take back those of a group that they left."""
    record.run(
        "DELETE FROM attempt_students WHERE through_group != '' AND through_group != "
        "(SELECT group_name FROM students WHERE id = student)"
    )
    groups = roster_groups(record)
    if not groups:
        return
    attempts = [each for each in all_attempts(record).values() if not each.lists_everyone]
    named = groups_named((attempt.name for attempt in attempts), groups)
    for attempt in attempts:
        if group := named.get(attempt.name):
            _give_to_group(record, attempt.id, group, groups[group])
        else:  # it was the group's only as long as whoever handed it in was a member
            record.run(
                "DELETE FROM attempt_students WHERE attempt = ? AND through_group != '' AND "
                "through_group NOT IN (SELECT group_name FROM attempt_students JOIN students "
                "ON student = id WHERE attempt = ? AND through_group = '')",
                *(attempt.id, attempt.id),
            )
    owners, theirs = students_of(record), defaultdict(list)
    for attempt in sorted(all_attempts(record).values(), key=lambda each: each.seen):
        for student in owners[attempt.id]:
            theirs[student].append(attempt)
    for group, members in groups.items():
        if not any(member.group_may_be_section for member in members):
            _share_only_upload(record, group, {m.id: theirs[m.id] for m in members})


def add_student(record: Record, attempt: int, student: int, through_group: str = "") -> None:
    """Make an attempt one of a student's, unless it is already."""
    query = "INSERT OR IGNORE INTO attempt_students (attempt, student, through_group)"
    record.run(f"{query} VALUES (?, ?, ?)", attempt, student, through_group)


def _give_to_group(record: Record, attempt: int, group: str, members: list[Student]) -> None:
    """Before a roster had the groups, the group's name passed for a student's. That row goes."""
    numbers = [member.id for member in members]
    place = f"FROM attempt_students WHERE attempt = ? AND NOT {among('student', numbers)}"
    for (stand_in,) in record.rows(f"SELECT student {place}", attempt):
        if record.rows("SELECT 1 FROM students WHERE id = ? AND NOT on_roster", stand_in):
            record.update("students", stand_in, dropped=True, student_id="")
            for table in ("student_ids", "known_people", "attempt_students"):
                record.run(f"DELETE FROM {table} WHERE student = ?", stand_in)
    query = "UPDATE attempt_students SET through_group = ? WHERE attempt = ?"
    record.run(f"{query} AND through_group = '' AND {among('student', numbers)}", group, attempt)
    for number in numbers:
        add_student(record, attempt, number, group)


def _share_only_upload(record: Record, group: str, theirs: dict[int, list[Attempt]]) -> None:
    uploaded = [each for each in theirs.values() if each and not each[-1].lists_everyone]
    if len({each[-1].digest for each in uploaded}) == 1:
        for student in (student for student, attempts in theirs.items() if not attempts):
            for attempt in uploaded[0]:
                add_student(record, attempt.id, student, group)
