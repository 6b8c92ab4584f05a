"""The data folder of Lab 4's student zip. Building it trains nothing, and needs no torch."""

import json
from pathlib import Path

from solutions.lab4 import contest_world

RECORDED = Path(__file__).with_name("recorded")

# How the recorded adversaries were trained. `record` chose the alphas, given here for true labels.
LABEL_BIASES = (0.0, 0.3)
STEPS = 600
_ADVERSARIES = json.loads((RECORDED / "adversaries.json").read_bytes())
ALPHAS = {criterion: predictor["alpha"] for criterion, predictor in _ADVERSARIES["0.0"].items()}


def build_assets(vectors: object = None) -> dict[str, bytes]:
    """Return the files of the models that `record` trained, and of the contest's training rows."""
    recorded = {path.name: path.read_bytes() for path in sorted(RECORDED.glob("*.json"))}
    return recorded | {"contest.csv": contest_world.training_csv()}
