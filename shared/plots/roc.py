"""ROC hulls, a common point, and the lotteries that reach it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from shared.mitigation.lottery import ThresholdLottery
from shared.plots.charts import LINES, show, side_by_side
from shared.plots.style import COLOURS, GREY, MARKERS


def plot_hulls(
    hulls: Sequence[np.ndarray],
    *,
    curves: Sequence[np.ndarray] = (),
    point: np.ndarray | None = None,
) -> None:
    """Two groups' hulls, with the curves under them or a point that both can reach."""
    (axes,) = side_by_side(1, width=4.8, height=4.6)
    for number, hull in enumerate(hulls):
        _draw_hull(axes, hull, number)
    for number, curve in enumerate(curves):
        label = f"group {number}'s curve"
        axes.plot(*np.transpose(curve), color=COLOURS[number], linewidth=0.8, label=label)
    if point is not None:
        _draw_point(axes, point)
    _frame(axes)
    show()


def plot_lotteries(
    hulls: Sequence[np.ndarray], point: np.ndarray, lotteries: Sequence[ThresholdLottery]
) -> None:
    """For each group, the corners that its lottery draws from; then who is approved how often."""
    *roc_axes, by_score = side_by_side(len(hulls) + 1, height=3.8)
    scores = np.linspace(0, 1, 1001)
    for number, (axes, hull, lottery) in enumerate(zip(roc_axes, hulls, lotteries, strict=True)):
        colour, name = COLOURS[number], f"group {number}"
        _draw_hull(axes, hull, number)
        for corner in lottery.points:
            axes.plot(*np.transpose([corner, point]), color=GREY, linewidth=0.8)
        axes.scatter(
            *lottery.points.T,
            s=20 + 200 * lottery.chances,
            color=colour,
            marker=MARKERS[number],
            alpha=0.6,
            label="corners drawn",
        )
        _draw_point(axes, point)
        _frame(axes)
        axes.set_title(f"{name} (larger: drawn more often)", fontsize="medium")
        by_score.plot(scores, lottery.probability(scores), LINES[number], color=colour, label=name)
    by_score.set(xlabel="score", ylabel="chance of approval", ylim=(-0.05, 1.05))
    by_score.set_title("the rule", fontsize="medium")
    by_score.legend(loc="lower right")
    show()


def _draw_hull(axes: Any, hull: np.ndarray, number: int) -> None:
    fpr, tpr = np.transpose(hull)
    colour = COLOURS[number]
    axes.plot(fpr, tpr, LINES[number], color=colour, linewidth=2, label=f"group {number}'s hull")
    axes.fill(fpr, tpr, color=colour, alpha=0.1)


def _draw_point(axes: Any, point: np.ndarray) -> None:
    axes.plot(*point, "*", color="black", markersize=11, label="common point")


def _frame(axes: Any) -> None:
    axes.plot([0, 1], [0, 1], ":", color=GREY)
    axes.set(xlabel="false positive rate", ylabel="true positive rate", aspect="equal")
    axes.legend(loc="lower right", fontsize="small", labelspacing=0.9)
