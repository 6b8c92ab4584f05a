import numpy as np
import pytest

from shared.mitigation.lottery import ThresholdLottery, draw_decisions, roc_points

SCORES, LABEL = [0.9, 0.7, 0.4, 0.2], [1, 0, 1, 0]


def test_roc_points_run_from_nobody_to_everybody():
    assert roc_points(SCORES, LABEL).tolist() == [[0, 0], [0, 0.5], [0.5, 0.5], [0.5, 1], [1, 1]]


def test_the_ends_ignore_even_a_score_that_was_never_seen():
    points = [[0, 0], [0, 0.5], [1, 1]]
    lottery = ThresholdLottery.from_roc_points(SCORES, LABEL, points, [0.1, 0.7, 0.2])
    assert lottery.probability([-5, 0.89, 0.9, 5]) == pytest.approx([0.2, 0.2, 0.9, 0.9])


@pytest.mark.parametrize(
    ("points", "chances", "message"),
    [
        ([[0, 0], [1, 1]], [0.5, 0.6], "add up to 1"),
        ([[0, 0], [1, 1]], [-0.5, 1.5], "at least 0"),
        ([[0, 0], [0.3, 0.9]], [0.5, 0.5], "no threshold"),
        ([[0, 0]], [0.5, 0.5], "shape"),
    ],
)
def test_an_impossible_lottery_is_refused(points, chances, message):
    with pytest.raises(ValueError, match=message):
        ThresholdLottery.from_roc_points(SCORES, LABEL, points, chances)


def test_coins_follow_their_chances():
    shares = draw_decisions(np.tile([0, 0.3, 1], 10_000)).reshape(-1, 3).mean(axis=0)
    assert shares.tolist() == [0, pytest.approx(0.3, abs=0.023), 1]
