"""Set aside the ways in which a plot is free to differ from the expected one."""

import re
from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from shared.feedback.plot_data import (
    BARS,
    CAPTIONS,
    CATEGORIES,
    CELL_LABELS,
    COLUMNS,
    GUIDES,
    LEGEND,
    MALFORMED,
    NOTES,
    PANEL,
    SERIES,
    UNREAD,
    Plot,
    column,
    numbered,
)
from shared.feedback.plots.heat_maps import cells_in_order
from shared.feedback.plots.highlights import without_highlights
from shared.feedback.plots.labels import labels_as_asked, reworded, spelled_as
from shared.feedback.plots.lines import lines_as_asked
from shared.feedback.plots.notes import NOTE_COLUMNS, notes_fault
from shared.feedback.plots.wording import names_nothing
from shared.feedback.tables import Order, Table, aligned

_DECORATIONS = (*GUIDES, "filled areas", "horizontal bands", "vertical bands", UNREAD)
_NEVER_COMPARED = (LEGEND, *CELL_LABELS.values())  # they only serve to read the other parts


def as_asked(got: Plot, expected: Plot, order: Order) -> Plot:
    """Return `got` in the expected plot's terms, without labels and guides that are not asked."""
    try:
        return _as_asked(Plot(got), expected, order)
    except MALFORMED:
        return got  # it came from another process, and may be anything


def relabelled(got: Any, expected: Any, order: Order) -> Any:
    """Return a plot, or plots, with the expected wording. None if that mends nothing."""
    mine, theirs = (value if isinstance(value, list) else [value] for value in (got, expected))
    if not theirs or not all(isinstance(plot, Plot) for plot in [*mine, *theirs]):
        return None
    try:
        panels = [_as_asked(Plot(a), b, order) for a, b in zip(mine, theirs, strict=True)]
        mended = reworded(panels, theirs, [plot.get(LEGEND, []) for plot in mine])
        if mended and all(map(_has_same_labels, mended, panels)):
            return None
    except MALFORMED:  # also if it has other panels or marks
        return None
    return mended[0] if mended and isinstance(expected, Plot) else mended


def _has_same_labels(first: Plot, second: Plot) -> bool:
    return first.marks == second.marks and all(first.get(k) == second.get(k) for k in CAPTIONS)


def _as_asked(got: Plot, expected: Plot, order: Order) -> Plot:
    for axis in CATEGORIES:
        _rename_places(got, expected, axis)
    if not order.columns:
        got = cells_in_order(got, expected)
    labels_as_asked(got, expected)
    without_highlights(got, expected)
    lines_as_asked(got, expected)
    legend = got.get(LEGEND)
    # Where marks are missing, a decoration may be what was drawn in their place.
    lacks_marks = any(kind not in got for kind in expected.marks)
    free = [*CAPTIONS, *CELL_LABELS, *_NEVER_COMPARED, NOTES, PANEL, *CATEGORIES.values()]
    free += [] if lacks_marks else _DECORATIONS
    got = Plot({key: part for key, part in got.items() if key in expected or key not in free})
    for key, wanted in expected.items():
        if key == NOTES:
            notes = got.get(key, numbered(NOTE_COLUMNS, []))
            got[key] = notes if notes_fault(notes, wanted) else wanted
        elif key in _NEVER_COMPARED or (key == PANEL and not order.columns):
            got[key] = wanted
        elif key in CATEGORIES.values():
            shown = [name for name in got[key].rows if name in wanted.rows] if key in got else []
            if not order.columns or (shown or _ascending(wanted.rows)) == wanted.rows:
                got[key] = wanted
            else:
                got[key] = replace(wanted, rows=_completed(shown, wanted.rows))
        elif key in COLUMNS and key in got:
            got[key] = _marks_as_asked(key, got[key], wanted)
    if LEGEND in expected and any(names_nothing(got, expected, kind) for kind in expected.marks):
        got[LEGEND] = legend or []  # for the message
    return got


def _ascending(names: list[Any]) -> list[Any]:
    """Sort names as an axis of numbers or dates has them."""
    return sorted(names, key=lambda name: (isinstance(name, str), name))


def _completed(shown: list[Any], wanted: list[Any]) -> list[Any]:
    """Return the order of categories to compare. A missing one is left for the marks to show."""
    if not shown:
        return _ascending(wanted)
    return shown if len(shown) == len(wanted) else wanted


