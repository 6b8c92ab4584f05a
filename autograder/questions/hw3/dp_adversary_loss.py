"""dp_adversary_loss: its cases, known mistakes and other right answers."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from autograder.questions.hw3 import checks
from autograder.questions.hw3.common.losses import (
    BROADCAST,
    DETACHED,
    FIVE_ROWS,
    ON_LOGIT,
    PROPERTIES,
    SIGMOID_TWICE,
    SQUASHED_INPUT,
    TILTED,
    batch_kind,
    bce,
    guesses,
    row_losses,
)
from autograder.questions.hw3.draws import TORCH_TOLERANCE
from autograder.units import Case, Question
from solutions.hw3.losses import dp_adversary_loss

question = Question(
    answer=dp_adversary_loss,
    points=3,
    public={
        "two rows": Case(ON_LOGIT, [0.0, 2.0], [0, 1], [1, 0]),
        "unequal groups": Case(TILTED, *FIVE_ROWS),
        "one group only": Case(TILTED, [1.0, -2.0, 0.5], [1, 1, 1], [0, 1, 0]),
    },
    hidden=[
        batch_kind("a linear adversary", (2, 1, 1, 3), (1,)),
        batch_kind("a deeper adversary and unequal groups", (2, 1, 7, 3), (1, 3)),
        batch_kind("large logits", (4, 2, 1, 2), (1,), reach=15),
        batch_kind("one group only", (3, 2, 0, 0), (1, 2)),
    ],
    properties=PROPERTIES,
    call=checks.call_loss,
    tolerance=TORCH_TOLERANCE,
    hint="Follow the shapes: (n,) logits, (n, 1) into and out of the adversary, (n,) groups.",
)


@question.wrong("Your adversary seems to be scored on the label. What is it trying to guess?")
def guesses_the_label(adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor) -> Tensor:
    return bce(guesses(adversary, logits), label)


@question.wrong("Your loss seems to be a sum over rows. Should it grow with the batch's size?")
def sums_the_rows(adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor) -> Tensor:
    return bce(guesses(adversary, logits), group, reduction="sum")


@question.wrong(SQUASHED_INPUT)
def squashes_the_logits(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor:
    return dp_adversary_loss(adversary, logits.sigmoid(), group, label)


@question.wrong(SIGMOID_TWICE)
def sigmoid_twice(adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor) -> Tensor:
    return bce(guesses(adversary, logits).sigmoid(), group)


@question.wrong(DETACHED)
def detaches_the_logits(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor:
    return dp_adversary_loss(adversary, logits.detach(), group, label)


@question.wrong(BROADCAST)
def broadcasts_a_column(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor:
    return row_losses(adversary(logits[:, None]), group).mean()


@question.wrong(
    "Your loss has the opposite sign. Is this what the adversary lowers, or what it raises?"
)
def negates_the_loss(adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor) -> Tensor:
    return -dp_adversary_loss(adversary, logits, group, label)


@question.wrong(
    "You seem to score the predictor's logits themselves. Who should be making the guess?"
)
def skips_the_adversary(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor:
    return bce(logits, group)


@question.wrong(
    "The guess and the group seem to have changed places. "
    "Which of them does the loss function take first?",
)
def swaps_guess_and_target(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor:
    return bce(group, guesses(adversary, logits))


@question.right
def with_probabilities(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor:
    return nn.BCELoss()(torch.sigmoid(adversary(logits.view(-1, 1))).squeeze(), group.float())


@question.right
def by_the_formula(adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor) -> Tensor:
    p = adversary(logits.double().unsqueeze(1)).sigmoid().flatten()
    return -(group * (p + 1e-8).log() + (1 - group) * (1 - p + 1e-8).log()).mean()


@question.right
def by_unsqueezing(adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor) -> Tensor:
    guess = adversary(logits.unsqueeze(1)).squeeze(1)
    return F.binary_cross_entropy_with_logits(guess, group)


@question.right
def by_log_sigmoids(adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor) -> Tensor:
    u = adversary(logits[:, None])[:, 0]
    return -(group * F.logsigmoid(u) + (1 - group) * F.logsigmoid(-u)).mean()
