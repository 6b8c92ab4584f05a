"""Which cells of a row were typed. A spreadsheet rewrites many that nobody touched."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass

from autograder.gradebook.sheet.origins import Origin
from autograder.gradebook.sheet.view import ABOUT, FIXED, our_columns
from autograder.lms.sheet import Row, read_number
from autograder.lms.times import read_duration, read_time


@dataclass(frozen=True)
class Edit:
    origin: Origin
    column: str
    text: str

    @property
    def student(self) -> int:
        return self.origin.standing.student.id

    @property
    def old(self) -> str:
        """What stood in the cell of that sheet."""
        return (self.origin.shown | self.origin.taken).get(self.column, "")

    @property
    def points(self) -> float | None:
        number = read_number(self.text)
        return None if number is None else round(number, 2)


def typed_cells(origin: Origin, columns: list[str]) -> Row:
    """Those that differ from what the row showed, and have not been read before."""
    ours = our_columns(origin.standing.outline)
    typed = {}
    for column in columns:
        text = origin.row.cells[column]
        known = [origin.shown.get(column, "")]
        known += [origin.taken[column]] if column in origin.taken else []
        if column in ("student_id", "email") and column not in origin.standing.student.typed:
            known += origin.standing.student.aliases * bool(origin.row.old_key or origin.earlier)
        if origin.earlier:  # with no key, blanks and worked-out cells may be from any older copy
            known += ["", *(row.get(column, "") for row in origin.earlier if column in FIXED)]
        if not any(is_same(column, text, old, column in ours) for old in known):
            typed[column] = text
    return typed


def is_same(column: str, text: str, shown: str, is_ours: bool = True) -> bool:
    """Whether `text` is what a spreadsheet may make of a cell that showed `shown`."""
    if _words(text) == _words(shown):
        return True
    if not is_ours:
        return False
    # Saved as plain CSV, Excel writes ? for each letter that its code page lacks.
    if text.casefold() in (shown.casefold(), shown.encode("ascii", "replace").decode().casefold()):
        return True
    if column == "lateness":
        return _is_same_lateness(text, shown)
    if column == "submitted":
        return _is_same_time(text, shown)
    number, old = read_number(text), read_number(shown)
    if column in ABOUT and shown.isdecimal() and number is not None:
        # An id loses its leading zeros, its digits after the 15th, or all but a few: 1.23E+16.
        is_rounded = "e" in text.lower() or len(shown) > 15
        return abs(number - float(shown)) <= number / 100 * is_rounded
    return number is not None and old is not None and abs(number - old) < 0.005


def _words(text: str) -> list[str]:
    return unicodedata.normalize("NFKC", text).removeprefix("'").split()


def _is_same_lateness(text: str, shown: str) -> bool:
    if (time := read_duration(shown)) is None:
        return False
    if (days := read_number(text)) is not None:  # as a spreadsheet stores it
        return abs(days * 86_400 - time.total_seconds()) < 1
    if re.search("[AP]M$", text, re.IGNORECASE):  # taken for a time of day
        return _is_same_time(f"2000-01-01 {text}", f"2000-01-01 {shown}")
    if text.count(":") == 1:  # shown without its seconds
        return read_duration(text) == read_duration(shown[:-3])
    return read_duration(text) == time


def _is_same_time(text: str, shown: str) -> bool:
    """To the minute. One that cannot be read but holds the same numbers has only been restyled."""
    if read_number(text) is not None:  # a count of days, as a spreadsheet stores it
        return bool(shown)
    with suppress(ValueError):
        typed, old = read_time(text), read_time(shown)
        if not (typed.tzinfo and old.tzinfo):
            typed, old = typed.replace(tzinfo=None), old.replace(tzinfo=None)
        return abs((typed - old).total_seconds()) < 60
    with suppress(ValueError):
        old = read_time(shown)
        numbers = {int(digits[-2:]) for digits in re.findall(r"\d+", text)}
        return {old.year % 100, old.month, old.day, old.minute} <= numbers
    return False
