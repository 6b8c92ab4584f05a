"""Figures of adversarial debiasing."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from shared.data.adult import GROUP_NAMES, Split
from shared.metrics import group_rates
from shared.plots.display import listed, show
from shared.plots.panels import panels
from shared.plots.style import COLOURS, GREY, MARKERS

RATE_NAMES = {"base_rate": "base", "selection_rate": "selection", "tpr": "TPR", "fpr": "FPR"}
HATCHES = ("", "//")
LINES = ("-", "--", ":")
PERCENTILES = (5, 25, 50, 75, 95)


def plot_rates(scores: Mapping[str, np.ndarray], split: Split) -> None:
    """Draw both groups' rates in a panel for each model, for the decisions `scores > 0.5`."""
    figure, row = panels(len(scores), sharey=True)
    places, numbers = np.arange(len(RATE_NAMES)), {}
    for panel, (title, values) in zip(row, scores.items(), strict=True):
        rates = group_rates(split.label, values > 0.5, split.group, rates=list(RATE_NAMES))
        for group, name in enumerate(GROUP_NAMES):
            heights = rates.loc[group, list(RATE_NAMES)]
            numbers[title, name] = heights.rename(RATE_NAMES)
            style = {"color": COLOURS[group], "hatch": HATCHES[group]}
            panel.bar(places + 0.4 * group - 0.2, heights, 0.4, label=name, **style)
        panel.set_xticks(places, RATE_NAMES.values())
        panel.set(title=title, xlabel="rate")
    row[0].set_ylabel("share of people")
    _legend_above(figure, row[0])
    show(
        "Bar charts of women's and men's base rate, selection rate, TPR and FPR. "
        f"Models: {listed(scores)}.",
        pd.DataFrame(numbers).T,
    )


def plot_adversary_losses(histories: Mapping[str, Sequence[float]], title: str) -> None:
    """Draw learning curves, whole and then close around where they end."""
    _, (whole, close) = panels(2, 3.6)
    for panel in (whole, close):
        for number, (name, losses) in enumerate(histories.items()):
            panel.plot(losses, LINES[number], color=COLOURS[number], label=name)
        panel.set(xlabel="the adversary's step")
    whole.set(title=title, ylabel="the adversary's loss")
    whole.legend()
    ends = [losses[-1] for losses in histories.values()]
    steps = max(map(len, histories.values()))
    close.set(title="The last third, close up", xlim=(steps * 2 / 3, steps))
    if np.isfinite(room := max(np.ptp(ends), 1e-3) / 2):
        close.set_ylim(min(ends) - room, max(ends) + room)
    show(
        "The adversary's loss against its step, over the whole run and close up at the end. "
        f"Lines: {listed(histories)}.",
        pd.DataFrame({"last loss": ends}, list(histories)),
    )


def plot_arrows(arrows: Mapping[str, ArrayLike]) -> None:
    """Draw gradients of a model with two weights as arrows, each named beyond its tip."""
    _, (panel,) = panels(1, height=4.2)
    for colour, (name, arrow) in zip(COLOURS, arrows.items(), strict=False):
        tip = np.asarray(arrow, dtype=float)
        style = {"arrowstyle": "-|>", "color": colour, "lw": 1.6, "shrinkA": 0, "shrinkB": 0}
        panel.annotate("", tip, (0, 0), arrowprops=style | {"mutation_scale": 18})
        label = name.replace(", ", ",\n")
        panel.annotate(label, tip, (0, 8), textcoords="offset points", ha="center", size="small")
        panel.update_datalim([(0, 0), tip])
    panel.margins(0.2)
    panel.set(aspect="equal", xlabel="first weight", ylabel="second weight")
    show(
        f"Arrows from the origin, in the plane of two weights: {listed(arrows)}.",
        pd.DataFrame(
            [np.asarray(arrow, float) for arrow in arrows.values()],
            list(arrows),
            ["first", "second"],
        ),
    )


