"""Gaps between groups in the rates of a classifier's decisions.

A gap is the largest group's value minus the smallest. With `between=(a, b)` it is a's value minus
b's, with its sign, and other groups are left out. It is NaN if any value that it compares is.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from shared.metrics.inputs import (
    Column,
    Floats,
    Pair,
    as_binary,
    as_groups,
    as_weights,
    same_length,
)
from shared.metrics.rates import USUAL_RATES, Confusion, checked_rate, rate_names
from shared.metrics.undefined import warn_undefined

if TYPE_CHECKING:
    import pandas as pd


def spread(values: Floats, between: Pair | None) -> Floats:
    """The gap along the last axis, which holds the groups that are compared."""
    return np.ptp(values, axis=-1) if between is None else values[..., 0] - values[..., 1]


def compared_rates(rate: str, confusion: Confusion, between: Pair | None) -> Floats:
    """The rate in each of the groups that are compared."""
    chosen = confusion.groups.positions(between)
    names = [confusion.groups.names[position] for position in chosen]
    return checked_rate(rate, confusion.totals()[chosen], names)


def rate_gap(
    rate: str,
    label: Column,
    prediction: Column,
    group: Column,
    *,
    between: Pair | None = None,
    weights: Column | None = None,
) -> float:
    """The gap in any one of `RATES`."""
    confusion = Confusion.of(label, prediction, group, weights)
    return float(spread(compared_rates(rate, confusion, between), between))


def rate_gaps(
    label: Column,
    prediction: Column,
    group: Column,
    *,
    rates: str | Sequence[str] = USUAL_RATES,
    between: Pair | None = None,
    weights: Column | None = None,
) -> "pd.Series":
    """The gap in each of the `rates`, by name."""
    import pandas as pd

    confusion = Confusion.of(label, prediction, group, weights)
    names = rate_names(rates)
    gaps = [float(spread(compared_rates(rate, confusion, between), between)) for rate in names]
    return pd.Series(gaps, index=pd.Index(names, name="rate"), name="gap")


def conditional_gaps(
    rate: str,
    label: Column,
    prediction: Column,
    group: Column,
    condition: Column,
    *,
    between: Pair | None = None,
    weights: Column | None = None,
) -> "pd.Series":
    """The gap in a rate among the rows that share each value of `condition`."""
    import pandas as pd

    confusion = Confusion.of(label, prediction, group, weights)
    strata = as_groups(condition, "condition")
    same_length(group=confusion.groups, condition=strata)
    chosen = confusion.groups.positions(between)
    names = [confusion.groups.names[position] for position in chosen]
    size = 4 * len(confusion.groups.names)
    cells = strata.codes * size + confusion.cells
    sums = np.bincount(cells, confusion.weights, size * len(strata.names))
    totals = sums.astype(np.float64).reshape(len(strata.names), -1, 4)
    values = [
        checked_rate(rate, stratum[chosen], names, f" where the condition is {name!r}")
        for name, stratum in zip(strata.names, totals, strict=True)
    ]
    return pd.Series(spread(np.array(values), between), index=strata.index("condition"), name=rate)


def demographic_parity_gap(
    prediction: Column, group: Column, *, between: Pair | None = None, weights: Column | None = None
) -> float:
    """The gap in selection rates, P(prediction = 1 | group)."""
    return float(spread(_selection_rates(prediction, group, between, weights), between))


def disparate_impact_ratio(
    prediction: Column, group: Column, *, between: Pair | None = None, weights: Column | None = None
) -> float:
    """The smallest selection rate over the largest; with `between=(a, b)`, a's over b's."""
    rates = _selection_rates(prediction, group, between, weights)
    above, below = (rates.min(), rates.max()) if between is None else rates
    if below == 0:
        who = (
            f"groups {list(as_groups(group).names)}" if between is None else f"group {between[1]!r}"
        )
        warn_undefined(f"the disparate impact ratio is NaN: nobody is selected in {who}")
        return float("nan")
    return float(above / below)


def _selection_rates(
    prediction: Column, group: Column, between: Pair | None, weights: Column | None
) -> Floats:
    prediction, groups = as_binary(prediction, "prediction"), as_groups(group)
    weights = as_weights(weights, same_length(prediction=prediction, group=groups))
    confusion = Confusion(groups, 4 * groups.codes + prediction, weights)
    return compared_rates("selection_rate", confusion, between)


def equal_opportunity_gap(
    label: Column,
    prediction: Column,
    group: Column,
    *,
    between: Pair | None = None,
    weights: Column | None = None,
) -> float:
    """The gap in true positive rates, P(prediction = 1 | label = 1, group)."""
    return rate_gap("tpr", label, prediction, group, between=between, weights=weights)


def equalized_odds_gap(
    label: Column,
    prediction: Column,
    group: Column,
    *,
    between: Pair | None = None,
    weights: Column | None = None,
) -> float:
    """The larger of the gaps in true and in false positive rates. It is never negative."""
    rates = ("tpr", "fpr")
    gaps = rate_gaps(label, prediction, group, rates=rates, between=between, weights=weights)
    return float(np.abs(gaps.to_numpy()).max())


def overall_accuracy_gap(
    label: Column,
    prediction: Column,
    group: Column,
    *,
    between: Pair | None = None,
    weights: Column | None = None,
) -> float:
    """The gap in accuracy, (TP + TN) / n."""
    return rate_gap("accuracy", label, prediction, group, between=between, weights=weights)


def conditional_use_accuracy_gap(
    label: Column,
    prediction: Column,
    group: Column,
    *,
    between: Pair | None = None,
    weights: Column | None = None,
) -> float:
    """The larger of the gaps in positive and negative predictive value. It is never negative."""
    rates = ("ppv", "npv")
    gaps = rate_gaps(label, prediction, group, rates=rates, between=between, weights=weights)
    return float(np.abs(gaps.to_numpy()).max())


def treatment_equality_gap(
    label: Column,
    prediction: Column,
    group: Column,
    *,
    between: Pair | None = None,
    weights: Column | None = None,
) -> float:
    """The gap in FP / FN, a ratio of counts and not of rates."""
    return rate_gap("fp_per_fn", label, prediction, group, between=between, weights=weights)


def equalizing_disincentives_gap(
    label: Column,
    prediction: Column,
    group: Column,
    *,
    between: Pair | None = None,
    weights: Column | None = None,
) -> float:
    """The gap in TPR - FPR: what having label 1 adds to the chance of being selected."""
    return rate_gap("tpr_minus_fpr", label, prediction, group, between=between, weights=weights)


def conditional_equal_opportunity_gap(
    label: Column,
    prediction: Column,
    group: Column,
    condition: Column,
    *,
    among_label: int = 1,
    between: Pair | None = None,
    weights: Column | None = None,
) -> float:
    """The largest true positive rate gap over the values of `condition`. It is never negative.

    With `among_label=0` it compares false positive rates, for tasks where prediction 1 is a harm.
    """
    if among_label not in (0, 1):
        raise ValueError(f"among_label must be 0 or 1, not {among_label!r}")
    rate = "tpr" if among_label else "fpr"
    gaps = conditional_gaps(
        rate, label, prediction, group, condition, between=between, weights=weights
    )
    return float(np.abs(gaps.to_numpy()).max())
