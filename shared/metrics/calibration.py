"""Whether a score means the same in every group, and whether it means what it says.

Scores are probabilities, cut into `bins` of equal width: [0, 0.1), ..., [0.9, 1] by default.
"""

from dataclasses import dataclass
from numbers import Integral
from typing import TYPE_CHECKING

import numpy as np

from shared.metrics.gaps import spread
from shared.metrics.inputs import (
    Column,
    Floats,
    Groups,
    Pair,
    as_binary,
    as_groups,
    as_probabilities,
    as_weights,
    same_length,
)
from shared.metrics.undefined import divide, warn_of_nan, warn_undefined

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class _Binned:
    """The (groups, bins) weighted sums of 1, of the score and of the label."""

    groups: Groups
    weight: Floats
    score: Floats
    label: Floats

    @classmethod
    def of(
        cls, label: Column, scores: Column, group: Column, bins: int, weights: Column | None
    ) -> "_Binned":
        if not isinstance(bins, Integral) or bins < 1:
            raise ValueError(f"bins must be a whole number of at least 1, not {bins!r}")
        label, scores = as_binary(label, "label"), as_probabilities(scores, "scores")
        groups = as_groups(group)
        weights = as_weights(weights, same_length(label=label, scores=scores, group=groups))
        inner_edges = np.arange(1, bins) / bins
        cells = groups.codes * bins + np.searchsorted(inner_edges, scores, side="right")
        sums = [
            np.bincount(cells, weights * values, bins * len(groups.names)).reshape(-1, bins)
            for values in (1, scores, label)
        ]
        return cls(groups, *(np.asarray(total, dtype=np.float64) for total in sums))

    def errors(self, chosen: list[int]) -> Floats:
        misses = np.abs(self.label - self.score).sum(axis=1)
        errors = divide(misses, self.weight.sum(axis=1))[chosen]
        names = [self.groups.names[position] for position in chosen]
        warn_of_nan("the calibration error", errors, names, "rows that count")
        return errors


def calibration_table(
    label: Column, scores: Column, group: Column, *, bins: int = 10, weights: Column | None = None
) -> "pd.DataFrame":
    """A row for each bin that a group uses: its weight, mean score and share with label 1."""
    import pandas as pd

    binned = _Binned.of(label, scores, group, bins, weights)
    used = np.nonzero(binned.weight)
    return pd.DataFrame(
        {
            "group": [binned.groups.names[position] for position in used[0]],
            "bin": used[1],
            "weight": binned.weight[used],
            "mean_score": binned.score[used] / binned.weight[used],
            "base_rate": binned.label[used] / binned.weight[used],
        }
    )


def expected_calibration_error(
    label: Column, scores: Column, *, bins: int = 10, weights: Column | None = None
) -> float:
    """ECE: the mean over rows of |share with label 1 - mean score| in the row's bin."""
    label, scores = as_binary(label, "label"), as_probabilities(scores, "scores")
    everyone = np.zeros(same_length(label=label, scores=scores), dtype=int)
    return float(_Binned.of(label, scores, everyone, bins, weights).errors([0])[0])


def group_calibration_errors(
    label: Column, scores: Column, group: Column, *, bins: int = 10, weights: Column | None = None
) -> "pd.Series":
    """Each group's own ECE."""
    import pandas as pd

    binned = _Binned.of(label, scores, group, bins, weights)
    errors = binned.errors(list(range(len(binned.groups.names))))
    return pd.Series(errors, index=binned.groups.index(), name="ece")


def well_calibration_error(
    label: Column, scores: Column, group: Column, *, bins: int = 10, weights: Column | None = None
) -> float:
    """The largest ECE of any group: 0 when a score of s means a chance of s in every group."""
    errors = group_calibration_errors(label, scores, group, bins=bins, weights=weights)
    return float(errors.to_numpy().max())


def calibration_gap(
    label: Column,
    scores: Column,
    group: Column,
    *,
    bins: int = 10,
    between: Pair | None = None,
    weights: Column | None = None,
) -> float:
    """The gap in P(label = 1 | bin, group), averaged over the bins by their weight.

    A bin counts if at least two of the compared groups have rows in it, and compares those. With
    `between`, gaps of opposite sign in different bins cancel; without it they do not.
    """
    binned = _Binned.of(label, scores, group, bins, weights)
    chosen = binned.groups.positions(between)
    names = [binned.groups.names[position] for position in chosen]
    weight = binned.weight[chosen]
    shared_bins = np.flatnonzero(np.count_nonzero(weight, axis=0) >= 2)
    alone = [name for name, row in zip(names, weight, strict=True) if not row[shared_bins].any()]
    if alone:
        warn_undefined(f"the calibration gap is NaN: no other group shares a bin with {alone}")
        return float("nan")
    rates = divide(binned.label[chosen], weight).T[shared_bins]
    gaps = [spread(row[~np.isnan(row)], between) for row in rates]
    return float(np.average(gaps, weights=weight.sum(axis=0)[shared_bins]))
