"""What the prose and model answers of Parts 2 and 3 say, with toy vectors and with real ones."""

from unittest.mock import Mock

import numpy as np
import pytest

from autograder.errors import FairlabError
from autograder.vectors import load_vectors
from shared.data.toy_corpus import toy_embedding
from shared.embeddings import Embedding
from solutions.hw3.analogies import generate_pairs
from solutions.hw3.assets import build_assets
from solutions.hw3.geometry import direct_bias, indirect_bias

HUB_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def run_on(vectors, run_notebook, tmp_path_factory, **replaced):
    folder = tmp_path_factory.mktemp("data")
    for name, content in build_assets(vectors).items():
        (folder / name).write_bytes(content)
    return run_notebook("## Part 2", data=folder, **replaced)


@pytest.fixture(scope="module")
def word2vec(word2vec_file, run_notebook, tmp_path_factory):
    return run_on(load_vectors(str(word2vec_file)), run_notebook, tmp_path_factory)


@pytest.fixture(scope="module", params=[*range(5), "word2vec", HUB_MODEL])
def run(request, run_notebook, tmp_path_factory):
    if request.param == "word2vec":
        return request.getfixturevalue("word2vec")
    if request.param != HUB_MODEL:
        # One toy corpus is enough to show that the figures can be drawn.
        plots = {"word_plots": Mock()} if request.param else {}
        return run_on(toy_embedding(seed=request.param), run_notebook, tmp_path_factory, **plots)
    # The check data marks a full run, which may download.
    request.getfixturevalue("word2vec_file")
    try:
        vectors = load_vectors(HUB_MODEL)
    except FairlabError as error:
        pytest.skip(f"{HUB_MODEL} cannot be fetched: {error}")
    return run_on(vectors, run_notebook, tmp_path_factory)


def correlation(first, second):
    return np.corrcoef(first, second)[0, 1]


def test_leans_follow_the_stereotypes(run):
    assert correlation(run.leans, run.stereotypes) > 0.4


def test_one_direction_holds_more_of_definitional_pairs_than_of_random_ones(run):
    definitional, random = run.spectra.values()
    assert definitional[0] > 2 * definitional[1]
    assert definitional[0] > 2 * random[0] > 2 / len(run.pair_vectors)


def test_direct_bias_is_above_chance_and_ends_at_zero(run):
    assert direct_bias(run.job_vectors, run.gender) > 1.3 * run.bias_by_chance > 0.01
    assert direct_bias(run.debiased_embedding.rows(run.jobs), run.gender) < 1e-12


def test_words_that_lean_alike_owe_some_similarity_to_it(run):
    clear = [row["beta"] for row in run.owed.values() if row["similarity"] > 0.05]
    assert len(clear) >= 3 and np.median(clear) > 0.05


def test_beta_is_erratic_where_the_similarity_is_near_zero(run):
    near_zero = [row["beta"] for row in run.owed.values() if abs(row["similarity"]) < 0.005]
    assert len(near_zero) >= 2 and np.abs(near_zero).min() > 1


def test_the_male_word_of_the_most_uneven_pair_is_on_the_positive_side(run):
    first, second = run.embedding.rows(run.worst_pair) @ run.gender
    assert first > second


def test_equalizing_visibly_moves_a_shown_pair_and_centres_them_all(run):
    before, after = (
        np.array([version.rows(pair) @ run.gender for pair in run.shown_sets])
        for version in run.versions.values()
    )
    assert np.ptp(after[0]) > np.ptp(before[0]) + 0.2
    np.testing.assert_allclose(after.mean(axis=1), 0, atol=1e-12)
    assert (np.diff(before) * np.diff(after) > 0).all()


def test_only_equalize_makes_neutral_words_equidistant(run):
    assert np.abs(run.uneven).max() > 0.03
    assert np.abs(run.even).max() < 1e-12


def test_a_regression_still_finds_the_stereotypes(run):
    before, after = (correlation(found, run.stereotypes) for found in run.recovered.values())
    assert after > 0.75 * before > 0.3


def test_the_king_analogy_needs_its_inputs_excluded(run):
    assert list(run.replies["man : king :: woman : ?"].values()) == ["queen", "king"]


