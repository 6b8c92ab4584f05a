"""Lab 7's pictures."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from shared.data.fico import GROUP_NAMES, ScoreTables
from shared.plots.charts import OTHER_COLOURS, OTHER_MARKERS, side_by_side
from shared.plots.display import listed, show
from shared.plots.style import COLOURS, GREY, MARKERS

DASHES = ("-", "--", "-.", ":")


def _lines(axes: Any, table: pd.DataFrame, label: str, colours: tuple[str, ...] = COLOURS) -> None:
    for column, colour, dashes in zip(table, colours, DASHES, strict=False):
        axes.plot(table[column], dashes, color=colour, label=column)
    axes.set(xlabel=table.index.name, ylabel=label)


def score_tables(tables: ScoreTables) -> None:
    left, right = side_by_side(2, width=4)
    scores = pd.Index(tables.scores, name="score")
    below = pd.DataFrame(tables.shares.cumsum(axis=1).T, scores, GROUP_NAMES)
    _lines(left, below, "share at or below the score")
    _lines(right, pd.DataFrame(tables.repay.T, scores, GROUP_NAMES), "chance of repaying")
    left.legend()
    show(
        "Two line charts against credit score, with a line for each of four groups: the share of "
        "the group at or below the score, and the chance of repaying."
    )


def outcome_curves(curves: pd.DataFrame, policies: pd.DataFrame) -> None:
    panels = side_by_side(2, width=4.4, height=3.8, sharey=True)
    for axes, name, colour in zip(panels, GROUP_NAMES, COLOURS, strict=False):
        axes.axhline(0, color=GREY, linewidth=0.8)
        axes.plot(curves[name], color=colour)
        looks = zip(OTHER_COLOURS, OTHER_MARKERS, strict=True)
        for (policy, point), (ink, marker) in zip(policies[name].iterrows(), looks, strict=True):
            axes.plot(*point, marker, color=ink, fillstyle="none", markersize=9, label=policy)
        axes.set(title=f"{name} applicants", xlabel="approval rate")
    panels[0].set_ylabel("mean change of score (points)")
    panels[0].legend(loc="lower left")
    show(
        "Mean change of score against approval rate, for White and for Black applicants. "
        f"Marks show these policies: {listed(policies.index)}.",
        curves[list(GROUP_NAMES[:2])].iloc[::5],
    )


def histories(by_policy: Mapping[str, pd.DataFrame]) -> None:
    panels = side_by_side(2, width=4.4)
    for axes, name in zip(panels, GROUP_NAMES, strict=False):
        means = pd.DataFrame({policy: table[name] for policy, table in by_policy.items()})
        _lines(axes, means, "mean score", OTHER_COLOURS)
        axes.set_title(f"{name} applicants")
        axes.locator_params(axis="x", integer=True)
    panels[0].legend()
    show(
        "Mean score against the round, for White and for Black applicants. "
        f"Lines: {listed(by_policy)}.",
        pd.concat(
            {policy: table[list(GROUP_NAMES[:2])] for policy, table in by_policy.items()}, axis=1
        ),
    )


def intervals(cells: pd.DataFrame, ends: np.ndarray, overall: float) -> None:
    (axes,) = side_by_side(1, width=7, height=4)
    rows = np.arange(len(cells))
    axes.axvline(overall, color=GREY, linestyle=":", label="everyone")
    axes.hlines(rows, *ends.T, color=COLOURS[5], linewidth=4, label="credible interval")
    axes.plot(cells["rate"], rows, "o", color="black", label="observed rate")
    names = [f"{', '.join(key)} ({size:,})" for key, size in cells["people"].items()]
    axes.set_yticks(rows, names)
    axes.invert_yaxis()
    axes.set(xlabel="approval rate", ylabel="subgroup (people)")
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3)
    show(
        "The observed approval rate and its credible interval for each combination of race and "
        "sex, beside a line at the overall rate.",
        cells.assign(lower=ends[:, 0], upper=ends[:, 1]),
    )


def twins(predictions: Mapping[str, tuple[np.ndarray, np.ndarray]], group: np.ndarray) -> None:
    panels = side_by_side(len(predictions), height=3.6, sharex=True, sharey=True)
    for axes, (name, (actual, imagined)) in zip(panels, predictions.items(), strict=True):
        axes.axline((0, 0), slope=1, color=GREY, linewidth=0.8)
        for number in (0, 1):
            rows = np.flatnonzero(group == number)[:60]
            style = {"color": COLOURS[number], "markersize": 4, "label": f"group {number}"}
            axes.plot(actual[rows], imagined[rows], MARKERS[number], **style)
        axes.set(title=name, xlabel="prediction")
    panels[0].set_ylabel("prediction had they been in group 0")
    panels[0].legend()
    show(
        "Scatter plots of each person's prediction had they been in group 0 against their actual "
        f"prediction, by group, with the diagonal. Predictors: {listed(predictions)}."
    )


def clusters(points: np.ndarray, by_method: Mapping[str, np.ndarray]) -> None:
    group = np.arange(len(points)) >= len(points) / 2
    panels = side_by_side(len(by_method), width=4.4, height=4, sharey=True)
    for axes, (method, cluster) in zip(panels, by_method.items(), strict=True):
        for number, fill in enumerate(("full", "none")):
            for own in (0, 1):
                rows = points[(cluster == number) & (group == own)]
                label = f"cluster {'AB'[number]}, group {own}: {len(rows)}"
                axes.plot(*rows.T, MARKERS[own], color=COLOURS[own], fillstyle=fill, label=label)
        axes.set(title=method, xlabel="income")
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.2), ncols=2, fontsize="small")
    panels[0].set_ylabel("savings")
    show(
        "Scatter plots of customers' savings against income, marked by group and by cluster. "
        f"Methods: {listed(by_method)}."
    )


def regret(table: pd.DataFrame) -> None:
    (axes,) = side_by_side(1)
    _lines(axes, table, "regret (repayments lost)", OTHER_COLOURS)
    axes.legend()
    show(
        f"Line chart of regret against the number of loans made. Lines: {listed(table)}.",
        table.iloc[::500],
    )
