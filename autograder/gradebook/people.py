"""Find the record's student for each person of a download or a roster, and let staff correct it."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from autograder.errors import FairlabError
from autograder.gradebook.checks import checked_text, storable
from autograder.gradebook.counting import timeline_of
from autograder.gradebook.database import Record, among
from autograder.gradebook.groups import share_with_groups
from autograder.gradebook.overrides import remove_placeholders
from autograder.gradebook.results import share_equal_answers
from autograder.gradebook.students import IDENTITY, Student, all_students, get_student
from autograder.lms.matching import Id, IdKind, Person, match, may_be_one_name

_WITH_A_STUDENT = ("overrides", "adjustments", "extensions", "staff_holds", "history")


def enrol(record: Record, people: Sequence[Person], from_roster: bool) -> list[int]:
    """Return each person's student, who is new if they match nobody for certain."""
    keys = _keys(people)
    known = dict(map(tuple, record.rows("SELECT person, student FROM known_people")))
    if not known.keys() >= set(keys):
        _match_new(record, dict(zip(keys, people, strict=True)), known, from_roster)
    numbers = [known[key] for key in keys]
    # Two rows of one roster, or with their own ids in one download, are two students.
    apart = {
        n for n, person in zip(numbers, people, strict=True) if from_roster or person.student_id
    }
    record.run(
        f"DELETE FROM possible_matches WHERE {among('student', apart)} AND {among('other', apart)}"
    )
    return numbers


def _match_new(
    record: Record, distinct: dict[str, Person], known: dict[str, int], from_roster: bool
) -> None:
    """Add to `known` the student of each person of `distinct` whose key it lacks."""
    students = {student.id: student for student in all_students(record, with_dropped=True)}
    numbers = list(students)
    found = match(list(distinct.values()), [student.person for student in students.values()])
    for position, (key, person) in enumerate(distinct.items()):
        if key in known:
            continue
        old = students[numbers[found.pairs[position]]] if position in found.pairs else None
        known[key] = old.id if old else record.put("students", name="")
        _describe(record, known[key], old, person, from_roster)
        record.put("known_people", person=key, student=known[key], from_roster=from_roster)
        for other in found.uncertain.get(position, ()):
            record.put("possible_matches", student=known[key], other=numbers[other])


def join_students(record: Record, source: int, target: int) -> int:
    """Say that the uploads of `source` are the work of `target`, and return the row that remains.

    The two rows become one, unless both are on a roster and `source` has uploads.
    """
    with record.transaction():
        old, new = get_student(record, source), get_student(record, target)
        if source == target:
            raise FairlabError(f"Both names stand for {old.label}.")
        if old.on_roster and not new.on_roster:
            return join_students(record, target, source)
        is_merged = not (old.on_roster and timeline_of(record, source).attempts)
        for table in ("known_people", "student_ids"):
            query = f"UPDATE OR IGNORE {table} SET student = ? WHERE student = ?"
            record.run(f"{query} AND (? OR NOT from_roster)", target, source, is_merged)
        query = "UPDATE OR REPLACE attempt_students SET student = ? WHERE student = ?"
        record.run(query, target, source)
        record.run("DELETE FROM possible_matches WHERE ? IN (student, other)", source)
        record.run("DELETE FROM possible_matches WHERE ? IN (student, other)", target)
        record.update("students", target, chosen_attempt=new.chosen_attempt or old.chosen_attempt)
        if is_merged:
            _merge(record, old, new)
        else:
            record.log(f"Their uploads are those of {new.label}.", source)
        record.log(f"Matched with {old.label}.", target)
        follow_enrolment(record)
    return target


def set_identity(record: Record, student: int, column: str, text: str) -> int:
    """Correct a name, an id or an email. Empty text brings back the download's or the roster's.

    An id or email that another student has gives them this student's uploads. Return the student
    who has the uploads afterwards.
    """
    if column not in IDENTITY:
        raise ValueError(column)
    text = checked_text(text, f"The {column}")
    with record.transaction():
        if text and column != "name" and (owner := _owner(record, text, student)):
            if owner.on_roster or get_student(record, student).on_roster:
                return join_students(record, student, owner.id)
            student = join_students(record, student, owner.id)
        record.update("students", student, **{f"typed_{column}": text})
        record.log(f"Set {column} to: {text}" if text else f"Cleared {column}.", student)
    return student


