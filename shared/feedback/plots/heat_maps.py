"""Reorder a heat map's named rows and columns, which it may show in any order."""

from dataclasses import replace

import numpy as np

from shared.feedback.plot_data import CELL_LABELS, NOTES, Plot
from shared.feedback.plots.labels import folded


def cells_in_order(got: Plot, expected: Plot) -> Plot:
    """Return `got` with its cells where the expected plot has their names, unless that is worse."""
    if "image" not in got or np.shape(got["image"]) != np.shape(expected.get("image", ())):
        return got
    moved = Plot(got)
    for axis, key in enumerate(CELL_LABELS):
        mine, theirs = (folded(plot.get(key, "")).split(",") for plot in (got, expected))
        if sorted(mine) == sorted(set(theirs)) and len(mine) == np.shape(got["image"])[axis]:
            _move(moved, axis, [mine.index(name) for name in theirs])
            moved[key] = expected.get(key, "")
    # Right cells under the wrong names are best told as wrong names.
    is_spoilt = _has_cells_of(got, expected) and not _has_cells_of(moved, expected)
    return got if is_spoilt else moved


def _has_cells_of(got: Plot, expected: Plot) -> bool:
    return bool(np.allclose(got["image"], expected["image"], equal_nan=True))


def _move(plot: Plot, axis: int, positions: list[int]) -> None:
    """Reorder an image's rows or columns in place, with the texts in their cells."""
    plot["image"] = np.take(plot["image"], positions, axis)
    if notes := plot.get(NOTES):
        at = notes.columns.index(("row", "column")[axis])
        places = {old: new for new, old in enumerate(positions)}
        cells = [[*row[:at], places.get(row[at]), *row[at + 1 :]] for row in notes.cells]
        plot[NOTES] = replace(notes, cells=cells)
