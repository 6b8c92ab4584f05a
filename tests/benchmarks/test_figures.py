"""The word2vec figures of docs/published-figures.md that Lab 5's answers give."""

import os
from pathlib import Path

import pytest

from autograder.vectors.load import load_whole_file
from benchmarks.figures import Figure, lipstick_figures, names_figure
from solutions.lab5.assets import gender_subspace, hard_debiased


@pytest.fixture(scope="module")
def folder():
    if not (name := os.environ.get("FAIRLAB_CHECK_DATA")):
        pytest.skip("FAIRLAB_CHECK_DATA does not name the folder with the word2vec files")
    return Path(name)


@pytest.fixture(scope="module")
def word2vec(folder):
    return load_whole_file(folder / "word2vec-news-26k.bin")


def test_weat_with_names_is_reproduced_and_survives(folder, word2vec):
    with_names = load_whole_file(folder / "word2vec-weat-words.txt")
    figure = names_figure(with_names, gender_subspace(word2vec))
    assert figure.reached == pytest.approx((1.89, 1.80), abs=0.05)


def test_clusters_and_the_svm_survive_hard_debiasing(word2vec):
    clusters, svm = lipstick_figures(word2vec, hard_debiased(word2vec, gender_subspace(word2vec)))
    assert clusters.reached == pytest.approx((0.999, 0.90), abs=0.02)
    assert svm.reached == pytest.approx((0.999, 0.954), abs=0.02)


def test_a_figure_far_from_the_published_one_is_marked():
    assert (
        str(Figure("a", (0.5, 0.7), (0.5, 0.6))) == "| a | 0.500, 0.700 | 0.500, 0.600 (missed) |"
    )
    assert "missed" not in str(Figure("a", (0.5,), (0.52,)))
