"""Find the first way in which a plain value differs from the expected one.

A tuple, list, array or tensor of the same numbers is equal, but shapes must match. A dict's order
is free. The default tolerance lets float32 pass, but never an integer's neighbour: lower `relative`
for money, and `absolute` for p-values.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import indent
from typing import Any, NamedTuple

import numpy as np

from shared.feedback.dates import Time
from shared.feedback.display import count, cut, show, show_cell, show_table
from shared.feedback.plot_data import Plot
from shared.feedback.plots.matching import as_asked
from shared.feedback.plots.wording import differs_in_one_way, other_panels, other_parts
from shared.feedback.tables import Order, Table, aligned, same_labels
from shared.feedback.values import Opaque, holds_a_table, is_numeric, to_plain, without_labels


@dataclass(frozen=True)
class Tolerance:
    """Two numbers agree when |got - expected| <= absolute + relative * |expected|.

    With the default values, an expected integer is also not mistaken for its neighbour.
    """

    relative: float = 1e-4
    absolute: float = 2e-5

    def allows(self, got: Any, expected: Any) -> np.ndarray:
        """Return, for each pair of numbers, whether they agree. Two NaNs do."""
        are_counts = np.asarray(expected).dtype.kind == "i" and self == Tolerance()
        if are_counts and np.asarray(got).dtype.kind == "i":
            return np.asarray(np.equal(got, expected))  # a float has too few digits for some
        got, expected = np.asarray(got, float), np.asarray(expected, float)
        # This is `np.isclose`, without the overhead that a search would pay thousands of times.
        with np.errstate(all="ignore"):
            allowed = self.absolute + self.relative * abs(expected)
            is_near = abs(got - expected) <= (np.minimum(allowed, 0.49) if are_counts else allowed)
        both_nan = (got != got) & (expected != expected)
        return (is_near & np.isfinite(expected)) | (got == expected) | both_nan


EXACT = Tolerance(0.0, 0.0)
PLOT_PARTS = "the plot has the right parts"
NOT_A_NUMBER = "the result has no NaN or infinity"


@dataclass(frozen=True)
class Difference:
    """What should hold, and what was seen instead."""

    claim: str
    detail: str


class Index(NamedTuple):
    """One step into a nested value, such as a dict's key or "item 2"."""

    label: str
    is_key: bool


IndexPath = tuple[Index, ...]


def conformed(got: Any, expected: Any, order: Order) -> Any:
    """Return `got` without the ways in which it is free to differ, such as its columns' order."""
    if isinstance(expected, Table):
        if isinstance(got, Table):
            return aligned(got, expected, order)
        has_no_labels = expected.is_series and expected.is_numbered
        if has_no_labels and isinstance(got, list | np.ndarray) and _is_flat(got):
            cells = [[None if item != item else item] for item in np.array(got, object).tolist()]
            return aligned(Table(list(range(len(got))), [0], cells, True, True), expected, order)
        return got
    if isinstance(expected, Plot):
        return as_asked(got, expected, order) if isinstance(got, Plot) else got
    if isinstance(expected, dict) and isinstance(got, dict):
        return {key: conformed(item, expected.get(key), order) for key, item in got.items()}
    if isinstance(expected, list) and isinstance(got, list) and len(got) == len(expected):
        return to_plain([conformed(*pair, order) for pair in zip(got, expected, strict=True)])
    if isinstance(expected, list | np.ndarray) and holds_a_table(got):
        return without_labels(got)
    return got


def difference(got: Any, expected: Any, tolerance: Tolerance) -> Difference | None:
    """Return the first difference in type, shape, NaN or value, in that order, or None."""
    return form_difference(got, expected) or value_difference(got, expected, tolerance)


