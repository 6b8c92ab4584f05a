"""From scores to ROC points, and from a lottery over those points back to decisions."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from shared.metrics.inputs import Column, Floats, as_numbers, as_probabilities, same_length
from shared.mitigation.inputs import as_zeros_and_ones

_ROUNDING = 1e-4


@dataclass(frozen=True, eq=False)
class ThresholdLottery:
    """Draw one of the `thresholds` by its chance, and select if the score is at least that.

    `points` holds the (fpr, tpr) that each threshold gave on the rows it was chosen on.
    """

    thresholds: Floats
    chances: Floats
    points: Floats

    @classmethod
    def from_roc_points(
        cls, scores: Column, label: Column, points: ArrayLike, chances: Column
    ) -> "ThresholdLottery":
        """Look up the threshold behind each (fpr, tpr) point of these scores' ROC curve."""
        from sklearn.metrics import roc_curve

        scores, label = as_numbers(scores, "scores"), as_zeros_and_ones(label, "label")
        same_length(scores=scores, label=label)
        wanted, chances = np.asarray(points, dtype=np.float64), as_numbers(chances, "chances")
        if wanted.shape != (len(chances), 2):
            raise ValueError(f"points must have shape ({len(chances)}, 2), not {wanted.shape}")
        if chances.min() < -_ROUNDING or abs(chances.sum() - 1) > _ROUNDING:
            raise ValueError(
                "chances must be at least 0 and add up to 1, but the least is "
                f"{chances.min():.4g} and the sum is {chances.sum():.4g}"
            )
        *rates, cuts = roc_curve(label, scores, drop_intermediate=False)
        cuts[-1] = -np.inf  # (1, 1) selects everyone, even below the lowest score seen here.
        curve, used = np.column_stack(rates), chances > 0
        thresholds = []
        for point in wanted[used]:
            distances = np.abs(curve - point).max(axis=1)
            if not distances.min() <= _ROUNDING:
                raise ValueError(f"no threshold on these scores gives (fpr, tpr) = {point}")
            thresholds.append(cuts[distances.argmin()])
        return cls(np.array(thresholds), chances[used] / chances[used].sum(), wanted[used])

    def probability(self, scores: Column) -> Floats:
        """Each person's chance of being selected."""
        passes = as_numbers(scores, "scores")[:, None] >= self.thresholds
        return np.where(passes.all(axis=1), 1.0, np.minimum(passes @ self.chances, 1))


def draw_decisions(probability: Column, seed: int = 0) -> Floats:
    """Toss each person's coin. Chances of 0 and 1 are decisions already, and stay as they are."""
    chances = as_probabilities(probability, "probability")
    # A stream apart from default_rng(seed), which may have drawn these very people.
    coins = np.random.default_rng([seed, 0xC017]).random(len(chances))
    return (coins < chances).astype(np.float64)


def roc_points(scores: Column, label: Column) -> Floats:
    """The (n, 2) rows of (fpr, tpr) as the threshold falls, from (0, 0) to (1, 1)."""
    from sklearn.metrics import roc_curve

    scores, label = as_numbers(scores, "scores"), as_zeros_and_ones(label, "label")
    same_length(scores=scores, label=label)
    return np.column_stack(roc_curve(label, scores)[:2])
