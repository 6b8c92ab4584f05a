"""A model on Adult that approves each sex and each race equally often, and its audit.

The model is levelled on both halves together, so each half is level only up to noise. Its failure
at the intersections is not planted.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from shared.data.adult import NUMBERS, read_table
from shared.mitigation.logistic import fit_logistic

VALUES = {
    "sex": ("women", "men"),
    "race": ("Native American", "Asian", "Black", "other race", "White"),
    "birthplace": ("US-born", "not listed as US-born"),
}
APPROVAL_RATE = 0.25
TRAINING_ROWS = 8_000


@dataclass(frozen=True)
class Decisions:
    attributes: np.ndarray  # (n, 3), numbered as in VALUES
    approved: np.ndarray  # (n,)

    def of(self, pattern: np.ndarray) -> np.ndarray:
        """Return the decisions on the people who match."""
        chosen = np.arange(len(self.approved))
        for column in np.flatnonzero(np.asarray(pattern) >= 0):
            chosen = chosen[self.attributes[chosen, column] == pattern[column]]
        return self.approved[chosen]

    def rates(self, *by: str) -> pd.DataFrame:
        named = {
            name: np.array(values)[column]
            for (name, values), column in zip(VALUES.items(), self.attributes.T, strict=True)
        }
        grouped = pd.Series(self.approved).groupby([named[name] for name in by])
        return grouped.agg(people="size", approvals="sum", rate="mean").rename_axis(list(by))


def describe(pattern: np.ndarray) -> str:
    pairs = zip(VALUES.values(), pattern, strict=True)
    return ", ".join(values[int(value)] for values, value in pairs if value >= 0) or "everyone"


def level_model(seed: int) -> tuple[Decisions, Decisions]:
    """Train and level a model, and return its decisions on a search half and a held-out half."""
    table = pd.concat([read_table("adult.data"), read_table("adult.test")])
    table = table.sample(frac=1, random_state=seed)
    numbers = table[["age", *NUMBERS]]
    kinds = pd.get_dummies(table[["occupation", "marital-status"]])
    features = np.hstack([(numbers - numbers.mean()) / numbers.std(), kinds]).astype(float)
    label = (table["income"] == ">50K").to_numpy(dtype=int)
    model = fit_logistic(features[:TRAINING_ROWS], label[:TRAINING_ROWS])

    rest = table.iloc[TRAINING_ROWS:]
    columns = (rest["sex"], rest["race"], rest["native-country"] != "United-States")
    attributes = np.column_stack([pd.factorize(column, sort=True)[0] for column in columns])
    scores = model.scores(features[TRAINING_ROWS:])
    # Shifting the sexes' scores upsets the races' a little, and the reverse, so we take turns.
    for column in [*attributes.T[:2]] * 20:
        for value in np.unique(column):
            scores[column == value] -= np.quantile(scores[column == value], 1 - APPROVAL_RATE)
    approved = (scores > 0).astype(int)
    return Decisions(attributes[::2], approved[::2]), Decisions(attributes[1::2], approved[1::2])


def search_and_check(
    search: Decisions, held_out: Decisions, worst_subgroup: Callable, min_size: int, seed: int
) -> dict[str, object]:
    """Return the worst subgroup, its held-out rate, and the worst rates in shuffled decisions."""

    def worst(decisions: Decisions) -> np.ndarray:
        return np.asarray(worst_subgroup(decisions.attributes, decisions.approved, min_size))

    rng = np.random.default_rng(seed)
    shuffled = [Decisions(search.attributes, rng.permutation(search.approved)) for _ in range(5)]
    pattern = worst(search)
    return {
        "subgroup": describe(pattern),
        "people": len(search.of(pattern)),
        "search": search.of(pattern).mean(),
        "people held out": len(held_out.of(pattern)),
        "held out": held_out.of(pattern).mean(),
        "shuffled": np.mean([decisions.of(worst(decisions)).mean() for decisions in shuffled]),
    }