def _rename_places(got: Plot, expected: Plot, axis: str) -> None:
    """Give places on an axis their expected names, in place: a period may be its first day."""
    wanted = {
        p for table in expected.marks.values() for p in column(table, axis) if isinstance(p, str)
    }
    by_day = _other_ends(wanted) | {day: place for place in sorted(wanted) for day in _days(place)}
    categories = got.get(CATEGORIES[axis])
    positions = {}
    if categories and not wanted:
        positions = dict(zip(categories.rows, categories.column(0), strict=True))

    def renamed(place: Any) -> Any:
        if isinstance(place, float) and (year := f"{place:g}-01-01 to {place:g}-12-31") in wanted:
            return year
        if not isinstance(place, str) or place in wanted:
            return place
        if not wanted and (whole := re.fullmatch(r"(\d{4})-01-01 to \1-12-31", place)):
            return float(whole[1])
        if (respelled := spelled_as(place, wanted)) in wanted:
            return respelled
        return next((by_day[d] for d in _days(place) if d in by_day), positions.get(place, place))

    for kind, table in (got.marks | ({NOTES: got[NOTES]} if NOTES in got else {})).items():
        cells = [
            [renamed(c) if name == axis else c for name, c in zip(table.columns, row, strict=True)]
            for row in table.cells
        ]
        got[kind] = replace(table, cells=cells)
    if categories:
        got[CATEGORIES[axis]] = replace(categories, rows=[*map(renamed, categories.rows)])


def _other_ends(places: set[str]) -> dict[str, str]:
    """Map each period's other end to the date given, if all dates begin, or all end, a period."""
    if not all(re.fullmatch(r"\d{4}-\d\d-\d\d", place) for place in places):
        return {}
    names = sorted(places)
    days = np.array(names, "datetime64[D]")
    ends: dict[str, str] = {}
    for span in (1, 3, 12):
        months = days.astype("datetime64[M]").astype(int) // span * span
        first, after = ((months + n).astype("datetime64[M]").astype(days.dtype) for n in (0, span))
        for own, other in ((first, after - 1), (after - 1, first)):
            if (days == own).all():
                ends |= dict(zip(map(str, other), names, strict=True))
    return ends


def _days(place: str) -> list[str]:
    if re.fullmatch(r"\d{4}-(0[1-9]|1[0-2])", place):
        return [f"{place}-01", str((np.datetime64(place) + 1).astype("datetime64[D]") - 1)]
    return place.split(" to ") if re.match(r"\d{4}-\d\d-\d\d to ", place) else [place]


def _marks_as_asked(kind: str, got: Table, expected: Table) -> Table:
    rows = [dict(zip(got.columns, row, strict=True)) for row in got.cells]
    if len(set(column(expected, "colour"))) == 1:
        rows = [row | {"colour": column(expected, "colour")[0]} for row in rows]
    got = numbered(expected.columns, [[row.get(c, "") for c in expected.columns] for row in rows])
    if kind in BARS:
        got = numbered(got.columns, _with_empty_bars(got.cells, expected.cells))
    if kind != "lines":
        got = aligned(got, expected, Order(rows=False))
    if len(got.cells) != len(expected.cells):
        return got
    pairs = zip(got.cells, expected.cells, strict=True)
    return replace(got, cells=[_row_as_asked(got.columns, *pair) for pair in pairs])


def _with_empty_bars(got: list[list[Any]], expected: list[list[Any]]) -> list[list[Any]]:
    """Return `got` with a bar of no height wherever it lacks one, since the two look the same."""

    def place(row: list[Any]) -> Any:
        return round(row[0], 6) if isinstance(row[0], float) else row[0]

    rows = [row for row in got if row[1]]
    lacking = Counter(map(place, expected)) - Counter(map(place, rows))
    if not {*map(place, rows)} <= {*map(place, expected)}:
        return got  # it has other bins or categories, and is shown as it is
    named = {(place(row), *row[3:]) for row in rows}
    for row in sorted(expected, key=lambda r: (bool(r[1]), (place(r), *r[3:]) in named)):
        if lacking[place(row)]:
            lacking[place(row)] -= 1
            rows.append([row[0], 0.0, *row[2:]])
    return rows


def _row_as_asked(columns: list[str], got: list[Any], expected: list[Any]) -> list[Any]:
    """Return a mark's row with the expected cell for each name or colour that is free."""
    wanted = dict(zip(columns, expected, strict=True))
    free = [name for name in (SERIES, "label") if not wanted.get(name)]
    if wanted.get(SERIES) and got[-1] and isinstance(wanted.get("colour"), str):
        free.append("colour")
    return [wanted[name] if name in free else cell for name, cell in zip(columns, got, strict=True)]
