"""Reductions (Agarwal et al. 2018), by fairlearn: fair training as a series of weighted fits."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from shared.metrics.inputs import Column, Floats, as_groups, same_length
from shared.mitigation.inputs import as_features, as_zeros_and_ones

_CONSTRAINTS = {
    "demographic_parity": "DemographicParity",
    "equal_opportunity": "TruePositiveRateParity",
    "equalized_odds": "EqualizedOdds",
}


@dataclass(frozen=True, eq=False)
class ClassifierMixture:
    """A lottery over classifiers: each decision is left to one of them, drawn by `chances`."""

    classifiers: list[Any]
    chances: Floats

    def probability(self, features: ArrayLike) -> Floats:
        """Each row's chance of decision 1."""
        matrix = as_features(features)
        votes = np.array([classifier.predict(matrix) for classifier in self.classifiers])
        return np.clip(self.chances @ votes, 0, 1)


def fit_reduction(
    features: ArrayLike, label: Column, group: Column, criterion: str, *, slack: float = 0.005
) -> ClassifierMixture:
    """Mix logistic models so that each group's rate is within about `slack` of the overall one."""
    if criterion not in _CONSTRAINTS:
        raise ValueError(f"criterion must be one of {', '.join(_CONSTRAINTS)}, not {criterion!r}")
    matrix, label, groups = (
        as_features(features),
        as_zeros_and_ones(label, "label"),
        as_groups(group),
    )
    same_length(features=matrix, label=label, group=groups)

    from fairlearn import reductions
    from sklearn.linear_model import LogisticRegression

    constraint = getattr(reductions, _CONSTRAINTS[criterion])(difference_bound=slack)
    game = reductions.ExponentiatedGradient(LogisticRegression(max_iter=1000), constraint)
    game.fit(matrix, label, sensitive_features=groups.codes)
    used = game.weights_[game.weights_ > 0]
    return ClassifierMixture([game.predictors_[index] for index in used.index], used.to_numpy())
