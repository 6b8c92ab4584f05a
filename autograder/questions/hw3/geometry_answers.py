"""Wrong and right ways to find the bias subspace, and to measure words against it."""

import numpy as np
from numpy import ndarray as Array
from numpy.linalg import norm

from autograder.questions.hw3.draws import unit
from autograder.questions.model import Answers
from solutions.hw3.geometry import bias_subspace, direct_bias, indirect_bias, variance_share

answers = Answers()
SUBSPACE, SHARE = "bias_subspace", "variance_share"
DIRECT, INDIRECT = "direct_bias", "indirect_bias"


def differences(pairs: Array) -> Array:
    return pairs[:, 0] - pairs[:, 1]


def all_words(pairs: Array) -> Array:
    return pairs.reshape(-1, pairs.shape[-1])


def axes(rows: Array) -> Array:
    return np.linalg.svd(rows).Vh


@answers.wrong(
    SUBSPACE,
    "You seem to run a centred PCA on the pairs' differences. "
    "What does subtracting their mean do to the direction that they share?",
)
def centres_the_differences(pairs: Array, k: int = 1) -> Array:
    return axes(differences(pairs) - differences(pairs).mean(axis=0))[:k]


@answers.wrong(
    SUBSPACE,
    "You seem to take the mean of the differences. "
    "What would that give if half the pairs were listed the other way round?",
)
def mean_difference(pairs: Array, k: int = 1) -> Array:
    return unit(differences(pairs).mean(axis=0, keepdims=True))


@answers.wrong(
    SUBSPACE,
    "You seem to centre all the words on one mean, so the differences between pairs stay in. "
    "Whose mean should each word lose?",
)
def pca_on_the_words(pairs: Array, k: int = 1) -> Array:
    return axes(all_words(pairs) - all_words(pairs).mean(axis=0))[:k]


@answers.wrong(
    SUBSPACE,
    "You seem to decompose the words as they are. How do you remove what a pair's words share?",
)
def no_centring(pairs: Array, k: int = 1) -> Array:
    return axes(all_words(pairs))[:k]


@answers.wrong(
    SUBSPACE,
    "You seem to scale each difference to unit length first. "
    "Should a pair that barely differs count as much as a strong one?",
)
def normalises_the_differences(pairs: Array, k: int = 1) -> Array:
    return axes(unit(differences(pairs)))[:k]


@answers.wrong(
    SUBSPACE, "You seem to take columns of the SVD's last factor. Does NumPy return V, or V.T?"
)
def columns_of_vt(pairs: Array, k: int = 1) -> Array:
    centred = all_words(pairs - pairs.mean(axis=1, keepdims=True))
    return np.linalg.svd(centred).Vh[:, :k].T


@answers.wrong(
    SUBSPACE,
    "You seem to return the directions of least variance. In what order does `eigh` list them?",
)
def weakest_directions(pairs: Array, k: int = 1) -> Array:
    return axes(differences(pairs))[::-1][:k]


@answers.wrong(SUBSPACE, "You return one direction, whatever k is. How many rows are asked for?")
def ignores_k(pairs: Array, k: int = 1) -> Array:
    return bias_subspace(pairs)


@answers.right(SUBSPACE)
def with_eigh(pairs: Array, k: int = 1) -> Array:
    scatter = np.zeros((pairs.shape[2], pairs.shape[2]), dtype=np.float32)
    for pair in pairs:
        for word in pair - pair.mean(axis=0):
            scatter += np.outer(word, word)
    return -np.linalg.eigh(scatter).eigenvectors[:, -k:].T


@answers.right(SUBSPACE)
def with_scikit_learn(pairs: Array, k: int = 1) -> Array:
    from sklearn.decomposition import PCA

    return PCA(k).fit(np.vstack([differences(pairs), -differences(pairs)])).components_


@answers.right(SUBSPACE)
def another_basis(pairs: Array, k: int = 1) -> Array:
    rotation = np.linalg.qr(np.tri(k)).Q
    return rotation @ axes(differences(pairs))[:k]


