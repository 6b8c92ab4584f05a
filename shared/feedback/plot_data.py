"""A plot as plain data: what its reader sees, however it was drawn. `plots` makes these."""

import sys
from dataclasses import dataclass
from typing import Any

from shared.feedback.tables import Table

# Each kind of mark has a table with these columns. "x" and "y" hold numbers, dates or categories.
BOX = ["low", "first quartile", "median", "third quartile", "high", "outliers"]
COLUMNS = {
    "bars": ["x", "height", "base"],
    "horizontal bars": ["y", "length", "base"],
    "boxes": ["x", *BOX],
    "horizontal boxes": ["y", *BOX],
    "error bars or stems": ["x", "low", "high"],
    "horizontal error bars or stems": ["y", "low", "high"],
    "points": ["x", "y", "colour"],
    "lines": ["line", "x", "y"],
    "horizontal lines": ["y"],
    "vertical lines": ["x"],
    "sloping lines": ["slope", "intercept"],
    "filled areas": ["x", "low", "high"],
    "horizontal bands": ["low", "high"],
    "vertical bands": ["low", "high"],
    "wedges": ["share", "label"],
}
BARS = ("bars", "horizontal bars")  # upright, then on their side
GUIDES = ("horizontal lines", "vertical lines", "sloping lines")  # these have no ends
SERIES = "legend entry"  # a last column, where the legend names some of the marks
LEGEND = "legend"  # all of its texts, whatever they name
CAPTIONS = ("title", "figure title", "x label", "y label", "figure x label", "figure y label")
# An image's cells have the first if someone chose their ticks, and else the second.
CELL_LABELS = {"row labels": "row numbers", "column labels": "column numbers"}
CATEGORIES = {"x": "x categories", "y": "y categories"}  # their positions, in reading order
NOTES, PANEL, FIGURE, LAYOUT, UNREAD = "notes", "panel", "figure", "layout of the bars", "unread"
PRINTED = "printed lines"  # on the first panel, where the question asks for both
MALFORMED = (TypeError, ValueError, LookupError, AttributeError, ArithmeticError)


@dataclass(frozen=True)
class BlankAxes:
    """An argument of a case that reaches the answer as new, empty matplotlib axes."""


def is_drawn(value: Any) -> bool:
    """Return True for a figure, axes, or something drawn on them, without importing matplotlib."""
    artist = sys.modules.get("matplotlib.artist")
    return artist is not None and isinstance(value, artist.Artist)


class Plot(dict[str, Any]):
    """One pair of axes: its texts, and a table for each kind of mark on it."""

    @property
    def marks(self) -> dict[str, Table]:
        """Return the table of each kind of mark that is on the plot."""
        return {kind: self[kind] for kind in COLUMNS if isinstance(self.get(kind), Table)}


def numbered(columns: list[str], cells: list[list[Any]]) -> Table:
    """Return a table whose rows have no labels of their own."""
    return Table(list(range(len(cells))), columns, cells, is_numbered=True)


def column(table: Table, name: str) -> list[Any]:
    """Return the cells of the column with this name, or none if the table lacks it."""
    return table.column(table.columns.index(name)) if name in table.columns else []
