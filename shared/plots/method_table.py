"""The table of methods as a figure."""

from typing import TYPE_CHECKING

import numpy as np

from shared.mitigation.study import GAPS
from shared.plots.charts import show, side_by_side
from shared.plots.style import COLOURS, GREY, MARKERS

if TYPE_CHECKING:
    import pandas as pd

_KINDS = {False: "decides without the group", True: "needs the group to decide"}


def plot_methods(table: "pd.DataFrame") -> None:
    """The accuracy, and each gap with its interval, of every row of `compare`'s table."""
    columns = ["accuracy", *GAPS.values()]
    panels = side_by_side(len(columns), width=2.4, height=1.3 + 0.27 * len(table), sharey=True)
    for axes, column in zip(panels, columns, strict=True):
        for number, (needed, kind) in enumerate(_KINDS.items()):
            places = np.flatnonzero(table["group at decision"] == needed)
            rows, colour = table.iloc[places], COLOURS[number]
            axes.plot(rows[column], places, MARKERS[number], color=colour, markersize=4, label=kind)
            if column != "accuracy":
                axes.hlines(places, rows[f"{column} low"], rows[f"{column} high"], color=colour)
        if column != "accuracy":
            axes.axvline(0, color=GREY, linewidth=0.8, zorder=0)
        axes.grid(axis="y", alpha=0.25)
        axes.locator_params(axis="x", nbins=4)
        axes.set_xlabel(column)
    panels[0].set_yticks(range(len(table)), table.index)
    panels[0].set_ylabel("method")
    panels[0].invert_yaxis()
    handles = panels[0].get_legend_handles_labels()
    panels[0].figure.legend(*handles, loc="outside upper center", ncols=2)
    show()
