"""Filling the final totals into an LMS's grade sheet. It changes nothing in the record."""

import re
import shlex
from collections import defaultdict
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from autograder.errors import FairlabError
from autograder.gradebook.database import Record
from autograder.gradebook.late import late_policy
from autograder.gradebook.people import enrol
from autograder.gradebook.rosters import News, roster_news
from autograder.gradebook.students import all_students
from autograder.gradebook.totals import StudentGrade, grades
from autograder.lms.grade_sheet import filled, grade_column, is_ungraded
from autograder.lms.matching import Person
from autograder.lms.roster import StudentSheet
from autograder.lms.sheet import Sheet, number_text, read_number


class RemarkKind(Enum):
    NO_ROW = auto()  # detail: the total that was not exported
    UNKNOWN_STUDENT = auto()
    DROPPED = auto()
    CELL_HAS_TEXT = auto()  # such as EX; detail: the text
    REPLACED = auto()  # detail: the old grade and the new
    ABOVE_MAXIMUM = auto()  # detail: the total
    MATCHED_BY_NAME = auto()  # detail: the student


@dataclass(frozen=True)
class Export:
    sheet: Sheet  # to import
    heading: str  # of the column that was filled
    scale: float  # each total was multiplied by this
    exported: list[StudentGrade]
    held: list[StudentGrade]
    remarks: dict[RemarkKind, list[tuple[str, str]]]  # each is a person's label, and a detail


class Unmarked(FairlabError):
    """Some totals still lack the marks of required written answers."""

    def __init__(self, waiting: list[StudentGrade]) -> None:
        super().__init__(f"Required written answers are still unmarked ({len(waiting)}):")
        self.waiting = waiting


class SheetHasNews(FairlabError):
    """The sheet shows hand-ins, groups or extensions that the totals do not allow for."""

    def __init__(self, path: Path, news: list[News]) -> None:
        super().__init__(f"{path} shows what the class record lacks:")
        self.path = path
        self.news = news


def require_marks(everyone: list[StudentGrade]) -> None:
    """Raise `Unmarked` if a total that is not held still lacks a required mark."""
    if waiting := [grade for grade in everyone if grade.unmarked and not grade.holds]:
        raise Unmarked(waiting)


def export_totals(
    record: Record,
    source: Path,
    *,
    column: str | None = None,
    add_column: bool = False,
    unmarked_as_zero: bool = False,
    scale: bool = False,
) -> Export:
    """Return the sheet at `source` with this unit's final totals, and no other row or grade."""
    listed = StudentSheet(source, record.outline.unit, record.outline.title)
    index = grade_column(listed, column, add_column)
    roster = listed.roster(late_policy(record).costs_points, index)
    everyone = {grade.student.id: grade for grade in grades(record)}
    people = [row.person for row in roster.rows]
    with record.trial():  # matches as --roster would, with all that staff have settled
        numbers = dict(zip(people, enrol(record, people, from_roster=True), strict=True))
    if everyone.keys().isdisjoint(numbers.values()):
        raise FairlabError(
            f"No row of {source} has the id, email or name of just one student of the class. Is "
            f"it this class's sheet? If so, see who is who with: {roster_command(record, source)}"
        )
    if roster.describes_work and (news := roster_news(record, roster)):
        raise SheetHasNews(source, news)
    factor = _scale_factor(record, source, roster.maximum, scale)
    if factor != 1:
        _require_one_maximum(record, list(everyone.values()))
    if not unmarked_as_zero:
        require_marks(list(everyone.values()))

    dropped = {each.id for each in all_students(record, with_dropped=True) if each.dropped}
    remarks, exported = defaultdict(list), {}
    cells: dict[int, float | str] = {}
    for number, person in listed.people.items():
        grade, old = everyone.get(numbers[person]), listed.rows[number][index]
        if grade is None:
            kind = RemarkKind.DROPPED if numbers[person] in dropped else RemarkKind.UNKNOWN_STUDENT
            remarks[kind].append((person.label, ""))
        elif grade.total is None:
            continue
        elif not is_ungraded(old) and not re.search(r"\d", old):
            remarks[RemarkKind.CELL_HAS_TEXT].append((person.label, old))
            cells[number] = old
        else:
            cells[number] = total = round(grade.total * factor, 2)
            exported[grade.student.id] = grade
            for kind, detail in _remarks(person, grade, old, total, roster.maximum).items():
                remarks[kind].append((person.label, detail))
    placed = set(numbers.values())
    for grade in everyone.values():
        if grade.total is not None and grade.student.id not in placed:
            remarks[RemarkKind.NO_ROW].append((grade.student.label, number_text(grade.total)))
    held = [grade for grade in everyone.values() if grade.holds]
    heading = listed.sheet.header[index]
    return Export(
        filled(listed, index, cells), heading, factor, [*exported.values()], held, remarks
    )


def roster_command(record: Record, sheet: Path) -> str:
    """Return the command that takes a sheet's students, hand-ins, groups and extensions."""
    return shlex.join(["fairlab", "gradebook", str(record.folder), "--roster", str(sheet)])


def _scale_factor(record: Record, source: Path, maximum: float | None, scale: bool) -> float:
    ours = record.outline.maximum
    if maximum == ours or (maximum is None and not scale):
        return 1
    if maximum is None:
        raise FairlabError(f"{source} does not state the column's maximum, which --scale needs.")
    if scale and maximum and ours:
        return maximum / ours
    raise FairlabError(
        f"The column in {source} is out of {maximum:g}, and the totals are out of {ours:g}. Set "
        "that maximum in the LMS and download the sheet again, or give --scale to scale the totals "
        "to a maximum above 0."
    )


def _require_one_maximum(record: Record, everyone: list[StudentGrade]) -> None:
    """Stop if a total was kept from another maximum, since no one factor would scale it right."""
    ours = record.outline.maximum
    kept = {old.maximum for grade in everyone if grade.kept for old in grade.kept_outlines}
    if others := kept - {ours}:
        raise FairlabError(
            f"--never-lower kept totals that are out of {max(others):g}, and the others are out of "
            f"{ours:g}, so --scale cannot be used. Set the maximum to {ours:g} in the LMS, or give "
            "the unit points that add up to the LMS's maximum."
        )


def _remarks(
    person: Person, grade: StudentGrade, old: str, total: float, maximum: float | None
) -> dict[RemarkKind, str]:
    """Return what staff should know of a cell that was filled."""
    found, student = {}, grade.student.person
    if not is_ungraded(old) and read_number(old) != total:
        found[RemarkKind.REPLACED] = f"{old} -> {number_text(total)}"
    if maximum is not None and total > maximum:
        found[RemarkKind.ABOVE_MAXIMUM] = number_text(total)
    if person.kinds_by_id.keys().isdisjoint(student.kinds_by_id) and person.label != student.label:
        found[RemarkKind.MATCHED_BY_NAME] = student.label
    return found
