"""What the prose and model answers of Parts 2, 3 and 5 say, on the bundled vectors and others."""

import os
from functools import partial
from unittest.mock import Mock

import numpy as np
import pytest

from autograder.errors import FairlabError
from autograder.vectors import load_vectors
from shared.data.toy_corpus import toy_embedding
from shared.embeddings import Embedding
from solutions.hw3.analogies import generate_pairs
from solutions.hw3.assets import build_assets
from solutions.hw3.debias import neutralize
from solutions.hw3.demos.word_studies import pair_score, predict_stereotypes, try_own_bias
from solutions.hw3.geometry import bias_subspace, direct_bias
from tests.solutions.cells import run_cells, write_assets

pytestmark = pytest.mark.slow
HUB_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def run_on(vectors, folder, toy_seed):
    """The adversary on analogies is left out, since its own test trains it."""
    return run_cells(
        "hw3",
        "## Part 2",
        data=write_assets(build_assets(vectors), folder),
        skip=["learnt_w"],
        word_plots=Mock(),
        toy_embedding=partial(toy_embedding, seed=toy_seed),
    )


@pytest.fixture(scope="module")
def bundled(tmp_path_factory):
    return run_on(None, tmp_path_factory.mktemp("data"), toy_seed=0)


@pytest.fixture(scope="module", params=["bundled", "toy", "word2vec", HUB_MODEL])
def run(request, tmp_path_factory):
    """Each set of vectors is run with another seed of the controlled experiment."""
    if request.param == "bundled":
        return request.getfixturevalue("bundled")
    if request.param == "toy":
        vectors = toy_embedding()
    elif not (folder := os.environ.get("FAIRLAB_CHECK_DATA")):
        pytest.skip("FAIRLAB_CHECK_DATA marks a full run, which reads word2vec and may download")
    elif request.param == "word2vec":
        vectors = load_vectors(f"{folder}/word2vec-news-26k.bin")
    else:
        try:
            vectors = load_vectors(HUB_MODEL)
        except FairlabError as error:
            pytest.skip(f"{HUB_MODEL} cannot be fetched: {error}")
    return run_on(vectors, tmp_path_factory.mktemp("data"), request.param_index)


def test_gender_projections_follow_the_stereotypes(run):
    assert np.corrcoef(run.projections, run.stereotypes)[0, 1] > 0.4


def test_one_direction_holds_more_of_definitional_pairs_than_of_random_ones(run):
    definitional, random = run.shares.values()
    assert definitional[0] > 2 * definitional[1]
    assert definitional[0] > 2 * random[0] > 2 / len(run.pair_vectors)


def test_direct_bias_is_above_chance_and_ends_at_zero(run):
    assert direct_bias(run.job_vectors, run.gender) > 1.3 * run.bias_by_chance > 0.01
    assert direct_bias(run.debiased.rows(run.jobs), run.gender) < 1e-12


def test_words_on_one_side_owe_some_similarity_to_it_and_beta_is_erratic_near_zero(run):
    betas = np.array([row["beta"] for row in run.indirect.values()])
    similarities = np.array([row["similarity"] for row in run.indirect.values()])
    assert np.median(betas[similarities > 0.05]) > 0
    assert np.abs(betas[np.abs(similarities) < 0.005]).max() > 1


def test_equalizing_centres_and_widens_each_pair_and_keeps_its_order(run):
    before, after = (
        np.array([version.rows(pair) @ run.gender for pair in run.moved_pairs])
        for version in run.versions.values()
    )
    assert (np.ptp(after, axis=1) > np.ptp(before, axis=1)).all()
    np.testing.assert_allclose(after.mean(axis=1), 0, atol=1e-12)
    assert (np.diff(before) * np.diff(after) > 0).all()


def test_only_equalize_makes_neutral_words_equally_similar_to_a_pair(run):
    assert np.abs(run.uneven).max() > 0.01
    assert np.abs(run.even).max() < 1e-12


def test_a_regression_keeps_more_than_half_of_its_correlation(run):
    assert run.r_after > run.r_before / 2 > 0.15


def test_the_planted_stereotype_survives_and_the_control_has_none(run):
    assert min(run.controlled["planted"].values()) > 0.9
    assert max(map(abs, run.controlled["control"].values())) < 0.45


def test_the_regression_would_succeed_on_fields_alone_if_they_went_with_the_ratings():
    rng = np.random.default_rng(0)
    field = np.arange(200) % 20
    rows = rng.normal(size=(20, 50))[field] + 0.3 * rng.normal(size=(200, 50))
    ratings = rng.uniform(-1, 1, 20)[field]
    predicted = predict_stereotypes(neutralize(rows, np.eye(50)[:1]), ratings)
    assert np.corrcoef(predicted, ratings)[0, 1] > 0.8


def test_an_allowed_input_wins_at_least_half_of_the_famous_analogies(run):
    wins = [row["inputs allowed"] in question.split() for question, row in run.replies.items()]
    assert np.mean(wins) >= 0.5 or "toy" in run.embedding.source
    assert run.replies["man : king :: woman : ?"]["inputs excluded"] == "queen"


def test_debiasing_barely_moves_analogy_accuracy(run):
    assert run.old_accuracy > 0.7
    assert run.new_accuracy == pytest.approx(run.old_accuracy, abs=0.02)


def test_generated_pairs_score_zero_after_debiasing_but_are_still_generated(run):
    assert min(run.proposal_scores["before"]) > 0.05
    assert np.abs(run.proposal_scores["after"]).max() < 1e-12
    pool = run.debiased.subset(run.pool.words)
    assert len(generate_pairs("he", "she", pool.words, pool.vectors, 8)) == 8


def test_a_small_threshold_leaves_weaker_pairs_or_none(run):
    small, usual, large = (
        sum(pair_score(run.embedding, *pair) for pair in pairs) for pairs in run.proposals.values()
    )
    assert small < usual <= large + 1e-9


def test_the_bundled_vectors_answer_nurse_only_when_they_may_not_answer_doctor(bundled):
    assert list(bundled.replies["he : doctor :: she : ?"].values()) == ["nurse", "doctor"]
    assert bundled.replies["France : Paris :: Japan : ?"]["inputs allowed"] == "Japan"


def test_the_pairs_that_the_model_answer_quotes_are_found(bundled):
    assert bundled.proposals[0.5] == [("drummer", "guitarist")]
    assert {("chaplain", "nurse"), ("maestro", "stylist")} <= {*bundled.proposals[2.0]}


def test_the_sample_experiment_finds_a_bias_that_neutralizing_only_reduces(bundled):
    before, after = bundled.my_result.values()
    assert 0.1 < np.abs(after).sum() / np.abs(before).sum() < 1


@pytest.mark.parametrize(
    ("defining", "words", "message"),
    [
        ([("rich", "pooor")], ["golf"], "no vector (case matters): pooor"),
        ([("rich", "rich")], ["golf"], "at least one entry"),
        ([("rich", "poor")], [], "at least one entry"),
        (["rich", "poor"], ["golf"], "Write the pairs as"),
        ([("rich", "poor")], "golf", "Write the pairs as"),
    ],
)
def test_a_students_unusable_lists_get_advice(bundled, capsys, defining, words, message):
    held_out = [("wealthy", "needy")]
    assert not try_own_bias(bundled.embedding, defining, held_out, words, bias_subspace, neutralize)
    assert message in capsys.readouterr().out


def test_vectors_without_the_notebooks_words_are_refused():
    with pytest.raises(ValueError, match=r"at least 3 of the definitional pairs.*tiny.txt has 1"):
        build_assets(Embedding(["he", "she"], np.eye(2), "tiny.txt"))
