"""Wrong and right ways to write `adversarial_gradients`."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.nn.utils import parameters_to_vector

from autograder.questions.model import Answers
from shared.mitigation.adversarial import AdversaryLoss, Gradients
from solutions.hw3.gradients import debiased_gradient

answers = Answers()
QUESTION = "adversarial_gradients"


def slopes(loss: Tensor, player: nn.Module) -> list[Tensor]:
    weights = list(player.parameters())
    return list(torch.autograd.grad(loss, weights, retain_graph=True, materialize_grads=True))


def plus(first: list[Tensor], second: list[Tensor], times: float = 1.0) -> list[Tensor]:
    return [mine + times * theirs for mine, theirs in zip(first, second, strict=True)]


class Step:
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


@answers.wrong(
    QUESTION,
    "The predictor gets its plain task gradient, whatever alpha is. "
    "Are the logits detached on their way to the adversary's loss?",
)
def detached_logits(*args: Any) -> Gradients:
    step = Step(*args)
    return step.g, step.own


@answers.wrong(
    QUESTION,
    "Each parameter seems to be projected on its own. "
    "What does that leave of the task gradient of a bias, which is a single number?",
)
def projects_each_tensor(*args: Any) -> Gradients:
    step = Step(*args)
    pairs = zip(step.g, step.h, strict=True)
    return [debiased_gradient(g, h, step.alpha) for g, h in pairs], step.own


@answers.wrong(
    QUESTION,
    "The predictor's gradient is that of task loss - alpha * adversary's loss. "
    "Where does the projection come in?",
)
def one_combined_loss(*args: Any) -> Gradients:
    step = Step(*args)
    return plus(step.g, step.h, -step.alpha), step.own


@answers.wrong(
    QUESTION,
    "Your h seems to have the task gradient added to it. "
    "What does a second `.backward()` do with what is already in `.grad`?",
)
def second_backward_adds_up(*args: Any) -> Gradients:
    step = Step(*args)
    return step.debiased(step.g, plus(step.g, step.h)), step.own


@answers.wrong(
    QUESTION,
    "Your g and h seem to be the same tensors. "
    "If you keep `.grad` without cloning it, what does the next `.backward()` do to it?",
)
def keeps_grad_without_cloning(*args: Any) -> Gradients:
    step = Step(*args)
    both = plus(step.g, step.h)
    return step.debiased(both, both), step.own


@answers.wrong(
    QUESTION,
    "The adversary's gradients include what an earlier step left in its `.grad`. "
    "Whose gradients do you clear?",
)
def stale_adversary_grad(*args: Any) -> Gradients:
    step = Step(*args)
    left = [0 * p if p.grad is None else p.grad for p in step.adversary.parameters()]
    return step.debiased(step.g, step.h), plus(step.own, left)


@answers.wrong(
    QUESTION,
    "Your results include what an earlier step left in `.grad`. "
    "What must happen before the first `.backward()`?",
)
def stale_grads(*args: Any) -> Gradients:
    step = Step(*args)
    left = [0 * p if p.grad is None else p.grad for p in step.predictor.parameters()]
    return step.debiased(plus(step.g, left), step.h), stale_adversary_grad(*args)[1]


@answers.wrong(
    QUESTION,
    "The adversary's gradients have the opposite sign. Does it want its own loss high or low?",
)
def reverses_the_adversary(*args: Any) -> Gradients:
    step = Step(*args)
    return step.debiased(step.g, step.h), [-part for part in step.own]


@answers.wrong(
    QUESTION, "The adversary's gradients seem to be scaled by alpha. Whose update is alpha part of?"
)
def scales_the_adversary(*args: Any) -> Gradients:
    step = Step(*args)
    return step.debiased(step.g, step.h), [step.alpha * part for part in step.own]


@answers.wrong(
    QUESTION, "g and h seem to have changed places. Which does `debiased_gradient` take first?"
)
def swaps_g_and_h(*args: Any) -> Gradients:
    step = Step(*args)
    return step.debiased(step.h, step.g), step.own


@answers.wrong(
    QUESTION, "Your task loss seems to be a sum over the rows. How is the adversary's loss reduced?"
)
def sums_the_task_loss(*args: Any) -> Gradients:
    step = Step(*args)
    return step.with_task_loss(nn.BCEWithLogitsLoss(reduction="sum")(step.logits, step.label))


@answers.wrong(
    QUESTION,
    "In the task loss the logits seem to go through a sigmoid twice. "
    "Does your loss function take logits or probabilities?",
)
def task_sigmoid_twice(*args: Any) -> Gradients:
    step = Step(*args)
    return step.with_task_loss(nn.BCEWithLogitsLoss()(step.logits.sigmoid(), step.label))


@answers.right(QUESTION)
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


@answers.right(QUESTION)
def without_flattening(*args: Any) -> list[tuple[Tensor, ...]]:
    step = Step(*args)
    dot = sum(float((g * h).sum()) for g, h in zip(step.g, step.h, strict=True))
    square = sum(float((h * h).sum()) for h in step.h)
    return [tuple(plus(step.g, step.h, -dot / (square + 1e-6) - step.alpha)), tuple(step.own)]
