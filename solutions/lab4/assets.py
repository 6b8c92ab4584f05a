"""HW3's adversarially trained predictors, so that the lab needs neither torch nor HW3's answers."""

import json

import numpy as np

from shared.data.credit import FEATURES, Applicants, CreditWorld

# Chosen on the validation set. With larger ones, a run this short overshoots.
ALPHAS = {"demographic_parity": 0.2, "equal_opportunity": 0.3, "equalized_odds": 0.6}
LABEL_BIASES = (0.0, 0.3)
STEPS = 600


def build_assets(vectors: object = None) -> dict[str, bytes]:
    """adversaries.json: by label bias and criterion, a predictor's coefficients and intercept."""
    predictors = {}
    for label_bias in LABEL_BIASES:
        train = CreditWorld(label_bias=label_bias).splits(seed=0).train
        predictors[str(label_bias)] = {name: _predictor(name, train) for name in ALPHAS}
    return {"adversaries.json": json.dumps(predictors, indent=1).encode()}


def _predictor(criterion: str, train: Applicants) -> dict[str, object]:
    """The predictor is logistic, so its scores at 0 and at each unit vector give all the others.

    Stored scores of the test rows would belong to other people wherever NumPy's random streams
    differ from the build's, and could not score the counterfactual applicants.
    """
    from solutions.hw3.experiment import adversarial_scores

    probes = np.vstack([np.zeros(len(FEATURES)), np.eye(len(FEATURES))])
    scores = adversarial_scores(
        criterion, train.features, train.group, train.label, probes, ALPHAS[criterion], steps=STEPS
    )
    intercept, *others = np.log(scores / (1 - scores))
    coefficients = np.array(others) - intercept
    return {"coefficients": coefficients.round(4).tolist(), "intercept": round(float(intercept), 4)}
