import numpy as np
import pytest

from shared import metrics


def sample(size, seed=0):
    """Rows whose true gap in selection rates is 0.2."""
    rng = np.random.default_rng(seed)
    group = (rng.random(size) < 0.3).astype(int)
    return rng.integers(2, size=size), rng.random(size) < 0.6 - 0.2 * group, group


def test_the_interval_covers_the_truth_as_often_as_it_says():
    covered = 0
    for seed in range(200):
        table = metrics.gap_intervals(
            *sample(500, seed), rates="selection_rate", between=(0, 1), resamples=200, seed=seed
        )
        covered += table.low.item() <= 0.2 <= table.high.item()
    assert 181 <= covered <= 198  # 190 is expected, with a deviation of 3


@pytest.mark.parametrize("distinct_weights", [1, 3, 1000])
def test_drawing_counts_gives_the_interval_of_drawing_rows(distinct_weights):
    columns = sample(1000)
    options = {"between": (0, 1), "weights": 1 + np.arange(1000) % distinct_weights}
    fast = metrics.gap_intervals(*columns, rates="tpr", **options).loc["tpr"]
    slow = metrics.bootstrap_interval(metrics.equal_opportunity_gap, *columns, **options)
    assert fast.estimate == slow.estimate
    assert tuple(fast) == pytest.approx(tuple(slow), abs=0.1 * (slow.high - slow.low))


def test_the_seed_decides_the_interval_and_confidence_its_width():
    columns = sample(400)
    usual = metrics.gap_intervals(*columns)
    assert usual.equals(metrics.gap_intervals(*columns))
    assert not usual.equals(metrics.gap_intervals(*columns, seed=1))
    narrow = metrics.gap_intervals(*columns, confidence=0.5)
    assert (narrow.high - narrow.low < usual.high - usual.low).all()


def test_resamples_that_lose_a_small_group_are_reported():
    prediction, group = [1, 0] * 15 + [1], ["a"] * 15 + ["b"] * 15 + ["rare"]
    with pytest.warns(metrics.UndefinedMetricWarning, match="resamples have no value.*'rare'"):
        metrics.gap_intervals(prediction, prediction, group, rates="selection_rate")
    with pytest.warns(metrics.UndefinedMetricWarning, match="resamples have no value.*'rare'"):
        metrics.bootstrap_interval(metrics.demographic_parity_gap, prediction, group, resamples=30)


@pytest.mark.parametrize("setting", [{"resamples": 0}, {"resamples": 2.5}, {"confidence": 95}])
def test_bad_settings_are_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        metrics.gap_intervals(*sample(50), **setting)


def test_a_table_has_no_single_interval():
    with pytest.raises(ValueError, match="one number"):
        metrics.bootstrap_interval(metrics.group_rates, *sample(50))
