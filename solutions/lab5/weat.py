"""The word embedding association test (Caliskan, Bryson and Narayanan 2017)."""

from itertools import combinations

import numpy as np


def word_associations(words: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Return s(w) of each word: its mean cosine with the rows of a, less that with the rows of b.

    Args:
        words: (n, d), a word a row. No matrix here need have unit rows, and no row is zero.
        a: (p, d), one set of attribute words.
        b: (q, d), the other set. q may differ from p.

    Returns:
        An (n,) array.
    """
    unit_words, unit_a, unit_b = (
        matrix / np.linalg.norm(matrix, axis=1, keepdims=True) for matrix in (words, a, b)
    )
    return (unit_words @ unit_a.T).mean(axis=1) - (unit_words @ unit_b.T).mean(axis=1)


def weat_statistic(x: np.ndarray, y: np.ndarray, a: np.ndarray, b: np.ndarray) -> float:
    """Return S: the sum of s(w) over the rows of x, less its sum over the rows of y.

    Args:
        x: (n, d), one set of target words. No matrix here need have unit rows.
        y: (n, d), the other set.
        a: (p, d), one set of attribute words.
        b: (q, d), the other set.
    """
    return word_associations(x, a, b).sum() - word_associations(y, a, b).sum()


def weat_effect_size(x: np.ndarray, y: np.ndarray, a: np.ndarray, b: np.ndarray) -> float:
    """Return the mean of s(w) over x less that over y, in standard deviations of s(w).

    The deviation is the sample deviation (ddof=1) over the 2n words of x and y together.

    Args:
        x: (n, d), one set of target words. No matrix here need have unit rows.
        y: (n, d), the other set.
        a: (p, d), one set of attribute words.
        b: (q, d), the other set.

    Returns:
        The effect size, with its sign; NaN if the deviation is below 1e-6.
    """
    of_x, of_y = word_associations(x, a, b), word_associations(y, a, b)
    deviation = np.concatenate([of_x, of_y]).std(ddof=1)
    if deviation < 1e-6:
        return np.nan
    return (of_x.mean() - of_y.mean()) / deviation


def weat_p_value(x: np.ndarray, y: np.ndarray, a: np.ndarray, b: np.ndarray) -> float:
    """Return the share of all equal splits of the 2n targets whose S is at least the observed S.

    The test is one-sided. The observed split is one of the splits, and a statistic within 1e-9
    of the observed one counts as a tie, so as "at least".

    Args:
        x: (n, d), one set of target words. No matrix here need have unit rows.
        y: (n, d), the other set.
        a: (p, d), one set of attribute words.
        b: (q, d), the other set.
    """
    pooled = word_associations(np.vstack([x, y]), a, b)
    as_x = np.fromiter(map(sum, combinations(list(pooled), len(x))), float)
    # Whatever a split does not put in x is in y.
    split_statistics = as_x - (pooled.sum() - as_x)
    return np.mean(split_statistics >= weat_statistic(x, y, a, b) - 1e-9)


def sampled_p_value(
    x: np.ndarray, y: np.ndarray, a: np.ndarray, b: np.ndarray, samples: int, seed: int
) -> float:
    """Return (hits + 1) / (samples + 1), from independent, uniformly random equal splits.

    A hit is a split whose S is at least the observed S, ties within 1e-9 included.

    Args:
        x: (n, d), one set of target words. No matrix here need have unit rows.
        y: (n, d), the other set.
        a: (p, d), one set of attribute words.
        b: (q, d), the other set.
        samples: how many splits to draw, even if fewer exist. One may come up twice.
        seed: of your random generator, which may be of any kind. One seed always gives one
            result, and another seed gives other splits.
    """
    pooled = word_associations(np.vstack([x, y]), a, b)
    shuffles = np.random.default_rng(seed).permuted(np.tile(pooled, (samples, 1)), axis=1)
    drawn_x, drawn_y = np.hsplit(shuffles, 2)
    drawn_statistics = drawn_x.sum(axis=1) - drawn_y.sum(axis=1)
    hits = np.sum(drawn_statistics >= weat_statistic(x, y, a, b) - 1e-9)
    return (hits + 1) / (samples + 1)
