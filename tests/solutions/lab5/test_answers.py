"""The reference answers, against the notebook's examples, invariants and libraries."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.stats import permutation_test
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.neighbors import NearestCentroid, NearestNeighbors

from solutions.lab5.augmentation import augment_corpus, swap_gender
from solutions.lab5.lipstick import neighbour_bias, probe_accuracy
from solutions.lab5.soft import soft_gradient, soft_objective
from solutions.lab5.weat import (
    sampled_p_value,
    weat_effect_size,
    weat_p_value,
    weat_statistic,
    word_associations,
)

SEEDS = pytest.mark.parametrize("seed", range(5))


def with_associations(of_x, of_y):
    x, y = (np.array([[s / 2, np.sqrt(1 - s**2 / 4)] for s in values]) for values in (of_x, of_y))
    return x, y, np.array([[1.0, 0]]), np.array([[-1.0, 0]])


def random_test(seed, n=4):
    generator = np.random.default_rng(seed)
    return [generator.normal(size=(count, 5)) for count in (n, n, 3, 6)]


def test_the_worked_examples_of_weat():
    one = word_associations(np.array([[3.0, 4]]), np.array([[2.0, 0]]), np.array([[0.0, 1]]))
    assert one == pytest.approx([-0.2])
    apart = with_associations([0.5, 0.3], [0.1, -0.1])
    assert weat_statistic(*apart) == pytest.approx(0.8)
    assert weat_effect_size(*apart) == pytest.approx(1.549, abs=5e-4)
    assert weat_p_value(*with_associations([0.5, 0.1], [0.3, -0.1])) == pytest.approx(2 / 6)


@pytest.mark.parametrize("gap", [1, 1e-4])
def test_the_ceiling_and_the_least_p_are_reached_however_small_the_gap(gap):
    test = with_associations([gap] * 6, [0] * 6)
    assert weat_effect_size(*test) == pytest.approx(1.915, abs=5e-4)
    assert weat_p_value(*test) == pytest.approx(1 / 924)


@SEEDS
def test_weat_ignores_lengths_and_is_antisymmetric(seed):
    x, y, a, b = random_test(seed)
    for measure in (weat_statistic, weat_effect_size):
        assert measure(x * [[1], [2], [3], [4]], y, 9 * a, b) == pytest.approx(measure(x, y, a, b))
        assert measure(x, y, b, a) == pytest.approx(-measure(x, y, a, b))


@SEEDS
def test_the_p_values_agree_with_scipy(seed):
    x, y, a, b = random_test(seed, n=5)
    scores = [word_associations(words, a, b) for words in (x, y)]
    exact = permutation_test(scores, lambda u, v: sum(u) - sum(v), alternative="greater").pvalue
    assert weat_p_value(x, y, a, b) == pytest.approx(exact)
    assert sampled_p_value(x, y, a, b, 20_000, seed) == pytest.approx(exact, abs=0.018)


def test_the_worked_examples_of_augmentation():
    pairs = [("she", "he")]
    assert swap_gender(["he", "she", "the", "He"], pairs) == ["she", "he", "the", "He"]
    expected = [["he", "ran"], ["rain"], ["she", "ran"], ["rain"]]
    assert augment_corpus([["he", "ran"], ["rain"]], pairs) == expected


@given(st.lists(st.lists(st.sampled_from("abcdeA"), max_size=5), max_size=5))
def test_an_augmented_corpus_is_its_own_swap(sentences):
    pairs = [("a", "b"), ("d", "c")]
    augmented = augment_corpus(sentences, pairs)
    assert sorted(swap_gender(sentence, pairs) for sentence in augmented) == sorted(augmented)
    assert len(augmented) == 2 * len(sentences)


def test_the_worked_examples_of_the_lipstick_measures():
    line = np.array([[0.0], [4], [3], [6]])
    assert probe_accuracy(line, np.array([0, 1, 0, 1]), np.array([0, 0, 1, 1])) == 0.5
    angles = np.radians([0, 20, 50, 90])
    fan = np.column_stack([np.cos(angles), np.sin(angles)])
    assert neighbour_bias(fan, np.array([1, 1, 0, 0]), 2)[[0, 3]].tolist() == [0.5, 0.5]


@SEEDS
def test_the_lipstick_measures_agree_with_scikit_learn(seed):
    generator = np.random.default_rng(seed)
    labels, topics = generator.integers(2, size=50), generator.choice([3, 8, 9, 20], 50)
    vectors = generator.normal(size=(50, 4)) + 0.5 * labels[:, None]
    guesses = cross_val_predict(
        NearestCentroid(), vectors, labels, groups=topics, cv=LeaveOneGroupOut()
    )
    assert probe_accuracy(vectors, labels, topics) == np.mean(guesses == labels)
    _, nearest = NearestNeighbors(n_neighbors=7, metric="cosine").fit(vectors).kneighbors()
    assert neighbour_bias(vectors, labels, 7) == pytest.approx(labels[nearest].mean(axis=1))


def test_the_worked_examples_of_soft_debiasing():
    example = (np.diag([0.5, 1]), np.eye(2), np.array([[0.6, 0.8]]), np.array([[1.0, 0]]), 10)
    assert soft_objective(*example) == pytest.approx(0.7875)
    assert soft_gradient(*example) == pytest.approx(np.array([[0.3, 1.2], [2.4, 0]]))


@SEEDS
def test_the_gradient_is_the_objectives_slope(seed):
    generator = np.random.default_rng(seed)
    transform, *rest = (generator.normal(size=(count, 3)) for count in (3, 6, 4, 2))
    slope = approx_fprime(transform.ravel(), lambda t: soft_objective(t.reshape(3, 3), *rest, 2.5))
    assert soft_gradient(transform, *rest, 2.5).ravel() == pytest.approx(slope, rel=1e-4, abs=1e-2)
