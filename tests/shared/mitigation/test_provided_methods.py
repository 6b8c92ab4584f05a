import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.linear_model import LogisticRegression

from shared import metrics
from shared.data.credit import CreditWorld
from shared.mitigation.calibration import fit_group_calibration
from shared.mitigation.logistic import LogisticModel, fit_logistic, with_group
from shared.mitigation.massaging import massage
from shared.mitigation.probe import probe_auc
from shared.mitigation.reductions import fit_reduction
from shared.mitigation.representations import fit_fair_representation, representation_loss
from shared.mitigation.resampling import resample
from shared.mitigation.weak_features import choose_experts, weak_feature_task

PEOPLE = CreditWorld().sample(3000)
FEATURES, LABEL, GROUP = PEOPLE.features, PEOPLE.label, PEOPLE.group


def test_weighted_logistic_regression_is_scikit_learns():
    weights = np.random.default_rng(0).uniform(0.1, 3, len(LABEL))
    ours = fit_logistic(FEATURES, LABEL, weights=weights)
    theirs = LogisticRegression(C=1e6, tol=1e-8).fit(FEATURES, LABEL, weights)
    assert ours.scores(FEATURES) == pytest.approx(theirs.predict_proba(FEATURES)[:, 1], abs=1e-3)


def test_a_penalty_with_a_wrong_gradient_is_reported():
    with pytest.warns(UserWarning, match="penalty's gradient"):
        fit_logistic(FEATURES, LABEL, penalty=lambda theta: (theta @ theta, -theta))
    with pytest.raises(ValueError, match=r"gradient must have shape \(3,\)"):
        fit_logistic(FEATURES, LABEL, penalty=lambda theta: (0.0, theta[:, None]))


def test_with_group_appends_the_group_and_its_products():
    rows = with_group([[2, 3], [4, 5]], [0, 1], interactions=True)
    assert rows.tolist() == [[2, 3, 0, 0, 0], [4, 5, 1, 4, 5]]


def test_massaging_evens_the_base_rates_by_the_closest_calls():
    scores = PEOPLE.oracle
    massaged = massage(LABEL, scores, GROUP)
    assert massaged.sum() == LABEL.sum()
    assert metrics.demographic_parity_gap(massaged, GROUP) < 1 / GROUP.sum()
    assert scores[massaged > LABEL].min() >= scores[(GROUP == 1) & (massaged == 0)].max()
    assert scores[massaged < LABEL].max() <= scores[(GROUP == 0) & (massaged == 1)].min()


@pytest.mark.parametrize("seed", range(5))
def test_resampling_gives_each_row_its_fair_count_to_within_one(seed):
    weights = np.random.default_rng(seed).choice([0, 0.4, 1, 2.7], 200)
    counts = np.bincount(resample(weights, seed), minlength=200)
    assert counts.sum() == 200
    assert np.abs(counts - weights / weights.mean()).max() < 1


def test_calibration_by_group_undoes_a_distortion_of_one_group():
    distorted = PEOPLE.oracle ** (1 + GROUP)
    repaired = fit_group_calibration(LABEL, distorted, GROUP).scores(distorted, GROUP)
    assert metrics.well_calibration_error(LABEL, distorted, GROUP) > 0.15
    assert metrics.well_calibration_error(LABEL, repaired, GROUP) < 0.04


def test_the_probe_finds_a_proxy_and_nothing_else():
    assert probe_auc(FEATURES, GROUP) > 0.75
    assert probe_auc(PEOPLE.traits, GROUP) == pytest.approx(0.5, abs=0.06)


def test_the_representations_gradient_is_its_losss():
    start = np.random.default_rng(0).normal(size=16)
    rest = (FEATURES[:60], LABEL[:60], GROUP[:60], 0.7, 0.3)
    numeric = approx_fprime(start, lambda at: representation_loss(at, *rest)[0], 1e-7)
    assert representation_loss(start, *rest)[1] == pytest.approx(numeric, abs=1e-5)


def test_both_groups_use_the_prototypes_equally():
    memberships = fit_fair_representation(FEATURES, LABEL, GROUP).transform(FEATURES)
    usage = [memberships[a == GROUP].mean(axis=0) for a in (0, 1)]
    assert usage[0] == pytest.approx(usage[1], abs=0.02)


@pytest.mark.parametrize(
    ("criterion", "rate"), [("demographic_parity", "selection_rate"), ("equal_opportunity", "tpr")]
)
def test_a_reduction_meets_its_criterion_on_its_training_rows(criterion, rate):
    chances = fit_reduction(FEATURES, LABEL, GROUP, criterion).probability(FEATURES)
    assert np.ptp(metrics.expected_rates(LABEL, chances, GROUP)[rate]) < 0.015


def test_experts_are_the_least_biased_of_the_masks_that_lose_no_accuracy():
    features, label = weak_feature_task(80, 5, np.random.default_rng(0))
    model = LogisticModel(np.array([-1, 0.9, 0.5, 0.4, 0.3, 0.2, -0.1]), 0.0)

    def bias_and_errors(mask):
        decisions = LogisticModel(model.coefficients * mask, 0.0).decide(features)
        return abs(decisions.sum() - label.sum()), np.sum(decisions != label)

    orders = [0, 6], [1, 2, 3, 4, 5]
    masks = [np.isin(range(7), orders[0][:a] + orders[1][:b]) for a in range(3) for b in range(6)]
    results = list(map(bias_and_errors, masks))
    best = min(result for result in results if result[1] <= results[-1][1])
    assert bias_and_errors(choose_experts(model, features, label)) == best < results[-1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fit_logistic(FEATURES, 0 * LABEL), "both 0 and 1"),
        (lambda: fit_logistic(FEATURES[:, 0], LABEL), "features must have shape"),
        (lambda: fit_logistic(FEATURES * np.nan, LABEL), "no missing"),
        (lambda: massage(LABEL, PEOPLE.oracle[1:], GROUP), "same number of rows"),
        (lambda: resample([1, -1]), "negative"),
        (lambda: fit_reduction(FEATURES, LABEL, GROUP, "parity"), "criterion must be one of"),
        (lambda: fit_fair_representation(FEATURES, LABEL, GROUP, prototypes=1), "prototypes"),
        (lambda: fit_group_calibration(LABEL, LABEL, GROUP).scores([0.5], [2]), "group 2"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
