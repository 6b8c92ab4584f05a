"""A trial of a contest entry, on rows that a student has."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .comparison import Method, compare
from .study import Rule, Study

if TYPE_CHECKING:
    import pandas as pd

RIVALS = ("plain model", "interaction model", "lottery, odds")
HELD_OUT_SHARE = 0.25


class Rows(NamedTuple):
    features: np.ndarray
    group: np.ndarray
    label: np.ndarray

    @classmethod
    def of(cls, table: "pd.DataFrame") -> "Rows":
        features = table.drop(columns=["group", "label"]).to_numpy(copy=True)
        return cls(features, table["group"].to_numpy(copy=True), table["label"].to_numpy(copy=True))


def try_entry(
    fit: Callable[[np.ndarray, np.ndarray, np.ndarray], Rule],
    applicants: "pd.DataFrame",
    methods: Mapping[str, Method],
) -> "pd.DataFrame":
    """Compare a contest entry with the `RIVALS` among `methods`, on held-out rows."""
    first_held_out = round(len(applicants) * (1 - HELD_OUT_SHARE))
    known, held_out = Rows.of(applicants[:first_held_out]), Rows.of(applicants[first_held_out:])
    entry = Method(lambda study: fit(*Rows.of(applicants[:first_held_out])), "after")
    rivals = {name: methods[name] for name in RIVALS if name in methods}
    table = compare(rivals | {"your entry": entry}, Study(known, known, held_out))
    return table[["accuracy", "TPR gap", "FPR gap"]]