def form_difference(got: Any, expected: Any) -> Difference | None:
    """Return the first part with the wrong type or shape, or with a NaN that is not expected."""
    if panels := other_panels(got, expected):
        return Difference(PLOT_PARTS, panels)
    for place, mine, theirs in _leaves(got, expected):
        if _is_empty(mine) and _is_empty(theirs):
            continue
        if _sort(mine) != _sort(theirs):
            claim = "the result has the right type"
            if _is_empty(mine) or _is_empty(theirs):
                claim = "the result has the right length"
            detail = f"{place}got {describe(mine)}, expected {describe(theirs)}"
            return Difference(claim, detail)
        if isinstance(theirs, Table):
            if off := _label_difference(place, mine, theirs):
                is_plot = isinstance(expected[0] if type(expected) is list else expected, Plot)
                return Difference("the plot shows the right data", off.detail) if is_plot else off
        elif isinstance(theirs, Plot):
            return Difference(PLOT_PARTS, place + other_parts(mine, theirs))
        elif isinstance(theirs, list | dict) or (
            is_numeric(theirs) and np.shape(mine) != np.shape(theirs)
        ):
            detail = f"{place}got {describe(mine)}, expected {describe(theirs)}"
            if all(isinstance(v, np.ndarray) and v.ndim == 1 for v in (mine, theirs)):
                detail += f"\n{_got_and_expected('', mine, theirs)}"
            return Difference("the result has the right shape", detail)
        if is_numeric(theirs) and np.any(~np.isfinite(mine) & np.isfinite(theirs)):
            detail = _got_and_expected(place, mine, theirs)
            question = "Is there a division by zero, a mean of no rows, or a root of a negative?"
            return Difference(NOT_A_NUMBER, f"{detail}\n{question}")
    return None


def value_difference(got: Any, expected: Any, tolerance: Tolerance) -> Difference | None:
    """Return the first part whose value is off, of two values that have the same form."""
    for place, mine, theirs in _leaves(got, expected):
        if _is_empty(mine) and _is_empty(theirs):
            continue
        if isinstance(theirs, Table):
            if off := _cell_difference(place, mine, theirs, tolerance):
                return off
            continue
        agrees = tolerance.allows(mine, theirs).all() if is_numeric(theirs) else mine == theirs
        if not agrees:
            return Difference(
                "the result has the expected value", _got_and_expected(place, mine, theirs)
            )
    return None


def _label_difference(place: str, got: Table, expected: Table) -> Difference | None:
    sides = [("columns", got.columns, expected.columns), ("rows", got.rows, expected.rows)]
    for side, mine, theirs in sides:
        if mine == theirs:
            continue
        if same_labels(mine, theirs):
            return Difference(f"the {side} are in the right order", _both(place, got, expected))
        return Difference(f"the table has the right {side}", _both(place, got, expected))
    return None


def _cell_difference(
    place: str, got: Table, expected: Table, tolerance: Tolerance
) -> Difference | None:
    for row, label in enumerate(expected.rows):
        for name, mine, theirs in zip(
            expected.columns, got.cells[row], expected.cells[row], strict=True
        ):
            if not _cells_agree(mine, theirs, tolerance):
                column = "" if expected.is_series else f", column {show_cell(name)}"
                cell = f"row {show_cell(label)}{column}"
                say = describe if _is_text_for_time(mine, theirs) else _quoted
                first = f"{place}{cell}: got {say(mine)}, expected {say(theirs)}"
                detail = f"{first}\n{_both('', got, expected, row)}"
                return Difference("the result has the expected value", detail)
    return None


def _cells_agree(got: Any, expected: Any, tolerance: Tolerance) -> bool:
    if isinstance(got, tuple) and isinstance(expected, tuple) and len(got) == len(expected):
        return all(_cells_agree(*pair, tolerance) for pair in zip(got, expected, strict=True))
    if got == expected:
        return not _is_text_for_time(got, expected)
    return is_numeric(got) and is_numeric(expected) and bool(tolerance.allows(got, expected))


def _is_text_for_time(first: Any, second: Any) -> bool:
    return {type(first), type(second)} == {str, Time}


def _quoted(cell: Any) -> str:
    return "NaN" if cell is None else cut(show(cell), 100)


