"""Pair a plot's lines with the expected ones, by the paths that they trace."""

from dataclasses import dataclass, replace
from itertools import groupby, product
from typing import Any

import numpy as np

from shared.feedback.plot_data import COLUMNS, GUIDES, SERIES, Plot, column, numbered
from shared.feedback.plots.highlights import lies_on_data

SAME = 2e-5  # as a share of the expected line's extent
SAME_CURVE, MANY = 5e-3, 30  # for one curve that is sampled at two numbers of points, both many


@dataclass(frozen=True)
class Polyline:
    """The points of one line, and its name in the legend."""

    points: list[tuple[Any, ...]]
    name: str


def lines_as_asked(got: Plot, expected: Plot) -> None:
    """Restate `got`'s lines, in place, as the expected ones wherever a reader sees the same."""
    mine, theirs = _lines(got), _lines(expected)
    pairs: dict[int, Polyline] = {}
    gaps = sorted(
        (_gap(line.points, wanted.points), line.name != wanted.name, i, j)
        for (i, line), (j, wanted) in product(enumerate(mine), enumerate(theirs))
    )
    spare = dict(enumerate(mine))
    for gap, _, i, j in gaps:
        if gap == 0 and i in spare and j not in pairs:
            pairs[j] = replace(spare.pop(i), points=theirs[j].points)
    edges = _edges(got) if "filled areas" in expected else set()
    for j, wanted in enumerate(theirs):
        if j not in pairs and (stand_in := _stand_in(wanted, got, expected, edges)):
            pairs[j] = stand_in
    for i, line in list(spare.items()):
        is_extra = len(spare) > len(theirs) - len(pairs)
        is_highlight = len(line.points) == 1 and lies_on_data(line.points[0], got)
        adds_nothing = is_highlight or _rounded(line.points) <= edges
        if is_extra and (adds_nothing or _add_as_guide(line, got, expected)):
            del spare[i]
    for _, _, i, j in gaps:
        if i in spare and j not in pairs:
            pairs[j] = spare.pop(i)
    lines = [*(pairs[j] for j in sorted(pairs)), *spare.values()]
    rows = [[n, *point, line.name] for n, line in enumerate(lines, 1) for point in line.points]
    _put(got, "lines", rows)


def _rows(plot: Plot, kind: str) -> list[list[Any]]:
    """Return the rows of one kind of mark, each ending with its name in the legend."""
    if kind not in plot:
        return []
    return [row if SERIES in plot[kind].columns else [*row, ""] for row in plot[kind].cells]


def _put(plot: Plot, kind: str, rows: list[list[Any]]) -> None:
    plot.pop(kind, None)
    if rows:
        plot[kind] = numbered([*COLUMNS[kind], SERIES], rows)


def _lines(plot: Plot) -> list[Polyline]:
    groups = groupby(_rows(plot, "lines"), key=lambda row: (row[0], row[3]))
    return [Polyline([tuple(row[1:3]) for row in rows], name) for (_, name), rows in groups]


def _gap(mine: list[tuple[Any, ...]], theirs: list[tuple[Any, ...]]) -> float:
    """Return how far apart two pens get that trace two lines in step, or 0 if it does not show."""
    both = np.column_stack([_numbers(cells) for cells in zip(*theirs, *mine, strict=True)])
    wanted = both[: len(theirs)]
    # The constant is for a line with no extent one way.
    both = (both - wanted[0]) / (np.ptp(wanted, axis=0) + 0.1)
    paths = both[: len(theirs)], both[len(theirs) :]
    lengths = [np.append(0, np.hypot(*np.diff(path, axis=0).T).cumsum()) for path in paths]
    stops = [length / (length[-1] or 1) for length in lengths]
    first, second = (
        np.array([np.interp(np.concatenate(stops), own, values) for values in path.T])
        for own, path in zip(stops, paths, strict=True)
    )
    gap = float(min(np.abs(first - second).max(), _in_step(*paths)))
    is_resampled = min(len(mine), len(theirs)) >= MANY and len(mine) != len(theirs)
    has_same_ends = np.abs(paths[0][[0, -1]] - paths[1][[0, -1]]).max() < SAME
    return 0.0 if gap < (SAME_CURVE if is_resampled and has_same_ends else SAME) else gap


def _in_step(first: np.ndarray, second: np.ndarray) -> float:
    """Return the gap to the second line reversed: one over categories may start at either end."""
    return float(np.abs(first - second[::-1]).max()) if len(first) == len(second) else np.inf


def _numbers(cells: tuple[Any, ...]) -> np.ndarray:
    if not any(isinstance(cell, str) for cell in cells):
        return np.array(cells, float)
    try:
        days = [str(cell).partition(" to ")[0] for cell in cells]
        return np.array(days, "datetime64[ms]").astype(float)
    except ValueError:
        ranks = {cell: rank for rank, cell in enumerate(dict.fromkeys(cells))}
        return np.array([ranks[cell] for cell in cells], float)


def _as_guide(line: Polyline) -> tuple[str, list[Any]] | None:
    """Return the kind and row of the endless line that a straight one lies on, or None."""
    first, last = line.points[0], line.points[-1]
    for kind, axis in (("horizontal lines", 1), ("vertical lines", 0)):
        if first != last and len({point[axis] for point in line.points}) == 1:
            return kind, [first[axis]]
    if any(isinstance(cell, str) for cell in (*first, *last)) or first[0] == last[0]:
        return None
    slope = (last[1] - first[1]) / (last[0] - first[0])
    guide = "sloping lines", [slope, first[1] - slope * first[0]]
    return None if _gap([first, last], line.points) else guide


def _add_as_guide(line: Polyline, got: Plot, expected: Plot) -> bool:
    """Restate a spare line as a guide, if it is level, upright or wanted. Return True if so."""
    kind, row = _as_guide(line) or ("", [])
    if not kind or (kind == "sloping lines" and kind not in expected):
        return False
    _put(got, kind, [*_rows(got, kind), [*row, line.name]])
    return True


def _stand_in(wanted: Polyline, got: Plot, expected: Plot, edges: set[Any]) -> Polyline | None:
    """Return an area's edge or a spare guide that shows what the `wanted` line does, or None."""
    if _rounded(wanted.points) <= edges:
        return wanted
    kind, cells = _as_guide(wanted) or ("", [])
    rows = _rows(got, kind) if kind in GUIDES else []
    for at, row in enumerate(rows if len(rows) > len(_rows(expected, kind)) else []):
        if row[:-1] == cells or _are_close(row[:-1], cells):
            _put(got, kind, rows[:at] + rows[at + 1 :])
            return replace(wanted, name=row[-1])
    return None


def _are_close(first: list[Any], second: list[Any]) -> bool:
    are_numbers = not any(isinstance(cell, str) for cell in first + second)
    return are_numbers and bool(np.allclose(first, second, SAME, SAME))


def _edges(plot: Plot) -> set[Any]:
    if (areas := plot.get("filled areas")) is None:
        return set()
    sides = (zip(column(areas, "x"), column(areas, side), strict=True) for side in ("low", "high"))
    return _rounded([point for side in sides for point in side])


def _rounded(points: list[tuple[Any, ...]]) -> set[Any]:
    return {tuple(round(c, 6) if isinstance(c, float) else c for c in point) for point in points}
