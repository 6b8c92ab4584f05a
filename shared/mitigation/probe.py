"""A test of whether features still give the group away."""

from numpy.typing import ArrayLike

from shared.metrics import group_auc
from shared.metrics.inputs import Column, same_length
from shared.mitigation.inputs import as_features, as_zeros_and_ones
from shared.mitigation.logistic import fit_logistic


def probe_auc(features: ArrayLike, group: Column) -> float:
    """Train a logistic model to guess the group on the even rows; return its AUC on the odd rows.

    About 0.5 says that this linear probe finds nothing. A stronger one still might.
    """
    matrix, group = as_features(features), as_zeros_and_ones(group, "group")
    same_length(features=matrix, group=group)
    probe = fit_logistic(matrix[::2], as_zeros_and_ones(group[::2], "group, in the even rows,"))
    return group_auc(probe.logits(matrix[1::2]), group[1::2], between=(1, 0))
