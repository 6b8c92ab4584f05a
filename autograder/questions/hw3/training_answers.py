"""Wrong and right ways to write the training loop, and to choose alpha."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim import Optimizer
from torch.optim.lr_scheduler import LRScheduler

from autograder.questions.model import Answers
from shared.mitigation.adversarial import Batch, GradientRule, Gradients
from solutions.hw3.training import choose_alpha

answers = Answers()
TRAIN, CHOOSE = "train_adversarially", "choose_alpha"
Numbers = list[float]


def hand_over(player: nn.Module, gradients: Iterable[Tensor]) -> None:
    for parameter, gradient in zip(player.parameters(), gradients, strict=False):
        parameter.grad = gradient.clone()


@dataclass
class Loop:
    """The loop's arguments and its right steps, for each mistake to put in its own order."""

    predictor: nn.Module
    adversary: nn.Module
    gradients: GradientRule
    batches: Iterable[Batch]
    predictor_optimizer: Optimizer
    adversary_optimizer: Optimizer
    scheduler: LRScheduler

    def update(self, both: Gradients) -> None:
        hand_over(self.predictor, both[0])
        hand_over(self.adversary, both[1])
        self.predictor_optimizer.step()
        self.adversary_optimizer.step()

    def step(self, both: Gradients) -> None:
        self.update(both)
        self.scheduler.step()

    def descend(self, both: Gradients) -> None:
        optimizers = self.predictor_optimizer, self.adversary_optimizer
        for optimizer, gradients in zip(optimizers, both, strict=True):
            settings = optimizer.param_groups[0]
            for parameter, gradient in zip(settings["params"], gradients, strict=True):
                parameter.data -= settings["lr"] * gradient


@answers.wrong(
    TRAIN, "The predictor's learning rate never seems to fall. How often is the scheduler stepped?"
)
def forgets_the_scheduler(*args: Any) -> None:
    loop = Loop(*args)
    for batch in loop.batches:
        loop.update(loop.gradients(*batch))


@answers.wrong(
    TRAIN, "The rate seems to fall before the first update. Which should step first in a batch?"
)
def schedules_first(*args: Any) -> None:
    loop = Loop(*args)
    for batch in loop.batches:
        loop.scheduler.step()
        loop.update(loop.gradients(*batch))


@answers.wrong(TRAIN, "The adversary never moves. Does it get its gradients, and its own step?")
def forgets_the_adversary(*args: Any) -> None:
    loop = Loop(*args)
    for batch in loop.batches:
        loop.step((loop.gradients(*batch)[0], []))


@answers.wrong(
    TRAIN, "No weight changes at all. Where does an optimiser look for the gradients to apply?"
)
def never_sets_grad(*args: Any) -> None:
    loop = Loop(*args)
    for _ in loop.batches:
        loop.step(([], []))


@answers.wrong(
    TRAIN,
    "Each update seems to be applied twice, by hand and by the optimiser. Whose job is it?",
)
def updates_twice(*args: Any) -> None:
    loop = Loop(*args)
    for batch in loop.batches:
        both = loop.gradients(*batch)
        loop.descend(both)
        loop.step(both)


@answers.wrong(
    TRAIN,
    "You seem to subtract rate * gradient yourself, which matches plain SGD only. "
    "What else does an optimiser such as Adam do in its step?",
)
def bypasses_the_optimizers(*args: Any) -> None:
    loop = Loop(*args)
    for batch in loop.batches:
        loop.descend(loop.gradients(*batch))
        loop.scheduler.step()


@answers.wrong(
    TRAIN,
    "The first step is right, but later ones seem to include earlier gradients. "
    "Do you add to `.grad`, or replace it?",
)
def accumulates_gradients(*args: Any) -> None:
    loop = Loop(*args)
    for batch in loop.batches:
        both = loop.gradients(*batch)
        for player, gradients in zip((loop.predictor, loop.adversary), both, strict=True):
            torch.autograd.backward(list(player.parameters()), gradients)
        loop.step(([], []))


@answers.wrong(
    TRAIN,
    "The adversary's gradients seem to be taken after the predictor has moved. "
    "At which weights are both taken in a simultaneous step?",
)
def takes_turns(*args: Any) -> None:
    loop = Loop(*args)
    for batch in loop.batches:
        hand_over(loop.predictor, loop.gradients(*batch)[0])
        loop.predictor_optimizer.step()
        hand_over(loop.adversary, loop.gradients(*batch)[1])
        loop.adversary_optimizer.step()
        loop.scheduler.step()


@answers.wrong(TRAIN, "Only the first batch seems to be used. Is a `return` inside the loop?")
def stops_after_one_batch(*args: Any) -> None:
    loop = Loop(*args)
    for batch in islice(loop.batches, 1):
        loop.step(loop.gradients(*batch))


