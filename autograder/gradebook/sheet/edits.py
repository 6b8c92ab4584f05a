"""Taking what was typed in the gradebook into the record: all of it, or none."""

import json
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from autograder.classroom.messages import titled
from autograder.gradebook import Record
from autograder.gradebook.late import EXCUSED
from autograder.gradebook.marks import answer_of, store_mark
from autograder.gradebook.overrides import (
    SUMS,
    TYPED_REASON,
    remove_override,
    set_override,
    target_of,
)
from autograder.gradebook.rubric import rubric
from autograder.gradebook.sheet.cells import Edit, is_same, typed_cells
from autograder.gradebook.sheet.effects import effects
from autograder.gradebook.sheet.origins import Origin, Origins
from autograder.gradebook.sheet.own import keep_own_cells
from autograder.gradebook.sheet.reading import Refusal, read_rows, with_own_names
from autograder.gradebook.sheet.reshuffles import Reshuffle, reshuffled_rows
from autograder.gradebook.sheet.view import (
    ABOUT,
    FILE,
    maxima_of,
    our_columns,
    question_columns,
    row_of,
)
from autograder.gradebook.students import IDENTITY, all_students, set_typed
from autograder.gradebook.totals import Standing, standing_of, standings
from autograder.lms.sheet import Row
from autograder.lms.times import read_duration

_WORKED_OUT = {
    "late_penalty": "Type the lateness or the total instead, or grant an extension.",
    "unmarked": "Type the marks in the questions' columns.",
}


def take_edits(
    record: Record, path: Path, is_adopting: bool = False, as_typed: bool = False
) -> list[str]:
    """Within a transaction. Returns what staff should be told.

    `is_adopting` says that the sheet is older than the record. `as_typed` takes values that
    seem to have moved between rows.
    """
    ours = our_columns(record.outline)
    columns, rows = read_rows(path, ours)
    if any(row.old_key for row in rows) or (is_adopting and "late_penalty" not in columns):
        columns, rows = with_own_names(columns, rows)
    origins = Origins(record, rows, is_adopting)
    typeable = [name for name in columns if not (is_adopting and name in _WORKED_OUT)]
    typed = [(origin, typed_cells(origin, typeable)) for origin in origins.found]
    edits, problems = _checked([Edit(o, *cell) for o, cells in typed for cell in cells.items()])
    if not (as_typed or origins.problems) and (moved := reshuffled_rows(edits)):
        raise Reshuffle(path, moved)
    if problems := origins.problems + problems:
        raise Refusal(path, problems)
    before = standings(record) if any(edit.column in IDENTITY for edit in edits) else []
    _apply(record, edits)
    joined = _joined(record, path, before)
    for origin, cells in typed:
        _remember(record, origin, cells)
    notes = [f"Took {len(edits)} typed cell{'s' * (len(edits) > 1)} from {path}."] * bool(edits)
    notes += joined + effects(record, edits) + _outdone(origins.found)
    return notes + keep_own_cells(record, columns, origins, {edit.column for edit in edits})


def _checked(edits: list[Edit]) -> tuple[list[Edit], list[str]]:
    """Those that would change something, and what is wrong with any of them."""
    first: dict[tuple[int, str], Edit] = {}
    now: dict[int, Row] = {}
    problems = []
    for edit in edits:
        row = now.get(edit.student) or now.setdefault(edit.student, row_of(edit.origin.standing))
        current = row.get(edit.column, "")
        if is_same(edit.column, edit.text, current, _is_ours(edit)):
            continue
        other = first.setdefault((edit.student, edit.column), edit)
        problem = _range_problem(edit) or _lateness_problem(edit) or _clash(edit, current)
        if other.text != edit.text:
            problem = f"{other.origin.row} is the same student, and has `{other.text}`."
        if problem:
            problems.append(f"{edit.origin.row}, {edit.column}: {problem}")
    return list(first.values()), problems


def _is_ours(edit: Edit) -> bool:
    return edit.column in our_columns(edit.origin.standing.outline)


def _range_problem(edit: Edit) -> str:
    outline = edit.origin.standing.outline
    if edit.column in _WORKED_OUT and edit.text:
        return f"fairlab works this out. {_WORKED_OUT[edit.column]}"
    most = maxima_of(outline).get(edit.column)
    if not edit.text or most is None:
        return ""
    if edit.points and (then := edit.origin.maxima.get(edit.column, most)) != most:
        return (
            f"`{edit.text[:40]}` was typed in an earlier sheet: the column was out of {then:g} "
            f"then, and is out of {most:g} now. Take it out, and type the points in the new sheet."
        )
    if edit.points is None or not 0 <= edit.points <= most:
        return f"`{edit.text[:40]}` is not a number from 0 to {most:g}."
    return ""


