"""Where fairlearn has the same metric and every denominator is positive, the two agree."""

from functools import partial
from itertools import product

import fairlearn.metrics as theirs
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, precision_score

from shared import metrics

quick = settings(max_examples=15, deadline=None, derandomize=True, database=None)
close = partial(pytest.approx, abs=1e-9, rel=0)

RATES = {
    "selection_rate": theirs.selection_rate,
    "tpr": theirs.true_positive_rate,
    "fpr": theirs.false_positive_rate,
    "fnr": theirs.false_negative_rate,
    "tnr": theirs.true_negative_rate,
    "accuracy": accuracy_score,
    "ppv": precision_score,
    "npv": partial(precision_score, pos_label=0),
}


@st.composite
def samples(draw):
    """Label, prediction, group and weights, with every confusion cell of every group filled."""
    names = draw(st.lists(st.text("abé 1", min_size=1), min_size=2, max_size=4, unique=True))
    columns = [names] + [["old", "young"]] * draw(st.booleans())
    cells = list(product([0, 1], [0, 1], *columns))
    rows = draw(st.permutations(cells + draw(st.lists(st.sampled_from(cells), max_size=40))))
    table = pd.DataFrame(rows).add_prefix("column ")
    weights = draw(
        st.none() | st.lists(st.floats(0.01, 100), min_size=len(rows), max_size=len(rows))
    )
    group = table.iloc[:, 2:].squeeze(axis=1)
    return table.iloc[:, 0], table.iloc[:, 1], group, weights and np.array(weights)


@quick
@given(samples())
def test_each_groups_rates_and_their_gaps(sample):
    label, prediction, group, weights = sample
    frame = theirs.MetricFrame(
        metrics=RATES,
        y_true=label,
        y_pred=prediction,
        sensitive_features=group,
        sample_params={rate: {"sample_weight": weights} for rate in RATES},
    )
    ours = metrics.group_rates(label, prediction, group, rates=list(RATES), weights=weights)
    assert list(ours.index) == list(frame.by_group.index)
    assert ours[list(RATES)].to_numpy() == close(frame.by_group.to_numpy())

    gaps = frame.difference()
    expected = {
        metrics.overall_accuracy_gap: gaps["accuracy"],
        metrics.conditional_use_accuracy_gap: max(gaps["ppv"], gaps["npv"]),
        metrics.equalizing_disincentives_gap: np.ptp(frame.by_group.tpr - frame.by_group.fpr),
    }
    for metric, value in expected.items():
        assert metric(label, prediction, group, weights=weights) == close(value)


@quick
@given(samples())
def test_the_named_criteria(sample):
    label, prediction, group, weights = sample
    pairs = {
        theirs.demographic_parity_difference: metrics.demographic_parity_gap,
        theirs.demographic_parity_ratio: metrics.disparate_impact_ratio,
        theirs.equal_opportunity_difference: partial(metrics.equal_opportunity_gap, label),
        theirs.equalized_odds_difference: partial(metrics.equalized_odds_gap, label),
    }
    for oracle, metric in pairs.items():
        expected = oracle(label, prediction, sensitive_features=group, sample_weight=weights)
        assert metric(prediction, group, weights=weights) == close(expected)
