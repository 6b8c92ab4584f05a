"""The training loop, and the choice of alpha."""

from collections.abc import Iterable, Sequence

from torch import nn
from torch.optim import Optimizer
from torch.optim.lr_scheduler import LRScheduler

from shared.mitigation.adversarial import Batch, GradientRule


def train_adversarially(
    predictor: nn.Module,
    adversary: nn.Module,
    gradients: GradientRule,
    batches: Iterable[Batch],
    predictor_optimizer: Optimizer,
    adversary_optimizer: Optimizer,
    scheduler: LRScheduler,
) -> None:
    """Train both modules in place, with one simultaneous step for each batch, in order.

    Args:
        predictor: a module with any number of parameters.
        adversary: likewise.
        gradients: `gradients(features, group, label)` returns the predictor's and the
            adversary's gradients at the current weights, as two lists in `.parameters()` order.
        batches: yields (features, group, label). It can be read only once, and has no length.
        predictor_optimizer: already holds the predictor's parameters.
        adversary_optimizer: already holds the adversary's parameters.
        scheduler: lowers the predictor's learning rate. Step it after each batch's updates.
    """
    for batch in batches:
        for_predictor, for_adversary = gradients(*batch)
        for index, weight in enumerate(predictor.parameters()):
            weight.grad = for_predictor[index]
        for index, weight in enumerate(adversary.parameters()):
            weight.grad = for_adversary[index]
        predictor_optimizer.step()
        adversary_optimizer.step()
        scheduler.step()


def choose_alpha(
    alphas: Sequence[float], accuracies: Sequence[float], gaps: Sequence[float], limit: float
) -> float:
    """The alpha of the most accurate run whose gap is at most `limit` in size.

    If no run is within the limit, it is the alpha of the run whose gap is smallest in size.
    You may assume that no two runs tie.

    Args:
        alphas: a list with one value for each run, in no particular order.
        accuracies: a list of the runs' validation accuracies.
        gaps: a list of the runs' validation gaps, of either sign.
        limit: the largest acceptable size of a gap. A gap of exactly this size is acceptable.
    """
    runs = range(len(alphas))
    acceptable = [run for run in runs if abs(gaps[run]) <= limit]
    if acceptable:
        return alphas[max(acceptable, key=lambda run: accuracies[run])]
    return alphas[min(runs, key=lambda run: abs(gaps[run]))]
