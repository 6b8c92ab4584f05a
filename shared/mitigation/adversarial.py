"""The players, batches and optimisers of adversarial debiasing (Zhang et al. 2018).

This module needs torch, so only the other adversarial methods import it.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor, nn

Batch = tuple[Tensor, Tensor, Tensor]
Gradients = tuple[list[Tensor], list[Tensor]]
AdversaryLoss = Callable[[nn.Module, Tensor, Tensor, Tensor], Tensor]
GradientRule = Callable[[Tensor, Tensor, Tensor], Gradients]

STEPS = 1500
BATCH_SIZE = 512
PREDICTOR_RATE = 0.02
ADVERSARY_RATE = 0.05


def as_tensor(values: ArrayLike) -> Tensor:
    return torch.tensor(np.asarray(values), dtype=torch.float32)


def blank_layer(inputs: int) -> nn.Linear:
    """A linear layer to one logit that starts at zero, so that it draws no random number."""
    layer = nn.Linear(inputs, 1, device="meta").to_empty(device="cpu")
    nn.init.zeros_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer


class Adversary(nn.Module):
    """Maps (n, 1) predictor logits, or (n, 2) columns [logit, label], to (n, 1) group logits.

    It is linear in s = sigmoid((1 + |c|) * logit). The learnt c lets it look at anything from the
    predicted probability (c = 0) to nearly the yes-or-no decision.
    """

    def __init__(self, sees_label: bool = False) -> None:
        super().__init__()
        self.sees_label = sees_label
        self.sharpness = nn.Parameter(torch.ones(()))
        self.layer = blank_layer(4 if sees_label else 1)

    def forward(self, inputs: Tensor) -> Tensor:
        columns = 2 if self.sees_label else 1
        if inputs.ndim != 2 or inputs.shape[1] != columns:
            raise ValueError(f"this adversary takes (n, {columns}), not {tuple(inputs.shape)}")
        decision = torch.sigmoid((1 + self.sharpness.abs()) * inputs[:, :1])
        if not self.sees_label:
            return self.layer(decision)
        label = inputs[:, 1:]
        # The label has a column of its own, or the decision would have to stand in for it.
        return self.layer(torch.cat([decision, decision * label, decision * (1 - label), label], 1))


class Game:
    """A fresh logistic predictor and its adversary, with all that one training run needs."""

    def __init__(
        self,
        features: ArrayLike,
        group: ArrayLike,
        label: ArrayLike,
        sees_label: bool = False,
        seed: int = 0,
        steps: int = STEPS,
    ) -> None:
        # Features in single precision are not copied, so that many games can share them.
        self.features = torch.as_tensor(np.require(features, np.float32, "W"))
        self.group, self.label = as_tensor(group), as_tensor(label)
        self.seed = seed
        self.steps = steps
        self.predictor = blank_layer(self.features.shape[1])
        self.adversary = Adversary(sees_label)
        # On models this small, a fused step takes half the time of the usual one.
        adam = partial(torch.optim.Adam, fused=True)
        self.predictor_optimizer = adam(self.predictor.parameters(), PREDICTOR_RATE)
        self.adversary_optimizer = adam(self.adversary.parameters(), ADVERSARY_RATE)
        # At a constant rate the players circle each other, and the last step decides the gap.
        self.scheduler = torch.optim.lr_scheduler.LambdaLR(
            self.predictor_optimizer, lambda step: 1 - step / steps
        )

    def batches(self) -> Iterator[Batch]:
        """One (features, group, label) for each step, drawn with replacement from the seed."""
        rng = np.random.default_rng(self.seed)
        for _ in range(self.steps):
            rows = torch.from_numpy(rng.integers(len(self.label), size=BATCH_SIZE))
            yield self.features.index_select(0, rows), self.group[rows], self.label[rows]

    def scores(self, features: ArrayLike) -> NDArray[np.float64]:
        """The predictor's (n,) probabilities of label 1."""
        with torch.no_grad():
            return self.predictor(as_tensor(features)).double().sigmoid().numpy().ravel()


def reversal_gradients(
    predictor: nn.Module,
    adversary: nn.Module,
    adversary_loss: AdversaryLoss,
    features: Tensor,
    group: Tensor,
    label: Tensor,
    alpha: float,
) -> Gradients:
    """The older rule with no projection, g - alpha * h, by gradient reversal (Ganin et al. 2016).

    Whatever flows back from the adversary is multiplied by -alpha on its way into the predictor.
    """
    output = predictor(features).ravel()
    shown = output.clone()
    shown.register_hook(lambda gradient: -alpha * gradient)
    log_likelihood = torch.distributions.Bernoulli(logits=output, validate_args=False).log_prob
    total = adversary_loss(adversary, shown, group, label) - log_likelihood(label).mean()

    def gradients_of(player: nn.Module) -> list[Tensor]:
        weights = list(player.parameters())
        return list(torch.autograd.grad(total, weights, retain_graph=True, materialize_grads=True))

    return gradients_of(predictor), gradients_of(adversary)


def fit_adversary(
    adversary_loss: AdversaryLoss,
    logits: ArrayLike,
    group: ArrayLike,
    label: ArrayLike,
    sees_label: bool = False,
    steps: int = 150,
) -> tuple[Adversary, list[float]]:
    """A fresh adversary trained against frozen logits, and its loss before each step."""
    rows = [as_tensor(column) for column in (logits, group, label)]
    adversary, history = Adversary(sees_label), []
    optimizer = torch.optim.Adam(adversary.parameters(), 2 * ADVERSARY_RATE)
    for _ in range(steps):
        optimizer.zero_grad()
        loss = adversary_loss(adversary, *rows)
        loss.backward()
        optimizer.step()
        history.append(loss.item())
    return adversary, history
