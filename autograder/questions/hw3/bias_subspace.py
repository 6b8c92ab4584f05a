"""bias_subspace: its cases, known mistakes and other right answers."""

import numpy as np
from numpy import ndarray as Array

from autograder.questions.hw3 import checks
from autograder.questions.hw3.common.geometry import (
    ALONG_THE_AXES,
    THREE_PAIRS,
    all_words,
    axes,
    differences,
    word_pairs,
)
from autograder.questions.hw3.draws import Rng, unit, until
from autograder.units import Case, Kind, Property, Question
from solutions.hw3.geometry import bias_subspace


def subspace(name: str, m: int, d: int, mixed: bool = False, **options: int) -> Kind:
    k = options.get("k", 1)

    def is_clear(pairs: np.ndarray) -> bool:
        strengths = np.append(np.linalg.svd(pairs[:, 0] - pairs[:, 1], compute_uv=False), 0)
        return strengths[k - 1] - strengths[k] > 0.1 * strengths[0]

    def draw(rng: Rng) -> Case:
        pairs = until(lambda: word_pairs(rng, m, d), is_clear)
        if mixed:
            pairs[::2] = pairs[::2, ::-1].copy()
        return Case(pairs, **options)

    return Kind(name, draw)


question = Question(
    answer=bias_subspace,
    points=4,
    public={
        "the worked example": Case(ALONG_THE_AXES),
        "pairs of unequal strength": Case(THREE_PAIRS),
        "two directions": Case(THREE_PAIRS, k=2),
    },
    hidden=[
        subspace("one direction, by default", 6, 5),
        subspace("pairs given in either order", 7, 4, mixed=True, k=1),
        subspace("two directions", 5, 8, k=2),
        subspace("three directions", 9, 6, k=3),
        subspace("a single pair", 1, 4),
    ],
    properties=[Property("the rows are orthonormal", checks.dot_products_of_the_rows)],
    view=checks.matrix_that_projects_onto_the_subspace,
    hint="After centring you should have 2m rows that sum to zero. Which factor of their SVD "
    "holds directions in the words' space, and as rows or as columns?",
)


@question.wrong(
    "You seem to run a centred PCA on the pairs' differences. "
    "What does subtracting their mean do to the direction that they share?",
    misconception=True,
)
def centres_the_differences(pairs: Array, k: int = 1) -> Array:
    return axes(differences(pairs) - differences(pairs).mean(axis=0))[:k]


@question.wrong(
    "You seem to take the mean of the differences. "
    "What would that give if half the pairs were listed the other way round?",
    misconception=True,
)
def mean_difference(pairs: Array, k: int = 1) -> Array:
    return unit(differences(pairs).mean(axis=0, keepdims=True))


@question.wrong(
    "You seem to centre all the words on one mean, so the differences between pairs stay in. "
    "Whose mean should each word lose?",
)
def pca_on_the_words(pairs: Array, k: int = 1) -> Array:
    return axes(all_words(pairs) - all_words(pairs).mean(axis=0))[:k]


@question.wrong(
    "You seem to decompose the words as they are. How do you remove what a pair's words share?",
)
def no_centring(pairs: Array, k: int = 1) -> Array:
    return axes(all_words(pairs))[:k]


@question.wrong(
    "You seem to scale each difference to unit length first. "
    "Should a pair that barely differs count as much as a strong one?",
)
def normalises_the_differences(pairs: Array, k: int = 1) -> Array:
    return axes(unit(differences(pairs)))[:k]


@question.wrong("You seem to take columns of the SVD's last factor. Does NumPy return V, or V.T?")
def columns_of_vt(pairs: Array, k: int = 1) -> Array:
    centred = all_words(pairs - pairs.mean(axis=1, keepdims=True))
    return np.linalg.svd(centred).Vh[:, :k].T


@question.wrong(
    "You seem to return the directions of least variance. In what order does `eigh` list them?",
)
def weakest_directions(pairs: Array, k: int = 1) -> Array:
    return axes(differences(pairs))[::-1][:k]


@question.wrong("You return one direction, whatever k is. How many rows are asked for?")
def ignores_k(pairs: Array, k: int = 1) -> Array:
    return bias_subspace(pairs)


@question.right
def with_eigh(pairs: Array, k: int = 1) -> Array:
    scatter = np.zeros((pairs.shape[2], pairs.shape[2]), dtype=np.float32)
    for pair in pairs:
        for word in pair - pair.mean(axis=0):
            scatter += np.outer(word, word)
    return -np.linalg.eigh(scatter).eigenvectors[:, -k:].T


@question.right
def with_scikit_learn(pairs: Array, k: int = 1) -> Array:
    from sklearn.decomposition import PCA

    return PCA(k).fit(np.vstack([differences(pairs), -differences(pairs)])).components_


@question.right
def another_basis(pairs: Array, k: int = 1) -> Array:
    rotation = np.linalg.qr(np.tri(k)).Q
    return rotation @ axes(differences(pairs))[:k]


@question.right
def svd_of_the_centred_pairs(pairs: np.ndarray, k: int = 1) -> np.ndarray:
    centred = (pairs - pairs.mean(axis=1, keepdims=True)).reshape(-1, pairs.shape[2])
    return np.linalg.svd(centred, full_matrices=False)[2][:k]


@question.right
def eigh_of_the_differences(pairs: np.ndarray, k: int = 1) -> np.ndarray:
    diffs = pairs[:, 0] - pairs[:, 1]
    _, directions = np.linalg.eigh(diffs.T @ diffs)
    return directions[:, ::-1][:, :k].T
