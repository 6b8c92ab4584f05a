"""The adversary's loss for each fairness criterion."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn


def dp_adversary_loss(adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor) -> Tensor:
    """The adversary's mean binary cross-entropy on all rows: demographic parity.

    Args:
        adversary: maps (n, 1) predictor logits to (n, 1) group logits.
        logits: (n,) the predictor's logits. Pass them on as they are, with no sigmoid.
        group: (n,) floats, 0 or 1: what the adversary tries to guess.
        label: (n,) floats, 0 or 1. Unused here; all three losses take the same arguments.

    Returns:
        A scalar tensor through which gradients flow to the adversary and to `logits`.
    """
    guesses = adversary(logits[:, None])[:, 0]
    return F.binary_cross_entropy_with_logits(guesses, group)


def eopp_adversary_loss(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor:
    """The adversary's mean binary cross-entropy on the rows with label 1: equal opportunity.

    Args:
        adversary: maps (n, 1) predictor logits to (n, 1) group logits.
        logits: (n,) the predictor's logits.
        group: (n,) floats, 0 or 1.
        label: (n,) floats, 0 or 1.

    Returns:
        A scalar tensor through which gradients flow. If no row has label 1, it is a zero on
        which `.backward()` still works.
    """
    guesses = adversary(logits[:, None])[:, 0]
    row_losses = F.binary_cross_entropy_with_logits(guesses, group, reduction="none")
    # With no positive row this is 0 / 1: a zero that is still part of the graph.
    return (label * row_losses).sum() / label.sum().clamp(min=1)


def eo_adversary_loss(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor, positive_weight: float = 1.0
) -> Tensor:
    """The weighted mean binary cross-entropy of an adversary that sees the label: equalized odds.

    Args:
        adversary: maps (n, 2) columns [logit, label] to (n, 1) group logits.
        logits: (n,) the predictor's logits.
        group: (n,) floats, 0 or 1.
        label: (n,) floats, 0 or 1.
        positive_weight: the weight w of a row with label 1, above 0. Other rows have w = 1.

    Returns:
        sum(w * loss) / sum(w), as a scalar tensor through which gradients flow.
    """
    guesses = adversary(torch.column_stack([logits, label]))[:, 0]
    row_losses = F.binary_cross_entropy_with_logits(guesses, group, reduction="none")
    row_weights = positive_weight * label + (1 - label)
    return (row_weights * row_losses).sum() / row_weights.sum()
