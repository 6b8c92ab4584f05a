"""Spend each student's slip days over the units of a term, in the order of their due times.

An unknown lateness in one unit holds that student's later late totals too, since it leaves their
remaining days unknown.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.errors import FairlabError
from autograder.gradebook.counting import SlipDays, Timeline, timelines
from autograder.gradebook.database import Record
from autograder.gradebook.late import late_policy
from autograder.gradebook.students import Student, plain
from autograder.gradebook.totals import StudentGrade
from autograder.gradebook.wording import hold_reason
from autograder.lms.matching import IdKind, Person, match
from autograder.lms.sheet import Sheet, as_text, number_text


@dataclass
class TermStudent:
    """One student across the units. Each record has a row of its own for them."""

    person: Person
    section: str = ""
    rows: dict[str, int] = field(default_factory=dict)  # their number in each unit's record
    spent: dict[str, int] = field(default_factory=dict)  # slip days, by unit


def in_due_order(records: Sequence[Record]) -> list[Record]:
    """Return the records in the order of their due times. Those with none come last."""
    units = [record.outline.unit for record in records]
    for unit in units:
        if units.count(unit) > 1:
            raise FairlabError(f"Two of the folders hold {unit}. Give each unit once.")

    def place(record: Record) -> tuple[float, str]:
        due = late_policy(record).due
        return due.timestamp() if due else float("inf"), record.outline.unit

    return sorted(records, key=place)


def spend_slip_days(records: Sequence[Record]) -> list[TermStudent]:
    """Work out everyone's slip days anew, and store them in `records`, which are in due order."""
    everyone: list[TermStudent] = []
    waits_for: dict[int, str] = {}  # by place in `everyone`
    for record in records:
        unit = record.outline.unit
        with record.transaction():
            record.run("DELETE FROM slip_days")
            present = timelines(record)
            places, doubts = _find(everyone, [timeline.student for timeline in present])
            waits_for |= doubts
            for timeline, place in zip(present, places, strict=True):
                student = everyone[place]
                available = timeline.policy.slip_days - sum(student.spent.values())
                slip = SlipDays(available, timeline.days_at_stake, waits_for.get(place, ""))
                record.put("slip_days", student=timeline.student.id, **vars(slip))
                student.rows[unit] = timeline.student.id
                student.spent[unit] = replace(timeline, slip=slip).slip_days
                if _is_lateness_unknown(timeline):
                    waits_for.setdefault(place, unit)
    return everyone


def term_sheet(
    path: Path, students: list[TermStudent], by_unit: dict[str, list[StudentGrade]], slip_days: int
) -> Sheet:
    """Return a row for each student, with each unit's total. One that is held is blank."""
    grades = {(unit, each.student.id): each for unit in by_unit for each in by_unit[unit]}
    columns = ["name", "student_id", "email", "section"]
    for unit in by_unit:
        columns += [unit, f"{unit} slip days"] if slip_days else [unit]
    columns += ["slip days left", "held", "unmarked"] if slip_days else ["held", "unmarked"]
    rows = []
    for student in sorted(students, key=lambda each: plain(each.person.name)):
        person, own = student.person, {u: grades[u, number] for u, number in student.rows.items()}
        texts = {
            "name": person.name,
            "student_id": person.student_id,
            "email": person.email,
            "section": student.section,
            "held": " ".join(f"{u}: {hold_reason(hold)}" for u in own for hold in own[u].holds),
            "unmarked": ", ".join(unit for unit, grade in own.items() if grade.unmarked),
        }
        numbers = {unit: grade.total for unit, grade in own.items()}
        numbers |= {f"{unit} slip days": days for unit, days in student.spent.items()}
        numbers["slip days left"] = slip_days - sum(student.spent.values())
        cells = {name: as_text(text) for name, text in texts.items()}
        rows.append(cells | {name: number_text(number) for name, number in numbers.items()})
    return Sheet.of(path, columns, rows)


def _is_lateness_unknown(timeline: Timeline) -> bool:
    student = timeline.student
    lacks_work = (
        timeline.lacking or student.awaited_time or (student.handed_in and not timeline.attempt)
    )
    return timeline.uses_slip_days and (timeline.days_at_stake is None or bool(lacks_work))


def _find(everyone: list[TermStudent], students: list[Student]) -> tuple[list[int], dict[int, str]]:
    """Return each student's place in `everyone`, to which those who match nobody are added.

    Also return, by place, an earlier unit in which an added student may have spent slip days.
    """
    people = [_across_units(student.person) for student in students]
    found = match(people, [each.person for each in everyone])
    pairs, places, doubts = found.pairs, [], {}
    for position, (student, person) in enumerate(zip(students, people, strict=True)):
        if position not in pairs:
            everyone.append(TermStudent(person))
        places.append(pairs.get(position, len(everyone) - 1))
        for other in found.uncertain.get(position, ()):
            if units := [unit for unit, days in everyone[other].spent.items() if days]:
                doubts[places[-1]] = units[0]
        known = everyone[places[-1]]
        known.person = replace(
            known.person,
            email=known.person.email or person.email,
            ids=known.person.ids | person.ids,
        )
        known.section = student.section or known.section
    return places, doubts


def _across_units(person: Person) -> Person:
    """Return a person without Moodle's number, which is another's in the next assignment."""
    numbers = {each.value for each in person.ids if each.kind is IdKind.MOODLE}
    ids = frozenset(each for each in person.ids if each.value not in numbers)
    if person.student_id not in numbers:
        return replace(person, ids=ids)
    others = sorted(each.value for each in ids if each.kind is IdKind.INSTITUTION)
    return replace(person, student_id=others[0] if others else "", ids=ids)