def follow_enrolment(record: Record) -> None:
    """Bring groups, marks and typed zeros into line, after uploads or groups have changed."""
    share_with_groups(record)
    share_equal_answers(record)
    remove_placeholders(record)


def _add_ids(record: Record, student: int, person: Person, from_roster: bool) -> None:
    """Remember each id and email of `person` as the student's."""
    ids = {*person.ids, Id(IdKind.EMAIL, person.email)}
    if all(each.value != person.student_id for each in ids):
        ids.add(Id(IdKind.UNSTATED, person.student_id))
    for kind, value in ids:
        if value:
            record.run(
                "INSERT INTO student_ids VALUES (?, ?, ?, ?) ON CONFLICT (student, kind, value) "
                "DO UPDATE SET from_roster = max(from_roster, excluded.from_roster)",
                *(student, kind, storable(value), from_roster),
            )


def _keys(people: Sequence[Person]) -> list[str]:
    """Return a text for each person that is the same when the same list comes again."""
    seen: Counter[str] = Counter()
    keys = []
    for person in people:
        key = json.dumps([person.name, person.student_id, person.email, sorted(person.ids)])
        seen[key] += 1
        # Nothing but their order tells apart namesakes who have no id.
        keys.append(key if person.kinds_by_id else f"{key} {seen[key]}")
    return keys


def _describe(
    record: Record, student: int, old: Student | None, person: Person, from_roster: bool
) -> None:
    """Store a person's details. A roster has the better name, and a download the id to show."""
    details = {"name": person.name, "student_id": person.student_id, "email": person.email}
    is_file_name = person.name.casefold().lstrip("0") in person.kinds_by_id
    if old is None:
        details["name"] = person.name or person.label
    elif from_roster and old.student_id and _has_uploaded(record, student):
        del details["student_id"]
    elif not from_roster and (old.on_roster or is_file_name):
        del details["name"]
    if details := {name: storable(text) for name, text in details.items() if text}:
        record.update("students", student, **details)
    # Canvas gives a group's upload the group's name, and one member's id.
    if old and person.ids_of(IdKind.CANVAS) and not may_be_one_name(old.person, person):
        record.update("students", student, may_stand_for_group=True)
    _add_ids(record, student, person, from_roster)


def _has_uploaded(record: Record, student: int) -> bool:
    return bool(record.rows("SELECT 1 FROM attempt_students WHERE student = ?", student))


def _owner(record: Record, text: str, apart_from: int) -> Student | None:
    """Return the other student who has this id or email, if there is exactly one."""
    wanted = Person("", text).kinds_by_id.keys()
    students = (each for each in all_students(record) if each.id != apart_from)
    owners = [each for each in students if wanted & each.person.kinds_by_id.keys()]
    return owners[0] if len(owners) == 1 else None


def _merge(record: Record, old: Student, new: Student) -> None:
    """Move all that staff gave to one row into the other, and remove the first."""
    for table in _WITH_A_STUDENT:
        query = f"UPDATE OR REPLACE {table} SET student = ? WHERE student = ?"
        record.run(query, new.id, old.id)
    record.run(
        "UPDATE sheet_rows SET own = json_patch("
        "coalesce((SELECT own FROM sheet_rows WHERE student = ?), '{}'), own) WHERE student = ?",
        *(old.id, new.id),
    )
    merged = replace(new, extra_days=max(old.extra_days, new.extra_days))
    columns = ("student_id", "email", "section", "extra_days", "group_name", "excused")
    columns_of_rosters = ("on_roster", "on_course_roster")
    values = {c: getattr(merged, c) or getattr(old, c) for c in (*columns, *columns_of_rosters)}
    record.update("students", new.id, **values)
    record.run("DELETE FROM students WHERE id = ?", old.id)
