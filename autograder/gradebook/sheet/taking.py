"""Taking the edits of gradebook.csv into the record: all of them, or none.

Clearing a written question's cell unmarks it. In a group, a number unlike the group's mark is that
member's override. A cell that is out of range or ambiguous stops the reading.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from autograder.gradebook.counting import EXCUSED, set_lateness
from autograder.gradebook.database import Record
from autograder.gradebook.marks import store_mark
from autograder.gradebook.overrides import SUMS, TYPED_REASON, remove_override, set_override
from autograder.gradebook.people import set_identity
from autograder.gradebook.rubric import rubric
from autograder.gradebook.sheet.cells import is_same
from autograder.gradebook.sheet.edits import NOTE_COLUMNS, WORKED_OUT, Edit, SheetEdits
from autograder.gradebook.sheet.keys import MAXIMA, UPLOAD, circumstances, upload_of
from autograder.gradebook.sheet.reshuffles import Reshuffle, reshuffled_rows
from autograder.gradebook.sheet.rows import BadEdits
from autograder.gradebook.sheet.store import keep_own_cells
from autograder.gradebook.sheet.view import FILE, maxima_of, row_of
from autograder.gradebook.students import IDENTITY, all_students, get_student
from autograder.gradebook.totals import grades
from autograder.lms.sheet import Row


class ChangeKind(Enum):
    MARK = auto()
    OVERRIDE = auto()
    TIME = auto()
    IDENTITY = auto()
    JOINED = auto()  # `new` is the student who now has the row's uploads
    NOTE = auto()  # typed where it can change nothing
    OUTDATED = auto()  # the sheet showed `old`, and the record's `new` stands
    OWN_CELL = auto()
    OWN_ADDED = auto()  # `new` describes the row or column
    OWN_REMOVED = auto()  # `old` does


@dataclass(frozen=True)
class SheetChange:
    """One thing that reading the sheet changed."""

    kind: ChangeKind
    student: str = ""  # their label
    column: str = ""
    old: str = ""
    new: str = ""


class NeedsOverwrite(BadEdits):
    """An edit would replace what staff gave, or was typed without seeing what stands now."""

    cause = "would replace marks that staff gave, or values that changed since it was written"
    most_listed = None


def take_edits(
    record: Record, edits: SheetEdits, overwrite: bool, as_typed: bool
) -> list[SheetChange]:
    """Change the record as the sheet says, and return each change.

    `overwrite` allows what `NeedsOverwrite` stops, and `as_typed` also what `Reshuffle` does.
    """
    path = record.folder / FILE
    if edits.problems:
        raise BadEdits(path, edits.problems)
    if not as_typed and (moved := reshuffled_rows(edits.cells)):
        raise Reshuffle(path, moved)
    if problems := list(_problems(record, edits)):
        raise BadEdits(path, problems)
    cells = list({(edit.grade.student.id, edit.column): edit for edit in edits.cells}.values())
    with record.transaction():
        changes = _take_own(record, edits)
        parts = [edit for edit in cells if edit.column not in (*SUMS, *IDENTITY)]
        changes += _take_parts(record, parts)
        sums = _take_sums(record, cells)
        replacing = [_line(edit) for edit in parts + sums if _needs_overwrite(edit)]
        if replacing and not (overwrite or as_typed):
            raise NeedsOverwrite(path, replacing)
        changes += [_change(ChangeKind.OVERRIDE, edit) for edit in sums]
        # Last, since a typed id may make two rows one.
        return changes + _take_identities(record, [e for e in cells if e.column in IDENTITY])


def outdated_change(cell: Edit) -> SheetChange:
    """Return how a cell of `outdated_points` changes when the sheet is written anew."""
    return SheetChange(
        ChangeKind.OUTDATED, cell.grade.student.label, cell.column, cell.text, cell.old
    )


def _problems(record: Record, edits: SheetEdits) -> Iterator[str]:
    maxima, now = maxima_of(record.outline), circumstances(record.outline, edits.stored)
    first: dict[tuple[int, str], Edit] = {}
    for edit in edits.cells:
        other = first.setdefault((edit.grade.student.id, edit.column), edit)
        place, text = f"{edit.row}, {edit.column}", f"`{edit.text[:40]}`"
        if not is_same(edit.column, edit.text, other.text):
            yield f"{place}: {other.row} is the same student, and has `{other.text[:40]}`."
        elif not edit.text:
            continue
        elif edit.column in WORKED_OUT:
            yield f"{place}: fairlab works this out. Type a mark or a lateness, or use `adjust`."
        elif edit.column in maxima:
            if edit.points is None or not 0 <= edit.points <= maxima[edit.column]:
                yield f"{place}: {text} is not plainly a number from 0 to {maxima[edit.column]:g}."
            elif edit.key and not edit.key.showed(MAXIMA, now[MAXIMA]):
                yield f"{place}: {text} is typed in a sheet from before the unit's points changed."
        elif edit.column == "submitted" and edit.time is None:
            yield f"{place}: {text} is not plainly a time. Type it as 2027-03-01 23:59."
        elif edit.column == "lateness" and edit.time is None:
            yield f"{place}: {text} is not a length of time. Type 26:30:00, 2 days or {EXCUSED}."
        elif edit.column not in IDENTITY and edit.time != EXCUSED and not edit.grade.attempt:
            yield f"{place}: this student has no upload that could be late."
        elif edit.column in IDENTITY and not edit.grade.attempt and _is_anothers(record, edit):
            yield f"{place}: {text} is another student's. To join two rows, type beside the upload."


def _is_anothers(record: Record, edit: Edit) -> bool:
    others = (each for each in all_students(record) if each.id != edit.grade.student.id)
    return edit.column != "name" and any(
        is_same(edit.column, edit.text, getattr(other, edit.column)) for other in others
    )


def _needs_overwrite(edit: Edit) -> bool:
    grade, key = edit.grade, edit.key
    if key and edit.question and not key.showed(UPLOAD, upload_of(grade)):
        return True  # it was typed for other work
    if edit.old and not (key and key.showed(edit.column, edit.old)):
        return True
    if edit.override:
        return edit.override.reason != TYPED_REASON
    if edit.question in grade.scores:
        return bool(grade.scores[edit.question].credit)
    return bool(edit.question in grade.answers and edit.old)


def _line(edit: Edit) -> str:
    line = f"{edit.row}, {edit.column}: {edit.old or 'blank'} -> {edit.text or 'blank'}"
    if edit.key and not edit.key.showed(UPLOAD, upload_of(edit.grade)):
        return f"{line}, typed for an upload that has since been replaced"
    return line


def _change(kind: ChangeKind, edit: Edit) -> SheetChange:
    return SheetChange(kind, edit.grade.student.label, edit.column, edit.old, edit.text)


def _take_parts(record: Record, edits: list[Edit]) -> list[SheetChange]:
    """Take the times, and the points of single questions."""
    changes, by_answer = [], defaultdict(list)
    for edit in edits:
        if edit.question is None:
            set_lateness(record, edit.grade.student.id, edit.time)
            changes.append(_change(ChangeKind.TIME, edit))
        elif edit.question in edit.grade.answers and not edit.override:
            by_answer[edit.grade.answers[edit.question].id].append(edit)
        else:
            _override(record, edit)
            changes.append(_change(ChangeKind.OVERRIDE, edit))
    for own in by_answer.values():
        changes += _mark(record, own)
    return changes


def _mark(record: Record, edits: list[Edit]) -> list[SheetChange]:
    """Mark one answer. A group shares its mark, and a number unlike it is one member's override."""
    first = edits[0]
    assert first.question
    answer = first.grade.answers[first.question]
    shared = answer.points
    if shared is None or first.points is None or len(edits) == len(first.grade.group):
        shared, mark = first.points, replace(answer.mark, marked=False, adjustment=0, typed=False)
        if shared is not None:  # the ticks stay, and an adjustment makes up the difference
            items = rubric(record, first.question) if mark.items else []
            rest = round(shared - sum(item.points for item in items if item.id in mark.items), 4)
            mark = replace(mark, marked=True, adjustment=rest, typed=bool(rest))
        store_mark(record, answer, mark)
    for edit in edits:
        if edit.points != shared:
            _override(record, edit)
    return [
        _change(ChangeKind.MARK if e.points == shared else ChangeKind.OVERRIDE, e) for e in edits
    ]


