"""Which column of an LMS's sheet takes a unit's totals, and what it is out of."""

import re

from autograder.classroom.messages import listing
from autograder.errors import FairlabError
from autograder.lms.class_sheet import ClassSheet
from autograder.lms.sheet import Sheet, as_text, heading_key, read_number

# What follows an assignment's title: in Canvas, in Blackboard and in Brightspace.
_AFTER_TITLE = re.compile(r"(?i) \(\d+\)$| \[Total Pts:.*| Points Grade( <.*)?$")
_PLAIN_TITLES = ("grade", "total", "score", "points", "mark")
_LAST_IN_BRIGHTSPACE = "End-of-Line Indicator"
_UNGRADED = ("", "needsgrading", "needsmarking", "nograde")
_NUMBERS = "one two three four five six seven eight nine ten eleven twelve"
_SYNONYMS = {"homework": "hw"} | {word: str(n) for n, word in enumerate(_NUMBERS.split(), 1)}


def grade_column(
    listed: ClassSheet, unit: str, wanted: str | None, add: bool, title: str = ""
) -> int:
    """The column called `wanted`, or else the unit's. With `add`, one that is missing is made."""
    header, name = listed.sheet.header, wanted or unit
    assignments = [i for i, heading in enumerate(header) if _AFTER_TITLE.search(heading)]
    found = _called(header, name)
    if not wanted:
        titled = (i for i, heading in enumerate(header) if _is_title(heading, unit, title))
        found = sorted({*found, *titled})
    if not (found or (wanted and add)):
        found = [i for i in assignments if _holds(header[i], name)]
        if not (found or wanted or add):
            found = assignments or [i for plain in _PLAIN_TITLES for i in _called(header, plain)]
        # Moodle's worksheet is that of one assignment.
        if len(found) == 1 and not listed.is_moodle and _has_grades(listed, found[0]):
            if not add:
                raise FairlabError(
                    f"{listed.sheet.path} does not say which column to fill: "
                    f"`{header[found[0]]}` has grades, which may be another assignment's. Give "
                    "--column one of these, or a new name with --add-column:"
                    f"{listing([header[i] for i in assignments or found], None)}"
                )
            found = []
    if not found and add:
        return _added(listed, name)
    if len(found) != 1:
        problem = (
            f"has no single column `{name}`" if wanted else "does not say which column to fill"
        )
        choices = [header[i] for i in found or assignments] or list(filter(None, header))
        raise FairlabError(
            f"{listed.sheet.path} {problem}. Give --column one of these, or a new name with "
            f"--add-column:{listing(choices, None)}"
        )
    if found[0] in listed.identity_columns:
        raise FairlabError(f"The column `{header[found[0]]}` says who a student is.")
    return found[0]


def is_ungraded(cell: str) -> bool:
    return heading_key(cell) in _UNGRADED


def maximum_of(sheet: Sheet, column: int) -> float | None:
    """From the heading, from Canvas's Points Possible row, or from Moodle's own column."""
    if found := re.search(r"(?:Total Pts: (?:up to )?|MaxPoints:)([\d.,]+)", sheet.header[column]):
        return read_number(found[1])
    keys = [heading_key(heading) for heading in sheet.header]
    for _, cells in sheet.body():
        if heading_key(cells[0]) == "pointspossible":
            return read_number(cells[column])
        if "maximumgrade" in keys:
            return read_number(cells[keys.index("maximumgrade")])
    return None


def _called(header: list[str], name: str) -> list[int]:
    """The columns with exactly this heading, or else with this title in any spelling."""
    exact = [i for i, heading in enumerate(header) if heading == name.strip()]
    titles = [{_words(text), _words(_AFTER_TITLE.sub("", text))} - {""} for text in header]
    return exact or [i for i, words in enumerate(titles) if _words(name) in words]


def _is_title(heading: str, unit: str, title: str) -> bool:
    """For "Lab 5: word vectors": all of it, "Lab 5 word", or "Word vectors"."""
    words, whole = _words(_AFTER_TITLE.sub("", heading)), _words(title)
    subject = _words(title.partition(":")[2])
    is_start = f"{whole} ".startswith(f"{words} ") and f"{words} ".startswith(f"{_words(unit)} ")
    return bool(words) and (is_start or words in (whole, subject, f"{_words(unit)} {subject}"))


def _holds(heading: str, name: str) -> bool:
    """Both "HW3" and "Homework 03: word vectors" hold hw3, and "HW 30" and "HW 3.2" do not."""
    words, wanted = (_words(text) for text in (_AFTER_TITLE.sub("", heading), name))
    return f" {wanted} " in f" {words} "


def _words(text: str) -> str:
    words = re.findall(r"[^\W\d_]+|\d+(?:\.\d+)*", text.casefold())
    return " ".join(_SYNONYMS.get(word, word).lstrip("0") or "0" for word in words)


def _has_grades(listed: ClassSheet, column: int) -> bool:
    rows = dict(listed.sheet.body())
    return any(
        not is_ungraded(cell) and cell.upper() != "EX"
        for cell in (rows[number][column] for number in listed.people())
    )


def _added(listed: ClassSheet, title: str) -> int:
    sheet = listed.sheet
    position = len(sheet.header)
    if _LAST_IN_BRIGHTSPACE in sheet.header:
        position = sheet.header.index(_LAST_IN_BRIGHTSPACE)
        title = title if _AFTER_TITLE.search(title) else f"{title} Points Grade"
    for cells in filter(None, sheet.table[sheet.header_at :]):
        cells.insert(position, "")
    sheet.set(sheet.header_at + 1, position, as_text(title))
    return position
