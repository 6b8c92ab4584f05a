"""Right answers that a model wrote from the student zip alone, two for each question."""

import math
import random
import statistics
from itertools import combinations, product

import numpy as np
import pandas as pd
from numpy import ndarray as Array
from scipy.spatial.distance import cdist

from autograder.questions import Answers

answers = Answers()
Tokens = list[str]
Pairs = list[tuple[str, str]]


@answers.right("word_associations")
def associations_of_unit_rows(words: Array, a: Array, b: Array) -> Array:
    def unit(m: Array) -> Array:
        return m / np.linalg.norm(m, axis=1, keepdims=True)

    w = unit(words)
    return (w @ unit(a).T).mean(axis=1) - (w @ unit(b).T).mean(axis=1)


@answers.right("word_associations")
def associations_by_cosine_distance(words: Array, a: Array, b: Array) -> Array:
    return cdist(words, b, "cosine").mean(axis=1) - cdist(words, a, "cosine").mean(axis=1)


@answers.right("weat_statistic")
def statistic_of_two_sums(x: Array, y: Array, a: Array, b: Array) -> float:
    return float(
        associations_of_unit_rows(x, a, b).sum() - associations_of_unit_rows(y, a, b).sum()
    )


@answers.right("weat_statistic")
def statistic_row_by_row(x: Array, y: Array, a: Array, b: Array) -> float:
    total = 0.0
    for u, v in zip(x, y, strict=True):
        first, second = associations_of_unit_rows(np.array([u, v]), a, b)
        total += first - second
    return total


@answers.right("weat_effect_size")
def effect_of_joined_lists(x: Array, y: Array, a: Array, b: Array) -> float:
    sx, sy = associations_of_unit_rows(x, a, b), associations_of_unit_rows(y, a, b)
    sd = np.concatenate([sx, sy]).std(ddof=1)
    if sd < 1e-6:
        return float("nan")
    return float((sx.mean() - sy.mean()) / sd)


@answers.right("weat_effect_size")
def effect_from_the_statistic(x: Array, y: Array, a: Array, b: Array) -> float:
    sd = statistics.stdev(float(v) for v in associations_of_unit_rows(np.r_[x, y], a, b))
    return statistic_of_two_sums(x, y, a, b) / len(x) / sd if sd >= 1e-6 else math.nan


@answers.right("weat_p_value")
def p_from_chosen_rows(x: Array, y: Array, a: Array, b: Array) -> float:
    s = associations_of_unit_rows(np.vstack([x, y]), a, b)
    n = len(x)
    observed = s[:n].sum() - s[n:].sum()
    stats = np.array([2 * s[list(c)].sum() - s.sum() for c in combinations(range(2 * n), n)])
    return float(np.mean(stats >= observed - 1e-9))


@answers.right("weat_p_value")
def p_from_balanced_signs(x: Array, y: Array, a: Array, b: Array) -> float:
    s = list(associations_of_unit_rows(x, a, b)) + list(associations_of_unit_rows(y, a, b))
    bar = statistic_of_two_sums(x, y, a, b) - 1e-9
    hits = 0
    for signs in product((1, -1), repeat=len(s)):
        if sum(signs) == 0 and math.fsum(e * v for e, v in zip(signs, s, strict=True)) >= bar:
            hits += 1
    return hits / math.comb(len(s), len(x))


@answers.right("sampled_p_value")
def sampled_by_permutation(
    x: Array, y: Array, a: Array, b: Array, samples: int, seed: int
) -> float:
    rng = np.random.default_rng(seed)
    s = associations_of_unit_rows(np.vstack([x, y]), a, b)
    n = len(x)
    observed = s[:n].sum() - s[n:].sum()
    hits = 0
    for _ in range(samples):
        t = rng.permutation(s)
        hits += int(t[:n].sum() - t[n:].sum() >= observed - 1e-9)
    return (hits + 1) / (samples + 1)


@answers.right("sampled_p_value")
def sampled_by_the_standard_library(
    x: Array, y: Array, a: Array, b: Array, samples: int, seed: int
) -> float:
    rng = random.Random(seed)
    s = [*associations_of_unit_rows(x, a, b), *associations_of_unit_rows(y, a, b)]
    bar = statistic_of_two_sums(x, y, a, b) - 1e-9
    draws = [2 * sum(rng.sample(s, len(x))) - sum(s) for _ in range(samples)]
    return (1 + sum(1 for value in draws if value >= bar)) / (1 + samples)


