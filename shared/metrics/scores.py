"""What a model's scores give away about the group, before any threshold is chosen."""

from itertools import combinations

import numpy as np

from shared.metrics.gaps import spread
from shared.metrics.inputs import (
    Column,
    Floats,
    Pair,
    as_binary,
    as_groups,
    as_numbers,
    as_weights,
    same_length,
)
from shared.metrics.undefined import divide, warn_of_nan


def group_auc(
    scores: Column, group: Column, *, between: Pair | None = None, weights: Column | None = None
) -> float:
    """The AUC of guessing the group from the scores: 0.5 if neither group tends to rank higher.

    It runs from 0.5 to 1, whichever group scores higher, and with more than two groups it is that
    of the pair easiest to tell apart. With `between=(a, b)` it runs from 0 to 1, and is the chance
    that a row of a outscores a row of b. A tie counts half.
    """
    scores, groups = as_numbers(scores, "scores"), as_groups(group)
    weights = as_weights(weights, same_length(scores=scores, group=groups))
    chosen = groups.positions(between)
    members = [np.flatnonzero(groups.codes == position) for position in chosen]
    members = [rows[np.argsort(scores[rows])] for rows in members]
    sizes = np.array([weights[rows].sum() for rows in members])
    if not sizes.all():
        names = [groups.names[position] for position in chosen]
        warn_of_nan("the group AUC", divide(sizes, sizes), names, "rows that count")
        return float("nan")
    chances = [
        _chance_to_outscore(scores[first], weights[first], scores[second], weights[second])
        for first, second in combinations(members, 2)
    ]
    return chances[0] if between is not None else max(max(p, 1 - p) for p in chances)


def _chance_to_outscore(
    scores: Floats, weights: Floats, sorted_rivals: Floats, rival_weights: Floats
) -> float:
    share_so_far = np.concatenate([[0.0], np.cumsum(rival_weights)]) / rival_weights.sum()
    below = share_so_far[np.searchsorted(sorted_rivals, scores, side="left")]
    up_to = share_so_far[np.searchsorted(sorted_rivals, scores, side="right")]
    return float(np.average((below + up_to) / 2, weights=weights))


def positive_balance_gap(
    label: Column,
    scores: Column,
    group: Column,
    *,
    between: Pair | None = None,
    weights: Column | None = None,
) -> float:
    """The gap in the mean score of the rows with label 1."""
    return _balance_gap(1, label, scores, group, between, weights)


def negative_balance_gap(
    label: Column,
    scores: Column,
    group: Column,
    *,
    between: Pair | None = None,
    weights: Column | None = None,
) -> float:
    """The gap in the mean score of the rows with label 0."""
    return _balance_gap(0, label, scores, group, between, weights)


def _balance_gap(
    among_label: int,
    label: Column,
    scores: Column,
    group: Column,
    between: Pair | None,
    weights: Column | None,
) -> float:
    label, scores, groups = (
        as_binary(label, "label"),
        as_numbers(scores, "scores"),
        as_groups(group),
    )
    weights = as_weights(weights, same_length(label=label, scores=scores, group=groups))
    weights = weights * (label == among_label)
    chosen = groups.positions(between)
    means = divide(np.bincount(groups.codes, weights * scores), np.bincount(groups.codes, weights))
    names = [groups.names[position] for position in chosen]
    warn_of_nan("the mean score", means[chosen], names, f"rows with label {among_label}")
    return float(spread(means[chosen], between))