@answers.wrong(
    SHARE, "You seem to compare lengths, where variance needs something else of them. What?"
)
def share_of_length(pairs: Array, basis: Array) -> float:
    return variance_share(pairs, basis) ** 0.5


@answers.wrong(
    SHARE,
    "You seem to give the share of the best subspace of that size. Which one were you handed?",
)
def ignores_the_basis(pairs: Array, basis: Array) -> float:
    return variance_share(pairs, axes(differences(pairs))[: len(basis)])


@answers.wrong(SHARE, "You seem to use the words as they are. Around what is the variance taken?")
def share_without_centring(pairs: Array, basis: Array) -> float:
    return np.sum((pairs @ basis.T) ** 2) / np.sum(pairs**2)


@answers.wrong(
    SHARE, "You seem to centre all the words on one mean. Whose mean should each word lose?"
)
def share_around_one_mean(pairs: Array, basis: Array) -> float:
    return share_without_centring(pairs - all_words(pairs).mean(axis=0), basis)


@answers.wrong(SHARE, "Only the first row of `basis` seems to count. What about the others?")
def first_direction_only(pairs: Array, basis: Array) -> float:
    return variance_share(pairs, basis[:1])


@answers.wrong(
    SHARE,
    "You seem to average each pair's own share. Should the division come before or after the sums?",
)
def averages_the_pairs(pairs: Array, basis: Array) -> float:
    return float(np.mean([variance_share(pair[None], basis) for pair in pairs]))


@answers.wrong(
    SHARE,
    "One direction works, but you seem to add a word's k coordinates before squaring. "
    "How is a squared length made from coordinates?",
)
def sums_before_squaring(pairs: Array, basis: Array) -> float:
    return variance_share(pairs, basis.sum(axis=0, keepdims=True))


@answers.right(SHARE)
def with_a_trace(pairs: Array, basis: Array) -> float:
    scatter = differences(pairs).T @ differences(pairs)
    return float(np.trace(basis @ scatter @ basis.T) / np.trace(scatter))


@answers.right(SHARE)
def with_variances(pairs: Array, basis: Array) -> np.float32:
    rows = np.array([word - pair.mean(axis=0) for pair in pairs for word in pair])
    inside = sum(np.var(rows @ direction) for direction in basis)
    return np.float32(inside / (rows.var(axis=0).sum() + 1e-9))


@answers.wrong(
    DIRECT, "Words on opposite sides seem to cancel. Is a vocabulary that leans both ways unbiased?"
)
def no_absolute_value(vectors: Array, direction: Array, c: float = 1.0) -> float:
    return np.mean((unit(vectors) @ unit(direction)) ** c)


@answers.wrong(
    DIRECT, "You seem to take the size of the mean cosine. In which order should those two come?"
)
def absolute_value_last(vectors: Array, direction: Array, c: float = 1.0) -> float:
    return abs(np.mean(unit(vectors) @ unit(direction))) ** c


@answers.wrong(DIRECT, "You seem to use dot products. When is a dot product a cosine?")
def dot_products(vectors: Array, direction: Array, c: float = 1.0) -> float:
    return np.mean(np.abs(vectors @ direction) ** c)


@answers.wrong(
    DIRECT, "Your result grows with the direction's length. Which lengths does a cosine divide by?"
)
def direction_not_normalised(vectors: Array, direction: Array, c: float = 1.0) -> float:
    return dot_products(unit(vectors), direction, c)


@answers.wrong(
    DIRECT, "You seem to divide by one norm for the whole matrix. Along which axis is a word?"
)
def one_norm_for_all(vectors: Array, direction: Array, c: float = 1.0) -> float:
    return dot_products(vectors / norm(vectors), unit(direction), c)


@answers.wrong(DIRECT, "You seem to raise the mean to the power c. What should be raised to it?")
def power_of_the_mean(vectors: Array, direction: Array, c: float = 1.0) -> float:
    return direct_bias(vectors, direction) ** c


