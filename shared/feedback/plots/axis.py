"""Read what a position along an axis means to the reader: a number, a date or a category."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

import numpy as np
from matplotlib import dates
from matplotlib.category import StrCategoryFormatter
from matplotlib.ticker import FixedFormatter, FixedLocator, FuncFormatter, ScalarFormatter

from shared.feedback.tables import Table


class AxisReader:
    """A reader of positions on one axis, which remembers the categories that it met."""

    def __init__(self, axis: Any) -> None:
        self.axis = axis
        # pandas draws evenly spaced dates as the numbers of their periods.
        self.period = getattr(axis, "freq", None) or getattr(
            axis.get_major_formatter(), "freq", None
        )
        converter = axis.get_converter() if hasattr(axis, "get_converter") else axis.converter
        self.has_dates = bool(self.period) or "Date" in type(converter).__name__
        self.ticks = {} if self.has_dates else _named_ticks(axis)
        self._met: dict[float, Any] = {}

    def read(self, positions: Sequence[float], near: bool = False) -> list[Any]:
        """Return positions as dates, as categories if all are at named ticks, or as numbers."""
        if self.has_dates:
            return [self._date(position) for position in positions]
        if ticks := self.nearest(positions, near):
            self._met |= {tick: self.ticks[tick] for tick in ticks}
            return [self.ticks[tick] for tick in ticks]
        return [float(position) for position in positions]

    def nearest(self, positions: Sequence[float], near: bool) -> list[float]:
        """Return the named tick of each position, or none unless every position has one."""
        if not self.ticks:
            return []
        ticks = np.array(sorted(self.ticks))
        reach = (np.diff(ticks).min() if len(ticks) > 1 else 1) * (0.499 if near else 1e-6)
        gaps = np.abs(np.subtract.outer(positions, ticks))
        return list(ticks[gaps.argmin(axis=1)]) if (gaps.min(axis=1) < reach).all() else []

    def cell_labels(self, centres: list[float]) -> tuple[str, bool]:
        """Return what the axis shows for an image's cells, and whether the ticks were chosen."""
        if ticks := self.nearest(centres, near=False):
            return _joined([self.ticks[tick] for tick in ticks]), True
        positions = self.axis.get_majorticklocs()
        is_plain = isinstance(self.axis.get_major_formatter(), ScalarFormatter)
        if not (is_plain and len(positions) and self.axis.axes.axison and self.axis.get_visible()):
            return "", False
        is_fixed = isinstance(self.axis.get_major_locator(), FixedLocator)
        has_all = np.isclose(np.subtract.outer(centres, positions), 0).any(axis=1).all()
        return _joined([round(float(at), 9) + 0.0 for at in centres]), bool(is_fixed and has_all)

    def categories(self) -> Table | None:
        """Return the position of each category met, from left to right or from top to bottom."""
        is_backward = bool(self.axis.get_inverted()) != (self.axis.axis_name == "y")
        ticks = sorted(self._met, reverse=is_backward)
        names = [self._met[tick] for tick in ticks]
        return Table(names, [0], [[float(t)] for t in ticks], is_series=True) if ticks else None

    def _date(self, position: float) -> str:
        if not self.period:
            return _written(dates.num2date(position))
        import pandas as pd

        unit = (
            re.sub(r"^\d+", "", self.period) if isinstance(self.period, str) else self.period.base
        )
        period = pd.Period(ordinal=round(position), freq=unit)
        first, last = period.start_time, period.end_time
        if first.date() == last.date():
            return _written(first.to_pydatetime())
        is_month = (first.day, first.month, last.is_month_end) == (1, last.month, True)
        return f"{first:%Y-%m}" if is_month else f"{first.date()} to {last.date()}"


def _joined(labels: list[Any]) -> str:
    return ", ".join(str(label).removesuffix(".0") for label in labels)


def _written(moment: datetime) -> str:
    text = (
        (moment + timedelta(microseconds=500)).replace(tzinfo=None).isoformat(" ", "milliseconds")
    )
    return text.removesuffix(".000").removesuffix(" 00:00:00")


def _named_ticks(axis: Any) -> dict[float, Any]:
    formatter = axis.get_major_formatter()
    if isinstance(formatter, StrCategoryFormatter):
        positions = [float(at) for at in axis.get_units()._mapping.values()]
    elif isinstance(formatter, FixedFormatter | FuncFormatter):
        positions = [float(at) for at in axis.get_majorticklocs()]
    else:
        return {}
    labels = [str(text).strip() for text in formatter.format_ticks(positions)]
    is_fixed = isinstance(axis.get_major_locator(), FixedLocator)
    if isinstance(formatter, FuncFormatter) and not is_fixed and re.search(r"\d", "".join(labels)):
        return {}  # it only formats the numbers
    return {at: _meaning(text) for at, text in zip(positions, labels, strict=True) if text}


def _meaning(text: str) -> Any:
    """Return a tick's text as the number or date that it spells, so that "1" is the same as 1."""
    text = {"False": "0", "True": "1"}.get(text, text)
    return float(text) if re.fullmatch(r"-?\d+(\.\d+)?", text) else text.removesuffix(" 00:00:00")
