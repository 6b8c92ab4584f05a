"""One data set, and the same measurements of any decision rule on it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from shared.metrics import expected_rates
from shared.metrics.inputs import Column
from shared.mitigation.logistic import LogisticModel, fit_logistic, with_group

Rule = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""From (n, d) features and (n,) groups to each person's chance of approval, often just 0 or 1."""

GAPS = {"selection_rate": "approval gap", "tpr": "TPR gap", "fpr": "FPR gap", "ppv": "PPV gap"}
OWN_RATES = {"selection_rate": "approved", "tpr": "TPR", "fpr": "FPR"}


class People(Protocol):
    """(n, d) features, an (n,) group of 0 and 1, and an (n,) label of 0 and 1."""

    @property
    def features(self) -> Any: ...

    @property
    def group(self) -> Any: ...

    @property
    def label(self) -> Any: ...


@dataclass(frozen=True, eq=False)
class Study:
    """Models learn on `train`, thresholds are set on `validation`, and `test` is for reporting.

    A gap is the rate of group `between[0]` minus that of group `between[1]`.
    """

    train: People
    validation: People
    test: People
    between: tuple[int, int] = (0, 1)

    @cached_property
    def plain(self) -> LogisticModel:
        """Fit a logistic regression to the features alone, with no thought for fairness."""
        return fit_logistic(self.train.features, self.train.label)

    def gap(self, values: np.ndarray) -> float:
        """Return the groups' gap in the mean of `values`, which has a number for each test row."""
        first, second = (np.mean(values[self.test.group == name]) for name in self.between)
        return float(first - second)

    def measure(self, rule: Rule, people: People | None = None) -> dict[str, float]:
        """Return a rule's expected accuracy and gaps, on the test set by default."""
        people = self.test if people is None else people
        chances = rule(people.features, people.group)
        rates = expected_rates(people.label, chances, people.group, rates=["accuracy", *GAPS])
        gaps = rates.loc[self.between[0]] - rates.loc[self.between[1]]
        accuracy = float(np.average(rates["accuracy"], weights=rates["count"]))
        return {"accuracy": accuracy} | {title: float(gaps[rate]) for rate, title in GAPS.items()}

    def own_rates(self, rule: Rule) -> dict[str, float]:
        """Return each group's approval rate, TPR and FPR under a rule, on the test set."""
        test = self.test
        return own_rates(test.label, rule(test.features, test.group), test.group)


def own_rates(label: Column, chances: Column, group: Column) -> dict[str, float]:
    """Return each group's approval rate, TPR and FPR, under names like "TPR, group 0"."""
    rates = expected_rates(label, chances, group, rates=list(OWN_RATES))
    return {
        f"{title}, group {name}": float(value)
        for rate, title in OWN_RATES.items()
        for name, value in rates[rate].items()
    }


def blind(model: LogisticModel) -> Rule:
    """Return the rule of a model that is not told the group."""
    return lambda features, group: model.decide(features)


def aware(model: LogisticModel, interactions: bool = False) -> Rule:
    """Return the rule of a model that was fitted to `with_group`'s columns."""
    return lambda rows, group: model.decide(with_group(rows, group, interactions=interactions))
