"""Counterfactuals in a linear causal model."""

import numpy as np


def counterfactual(
    values: np.ndarray, weights: np.ndarray, node: int, new_value: float
) -> np.ndarray:
    """Return the (n, d) values had variable `node` been `new_value`, each row keeping its noise.

    `values` is (n, d). `weights` is (d, d) and strictly upper triangular: `weights[i, j]` is the
    effect of variable i on variable j. Leave `values` unchanged.
    """
    noise = values - values @ weights
    changed = values.copy()
    changed[:, node] = new_value
    for later in range(node + 1, len(weights)):
        changed[:, later] = changed @ weights[:, later] + noise[:, later]
    return changed


def fair_inputs(values: np.ndarray, weights: np.ndarray, node: int) -> np.ndarray:
    """Return the (n, d - 1) noise of every variable but `node`, in the variables' order.

    `values` and `weights` are as in `counterfactual`.
    """
    from_causes = values @ weights
    return np.delete(values - from_causes, node, axis=1)
