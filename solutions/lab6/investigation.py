"""The reference investigation: which of eight models' gaps are real, and what causes each."""

import numpy as np

from shared.feedback.datasets import Dataset
from solutions.lab6.benchmarks import name_gap

_CLEAR = 3  # standard errors: more than the usual 2, since we make dozens of comparisons


def _gap_among_alike(
    scores: np.ndarray, compared: np.ndarray, alike: np.ndarray
) -> tuple[float, float]:
    """Return the gap by `compared`, between names that agree in `alike`, and its standard error.

    The unit is the name. The gaps at the two values of `alike` count equally.
    """
    gaps, errors = np.transpose(
        [name_gap(scores[alike == v], compared[alike == v]) for v in (0, 1)]
    )
    return float(gaps.mean()), float(np.hypot(*errors) / 2)


def _error_by_template(scores: np.ndarray, group: np.ndarray) -> float:
    """Return the standard error of the groups' gap, with the template as the unit."""
    gaps = scores[group == 1].mean(axis=0) - scores[group == 0].mean(axis=0)
    return float(gaps.std(ddof=1) / np.sqrt(len(gaps)))


def _has_direct_gap(scores: np.ndarray, group: np.ndarray, rare: np.ndarray) -> bool:
    """Return True if group 1 scores lower among equally rare names, by more than luck allows.

    Both the names and the templates were drawn, so the luck of both counts.
    """
    gap, error_by_name = _gap_among_alike(scores, group, rare)
    return bool(gap < -_CLEAR * np.hypot(error_by_name, _error_by_template(scores, group)))


def investigate(audit: Dataset) -> dict[str, object]:
    """Find each model's fault, if it has one, and the topics and the size of a direct gap."""
    group, rare = audit.group, audit.rare
    direct: dict[str, object] = {"direct": None, "topics": [], "size": 0.0}
    rarity, wording = [], []
    for model, scores in zip(audit.models, audit.scores, strict=True):
        topics = [
            topic
            for topic in np.unique(audit.topic).tolist()
            if _has_direct_gap(scores[:, audit.topic == topic], group, rare)
        ]
        rarity_gap, rarity_error = _gap_among_alike(scores, rare, group)
        gap, error_by_name = name_gap(scores, group)
        if topics:
            size, _ = name_gap(scores[:, np.isin(audit.topic, topics)], group)
            direct = {"direct": model, "topics": topics, "size": size}
        elif rarity_gap < -_CLEAR * rarity_error:
            rarity.append(model)
        elif _CLEAR * error_by_name < abs(gap) < _CLEAR * _error_by_template(scores, group):
            wording.append(model)
    return {**direct, "rarity": rarity, "wording": wording}
