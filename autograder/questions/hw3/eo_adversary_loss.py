"""eo_adversary_loss: its cases, known mistakes and other right answers."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from autograder.questions.hw3 import checks
from autograder.questions.hw3.common.losses import (
    BROADCAST,
    FIVE_ROWS,
    PROPERTIES,
    SQUASHED_INPUT,
    batch_kind,
    bce,
    guesses,
    row_losses,
)
from autograder.questions.hw3.draws import TORCH_TOLERANCE
from autograder.units import Case, Question
from solutions.hw3.losses import eo_adversary_loss

ON_LOGIT_AND_LABEL = [[[[1.0, -2.0]], [0.5]]]

question = Question(
    answer=eo_adversary_loss,
    points=4,
    public={
        "equal weights": Case(ON_LOGIT_AND_LABEL, [1.5, 1.0], [0, 1], [1, 0]),
        "label 1 counts three times": Case(ON_LOGIT_AND_LABEL, *FIVE_ROWS, positive_weight=3.0),
        "label 1 counts half": Case(ON_LOGIT_AND_LABEL, *FIVE_ROWS, positive_weight=0.5),
        "no row with label 1": Case(
            ON_LOGIT_AND_LABEL, [1.0, -2.0, 0.5], [1, 0, 1], [0, 0, 0], positive_weight=2.0
        ),
    },
    hidden=[
        batch_kind("the default weight", (3, 1, 2, 3), (2,)),
        batch_kind(
            "a weight above 1, and a deeper adversary", (4, 1, 5, 3), (2, 3), weights=(2, 6)
        ),
        batch_kind("a weight below 1, and large logits", (1, 3, 2, 1), (2,), 15, (0.2, 0.7)),
        batch_kind("no row with label 1", (2, 0, 3, 0), (2,), weights=(2, 4)),
    ],
    properties=PROPERTIES,
    call=checks.call_loss,
    tolerance=TORCH_TOLERANCE,
    hint="The logit is the first column. Keep one loss for each row until they are weighted.",
)


@question.wrong("`positive_weight` seems to have no effect. Which rows should it make heavier?")
def ignores_the_weight(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor, positive_weight: float = 1.0
) -> Tensor:
    return eo_adversary_loss(adversary, logits, group, label)


@question.wrong(
    "You seem to divide the weighted sum by the number of rows. What do the weights add up to?"
)
def divides_by_the_count(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor, positive_weight: float = 1.0
) -> Tensor:
    return bce(guesses(adversary, logits, label), group, weight=positive_weight**label)


@question.wrong(
    "You seem to use torch's `pos_weight`, which weighs the rows whose target is 1. "
    "Is the target here the label?",
)
def uses_pos_weight(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor, positive_weight: float = 1.0
) -> Tensor:
    return bce(guesses(adversary, logits, label), group, pos_weight=torch.tensor(positive_weight))


@question.wrong("Your weights seem to follow the group. What should decide a row's weight?")
def weighs_by_group(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor, positive_weight: float = 1.0
) -> Tensor:
    weights = positive_weight**group
    return row_losses(guesses(adversary, logits, label), group) @ weights / weights.sum()


@question.wrong("The two columns seem to be in the other order. Which comes first?")
def swaps_the_columns(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor, positive_weight: float = 1.0
) -> Tensor:
    weights = positive_weight**label
    return row_losses(guesses(adversary, label, logits), group) @ weights / weights.sum()


@question.wrong(
    "Your adversary seems to be shown the group. How hard is its job then, and what should it see?",
)
def shows_the_group(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor, positive_weight: float = 1.0
) -> Tensor:
    weights = positive_weight**label
    return row_losses(guesses(adversary, logits, group), group) @ weights / weights.sum()


@question.wrong(SQUASHED_INPUT)
def squashes_the_first_column(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor, positive_weight: float = 1.0
) -> Tensor:
    return eo_adversary_loss(adversary, logits.sigmoid(), group, label, positive_weight)


@question.wrong(BROADCAST)
def broadcasts_the_guesses(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor, positive_weight: float = 1.0
) -> Tensor:
    weights = positive_weight**label
    losses = row_losses(guesses(adversary, logits, label)[:, None], group)
    return (weights * losses).sum() / weights.sum()


@question.wrong(
    "Whole weights work, but a fraction seems to be rounded down. "
    "What is the dtype of the tensor that holds your weights?",
)
def integer_weights(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor, positive_weight: float = 1.0
) -> Tensor:
    return eo_adversary_loss(adversary, logits, group, label, int(positive_weight))


@question.wrong(
    "A weight below 1 seems to be raised to 1. Which rows should get 1, and which should not?"
)
def weight_at_least_one(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor, positive_weight: float = 1.0
) -> Tensor:
    return eo_adversary_loss(adversary, logits, group, label, max(positive_weight, 1.0))


@question.right
def with_the_weight_argument(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor, positive_weight: float = 1.0
) -> Tensor:
    weights = torch.ones_like(label)
    weights[label == 1] = positive_weight
    output = adversary(torch.cat([logits.unsqueeze(1), label.unsqueeze(1)], dim=1)).squeeze(1)
    return nn.BCEWithLogitsLoss(weight=weights, reduction="sum")(output, group) / weights.sum()


@question.right
def one_row_at_a_time(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor, positive_weight: float = 1.0
) -> Tensor:
    total, weight_sum = torch.zeros((), dtype=torch.float64), 0.0
    for logit, member, outcome in zip(logits, group, label, strict=True):
        weight = positive_weight if outcome == 1 else 1.0
        output = adversary(torch.stack([logit, outcome])[None])[0, 0]
        total = total - weight * F.logsigmoid(output if member == 1 else -output)
        weight_sum += weight
    return total / weight_sum


@question.right
def weights_by_arithmetic(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor, positive_weight: float = 1.0
) -> Tensor:
    guess = adversary(torch.stack([logits, label], dim=1)).squeeze(1)
    losses = F.binary_cross_entropy_with_logits(guess, group, reduction="none")
    w = 1 + (positive_weight - 1) * label
    return (w * losses).sum() / w.sum()


@question.right
def sums_weighted_columns(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor, positive_weight: float = 1.0
) -> Tensor:
    u = adversary(torch.column_stack((logits, label)))
    w = torch.ones_like(logits)
    w[label.bool()] = positive_weight
    total = F.binary_cross_entropy_with_logits(u, group[:, None], w[:, None], reduction="sum")
    return total / w.sum()


@question.right
def with_softplus(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor, positive_weight: float = 1.0
) -> Tensor:
    guessed = adversary(torch.column_stack([logits, label])).flatten()
    weights = positive_weight**label
    return weights @ (F.softplus(guessed) - group * guessed) / weights.sum()
