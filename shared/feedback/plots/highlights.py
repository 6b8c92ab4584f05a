"""Set aside points that only draw the eye to data that the plot shows anyway."""

from collections import Counter
from itertools import pairwise
from typing import Any

import numpy as np

from shared.feedback.plot_data import Plot, numbered


def without_highlights(got: Plot, expected: Plot) -> None:
    """Remove, in place, points that lie on other marks, or one spare point with its own look."""
    if "points" not in got:
        return
    rows = got["points"].cells
    if "points" not in expected:
        if all(lies_on_data(row[:2], got) for row in rows):
            del got["points"]
    elif len(rows) == len(expected["points"].cells) + 1:
        appearances = Counter(row[2] for row in rows)
        for at in reversed([at for at, row in enumerate(rows) if appearances[row[2]] == 1]):
            point, rest = rows[at][:2], rows[:at] + rows[at + 1 :]
            if any(point == row[:2] for row in rest) or lies_on_data(point, got):
                got["points"] = numbered(got["points"].columns, _regrouped(rest))
                return


def lies_on_data(point: Any, plot: Plot) -> bool:
    """Return True if a point is on one of the plot's lines, or at the end of a bar."""
    rows = {kind: table.cells for kind, table in plot.marks.items()}
    ends = [[x, size + base] for x, size, base, *_ in rows.get("bars", [])]
    ends += [[size + base, y] for y, size, base, *_ in rows.get("horizontal bars", [])]
    steps = [(a[1:3], b[1:3]) for a, b in pairwise(rows.get("lines", [])) if a[0] == b[0]]
    ends += [end for step in steps for end in step]
    return any(all(map(_same, point, end)) for end in ends) or any(
        _is_between(point, *step) for step in steps
    )


def _same(first: Any, second: Any) -> bool:
    if isinstance(first, str) or isinstance(second, str):
        return bool(first == second)
    return bool(abs(first - second) <= 2e-5 + 1e-4 * abs(second))


def _is_between(point: Any, start: list[Any], end: list[Any]) -> bool:
    if any(isinstance(cell, str) for cell in (*point, *start, *end)) or start == end:
        return False
    step = np.subtract(end, start)
    share = np.clip(np.subtract(point, start) @ step / (step @ step), 0, 1)
    return all(map(_same, point, start + share * step))


def _regrouped(rows: list[list[Any]]) -> list[list[Any]]:
    """Return the rows of points with their colour groups numbered without a gap."""
    groups = sorted({r[2] for r in rows if isinstance(r[2], str)}, key=lambda g: (len(g), g))
    names = {group: f"group {number}" for number, group in enumerate(groups, 1)}
    return [[x, y, names.get(colour, colour), *rest] for x, y, colour, *rest in rows]
