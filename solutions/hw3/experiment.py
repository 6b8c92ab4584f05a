"""Whole training runs with the reference answers, for other units' assets."""

from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray

from shared.mitigation.adversarial import STEPS, AdversaryLoss, Game, Gradients
from solutions.hw3.gradients import adversarial_gradients
from solutions.hw3.losses import dp_adversary_loss, eo_adversary_loss, eopp_adversary_loss
from solutions.hw3.training import train_adversarially

LOSSES: dict[str, AdversaryLoss] = {
    "demographic_parity": dp_adversary_loss,
    "equal_opportunity": eopp_adversary_loss,
    # This weighs the two labels alike where one row in four has label 1.
    "equalized_odds": partial(eo_adversary_loss, positive_weight=3.0),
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
) -> NDArray[np.float64]:
    """A debiased logistic predictor's probabilities on `test_features`, the same on every run.

    `criterion` is a key of LOSSES. Features should be on a scale of about 1.
    """
    if criterion not in LOSSES:
        raise ValueError(f"criterion must be one of {', '.join(LOSSES)}, not {criterion!r}")
    sees_label = criterion == "equalized_odds"
    game = Game(train_features, train_group, train_label, sees_label, seed, steps)
    threads = torch.get_num_threads()
    # The order of a sum, and so its last bits, depends on the number of threads.
    torch.set_num_threads(1)
    try:
        train_adversarially(
            game.predictor,
            game.adversary,
            partial(rule, game.predictor, game.adversary, LOSSES[criterion], alpha=alpha),
            game.batches(),
            game.predictor_optimizer,
            game.adversary_optimizer,
            game.scheduler,
        )
        return game.scores(test_features)
    finally:
        torch.set_num_threads(threads)
