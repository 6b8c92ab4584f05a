import json

import numpy as np
import pytest

from shared.data.credit import CreditWorld
from shared.mitigation.logistic import LogisticModel
from solutions.lab4 import assets


def test_a_stored_predictor_gives_the_scores_of_a_fresh_adversarial_run(lab4_assets):
    from solutions.hw3.experiment import adversarial_scores

    criterion = "equalized_odds"
    stored = json.loads(lab4_assets["adversaries.json"])["0.3"][criterion]
    train, _, test = CreditWorld(label_bias=0.3).splits(0)
    data = (train.features, train.group, train.label, test.features)
    scores = adversarial_scores(criterion, *data, assets.ALPHAS[criterion], steps=assets.STEPS)
    model = LogisticModel(np.array(stored["coefficients"]), stored["intercept"])
    assert model.scores(test.features) == pytest.approx(scores, abs=2e-4)


def test_two_builds_give_the_same_bytes(monkeypatch):
    monkeypatch.setattr(assets, "STEPS", 20)
    assert assets.build_assets() == assets.build_assets()