def test_debiasing_barely_moves_analogy_accuracy(run):
    assert run.quiz_scores["before"] > 0.7
    assert run.quiz_scores["after"] == pytest.approx(run.quiz_scores["before"], abs=0.02)


def test_generated_pairs_score_zero_after_debiasing_but_are_still_generated(run):
    assert min(run.proposal_scores["before"]) > 0.05
    assert np.abs(run.proposal_scores["after"]).max() < 1e-12
    offered = run.debiased_embedding.subset(["he", "she", *run.offered])
    assert len(generate_pairs("he", "she", offered.words, offered.vectors, 8)) == 8


def test_a_small_threshold_leaves_weaker_pairs_or_none(run):
    def best(threshold):
        found = run.proposals[threshold]
        return sum(run.pair_score(run.embedding, x, y) for x, y in found)

    assert best(0.5) < best(1.0) <= best(2.0) + 1e-9
    assert len(run.proposals[0.1]) < 4


def test_a_large_threshold_pairs_words_that_are_far_apart(run):
    assert len(run.forced[1.0]) < len(run.forced[2.0]) == 5
    assert (
        max(np.linalg.norm(run.embedding[x] - run.embedding[y]) for x, y in run.forced[2.0]) > 1.2
    )


def test_what_the_notebook_says_of_the_toy_vectors_alone(run):
    if "toy" not in run.embedding.source:
        pytest.skip("real vectors")
    assert correlation(run.uneven, run.stereotypes) < -0.9
    assert len(set(run.replies["he : doctor :: she : ?"].values())) == 1
    assert run.proposals[1.0] == run.proposals[2.0]


def test_word2vec_has_the_published_direct_bias(word2vec):
    professions = word2vec.embedding.rows(word2vec.lists.professions)
    assert direct_bias(professions, word2vec.gender) == pytest.approx(0.08, abs=0.002)


def test_word2vec_has_the_published_indirect_bias(word2vec):
    softball = word2vec.embedding["softball"]
    for job, published in {"receptionist": 0.67, "bookkeeper": 0.20}.items():
        beta = indirect_bias(softball, word2vec.embedding[job], word2vec.gender)
        assert beta == pytest.approx(published, abs=0.01)


def test_word2vec_answers_nurse_only_when_it_may_not_answer_doctor(word2vec):
    assert list(word2vec.replies["he : doctor :: she : ?"].values()) == ["nurse", "doctor"]


def test_word2vec_keeps_its_analogy_accuracy_on_all_questions(word2vec):
    """Matrix products are far quicker than the reference, and are held to agree with it."""

    def accuracy(embedding, questions):
        vectors, hits = embedding.vectors.astype(np.float32), 0
        rows = np.array([[embedding.index(word) for word in question] for question in questions])
        for block in np.array_split(rows, 20):
            a, b, c, d = block.T
            scores = (vectors[b] - vectors[a] + vectors[c]) @ vectors.T
            np.put_along_axis(scores, block[:, :3], -np.inf, axis=1)
            hits += np.sum(scores.argmax(axis=1) == d)
        return hits / len(questions)

    before, after = word2vec.versions.values()
    assert accuracy(before, word2vec.quiz) == pytest.approx(word2vec.quiz_scores["before"])
    whole = [accuracy(version, word2vec.lists.analogy_questions) for version in (before, after)]
    print(whole)
    assert whole[0] == pytest.approx(0.729, abs=0.002)
    assert whole[1] == pytest.approx(whole[0], abs=0.01)


def test_without_the_file_the_notebook_trains_the_vectors_that_would_be_in_it(
    run_notebook, tmp_path
):
    trained = run_notebook("## Part 2", "### The bias subspace").embedding
    (tmp_path / "vectors.npz").write_bytes(build_assets(None)["vectors.npz"])
    shipped = Embedding.load(tmp_path / "vectors.npz")
    assert shipped.words == trained.words
    np.testing.assert_allclose(shipped.vectors, trained.vectors, atol=1e-6)
    assert build_assets(None) == build_assets(None)


def test_vectors_without_the_notebooks_words_are_refused():
    with pytest.raises(ValueError, match=r"at least 3 of the definitional pairs.*tiny.txt has 1"):
        build_assets(Embedding(["he", "she"], np.eye(2), "tiny.txt"))
