"""Wrong and right ways to write the adversary's losses."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from autograder.questions.model import Answers
from solutions.hw3.losses import dp_adversary_loss, eo_adversary_loss, eopp_adversary_loss

answers = Answers()
bce = F.binary_cross_entropy_with_logits

DP, EOPP, EO = "dp_adversary_loss", "eopp_adversary_loss", "eo_adversary_loss"
SQUASHED_INPUT = (
    "You seem to apply a sigmoid to the predictor's logits before the adversary sees them. "
    "What does the adversary expect to be given?"
)
SIGMOID_TWICE = (
    "The adversary's output seems to go through a sigmoid twice. "
    "Does your loss function take logits or probabilities?"
)
DETACHED = (
    "The value is right, but the logits seem to be detached. "
    "How is the predictor to learn what the adversary can see?"
)
BROADCAST = (
    "Every guess seems to be scored against every row's group. "
    "What shape do you get when an (n, 1) column meets an (n,) vector?"
)


def guesses(adversary: nn.Module, *columns: Tensor) -> Tensor:
    return adversary(torch.stack(columns, dim=1)).reshape(-1)


def row_losses(output: Tensor, target: Tensor) -> Tensor:
    return F.softplus(output) - target * output


@answers.wrong(DP, "Your adversary seems to be scored on the label. What is it trying to guess?")
def guesses_the_label(adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor) -> Tensor:
    return bce(guesses(adversary, logits), label)


@answers.wrong(DP, "Your loss seems to be a sum over rows. Should it grow with the batch's size?")
def sums_the_rows(adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor) -> Tensor:
    return bce(guesses(adversary, logits), group, reduction="sum")


@answers.wrong(DP, SQUASHED_INPUT)
def squashes_the_logits(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor:
    return dp_adversary_loss(adversary, logits.sigmoid(), group, label)


@answers.wrong(DP, SIGMOID_TWICE)
def sigmoid_twice(adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor) -> Tensor:
    return bce(guesses(adversary, logits).sigmoid(), group)


@answers.wrong(DP, DETACHED)
def detaches_the_logits(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor:
    return dp_adversary_loss(adversary, logits.detach(), group, label)


@answers.wrong(DP, BROADCAST)
def broadcasts_a_column(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor:
    return row_losses(adversary(logits[:, None]), group).mean()


@answers.wrong(
    DP, "Your loss has the opposite sign. Is this what the adversary lowers, or what it raises?"
)
def negates_the_loss(adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor) -> Tensor:
    return -dp_adversary_loss(adversary, logits, group, label)


@answers.wrong(
    DP, "You seem to score the predictor's logits themselves. Who should be making the guess?"
)
def skips_the_adversary(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor:
    return bce(logits, group)


@answers.wrong(
    DP,
    "The guess and the group seem to have changed places. "
    "Which of them does the loss function take first?",
)
def swaps_guess_and_target(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor:
    return bce(group, guesses(adversary, logits))


@answers.right(DP)
def with_probabilities(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor:
    return nn.BCELoss()(torch.sigmoid(adversary(logits.view(-1, 1))).squeeze(), group.float())


@answers.right(DP)
def by_the_formula(adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor) -> Tensor:
    p = adversary(logits.double().unsqueeze(1)).sigmoid().flatten()
    return -(group * (p + 1e-8).log() + (1 - group) * (1 - p + 1e-8).log()).mean()


@answers.wrong(
    EOPP, "Your loss seems to use every row. Among whom does equal opportunity compare the groups?"
)
def uses_all_rows(adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor) -> Tensor:
    return dp_adversary_loss(adversary, logits, group, label)


@answers.wrong(
    EOPP, "Your loss is right until no row has label 1. What is the mean of no numbers at all?"
)
def nan_without_positives(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor:
    kept = label == 1
    return dp_adversary_loss(adversary, logits[kept], group[kept], label[kept])


@answers.wrong(
    EOPP,
    "With no row of label 1 you seem to return a fresh constant. "
    "How could you make a zero out of something that has a gradient?",
)
def constant_zero(adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor) -> Tensor:
    return eopp_adversary_loss(adversary, logits, group, label) if label.any() else torch.zeros(())


@answers.wrong(
    EOPP,
    "With no row of label 1 you seem to return a Python number. "
    "What will the training step try to do with it?",
)
def python_zero(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor | float:
    return eopp_adversary_loss(adversary, logits, group, label) if label.any() else 0.0


@answers.wrong(
    EOPP,
    "You seem to zero the other rows but still count them. How many rows should the mean be over?",
)
def divides_by_all_rows(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor:
    return bce(guesses(adversary, logits), group, weight=label)


@answers.wrong(EOPP, "You seem to keep the rows with label 0. Which error rate would that match?")
def keeps_the_negatives(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor:
    return eopp_adversary_loss(adversary, logits, group, 1 - label)


@answers.wrong(
    EOPP,
    "You seem to keep the rows that are predicted to be 1. "
    "Is a true positive rate taken over the selected, or over the qualified?",
)
def keeps_the_predicted(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor:
    return eopp_adversary_loss(adversary, logits, group, (logits > 0).float())


@answers.wrong(
    EOPP,
    "Your code fails when exactly one row has label 1. "
    "What does `.squeeze()` with no axis make of shape (1, 1)?",
)
def squeezes_every_axis(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor:
    if not label.any():
        return logits.sum() * 0
    return bce(adversary(logits[label == 1][:, None]).squeeze(), group[label == 1])


@answers.wrong(EOPP, SIGMOID_TWICE)
def sigmoid_twice_on_positives(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor:
    losses = row_losses(guesses(adversary, logits).sigmoid(), group)
    return losses[label == 1].sum() / max(int(label.sum()), 1)


@answers.wrong(EOPP, DETACHED)
def detaches_the_positives(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor:
    return eopp_adversary_loss(adversary, logits.detach(), group, label)


@answers.wrong(
    EOPP,
    "Your loss is 0 when exactly one row has label 1. What is the mean of a single number?",
)
def one_row_counts_as_none(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor:
    return eopp_adversary_loss(adversary, logits, group, label) * (label.sum() > 1)


@answers.right(EOPP)
def reuses_the_parity_loss(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor:
    kept = label.bool()
    if not kept.any():
        return torch.tensor(0.0, requires_grad=True)
    return dp_adversary_loss(adversary, logits[kept], group[kept], label[kept])


@answers.right(EOPP)
def masks_with_an_epsilon(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor
) -> Tensor:
    return (row_losses(guesses(adversary, logits), group) * label).sum() / (label.sum() + 1e-6)


@answers.wrong(EO, "`positive_weight` seems to have no effect. Which rows should it make heavier?")
def ignores_the_weight(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor, positive_weight: float = 1.0
) -> Tensor:
    return eo_adversary_loss(adversary, logits, group, label)


@answers.wrong(
    EO, "You seem to divide the weighted sum by the number of rows. What do the weights add up to?"
)
def divides_by_the_count(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor, positive_weight: float = 1.0
) -> Tensor:
    return bce(guesses(adversary, logits, label), group, weight=positive_weight**label)


@answers.wrong(
    EO,
    "You seem to use torch's `pos_weight`, which weighs the rows whose target is 1. "
    "Is the target here the label?",
)
def uses_pos_weight(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor, positive_weight: float = 1.0
) -> Tensor:
    return bce(guesses(adversary, logits, label), group, pos_weight=torch.tensor(positive_weight))


@answers.wrong(EO, "Your weights seem to follow the group. What should decide a row's weight?")
def weighs_by_group(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor, positive_weight: float = 1.0
) -> Tensor:
    weights = positive_weight**group
    return row_losses(guesses(adversary, logits, label), group) @ weights / weights.sum()


@answers.wrong(EO, "The two columns seem to be in the other order. Which comes first?")
def swaps_the_columns(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor, positive_weight: float = 1.0
) -> Tensor:
    weights = positive_weight**label
    return row_losses(guesses(adversary, label, logits), group) @ weights / weights.sum()


@answers.wrong(
    EO,
    "Your adversary seems to be shown the group. How hard is its job then, and what should it see?",
)
def shows_the_group(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor, positive_weight: float = 1.0
) -> Tensor:
    weights = positive_weight**label
    return row_losses(guesses(adversary, logits, group), group) @ weights / weights.sum()


@answers.wrong(EO, SQUASHED_INPUT)
def squashes_the_first_column(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor, positive_weight: float = 1.0
) -> Tensor:
    return eo_adversary_loss(adversary, logits.sigmoid(), group, label, positive_weight)


@answers.wrong(EO, BROADCAST)
def broadcasts_the_guesses(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor, positive_weight: float = 1.0
) -> Tensor:
    weights = positive_weight**label
    losses = row_losses(guesses(adversary, logits, label)[:, None], group)
    return (weights * losses).sum() / weights.sum()


@answers.wrong(
    EO,
    "Whole weights work, but a fraction seems to be rounded down. "
    "What is the dtype of the tensor that holds your weights?",
)
def integer_weights(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor, positive_weight: float = 1.0
) -> Tensor:
    return eo_adversary_loss(adversary, logits, group, label, int(positive_weight))


@answers.wrong(
    EO, "A weight below 1 seems to be raised to 1. Which rows should get 1, and which should not?"
)
def weight_at_least_one(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor, positive_weight: float = 1.0
) -> Tensor:
    return eo_adversary_loss(adversary, logits, group, label, max(positive_weight, 1.0))


@answers.right(EO)
def with_the_weight_argument(
    adversary: nn.Module, logits: Tensor, group: Tensor, label: Tensor, positive_weight: float = 1.0
) -> Tensor:
    weights = torch.ones_like(label)
    weights[label == 1] = positive_weight
    output = adversary(torch.cat([logits.unsqueeze(1), label.unsqueeze(1)], dim=1)).squeeze(1)
    return nn.BCEWithLogitsLoss(weight=weights, reduction="sum")(output, group) / weights.sum()


@answers.right(EO)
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