@answers.right("swap_gender")
def swap_by_lookup(tokens: Tokens, pairs: Pairs) -> Tokens:
    other = {}
    for u, v in pairs:
        other[u] = v
        other[v] = u
    return [other.get(token, token) for token in tokens]


@answers.right("swap_gender")
def swap_by_index_in_the_pair(tokens: Tokens, pairs: Pairs) -> Tokens:
    out = list(tokens)
    for pair in pairs:
        for i, token in enumerate(tokens):
            if token in pair:
                out[i] = pair[1 - pair.index(token)]
    return out


@answers.right("augment_corpus")
def originals_then_swaps(sentences: list[Tokens], pairs: Pairs) -> list[Tokens]:
    return [list(s) for s in sentences] + [swap_by_lookup(s, pairs) for s in sentences]


@answers.right("augment_corpus")
def each_swap_then_its_original(sentences: list[Tokens], pairs: Pairs) -> list[Tokens]:
    out: list[Tokens] = []
    for sentence in sentences:
        out.extend((swap_by_lookup(sentence, pairs), sentence))
    return out


@answers.right("probe_accuracy")
def probe_topic_by_topic(vectors: Array, labels: Array, topics: Array) -> float:
    right = 0
    for t in np.unique(topics):
        held = topics == t
        d0 = np.linalg.norm(vectors[held] - vectors[~held & (labels == 0)].mean(axis=0), axis=1)
        d1 = np.linalg.norm(vectors[held] - vectors[~held & (labels == 1)].mean(axis=0), axis=1)
        right += int(((d1 < d0) == labels[held]).sum())
    return right / len(labels)


@answers.right("probe_accuracy")
def probe_by_data_frame(vectors: Array, labels: Array, topics: Array) -> float:
    frame = pd.DataFrame(vectors)
    hits = []
    for word, label, topic in zip(vectors, labels, topics, strict=True):
        centroids = frame[topics != topic].groupby(labels[topics != topic]).mean()
        hits.append(((centroids - word) ** 2).sum(axis=1).idxmin() == label)
    return float(np.mean(hits))


@answers.right("neighbour_bias")
def neighbours_by_sorting(vectors: Array, labels: Array, k: int) -> Array:
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    cos = unit @ unit.T
    np.fill_diagonal(cos, -np.inf)
    return labels[np.argsort(-cos, axis=1)[:, :k]].mean(axis=1)


@answers.right("neighbour_bias")
def neighbours_by_scikit_learn(vectors: Array, labels: Array, k: int) -> Array:
    from sklearn.neighbors import NearestNeighbors

    model = NearestNeighbors(n_neighbors=k, metric="cosine").fit(vectors)
    return np.array([labels[row].sum() / k for row in model.kneighbors(return_distance=False)])


@answers.right("soft_objective")
def objective_as_written(
    transform: Array, vectors: Array, neutral: Array, basis: Array, weight: float
) -> float:
    m = transform.T @ transform
    damage = vectors @ m @ vectors.T - vectors @ vectors.T
    bias = neutral @ m @ basis.T
    return float((damage**2).sum() + weight * (bias**2).sum())


@answers.right("soft_objective")
def objective_by_the_gram_matrix(
    transform: Array, vectors: Array, neutral: Array, basis: Array, weight: float
) -> float:
    gram = vectors.T @ vectors
    change = (transform.T @ transform - np.eye(len(transform))) @ gram
    leak = np.inner(neutral @ transform.T, basis @ transform.T)
    return float(np.trace(change @ change) + weight * np.linalg.norm(leak, "fro") ** 2)


@answers.right("soft_gradient")
def gradient_by_the_two_rules(
    transform: Array, vectors: Array, neutral: Array, basis: Array, weight: float
) -> Array:
    m = transform.T @ transform
    d = 2 * vectors.T @ (vectors @ m @ vectors.T - vectors @ vectors.T) @ vectors
    d += 2 * weight * neutral.T @ (neutral @ m @ basis.T) @ basis
    return transform @ (d + d.T)


@answers.right("soft_gradient")
def gradient_by_the_gram_matrix(
    transform: Array, vectors: Array, neutral: Array, basis: Array, weight: float
) -> Array:
    gram = np.einsum("ni,nj->ij", vectors, vectors)
    change = transform.T @ transform - np.eye(len(transform))
    tn, tb = transform @ neutral.T, transform @ basis.T
    leak = tn.T @ tb
    bias = tb @ leak.T @ neutral + tn @ leak @ basis
    return 4 * transform @ gram @ change @ gram + 2 * weight * bias
