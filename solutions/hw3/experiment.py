"""Whole training runs with the reference answers, for other units and for benchmarks.

The data are Adult's official training rows, cut 80:20 into training and validation, and its
official test rows. The predictor is logistic, on one-hot categories (sex included), age buckets and
standardised numbers, without fnlwgt. The adversary is linear in s = sigmoid((1 + |c|) * logit),
with c learnt. For equalized odds it sees [s, s*y, s*(1-y), y], and rows with label 1 weigh 10.

Both players step at once. The predictor's rate falls linearly from 0.02 to 0, and the adversary's
is 0.05. The candidates for alpha are 0.03, 3 and 30, and for parity also 0 and 0.3. Zhang et al.
let alpha grow, and have neither the column y nor the weight.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray

from shared.mitigation.adversarial import STEPS, AdversaryLoss, Game, Gradients
from solutions.hw3.gradients import adversarial_gradients
from solutions.hw3.losses import dp_adversary_loss, eo_adversary_loss, eopp_adversary_loss
from solutions.hw3.training import train_adversarially

# This weighs the two labels alike where one row in four has label 1. Other data needs another.
POSITIVE_WEIGHT = 3.0
LOSSES: dict[str, AdversaryLoss] = {
    "demographic_parity": dp_adversary_loss,
    "equal_opportunity": eopp_adversary_loss,
    "equalized_odds": partial(eo_adversary_loss, positive_weight=POSITIVE_WEIGHT),
}


def adversarial_scores(
    criterion: str,
    train_features: ArrayLike,
    train_group: ArrayLike,
    train_label: ArrayLike,
    test_features: ArrayLike,
    alpha: float,
    seed: int = 0,
    steps: int = STEPS,
    rule: Callable[..., Gradients] = adversarial_gradients,
    positive_weight: float = POSITIVE_WEIGHT,
) -> NDArray[np.float64]:
    """Train a logistic predictor against an adversary, and return its scores on `test_features`.

    Equal arguments give equal scores. `criterion` is a key of LOSSES. Features should be on a scale
    of about 1. Only the equalized odds loss uses `positive_weight`.
    """
    if criterion not in LOSSES:
        raise ValueError(f"criterion must be one of {', '.join(LOSSES)}, not {criterion!r}")
    sees_label = criterion == "equalized_odds"
    loss = LOSSES[criterion]
    if sees_label:
        loss = partial(eo_adversary_loss, positive_weight=positive_weight)
    game = Game(train_features, train_group, train_label, sees_label, seed, steps)
    threads = torch.get_num_threads()
    # The order of a sum, and so its last bits, depends on the number of threads.
    torch.set_num_threads(1)
    try:
        train_adversarially(
            game.predictor,
            game.adversary,
            partial(rule, game.predictor, game.adversary, loss, alpha=alpha),
            game.batches(),
            game.predictor_optimizer,
            game.adversary_optimizer,
            game.scheduler,
        )
        return game.scores(test_features)
    finally:
        torch.set_num_threads(threads)
