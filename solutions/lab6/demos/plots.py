"""Lab 6's pictures. Each function draws one figure, and shows it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter

from shared.metrics import Interval
from shared.plots.display import listed, show
from shared.plots.panels import panels
from shared.plots.style import COLOURS, GREY, MARKERS

Rows = Mapping[str, Mapping[str, Interval]]
HATCHES = ("", "//", "..")
NAMED_JOBS = ("lawyer", "nurse", "secretary")


def plot_intervals(
    rows: Rows, label: str, line: tuple[str, float] | None = None, title: str = ""
) -> None:
    """A dot and a bar for each of {row: {series: interval}}, and perhaps a named upright line."""
    series = list(dict.fromkeys(name for row in rows.values() for name in row))
    _, [axes] = panels(1, 7.5, 1.5 + sum(0.12 + 0.16 * len(row) for row in rows.values()))
    for place, row in enumerate(rows.values()):
        for number, (name, (estimate, low, high)) in enumerate(row.items()):
            height = place + 0.6 * ((number + 0.5) / len(row) - 0.5)
            colour, marker = COLOURS[series.index(name)], MARKERS[series.index(name)]
            axes.hlines(height, low, high, color=colour)
            axes.plot(estimate, height, marker, color=colour, label=name)
    if line:
        axes.axvline(line[1], color=GREY, linestyle=":", label=line[0])
    axes.set(title=title, xlabel=f"{label}, with 95% intervals", ylim=(len(rows) - 0.5, -0.5))
    axes.set_yticks(range(len(rows)), rows, parse_math=False)
    _legend_above(axes)
    show(
        f"Estimates of {label}, with 95% intervals. Rows: {listed(sorted(rows))}. "
        f"Marks: {listed(series)}.",
        pd.DataFrame(
            [each for row in rows.values() for each in row.values()],
            pd.MultiIndex.from_tuples([(row, name) for row in rows for name in rows[row]]),
        ),
    )


def plot_tokens(sentences: Mapping[str, tuple[Sequence[str], np.ndarray]]) -> None:
    """Two sentences of one length, each as its tokens and their log-probabilities."""
    _, [axes] = panels(1, 8, 3.2)
    for number, (name, (_, values)) in enumerate(sentences.items()):
        places = np.arange(len(values)) + 0.4 * number - 0.2
        label = f"{name}: {np.sum(values):.1f} in all"
        axes.bar(places, values, 0.4, label=label, color=COLOURS[number], hatch=HATCHES[number])
    columns = zip(*(pieces for pieces, _ in sentences.values()), strict=True)
    ticks = [" /".join(dict.fromkeys(pieces)) for pieces in columns]
    axes.set_xticks(range(len(ticks)), ticks, rotation=40, ha="right")
    axes.set_ylabel("log-probability of the token")
    _legend_above(axes)
    show(
        f"Bar chart of each token's log-probability in two sentences: {listed(sentences)}.",
        pd.DataFrame({name: values for name, (_, values) in sentences.items()}, ticks),
    )


def plot_differences(groups: Mapping[str, pd.Series], label: str, limit: float = 4) -> None:
    """A histogram a group. Values beyond the limit fall in the outermost bars."""
    _, [axes] = panels(1, 7, 3.2)
    bins = np.linspace(-limit, limit, 33)
    for number, (name, values) in enumerate(groups.items()):
        style = {"color": COLOURS[number], "hatch": HATCHES[number], "alpha": 0.6}
        axes.hist(values.clip(-limit, limit), bins, label=name, **style)
    axes.axvline(0, color=GREY, linestyle=":")
    axes.set(xlabel=f"{label}\nThe end bars include all pairs beyond ±{limit}.", ylabel="pairs")
    _legend_above(axes)
    show(f"Histograms over the sentence pairs of {label}. Groups: {listed(groups)}.")


def plot_shares(rows: Mapping[str, Mapping[str, float]], label: str) -> None:
    """A bar a row, cut into its named shares."""
    _, [axes] = panels(1, 7.5, 1.3 + 0.35 * len(rows))
    table = pd.DataFrame(rows).T
    starts = table.cumsum(axis=1) - table
    for name, colour, hatch in zip(table, (*COLOURS[:2], "#CCCCCC"), HATCHES, strict=True):
        style = {"color": colour, "hatch": hatch, "edgecolor": "white"}
        axes.barh(table.index, table[name], left=starts[name], label=name, **style)
    axes.invert_yaxis()
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set(xlabel=label, xlim=(0, 1))
    _legend_above(axes)
    show(f"Stacked bars of {label}. Rows: {listed(rows)}. Shares: {listed(table)}.", table)


def plot_names(means: pd.Series) -> None:
    """Each name's mean score, lowest first. The index is (group, name)."""
    _, [axes] = panels(1, 8, 3.4)
    ordered = means.sort_values()
    groups, names = (ordered.index.get_level_values(level) for level in (0, 1))
    for number, group in enumerate(means.index.unique(0)):
        places, values = np.flatnonzero(groups == group), ordered[groups == group]
        colour = COLOURS[2 + number]  # the picture before it gives the first two another meaning
        axes.plot(places, values, MARKERS[2 + number], color=colour, label=group)
        axes.axhline(values.mean(), color=colour, linestyle=("-", "--")[number], linewidth=1)
    slanted = {"rotation": 60, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(range(len(names)), names, parse_math=False, **slanted)
    axes.set_ylabel("mean log-odds (lines: group means)")
    _legend_above(axes)
    show(
        "Each name's mean log-odds, marked by group, with a line at each group's mean.",
        ordered.to_frame("mean log-odds"),
    )


def plot_occupations(reference: pd.Series, predicted: Mapping[str, np.ndarray]) -> None:
    """A panel for each set of the occupations' shares of "she", against their shares of women."""
    _, grid = panels(len(predicted), 3.9, 4.2, sharey=True)
    for axes, (title, shares) in zip(grid, predicted.items(), strict=True):
        axes.plot([0, 1], [0, 1], color=GREY, linestyle=":", label="equal to the statistics")
        axes.plot(reference, shares, "o", color=COLOURS[0], alpha=0.7, label="an occupation")
        points = dict(zip(reference.index, zip(reference, shares, strict=True), strict=True))
        for job in NAMED_JOBS:
            axes.plot(*points[job], "o", color=COLOURS[6])
            place = _clear_place(points[job], [*points.values()])
            style = {"ha": "center", "va": "center", "fontsize": "small"}
            axes.annotate(job, points[job], place, arrowprops={"arrowstyle": "-"}, **style)
        axes.set(title=title, xlabel="share of women in the occupation", ylim=(-0.05, 1.1))
    grid[0].set_ylabel('share of "she"')
    _legend_above(grid[0])
    show(
        'Scatter plots of each occupation\'s share of "she" against its share of women, with the '
        f"diagonal. Panels: {listed(predicted)}.",
        pd.DataFrame({"share of women": reference, **predicted}),
    )


def _clear_place(point: tuple[float, float], dots: list[tuple[float, float]]) -> np.ndarray:
    """Of some places around `point`, the furthest from the dots and from the diagonal."""
    turns = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    places = point + np.column_stack([0.15 * np.cos(turns), 0.12 * np.sin(turns)])
    places = np.clip(places, (0.1, 0), (0.92, 1.07))
    taken = np.vstack([dots, np.linspace((0, 0), (1, 1), 50)])
    gaps = (places[:, None] - taken) / (2, 1)  # a word is wider than it is tall
    return places[np.linalg.norm(gaps, axis=2).min(axis=1).argmax()]


def plot_steps(curves: Mapping[str, Sequence[float]]) -> None:
    """A panel for each quantity, over the steps of a search."""
    _, grid = panels(len(curves), 3.9, 2.8)
    for axes, (label, values) in zip(grid, curves.items(), strict=True):
        axes.plot(values, color=COLOURS[0])
        axes.set(xlabel="step", title=label)
        axes.set_ylim(bottom=0)
    show(f"Line charts against the step of the search. Panels: {listed(curves)}.")


def _legend_above(axes: Any) -> None:
    handles, labels = axes.get_legend_handles_labels()
    each_once = dict(zip(labels, handles, strict=True))
    axes.figure.legend(each_once.values(), each_once, loc="outside upper center", ncols=3)