def _lateness_problem(edit: Edit) -> str:
    """A slip here would lift the penalty. The first version's sheets may hold any note."""
    if edit.column != "lateness" or edit.origin.row.old_key or edit.text.lower() in ("", EXCUSED):
        return ""
    if read_duration(edit.text) is not None:
        return ""
    return f"`{edit.text[:40]}` is not a length of time. Type 26:30:00, 2 days or {EXCUSED}."


def _clash(edit: Edit, current: str) -> str:
    """The record may have moved on since the sheet was written."""
    origin, column = edit.origin, edit.column
    if any(is_same(column, edit.text, row.get(column, "")) for row in origin.earlier):
        return f"`{edit.text}` may be from an old copy: the row has no key. It is now `{current}`."
    expected = ("", origin.shown.get(column, ""), origin.taken.get(column, ""))
    if any(is_same(column, text, current) for text in expected):
        return ""
    return (
        f"`{edit.text[:40]}` was typed, but it has become `{current[:40]}` since this sheet was "
        "written. Type that for now, and change it in the new sheet."
    )


def _apply(record: Record, edits: list[Edit]) -> None:
    questions = question_columns(record.outline)
    marks = defaultdict(list)
    for edit in edits:
        standing, name = edit.origin.standing, questions.get(edit.column)
        if name in standing.answers and target_of(name) not in standing.overrides:
            marks[standing.answers[name].submission, name].append(edit)
        elif name:
            _override(record, edit, target_of(name))
        elif edit.column not in (*SUMS, *_WORKED_OUT):
            text = edit.text.removeprefix("'") if edit.column in ABOUT else edit.text
            if edit.column == "student_id":
                text = text.removeprefix("#")  # as it is copied from Brightspace's sheet
            set_typed(record, edit.student, edit.column, text)
    for (submission, name), group in marks.items():
        _mark(record, submission, name, group)
    for column in SUMS:
        for edit in (edit for edit in edits if edit.column == column):
            # A sum that was typed, or worked out by a formula, may only agree with the new marks.
            if not is_same(column, edit.text, row_of(standing_of(record, edit.student))[column]):
                _override(record, edit, column)


def _joined(record: Record, path: Path, before: list[Standing]) -> list[str]:
    """Names those whose rows have gone, since their id or email was typed beside an upload."""
    remaining = {student.id for student in all_students(record)}
    gone = [standing for standing in before if standing.student.id not in remaining]
    if problems := [
        f"{standing.student.label} has an override or an extension, which would be lost. Remove "
        "it before you type their id beside an upload, and then give it again."
        for standing in gone
        if standing.overrides or standing.extension
    ]:
        raise Refusal(path, problems)
    return titled({"Joined to the upload that now has their id": [s.student.label for s in gone]})


def _override(record: Record, edit: Edit, target: str) -> None:
    old = edit.origin.standing.overrides.get(target)
    if edit.points is not None:
        set_override(record, edit.student, target, edit.points, TYPED_REASON)
    elif old:
        remove_override(record, edit.student, target)


def _mark(record: Record, submission: int, question: str, edits: list[Edit]) -> None:
    """A group shares its mark. A number that differs from the group's is one member's override."""
    answer, first = answer_of(record, submission, question), edits[0]
    work = first.origin.standing.submission
    assert answer and work
    shared = answer.points
    if shared is None or len(edits) == len(work.members) or first.points is None:
        shared, mark = first.points, replace(answer.mark, marked=False, adjustment=0, typed=False)
        if shared is not None:
            ticked = sum(item.points for item in rubric(record, question) if item.id in mark.items)
            flagged = mark.flagged or not first.origin.is_for_this_upload
            rest = round(shared - ticked, 4)
            mark = replace(mark, marked=True, adjustment=rest, flagged=flagged, typed=bool(rest))
        store_mark(record, answer, mark)
    for edit in edits:
        if edit.points != shared:
            _override(record, edit, target_of(question))


def _remember(record: Record, origin: Origin, cells: Row) -> None:
    """So that the same edit, saved again from a sheet that stayed open, is not made twice."""
    if cells and (origin.row.old_key or not origin.earlier):
        record.run(
            "INSERT INTO sheet_rows (key, student, upload, shown, taken) "
            "VALUES (?, ?, '', '{}', ?) "
            "ON CONFLICT (key) DO UPDATE SET taken = excluded.taken",
            *(origin.row.key, origin.standing.student.id, json.dumps(origin.taken | cells)),
        )


def _outdone(origins: list[Origin]) -> list[str]:
    """A cell that is as it was written may be from a second copy, or may have been typed back."""
    lines = [
        f"{origin.row}, {column}: `{text}` stands"
        for origin in origins
        for column, text in origin.taken.items()
        if origin.row.cells.get(column) == origin.shown.get(column, "") != text
    ]
    title = (
        "Edits that were read before, and that this copy of the sheet lacks. If you typed the "
        f"earlier value back, close the sheet without saving, open {FILE} again and type it there"
    )
    return titled({title: lines})