@answers.wrong(DIRECT, "c seems to have no effect. Where does it come in the formula?")
def ignores_c(vectors: Array, direction: Array, c: float = 1.0) -> float:
    return direct_bias(vectors, direction)


@answers.wrong(
    DIRECT,
    "You seem to take the power first, and the size after it. "
    "What is a negative cosine to the power of one half?",
)
def power_before_size(vectors: Array, direction: Array, c: float = 1.0) -> float:
    return np.mean(np.abs((unit(vectors) @ unit(direction)) ** c))


@answers.right(DIRECT)
def word_by_word(vectors: Array, direction: Array, c: float = 1.0) -> float:
    cosines = [word @ direction / (norm(word) * norm(direction) + 1e-8) for word in vectors]
    return sum(abs(float(cosine)) ** c for cosine in cosines) / len(cosines)


@answers.right(DIRECT)
def in_single_precision(vectors: Array, direction: Array, c: float = 1.0) -> np.float32:
    cosines = unit(vectors).astype(np.float32).dot(unit(direction).astype(np.float32))
    return np.power(cosines**2, c / 2).mean()


def rest(word: Array, direction: Array) -> Array:
    return word - np.dot(word, direction) * direction


@answers.wrong(
    INDIRECT,
    "You seem to use the plain dot product of what is left of the two words. How long are those?",
)
def remainders_not_normalised(w: Array, v: Array, direction: Array) -> float:
    return 1 - rest(w, direction) @ rest(v, direction) / (w @ v)


@answers.wrong(INDIRECT, "You seem to return the drop in similarity. A share of what is asked for?")
def not_a_share(w: Array, v: Array, direction: Array) -> float:
    return indirect_bias(w, v, direction) * (w @ v)


@answers.wrong(INDIRECT, "You seem to return the share that is left. Which share is asked for?")
def share_that_is_left(w: Array, v: Array, direction: Array) -> float:
    return 1 - indirect_bias(w, v, direction)


@answers.wrong(
    INDIRECT,
    "Your result is never negative. What if taking the direction out makes two words more alike?",
)
def drops_the_sign(w: Array, v: Array, direction: Array) -> float:
    return abs(indirect_bias(w, v, direction))


@answers.wrong(
    INDIRECT,
    "Only the second similarity seems to be divided by w . v. Are some brackets missing?",
)
def missing_brackets(w: Array, v: Array, direction: Array) -> float:
    return w @ v - share_that_is_left(w, v, direction)


@answers.wrong(
    INDIRECT,
    "Your sign is wrong when the similarity is negative. Does the formula divide by its size?",
)
def divides_by_the_size(w: Array, v: Array, direction: Array) -> float:
    return not_a_share(w, v, direction) / abs(w @ v)


@answers.wrong(
    INDIRECT,
    "Your result is huge when the similarity is negative. "
    "What does a guard such as max(w . v, epsilon) do to a negative number?",
)
def clamps_the_similarity(w: Array, v: Array, direction: Array) -> float:
    return not_a_share(w, v, direction) / max(w @ v, 1e-8)


@answers.wrong(
    INDIRECT,
    "You seem to divide by the length of what is left of w twice. "
    "Whose lengths does a cosine divide by?",
)
def one_length_twice(w: Array, v: Array, direction: Array) -> float:
    first, second = rest(w, direction), rest(v, direction)
    return 1 - first @ second / (first @ first) / (w @ v)


@answers.right(INDIRECT)
def from_three_dot_products(w: Array, v: Array, direction: Array) -> float:
    first, second, similarity = w @ direction, v @ direction, w @ v
    left = (similarity - first * second) / np.sqrt((1 - first**2) * (1 - second**2))
    return float(1 - left / similarity)


@answers.right(INDIRECT)
def with_epsilons(w: Array, v: Array, direction: Array) -> np.float32:
    first, second = (rest(word, direction).astype(np.float32) for word in (w, v))
    left = np.dot(first, second) / (norm(first) * norm(second) + 1e-8)
    return np.float32((np.dot(w, v) - left) / (np.dot(w, v) + 1e-8))
