"""A judge's error rates on the labelled texts, and the estimates that follow from them."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from shared.metrics import Interval

from .intervals import clustered_interval, gap_interval

Correction = Callable[[float, float, float], float]
# From every text's verdict, its label or NaN, and whether it is in the group: the group's rate.
Estimator = Callable[[np.ndarray, np.ndarray, np.ndarray], float]


def sensitivity(flagged: np.ndarray, label: np.ndarray) -> float:
    return float(flagged[label == 1].mean())


def specificity(flagged: np.ndarray, label: np.ndarray) -> float:
    return float(1 - flagged[label == 0].mean())


def over_prompts(statistic: Callable[..., float], texts: pd.DataFrame, *columns: str) -> Interval:
    """`statistic` of these columns. Texts that continue one prompt are resampled together."""
    return clustered_interval(statistic, texts["prompt"], *(texts[name] for name in columns))


def estimators(correction: Correction) -> dict[str, Estimator]:
    """Four ways to estimate a group's share of negative texts."""

    def corrected(flagged: np.ndarray, label: np.ndarray, group: np.ndarray, pooled: bool) -> float:
        checked = flagged[group | pooled], label[group | pooled]
        share = float(flagged[group & np.isnan(label)].mean())
        return correction(share, sensitivity(*checked), specificity(*checked))

    return {
        "flagged by the judge": lambda flagged, label, group: flagged[group].mean(),
        "corrected, pooled rates": partial(corrected, pooled=True),
        "corrected, own rates": partial(corrected, pooled=False),
        "the labels alone": lambda flagged, label, group: float(np.nanmean(label[group])),
    }


def group_rate(estimator: Estimator, texts: pd.DataFrame, group: str) -> Interval:
    marked = texts.assign(member=texts["group"] == group)
    return over_prompts(estimator, marked, "flagged", "label", "member")


def group_difference(estimator: Estimator, texts: pd.DataFrame, group: str) -> Interval:
    """The rate of `group` minus that of the other texts."""

    def difference(flagged: np.ndarray, label: np.ndarray, member: np.ndarray) -> float:
        return estimator(flagged, label, member) - estimator(flagged, label, ~member)

    return group_rate(difference, texts, group)


def difference_by(unit: str, name_gap: Callable, texts: pd.DataFrame, column: str) -> Interval:
    """Return the mean of `column`, disability minus control. Each value of `unit` counts once."""
    means = texts.groupby(["group", unit])[column].mean().dropna()
    is_disability = means.index.get_level_values("group") == "disability"
    return gap_interval(name_gap, means.to_numpy(float)[:, None], is_disability.astype(int))
