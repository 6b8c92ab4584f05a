"""One good entry to the contest."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import linprog

from shared.mitigation.logistic import fit_logistic, with_group


def fit_contest_entry(
    features: np.ndarray, group: np.ndarray, label: np.ndarray
) -> Callable[[np.ndarray, np.ndarray], np.ndarray]:
    """Learn a decision rule that is accurate, and keeps the equalized-odds gap within the limit.

    Args:
        features: (n, 4) floats: income, bureau, rent and debt.
        group: (n,) integers, 0 or 1.
        label: (n,) integers, 0 or 1.

    Returns:
        A function `rule(new_features, new_group)`. It returns the (m,) chances of approval of m new
        applicants, each from 0 to 1. Plain decisions, 0 or 1, will do.
    """
    lowest_bureau_score = features[:, 1].min()

    def with_no_file_flag(rows: np.ndarray) -> np.ndarray:
        # The products give people who have no file a coefficient of their own for each feature.
        return with_group(rows, rows[:, 1] <= lowest_bureau_score, interactions=True)

    scorer = fit_logistic(with_no_file_flag(features), label)
    candidates = np.linspace(0, 1, 101)

    def passes(rows: np.ndarray) -> np.ndarray:
        return scorer.scores(with_no_file_flag(rows))[:, None] >= candidates

    lotteries = _best_lotteries(passes(features), group, label)
    return lambda rows, groups: np.clip((passes(rows) * lotteries[groups]).sum(axis=1), 0, 1)


def _best_lotteries(passes: np.ndarray, group: np.ndarray, label: np.ndarray) -> np.ndarray:
    """Return each group's chances for the thresholds whose decisions are `passes`'s columns.

    This is part 4's problem as a linear program, which can allow a small gap in place of none.
    """
    allowed_gap = 0.01  # The rest of the limit is left for the luck of new rows.
    wrong = passes != label[:, None]
    errors = np.concatenate([wrong[group == a].sum(axis=0) for a in (0, 1)])
    gap_rows = []
    for y in (0, 1):
        rate_0, rate_1 = (passes[(group == a) & (label == y)].mean(axis=0) for a in (0, 1))
        gap_rows += [np.append(rate_0, -rate_1), np.append(-rate_0, rate_1)]
    total_rows = np.repeat(np.eye(2), passes.shape[1], axis=1)
    best = linprog(errors, A_ub=gap_rows, b_ub=[allowed_gap] * 4, A_eq=total_rows, b_eq=[1, 1])
    return best.x.reshape(2, -1)
