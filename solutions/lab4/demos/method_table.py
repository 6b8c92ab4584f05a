"""The table of methods as a figure."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from shared.plots.charts import OTHER_COLOURS, OTHER_MARKERS, side_by_side
from shared.plots.display import listed, show
from shared.plots.style import GREY

from .comparison import MEASURES

if TYPE_CHECKING:
    import pandas as pd

_KINDS = {False: "decides without the group", True: "needs the group to decide"}


def plot_methods(
    table: "pd.DataFrame",
    title: str,
    base_rate: float,
    *,
    spans: Mapping[str, tuple[float, float]] | None = None,
    earlier: "pd.DataFrame | None" = None,
) -> None:
    """Plot the accuracy and the gaps, with their intervals, of every row of `compare`'s table.

    `base_rate` gives the accuracy of deciding alike for all. `spans` holds the least range of a
    measure's axis, so that figures can share a scale. `earlier` is a table from true labels.
    """
    panels = side_by_side(len(MEASURES), width=1.75, height=1.6 + 0.27 * len(table), sharey=True)
    for axes, column in zip(panels, MEASURES, strict=True):
        for number, (needed, kind) in enumerate(_KINDS.items()):
            places = np.flatnonzero(table["group at decision"] == needed)
            rows, colour = table.iloc[places], OTHER_COLOURS[number]
            marker = OTHER_MARKERS[number]
            axes.plot(rows[column], places, marker, color=colour, markersize=4, label=kind)
            axes.hlines(places, rows[f"{column} low"], rows[f"{column} high"], color=colour)
        if earlier is not None:
            values = earlier[column].reindex(table.index).to_numpy()
            ring = {"color": GREY, "fillstyle": "none", "markersize": 7, "zorder": 1}
            axes.plot(values, range(len(table)), "o", label="trained on true labels", **ring)
        if column == "accuracy":
            who, constant = (
                ("everybody", base_rate) if base_rate >= 0.5 else ("nobody", 1 - base_rate)
            )
            axes.axvline(constant, color=GREY, linestyle=":", label=f"approving {who}")
        else:
            axes.axvline(0, color=GREY, linewidth=0.8, zorder=0)
        if spans and column in spans:
            axes.update_datalim([(end, 0) for end in spans[column]])
            axes.autoscale_view()
        axes.grid(axis="y", alpha=0.25)
        axes.locator_params(axis="x", nbins=3)
        axes.set_xlabel(column)
    panels[0].set_yticks(range(len(table)), table.index)
    panels[0].set_ylabel("method")
    panels[0].invert_yaxis()
    figure = panels[0].figure
    figure.suptitle(title)
    entries = panels[0].get_legend_handles_labels()
    figure.legend(*entries, loc="outside lower center", ncols=4, fontsize="small")
    show(
        f"{title}. A row for each method, with a mark and its 95% interval in each of these "
        f"panels: {listed(MEASURES)}.",
        table[list(MEASURES)],
    )
