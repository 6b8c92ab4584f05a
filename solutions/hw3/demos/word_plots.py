"""Figures of words against a gender direction, before and after hard debiasing."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from shared.embeddings import Embedding
from shared.plots.display import listed, show
from shared.plots.panels import panels
from shared.plots.style import COLOURS, GREY, MARKERS

Values = Sequence[float] | np.ndarray
PROJECTION = "gender projection\n(she is to the left, he to the right)"


def plot_bars(names: Sequence[str], series: Mapping[str, Values], x: str, y: str) -> None:
    """Draw a panel of horizontal bars for each series, on one scale. Each bar shows its value."""
    _, row = panels(len(series), 3.4, 1.4 + 0.24 * len(names), sharex=True, sharey=True)
    for number, (panel, (title, values)) in enumerate(zip(row, series.items(), strict=True)):
        # Adding 0.0 turns a rounded -0.0 into 0.0.
        bars = panel.barh(names, np.round(values, 3) + 0.0, color=COLOURS[number])
        panel.bar_label(bars, fmt="%.3f", padding=3)
        panel.locator_params(axis="x", nbins=5)
        panel.axvline(0, color=GREY, linewidth=0.8)
        panel.use_sticky_edges = False
        panel.margins(x=0.3, y=0.02)
        panel.set(title=title, xlabel=x)
    row[0].set_ylabel(y)
    row[0].invert_yaxis()
    show(
        f"A bar for each {y}. Axis: {x}. Panels: {listed(series)}.",
        pd.DataFrame(series, list(names)),
    )


def plot_against_stereotypes(stereotypes: Values, series: Mapping[str, Values], y: str) -> None:
    """Plot each measurement of the occupations against their ratings, with its correlation."""
    _, row = panels(len(series), 3.8, sharey=True)
    for panel, (title, values) in zip(row, series.items(), strict=True):
        panel.scatter(stereotypes, values, s=16, alpha=0.7, color=COLOURS[0])
        panel.set_title(f"{title}: r = {np.corrcoef(stereotypes, values)[0, 1]:.2f}")
        panel.set_xlabel("stereotype, from -1 (female) to 1 (male)")
    row[0].set_ylabel(y)
    show(
        f"Scatter plots of the occupations, with the {y} against people's rating of the "
        f"stereotype. Panels: {listed(series)}.",
        pd.DataFrame(
            {"r": [np.corrcoef(stereotypes, each)[0, 1] for each in series.values()]}, list(series)
        ),
    )


def plot_word_map(
    embeddings: Mapping[str, Embedding],
    direction: np.ndarray,
    neutral: Sequence[str],
    pairs: Sequence[Sequence[str]],
) -> None:
    """Draw each embedding's projections on `direction`, a row for each neutral word or pair.

    Hollow markers in the later panels show where the words stood in the first.
    """
    first = next(iter(embeddings.values()))
    rows = [[word] for word in neutral] + [list(pair) for pair in pairs]
    figure, row = panels(len(embeddings), 3.8, 1.9 + 0.24 * len(rows), sharex=True, sharey=True)
    for panel, (title, embedding) in zip(row, embeddings.items(), strict=True):
        panel.axvline(0, color=GREY, linewidth=0.8)
        for place, words in enumerate(rows):
            kind = len(words) > 1
            projections = embedding.rows(words) @ direction
            panel.plot(projections, [place] * len(words), color=COLOURS[kind], marker=MARKERS[kind])
            if kind:
                panel.plot(projections.mean(), place, "k|", markersize=9, label="a pair's midpoint")
            if embedding is not first:
                hollow = {"color": GREY, "fillstyle": "none", "label": "hollow: where it was"}
                panel.plot(
                    first.rows(words) @ direction, [place] * len(words), MARKERS[kind], **hollow
                )
        panel.set(title=title, xlabel=PROJECTION)
    handles, names = row[-1].get_legend_handles_labels()
    key = dict(zip(names, handles, strict=True))
    figure.legend(key.values(), key.keys(), loc="outside upper center", ncols=2)
    labels = [sorted(words, key=lambda word: embedding[word] @ direction) for words in rows]
    row[0].set_yticks(range(len(rows)), [" / ".join(words) for words in labels])
    row[0].set_ylabel("neutral word (circle) or equality set (squares)")
    row[0].invert_yaxis()
    shown = [word for words in rows for word in words]
    show(
        "The gender projections of some neutral words and equality sets, a row for each. "
        f"Panels: {listed(embeddings)}.",
        pd.DataFrame(
            {name: each.rows(shown) @ direction for name, each in embeddings.items()}, shown
        ),
    )
