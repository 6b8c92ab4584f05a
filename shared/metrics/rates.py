"""Each group's confusion matrix, and the rates that follow from it."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from shared.metrics.inputs import (
    Column,
    Floats,
    Groups,
    Integers,
    as_binary,
    as_groups,
    as_probabilities,
    as_weights,
    same_length,
)
from shared.metrics.undefined import divide, warn_of_nan

if TYPE_CHECKING:
    import pandas as pd


class _Counts(NamedTuple):
    tn: Floats
    fp: Floats
    fn: Floats
    tp: Floats

    @property
    def total(self) -> Floats:
        return self.tn + self.fp + self.fn + self.tp


def _tpr(c: _Counts) -> Floats:
    return divide(c.tp, c.tp + c.fn)


def _fpr(c: _Counts) -> Floats:
    return divide(c.fp, c.fp + c.tn)


# Each rate's formula, and what a group lacks when that formula has no denominator.
_FORMULAS: dict[str, tuple[Callable[[_Counts], Floats], str]] = {
    "base_rate": (lambda c: divide(c.tp + c.fn, c.total), "rows that count"),
    "selection_rate": (lambda c: divide(c.tp + c.fp, c.total), "rows that count"),
    "accuracy": (lambda c: divide(c.tp + c.tn, c.total), "rows that count"),
    "tpr": (_tpr, "rows with label 1"),
    "fpr": (_fpr, "rows with label 0"),
    "fnr": (lambda c: divide(c.fn, c.tp + c.fn), "rows with label 1"),
    "tnr": (lambda c: divide(c.tn, c.fp + c.tn), "rows with label 0"),
    "ppv": (lambda c: divide(c.tp, c.tp + c.fp), "rows with prediction 1"),
    "npv": (lambda c: divide(c.tn, c.tn + c.fn), "rows with prediction 0"),
    "fp_per_fn": (lambda c: divide(c.fp, c.fn), "false negatives"),
    "tpr_minus_fpr": (lambda c: _tpr(c) - _fpr(c), "rows with one of the two labels"),
    "amplification": (lambda c: divide(c.fp - c.fn, c.total), "rows that count"),
}
RATES = tuple(_FORMULAS)
USUAL_RATES = ("base_rate", "selection_rate", "accuracy", "tpr", "fpr", "ppv")


@dataclass(frozen=True)
class Confusion:
    """Checked rows, each filed in the cell 4 * group + 2 * label + prediction."""

    groups: Groups
    cells: Integers
    weights: Floats

    @classmethod
    def of(
        cls, label: Column, prediction: Column, group: Column, weights: Column | None
    ) -> "Confusion":
        label, prediction = as_binary(label, "label"), as_binary(prediction, "prediction")
        groups = as_groups(group)
        rows = same_length(label=label, prediction=prediction, group=groups)
        return cls(groups, 4 * groups.codes + 2 * label + prediction, as_weights(weights, rows))

    def totals(self) -> Floats:
        """The (groups, 4) weights of true negatives, false positives, false negatives and hits."""
        size = 4 * len(self.groups.names)
        return np.bincount(self.cells, self.weights, size).astype(np.float64).reshape(-1, 4)


def rate_of(rate: str, totals: Floats) -> Floats:
    """The rate of each confusion matrix along the last axis of `totals`."""
    if rate not in _FORMULAS:
        raise ValueError(f"there is no rate {rate!r}; the rates are {', '.join(RATES)}")
    return _FORMULAS[rate][0](_Counts(*np.moveaxis(totals, -1, 0)))


def checked_rate(rate: str, totals: Floats, names: Sequence[Hashable], where: str = "") -> Floats:
    """Each group's rate, with a warning for those that have none."""
    values = rate_of(rate, totals)
    warn_of_nan(rate, values, names, _FORMULAS[rate][1] + where)
    return values


def rate_names(rates: str | Sequence[str]) -> list[str]:
    """One rate's name or several, as a list."""
    return [rates] if isinstance(rates, str) else list(rates)


def group_rates(
    label: Column,
    prediction: Column,
    group: Column,
    *,
    rates: str | Sequence[str] = USUAL_RATES,
    weights: Column | None = None,
) -> "pd.DataFrame":
    """A row a group: its number of rows (`count`, unweighted) and each of the `rates`."""
    confusion = Confusion.of(label, prediction, group, weights)
    return _table(confusion.totals(), confusion.groups, rates)


def expected_rates(
    label: Column,
    probability: Column,
    group: Column,
    *,
    rates: str | Sequence[str] = USUAL_RATES,
    weights: Column | None = None,
) -> "pd.DataFrame":
    """`group_rates` from the expected counts of a rule that predicts 1 with `probability`."""
    label, probability = as_binary(label, "label"), as_probabilities(probability, "probability")
    groups = as_groups(group)
    weights = as_weights(weights, same_length(label=label, probability=probability, group=groups))
    rejected_cells = 4 * groups.codes + 2 * label
    rejected = Confusion(groups, rejected_cells, weights * (1 - probability))
    selected = Confusion(groups, rejected_cells + 1, weights * probability)
    return _table(rejected.totals() + selected.totals(), groups, rates)


def _table(totals: Floats, groups: Groups, rates: str | Sequence[str]) -> "pd.DataFrame":
    import pandas as pd

    table = pd.DataFrame({"count": np.bincount(groups.codes)}, index=groups.index())
    for rate in rate_names(rates):
        table[rate] = checked_rate(rate, totals, groups.names)
    return table
