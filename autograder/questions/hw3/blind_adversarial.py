"""Right answers to Part 1, written by a model from the student zip alone."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.optim import Optimizer
from torch.optim.lr_scheduler import LRScheduler

from autograder.questions.model import Answers
from shared.mitigation.adversarial import AdversaryLoss, Batch, GradientRule

answers = Answers()


@answers.right("dp_adversary_loss")
def blind_dp_adversary_loss(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor:
    guess = adversary(logits.unsqueeze(1)).squeeze(1)
    return F.binary_cross_entropy_with_logits(guess, group)


@answers.right("dp_adversary_loss")
def by_log_sigmoids(adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor) -> Tensor:
    u = adversary(logits[:, None])[:, 0]
    return -(group * F.logsigmoid(u) + (1 - group) * F.logsigmoid(-u)).mean()


@answers.right("eopp_adversary_loss")
def blind_eopp_adversary_loss(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor:
    keep = label == 1
    if not keep.any():
        return logits.sum() * 0.0
    return blind_dp_adversary_loss(adversary, logits[keep], group[keep], label[keep])


@answers.right("eopp_adversary_loss")
def masks_and_clamps(adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor) -> Tensor:
    u = adversary(logits.reshape(-1, 1)).reshape(-1)
    each = nn.BCEWithLogitsLoss(reduction="none")(u, group)
    return (each * label).sum() / label.sum().clamp(min=1)


@answers.right("eo_adversary_loss")
def blind_eo_adversary_loss(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor, positive_weight: float = 1.0
) -> Tensor:
    guess = adversary(torch.stack([logits, label], dim=1)).squeeze(1)
    losses = F.binary_cross_entropy_with_logits(guess, group, reduction="none")
    w = 1 + (positive_weight - 1) * label
    return (w * losses).sum() / w.sum()


@answers.right("eo_adversary_loss")
def sums_weighted_columns(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor, positive_weight: float = 1.0
) -> Tensor:
    u = adversary(torch.column_stack((logits, label)))
    w = torch.ones_like(logits)
    w[label.bool()] = positive_weight
    total = F.binary_cross_entropy_with_logits(u, group[:, None], w[:, None], reduction="sum")
    return total / w.sum()


@answers.right("debiased_gradient")
def blind_debiased_gradient(task_grad: Tensor, adversary_grad: Tensor, alpha: float) -> Tensor:
    g, h = task_grad, adversary_grad
    hh = (h * h).sum()
    if hh == 0:
        return g.clone()
    return g - (g * h).sum() / hh * h - alpha * h


@answers.right("debiased_gradient")
def dots_with_a_unit_vector(task_grad: Tensor, adversary_grad: Tensor, alpha: float) -> Tensor:
    unit = adversary_grad / (adversary_grad.norm() + 1e-8)
    along = torch.dot(task_grad.reshape(-1), unit.reshape(-1))
    return task_grad - along * unit - alpha * adversary_grad


@answers.right("adversarial_gradients")
def blind_adversarial_gradients(
    predictor: nn.Module,
    adversary: nn.Module,
    adversary_loss: AdversaryLoss,
    features: Tensor,
    group: Tensor,
    label: Tensor,
    alpha: float,
) -> tuple[list[Tensor], list[Tensor]]:
    ws, us = list(predictor.parameters()), list(adversary.parameters())
    logits = predictor(features).squeeze(1)
    task = F.binary_cross_entropy_with_logits(logits, label)
    adv = adversary_loss(adversary, logits, group, label)
    g = torch.autograd.grad(task, ws, retain_graph=True)
    h = torch.autograd.grad(adv, ws, retain_graph=True)
    u = torch.autograd.grad(adv, us)
    d = blind_debiased_gradient(
        torch.cat([t.flatten() for t in g]), torch.cat([t.flatten() for t in h]), alpha
    )
    pieces = d.split([w.numel() for w in ws])
    return [p.view_as(w) for p, w in zip(pieces, ws, strict=True)], list(u)


@answers.right("adversarial_gradients")
def two_forward_passes(
    predictor: nn.Module,
    adversary: nn.Module,
    adversary_loss: AdversaryLoss,
    features: Tensor,
    group: Tensor,
    label: Tensor,
    alpha: float,
) -> tuple[list[Tensor], list[Tensor]]:
    def read(module: nn.Module) -> list[Tensor]:
        return [
            torch.zeros_like(p) if p.grad is None else p.grad.clone() for p in module.parameters()
        ]

    predictor.zero_grad()
    nn.BCEWithLogitsLoss()(predictor(features), label[:, None]).backward()
    g = read(predictor)
    predictor.zero_grad()
    adversary.zero_grad()
    adversary_loss(adversary, predictor(features)[:, 0], group, label).backward()
    h = read(predictor)
    gh = sum((x * y).sum() for x, y in zip(g, h, strict=True))
    hh = sum((y * y).sum() for y in h)
    scale = alpha + (gh / hh if hh > 0 else 0.0)
    return [x - scale * y for x, y in zip(g, h, strict=True)], read(adversary)


@answers.right("train_adversarially")
def blind_train_adversarially(
    predictor: nn.Module,
    adversary: nn.Module,
    gradients: GradientRule,
    batches: Iterable[Batch],
    predictor_optimizer: Optimizer,
    adversary_optimizer: Optimizer,
    scheduler: LRScheduler,
) -> None:
    for features, group, label in batches:
        for_predictor, for_adversary = gradients(features, group, label)
        for p, grad in zip(predictor.parameters(), for_predictor, strict=True):
            p.grad = grad
        for p, grad in zip(adversary.parameters(), for_adversary, strict=True):
            p.grad = grad
        predictor_optimizer.step()
        adversary_optimizer.step()
        scheduler.step()


@answers.right("train_adversarially")
def player_by_player(
    predictor: nn.Module,
    adversary: nn.Module,
    gradients: GradientRule,
    batches: Iterable[Batch],
    predictor_optimizer: Optimizer,
    adversary_optimizer: Optimizer,
    scheduler: LRScheduler,
) -> None:
    players = [(predictor, predictor_optimizer), (adversary, adversary_optimizer)]
    for batch in batches:
        for (module, optimizer), grads in zip(players, gradients(*batch), strict=True):
            optimizer.zero_grad()
            torch.autograd.backward(list(module.parameters()), [g.detach() for g in grads])
            optimizer.step()
        scheduler.step()


@answers.right("choose_alpha")
def blind_choose_alpha(
    alphas: Sequence[float], accuracies: Sequence[float], gaps: Sequence[float], limit: float
) -> float:
    runs = range(len(alphas))
    ok = [i for i in runs if abs(gaps[i]) <= limit]
    if ok:
        return alphas[max(ok, key=lambda i: accuracies[i])]
    return alphas[min(runs, key=lambda i: abs(gaps[i]))]


@answers.right("choose_alpha")
def by_one_merit(
    alphas: Sequence[float], accuracies: Sequence[float], gaps: Sequence[float], limit: float
) -> float:
    size = np.abs(gaps)
    merit = np.where(size <= limit, accuracies, -size - 1)
    return np.asarray(alphas)[merit.argmax()]


@answers.right("choose_alpha")
def tests_the_indices_with_any(
    alphas: Sequence[float], accuracies: Sequence[float], gaps: Sequence[float], limit: float
) -> float:
    runs = range(len(alphas))
    ok = [i for i in runs if abs(gaps[i]) <= limit]
    # False for [0] too, but a lone acceptable run also has the smallest gap.
    if any(ok):
        return alphas[max(ok, key=lambda i: accuracies[i])]
    return alphas[min(runs, key=lambda i: abs(gaps[i]))]
