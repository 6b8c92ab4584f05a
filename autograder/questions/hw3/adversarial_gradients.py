"""adversarial_gradients: its cases, known mistakes and other right answers."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.nn.utils import parameters_to_vector

from autograder.questions.hw3 import checks
from autograder.questions.hw3.common.networks import ADVERSARY, BATCH, LINEAR, TWO_LAYERS
from autograder.questions.hw3.debiased_gradient import with_an_exact_zero_test
from autograder.questions.hw3.draws import TORCH_TOLERANCE, Rng, batch, layers, until
from autograder.units import Case, Kind, Property, Question
from shared.mitigation.adversarial import AdversaryLoss, Gradients
from solutions.hw3.gradients import adversarial_gradients, debiased_gradient

GRAD = "torch.autograd.grad(loss, weights, retain_graph=True"


def h_is_sizeable(drawn: tuple[Any, Any, Any]) -> bool:
    """An epsilon in the projection's denominator must not matter."""
    predictor = checks.network("predictor", drawn[0])
    features, group, label = map(checks.tensor, drawn[2])
    adversary = checks.network("adversary", drawn[1])
    loss = checks.squared_error(adversary, predictor(features).ravel(), group, label)
    slopes = torch.autograd.grad(loss, list(predictor.parameters()))
    return 0.1 < sum(float(slope.square().sum()) for slope in slopes) < 25


def one_step(
    name: str,
    predictor: tuple[int, ...],
    adversary: tuple[int, ...],
    alphas: tuple[float, float],
    **options: float,
) -> Kind:
    def draw(rng: Rng) -> Case:
        drawn = until(
            lambda: (
                layers(rng, *predictor),
                layers(rng, *adversary),
                batch(rng, (3, 1, 1, 2), predictor[0]),
            ),
            h_is_sizeable,
        )
        return Case(*drawn, rng.uniform(*alphas), **options)

    return Kind(name, draw)


def blank_adversary(rng: Rng) -> Case:
    return Case(layers(rng, 3), [[[[0.0]], [0.0]]], batch(rng, (1, 2, 2, 1), 3), rng.uniform(2, 3))


question = Question(
    answer=adversarial_gradients,
    points=6,
    public={
        "a linear predictor": Case(LINEAR, ADVERSARY, BATCH, 0.5),
        "a predictor with two layers": Case(TWO_LAYERS, ADVERSARY, BATCH, 2.0),
        "every .grad holds 1.0 from an earlier step": Case(
            LINEAR, ADVERSARY, BATCH, 0.5, old_grad=1.0
        ),
        "the adversary's weights are zero": Case(LINEAR, [[[[0.0]], [0.0]]], BATCH, 1.0),
    },
    hidden=[
        one_step("a linear predictor", (4,), (1,), (0.3, 0.7)),
        one_step("two layers each", (3, 3), (1, 2), (1.5, 3)),
        one_step("three layers and alpha 0", (2, 3, 2), (1,), (0, 0)),
        one_step(".grad holds an earlier step's values", (3,), (1,), (1.5, 3), old_grad=0.7),
        Kind("the adversary's weights are zero", blank_adversary),
    ],
    properties=[
        Property("the adversary's gradients are right", checks.for_the_adversary),
        Property("the predictor's gradients are right", checks.for_the_predictor),
    ],
    call=checks.call_gradients,
    tolerance=TORCH_TOLERANCE,
    hint=(
        "There are three gradients to take: of the task loss for the predictor, and of the "
        "adversary's loss for each player. Are they kept apart?"
    ),
    equivalent={
        f"{GRAD}, materialize_grads=True) -> {GRAD}{ending})": (
            "They differ only if a loss leaves a player out of its graph. The notebook advises "
            "allowing for that, but the task does not ask it, so no case does."
        )
        for ending in ("", ", materialize_grads=False")
    },
)


def slopes(loss: Tensor, player: nn.Module) -> list[Tensor]:
    weights = list(player.parameters())
    return list(torch.autograd.grad(loss, weights, retain_graph=True, materialize_grads=True))


class TrainingStep:
    """The right pieces of one step, for each mistake to put together in its own way."""

    def __init__(
        self,
        predictor: nn.Module,
        adversary: nn.Module,
        adversary_loss: AdversaryLoss,
        features: Tensor,
        group: Tensor,
        label: Tensor,
        alpha: float,
    ) -> None:
        self.predictor, self.adversary, self.label, self.alpha = predictor, adversary, label, alpha
        self.logits = predictor(features).reshape(-1)
        rival = adversary_loss(adversary, self.logits, group, label)
        self.g = slopes(F.binary_cross_entropy_with_logits(self.logits, label), predictor)
        self.h = slopes(rival, predictor)
        self.own = slopes(rival, adversary)

    def debiased(self, g: list[Tensor], h: list[Tensor]) -> list[Tensor]:
        flat = debiased_gradient(parameters_to_vector(g), parameters_to_vector(h), self.alpha)
        pieces = flat.split([part.numel() for part in g])
        return [piece.reshape(part.shape) for piece, part in zip(pieces, g, strict=True)]

    def with_task_loss(self, loss: Tensor) -> Gradients:
        return self.debiased(slopes(loss, self.predictor), self.h), self.own


@question.wrong(
    "The predictor gets its plain task gradient, whatever alpha is. "
    "Are the logits detached on their way to the adversary's loss?",
)
def detached_logits(*args: Any) -> Gradients:
    step = TrainingStep(*args)
    return step.g, step.own


