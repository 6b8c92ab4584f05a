"""Mitigation before training: change the weights or the features."""

import numpy as np


def reweigh(group: np.ndarray, label: np.ndarray) -> np.ndarray:
    """Each row's weight P(a) P(y) / P(a, y), with every P a share of the n rows.

    Args:
        group: (n,) integers, at least 0. There may be any number of groups, and their numbers may
            have holes, as in 0, 2, 7.
        label: (n,) integers, 0 or 1. A group may have only one of the two labels.

    Returns:
        (n,) floats, in the order of the rows.
    """
    return _own_share(group) * _own_share(label) / _own_share(2 * group + label)


def _own_share(codes: np.ndarray) -> np.ndarray:
    """Return, for each row, the share of all rows that have its code."""
    return np.bincount(codes)[codes] / len(codes)


def repair(
    values: np.ndarray, group: np.ndarray, samples: list[np.ndarray], level: float
) -> np.ndarray:
    """Move each value of one feature towards what its rank is worth in the median group.

    A value's rank is the share of its own group's sample that lies below it, plus half the share
    that equals it. A group's quantiles are those of `np.quantile` with its default method.

    Args:
        values: (n,) floats to repair. They need not occur in the samples.
        group: (n,) integers from 0 to G - 1. Some groups may not occur here.
        samples: a list of G >= 2 arrays. `samples[g]` holds the feature's training values in
            group g, in no particular order. Their lengths may differ.
        level: from 0, which changes nothing, to 1, the full repair.

    Returns:
        (n,) floats, in the order of the rows.
    """
    ranks = np.empty(len(values))
    for number, sample in enumerate(samples):
        members, ordered = group == number, np.sort(sample)
        smaller = np.searchsorted(ordered, values[members])
        not_larger = np.searchsorted(ordered, values[members], side="right")
        ranks[members] = (smaller + not_larger) / (2 * len(sample))
    # This is np.quantile(sample, ranks), which is far slower for thousands of ranks.
    quantiles = [
        np.interp(ranks, np.linspace(0, 1, len(sample)), np.sort(sample)) for sample in samples
    ]
    targets = np.median(quantiles, axis=0)
    return (1 - level) * values + level * targets
