"""Telling a typed cell from one that a spreadsheet has only restyled."""

import re
import unicodedata
from contextlib import suppress

from autograder.lms.sheet import read_number
from autograder.lms.times import read_duration, read_time

_SPREADSHEET_DIGITS = 15  # it keeps no more of a number


def plain_form(text: str) -> str:
    """Return one form for a cell's spellings, such as 3,50 and 3.5, or 1:30:00 and 01:30:00."""
    text = " ".join(unicodedata.normalize("NFKC", text).removeprefix("'").split())
    if (number := read_number(text)) is not None:
        return repr(number)
    return str(read_duration(text)) if re.fullmatch(r"\d{1,5}:\d\d:\d\d", text) else text


def is_same(column: str, text: str, shown: str) -> bool:
    """Return True if `text` is what a spreadsheet may make of a cell that showed `shown`."""
    # Saved as plain CSV, Excel writes ? for each letter that its code page lacks.
    if plain_form(text) == plain_form(shown) or text == shown.encode("ascii", "replace").decode():
        return True
    if column == "lateness":
        return text.casefold() == shown.casefold() or _is_same_lateness(text, shown)
    if column == "submitted":
        return _is_same_time(text, shown)
    if column == "email" or shown.casefold() in ("true", "false"):
        return text.casefold() == shown.casefold()
    if shown.isdecimal() and ("e" in text.lower() or len(shown) > _SPREADSHEET_DIGITS):
        with suppress(ValueError):  # a long id, rounded as in 1.23E+16
            return abs(float(text.replace(",", ".")) - float(shown)) <= float(shown) / 100
    return False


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
    """Compare to the minute. A time such as 3/2/27 1:30 is the same if it has the same numbers."""
    try:
        old = read_time(shown)
    except ValueError:
        return False
    if read_number(text) is not None:  # a count of days, as a spreadsheet stores it
        return True
    try:
        typed = read_time(text)
    except ValueError:
        numbers = {int(digits[-2:]) for digits in re.findall(r"\d+", text)}
        return {old.year % 100, old.month, old.day, old.minute} <= numbers
    if not (typed.tzinfo and old.tzinfo):
        typed, old = typed.replace(tzinfo=None), old.replace(tzinfo=None)
    return abs((typed - old).total_seconds()) < 60
