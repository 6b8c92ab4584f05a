"""Place the texts written on a plot, each at the cell or the bar that it belongs to."""

from collections import Counter
from math import isclose
from typing import Any

import numpy as np

from shared.feedback.display import cut, show, show_cell
from shared.feedback.plots.labels import folded
from shared.feedback.tables import Table

# A cell is a row and a column. A bar is an x or a y, and its rank by size among the bars there.
# Every text is given its nearest; one of the reference's binds only if it "is attached" to it.
NOTE_COLUMNS = ["text", "row", "column", "x", "y", "rank", "is attached"]
REACH = 0.15  # how far from a bar's end its text may stand, as a share of the longest bar


def in_cell(point: np.ndarray, xs: np.ndarray, ys: np.ndarray) -> dict[str, Any]:
    """Return the row and column of an image that a point is in. `xs` and `ys` are the edges."""
    place: dict[str, Any] = {"is attached": True}
    for name, edges, at in (("column", xs, point[0]), ("row", ys, point[1])):
        # A text at a cell's first corner is that cell's, as in `text(j, i, ...)` on a mesh.
        passed = (at - edges) * np.sign(edges[-1] - edges[0]) >= -1e-9
        place[name] = int(passed.sum()) - 1
        place["is attached"] &= bool(passed[0] and not passed[-1])
    return place


def at_bar(point: np.ndarray, axis: str, bars: list[list[float]], places: list[Any]) -> Any:
    """Return the bar that a point is at. Each of `bars` is its two sides, its base and its size."""
    along, up = point if axis == "x" else point[::-1]
    left, right, base, size = np.transpose(np.array(bars, float))
    middle = (left + right) / 2
    # Where two bars touch, a text on the edge runs over the second.
    nearest = int(np.nanargmin(np.abs(along + 1e-9 - middle)))
    stack = np.flatnonzero(np.isclose(middle, middle[nearest]))
    off = np.abs(up - base - size / 2) - np.abs(size) / 2  # negative inside the bar
    # In a stack, a text at an edge may be for either bar, or for their total.
    owners = [at for at in stack if len(stack) == 1 or off[at] < -abs(size[at]) / 4]
    sizes = [s for s, place in zip(size, places, strict=True) if place == places[nearest] and s]
    rank = sum(bool(s < size[owners[0]] - 1e-9) for s in sizes) if len(owners) == 1 else None
    is_near = off[stack].min() <= REACH * np.nanmax(np.abs(size))
    is_over = left[nearest] <= along <= right[nearest]
    return {axis: places[nearest], "rank": rank, "is attached": bool(is_near and is_over)}


def notes_fault(got: Table, expected: Table) -> str:
    """Describe the first text that is missing or out of place, or return "". More are allowed."""
    mine, theirs = (
        [dict(zip(NOTE_COLUMNS, row, strict=True)) for row in table.cells]
        for table in (got, expected)
    )
    has, wants = ([note["text"] for note in notes] for notes in (mine, theirs))
    if Counter(map(folded, wants)) - Counter(map(folded, has)):
        shown, wanted = (cut(show(texts), 200) for texts in (has, wants))
        return f"The texts on the plot are {shown}, expected {wanted}."
    for note in (note for note in theirs if note["is attached"]):
        same = (own for own in mine if folded(own["text"]) == folded(note["text"]))
        if not any(_is_at(own, note) for own in same):
            return f"The text {show(note['text'])} is in the wrong place. Expected it {_at(note)}."
    return ""


def _is_at(own: dict[str, Any], note: dict[str, Any]) -> bool:
    def agree(first: Any, second: Any) -> bool:
        if isinstance(first, float) and isinstance(second, float):
            return isclose(first, second, rel_tol=1e-4, abs_tol=2e-5)
        return bool(first == second)

    is_same_bar = own["rank"] == note["rank"] or None in (own["rank"], note["rank"])
    return is_same_bar and all(agree(own[key], note[key]) for key in ("row", "column", "x", "y"))


def _at(note: dict[str, Any]) -> str:
    if note["row"] is not None:
        return f"in the cell of row {note['row']}, column {note['column']}"
    return f"on its own bar, at {show_cell(note['y'] if note['x'] is None else note['x'])}"
