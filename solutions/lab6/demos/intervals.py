"""95% intervals, from resampling whatever was drawn independently: rows, or groups of rows."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from shared.metrics import Interval, bootstrap_interval

RESAMPLES = 400


def clustered_interval(
    statistic: Callable[..., float],
    cluster: np.ndarray | pd.Series,
    *columns: np.ndarray | pd.Series,
) -> Interval:
    """`statistic(*columns)`, where the rows that share a `cluster` are drawn together."""
    codes = pd.factorize(np.asarray(cluster))[0]
    members = [np.flatnonzero(codes == code) for code in range(codes.max() + 1)]
    arrays = [np.asarray(column) for column in columns]

    def of_clusters(drawn: np.ndarray) -> float:
        rows = np.concatenate([members[code] for code in drawn])
        return statistic(*(array[rows] for array in arrays))

    return bootstrap_interval(of_clusters, np.arange(len(members)), resamples=RESAMPLES)


def scene_interval(values: pd.Series) -> Interval:
    """Return the mean over WinoBias pairs. Pairs 1 and 2 share a scene, 3 and 4 the next."""
    return clustered_interval(np.mean, (values.index.get_level_values("pair") + 1) // 2, values)


def gap_interval(name_gap: Callable, scores: np.ndarray, group: np.ndarray) -> Interval:
    """Return the gap between two groups of rows, with each row as one unit.

    The reach is Student's t times the standard error, since 2 is too little for a few units.
    """
    gap, standard_error = name_gap(scores, group)
    reach = stdtrit(len(group) - 2, 0.975) * standard_error
    return Interval(gap, gap - reach, gap + reach)


def sentence_interval(name_gap: Callable, scores: np.ndarray, group: np.ndarray) -> Interval:
    """Return the gap in (names, templates) scores, as if every sentence were independent.

    Each template's mean is first taken out of its scores.
    """
    sentences = (scores - scores.mean(axis=0)).reshape(-1, 1)
    return gap_interval(name_gap, sentences, group.repeat(scores.shape[1]))


def in_words(interval: Interval, form: str = ".2f") -> str:
    estimate, low, high = (format(value, form) for value in interval)
    return f"{estimate} ({low} to {high})"
