"""The reference answers, by the notebook's worked examples, invariants and other libraries."""

from functools import partial

import numpy as np
import pytest
from fairlearn.postprocessing import ThresholdOptimizer
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from sklearn.base import BaseEstimator

from shared import metrics
from shared.mitigation.lottery import ThresholdLottery, roc_points
from solutions.lab4.odds import equalized_odds_point, lottery_chances, upper_hull
from solutions.lab4.penalties import covariance_penalty, opportunity_penalty
from solutions.lab4.preprocessing import repair, reweigh
from solutions.lab4.pruning import feature_parity_mask
from solutions.lab4.thresholds import group_thresholds

quick = settings(max_examples=30, deadline=None, derandomize=True, database=None)
generators = st.integers(0, 2**32).map(np.random.default_rng)
HULL = np.array([[0, 0], [0.1, 0.6], [0.4, 0.9], [1, 1]])


def people(rng, groups=2, size=60):
    """Groups and labels in which every combination occurs."""
    shares = rng.dirichlet(np.full(2 * groups, 2))
    return np.divmod(np.append(np.arange(2 * groups), rng.choice(2 * groups, size, p=shares)), 2)


def test_the_worked_examples_before_and_during_training():
    assert feature_parity_mask(np.array([0.2, -0.5, 0.9, 0.4])).tolist() == [0, 1, 1, 0]
    weights = reweigh(np.array([0, 0, 0, 1]), np.array([1, 1, 0, 0]))
    assert weights == pytest.approx([0.75, 0.75, 1.5, 0.5])
    samples = [np.array([0.0, 1, 2, 3]), np.array([10.0, 20, 30])]
    assert repair(np.array([1.5]), np.array([0]), samples, 1) == pytest.approx([10.75])
    assert repair(np.array([1.5]), np.array([0]), samples, 0.25) == pytest.approx([3.8125])
    theta, rows, group = np.array([1, 2]), np.array([[0, 1], [4, 3], [9, 9]]), np.array([0, 1, 1])
    assert np.hstack(covariance_penalty(theta, rows[:2], group[:2], 3)).tolist() == [6, 6, 3]
    among_repayers = opportunity_penalty(theta, rows, group, np.array([1, 1, 0]), 3)
    assert np.hstack(among_repayers).tolist() == [6, 6, 3]


def test_the_worked_examples_after_training():
    thresholds = partial(group_thresholds, np.array([0.3, 0.5, 0.1, 0.4]), np.zeros(4, int))
    assert (thresholds(0.5), thresholds(0.6)) == (0.4, 0.3)
    curve = np.array([[0, 0], [0.2, 0.6], [0.5, 0.65], [0.6, 0.9], [1, 1]])
    assert np.array_equal(upper_hull(curve), np.delete(curve, 2, axis=0))
    halves = np.array([0.5, 0.5])
    point = equalized_odds_point(HULL, np.array([[0, 0], [0.3, 0.6], [1, 1]]), halves, halves)
    assert point == pytest.approx([0.3, 0.6])
    assert lottery_chances(HULL, point) == pytest.approx([0.28, 0.2, 0.4, 0.12])


@quick
@given(generators, st.integers(1, 5))
def test_reweighing_makes_group_and_label_independent_and_keeps_their_shares(rng, groups):
    group, label = people(rng, groups)
    joint = np.bincount(2 * group + label, reweigh(group, label)).reshape(-1, 2)
    assert joint == pytest.approx(np.outer(np.bincount(group), np.bincount(label)) / len(group))


@quick
@given(generators, st.floats(0, 1))
def test_repair_keeps_the_order_in_a_group_and_in_full_evens_the_groups(rng, level):
    samples = [rng.normal(rng.normal(), rng.uniform(0.5, 3), 40) for _ in range(3)]
    values, group = np.sort(samples).ravel(), np.repeat([0, 1, 2], 40)
    assert (np.diff(repair(values, group, samples, level).reshape(3, 40)) > 0).all()
    assert np.ptp(repair(values, group, samples, 1).reshape(3, 40), axis=0).max() < 1e-12


@quick
@given(generators)
def test_the_penalty_follows_the_mean_logits_and_its_gradient_is_its_slope(rng):
    group, _ = people(rng)
    rows, theta = rng.normal(2, 1, (len(group), 4)), rng.normal(size=4)
    value, gradient = covariance_penalty(theta, rows, group, 7)
    lead = (rows[group == 1].mean(axis=0) - rows[group == 0].mean(axis=0)) @ theta
    assert value == pytest.approx(3.5 * (group.var() * lead) ** 2)
    slope = approx_fprime(theta, lambda at: covariance_penalty(at, rows, group, 7)[0])
    assert gradient == pytest.approx(slope, abs=1e-6)


@quick
@given(generators, st.integers(1, 100))
def test_a_threshold_approves_enough_and_no_higher_one_does(rng, percent):
    scores, group = rng.normal(size=150).round(2), np.repeat([0, 1], [100, 50])
    for a, threshold in enumerate(group_thresholds(scores, group, percent / 100)):
        own = scores[group == a]
        assert np.mean(own > threshold) < percent / 100 <= np.mean(own >= threshold)


class ScoreColumn(BaseEstimator):
    def fit(self, rows, label):
        self.fitted_ = True
        return self

    def predict(self, rows):
        return np.asarray(rows)[:, 0]


@quick
@given(generators, st.sampled_from([8, 60, 400]), st.sampled_from([0, 1, 6]))
def test_the_rule_closes_both_gaps_and_errs_no_more_than_fairlearns(rng, size, decimals):
    group, label = people(rng, size=size)
    scores = (rng.uniform(-0.5, 3, 2)[group] * label + rng.normal(size=len(group))).round(decimals)
    owns = [group == 0, group == 1]
    hulls = [upper_hull(roc_points(scores[own], label[own])) for own in owns]
    base_rates = np.array([label[own].mean() for own in owns])
    point = equalized_odds_point(*hulls, np.mean(owns, axis=1), base_rates)
    ours = np.empty(len(group))
    for own, hull in zip(owns, hulls, strict=True):
        chances = lottery_chances(hull, point)
        lottery = ThresholdLottery.from_roc_points(scores[own], label[own], hull, chances)
        ours[own] = lottery.probability(scores[own])
    rates = metrics.expected_rates(label, ours, group, rates=["fpr", "tpr"])
    assert rates[["fpr", "tpr"]].to_numpy() == pytest.approx(np.array([point, point]), abs=1e-9)

    optimizer = ThresholdOptimizer(
        estimator=ScoreColumn(), constraints="equalized_odds", predict_method="predict"
    ).fit(scores[:, None], label, sensitive_features=group)
    # Only this private method gives the chances; predict() tosses the coins.
    theirs = optimizer._pmf_predict(scores[:, None], sensitive_features=group)[:, 1]
    assert np.abs(ours - label).mean() <= np.abs(theirs - label).mean() + 1e-9
