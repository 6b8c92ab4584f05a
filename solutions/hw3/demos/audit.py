"""Judge a classifier's scores without asking the adversary that it was trained against."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from shared.data.adult import Split
from shared.metrics import group_auc, rate_gaps

Scores = NDArray[np.float64]
MEN_MINUS_WOMEN = (1, 0)
GAPS = {"selection_rate": "selection gap", "tpr": "TPR gap", "fpr": "FPR gap"}


def accuracy_and_gaps(scores: Scores, split: Split) -> dict[str, float]:
    """Return the accuracy and the gaps, men minus women, of the decisions `scores > 0.5`."""
    selected = scores > 0.5
    gaps = rate_gaps(split.label, selected, split.group, rates=list(GAPS), between=MEN_MINUS_WOMEN)
    return {"accuracy": float(np.mean(selected == split.label)), **gaps.rename(GAPS).to_dict()}


def gaps_by_threshold(scores: Scores, split: Split) -> pd.DataFrame:
    """Return the selection gap, men minus women, at each of several thresholds on the score."""
    thresholds = pd.Index([0.02, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9], name="threshold")
    women, men = (scores[split.group == group] for group in (0, 1))
    gaps = [np.mean(men > threshold) - np.mean(women > threshold) for threshold in thresholds]
    return pd.DataFrame({"the parity model": gaps}, thresholds)


def leaks(scores: Scores, split: Split) -> dict[str, float]:
    """Return the AUCs of four ways to guess the group from the scores. Chance gets 0.5."""

    def by_rank(rows: NDArray[np.bool_] | slice) -> float:
        return group_auc(scores[rows], split.group[rows], between=MEN_MINUS_WOMEN)

    return {
        "by rank": by_rank(slice(None)),
        "by rank, label 1": by_rank(split.label == 1),
        "by rank, label 0": by_rank(split.label == 0),
        "by a fresh tree": tree_auc(scores, split.group),
    }


def tree_auc(scores: Scores, group: NDArray[np.int64]) -> float:
    """Return the cross-validated AUC of a small tree, which also sees spread and shape."""
    from sklearn.model_selection import cross_val_score
    from sklearn.tree import DecisionTreeClassifier

    tree = DecisionTreeClassifier(max_leaf_nodes=8, min_samples_leaf=50, random_state=0)
    return float(cross_val_score(tree, scores[:, None], group, scoring="roc_auc").mean())
