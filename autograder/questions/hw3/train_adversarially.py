"""train_adversarially: its cases, known mistakes and other right answers."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any

import torch
from torch import Tensor, nn
from torch.optim import Optimizer
from torch.optim.lr_scheduler import LRScheduler

from autograder.questions.hw3 import checks
from autograder.questions.hw3.common.networks import ADVERSARY, BATCH, LINEAR, TWO_LAYERS
from autograder.questions.hw3.draws import TORCH_TOLERANCE, Rng, layers
from autograder.questions.hw3.draws import batch as draw_batch
from autograder.units import Case, Kind, Question
from shared.mitigation.adversarial import Batch, GradientRule, Gradients
from solutions.hw3.training import train_adversarially

BATCHES = [
    BATCH,
    ([[0.5, 1.0], [2.0, -1.0]], [0, 1], [0, 1]),
    ([[-1.0, -1.0], [1.0, 0.5]], [1, 1], [0, 1]),
]


def run(
    name: str,
    predictor: tuple[int, ...],
    adversary: tuple[int, ...],
    steps: int,
    optimizer: str,
    decays: bool = True,
) -> Kind:
    def draw(rng: Rng) -> Case:
        batches = [draw_batch(rng, (2, 1, 1, 1 + step), predictor[0]) for step in range(steps)]
        decay = rng.uniform(0.5, 0.7) if decays else 1.0
        return Case(layers(rng, *predictor), layers(rng, *adversary), batches, optimizer, decay)

    return Kind(name, draw)


question = Question(
    answer=train_adversarially,
    points=5,
    public={
        "one batch": Case(LINEAR, ADVERSARY, BATCHES[:1], "SGD", 1.0),
        "three batches": Case(LINEAR, ADVERSARY, BATCHES, "SGD", 1.0),
        "the rate halves at each step": Case(LINEAR, ADVERSARY, BATCHES, "SGD", 0.5),
        "two layers, and Adam": Case(TWO_LAYERS, ADVERSARY, BATCHES, "Adam", 0.5),
    },
    hidden=[
        run("one batch", (3,), (1,), 1, "SGD", decays=False),
        run("several batches at a constant rate", (2,), (1,), 3, "SGD", decays=False),
        run("a falling rate, and momentum", (3,), (1,), 4, "momentum"),
        run("deeper players, and Adam", (2, 3, 2), (1, 2), 3, "Adam"),
    ],
    call=checks.call_training,
    trains=True,
    tolerance=TORCH_TOLERANCE,
    hint=(
        "The check compares the weights after training. For each batch: are both lists taken "
        "before any step, and does each optimiser, then the scheduler, step exactly once?"
    ),
)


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


@question.wrong(
    "The predictor's learning rate never seems to fall. How often is the scheduler stepped?"
)
def forgets_the_scheduler(*args: Any) -> None:
    loop = Loop(*args)
    for batch in loop.batches:
        loop.update(loop.gradients(*batch))


@question.wrong(
    "The rate seems to fall before the first update. Which should step first in a batch?"
)
def schedules_first(*args: Any) -> None:
    loop = Loop(*args)
    for batch in loop.batches:
        loop.scheduler.step()
        loop.update(loop.gradients(*batch))


@question.wrong("The adversary never moves. Does it get its gradients, and its own step?")
def forgets_the_adversary(*args: Any) -> None:
    loop = Loop(*args)
    for batch in loop.batches:
        loop.step((loop.gradients(*batch)[0], []))


@question.wrong(
    "No weight changes at all. Where does an optimiser look for the gradients to apply?"
)
def never_sets_grad(*args: Any) -> None:
    loop = Loop(*args)
    for _ in loop.batches:
        loop.step(([], []))


@question.wrong(
    "Each update seems to be applied twice, by hand and by the optimiser. Whose job is it?",
)
def updates_twice(*args: Any) -> None:
    loop = Loop(*args)
    for batch in loop.batches:
        both = loop.gradients(*batch)
        loop.descend(both)
        loop.step(both)


@question.wrong(
    "You seem to subtract rate * gradient yourself, which matches plain SGD only. "
    "What else does an optimiser such as Adam do in its step?",
)
def bypasses_the_optimizers(*args: Any) -> None:
    loop = Loop(*args)
    for batch in loop.batches:
        loop.descend(loop.gradients(*batch))
        loop.scheduler.step()


@question.wrong(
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


@question.wrong(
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


@question.wrong("Only the first batch seems to be used. Is a `return` inside the loop?")
def stops_after_one_batch(*args: Any) -> None:
    loop = Loop(*args)
    for batch in islice(loop.batches, 1):
        loop.step(loop.gradients(*batch))


@question.wrong(
    "Only the first layer seems to be trained. How many parameters can a predictor have?"
)
def trains_one_layer(*args: Any) -> None:
    loop = Loop(*args)
    for batch in loop.batches:
        first, second = loop.gradients(*batch)
        loop.step((first[:2], second[:2]))


@question.wrong(
    "You seem to reverse the adversary's gradients. Is there anything left to do to the two lists?",
)
def adversary_climbs(*args: Any) -> None:
    loop = Loop(*args)
    for batch in loop.batches:
        first, second = loop.gradients(*batch)
        loop.step((first, [-part for part in second]))


@question.right
def clears_then_clones(*args: Any) -> Loop:
    loop = Loop(*args)
    loop.predictor.train()
    for features, group, label in list(loop.batches):
        loop.predictor_optimizer.zero_grad()
        loop.adversary_optimizer.zero_grad()
        loop.step(loop.gradients(features, group, label))
    return loop


@question.right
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


@question.right
def batch_by_batch(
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


@question.right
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
