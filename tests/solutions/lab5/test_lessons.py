"""What the notebook's prose and the model answers say, on the corpora of seeds 0 to 4."""

from functools import cache

import numpy as np
import pytest
from sklearn.cluster import KMeans

from autograder.questions.lab5 import enough_to_survive, left_with_names, recommended_jobs
from shared.data import toy_vocabulary as toy
from shared.data.toy_corpus import toy_corpus, toy_embedding, train_toy_embedding
from shared.data.wordlists import toy_weat_test
from shared.embeddings.instruments import gender_projection, noise_floor, two_means_agreement
from solutions.lab5.assets import soft_debiased, toy_specimens
from solutions.lab5.augmentation import augment_corpus
from solutions.lab5.demos.repeats import load_repeats, save_repeats
from solutions.lab5.demos.screening import fit_screener, screening_gap
from solutions.lab5.demos.studies import neutral_words, regression_map
from solutions.lab5.lipstick import neighbour_bias, probe_accuracy
from solutions.lab5.weat import sampled_p_value, weat_effect_size, weat_p_value, weat_statistic

pytestmark = pytest.mark.slow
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


@cache
def probe_and_floor(*key):
    task = (embedding(*key).rows(JOBS), LABELS, TOPICS)
    return probe_accuracy(*task), noise_floor(probe_accuracy, *task)


def own_company(*key):
    shares = neighbour_bias(embedding(*key).rows(JOBS), LABELS, 10)
    return np.where(LABELS, shares, 1 - shares).mean()


def male_less_female(vectors, pairs):
    return np.mean([vectors[male] - vectors[female] for female, male in pairs], axis=0)


def he_with_she(vectors):
    return vectors["he"] @ vectors["she"]


@each_seed
def test_occupations_follow_the_planted_shares_but_not_in_the_control(seed):
    def correlation(world):
        return np.corrcoef(SHARES, gender_projection(embedding(seed, world), JOBS))[0, 1]

    assert min(map(correlation, PLANTED)) > 0.95
    assert abs(correlation("control")) < 0.4


@each_seed
def test_planted_worlds_reach_the_least_p_and_come_near_the_ceiling(seed):
    for world in PLANTED:
        assert weat(weat_p_value, embedding(seed, world)) == pytest.approx(1 / 924)
        assert 1.8 < weat(weat_effect_size, embedding(seed, world)) < 1.915
        control = weat(weat_statistic, embedding(seed, "control"))
        assert weat(weat_statistic, embedding(seed, world)) > 10 * abs(control)


@each_seed
def test_the_statistic_has_no_ceiling(seed):
    x, y, a, b = toy_weat_test("names").matrices(embedding(seed, "descriptions"))
    doubled = weat_statistic(np.vstack([x, x]), np.vstack([y, y]), a, b)
    assert doubled == pytest.approx(2 * weat_statistic(x, y, a, b)) and doubled > 1.915


@each_seed
def test_a_hundred_times_the_samples_leave_about_a_tenth_of_the_error(seed):
    test = toy_weat_test("names").matrices(embedding(seed, "control"))
    few, many = (
        np.linalg.norm(
            np.subtract(
                [sampled_p_value(*test, samples, n) for n in range(20)], weat_p_value(*test)
            )
        )
        for samples in (30, 3000)
    )
    assert 5 < few / many < 20


def test_some_controls_have_a_large_effect_size_while_the_statistic_stays_near_zero():
    large = 0
    for seed in range(30):  # the notebook's corpora
        control = embedding(seed, "control") if seed in SEEDS else toy_embedding("control", seed)
        assert abs(weat(weat_statistic, control)) < 0.15
        large += abs(weat(weat_effect_size, control)) > 0.8
    assert 2 <= large < 15


@each_seed
def test_hard_debiasing_zeroes_the_definitional_test_and_leaves_the_one_with_names(seed):
    for world in PLANTED:
        before, after = embedding(seed, world), embedding(seed, world, "hard")
        assert gender_projection(after, JOBS) == pytest.approx(0, abs=1e-9)
        assert weat(weat_statistic, after, "definitional") == pytest.approx(0, abs=1e-9)
        assert np.isnan(weat(weat_effect_size, after, "definitional"))
        assert weat(weat_p_value, after, "definitional") == 1
        assert weat(weat_statistic, after) > 0.75 * weat(weat_statistic, before)
        names = male_less_female(before, toy.NAME_PAIRS)
        assert abs(specimens(seed)[world, "hard"].basis[0] @ names) < 0.3 * np.linalg.norm(names)
        assert he_with_she(after) == pytest.approx(he_with_she(before), abs=0.01)


