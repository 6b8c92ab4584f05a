"""Odd groups, bad input, and rates with no denominator."""

import numpy as np
import pandas as pd
import pytest

from shared import metrics
from shared.metrics import UndefinedMetricWarning

LABEL, PREDICTION, GROUP = [1, 0, 1, 0], [1, 1, 0, 1], ["a", "a", "b", "b"]


def selection_rates(group):
    table = metrics.group_rates(LABEL, PREDICTION, group, rates="selection_rate")
    return table["selection_rate"].to_dict()


def test_names_of_mixed_types_stay_apart():
    assert selection_rates([1, 1, "1", "1"]) == {1: 1.0, "1": 0.5}


def test_an_unused_category_is_no_group():
    assert selection_rates(pd.Categorical(GROUP, ["c", "b", "a"])) == {"a": 1.0, "b": 0.5}


@pytest.mark.parametrize(
    "convert",
    [
        dict,
        pd.DataFrame,
        lambda columns: list(zip(*columns.values(), strict=True)),
        lambda columns: pd.Series(zip(*columns.values(), strict=True)),
    ],
)
def test_several_columns_give_the_intersections_that_occur(convert):
    group = convert({"sex": GROUP, "age": [30, 30, 30, 60]})
    assert selection_rates(group) == {("a", 30): 1.0, ("b", 30): 0.0, ("b", 60): 1.0}
    assert metrics.demographic_parity_gap(PREDICTION, group, between=(("b", 30), ("a", 30))) == -1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"label": [1, -1, 1, -1]}, "label must hold only 0 and 1, but row 1 is -1"),
        ({"label": ["yes", "no", "yes", "no"]}, "label must be a column of 0 and 1"),
        ({"label": [1, None, 1, 0]}, "label must have no missing"),
        ({"label": pd.array([1, None, 1, 0])}, "label must"),
        ({"prediction": [0.9, 0.2, 0.4, 0.1]}, "prediction must hold only 0 and 1"),
        ({"prediction": np.ones((4, 1))}, r"prediction must have shape \(n,\)"),
        ({"prediction": []}, "prediction is empty"),
        ({"group": ["a", None, "b", "b"]}, "group is missing in row 1"),
        ({"group": "sex"}, "group must have shape"),
        ({"group": ["a"] * 4}, "needs two groups"),
        ({"group": {"sex": GROUP, "age": [1]}}, "same number of rows"),
        ({"between": ("a", "c")}, "there is no group 'c'"),
        ({"between": ("a", "a")}, "two different groups"),
        ({"weights": [1, 1, -1, 1]}, "weights must not be negative"),
        ({"weights": [1, 1]}, "weights has 2 rows"),
        ({"weights": [0, 0, 0, 0]}, "all zero"),
        ({"rate": "recall"}, "there is no rate 'recall'"),
    ],
)
def test_bad_input_is_named(change, message):
    arguments = {"rate": "tpr", "label": LABEL, "prediction": PREDICTION, "group": GROUP}
    with pytest.raises(ValueError, match=message):
        metrics.rate_gap(**arguments | change)


def test_calibration_needs_probabilities_and_whole_bins():
    with pytest.raises(ValueError, match="between 0 and 1"):
        metrics.expected_calibration_error(LABEL, [2, -1, 0.5, 0.5])
    with pytest.raises(ValueError, match="bins"):
        metrics.expected_calibration_error(LABEL, [0.5] * 4, bins=0)


@pytest.mark.parametrize(
    "measure",
    [
        lambda: metrics.equal_opportunity_gap([1, 0, 0, 0], PREDICTION, GROUP),
        lambda: metrics.equalized_odds_gap([1, 0, 1, 1], PREDICTION, GROUP),
        lambda: metrics.conditional_use_accuracy_gap(LABEL, [1, 0, 0, 0], GROUP),
        lambda: metrics.treatment_equality_gap(LABEL, [0, 0, 1, 1], GROUP),
        lambda: metrics.positive_balance_gap([1, 0, 0, 0], [0.5] * 4, GROUP),
        lambda: metrics.disparate_impact_ratio([1, 0, 0, 0], GROUP, between=("a", "b")),
        lambda: metrics.demographic_parity_gap(PREDICTION, GROUP, weights=[1, 1, 0, 0]),
        lambda: metrics.well_calibration_error(LABEL, [0.5] * 4, GROUP, weights=[1, 1, 0, 0]),
        lambda: metrics.group_auc([0.5] * 4, GROUP, weights=[1, 1, 0, 0]),
        lambda: metrics.calibration_gap(LABEL, [0.1, 0.1, 0.9, 0.9], GROUP),
        lambda: metrics.conditional_equal_opportunity_gap([1] * 4, LABEL, GROUP, [0, 1, 0, 0]),
    ],
)
def test_no_denominator_gives_nan_and_names_the_group(measure):
    with pytest.warns(UndefinedMetricWarning, match="'b'") as caught:
        assert np.isnan(measure())
    assert caught[0].filename == __file__


@pytest.mark.filterwarnings("error")
def test_a_group_that_is_not_compared_spoils_nothing():
    gap = metrics.equal_opportunity_gap([1, 1, 0], [1, 0, 0], list("abc"), between=("a", "b"))
    assert gap == 1
