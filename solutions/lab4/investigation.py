"""One way to find the fault in an unknown lender's records."""

import numpy as np
import pandas as pd

from shared.feedback.datasets import Dataset
from shared.mitigation.logistic import fit_logistic


def investigate(lender: Dataset) -> dict[str, object]:
    """Find the cause of a lender's fault, the feature that it involves, and its size."""
    records, audit = lender.records, lender.audit
    features = [name for name in records if name not in ("group", "label")]

    # Wrong labels can pass for any other cause, and only the audit shows them, so they come first.
    repayers = audit[(audit["group"] == 1) & (audit["repaid"] == 1)]
    misrecorded = {
        (name, side): 1 - repayers["label"][(repayers[name] < 0) == side].mean()
        for name in features
        for side in (True, False)
    }
    worst = max(misrecorded, key=misrecorded.__getitem__)
    if misrecorded[worst] > 0.15:
        return {"cause": "labels", "feature": worst[0], "size": float(misrecorded[worst])}

    # Each other cause says that the plain model lacks one column. Which one helps it most?
    rows, label = records[features].to_numpy(), records["label"].to_numpy()
    in_group_1 = records["group"].to_numpy() == 1
    columns = {("sampling", None): in_group_1}
    for name in features:
        columns["meaning", name] = in_group_1 * records[name].to_numpy()
        in_heap = records[name].to_numpy() == records[name].mode()[0]
        if in_heap.mean() > 0.05:
            columns["placeholder", name] = in_heap
    losses = {
        suspect: _total_log_loss(np.column_stack([rows, column]), label)
        for suspect, column in columns.items()
    }
    cause, feature = min(losses, key=losses.__getitem__)
    # A column of pure noise lowers the total by 0.5 on average, and hardly ever by 8.
    if _total_log_loss(rows, label) - losses[cause, feature] < 8:
        return {"cause": "none", "feature": None, "size": 0.0}

    if cause == "sampling":
        size = 1 - _odds_in_group_1(records) / _odds_in_group_1(audit)
    elif cause == "placeholder":
        size = columns[cause, feature][in_group_1].mean()
    else:
        place = features.index(feature)
        in_0, in_1 = (fit_logistic(rows[own], label[own]) for own in (~in_group_1, in_group_1))
        size = 1 - in_1.coefficients[place] / in_0.coefficients[place]
    return {"cause": cause, "feature": feature, "size": float(size)}


def _total_log_loss(rows: np.ndarray, label: np.ndarray) -> float:
    """Fit a logistic model, and return the sum of its log loss over the same rows."""
    scores = fit_logistic(rows, label).scores(rows)
    return float(-np.log(np.where(label == 1, scores, 1 - scores)).sum())


def _odds_in_group_1(table: pd.DataFrame) -> float:
    """Return how many of group 1's rows have label 1, for each that has label 0."""
    base_rate = table["label"][table["group"] == 1].mean()
    return float(base_rate / (1 - base_rate))
