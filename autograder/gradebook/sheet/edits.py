"""Finding what was typed in gradebook.csv and is not yet in the record. It changes nothing.

A cell is an edit if it differs both from what its row's key says it showed and from the record.

A row with no key goes by its name, id or email. Deleting a row or one of fairlab's columns changes
nothing. The TA's own go only if they are deleted from the whole, current sheet.
"""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property

from autograder.gradebook.counting import EXCUSED
from autograder.gradebook.database import Record
from autograder.gradebook.overrides import SUMS, Override, target_of
from autograder.gradebook.sheet.cells import is_same, plain_form
from autograder.gradebook.sheet.keys import OWN, UPLOAD, RowKey, circumstances, upload_of
from autograder.gradebook.sheet.rows import TypedRow, read_rows
from autograder.gradebook.sheet.store import OwnCells, filled_cells, own_cells, remembered_rows
from autograder.gradebook.sheet.view import FILE, our_columns, question_columns, row_of
from autograder.gradebook.students import IDENTITY, all_students
from autograder.gradebook.totals import StudentGrade, grades
from autograder.lms.matching import match
from autograder.lms.sheet import Row, read_number
from autograder.lms.times import read_duration, read_time

# These only describe a row. Text that is typed there moves to a column of the TA's own.
NOTE_COLUMNS = {
    c: f"{c} note" for c in ("group_members", "export_status", "status", "upload", "held")
}
WORKED_OUT = ("kept", "late_penalty", "adjustments", "unmarked")


@dataclass(frozen=True)
class Edit:
    """Text that was typed in one of fairlab's columns."""

    row: TypedRow
    key: RowKey | None
    grade: StudentGrade  # before any edit is taken
    column: str
    old: str  # what the record has in that cell

    @property
    def text(self) -> str:
        return self.row.cells[self.column]

    @property
    def points(self) -> float | None:
        number = read_number(self.text)
        return None if number is None else round(number, 2)

    @property
    def question(self) -> str | None:
        return question_columns(self.grade.outline).get(self.column)

    @property
    def target(self) -> str:
        """The name under which its cell is overridden."""
        return target_of(self.question) if self.question else self.column

    @property
    def override(self) -> Override | None:
        return self.grade.overrides.get(self.target)

    @property
    def time(self) -> datetime | timedelta | str | None:
        """The time or lateness that it gives. None if it is cleared, or cannot be read."""
        if self.column == "lateness":
            return EXCUSED if self.text.casefold() == EXCUSED else read_duration(self.text)
        try:
            return read_time(self.text)
        except ValueError:
            return None


@dataclass
class SheetEdits:
    """All that differs between gradebook.csv and the record."""

    stored: OwnCells
    own: OwnCells  # as the sheet would leave them
    cells: list[Edit] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.cells or self.problems or self.own != self.stored)


def find_edits(record: Record) -> SheetEdits:
    """Return the edits in the class folder's sheet. Raises FairlabError if it cannot be read."""
    return _Comparison(record).edits()


def outdated_points(record: Record) -> list[Edit]:
    """Return the cells that show points which staff have changed since the sheet was written.

    They are no edits. But one that was typed back, in a sheet that stayed open, looks the same.
    """
    return list(_Comparison(record).outdated_points())


