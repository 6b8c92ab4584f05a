"""Dates and lengths of time as plain data, and the periods that a label may stand for."""

import datetime
import importlib
import re
from typing import Any

import numpy as np

TIME_TYPES = (datetime.date, datetime.timedelta, np.datetime64, np.timedelta64)
_MONTHS_IN = {"year": 12, "quarter": 3, "month": 1}


class Time(str):
    """A date, a moment or a length of time, written out. Text that reads the same is not one."""

    def __repr__(self) -> str:
        return str(self)


def time_of(value: Any) -> Time | None:
    """Return a date or duration of Python's, NumPy's or pandas' as a Time, or None if missing."""
    if value != value:
        return None
    if isinstance(value, np.datetime64 | np.timedelta64):
        value = value.astype(f"{value.dtype.kind}8[us]").item()
    if isinstance(value, datetime.timedelta):
        return Time(datetime.timedelta(value.days, value.seconds, value.microseconds))
    return Time(str(value).removesuffix(" 00:00:00"))


def encode_time(value: Any) -> list[Any]:
    """Return the type of a date in an argument, and the parts that it is made from."""
    kind = type(value).__name__
    if kind == "timedelta":
        return [kind, value.days, value.seconds, value.microseconds]
    if kind not in ("date", "datetime", "datetime64", "Timestamp", "Timedelta"):
        raise TypeError(f"a {kind} is not plain data")
    return [kind, str(value)]


def decode_time(kind: str, *parts: Any) -> Any:
    """Return the date or duration that `encode_time` took apart."""
    if kind in ("Timestamp", "Timedelta"):
        return getattr(importlib.import_module("pandas"), kind)(*parts)
    if kind in ("date", "datetime"):
        return getattr(datetime, kind).fromisoformat(*parts)
    return datetime.timedelta(*parts) if kind == "timedelta" else np.datetime64(*parts)


def are_same_periods(first: list[Any], second: list[Any]) -> bool:
    """Return True if both lists name the same months, quarters or years, in any of their forms."""
    return len(first) == len(second) and any(
        None not in (mine := [_period(label, span) for label in first])
        and mine == [_period(label, span) for label in second]
        for span in _MONTHS_IN
    )


def _period(label: Any, span: str) -> int | None:
    """Return the number, from the year 0, of the period that a label names, begins or ends."""
    text, months = str(label).removesuffix(".0"), _MONTHS_IN[span]
    names = {"year": r"(\d{4})()", "quarter": r"(\d{4})Q([1-4])", "month": r"(\d{4})-(\d\d)"}
    if named := re.fullmatch(names[span], text):
        return int(named[1]) * 12 // months + int(named[2] or 1) - 1
    try:
        day = datetime.date.fromisoformat(text) if isinstance(label, Time) else None
    except ValueError:  # it has a time of day
        return None
    if day is None or day == datetime.date.max:
        return None
    begins = day.day == 1 and (day.month - 1) % months == 0
    ends = (day + datetime.timedelta(1)).day == 1 and day.month % months == 0
    return (day.year * 12 + day.month - 1) // months if begins or ends else None