def _both(place: str, got: Table, expected: Table, row: int = 0) -> str:
    mine, theirs = (indent(show_table(table, row), "  ") for table in (got, expected))
    return f"{place}got\n{mine}\nexpected\n{theirs}"


def _is_flat(value: Any) -> bool:
    return all(isinstance(item, str | int | float | np.generic) for item in value)


def _leaves(got: Any, expected: Any) -> Iterator[tuple[str, Any, Any]]:
    """Yield `paired_parts`, with plots split further, and each place as a prefix for a message."""
    for place, mine, theirs in paired_parts(got, expected):
        parts = [(place, mine, theirs)]
        if isinstance(mine, Plot) and isinstance(theirs, Plot) and not other_parts(mine, theirs):
            parts = [*paired_parts(dict(mine), dict(theirs), place)]
        for path, first, second in parts:
            yield "".join(f"{index.label}: " for index in path), first, second


def paired_parts(
    got: Any, expected: Any, place: IndexPath = ()
) -> Iterator[tuple[IndexPath, Any, Any]]:
    """Yield the matching leaves of two values, or their containers where those do not line up."""
    are_plots = isinstance(got, Plot) and isinstance(expected, Plot)
    if are_plots and (other_parts(got, expected) or not differs_in_one_way(got, expected)):
        yield place, got, expected
    elif isinstance(expected, dict) and isinstance(got, dict) and got.keys() == expected.keys():
        for key in expected:
            yield from paired_parts(got[key], expected[key], (*place, Index(str(key), True)))
    elif _is_words(expected) and _is_words(got) and len(got) == len(expected):
        yield place, tuple(got), tuple(expected)
    elif _lines_up(got, expected):
        for index, (mine, theirs) in enumerate(zip(got, expected, strict=True)):
            label = f"panel {index + 1}" if isinstance(theirs, Plot) else f"item {index}"
            yield from paired_parts(mine, theirs, (*place, Index(label, False)))
    else:
        yield place, got, expected


def _lines_up(got: Any, expected: Any) -> bool:
    both = all(isinstance(value, list | np.ndarray) for value in (got, expected))
    ragged = isinstance(got, list) or isinstance(expected, list)
    return both and ragged and len(got) == len(expected)


def _is_words(value: Any) -> bool:
    return isinstance(value, list) and all(type(item) is str for item in value)


def _is_empty(value: Any) -> bool:
    return isinstance(value, list | np.ndarray) and len(value) == 0


def _sort(value: Any) -> object:
    if isinstance(value, Table):
        return Table, value.is_series
    return float if is_numeric(value) else type(value)


def describe(value: Any) -> str:
    """Return a phrase for a value's type and size, such as "an array of shape (3, 2)"."""
    if isinstance(value, np.ndarray):
        return f"an array of shape {value.shape}"
    if isinstance(value, Table):
        kind = "a Series" if value.is_series else "a DataFrame"
        return f"{kind} with {count(len(value.rows), 'row')}"
    if isinstance(value, Plot):
        return f"a plot with {cut(', '.join(map(str, value)), 200) or 'nothing that can be read'}"
    if isinstance(value, list) and value and all(isinstance(item, Plot) for item in value):
        return count(len(value), "plot")
    if isinstance(value, list):
        return f"{count(len(value), 'item')}, {cut(show(value), 200)}"
    if isinstance(value, dict):
        return f"a dict with the keys {cut(show(list(value)), 200)}"
    if value is None or isinstance(value, Opaque):
        return cut(show(value), 200)
    nouns: dict[type, str] = {str: "string", Time: "date or time", set: "set", bool: "value"}
    return f"the {nouns.get(type(value), 'number')} {cut(show(value), 200)}"


def _got_and_expected(place: str, got: Any, expected: Any) -> str:
    mine, theirs = (
        cut(show(list(value) if isinstance(value, tuple) else value), 500)
        for value in (got, expected)
    )
    if len(mine) + len(theirs) < 60:
        return f"{place}got {mine}, expected {theirs}"
    return f"{place.strip()}\ngot      {mine}\nexpected {theirs}".lstrip("\n")
