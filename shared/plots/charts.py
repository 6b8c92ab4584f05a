"""Small tables and columns as figures, side by side."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd

from shared.plots.display import listed, show
from shared.plots.panels import panels
from shared.plots.style import COLOURS, GREY, MARKERS

LINES = ("-", "--")  # by group, so that colour is never the only cue
# For whatever is not a group: the first two colours stand for groups 0 and 1.
OTHER_COLOURS = (COLOURS[6], *COLOURS[2:6])
OTHER_MARKERS = MARKERS[2:]


def side_by_side(count: int, width: float = 3.6, height: float = 3.3, **options: Any) -> Any:
    """A new figure's row of `count` axes."""
    return panels(count, width, height, **options)[1]


def plot_sweep(
    tables: Mapping[str, pd.DataFrame],
    *,
    scale: str = "linear",
    levels: Mapping[str, tuple[str, float]] | None = None,
) -> None:
    """A panel for each table, its key as the y label: a line a column, over the index's values.

    `scale` is the x axis's: "linear", "log", or "symlog" for a log scale that starts at 0.
    By key, `levels` gives the name and height of a line to compare with.
    """
    for axes, (label, table) in zip(side_by_side(len(tables)), tables.items(), strict=True):
        for column, (colour, marker) in zip(table, _looks(list(table)), strict=True):
            axes.plot(table[column].sort_index(), label=column, color=colour, marker=marker)
        if table.min(axis=None) < 0.05:
            axes.axhline(0, color=GREY, linewidth=0.8, zorder=0)
        if levels and label in levels:
            name, height = levels[label]
            axes.axhline(height, color=GREY, linestyle=":", label=name)
            axes.update_datalim([(table.index[0], height)])
        axes.set_xscale(scale, **({"linthresh": 1, "linscale": 0.5} if scale == "symlog" else {}))
        axes.autoscale_view()
        axes.set_xticks(table.index, [f"{setting:g}" for setting in table.index])
        axes.minorticks_off()
        note = "" if scale == "linear" else " (log scale)"
        axes.set(xlabel=f"{table.index.name}{note}", ylabel=label)
        if len(axes.get_legend_handles_labels()[0]) > 1:
            axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, fontsize="small")
    charts = (
        f"Line chart of {label} against {table.index.name}. Lines: {listed(table)}."
        for label, table in tables.items()
    )
    show(" ".join(charts), pd.concat(tables, axis=1).sort_index())


def _looks(columns: Sequence[str]) -> list[tuple[str, str]]:
    """A colour and a marker for each column: a group's own, if its name ends in that group."""
    groups = {f"group {number}": (COLOURS[number], MARKERS[number]) for number in (0, 1)}
    others = cycle(zip(OTHER_COLOURS, OTHER_MARKERS, strict=True))
    return [groups.get(" ".join(column.split()[-2:])) or next(others) for column in columns]


def plot_bars(table: pd.DataFrame, label: str) -> None:
    """A cluster for each row, from the top down, with a bar for each column that has a value."""
    (axes,) = side_by_side(1, width=7, height=1.2 + 0.3 * table.count().sum())
    present = table.notna()
    places = present.cumsum(axis=1).sub((present.sum(axis=1) + 1) / 2, axis=0)
    thickness = 0.8 / present.sum(axis=1).max()
    for column, colour in zip(table, cycle(("#BBBBBB", *OTHER_COLOURS[1:]))):
        rows = present[column].to_numpy()
        heights = np.flatnonzero(rows) + thickness * places[column][rows]
        bars = axes.barh(heights, table[column][rows], thickness, color=colour, label=column)
        axes.bar_label(bars, fmt="{:.3f}", padding=3)
    axes.set_yticks(range(len(table)), table.index)
    axes.invert_yaxis()
    axes.margins(x=0.1)
    axes.set(xlabel=label, ylabel=table.index.name)
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=table.shape[1])
    show(f"Bar chart of {label}. Rows: {listed(table.index)}. Bars: {listed(table)}.", table)


def plot_by_group(
    columns: Mapping[str, np.ndarray],
    group: np.ndarray,
    label: str,
    thresholds: Mapping[str, Sequence[float]] | None = None,
    rows: Mapping[str, np.ndarray] | None = None,
) -> None:
    """A titled panel for each column: its histogram in groups 0 and 1.

    By title, `thresholds` marks one value for each group, and `rows` is a mask of whom to show.
    """
    bins = np.histogram_bin_edges(np.concatenate(list(columns.values())), 40)
    row_of_axes = side_by_side(len(columns), sharey=True)
    for axes, (title, values) in zip(row_of_axes, columns.items(), strict=True):
        shown = (rows or {}).get(title, True)
        for number, line in enumerate(LINES):
            style = {"color": COLOURS[number], "linestyle": line, "linewidth": 1.6}
            own = values[(group == number) & shown]
            axes.hist(own, bins, density=True, histtype="step", label=f"group {number}", **style)
            if thresholds:
                axes.axvline(thresholds[title][number], **style)
        axes.set(title=title, xlabel=label)
    row_of_axes[0].set_ylabel("density within the group")
    row_of_axes[0].legend(loc="upper left")
    marked = {f"threshold, {title}": list(both) for title, both in (thresholds or {}).items()}
    show(
        f"Histograms of {label}, for group 0 and for group 1. Panels: {listed(columns)}.",
        pd.DataFrame(marked).rename_axis("group") if marked else None,
    )
