"""What typed cells did, where staff may have expected more or less."""

from autograder.classroom.messages import titled
from autograder.gradebook import Record
from autograder.gradebook.overrides import target_of
from autograder.gradebook.sheet.cells import Edit
from autograder.gradebook.sheet.view import question_columns, row_of
from autograder.gradebook.totals import Standing, standings

_ONLY_NOTES = {
    "status": "To leave a student out of the export, run `fairlab drop`. To lift a late penalty, "
    "type `excused` as the lateness",
    "submitted": "To change a late penalty, type the lateness, or run `fairlab extend`",
    "group_members": "To form groups, give `fairlab gradebook` a --roster that names them",
    "export_status": "To set points, run `fairlab override`",
    "upload": "To give an upload to another student, type their id beside it",
}


def effects(record: Record, edits: list[Edit]) -> list[str]:
    """After the edits have been made."""
    now = {standing.student.id: standing for standing in standings(record)} if edits else {}
    questions = question_columns(record.outline)
    overrides, marks = [], []
    for edit in (edit for edit in edits if edit.student in now):
        old, new, question = edit.origin.standing, now[edit.student], questions.get(edit.column)
        target = target_of(question) if question else edit.column
        if old.overrides.get(target) != new.overrides.get(target):
            is_removed = target not in new.overrides
            overrides.append(_change(old, new, edit.column) + " (removed)" * is_removed)
        elif question and old.points[question] not in (None, new.points[question]):
            marks.append(_change(old, new, edit.column))
    lists = {
        "Overrides, which count in place of what was worked out. Clear a cell to remove one": (
            overrides
        ),
        "Marks that replaced earlier ones": marks,
    }
    cells = [(edit.origin.standing, edit.column, edit.text) for edit in edits]
    return titled(lists, None) + _only_notes(cells, "is kept as a note, and changes no points")


def notes_left_out_of_export(everyone: list[Standing]) -> list[str]:
    cells = [(s, column, text) for s in everyone for column, text in s.student.typed.items()]
    return _only_notes(cells, "is only a note, and had no effect on this export")


def _change(old: Standing, new: Standing, column: str) -> str:
    before, after = (row_of(standing)[column] or "none" for standing in (old, new))
    return f"{new.student.label}: {column} {before} -> {after}"


def _only_notes(cells: list[tuple[Standing, str, str]], effect: str) -> list[str]:
    return titled(
        {
            f"A typed `{column}` {effect}. {advice}": [
                f"{standing.student.label}: {text[:60]}"
                for standing, name, text in cells
                if name == column and text
            ]
            for column, advice in _ONLY_NOTES.items()
        }
    )
