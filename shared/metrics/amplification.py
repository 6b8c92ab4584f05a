"""Whether a classifier is more lopsided than the labels that it is judged on."""

import numpy as np

from shared.metrics.gaps import rate_gaps
from shared.metrics.inputs import Column, Pair, as_binary, as_weights, same_length


def bias_amplification(
    label: Column, prediction: Column, *, weights: Column | None = None
) -> float:
    """The share predicted 1 minus the share with label 1 (Leino et al. 2019)."""
    label, prediction = as_binary(label, "label"), as_binary(prediction, "prediction")
    weights = as_weights(weights, same_length(label=label, prediction=prediction))
    return float(np.average(prediction - label, weights=weights))


def gap_amplification(
    label: Column,
    prediction: Column,
    group: Column,
    *,
    between: Pair | None = None,
    weights: Column | None = None,
) -> float:
    """The gap in selection rates minus the gap in base rates."""
    rates = ("selection_rate", "base_rate")
    gaps = rate_gaps(label, prediction, group, rates=rates, between=between, weights=weights)
    return float(gaps["selection_rate"] - gaps["base_rate"])
