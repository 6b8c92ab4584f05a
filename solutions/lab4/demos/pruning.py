"""Remedies for bias amplification, compared on the task with many weak features."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from shared.metrics import bias_amplification
from shared.mitigation.weak_features import (
    choose_experts,
    fit_by_gradient_descent,
    weak_feature_task,
)

if TYPE_CHECKING:
    import pandas as pd

WEAK_FEATURES = 200
SIZES = (100, 300, 1000)
REPEATS = 8


def compare_remedies(parity_mask: Callable[[np.ndarray], np.ndarray], seed: int) -> "pd.DataFrame":
    """Return each remedy's mean "bias" and "accuracy" on new rows, by the training set's size."""
    import pandas as pd

    draw = partial(weak_feature_task, weak=WEAK_FEATURES, rng=np.random.default_rng(seed))
    true_signs = np.array([-1] + [1] * (WEAK_FEATURES + 1))
    new_rows, new_labels = draw(2000)
    trials = []
    for size in SIZES * REPEATS:
        rows, labels = draw(size)
        whole = fit_by_gradient_descent(rows, labels)
        masks = {
            "parity, learnt signs": parity_mask(whole.coefficients),
            "parity, true signs": parity_mask(true_signs * abs(whole.coefficients)),
            "experts": choose_experts(whole, *draw(400)),
        }
        decisions = {"none": whole.decide(new_rows)}
        for remedy, mask in masks.items():
            kept = np.flatnonzero(mask)
            pruned = fit_by_gradient_descent(rows[:, kept], labels)
            decisions[remedy] = pruned.decide(new_rows[:, kept])
        centre = rows.mean(axis=0)
        centred = fit_by_gradient_descent(rows - centre, labels)
        decisions["centring"] = centred.decide(new_rows - centre)
        for remedy, made in decisions.items():
            bias = bias_amplification(new_labels, made)
            trials.append((size, remedy, bias, np.mean(made == new_labels)))
    table = pd.DataFrame(trials, columns=["training rows", "remedy", "bias", "accuracy"])
    return table.pivot_table(index="training rows", columns="remedy", sort=False)
