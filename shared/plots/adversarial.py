"""Figures of adversarial debiasing."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from shared.data.adult import GROUP_NAMES, Split
from shared.metrics import group_rates
from shared.plots.panels import panels
from shared.plots.style import COLOURS, GREY, MARKERS

if TYPE_CHECKING:
    from matplotlib.figure import Figure

RATE_NAMES = {"base_rate": "base", "selection_rate": "selection", "tpr": "TPR", "fpr": "FPR"}
HATCHES = ("", "//")
LINES = ("-", "--", ":")


def plot_rates(scores: Mapping[str, np.ndarray], split: Split) -> "Figure":
    """A panel for each model: both groups' rates, of the decisions `scores > 0.5`."""
    figure, row = panels(len(scores), sharey=True)
    places = np.arange(len(RATE_NAMES))
    for panel, (title, values) in zip(row, scores.items(), strict=True):
        rates = group_rates(split.label, values > 0.5, split.group, rates=list(RATE_NAMES))
        for group, name in enumerate(GROUP_NAMES):
            heights = rates.loc[group, list(RATE_NAMES)]
            style = {"color": COLOURS[group], "hatch": HATCHES[group]}
            panel.bar(places + 0.4 * group - 0.2, heights, 0.4, label=name, **style)
        panel.set_xticks(places, RATE_NAMES.values())
        panel.set(title=title, xlabel="rate")
    row[0].set_ylabel("share of people")
    _legend_above(figure, row[0])
    return figure


def plot_adversary_losses(histories: Mapping[str, Sequence[float]], title: str) -> "Figure":
    """Learning curves, with the axis drawn close around where they end."""
    figure, (panel,) = panels(1)
    for number, (name, losses) in enumerate(histories.items()):
        panel.plot(losses, LINES[number], color=COLOURS[number], label=name)
    ends = [losses[-1] for losses in histories.values()]
    room = max(np.ptp(ends), 1e-3)
    panel.set(title=title, xlabel="the adversary's step", ylabel="the adversary's loss")
    if np.isfinite(room):
        panel.set_ylim(min(ends) - room / 2, max(ends) + 3 * room)
    panel.legend()
    return figure


def plot_arrows(arrows: Mapping[str, ArrayLike]) -> "Figure":
    """Named gradients of a model with two weights."""
    figure, (panel,) = panels(1)
    for number, (name, arrow) in enumerate(arrows.items()):
        tip = np.asarray(arrow, dtype=float)
        panel.scatter(*tip, color=COLOURS[number], marker=MARKERS[number], label=name)
        panel.annotate("", tip, (0, 0), arrowprops={"arrowstyle": "->", "color": COLOURS[number]})
    panel.update_datalim([(0, 0)])
    panel.margins(0.15)
    panel.set(aspect="equal", xlabel="first weight", ylabel="second weight")
    figure.legend(loc="outside right upper")
    return figure


def plot_tradeoffs(
    alphas: Sequence[float], sweeps: Mapping[str, tuple[Sequence[float], ...]], limit: float
) -> "Figure":
    """A panel for each sweep of (accuracies, gaps), with the acceptable gaps shaded."""
    figure, row = panels(len(sweeps), sharey=True)
    for panel, (title, (accuracies, gaps)) in zip(row, sweeps.items(), strict=True):
        panel.axvspan(-limit, limit, color=GREY, alpha=0.15, label=f"within {limit:g}")
        panel.plot(gaps, accuracies, color=GREY, linewidth=0.8)
        for number, alpha in enumerate(alphas):
            style = {"color": COLOURS[number], "marker": MARKERS[number], "zorder": 3}
            panel.scatter(gaps[number], accuracies[number], label=f"alpha {alpha:g}", **style)
        panel.locator_params(axis="x", nbins=4)
        panel.set(title=title, xlabel="this criterion's gap")
    row[0].set_ylabel("validation accuracy")
    _legend_above(figure, row[0])
    return figure


def plot_gap_by_alpha(alphas: Sequence[float], gaps: Mapping[str, Sequence[float]]) -> "Figure":
    """A line for each update rule. The alphas are evenly spaced, whatever their values."""
    figure, (panel,) = panels(1)
    panel.axhline(0, color=GREY, linewidth=0.8)
    for number, (name, values) in enumerate(gaps.items()):
        panel.plot(values, LINES[number], color=COLOURS[number], marker=MARKERS[number], label=name)
    panel.set_xticks(range(len(alphas)), [f"{alpha:g}" for alpha in alphas])
    panel.set(xlabel="alpha", ylabel="selection gap, men minus women")
    panel.legend()
    return figure


def plot_scores(scores: Mapping[str, np.ndarray], split: Split) -> "Figure":
    """A panel for each model: how each group's logits are spread."""
    figure, row = panels(len(scores), sharey=True)
    edges = np.linspace(-9, 5, 36)
    for panel, (title, values) in zip(row, scores.items(), strict=True):
        with np.errstate(divide="ignore"):
            logits = np.clip(np.log(values) - np.log1p(-values), edges[0], edges[-1])
        for group, name in enumerate(GROUP_NAMES):
            density, _ = np.histogram(logits[split.group == group], edges, density=True)
            panel.stairs(density, edges, color=COLOURS[group], ls=LINES[group], lw=1.6, label=name)
        panel.axvline(0, color=GREY, linewidth=0.8)
        panel.set(title=title, xlabel="logit, clipped\n(selected above 0)")
    row[0].set_ylabel("density")
    _legend_above(figure, row[0])
    return figure


def _legend_above(figure: "Figure", panel: Any) -> None:
    handles, labels = panel.get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside upper center", ncols=len(labels))