@answers.wrong(
    TRAIN, "Only the first layer seems to be trained. How many parameters can a predictor have?"
)
def trains_one_layer(*args: Any) -> None:
    loop = Loop(*args)
    for batch in loop.batches:
        first, second = loop.gradients(*batch)
        loop.step((first[:2], second[:2]))


@answers.wrong(
    TRAIN,
    "You seem to reverse the adversary's gradients. Is there anything left to do to the two lists?",
)
def adversary_climbs(*args: Any) -> None:
    loop = Loop(*args)
    for batch in loop.batches:
        first, second = loop.gradients(*batch)
        loop.step((first, [-part for part in second]))


@answers.right(TRAIN)
def clears_then_clones(*args: Any) -> Loop:
    loop = Loop(*args)
    loop.predictor.train()
    for features, group, label in list(loop.batches):
        loop.predictor_optimizer.zero_grad()
        loop.adversary_optimizer.zero_grad()
        loop.step(loop.gradients(features, group, label))
    return loop


@answers.right(TRAIN)
def through_backward(*args: Any) -> None:
    loop = Loop(*args)
    for batch in loop.batches:
        first, second = loop.gradients(*batch)
        for optimizer, gradients in (
            (loop.adversary_optimizer, second),
            (loop.predictor_optimizer, first),
        ):
            optimizer.zero_grad()
            torch.autograd.backward(optimizer.param_groups[0]["params"], gradients)
            optimizer.step()
        loop.scheduler.step()


@answers.wrong(
    CHOOSE, "Any negative gap seems to count as small. Is a gap of -0.3 better than one of 0.02?"
)
def signed_gaps(alphas: Numbers, accuracies: Numbers, gaps: Numbers, limit: float) -> float:
    return choose_alpha(alphas, accuracies, [gap + 1 for gap in gaps], limit + 1)


@answers.wrong(
    CHOOSE,
    "You seem always to take the smallest gap. Among acceptable runs, what is left to care about?",
)
def always_the_fairest(alphas: Numbers, accuracies: Numbers, gaps: Numbers, limit: float) -> float:
    return alphas[np.abs(gaps).argmin()]


@answers.wrong(CHOOSE, "You seem to take the most accurate of all runs. What is `limit` for?")
def ignores_the_limit(alphas: Numbers, accuracies: Numbers, gaps: Numbers, limit: float) -> float:
    return alphas[np.argmax(accuracies)]


@answers.wrong(CHOOSE, "A gap of exactly `limit` seems to be turned down. Is it acceptable?")
def strict_limit(alphas: Numbers, accuracies: Numbers, gaps: Numbers, limit: float) -> float:
    return choose_alpha(alphas, accuracies, gaps, limit - 1e-9)


@answers.wrong(
    CHOOSE, "You return nothing when no run is acceptable. Which run is the least bad then?"
)
def no_fallback(alphas: Numbers, accuracies: Numbers, gaps: Numbers, limit: float) -> float | None:
    return choose_alpha(alphas, accuracies, gaps, limit) if min(map(abs, gaps)) <= limit else None


@answers.wrong(CHOOSE, "You seem to return the run's place in the list. What is asked for?")
def returns_the_index(alphas: Numbers, accuracies: Numbers, gaps: Numbers, limit: float) -> float:
    return alphas.index(choose_alpha(alphas, accuracies, gaps, limit))


@answers.wrong(
    CHOOSE,
    "You seem to take the smallest acceptable alpha. Must that run be the most accurate one?",
)
def smallest_alpha(alphas: Numbers, accuracies: Numbers, gaps: Numbers, limit: float) -> float:
    return choose_alpha(alphas, [-alpha for alpha in alphas], gaps, limit)


@answers.wrong(
    CHOOSE,
    "When no run is acceptable you seem to take the most negative gap. "
    "Is a gap of -0.2 smaller in size than one of -0.05?",
)
def signed_fallback(alphas: Numbers, accuracies: Numbers, gaps: Numbers, limit: float) -> float:
    return no_fallback(alphas, accuracies, gaps, limit) or alphas[np.argmin(gaps)]


@answers.right(CHOOSE)
def with_masks(alphas: Numbers, accuracies: Numbers, gaps: Numbers, limit: float) -> np.float32:
    sizes = np.abs(np.array(gaps, dtype=np.float32))
    merit = np.where(sizes <= limit, accuracies, -sizes)
    return np.array(alphas, dtype=np.float32)[merit.argmax()]


@answers.right(CHOOSE)
def by_sorting(alphas: Numbers, accuracies: Numbers, gaps: Numbers, limit: float) -> float:
    runs = zip(alphas, accuracies, gaps, strict=True)
    return sorted(runs, key=lambda run: (max(abs(run[2]), limit), -run[1]))[0][0]
