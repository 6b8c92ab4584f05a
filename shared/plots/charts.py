"""Small tables and columns as figures, side by side."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from shared.plots.panels import panels
from shared.plots.style import COLOURS, GREY, MARKERS

if TYPE_CHECKING:
    import pandas as pd

LINES = ("-", "--")  # by group, so that colour is never the only cue


def side_by_side(count: int, width: float = 3.6, height: float = 3.3, **options: Any) -> Any:
    """A new figure's row of `count` axes."""
    return panels(count, width, height, **options)[1]


def show() -> None:
    import matplotlib.pyplot as plt

    plt.show()


def plot_sweep(tables: Mapping[str, "pd.DataFrame"]) -> None:
    """A panel for each table, its key as the y label: a line a column, over the rows in order."""
    for axes, (label, table) in zip(side_by_side(len(tables)), tables.items(), strict=True):
        for number, column in enumerate(table):
            style = {"color": COLOURS[number], "marker": MARKERS[number]}
            axes.plot(table[column].to_numpy(), label=column, **style)
        if table.min(axis=None) < 0.05:
            axes.axhline(0, color=GREY, linewidth=0.8, zorder=0)
        axes.set_xticks(range(len(table)), [f"{setting:g}" for setting in table.index])
        axes.set(xlabel=table.index.name, ylabel=label)
        if table.shape[1] > 1:
            axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, fontsize="small")
    show()


def plot_bars(values: "pd.Series", label: str) -> None:
    """A bar for each entry, from the top down, with its value."""
    (axes,) = side_by_side(1, width=7, height=1 + 0.35 * len(values))
    bars = axes.barh(list(values.index), values.to_numpy(), color=COLOURS[0])
    axes.bar_label(bars, fmt="{:.3f}", padding=3)
    axes.invert_yaxis()
    axes.margins(x=0.1)
    axes.set(xlabel=label, ylabel=values.index.name)
    show()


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
    show()
