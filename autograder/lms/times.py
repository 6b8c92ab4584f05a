"""Times and lengths of time, as downloads, sheets and people write them.

A date such as 01/02/2027 is refused, since either number may be the month.
"""

import re
from datetime import datetime, timedelta, timezone

from dateutil import parser

_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 3))


def read_time(text: str) -> datetime:
    """Read a date and time, with an offset if it has one. Raises ValueError, with the cause."""
    if not re.search(r"\d:\d\d", text):
        raise ValueError("it needs a date and a time of day")
    starts_with_year = bool(re.match(r"\s*\d{4}", text))
    try:
        # Whatever the text leaves out or leaves open differs between these two readings.
        first, second = (
            parser.parse(text, default=default, dayfirst=day_first, tzinfos=_zone)
            for default, day_first in zip(_DEFAULTS, (False, not starts_with_year), strict=True)
        )
    except (ValueError, OverflowError):
        raise ValueError("it is not a time that fairlab can read") from None
    if first != second:
        raise ValueError("its year, month and day are not certain")
    return first


def read_duration(text: str) -> timedelta | None:
    """Read "25:30:00" or "2 days". Return None for anything else."""
    if found := re.fullmatch(r"(\d{1,5}):(\d\d)(?::(\d\d))?", text.strip()):
        hours, minutes, seconds = (int(part or 0) for part in found.groups())
        return timedelta(hours=hours, minutes=minutes, seconds=seconds)
    found = re.fullmatch(r"(\d{1,3}) *days?|0", text.strip().lower())
    return timedelta(days=int(found[1] or 0)) if found else None


def time_text(time: datetime | None) -> str:
    return f"{time:%Y-%m-%d %H:%M:%S %z}".strip() if time else ""


def _zone(name: str | None, offset: int | None) -> timezone | None:
    """Ignore a zone's name, such as CST, which means different things in different places."""
    return None if offset is None else timezone(timedelta(seconds=offset))
