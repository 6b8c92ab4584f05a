"""The directions in which the predictor and the adversary move."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from shared.mitigation.adversarial import AdversaryLoss


def debiased_gradient(task_grad: Tensor, adversary_grad: Tensor, alpha: float) -> Tensor:
    """g - proj_h(g) - alpha * h, with each tensor taken as one long vector.

    Args:
        task_grad: g, of any shape.
        adversary_grad: h, of the same shape.
        alpha: how hard to push against the adversary, 0 or more.

    Returns:
        A tensor of that shape; equal to g if h is all zeros.
    """
    squared_length = adversary_grad.square().sum()
    if squared_length == 0:
        return task_grad
    projection = (task_grad * adversary_grad).sum() / squared_length * adversary_grad
    return task_grad - projection - alpha * adversary_grad


def adversarial_gradients(
    predictor: nn.Module,
    adversary: nn.Module,
    adversary_loss: AdversaryLoss,
    features: Tensor,
    group: Tensor,
    label: Tensor,
    alpha: float,
) -> tuple[list[Tensor], list[Tensor]]:
    """Both players' gradients on one batch. No parameter is updated.

    The parameters' `.grad` may hold an earlier step's values, and you may overwrite it.

    Args:
        predictor: maps (n, d) features to (n, 1) logits. It may have any number of layers.
        adversary: the module that `adversary_loss` expects.
        adversary_loss: called as `adversary_loss(adversary, logits, group, label)`, with
            logits of shape (n,).
        features: (n, d).
        group: (n,) floats, 0 or 1.
        label: (n,) floats, 0 or 1.
        alpha: as in `debiased_gradient`.

    Returns:
        Two lists of tensors, in the order and shapes of `.parameters()`: the predictor's
        debiased gradients, with all its parameters projected together as one vector, and the
        adversary's gradients of its own loss.
    """
    logits = predictor(features)[:, 0]
    task_loss = F.binary_cross_entropy_with_logits(logits, label)
    guessing_loss = adversary_loss(adversary, logits, group, label)

    weights = list(predictor.parameters())
    task_grad = _joined(_gradients(task_loss, weights))
    adversary_grad = _joined(_gradients(guessing_loss, weights))
    debiased = debiased_gradient(task_grad, adversary_grad, alpha)

    pieces = debiased.split([weight.numel() for weight in weights])
    shaped = [pieces[index].view_as(weight) for index, weight in enumerate(weights)]
    return shaped, _gradients(guessing_loss, list(adversary.parameters()))


def _gradients(loss: Tensor, weights: list[nn.Parameter]) -> list[Tensor]:
    # On a batch with no label 1, a loss may never have used the adversary.
    return [*torch.autograd.grad(loss, weights, retain_graph=True, materialize_grads=True)]


def _joined(tensors: list[Tensor]) -> Tensor:
    return torch.cat([tensor.flatten() for tensor in tensors])