@question.wrong(
    "Each parameter seems to be projected on its own. "
    "What does that leave of the task gradient of a bias, which is a single number?",
    misconception=True,
)
def projects_each_tensor(*args: Any) -> Gradients:
    step = TrainingStep(*args)
    pairs = zip(step.g, step.h, strict=True)
    return [debiased_gradient(g, h, step.alpha) for g, h in pairs], step.own


def plus(first: list[Tensor], second: list[Tensor], times: float = 1.0) -> list[Tensor]:
    return [mine + times * theirs for mine, theirs in zip(first, second, strict=True)]


@question.wrong(
    "The predictor's gradient is that of task loss - alpha * adversary's loss. "
    "Where does the projection come in?",
    misconception=True,
)
def one_combined_loss(*args: Any) -> Gradients:
    step = TrainingStep(*args)
    return plus(step.g, step.h, -step.alpha), step.own


@question.wrong(
    "Your h seems to have the task gradient added to it. "
    "What does a second `.backward()` do with what is already in `.grad`?",
)
def second_backward_adds_up(*args: Any) -> Gradients:
    step = TrainingStep(*args)
    return step.debiased(step.g, plus(step.g, step.h)), step.own


@question.wrong(
    "Your g and h seem to be the same tensors. "
    "If you keep `.grad` without cloning it, what does the next `.backward()` do to it?",
)
def keeps_grad_without_cloning(*args: Any) -> Gradients:
    step = TrainingStep(*args)
    both = plus(step.g, step.h)
    return step.debiased(both, both), step.own


@question.wrong(
    "The adversary's gradients include what an earlier step left in its `.grad`. "
    "Whose gradients do you clear?",
)
def stale_adversary_grad(*args: Any) -> Gradients:
    step = TrainingStep(*args)
    left = [0 * p if p.grad is None else p.grad for p in step.adversary.parameters()]
    return step.debiased(step.g, step.h), plus(step.own, left)


@question.wrong(
    "Your results include what an earlier step left in `.grad`. "
    "What must happen before the first `.backward()`?",
)
def stale_grads(*args: Any) -> Gradients:
    step = TrainingStep(*args)
    left = [0 * p if p.grad is None else p.grad for p in step.predictor.parameters()]
    return step.debiased(plus(step.g, left), step.h), stale_adversary_grad(*args)[1]


@question.wrong(
    "The adversary's gradients have the opposite sign. Does it want its own loss high or low?",
)
def reverses_the_adversary(*args: Any) -> Gradients:
    step = TrainingStep(*args)
    return step.debiased(step.g, step.h), [-part for part in step.own]


@question.wrong(
    "The adversary's gradients seem to be scaled by alpha. Whose update is alpha part of?"
)
def scales_the_adversary(*args: Any) -> Gradients:
    step = TrainingStep(*args)
    return step.debiased(step.g, step.h), [step.alpha * part for part in step.own]


@question.wrong("g and h seem to have changed places. Which does `debiased_gradient` take first?")
def swaps_g_and_h(*args: Any) -> Gradients:
    step = TrainingStep(*args)
    return step.debiased(step.h, step.g), step.own


@question.wrong(
    "Your task loss seems to be a sum over the rows. How is the adversary's loss reduced?"
)
def sums_the_task_loss(*args: Any) -> Gradients:
    step = TrainingStep(*args)
    return step.with_task_loss(nn.BCEWithLogitsLoss(reduction="sum")(step.logits, step.label))


@question.wrong(
    "In the task loss the logits seem to go through a sigmoid twice. "
    "Does your loss function take logits or probabilities?",
)
def task_sigmoid_twice(*args: Any) -> Gradients:
    step = TrainingStep(*args)
    return step.with_task_loss(nn.BCEWithLogitsLoss()(step.logits.sigmoid(), step.label))


@question.right
def with_backward(
    predictor: nn.Module,
    adversary: nn.Module,
    adversary_loss: AdversaryLoss,
    features: Tensor,
    group: Tensor,
    label: Tensor,
    alpha: float,
) -> Gradients:
    def held(player: nn.Module) -> list[Tensor]:
        return [p.grad.clone() for p in player.parameters() if p.grad is not None]

    output = predictor(features).squeeze()
    predictor.zero_grad(set_to_none=False)
    nn.BCELoss()(output.sigmoid(), label).backward(retain_graph=True)
    g = parameters_to_vector(held(predictor))
    predictor.zero_grad()
    adversary.zero_grad()
    adversary_loss(adversary, output, group, label).backward()
    flat = debiased_gradient(g, parameters_to_vector(held(predictor)), alpha)
    result, start = [], 0
    for parameter in predictor.parameters():
        result.append(flat[start : start + parameter.numel()].view(parameter.shape))
        start += parameter.numel()
    return result, held(adversary)


@question.right
def without_flattening(*args: Any) -> list[tuple[Tensor, ...]]:
    step = TrainingStep(*args)
    dot = sum(float((g * h).sum()) for g, h in zip(step.g, step.h, strict=True))
    square = sum(float((h * h).sum()) for h in step.h)
    return [tuple(plus(step.g, step.h, -dot / (square + 1e-6) - step.alpha)), tuple(step.own)]


@question.right
def step_by_step(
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
    d = with_an_exact_zero_test(
        torch.cat([t.flatten() for t in g]), torch.cat([t.flatten() for t in h]), alpha
    )
    pieces = d.split([w.numel() for w in ws])
    return [p.view_as(w) for p, w in zip(pieces, ws, strict=True)], list(u)


@question.right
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
