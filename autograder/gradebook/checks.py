"""Check the points, times and text that staff enter."""

import math
from datetime import datetime

from autograder.errors import FairlabError

MAX_TEXT = 10_000
YEARS = range(2000, 2200)


def check_points(points: float, lowest: float, highest: float, what: str) -> None:
    if not (math.isfinite(points) and lowest <= round(points, 6) <= highest):
        raise FairlabError(f"{what} must be from {lowest:g} to {highest:g}, not {points:g}.")


def check_time(time: object) -> None:
    """Refuse a time whose year is a slip. Anything but a time passes."""
    if isinstance(time, datetime) and time.year not in YEARS:
        raise FairlabError(f"The year must be from {YEARS[0]} to {YEARS[-1]}, not {time.year}.")


def checked_text(text: str, what: str, required: bool = False) -> str:
    if len(text) > MAX_TEXT:
        raise FairlabError(f"{what} is past the limit of {MAX_TEXT:,} characters.")
    if required and not text.strip():
        raise FairlabError(f"{what} cannot be empty.")
    return storable(text.strip())


def storable(text: str) -> str:
    """Return `text` without lone surrogates, which a file's name may have and SQLite refuses."""
    return text.encode(errors="replace").decode()
