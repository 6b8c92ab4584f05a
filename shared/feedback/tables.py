"""DataFrames and Series as plain data, which is compared by its labels.

Labels count unless the question lists a right answer that has none. Numbers are compared within the
tolerance, and other cells exactly: NaN, None, NA and NaT are alike, and a date is not its text.
Where the order of rows is free, rows numbered 0, 1, 2 are paired by their cells. Dtypes and the
names of a Series or an index count only if a `call` returns them. A list or an array passes for a
numbered Series, and a table for an array of its values.
"""

import math
import numbers
import sys
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

import numpy as np

from shared.feedback.dates import TIME_TYPES, time_of


@dataclass(frozen=True)
class Order:
    """Whether the order of a table's rows, and of its columns, is part of the answer."""

    rows: bool = True
    columns: bool = False


@dataclass(frozen=True)
class Table:
    """A DataFrame or Series. Labels and cells are numbers, strings, times, tuples or None."""

    rows: list[Any]
    columns: list[Any]
    cells: list[list[Any]]  # row by row
    is_series: bool = False
    is_numbered: bool = False  # its rows have no labels of their own, only 0, 1, 2 and so on

    def column(self, position: int) -> list[Any]:
        """Return the cells of the column at this position."""
        return [row[position] for row in self.cells]

    def unlabelled(self) -> list[Any]:
        """Return the cells alone, as `to_numpy` would give them."""
        cells = [[math.nan if cell is None else cell for cell in row] for row in self.cells]
        return [row[0] for row in cells] if self.is_series else cells

    def to_pandas(self) -> Any:
        """Return the table as a Series or a DataFrame, for an author's view or measure."""
        import pandas as pd

        index = None if self.is_numbered else pd.Index(self.rows)
        if self.is_series:
            return pd.Series(self.unlabelled(), index)
        return pd.DataFrame(self.unlabelled(), index, pd.Index(self.columns))


def is_pandas(value: Any) -> bool:
    """Return True for a DataFrame or a Series, without importing pandas."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame | pandas.Series)


def table_of(value: Any) -> Table:
    """Return a pandas object as a Table. Dtypes and the names of its axes are not compared."""
    is_series = value.ndim == 1
    frame = value.to_frame(0) if is_series else value
    # `table[["a"]].value_counts()` has an index of one level, whose labels are tuples.
    index = frame.index.get_level_values(0) if frame.index.nlevels == 1 else frame.index
    rows = [_cell(label) for label in index]
    return Table(
        rows,
        [_cell(label) for label in frame.columns],
        [[_cell(item) for item in row] for row in frame.astype(object).to_numpy()],
        is_series,
        is_numbered=frame.index.names == [None] and rows == list(range(len(rows))),
    )


def _cell(value: Any) -> Any:
    pandas = sys.modules["pandas"]
    if isinstance(value, tuple | list | np.ndarray):
        return tuple(map(_cell, value))
    if pandas.isna(value) is True:
        return None
    if isinstance(value, pandas.Period) and value.freqstr == "D":
        value = value.start_time
    if isinstance(value, TIME_TYPES):
        return time_of(value)
    if isinstance(value, pandas.Interval):  # its ends are the same as integers and as floats
        left, right = (str(_cell(end)).removesuffix(".0") for end in (value.left, value.right))
        opening, closing = "[" if value.closed_left else "(", "]" if value.closed_right else ")"
        return f"{opening}{left}, {right}{closing}"
    if isinstance(value, np.bool_):
        return value.item()
    if isinstance(value, numbers.Real | Decimal) and type(value) not in (bool, int):
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    return value if type(value) in (bool, int) else str(value)


def aligned(got: Table, expected: Table, order: Order) -> Table:
    """Return `got` with its columns and rows in the expected order, where their order is free."""
    if not order.columns and same_labels(got.columns, expected.columns):
        positions = _matching([*map(sort_key, got.columns)], [*map(sort_key, expected.columns)])
        cells = [[row[position] for position in positions] for row in got.cells]
        got = replace(got, columns=expected.columns, cells=cells)
    if order.rows or got.columns != expected.columns or len(got.rows) != len(expected.rows):
        return got
    # Row numbers say nothing once the order is free, so such rows are paired by their cells.
    by_label = not expected.is_numbered or (got.is_series and same_labels(got.rows, expected.rows))
    if by_label and not same_labels(got.rows, expected.rows):
        return got
    positions = _matching(_row_keys(got, by_label), _row_keys(expected, by_label))
    return replace(got, rows=expected.rows, cells=[got.cells[position] for position in positions])


def same_labels(first: list[Any], second: list[Any]) -> bool:
    """Return True if two lists hold the same labels, in any order."""
    return sorted(map(sort_key, first)) == sorted(map(sort_key, second))


def _row_keys(table: Table, by_label: bool) -> list[Any]:
    labels = table.rows if by_label else [None] * len(table.rows)
    return [sort_key((label, *row)) for label, row in zip(labels, table.cells, strict=True)]


def _matching(mine: list[Any], theirs: list[Any]) -> list[int]:
    """Return, for each of their keys, the position of mine that has the same rank."""
    my_order, their_order = (sorted(range(len(k)), key=k.__getitem__) for k in (mine, theirs))
    return [position for _, position in sorted(zip(their_order, my_order, strict=True))]


def sort_key(cell: Any) -> tuple[int, Any]:
    """Return a key that sorts cells of any types. Floats are rounded, so noise parts no equals."""
    if isinstance(cell, tuple):
        return 3, [sort_key(item) for item in cell]
    if isinstance(cell, str):
        return 2, cell
    if cell is None:
        return 0, 0
    return 1, float(f"{round(cell, 9):.6g}") if isinstance(cell, float) and cell % 1 else cell


def checked(table: Table) -> Table:
    """Return a table that was read from an untrusted process, or raise ValueError."""

    def is_cell(value: Any) -> bool:
        if isinstance(value, tuple):
            return all(map(is_cell, value))
        if isinstance(value, int):
            return abs(value) < 2**1000  # beyond that it is no float
        return value is None or isinstance(value, float | str)

    lists = [table.rows, table.columns, *table.cells]
    if not (
        all(isinstance(items, list) and all(map(is_cell, items)) for items in lists)
        and len(table.cells) == len(table.rows)
        and all(len(row) == len(table.columns) for row in table.cells)
        and (not table.is_series or len(table.columns) == 1)
    ):
        raise ValueError("this is no table")
    return table
