"""Train the models behind the investigation, and store them: `python -m solutions.hw3.record`.

They are stored because training takes a minute, and ends a little differently on each machine.
"""

import json
from pathlib import Path

import numpy as np
from scipy.special import logit

from shared.data.adult import Adult, load_adult
from shared.mitigation.adversarial import reversal_gradients
from solutions.hw3.experiment import adversarial_scores
from solutions.hw3.gradients import adversarial_gradients

RECORDED_MODELS = Path(__file__).parent / "recorded" / "models.json"
# Each adversary gets one run without each of these, so that a zero weight tells nothing about it.
WITHHELD_FEATURES = [(), ("capital",), ("education",), ("sex",), ("age", "hours")]
# Gradient reversal at alpha 0 is ordinary training, with the same optimiser as the others.
TRAINING = {
    "none": ("demographic_parity", 0.0, reversal_gradients),
    "dp": ("demographic_parity", 1.0, adversarial_gradients),
    "eopp": ("equal_opportunity", 3.0, adversarial_gradients),
    "eo": ("equalized_odds", 30.0, adversarial_gradients),
}


def train_model(adult: Adult, adversary: str, withheld: tuple[str, ...], seed: int) -> list[float]:
    """Return a predictor's weights and then its intercept, read off its scores at unit vectors."""
    criterion, alpha, rule = TRAINING[adversary]
    is_used = [not name.startswith(withheld) for name in adult.feature_names]
    rows = (adult.train.features * is_used, adult.train.group, adult.train.label)
    probes = np.vstack([np.eye(len(is_used)), np.zeros(len(is_used))])
    scores = adversarial_scores(
        criterion, *rows, probes, alpha, seed, rule=rule, positive_weight=10
    )
    *logits, intercept = logit(scores)
    return [round(float(value), 3) for value in (*np.subtract(logits, intercept), intercept)]


def main() -> None:
    adult = load_adult()
    models = {
        adversary: [
            train_model(adult, adversary, withheld, seed)
            for seed, withheld in enumerate(WITHHELD_FEATURES)
        ]
        for adversary in TRAINING
    }
    RECORDED_MODELS.write_text(json.dumps(models).replace("], ", "],\n") + "\n", encoding="utf-8")
    print(f"Wrote {RECORDED_MODELS}")


if __name__ == "__main__":
    main()
