"""Small experiments with an adversary on Adult. Each takes the student's functions as arguments."""

import sys
from collections.abc import Callable, Iterable, Sequence

import numpy as np
import torch.nn.functional as F
from numpy.typing import NDArray
from torch import Tensor, nn
from tqdm import tqdm

from shared.data.adult import Split
from shared.mitigation.adversarial import AdversaryLoss, Game, Gradients, as_tensor, fit_adversary

from .game_plots import plot_adversary_losses


def with_progress(alphas: Sequence[float], title: str) -> Iterable[float]:
    """Yield each alpha, and show a bar of how many of their runs are done."""
    # Jupyter colours the error stream red, as if something had failed.
    return tqdm(alphas, title, unit="run", file=sys.stdout)


def watch_adversary(
    loss: AdversaryLoss, logits: NDArray[np.float64], split: Split, sees_label: bool = False
) -> float:
    """Plot the training of an adversary on frozen logits, and of one on zeros.

    Returns how much lower the first one's loss ends.
    """
    names = ("sees the logits", "sees only zeros")
    if sees_label:
        names = ("sees logits and label", "sees only the label")
    histories = {
        name: fit_adversary(loss, shown, split.group, split.label, sees_label)[1]
        for name, shown in zip(names, (logits, 0 * logits), strict=True)
    }
    plot_adversary_losses(histories, "The whole run")
    informed, guessing = (losses[-1] for losses in histories.values())
    return guessing - informed


def early_weights(train: Split, feature_names: list[str]) -> Tensor:
    """Return a predictor's weights before it learns from sex, marital status and relationship."""
    from sklearn.linear_model import LogisticRegression

    learnt = [not name.startswith(("sex", "marital", "relationship")) for name in feature_names]
    model = LogisticRegression(max_iter=1000).fit(train.features * learnt, train.label)
    return as_tensor(np.append(model.coef_, model.intercept_))


def effect_of_a_step(
    weights: Tensor,
    split: Split,
    loss: AdversaryLoss,
    rule: Callable[..., Gradients],
    alpha: float,
    step: float = 0.01,
) -> float:
    """Return how one step of the predictor changes a fitted adversary's loss, per unit step."""
    game = Game(split.features, split.group, split.label)

    def logits_at(some_weights: Tensor) -> Tensor:
        nn.utils.vector_to_parameters(some_weights, game.predictor.parameters())
        return game.predictor(game.features).detach().ravel()

    before = logits_at(weights)
    rival, _ = fit_adversary(loss, before, game.group, game.label)
    moves, _ = rule(game.predictor, rival, loss, game.features, game.group, game.label, alpha)
    after = logits_at(weights - step * nn.utils.parameters_to_vector(moves))
    old, new = (loss(rival, logits, game.group, game.label).item() for logits in (before, after))
    return (new - old) / step


def adversary_and_blind_guess(game: Game, loss: AdversaryLoss, split: Split) -> tuple[float, float]:
    """Return the losses of the game's adversary and of a guess that knows only group sizes."""
    rows, group, label = map(as_tensor, (split.features, split.group, split.label))
    own = loss(game.adversary, game.predictor(rows).ravel(), group, label)
    return own.item(), F.binary_cross_entropy(group.mean().expand_as(group), group).item()
