"""ROC hulls, a common point, and the lotteries that reach it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from shared.mitigation.lottery import ThresholdLottery
from shared.plots.charts import LINES, side_by_side
from shared.plots.display import show
from shared.plots.style import COLOURS, GREY, MARKERS

_CLOSE_UP = 0.09  # how far the inset reaches from the common point


def plot_curves(hulls: Sequence[np.ndarray], curves: Sequence[np.ndarray]) -> None:
    """Plot each group's ROC curve, its hull, and the region that it can reach."""
    row_of_axes = side_by_side(len(hulls), width=4.0, height=4.2)
    for number, (axes, hull, curve) in enumerate(zip(row_of_axes, hulls, curves, strict=True)):
        _draw_hull(axes, hull, number)
        axes.plot(*np.transpose(curve), color="black", linewidth=0.8, label="its ROC curve")
        axes.fill(*np.transpose(hull), color=COLOURS[number], alpha=0.15, label="it can reach")
        _frame(axes)
        axes.legend(loc="lower right", fontsize="small")
    show(
        "A panel for each group, of true positive rate against false positive rate: its ROC "
        "curve, its upper hull, and the shaded region that lotteries can reach."
    )


def plot_hulls(hulls: Sequence[np.ndarray], point: np.ndarray) -> None:
    """Plot the groups' hulls, the region under all of them, and a point in it."""
    (axes,) = side_by_side(1, width=4.8, height=4.6)
    for number, hull in enumerate(hulls):
        _draw_hull(axes, hull, number)
    fpr = np.linspace(0, 1, 1001)
    ceiling = np.min([np.interp(fpr, *np.transpose(hull)) for hull in hulls], axis=0)
    axes.fill_between(fpr, fpr, ceiling, color=COLOURS[2], alpha=0.15, label="both can reach")
    _draw_point(axes, point)
    _frame(axes)
    axes.legend(loc="lower right", fontsize="small")
    show(
        "True positive rate against false positive rate: both groups' hulls, the shaded region "
        "under both, and a star at the common point."
    )


def plot_lotteries(
    hulls: Sequence[np.ndarray], point: np.ndarray, lotteries: Sequence[ThresholdLottery]
) -> None:
    """Plot the corners that each group's lottery draws from, and who is approved how often."""
    *roc_axes, by_score = side_by_side(len(hulls) + 1, width=3.9, height=4.1)
    scores = np.linspace(0, 1, 1001)
    for number, (axes, hull, lottery) in enumerate(zip(roc_axes, hulls, lotteries, strict=True)):
        colour, name = COLOURS[number], f"group {number}"
        close_up = axes.inset_axes((0.54, 0.03, 0.44, 0.44), xticks=[], yticks=[])
        close_up.set(xlim=_around(point[0]), ylim=_around(point[1]))
        close_up.spines[:].set(visible=True, color=GREY)
        close_up.set_title("close-up", fontsize="small", loc="right", pad=3)
        for view in (axes, close_up):
            _draw_hull(view, hull, number)
            _draw_corners(view, lottery, point, number, near=view is close_up)
        _frame(axes)
        axes.set_ylim(-0.05, 1.12)
        axes.legend(loc="upper left", fontsize="small")
        axes.set_title(f"{name}: corners used, with chances", fontsize="medium")
        by_score.plot(scores, lottery.probability(scores), LINES[number], color=colour, label=name)
    by_score.set(xlabel="score", ylabel="chance of approval", ylim=(-0.05, 1.05))
    by_score.set_title("the rule", fontsize="medium")
    by_score.legend(loc="lower right")
    show(
        "Each group's ROC hull, with the common point and the corners that its lottery draws from. "
        "A third panel has each group's chance of approval against the score.",
        pd.concat({f"group {number}": _corners(each) for number, each in enumerate(lotteries)}),
    )


def _corners(lottery: ThresholdLottery) -> pd.DataFrame:
    corners = pd.DataFrame(lottery.points, columns=["fpr", "tpr"]).assign(chance=lottery.chances)
    return corners[corners["chance"] > 0]


def _draw_hull(axes: Any, hull: np.ndarray, number: int) -> None:
    fpr, tpr = np.transpose(hull)
    colour = COLOURS[number]
    axes.plot(fpr, tpr, LINES[number], color=colour, linewidth=2, label=f"group {number}'s hull")


def _around(centre: float) -> tuple[float, float]:
    return centre - _CLOSE_UP, centre + _CLOSE_UP


def _draw_corners(
    axes: Any, lottery: ThresholdLottery, point: np.ndarray, number: int, near: bool
) -> None:
    """Tie the point to every corner; label the chances of those `near` it, or else of the rest."""
    ring = {"color": COLOURS[number], "markerfacecolor": "white", "markersize": 7}
    for place, (corner, chance) in enumerate(zip(lottery.points, lottery.chances, strict=True)):
        axes.plot(*np.transpose([corner, point]), color=GREY, linewidth=0.8, zorder=1)
        distance = np.abs(corner - point).max()
        if chance < 0.005 or (distance < _CLOSE_UP) != near:
            continue
        if distance > 0.005:  # Otherwise the star marks it.
            axes.plot(*corner, MARKERS[number], **ring)
        # Above left and below right in turn, since two corners are often neighbours.
        above = (place % 2 == 1 or distance <= 0.005) if near else corner[0] > 0.5
        offset, side = ((-3, 7), "right") if above else ((6, -9), "left")
        offset = (12, 0) if corner[1] < 0.05 else offset  # clear of the axis
        axes.annotate(f"{chance:.2f}", corner, offset, textcoords="offset points", ha=side)
    _draw_point(axes, point)


def _draw_point(axes: Any, point: np.ndarray) -> None:
    axes.plot(*point, "*", color="black", markersize=11, label="common point")


def _frame(axes: Any) -> None:
    axes.plot([0, 1], [0, 1], ":", color=GREY)
    axes.set(xlabel="false positive rate", ylabel="true positive rate", aspect="equal")