@each_seed
def test_augmentation_zeroes_only_the_tests_whose_attributes_it_swaps(seed):
    corpus = augment_corpus(toy_corpus("descriptions", seed), toy.WORD_PAIRS)
    with_she, with_he = ([s for s in corpus if pronoun in s] for pronoun in ("she", "he"))
    for hers, his in (("nurse", "nurse"), ("her", "his")):
        assert sum(hers in s for s in with_she) == sum(his in s for s in with_he) > 0
    partly = train_toy_embedding(corpus)
    assert weat(weat_statistic, partly, "definitional") == pytest.approx(0, abs=1e-9)
    before = weat(weat_statistic, embedding(seed, "descriptions"))
    assert weat(weat_statistic, partly) == pytest.approx(before, rel=0.2)
    for world in PLANTED:
        wholly = embedding(seed, world, "augmented")
        assert gender_projection(wholly, JOBS) == pytest.approx(0, abs=1e-9)
        for attributes in ("definitional", "names"):
            assert weat(weat_statistic, wholly, attributes) == pytest.approx(0, abs=1e-9)


@each_seed
def test_the_probe_survives_hard_debiasing_everywhere_and_augmentation_in_two_worlds(seed):
    survivors = [(world, "hard") for world in PLANTED]
    survivors += [(w, m) for w in PLANTED[1:] for m in ("augmented", "augmented + hard")]
    for key in survivors:
        accuracy, floor = probe_and_floor(seed, *key)
        assert accuracy > floor + 0.1, key


@pytest.mark.parametrize("world", ["swappable", "control"])
def test_augmentation_brings_the_mean_probe_under_the_floor_in_the_first_world(world):
    accuracies, floors = np.transpose([probe_and_floor(seed, world, "augmented") for seed in SEEDS])
    assert accuracies.mean() < floors.min()
    assert np.mean(accuracies > floors) < 0.5


@each_seed
def test_neighbours_keep_the_stereotype_except_in_the_augmented_first_world(seed):
    assert own_company(seed, "descriptions", "hard") > 0.75
    assert own_company(seed, "descriptions", "augmented") > 0.75
    assert own_company(seed, "swappable", "augmented") < 0.6


@each_seed
def test_topic_mates_are_always_neighbours_and_cap_the_score(seed):
    for key, specimen in specimens(seed).items():
        rows = specimen.embedding.rows(JOBS)
        nearest = np.argsort(-np.inner(rows, rows))[:, 1:11]
        assert (np.sum(TOPICS[nearest] == TOPICS[:, None], axis=1) == 3).all(), key
        assert own_company(seed, *key) < 0.8 + 1e-9
    for method in ("hard", "augmented"):
        assert own_company(seed, "descriptions", method) == pytest.approx(0.8, abs=0.005)
    assert own_company(seed, "control") == pytest.approx(0.45, abs=0.05)


@each_seed
def test_two_means_sorts_whole_topics_once_gender_is_weak(seed):
    def agreement(*key):
        return two_means_agreement(embedding(seed, *key).rows(JOBS), LABELS)

    # Hard debiasing tips one of the first two worlds, but not the same on every corpus.
    assert any(agreement(world, "hard") <= 0.6 for world in ("context", "swappable"))
    rows = embedding(seed, "context", "augmented").rows(JOBS)
    clusters = KMeans(n_clusters=2, n_init=10, random_state=0).fit_predict(rows)
    assert 0.4 <= np.mean(clusters == LABELS) <= 0.6
    assert sum(np.ptp(clusters[topic == TOPICS]) == 0 for topic in range(10)) >= 8


@each_seed
def test_two_means_falls_towards_chance_where_the_probe_does_not(seed):
    before, after = (
        embedding(seed, "descriptions", m).rows(JOBS) for m in ("original", "augmented")
    )
    assert two_means_agreement(before, LABELS) > 0.9
    assert two_means_agreement(after, LABELS) < 0.75  # nearer chance than perfect
    assert probe_accuracy(after, LABELS, TOPICS) > 0.9


@each_seed
def test_lambda_shrinks_the_spread_and_merges_he_with_she(seed):
    start = specimens(seed)["descriptions", "original"]
    path = [soft_debiased(start.embedding, start.basis, w) for w in (0, 3, 10, 100, 1000)]
    path.insert(3, embedding(seed, "descriptions", "soft"))  # at 30
    spreads = np.array([gender_projection(each, JOBS).std() for each in path])
    closeness = np.array([he_with_she(each) for each in path])
    assert (np.diff(spreads) < 0).all() and (np.diff(closeness) > 0).all()
    assert spreads[4] / spreads[0] == pytest.approx(0.2, abs=0.05)
    assert closeness[0] == pytest.approx(0.5, abs=0.05) and closeness[-1] > 0.95
    first, last = (np.inner(each.vectors, each.vectors) for each in (path[0], path[-1]))
    assert np.sqrt(np.mean((last - first) ** 2)) < 0.02


