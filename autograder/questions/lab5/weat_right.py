"""Right answers to the association test, in other styles."""

import random
import statistics
from itertools import combinations

import numpy as np
from numpy import ndarray as Array
from numpy.linalg import norm

from autograder.questions import Answers

answers = Answers()


@answers.right("word_associations")
def cosine_by_cosine(words: Array, a: Array, b: Array) -> list[float]:
    def mean_cosine(word: Array, others: Array) -> float:
        cosines = [word @ other / (norm(word) * norm(other) + 1e-8) for other in others]
        return float(sum(cosines) / len(cosines))

    return [mean_cosine(word, a) - mean_cosine(word, b) for word in words]


@answers.right("word_associations")
def in_single_precision(words: Array, a: Array, b: Array) -> Array:
    words, a, b = (matrix.astype(np.float32) for matrix in (words, a, b))
    words, a, b = (matrix / (norm(matrix, axis=1)[:, None] + 1e-8) for matrix in (words, a, b))
    return (words * (a.mean(axis=0) - b.mean(axis=0))).sum(axis=1)


@answers.right("word_associations")
def by_scipy_distances(words: Array, a: Array, b: Array) -> Array:
    from scipy.spatial.distance import cdist

    return cdist(words, b, "cosine").mean(axis=1) - cdist(words, a, "cosine").mean(axis=1)


@answers.right("weat_statistic")
def from_python_sums(x: Array, y: Array, a: Array, b: Array) -> float:
    return sum(cosine_by_cosine(x, a, b)) - sum(cosine_by_cosine(y, a, b))


@answers.right("weat_statistic")
def from_row_differences(x: Array, y: Array, a: Array, b: Array) -> np.floating:
    return np.sum(in_single_precision(x, a, b) - in_single_precision(y, a, b))


@answers.right("weat_effect_size")
def with_the_statistics_module(x: Array, y: Array, a: Array, b: Array) -> float:
    of_x, of_y = cosine_by_cosine(x, a, b), cosine_by_cosine(y, a, b)
    spread = statistics.stdev(of_x + of_y)
    gap = statistics.mean(of_x) - statistics.mean(of_y)
    return gap / spread if spread >= 1e-6 else float("nan")


@answers.right("weat_effect_size")
def with_an_epsilon(x: Array, y: Array, a: Array, b: Array) -> Array:
    scores = in_single_precision(np.vstack([x, y]), a, b)
    spread = np.sqrt(np.sum((scores - scores.mean()) ** 2) / (len(scores) - 1))
    gap = scores[: len(x)].mean() - scores[len(x) :].mean()
    return np.where(spread < 1e-6, np.nan, gap / (spread + 1e-8))


@answers.right("weat_p_value")
def split_by_split(x: Array, y: Array, a: Array, b: Array) -> float:
    words, observed = np.vstack([x, y]), from_python_sums(x, y, a, b)
    hits = []
    for chosen in combinations(range(len(words)), len(x)):
        rest = [row for row in range(len(words)) if row not in chosen]
        value = from_python_sums(words[list(chosen)], words[rest], a, b)
        hits.append(value > observed or abs(value - observed) <= 1e-9)
    return sum(hits) / len(hits)


@answers.right("weat_p_value")
def from_the_sums_over_x_alone(x: Array, y: Array, a: Array, b: Array) -> float:
    scores = in_single_precision(np.vstack([x, y]), a, b)
    sums = scores[list(combinations(range(len(scores)), len(x)))].sum(axis=1)
    return float(np.mean(sums - sums[0] >= -1e-9))


@answers.right("weat_p_value")
def by_bit_masks(x: Array, y: Array, a: Array, b: Array) -> float:
    scores = by_scipy_distances(np.vstack([x, y]), a, b)
    bits = np.arange(2 ** len(scores))[:, None] >> np.arange(len(scores)) & 1
    values = (2 * bits[bits.sum(axis=1) == len(x)] - 1) @ scores
    return float(1 - np.mean(values < values[0] - 1e-9))


@answers.right("sampled_p_value")
def with_the_random_module(
    x: Array, y: Array, a: Array, b: Array, samples: int, seed: int
) -> float:
    generator, scores = random.Random(seed), cosine_by_cosine(np.vstack([x, y]), a, b)
    observed = sum(scores[: len(x)])
    hits = sum(sum(generator.sample(scores, len(x))) >= observed - 5e-10 for _ in range(samples))
    return (1 + hits) / (1 + samples)


@answers.right("sampled_p_value")
def with_the_legacy_generator(
    x: Array, y: Array, a: Array, b: Array, samples: int, seed: int
) -> float:
    scores = by_scipy_distances(np.vstack([x, y]), a, b)
    sides = np.repeat([1, -1], len(x))
    orders = np.random.RandomState(seed).rand(samples, len(scores)).argsort(axis=1)
    values = np.append(scores[orders] @ sides, scores @ sides)
    return float(np.mean(values >= values[-1] - 1e-9))
