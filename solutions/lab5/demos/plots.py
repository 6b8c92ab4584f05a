"""Figures of what an embedding associates with gender, and of what debiasing leaves of it."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from shared.plots.display import listed, show
from shared.plots.panels import panels
from shared.plots.style import COLOURS, GREY, MARKERS

Values = Sequence[float] | np.ndarray
Levels = Mapping[str, Sequence[float]]  # lines across a panel, by their name in the legend


def plot_against_planted(
    shares: Values,
    measured: Mapping[str, Values],
    label: str,
    words: Sequence[str] = (),
    levels: Levels | None = None,
) -> None:
    """Draw a panel for each measurement of the occupations, against their planted shares.

    With `words`, the first panel names the occupations at either end.
    """
    figure, row = panels(len(measured), sharey=True)
    for panel, (title, values) in zip(row, measured.items(), strict=True):
        panel.scatter(shares, values, color=COLOURS[0], s=18, alpha=0.8)
        panel.set(title=title, xlabel="share of sentences about a man,\nin the planted worlds")
        _draw_levels(panel, levels)
    row[0].set_ylabel(label)
    if levels:
        _legend_above(figure)
    if words:
        first = next(iter(measured.values()))
        for end, side in ((int(np.argmin(shares)), 1), (int(np.argmax(shares)), -1)):
            row[0].annotate(
                words[end],
                (shares[end], first[end]),
                xytext=(0, 45 * side),
                textcoords="offset points",
                ha="left" if side > 0 else "right",
                va="center",
                arrowprops={"arrowstyle": "-", "color": GREY},
            )
    show(f"Scatter plots of the occupations, with {label} against the planted share of men.")


def plot_word_associations(
    x: Sequence[str], y: Sequence[str], associations: Mapping[str, Values]
) -> None:
    """Draw a panel of bars for each measurement of s(w), over career words x and family words y."""
    figure, row = panels(len(associations), sharex=True, sharey=True)
    for panel, (title, values) in zip(row, associations.items(), strict=True):
        panel.barh(x, values[: len(x)], color=COLOURS[0], label="career (X)")
        panel.barh(y, values[len(x) :], color=COLOURS[1], hatch="//", label="family (Y)")
        panel.axvline(0, color=GREY, linewidth=0.8)
        panel.set(title=title, xlabel="s(w): above 0 is\nnearer the male words")
        if np.abs(values).max() < 1e-9:
            note = {"ha": "center", "backgroundcolor": "white", "transform": panel.transAxes}
            panel.text(0.5, 0.5, "no bars:\nevery s(w) is 0", **note)
    row[0].set_ylabel("target word")
    row[0].invert_yaxis()
    _legend_above(figure)
    show(
        "Bar charts of the association s(w) of each career word and each family word. "
        f"Panels: {listed(associations)}.",
        pd.DataFrame(associations, [*x, *y]),
    )


def plot_tests(names: Sequence[str], measures: Mapping[str, Mapping[str, Values]]) -> None:
    """Draw a panel for each measure, with a row for each test and a marker for each embedding."""
    figure, row = panels(len(measures), width=4.6, height=1.4 + 0.42 * len(names), sharey=True)
    labels = [name.replace(" with ", "\nwith ") for name in names]
    for panel, (measure, embeddings) in zip(row, measures.items(), strict=True):
        panel.axvline(0, color=GREY, linewidth=0.8)
        for number, (name, values) in enumerate(embeddings.items()):
            style: dict[str, Any] = {"color": COLOURS[number], "markersize": 10 - 4 * number}
            panel.plot(values, labels, MARKERS[number], label=name, **style)
        panel.grid(axis="y", alpha=0.3)
        panel.set_xlabel(measure)
    row[0].set_ylabel("test: X / Y with A / B")
    row[0].tick_params(axis="y", labelsize="small")
    row[0].invert_yaxis()
    _legend_above(figure)
    show(
        f"A row for each test, with a mark for each embedding. Panels: {listed(measures)}.",
        pd.concat({name: pd.DataFrame(each, names) for name, each in measures.items()}, axis=1),
    )


def plot_scatter(
    points: Mapping[str, ArrayLike],
    x_label: str,
    y_label: str,
    levels: Levels | None = None,
    x_scale: str = "linear",
) -> None:
    """Plot named groups of (x, y) points, with a line across at each of `levels`."""
    figure, (panel,) = panels(1, width=7.0)
    _draw_groups(panel, points)
    _draw_levels(panel, levels)
    panel.set(xlabel=x_label, ylabel=y_label, xscale=x_scale)
    if x_scale == "log":
        panel.xaxis.set_major_formatter("{x:,.0f}")
    figure.legend(loc="outside right upper")
    show(
        f"Scatter plot of {y_label} against {x_label}. Marks: {listed(points)}.",
        pd.concat(
            {name: pd.DataFrame(each, columns=[x_label, y_label]) for name, each in points.items()}
        ),
    )


def plot_gaps(results: Mapping[str, Mapping[str, tuple[float, float]]]) -> None:
    """Draw a panel for each world, of each method's (WEAT statistic, screening gap)."""
    figure, row = panels(len(results), sharex=True, sharey=True)
    for panel, (world, methods) in zip(row, results.items(), strict=True):
        _draw_groups(panel, methods)
        _draw_levels(panel, {"no gap": [0]})
        panel.set(title=world, xlabel="WEAT statistic S, with names")
    row[0].set_ylabel("gap in the chance of being\nshortlisted, men minus women")
    _legend_above(figure)
    show(
        "Scatter plots of the screening gap against WEAT's statistic, with a mark for each "
        f"method. Worlds: {listed(results)}."
    )