def plot_tradeoffs(
    alphas: Mapping[str, Sequence[float]],
    sweeps: Mapping[str, tuple[Sequence[float], ...]],
    limit: float,
    chosen: Mapping[str, float],
) -> None:
    """Draw each criterion's sweep of (accuracies, gaps), with a ring around its chosen alpha.

    Gaps are drawn by size: the larger of two gaps can change sign when it changes hands.
    """
    figure, row = panels(len(sweeps), sharex=True, sharey=True)
    ring = {"s": 220, "facecolors": "none", "edgecolors": "black", "zorder": 4}
    every_alpha = sorted(set().union(*alphas.values()))
    for panel, (title, (accuracies, gaps)) in zip(row, sweeps.items(), strict=True):
        sizes = np.abs(gaps)
        panel.axvspan(0, limit, color=GREY, alpha=0.15, label=f"within {limit:g}")
        panel.plot(sizes, accuracies, color=GREY, linewidth=0.8)
        for number, alpha in enumerate(alphas[title]):
            look = every_alpha.index(alpha)
            style = {"color": COLOURS[look], "marker": MARKERS[look], "zorder": 3}
            style |= {"markerfacecolor": "none", "markeredgewidth": 1.5, "linestyle": "none"}
            panel.plot(sizes[number], accuracies[number], label=f"alpha {alpha:g}", **style)
        best = int(np.isclose(alphas[title], chosen[title]).argmax())
        panel.scatter(sizes[best], accuracies[best], label="chosen", **ring)
        panel.locator_params(axis="x", nbins=5, steps=[1, 3, 6, 10])
        panel.margins(0.08)
        panel.set(title=title, xlabel="size of this criterion's gap")
    row[0].set_ylabel("validation accuracy")
    _legend_above(figure, row[0])
    show(
        "Validation accuracy against the size of the gap, with a mark for each alpha and a ring "
        f"at the chosen one. Panels: {listed(sweeps)}.",
        pd.concat(
            {
                name: pd.DataFrame(sweep, ["accuracy", "gap"], alphas[name]).T
                for name, sweep in sweeps.items()
            }
        ),
    )


def plot_gap_by_alpha(
    alphas: Sequence[float], gaps: Mapping[str, Sequence[float]], limit: float = 0
) -> None:
    """Draw the gap under each update rule. The alphas are evenly spaced, whatever their values."""
    _, (panel,) = panels(1)
    panel.axhline(0, color=GREY, linewidth=0.8)
    if limit:
        panel.axhspan(-limit, limit, color=GREY, alpha=0.15, label=f"within {limit:g}")
    for number, (name, values) in enumerate(gaps.items()):
        panel.plot(values, LINES[number], color=COLOURS[number], marker=MARKERS[number], label=name)
    panel.set_xticks(range(len(alphas)), [f"{alpha:g}" for alpha in alphas])
    panel.set(xlabel="alpha", ylabel="selection gap, men minus women")
    panel.legend()
    show(f"The selection gap against alpha. Lines: {listed(gaps)}.", pd.DataFrame(gaps, alphas))


def plot_scores(scores: Mapping[str, np.ndarray], split: Split) -> None:
    """Draw each group's histogram of logits, in a panel for each model."""
    figure, row = panels(len(scores), sharey=True)
    edges, quantiles = np.linspace(-9, 5, 36), {}
    for panel, (title, values) in zip(row, scores.items(), strict=True):
        with np.errstate(divide="ignore"):
            logits = np.clip(np.log(values) - np.log1p(-values), edges[0], edges[-1])
        for group, name in enumerate(GROUP_NAMES):
            quantiles[title, name] = np.percentile(logits[split.group == group], PERCENTILES)
            density, _ = np.histogram(logits[split.group == group], edges, density=True)
            panel.stairs(density, edges, color=COLOURS[group], ls=LINES[group], lw=1.6, label=name)
        panel.axvline(0, color=GREY, linewidth=0.8)
        panel.set(title=title, xlabel="logit, clipped\n(selected above 0)")
    row[0].set_ylabel("density")
    _legend_above(figure, row[0])
    show(
        f"Histograms of women's and men's logits. Models: {listed(scores)}.",
        pd.DataFrame(quantiles, [f"percentile {each}" for each in PERCENTILES]).T,
    )


def _legend_above(figure: Any, panel: Any) -> None:
    handles, labels = panel.get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside upper center", ncols=len(labels), columnspacing=1)
