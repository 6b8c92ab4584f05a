"""Filling one unit's totals into the grade sheet that an LMS wrote."""

import re

from autograder.errors import FairlabError
from autograder.lms.blackboard import AWAITS_GRADE
from autograder.lms.roster import StudentSheet
from autograder.lms.sheet import Sheet, heading_key, number_text
from autograder.lms.titles import holds_name, is_title_of

_PLAIN_HEADINGS = ("grade", "total", "score", "points", "mark")
_UNGRADED = ("", "nograde", *AWAITS_GRADE)


def grade_column(listed: StudentSheet, wanted: str | None = None, add: bool = False) -> int:
    """Return the column called `wanted`, or else the unit's. With `add`, make one that is missing.

    A column that only may be the unit's is taken if it is the only one and has no grades yet.
    """
    sheet, name = listed.sheet, wanted or listed.unit
    titles = dict(enumerate(sheet.header)) | listed.assignments
    found = [column for column, heading in enumerate(sheet.header) if heading == name.strip()]
    if not (found and wanted):
        title = "" if wanted else listed.title
        found = [column for column, text in titles.items() if is_title_of(text, name, title)]
    if not (found or wanted) and (own := listed.lms.only_grade_column(sheet)) is not None:
        found = [own]
    if not found and not (wanted and add):
        found = [column for column, text in listed.assignments.items() if holds_name(text, name)]
        if not (found or wanted or add):
            plain = [c for c, text in titles.items() if heading_key(text) in _PLAIN_HEADINGS]
            found = list(listed.assignments) or plain
        if len(found) == 1 and _has_grades(listed, found[0]):
            if not add:
                cause = (
                    f": `{sheet.header[found[0]]}` has grades, which may be another assignment's"
                )
                raise _no_column(listed, f"does not say which column to fill{cause}", [])
            found = []
    if not found and add:
        return listed.add_column(name)
    if len(found) != 1:
        unsaid = "does not say which column to fill"
        raise _no_column(listed, f"has no single column `{name}`" if wanted else unsaid, found)
    if found[0] in listed.columns.identity:
        raise FairlabError(f"The column `{sheet.header[found[0]]}` says who a student is.")
    return found[0]


def is_ungraded(cell: str) -> bool:
    """Return True if a cell of the column of grades is waiting for one."""
    return heading_key(cell) in _UNGRADED


def filled(listed: StudentSheet, column: int, cells: dict[int, float | str]) -> Sheet:
    """Return the sheet to import: the rows that `cells` has, and no other assignment's column.

    An import may post every cell that differs from the LMS's, so a blank or an old grade that was
    left in would erase a newer one.
    """
    sheet = listed.sheet
    decimal_sign = _decimal_sign(sheet)
    for number, cell in cells.items():
        text = cell if isinstance(cell, str) else number_text(cell).replace(".", decimal_sign)
        sheet.set(number, column, text)
    kept = {column, *listed.columns.ids, *listed.columns.facts.values()}
    left_out = (listed.people.keys() | listed.other_people) - cells.keys()
    return sheet.extract(kept | listed.lms.required_columns(sheet), left_out)


def _no_column(listed: StudentSheet, problem: str, candidates: list[int]) -> FairlabError:
    header = listed.sheet.header
    choices = [header[c] for c in candidates or listed.assignments] or filter(None, header)
    return FairlabError(
        f"{listed.sheet.path} {problem}. Give --column one of these, or a new name with "
        "--add-column:" + "".join(f"\n  {choice}" for choice in choices)
    )


def _has_grades(listed: StudentSheet, column: int) -> bool:
    cells = (listed.rows[number][column] for number in listed.people)
    return any(not is_ungraded(cell) and cell.upper() != "EX" for cell in cells)


def _decimal_sign(sheet: Sheet) -> str:
    """Return the decimal sign of the sheet's own numbers."""
    numbers = (re.fullmatch(r"\d+([.,])\d\d?", cell) for _, row in sheet.body() for cell in row)
    return "," if {found[1] for found in numbers if found} == {","} else "."
