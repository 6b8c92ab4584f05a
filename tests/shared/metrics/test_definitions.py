"""Worked examples, and the laws that every metric obeys."""

import inspect

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from shared import metrics

# (TN, FP, FN, TP) is (3, 2, 1, 4) in group a, and (4, 1, 2, 1) in group b.
CELLS = np.repeat(np.arange(8), [3, 2, 1, 4, 4, 1, 2, 1])
GROUP, LABEL, PREDICTION = np.array(["a", "b"])[CELLS // 4], CELLS // 2 % 2, CELLS % 2

NUMBERS = [
    function
    for function in map(metrics.__dict__.get, metrics.__all__)
    if inspect.isfunction(function) and inspect.signature(function).return_annotation is float
]


def random_arguments(metric, size=300):
    rng = np.random.default_rng(0)
    columns = {
        "label": rng.integers(2, size=size),
        "prediction": rng.integers(2, size=size),
        "counterfactual_prediction": rng.integers(2, size=size),
        "scores": rng.random(size).round(2),
        "group": rng.choice(["x", "y", "z"], size),
        "condition": rng.integers(2, size=size),
    }
    wanted = inspect.signature(metric).parameters
    fixed = {"rate": "ppv"} if "rate" in wanted else {}
    return {name: column for name, column in columns.items() if name in wanted}, fixed


@pytest.mark.parametrize(
    ("metric", "signed"),
    [
        (metrics.equal_opportunity_gap, 4 / 5 - 1 / 3),
        (metrics.overall_accuracy_gap, 7 / 10 - 5 / 8),
        (metrics.treatment_equality_gap, 2 / 1 - 1 / 2),
        (metrics.equalizing_disincentives_gap, (4 / 5 - 2 / 5) - (1 / 3 - 1 / 5)),
        (metrics.gap_amplification, (6 / 10 - 2 / 8) - (5 / 10 - 3 / 8)),
        (metrics.positive_balance_gap, 4 / 5 - 1 / 3),
        (metrics.negative_balance_gap, 2 / 5 - 1 / 5),
    ],
)
def test_a_gap_has_a_sign_only_between_named_groups(metric, signed):
    assert metric(LABEL, PREDICTION, GROUP) == pytest.approx(signed)
    assert metric(LABEL, PREDICTION, GROUP, between=("b", "a")) == pytest.approx(-signed)


def test_parity_and_disparate_impact():
    assert metrics.demographic_parity_gap(PREDICTION, GROUP) == pytest.approx(0.35)
    assert metrics.disparate_impact_ratio(PREDICTION, GROUP) == pytest.approx(0.25 / 0.6)
    ratio = metrics.disparate_impact_ratio(PREDICTION, GROUP, between=("a", "b"))
    assert ratio == pytest.approx(2.4)


def test_conditional_equal_opportunity_finds_gaps_that_cancel_overall():
    label, prediction, group, town = [1] * 4, [1, 0, 0, 1], list("abab"), list("xxyy")
    assert metrics.equal_opportunity_gap(label, prediction, group) == 0
    assert metrics.conditional_equal_opportunity_gap(label, prediction, group, town) == 1
    among_zeros = metrics.conditional_equal_opportunity_gap(
        [0] * 4, prediction, group, town, among_label=0
    )
    assert among_zeros == 1
    by_town = metrics.conditional_gaps("tpr", label, prediction, group, town, between=("a", "b"))
    assert by_town.to_dict() == {"x": 1, "y": -1}


def test_scores_can_mean_the_same_in_both_groups_and_still_be_wrong():
    label, scores, group = [1, 0] * 4, [0.9] * 8, list("aaaabbbb")
    assert metrics.calibration_gap(label, scores, group) == 0
    assert metrics.well_calibration_error(label, scores, group) == pytest.approx(0.4)


def test_scores_can_be_calibrated_overall_and_in_neither_group():
    label, scores, group = [1, 1, 1, 0, 1, 0, 0, 0], [0.5] * 8, list("aaaabbbb")
    assert metrics.expected_calibration_error(label, scores) == 0
    assert metrics.group_calibration_errors(label, scores, group).tolist() == [0.25, 0.25]
    assert metrics.calibration_gap(label, scores, group, between=("b", "a")) == -0.5


def test_bins_hold_their_lower_edge_and_the_last_holds_one():
    table = metrics.calibration_table([0, 0, 1, 1], [0.0, 0.3, 0.95, 1.0], ["a"] * 4)
    assert table["bin"].tolist() == [0, 3, 9]
    assert table["mean_score"].tolist() == pytest.approx([0, 0.3, 0.975])


@pytest.mark.parametrize("alpha", [0.5, 2, 3])
def test_the_entropy_index_follows_its_formula(alpha):
    benefit = PREDICTION - LABEL + 1
    expected = np.mean((benefit / benefit.mean()) ** alpha - 1) / (alpha * (alpha - 1))
    index = metrics.generalized_entropy_index(LABEL, PREDICTION, alpha=alpha)
    assert index == pytest.approx(expected)


def test_the_entropy_index_at_its_limits():
    assert metrics.theil_index([1, 1], [0, 1]) == pytest.approx(np.log(2))
    assert metrics.theil_index(LABEL, LABEL) == 0
    assert metrics.generalized_entropy_index([1, 1], [0, 1], alpha=0) == np.inf
    at_zero = metrics.generalized_entropy_index([0, 1], [1, 1], alpha=0)
    assert at_zero == pytest.approx(np.log(1.5) - np.log(2) / 2)


def test_amplification_and_flips():
    assert metrics.bias_amplification([1, 0, 0, 0], [1, 1, 1, 0]) == 0.5
    assert metrics.counterfactual_flip_rate([1, 0, 0, 1], [0, 1, 0, 0]) == 0.75


def test_group_auc_is_scikit_learns_with_ties_and_weights():
    rng = np.random.default_rng(0)
    group, weights = rng.integers(2, size=200), rng.random(200)
    scores = (rng.random(200) - 0.2 * group).round(1)
    expected = roc_auc_score(group, scores, sample_weight=weights)
    signed = metrics.group_auc(scores, group, between=(1, 0), weights=weights)
    assert signed == pytest.approx(expected)
    assert metrics.group_auc(scores, group, weights=weights) == pytest.approx(1 - expected)


def test_expected_rates_count_a_chance_as_part_of_a_decision():
    rates = metrics.expected_rates([1, 1, 0], [1, 0.5, 0.25], ["a"] * 3).loc["a"]
    assert (rates.tpr, rates.fpr, rates.ppv) == pytest.approx((0.75, 0.25, 1.5 / 1.75))


@pytest.mark.parametrize("metric", NUMBERS)
def test_a_whole_weight_is_that_many_copies(metric):
    columns, fixed = random_arguments(metric)
    copies = np.random.default_rng(1).integers(4, size=300)
    repeated = {name: np.repeat(column, copies) for name, column in columns.items()}
    assert metric(**columns, **fixed, weights=copies) == pytest.approx(metric(**repeated, **fixed))


@pytest.mark.parametrize("metric", NUMBERS)
def test_lists_and_pandas_columns_are_matched_by_position(metric):
    columns, fixed = random_arguments(metric)
    rng = np.random.default_rng(1)
    for convert in (list, lambda column: pd.Series(column, rng.permutation(300)).convert_dtypes()):
        converted = {name: convert(column) for name, column in columns.items()}
        assert metric(**converted, **fixed) == metric(**columns, **fixed)


@pytest.mark.parametrize("metric", NUMBERS)
def test_a_short_column_is_named(metric):
    columns, fixed = random_arguments(metric)
    for name, column in columns.items():
        with pytest.raises(ValueError, match=f"{name} has 299"):
            metric(**columns | {name: column[1:]}, **fixed)


@pytest.mark.parametrize("metric", NUMBERS)
def test_every_metric_can_have_an_interval(metric):
    columns, fixed = random_arguments(metric)
    interval = metrics.bootstrap_interval(metric, **columns, **fixed, resamples=20)
    assert interval.estimate == metric(**columns, **fixed)
    assert interval.low < interval.high
