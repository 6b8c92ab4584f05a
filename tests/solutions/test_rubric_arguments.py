"""Try to break the general statements that rubrics reward, on random inputs and not on our data."""

import numpy as np
import pytest
import torch

from solutions.hw3.debias import equalize, neutralize
from solutions.hw3.gradients import debiased_gradient
from solutions.lab4.preprocessing import reweigh
from solutions.lab5.augmentation import swap_gender
from solutions.lab5.weat import weat_effect_size, weat_statistic
from solutions.lab7.rankings import rerank

AXIS = np.eye(6)[:1]


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def unit_rows(rng, count):
    rows = rng.normal(size=(count, 6))
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def test_only_a_plain_step_along_the_projected_gradient_never_helps_the_adversary(rng):
    pairs = torch.tensor(rng.normal(size=(200, 2, 4)))
    assert all(debiased_gradient(g, h, 0.1) @ h < 0 for g, h in pairs)
    assert any((g - 0.1 * h) @ h > 0 for g, h in pairs)
    # Adam's first step follows the signs of the gradient.
    assert any(debiased_gradient(g, h, 0.1).sign() @ h > 0 for g, h in pairs)


def test_equalizing_gives_both_words_half_of_a_sense_that_one_had():
    mother, father = np.array([[-0.6, 0.8, 0, 0, 0, 0], [0.6, 0.64, 0.48, 0, 0, 0]])
    assert equalize(np.array([mother, father]), AXIS)[:, 2] == pytest.approx([0.24, 0.24])


def test_equalizing_any_attributes_zeroes_weat_and_leaving_them_does_not(rng):
    x, y = (neutralize(unit_rows(rng, 5), AXIS) for _ in range(2))
    names = np.array([unit_rows(rng, 2) for _ in range(4)])
    equalized = np.array([equalize(pair, AXIS) for pair in names])
    assert weat_statistic(x, y, equalized[:, 0], equalized[:, 1]) == pytest.approx(0, abs=1e-12)
    assert abs(weat_statistic(x, y, names[:, 0], names[:, 1])) > 0.01


def test_the_effect_size_cannot_see_associations_shrink_a_hundredfold(rng):
    test = [unit_rows(rng, 6) for _ in range(4)]
    x, y = (np.pad(0.01 * rows, ((0, 0), (0, 1)), constant_values=1) for rows in test[:2])
    weaker = [x, y, *(np.pad(rows, ((0, 0), (0, 1))) for rows in test[2:])]
    assert weat_effect_size(*weaker) == pytest.approx(weat_effect_size(*test))
    assert weat_statistic(*weaker) == pytest.approx(weat_statistic(*test) / 100, rel=1e-3)


@pytest.mark.parametrize("counterpart", ["his", "him"])
def test_no_counterpart_of_her_suits_both_its_uses(counterpart):
    swapped = swap_gender(["thank", "her", "for", "her", "help"], [("her", counterpart)])
    assert swapped != ["thank", "him", "for", "his", "help"]


def test_reweighing_gives_every_group_the_overall_base_rate(rng):
    group = rng.integers(3, size=300)
    label = (rng.random(300) < 0.2 + 0.3 * group).astype(int)
    weights = reweigh(group, label)
    rates = [np.average(label, weights=weights * (group == each)) for each in range(3)]
    assert rates == pytest.approx([label.mean()] * 3)


def test_a_quota_of_two_in_five_gives_the_weaker_group_the_later_places(rng):
    group = np.arange(40) % 2
    ranking = rerank(rng.random(40) - group, group, 40 * np.arange(1, 11) // 100)
    assert (np.flatnonzero(group[ranking]) + 1).tolist() == [3, 5, 8, 10]
