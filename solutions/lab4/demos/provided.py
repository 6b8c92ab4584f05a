"""The rows of the table of methods that students do not write."""

import json
from pathlib import Path

import numpy as np

from shared.mitigation.calibration import fit_group_calibration
from shared.mitigation.encoder import Encoder
from shared.mitigation.logistic import LogisticModel, fit_logistic, with_group
from shared.mitigation.massaging import massage
from shared.mitigation.reductions import fit_reduction
from shared.mitigation.representations import fit_fair_representation

from .comparison import Method
from .study import Rule, Study, aware, blind


def provided_methods(seed: int) -> dict[str, Method]:
    """Return the provided methods that are fitted while the notebook runs."""

    def fit_representation(study: Study) -> Rule:
        data = study.train
        learnt = fit_fair_representation(data.features, data.label, data.group, seed=seed)
        return lambda rows, group: learnt.decide(rows)

    return {
        "massaging, aware": Method(_fit_massaged, "before", group_at_decision=True),
        "representation": Method(fit_representation, "before"),
        "reduction, parity": Method(_fit_reduced, "during", labels=False),
        "calibration": Method(_fit_calibrated, "after", group_at_decision=True),
    }


def recorded_adversaries(path: Path, label_bias: float) -> dict[str, Method]:
    """Load the predictors trained against an adversary in the world with this label bias."""
    stored = json.loads(path.read_bytes()).get(str(float(label_bias)), {})

    def method(criterion: str) -> Method:
        found = stored[criterion]
        rule = blind(LogisticModel(np.array(found["coefficients"]), found["intercept"]))
        return Method(lambda study: rule, "during", labels=criterion != "demographic_parity")

    return {f"adversary, {criterion.split('_')[1]}": method(criterion) for criterion in stored}


def recorded_encoder(path: Path) -> Encoder:
    """Load the LAFTR encoder that was trained in the credit world."""
    stored = json.loads(path.read_bytes())
    return Encoder(**{name: np.array(weights) for name, weights in stored.items()})


def _fit_massaged(study: Study) -> Rule:
    data = study.train
    relabelled = massage(data.label, study.plain.scores(data.features), data.group)
    return aware(fit_logistic(with_group(data.features, data.group), relabelled))


def _fit_reduced(study: Study) -> Rule:
    data = study.train
    mixture = fit_reduction(data.features, data.label, data.group, "demographic_parity")
    return lambda rows, group: mixture.probability(rows)


def _fit_calibrated(study: Study) -> Rule:
    data = study.validation
    curves = fit_group_calibration(data.label, study.plain.scores(data.features), data.group)
    return lambda rows, group: curves.scores(study.plain.scores(rows), group) >= 0.5
