"""Train the models of Lab 4 that need torch: `python -m solutions.lab4.record`.

The results are committed in recorded/. They are weights and not scores, so the notebook can apply
them to any applicant, counterfactual ones included.

A test fails if they are stale.
"""

import json
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np
from scipy.special import logit

from shared.data.credit import FEATURES, Applicants, CreditWorld
from shared.mitigation.laftr import fit_laftr
from shared.mitigation.logistic import LogisticModel
from solutions.hw3.experiment import adversarial_scores
from solutions.hw3.gradients import adversarial_gradients
from solutions.lab4.assets import LABEL_BIASES, RECORDED, STEPS
from solutions.lab4.demos.study import Study, blind

GAPS_AIMED_AT = {
    "demographic_parity": ["approval gap"],
    "equal_opportunity": ["TPR gap"],
    "equalized_odds": ["TPR gap", "FPR gap"],
}
CANDIDATE_ALPHAS = (0.1, 0.2, 0.3, 0.6, 1.0, 2.0)
DECIMALS = 4


def train_predictor(criterion: str, train: Applicants, alpha: float) -> LogisticModel:
    """Read HW3's logistic predictor off its scores at 0 and at each unit vector."""
    base_rate = float(train.label.mean())

    def gradients(predictor: Any, adversary: Any, loss: Any, *batch: Any, alpha: float) -> Any:
        if criterion == "equalized_odds":
            # The two labels should count alike, and HW3's own weight does that only on Adult.
            loss = partial(loss, positive_weight=(1 - base_rate) / base_rate)
        features, group, label = batch
        return adversarial_gradients(predictor, adversary, loss, features, group, label, alpha)

    probes = np.vstack([np.zeros(len(FEATURES)), np.eye(len(FEATURES))])
    rows = (train.features, train.group, train.label)
    scores = adversarial_scores(criterion, *rows, probes, alpha, steps=STEPS, rule=gradients)
    intercept, *others = logit(scores)
    coefficients = np.array(others) - intercept
    return LogisticModel(coefficients.round(DECIMALS), round(float(intercept), DECIMALS))


def validation_gap(model: LogisticModel, criterion: str, study: Study) -> float:
    """Return the largest of the gaps that the criterion aims at, on the validation set."""
    measures = study.measure(blind(model), study.validation)
    return round(max(abs(measures[gap]) for gap in GAPS_AIMED_AT[criterion]), DECIMALS)


def tuned_predictor(criterion: str, label_bias: float) -> dict[str, Any]:
    """Return the predictor whose alpha leaves the least gap on the validation set."""
    splits = CreditWorld(label_bias=label_bias).splits(seed=0)
    models = {alpha: train_predictor(criterion, splits.train, alpha) for alpha in CANDIDATE_ALPHAS}
    study = Study(*splits)
    gaps = {alpha: validation_gap(model, criterion, study) for alpha, model in models.items()}
    best = min(gaps, key=gaps.__getitem__)
    return {
        "coefficients": models[best].coefficients.tolist(),
        "intercept": models[best].intercept,
        "alpha": best,
        "validation gap by alpha": gaps,
    }


def laftr_encoder() -> dict[str, Any]:
    """Train an encoder for demographic parity, and return its weights."""
    train = CreditWorld().splits(seed=0).train
    encoder = fit_laftr(train.features, train.label, train.group)
    return {name: weights.round(DECIMALS).tolist() for name, weights in asdict(encoder).items()}


def main() -> None:
    adversaries = {
        bias: {criterion: tuned_predictor(criterion, bias) for criterion in GAPS_AIMED_AT}
        for bias in LABEL_BIASES
    }
    for name, content in {"adversaries.json": adversaries, "laftr.json": laftr_encoder()}.items():
        (RECORDED / name).write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")
        print(f"Wrote {RECORDED / name}")


if __name__ == "__main__":
    main()
