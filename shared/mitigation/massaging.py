"""Massaging (Kamiran and Calders 2012): relabel borderline rows until the base rates agree."""

import numpy as np

from shared.metrics.inputs import Column, Integers, as_binary, as_numbers, same_length
from shared.mitigation.inputs import as_zeros_and_ones


def massage(label: Column, scores: Column, group: Column) -> Integers:
    """New labels, with equal base rates (to the nearest row) and as many 1s as before.

    The group that is behind has its best-scored 0s promoted, and the other group has as many of its
    worst-scored 1s demoted.
    """
    label, scores = as_binary(label, "label"), as_numbers(scores, "scores")
    group = as_zeros_and_ones(group, "group")
    same_length(label=label, scores=scores, group=group)
    sizes = np.bincount(group)
    base_rates = np.bincount(group, label) / sizes
    swaps = round(float(np.ptp(base_rates) * sizes.prod() / sizes.sum()))
    rising = np.argsort(scores, kind="stable")
    behind = group[rising] == np.argmin(base_rates)
    massaged = label.copy()
    massaged[rising[behind & (label[rising] == 0)][::-1][:swaps]] = 1
    massaged[rising[~behind & (label[rising] == 1)][:swaps]] = 0
    return massaged