def _override(record: Record, edit: Edit) -> None:
    if edit.points is not None:
        set_override(record, edit.grade.student.id, edit.target, edit.points, TYPED_REASON)
    elif edit.override:
        remove_override(record, edit.grade.student.id, edit.target)


def _take_sums(record: Record, edits: list[Edit]) -> list[Edit]:
    """Override each typed sum, unless it only adds up the new marks. Return those overridden."""
    taken = []
    for column in SUMS:
        typed = {edit.grade.student.id: edit for edit in edits if edit.column == column}
        for grade in grades(record, typed, with_dropped=True) if typed else ():
            edit = typed[grade.student.id]
            if not (edit.text and is_same(column, edit.text, row_of(grade)[column])):
                _override(record, edit)
                taken.append(edit)
    return taken


def _take_identities(record: Record, edits: list[Edit]) -> list[SheetChange]:
    changes, moved = [], dict[int, int]()
    for edit in edits:
        student = moved.get(edit.grade.student.id, edit.grade.student.id)
        if not record.rows("SELECT 1 FROM students WHERE id = ?", student):
            continue  # another row's edit has merged this one
        # An id may be copied from Brightspace's sheet, with its #.
        text = edit.text.removeprefix("'").removeprefix("#" if edit.column == "student_id" else "")
        moved[edit.grade.student.id] = set_identity(record, student, edit.column, text)
        now = get_student(record, moved[edit.grade.student.id])
        if now.id != student:
            changes.append(SheetChange(ChangeKind.JOINED, edit.grade.student.label, new=now.label))
        else:
            changes.append(
                replace(_change(ChangeKind.IDENTITY, edit), new=getattr(now, edit.column))
            )
    return changes


def _take_own(record: Record, edits: SheetEdits) -> list[SheetChange]:
    old, new = edits.stored, edits.own
    if old == new:
        return []
    keep_own_cells(record, new.columns, new.by_student, new.rows)
    before, after = (
        [f"the column {c}" for c in own.columns if c not in NOTE_COLUMNS.values()]
        + list(map(_described, own.rows))
        for own in (old, new)
    )
    changes = [SheetChange(ChangeKind.OWN_ADDED, new=each) for each in after if each not in before]
    changes += [
        SheetChange(ChangeKind.OWN_REMOVED, old=each) for each in before if each not in after
    ]
    for change in changes:
        record.log(f"Added {change.new}" if change.new else f"Removed {change.old}")
    for student in all_students(record, with_dropped=True):
        was, now = (own.by_student.get(student.id, {}) for own in (old, new))
        for column in (c for c in new.columns if was.get(c) != now.get(c)):
            kind = ChangeKind.NOTE if column in NOTE_COLUMNS.values() else ChangeKind.OWN_CELL
            text = now.get(column, "")
            changes.append(SheetChange(kind, student.label, column, was.get(column, ""), text))
            record.log(f"Set {column} to: {text}" if text else f"Cleared {column}.", student.id)
    return changes


def _described(row: Row) -> str:
    return "the row with " + ", ".join(f"{column} `{text}`" for column, text in row.items())