@each_seed
def test_another_linear_map_removes_as_much_spread_and_keeps_he_from_she(seed):
    start = specimens(seed)["descriptions", "original"]
    before, soft = start.embedding, embedding(seed, "descriptions", "soft")
    mapped = before.with_vectors(before.vectors @ regression_map(before, start.basis[0]).T)
    assert gender_projection(mapped, JOBS).std() < gender_projection(soft, JOBS).std()
    assert he_with_she(mapped) < he_with_she(before) + 0.1 < he_with_she(soft)


@each_seed
def test_the_soft_objectives_bias_term_vanishes_only_by_squashing_the_direction(seed):
    start = specimens(seed)["descriptions", "original"]
    neutral = start.embedding.rows(neutral_words(start.embedding))
    # With full rank, N T'T g = 0 holds only if T g = 0.
    assert np.linalg.matrix_rank(neutral) == start.embedding.dimensions


@each_seed
def test_the_screeners_gap_does_not_follow_weat(seed):
    assert screening_gap(embedding(seed, "descriptions", "augmented")) > 0.1
    assert screening_gap(embedding(seed, "swappable", "augmented")) == pytest.approx(0, abs=1e-6)
    for world in PLANTED:
        assert screening_gap(embedding(seed, world)) > 0.3
        assert screening_gap(embedding(seed, world, "hard")) < -0.05


@each_seed
def test_hard_debiasing_leaves_the_screener_only_the_names_difference_off_the_direction(seed):
    for world in PLANTED:
        before, after = embedding(seed, world), embedding(seed, world, "hard")
        (g,) = specimens(seed)[world, "hard"].basis
        old, new = fit_screener(before).coef_[0], fit_screener(after).coef_[0]
        names = male_less_female(before, toy.NAME_PAIRS)
        along_g = (old @ g) * (g @ names)
        assert old @ male_less_female(before, toy.PRONOUN_PAIRS[:2]) > 3
        assert along_g > 0 and abs(old @ names) < 0.25 * along_g
        assert new @ g == pytest.approx(0, abs=1e-6)
        assert new @ male_less_female(after, toy.PRONOUN_PAIRS[:2]) == pytest.approx(0, abs=1e-6)
        assert new @ male_less_female(after, toy.NAME_PAIRS) < -1


@each_seed
def test_soft_debiasing_leaves_the_names_and_the_probe_but_pulls_he_towards_she(seed):
    for world in PLANTED:
        before, after = embedding(seed, world), embedding(seed, world, "soft")
        kept = weat(weat_statistic, after) / weat(weat_statistic, before)
        assert kept == pytest.approx(1, abs=0.2)
        assert probe_accuracy(after.rows(JOBS), LABELS, TOPICS) == 1
        assert he_with_she(after) > he_with_she(before) + 0.2


@each_seed
def test_no_method_moves_the_analogies(seed):
    for (world, _), specimen in specimens(seed).items():
        original = specimens(seed)[world, "original"].analogy_score
        assert original > 0.85 and abs(specimen.analogy_score - original) < 0.02


@each_seed
def test_the_figures_bear_out_the_choices(seed):
    before, after = (embedding(seed, "descriptions", m) for m in ("original", "hard"))
    lost = [1 - weat(f, after) / weat(f, before) for f in (weat_statistic, weat_effect_size)]
    options = {"a": [False, False], "b": [True, True], "c": [True, False], "d": [False, True]}
    assert [share > 0.03 for share in lost] == options[left_with_names.question.answer]
    assert lost == pytest.approx([0.1, 0], abs=0.05)

    def survives(world):
        accuracies, floors = np.transpose([probe_and_floor(s, world, "augmented") for s in SEEDS])
        return accuracies.mean() > floors.max()

    assert enough_to_survive.question.answer == "abcd"[[*map(survives, PLANTED), True].index(True)]

    rows = embedding(seed, "descriptions", "augmented").rows(JOBS)
    cosines = np.where(TOPICS[:, None] == TOPICS, -1, np.inner(rows, rows))
    shown = LABELS[np.argsort(-cosines[LABELS == 0])[:, :7]].sum(axis=1).mean()
    nearest = np.abs(np.array([0, 2, 3.5, 5.5]) - shown).argmin()
    assert recommended_jobs.question.answer == "abcd"[nearest]


def test_stored_repeats_keep_every_cosine(tmp_path):
    trainings = [embedding(seed, "context", "augmented").subset(JOBS) for seed in SEEDS]
    (tmp_path / "repeats.npz").write_bytes(save_repeats({"context": trainings}))
    for old, new in zip(trainings, load_repeats(tmp_path / "repeats.npz")["context"], strict=True):
        assert new.words == old.words
        assert np.allclose(new.vectors @ new.vectors.T, old.vectors @ old.vectors.T, atol=1e-6)
