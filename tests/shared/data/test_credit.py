import numpy as np
import pytest

from shared import metrics
from shared.data.credit import CreditWorld


def test_a_seed_decides_the_people_and_the_splits_are_apart():
    first, again, other = (CreditWorld().splits(seed) for seed in (0, 0, 1))
    assert np.array_equal(first.test.features, again.test.features)
    assert not np.array_equal(first.test.features, other.test.features)
    assert not np.intersect1d(first.validation.features, first.test.features).size


def test_the_oracle_is_calibrated_in_groups_of_unequal_size_and_base_rate():
    people = CreditWorld(minority_share=0.2).sample(100_000)
    assert people.group.mean() == pytest.approx(0.2, abs=0.01)
    assert metrics.well_calibration_error(people.label, people.oracle, people.group) < 0.015
    assert metrics.demographic_parity_gap(people.label, people.group, between=(0, 1)) > 0.1


def test_history_says_less_about_the_smaller_group():
    people = CreditWorld().sample(50_000)
    owns = [people.group == a for a in (0, 1)]
    links = [np.corrcoef(people.features[own, 1], people.label[own])[0, 1] for own in owns]
    assert 0 < links[1] < links[0] / 3


def test_label_bias_misrecords_only_the_smaller_groups_repayers():
    clean, biased = (CreditWorld(label_bias=bias).sample(50_000) for bias in (0, 0.2))
    assert np.array_equal(clean.label, biased.repaid)
    at_risk = (biased.group == 1) & (biased.repaid == 1)
    assert np.array_equal(biased.label[~at_risk], biased.repaid[~at_risk])
    assert biased.label[at_risk].mean() == pytest.approx(0.8, abs=0.02)


def test_the_counterfactual_moves_only_what_the_group_causes():
    people = CreditWorld().sample(1000)
    imagined = people.counterfactual()
    assert np.array_equal(imagined.counterfactual().features, people.features)
    moved = (imagined.features != people.features).all(axis=0)
    assert moved.tolist() == [True, True, False]


@pytest.mark.parametrize("setting", [{"minority_share": 0}, {"label_bias": 20}])
def test_impossible_settings_are_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        CreditWorld(**setting)