class _Comparison:
    """Compares the sheet with the record, whose grades it loads only if some cell has changed."""

    def __init__(self, record: Record) -> None:
        self.record = record
        self.ours = our_columns(record.outline)
        self.columns, self.rows = read_rows(record.folder / FILE, self.ours)
        stored = own_cells(record)
        self.found = SheetEdits(stored, deepcopy(stored))
        self.circumstances = circumstances(record.outline, stored)

    @cached_property
    def grades(self) -> dict[int, StudentGrade]:
        return {grade.student.id: grade for grade in grades(self.record, with_dropped=True)}

    def edits(self) -> SheetEdits:
        keys = {row.number: key for row in self.rows if (key := self._key(row))}
        stored_rows = self.found.stored.rows
        changed = [
            row
            for row in self.rows
            if self._typed_columns(row, keys.get(row.number))
            and (row.number in keys or filled_cells(row.cells) not in stored_rows)
        ]
        owners = self._owners(changed, keys) if changed else {}
        for row in changed:
            if row.number in owners:
                self._compare(row, keys.get(row.number), self.grades[owners[row.number]])
            elif row.number in keys:
                self.found.problems.append(f"{row}: its key is that of nobody in this class.")
        self.found.problems += self._copied_rows(keys)
        own_rows = [row for row in self.rows if row.number not in keys.keys() | owners.keys()]
        self._keep_own(keys, [cells for row in own_rows if (cells := filled_cells(row.cells))])
        return self.found

    def outdated_points(self) -> Iterator[Edit]:
        columns = [*question_columns(self.record.outline), *SUMS]
        for row in self.rows:
            key = self._key(row)
            if key is None or key.student not in self.grades:
                continue
            grade = self.grades[key.student]
            now = row_of(grade)
            for column in columns:
                text = row.cells.get(column)
                if text and key.showed(column, text) and not key.showed(column, now[column]):
                    cell = Edit(row, key, grade, column, now[column])
                    if cell.override or cell.question in grade.answers:
                        yield cell

    def _key(self, row: TypedRow) -> RowKey | None:
        key = RowKey.read(row.key)
        if key is None and row.key and row.key in self._remembered:
            student, shown = self._remembered[row.key]
            upload = {UPLOAD: upload_of(self.grades[student])}
            return RowKey.of(student, shown | self.circumstances | upload)
        return key

    @cached_property
    def _remembered(self) -> dict[str, tuple[int, Row]]:
        return remembered_rows(self.record)

    def _typed_columns(self, row: TypedRow, key: RowKey | None) -> list[str]:
        """Return the columns that differ from the key. With no key, a blank says nothing."""
        if key is None:
            return [column for column in self.columns if row.cells[column]]
        return [column for column in self.columns if not key.showed(column, row.cells[column])]

    def _owners(self, rows: list[TypedRow], keys: dict[int, RowKey]) -> dict[int, int]:
        """Return each row's student, by row: the key's, or else whoever its cells name."""
        owners = {}
        for row in rows:
            if (key := keys.get(row.number)) and key.student in self.grades:
                now = row_of(self.grades[key.student])
                # Another class's sheet has the same numbers in its keys.
                if any(now[c] and key.showed(c, now[c]) for c in (*IDENTITY, "upload")):
                    owners[row.number] = key.student
        others = [row for row in rows if row.number not in owners]
        people, students = list(dict.fromkeys(row.person for row in others)), list(self.grades)
        found = match(people, [grade.student.person for grade in self.grades.values()])
        positions = {person: position for position, person in enumerate(people)}
        for row in others:
            if positions[row.person] in found.pairs:
                owners[row.number] = students[found.pairs[positions[row.person]]]
            elif positions[row.person] in found.uncertain and row.number not in keys:
                self.found.problems.append(f"{row}: it has no key, and whose it is is not certain.")
        return owners

    def _compare(self, row: TypedRow, key: RowKey | None, grade: StudentGrade) -> None:
        now = row_of(grade)
        for column in self._typed_columns(row, key):
            text = row.cells[column]
            if column not in now:
                self._set_own(grade, column, text)
            elif is_same(column, text, now[column]) or (key is None and column in IDENTITY):
                continue  # with no key, those cells only say whose the row is
            elif column == "upload" and text in self._uploads and key:
                self.found.problems.append(
                    f"{row}: its key is that of {grade.student.label}. Were the rows sorted "
                    "without some columns? Undo that, or if only the keys stayed, delete them."
                )
            elif column in NOTE_COLUMNS:
                if text:
                    self._set_own(grade, NOTE_COLUMNS[column], text)
            elif _has_effect(edit := Edit(row, key, grade, column, now[column])):
                self.found.cells.append(edit)

    @cached_property
    def _uploads(self) -> set[str]:
        return {grade.attempt.key for grade in self.grades.values() if grade.attempt}

    def _set_own(self, grade: StudentGrade, column: str, text: str) -> None:
        own, student = self.found.own, grade.student.id
        if column not in own.columns:
            own.columns.append(column)
        cells = own.by_student.pop(student, {})
        if plain_form(text) != plain_form(cells.get(column, "")):
            cells[column] = text
        if cells := filled_cells(cells):
            own.by_student[student] = cells

    def _copied_rows(self, keys: dict[int, RowKey]) -> Iterator[str]:
        """Find a row that was copied and made out to someone else, who would take its place."""
        first: dict[int, TypedRow] = {}
        for row in (row for row in self.rows if row.number in keys):
            other = first.setdefault(keys[row.number].student, row)
            if other.person != row.person:
                yield (
                    f"{other} and {row} have one student's key. For a row of your own, clear its "
                    "key. To add a student, give a roster."
                )

    def _keep_own(self, keys: dict[int, RowKey], rows: list[Row]) -> None:
        """Take the sheet's own rows. Only the whole, current sheet can delete a row or a column."""
        own, labels = self.found.own, set(map(_label, rows))
        absent_rows = [row for row in own.rows if _label(row) not in labels]
        absent_columns = set(self.found.stored.columns) - set(self.columns)
        if (absent_rows or absent_columns) and self._is_whole(keys):
            absent_rows = []
            own.columns = [column for column in own.columns if column not in absent_columns]
            for student, cells in list(own.by_student.items()):
                own.by_student[student] = {c: cells[c] for c in cells if c not in absent_columns}
        stored = {_label(row): row for row in own.rows}
        if absent_rows or absent_columns.intersection(own.columns):
            # What this sheet lacks of a row stays in it.
            rows = [stored.get(_label(row), {}) | row for row in rows] + absent_rows
        if sorted(map(_plain, rows)) != sorted(map(_plain, own.rows)):
            own.rows = rows

    def _is_whole(self, keys: dict[int, RowKey]) -> bool:
        """Return True unless the sheet is an extract, or older than the TA's own additions."""
        everyone = {student.id for student in all_students(self.record)}
        return (
            everyone <= {key.student for key in keys.values()}
            and set(self.ours) <= set(self.columns)
            and all(key.showed(OWN, self.circumstances[OWN]) for key in keys.values())
        )


def _has_effect(edit: Edit) -> bool:
    """Return False for clearing what staff never set, and for typing again what they did set."""
    grade, timeline = edit.grade, edit.grade.timeline
    if edit.column in ("submitted", "lateness"):
        typed = timeline.typed_times.get(grade.attempt.id if grade.attempt else 0)
        if not edit.text:
            return bool(typed) or grade.student.excused
        return not (typed and edit.time is not None and edit.time == typed.late_by)
    if edit.override and edit.text:  # a held total does not show its override
        return edit.points != edit.override.points_in(grade.outline, edit.target)
    if edit.column in (*SUMS, *WORKED_OUT) or (
        edit.question and edit.question not in grade.answers
    ):
        return bool(edit.text or edit.override)
    return True


def _label(row: Row) -> tuple[str, str]:
    """Return what a row of the TA's own goes by, which is its first cell that is not empty."""
    named = [(column, row[column]) for column in IDENTITY if column in row]
    return (named or list(row.items()) or [("", "")])[0]


def _plain(row: Row) -> list[tuple[str, str]]:
    return sorted((column, plain_form(text)) for column, text in row.items())
