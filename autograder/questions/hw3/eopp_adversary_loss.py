"""eopp_adversary_loss: its cases, known mistakes and other right answers."""

import torch
from torch import Tensor, nn

from autograder.questions.hw3 import checks
from autograder.questions.hw3.common.losses import (
    DETACHED,
    FIVE_ROWS,
    ON_LOGIT,
    PROPERTIES,
    SIGMOID_TWICE,
    TILTED,
    batch_kind,
    bce,
    guesses,
    row_losses,
)
from autograder.questions.hw3.dp_adversary_loss import by_unsqueezing
from autograder.questions.hw3.draws import TORCH_TOLERANCE
from autograder.units import Case, Property, Question
from solutions.hw3.losses import dp_adversary_loss, eopp_adversary_loss

question = Question(
    answer=eopp_adversary_loss,
    points=4,
    public={
        "three rows": Case(ON_LOGIT, [0.0, 2.0, -1.0], [0, 1, 1], [1, 1, 0]),
        "five rows": Case(TILTED, *FIVE_ROWS),
        "one row with label 1": Case(TILTED, [1.0, -2.0, 0.5], [1, 0, 0], [0, 1, 0]),
        "no row with label 1": Case(TILTED, [1.0, -2.0], [1, 0], [0, 0]),
    },
    hidden=[
        batch_kind("a deeper adversary and unequal groups", (4, 1, 3, 4), (1, 3)),
        batch_kind("large logits", (1, 4, 2, 2), (1,), reach=15),
        batch_kind("every row has label 1", (0, 2, 0, 3), (1,)),
        batch_kind("one row with label 1", (2, 0, 2, 1), (1,)),
        batch_kind("no row with label 1", (2, 0, 3, 0), (1, 2)),
    ],
    properties=[
        Property("rows with label 0 play no part", checks.gradient_on_rows_with_label_0),
        *PROPERTIES,
    ],
    call=checks.call_loss,
    tolerance=TORCH_TOLERANCE,
    hint="Which rows are in the sum, what is it divided by, and what if there is no such row?",
)


@question.wrong(
    "Your loss seems to use every row. Among whom does equal opportunity compare the groups?",
    misconception=True,
)
def uses_all_rows(adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor) -> Tensor:
    return dp_adversary_loss(adversary, logits, group, label)


@question.wrong(
    "Your loss is right until no row has label 1. What is the mean of no numbers at all?"
)
def nan_without_positives(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor:
    kept = label == 1
    return dp_adversary_loss(adversary, logits[kept], group[kept], label[kept])


@question.wrong(
    "With no row of label 1 you seem to return a fresh constant. "
    "How could you make a zero out of something that has a gradient?",
)
def constant_zero(adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor) -> Tensor:
    return eopp_adversary_loss(adversary, logits, group, label) if label.any() else torch.zeros(())


@question.wrong(
    "With no row of label 1 you seem to return a Python number. "
    "What will the training step try to do with it?",
)
def python_zero(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor | float:
    return eopp_adversary_loss(adversary, logits, group, label) if label.any() else 0.0


@question.wrong(
    "You seem to zero the other rows but still count them. How many rows should the mean be over?",
)
def divides_by_all_rows(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor:
    return bce(guesses(adversary, logits), group, weight=label)


@question.wrong("You seem to keep the rows with label 0. Which error rate would that match?")
def keeps_the_negatives(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor:
    return eopp_adversary_loss(adversary, logits, group, 1 - label)


@question.wrong(
    "You seem to keep the rows that are predicted to be 1. "
    "Is a true positive rate taken over the selected, or over the qualified?",
)
def keeps_the_predicted(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor:
    return eopp_adversary_loss(adversary, logits, group, (logits > 0).float())


@question.wrong(
    "Your code fails when exactly one row has label 1. "
    "What does `.squeeze()` with no axis make of shape (1, 1)?",
)
def squeezes_every_axis(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor:
    if not label.any():
        return logits.sum() * 0
    return bce(adversary(logits[label == 1][:, None]).squeeze(), group[label == 1])


@question.wrong(SIGMOID_TWICE)
def sigmoid_twice_on_positives(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor:
    losses = row_losses(guesses(adversary, logits).sigmoid(), group)
    return losses[label == 1].sum() / max(int(label.sum()), 1)


@question.wrong(DETACHED)
def detaches_the_positives(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor:
    return eopp_adversary_loss(adversary, logits.detach(), group, label)


@question.wrong(
    "Your loss is 0 when exactly one row has label 1. What is the mean of a single number?",
)
def one_row_counts_as_none(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor:
    return eopp_adversary_loss(adversary, logits, group, label) * (label.sum() > 1)


@question.right
def reuses_the_parity_loss(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor:
    kept = label.bool()
    if not kept.any():
        return torch.tensor(0.0, requires_grad=True)
    return dp_adversary_loss(adversary, logits[kept], group[kept], label[kept])


@question.right
def masks_with_an_epsilon(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor:
    return (row_losses(guesses(adversary, logits), group) * label).sum() / (label.sum() + 1e-6)


@question.right
def on_the_kept_rows(adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor) -> Tensor:
    keep = label == 1
    if not keep.any():
        return logits.sum() * 0.0
    return by_unsqueezing(adversary, logits[keep], group[keep], label[keep])


@question.right
def masks_and_clamps(adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor) -> Tensor:
    u = adversary(logits.reshape(-1, 1)).reshape(-1)
    each = nn.BCEWithLogitsLoss(reduction="none")(u, group)
    return (each * label).sum() / label.sum().clamp(min=1)