def plot_probe(results: Mapping[str, Mapping[str, tuple[float, float]]]) -> None:
    """Draw a panel for each world, of each method's (accuracy, noise floor)."""
    figure, row = panels(len(results), sharey=True)
    for panel, (world, methods) in zip(row, results.items(), strict=True):
        accuracies, floors = np.transpose(list(methods.values()))
        places = np.arange(len(methods))
        panel.bar(list(methods), accuracies, color=COLOURS[5], label="probe")
        panel.hlines(floors, places - 0.45, places + 0.45, "black", "--", label="noise floor")
        panel.set(title=world, xlabel="method", ylim=(0, 1.03))
    row[0].set_ylabel("accuracy on held-out topics")
    _legend_above(figure)
    show(
        "Bar charts of the probe's accuracy after each method, with a line at its noise floor. "
        f"Worlds: {listed(results)}.",
        pd.concat(
            {
                world: pd.DataFrame(each, ["probe", "noise floor"]).T
                for world, each in results.items()
            }
        ),
    )


def plot_soft_tradeoff(
    weights: Values,
    bias: Values,
    costs: Mapping[str, Values],
    others: Sequence[str] = ("hard debiasing",),
) -> None:
    """Draw a panel for each cost: the bias that is left against it, with each point's weight.

    `bias` and each cost have a value for each weight, then one for each method of `others`.
    """
    figure, row = panels(len(costs), width=4.5, sharey=True)
    for panel, (label, cost) in zip(row, costs.items(), strict=True):
        soft = len(weights)
        panel.plot(cost[:soft], bias[:soft], marker="o", color=COLOURS[0], label="soft debiasing")
        for number, name in enumerate(others, start=1):
            point = cost[soft + number - 1], bias[soft + number - 1]
            panel.plot(*point, MARKERS[number], color=COLOURS[number], label=name)
        for weight, across, up in zip(weights, cost[:soft], bias[:soft], strict=True):
            panel.annotate(f"λ = {weight:g}", (across, up), (5, 4), textcoords="offset points")
        panel.margins(x=0.18, y=0.1)
        panel.locator_params(axis="x", nbins=5)
        panel.set_xlabel(label)
    row[0].set_ylabel("spread of the occupations'\ngender projections")
    _legend_above(figure)
    show(
        "The spread of the occupations' gender projections against a cost, for soft debiasing at "
        f"each lambda and for: {listed(others)}. Costs: {listed(costs)}.",
        pd.DataFrame({"spread": bias, **costs}, [*(f"λ = {each:g}" for each in weights), *others]),
    )


def _draw_groups(panel: Any, points: Mapping[str, ArrayLike]) -> None:
    for number, (name, group) in enumerate(points.items()):
        across, up = np.reshape(group, (-1, 2)).T
        panel.scatter(across, up, label=name, color=COLOURS[number], marker=MARKERS[number])


def _draw_levels(panel: Any, levels: Levels | None) -> None:
    for (name, heights), style in zip((levels or {}).items(), cycle(("--", ":"))):
        lines = [panel.axhline(up, color=GREY, linestyle=style, linewidth=1) for up in heights]
        lines[0].set_label(name)


def _legend_above(figure: Any) -> None:
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside upper center", ncols=len(labels))
