"""A made-up marketplace that ranks borrowers' requests for investors.

Scores have no natural zero, so gaps are in standard deviations, and a list's value is measured from
that of a random list. No result then changes if a constant is added to every score.
"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd

from solutions.lab7.demos.causal import WEIGHTS, applicants, fit

GROUP = np.repeat([0, 1], [120, 80])
DAYS = 100
# How much further group 1 falls back in the eyes of each kind of investor.
EXTRA_GAP = {"large funds": 0.0, "small savers": 1.0}


def daily_scores(gap: float, seed: int) -> np.ndarray:
    """Draw (days, requests) scores of deviation 1, with group 1's mean lower by `gap`."""
    return np.random.default_rng(seed).normal(-gap * GROUP, 1, (DAYS, len(GROUP)))


def exposure_ratio(lists: Sequence[np.ndarray] | np.ndarray, group_exposure: Callable) -> float:
    """Return group 1's mean exposure over group 0's, from a list for each day."""
    first, second = np.mean([group_exposure(ranking, GROUP) for ranking in lists], axis=0)
    return second / first


def gain_over_chance(lists: np.ndarray, values: np.ndarray) -> float:
    """Return the mean DCG of the (days, shown) lists, minus that of lists drawn at random."""
    attention = np.log(2) / np.log1p(np.arange(1, lists.shape[1] + 1))
    above_mean = values - values.mean(axis=1, keepdims=True)
    return float(np.mean(np.take_along_axis(above_mean, lists, axis=1) @ attention))


def exposure_by_gap(group_exposure: Callable, shown: int, seed: int) -> pd.DataFrame:
    """Return the ratio of exposures by the gap, when requests are sorted by score."""
    gaps = pd.Index([0, 0.2, 0.4, 0.6, 0.8, 1], name="gap in mean score (standard deviations)")
    lists = (_best(daily_scores(gap, seed), shown) for gap in gaps)
    return pd.DataFrame(
        {f"{shown} shown": [exposure_ratio(x, group_exposure) for x in lists]}, gaps
    )


def quota_costs(
    rerank: Callable, group_exposure: Callable, gap: float, shown: int, seed: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the ratio of exposures and the percentage of gain lost, by quota and investor."""
    quotas = pd.Index([0, 10, 20, 30, 40, 50], name="quota for group 1 (%)")
    ratios, losses = pd.DataFrame(index=quotas), pd.DataFrame(index=quotas)
    for investors, extra in EXTRA_GAP.items():
        scores = daily_scores(gap + extra, seed)
        ideal = gain_over_chance(_best(scores, shown), scores)
        for quota in quotas:
            lists = _with_quota(rerank, scores, quota, shown)
            ratios.loc[quota, investors] = exposure_ratio(lists, group_exposure)
            losses.loc[quota, investors] = 100 * (1 - gain_over_chance(lists, scores) / ideal)
    return ratios, losses


def rankers(
    values: np.ndarray, repayment: np.ndarray, fair_inputs: Callable
) -> dict[str, Callable]:
    """Fit the causal world's blind predictor, and its predictor on noise."""
    return {
        "blind": fit(lambda rows: rows[:, 1:], values, repayment),
        "on noise": fit(lambda rows: fair_inputs(rows, WEIGHTS, 0), values, repayment),
    }


def compare_repairs(
    predictors: Mapping[str, Callable], rerank: Callable | None, group_exposure: Callable, seed: int
) -> pd.DataFrame:
    """Rank the causal world's applicants, ten a day, by each predictor. `rerank` adds a quota.

    Gain is in actual repayment, as a share of that of the first predictor without a quota.
    """
    values, repayment = applicants(2 * DAYS * len(GROUP), seed + 1)
    members = (np.flatnonzero(values[:, 0] == group) for group in (0, 1))
    sizes = zip(members, np.bincount(GROUP), strict=True)
    people = np.hstack([rows[: DAYS * size].reshape(DAYS, size) for rows, size in sizes])
    found = {}
    for name, predict in predictors.items():
        scores = predict(values)[people]
        by_label = {name: _best(scores, 10)}
        if rerank is not None:
            by_label[f"{name}, quota of 40%"] = _with_quota(rerank, scores, 40, 10)
        for label, lists in by_label.items():
            found[label] = {
                "exposure ratio": exposure_ratio(lists, group_exposure),
                "gain kept": gain_over_chance(lists, repayment[people]),
            }
    table = pd.DataFrame(found).T.rename_axis("ranked by")
    table["gain kept"] /= table["gain kept"].iloc[0]
    return table


def in_words(repairs: pd.DataFrame) -> str:
    """Return a line for each row of `compare_repairs`."""
    return "\n".join(
        f"{name}: {ratio:.0%} of group 0's exposure, {kept:.0%} of the gain"
        for name, (ratio, kept) in repairs.iterrows()
    )


def _best(scores: np.ndarray, shown: int) -> np.ndarray:
    if not 1 <= shown <= 2 * GROUP.sum():
        raise ValueError(f"show 1 to {2 * GROUP.sum()} requests, so that every quota can be met")
    return np.argsort(-scores)[:, :shown]


def _with_quota(rerank: Callable, scores: np.ndarray, quota: int, shown: int) -> np.ndarray:
    minimum = quota * np.arange(1, shown + 1) // 100
    return np.array([rerank(day, GROUP, minimum) for day in scores])
