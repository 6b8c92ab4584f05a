"""A made-up lending world whose causal model we know, and its rivals."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

VARIABLES = ("group", "income", "savings")
WEIGHTS = np.array([[0.0, -1.0, -0.3], [0.0, 0.0, 0.6], [0.0, 0.0, 0.0]])


def applicants(size: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Draw the (n, 3) values of `VARIABLES`, and the (n,) repayment that the lender predicts."""
    rng = np.random.default_rng(seed)
    group = (rng.random(size) < 0.4).astype(float)
    income = WEIGHTS[0, 1] * group + rng.normal(size=size)
    savings = WEIGHTS[0, 2] * group + WEIGHTS[1, 2] * income + rng.normal(size=size)
    repayment = 0.5 * income + 0.5 * savings + rng.normal(scale=0.7, size=size)
    return np.column_stack([group, income, savings]), repayment


def fit(inputs: Callable, values: np.ndarray, repayment: np.ndarray) -> Callable:
    """Fit a linear regression on `inputs(values)`, as a function from values to predictions."""

    def design(rows: np.ndarray) -> np.ndarray:
        return np.column_stack([np.ones(len(rows)), inputs(rows)])

    coefficients = np.linalg.lstsq(design(values), repayment, rcond=None)[0]
    return lambda rows: design(rows) @ coefficients


def rival_weights(own_share: float) -> np.ndarray:
    """Return the weights over history, group, income and savings, for the group's `own_share`."""
    weights = np.pad(WEIGHTS, ((1, 0), (1, 0)))
    weights[0] = (1 - own_share) * weights[1]
    weights[1] *= own_share
    weights[0, 1] = 1
    return weights


def shifts_under_rivals(
    predictors: Mapping[str, Callable], values: np.ndarray, counterfactual: Callable
) -> pd.DataFrame:
    """Return how far group 1's mean prediction would move in group 0, under each rival model."""
    members = values[values[:, 0] == 1]
    with_history = np.column_stack([members[:, 0], members])
    rows = {}
    for own_share in (0, 0.25, 0.5, 0.75, 1):
        twins = np.asarray(counterfactual(with_history, rival_weights(own_share), 1, 0.0))[:, 1:]
        rows[own_share] = {
            name: np.mean(predict(twins) - predict(members)) for name, predict in predictors.items()
        }
    return pd.DataFrame(rows).T.rename_axis("share of the effect that is the group's own")
