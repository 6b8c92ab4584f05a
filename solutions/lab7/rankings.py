"""Who gets seen in a ranked list."""

import numpy as np


def group_exposure(ranking: np.ndarray, group: np.ndarray) -> np.ndarray:
    """Return the (g,) mean exposure of each group's items, shown or not.

    `ranking` holds the numbers of the items shown, best first. `group` is (n,): every item's group,
    from 0 to g - 1, none empty. Place p, from 1, gives 1 / log2(1 + p); an item not shown gets 0.
    """
    places = np.arange(1, len(ranking) + 1)
    exposure = np.zeros(len(group))
    exposure[ranking] = 1 / np.log2(1 + places)
    return np.bincount(group, weights=exposure) / np.bincount(group)


def rerank(scores: np.ndarray, group: np.ndarray, minimum: np.ndarray) -> np.ndarray:
    """Return the numbers of the m items to show, best first, with enough of group 1 in each prefix.

    `scores` is (n,), without ties, and `group` is (n,), of 0 and 1. `minimum` is (m,), with m <= n:
    the first i + 1 places must hold at least `minimum[i]` items of group 1. It starts at 0 or 1,
    rises by 0 or 1 at each step, and never asks for more items than group 1 has.
    """
    waiting = list(np.argsort(-scores))
    shown: list[int] = []
    for needed in minimum:
        is_short = group[shown].sum() < needed
        best = next(item for item in waiting if group[item] == 1 or not is_short)
        waiting.remove(best)
        shown.append(best)
    return np.array(shown)
