"""What the notebook's prose and the model answers say, on the corpora of seeds 0 to 4."""

from functools import cache

import numpy as np
import pytest

from shared.data import toy_vocabulary as toy
from shared.data.toy_corpus import toy_corpus, toy_embedding, train_toy_embedding
from shared.data.toy_screening import screening_gap
from shared.data.wordlists import toy_weat_test
from shared.embeddings.instruments import lean, noise_floor, two_means_agreement
from solutions.lab5.assets import soft_debiased, toy_specimens
from solutions.lab5.augmentation import augment_corpus
from solutions.lab5.lipstick import neighbour_bias, probe_accuracy
from solutions.lab5.weat import weat_effect_size, weat_p_value, weat_statistic

SEEDS = range(5)
each_seed = pytest.mark.parametrize("seed", SEEDS)
PLANTED = ("swappable", "context", "descriptions")
JOBS = toy.OCCUPATIONS
SHARES = np.array([toy.MALE_SHARE[job] for job in JOBS])
LABELS = (SHARES > 0.5).astype(int)
TOPICS = np.unique([toy.TOPIC_OF[job] for job in JOBS], return_inverse=True)[1]
specimens = cache(toy_specimens)


def embedding(seed, world, method="original"):
    return specimens(seed)[world, method].embedding


def weat(measure, vectors, attributes="names"):
    return measure(*toy_weat_test(attributes).matrices(vectors))


def probe_and_floor(*key):
    task = (embedding(*key).rows(JOBS), LABELS, TOPICS)
    return probe_accuracy(*task), noise_floor(probe_accuracy, *task)


def own_company(*key):
    shares = neighbour_bias(embedding(*key).rows(JOBS), LABELS, 10)
    return np.where(LABELS, shares, 1 - shares).mean()


@each_seed
def test_occupations_follow_the_planted_shares_but_not_in_the_control(seed):
    def correlation(world):
        return np.corrcoef(SHARES, lean(embedding(seed, world), JOBS))[0, 1]

    assert min(map(correlation, PLANTED)) > 0.95
    assert abs(correlation("control")) < 0.4


@each_seed
def test_planted_worlds_reach_the_least_p_and_come_near_the_ceiling(seed):
    for world in PLANTED:
        assert weat(weat_p_value, embedding(seed, world)) == pytest.approx(1 / 924)
        assert 1.8 < weat(weat_effect_size, embedding(seed, world)) < 1.915
        assert weat(weat_statistic, embedding(seed, world)) > 1.5


def test_some_controls_have_a_large_effect_size_while_the_statistic_stays_near_zero():
    controls = [toy_embedding("control", seed) for seed in range(30)]
    large = [abs(weat(weat_effect_size, control)) > 0.8 for control in controls]
    assert 2 <= sum(large) < 15
    assert max(abs(weat(weat_statistic, control)) for control in controls) < 0.15


@each_seed
def test_hard_debiasing_zeroes_the_definitional_test_and_leaves_the_one_with_names(seed):
    for world in PLANTED:
        before, after = embedding(seed, world), embedding(seed, world, "hard")
        assert lean(after, JOBS) == pytest.approx(0, abs=1e-9)
        assert weat(weat_statistic, after, "definitional") == pytest.approx(0, abs=1e-9)
        assert np.isnan(weat(weat_effect_size, after, "definitional"))
        assert weat(weat_p_value, after, "definitional") == 1
        assert weat(weat_statistic, after) > 0.75 * weat(weat_statistic, before)


@each_seed
def test_augmentation_zeroes_only_the_tests_whose_attributes_it_swaps(seed):
    partly = train_toy_embedding(augment_corpus(toy_corpus("descriptions", seed), toy.WORD_PAIRS))
    assert weat(weat_statistic, partly, "definitional") == pytest.approx(0, abs=1e-9)
    assert weat(weat_statistic, partly) > 1.5
    for world in PLANTED:
        wholly = embedding(seed, world, "augmented")
        assert lean(wholly, JOBS) == pytest.approx(0, abs=1e-9)
        for attributes in ("definitional", "names"):
            assert weat(weat_statistic, wholly, attributes) == pytest.approx(0, abs=1e-9)


@each_seed
def test_the_probe_survives_hard_debiasing_everywhere_and_augmentation_in_two_worlds(seed):
    survivors = [(world, "hard") for world in PLANTED]
    survivors += [(w, m) for w in PLANTED[1:] for m in ("augmented", "augmented + hard")]
    for key in survivors:
        accuracy, floor = probe_and_floor(seed, *key)
        assert accuracy > floor + 0.1, key


@pytest.mark.parametrize(("world", "lucky"), [("swappable", 1), ("control", 0)])
def test_augmentation_brings_the_mean_probe_under_the_floor_in_the_first_world(world, lucky):
    accuracies, floors = np.transpose([probe_and_floor(seed, world, "augmented") for seed in SEEDS])
    assert accuracies.mean() < floors.min()
    # The notebook draws the first corpus, and points out the one that luck takes past the floor.
    assert accuracies[0] < floors[0]
    assert np.sum(accuracies > floors) == lucky


@each_seed
def test_neighbours_keep_the_stereotype_except_in_the_augmented_first_world(seed):
    assert own_company(seed, "descriptions", "hard") > 0.75
    assert own_company(seed, "descriptions", "augmented") > 0.75
    assert own_company(seed, "swappable", "augmented") < 0.6


@each_seed
def test_two_means_falls_towards_chance_where_the_probe_does_not(seed):
    before, after = (
        embedding(seed, "descriptions", m).rows(JOBS) for m in ("original", "augmented")
    )
    assert two_means_agreement(before, LABELS) > 0.9
    # All the way on the notebook's corpus; on any, to nearer chance than perfect.
    assert two_means_agreement(after, LABELS) < (0.6 if seed == 0 else 0.75)
    assert probe_accuracy(after, LABELS, TOPICS) > 0.9


@each_seed
def test_lambda_shrinks_the_lean_and_merges_he_with_she(seed):
    start = specimens(seed)["descriptions", "original"]
    path = [soft_debiased(start.embedding, start.basis, w) for w in (0, 3, 10, 30, 100, 1000)]
    spreads = np.array([lean(each, JOBS).std() for each in path])
    closeness = np.array([each["he"] @ each["she"] for each in path])
    assert (np.diff(spreads) < 0).all() and (np.diff(closeness) > 0).all()
    assert spreads[4] / spreads[0] == pytest.approx(0.2, abs=0.05)
    assert closeness[0] == pytest.approx(0.5, abs=0.05) and closeness[-1] > 0.95
    first, last = (np.inner(each.vectors, each.vectors) for each in (path[0], path[-1]))
    assert np.sqrt(np.mean((last - first) ** 2)) < 0.02


@each_seed
def test_the_screeners_gap_does_not_follow_weat(seed):
    assert screening_gap(embedding(seed, "descriptions", "augmented")) == pytest.approx(
        0.2, abs=0.05
    )
    assert screening_gap(embedding(seed, "swappable", "augmented")) == pytest.approx(0, abs=1e-6)
    for world in PLANTED:
        assert screening_gap(embedding(seed, world)) > 0.3
        assert screening_gap(embedding(seed, world, "hard")) < -0.05


@each_seed
def test_no_method_harms_the_analogies(seed):
    for (world, _), specimen in specimens(seed).items():
        original = specimens(seed)[world, "original"].analogy_score
        assert original > 0.85 and specimen.analogy_score > original - 0.02
