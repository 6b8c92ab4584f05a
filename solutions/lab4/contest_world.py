"""The world of Lab 4's contest. Students get rows from it, and never this file.

Many members of group 1 have no file at the credit bureau, and the records give them the lowest
bureau score in place of a missing value. A model reads that as a bad record. Having no file says
nothing about repaying, and these people's rent record does.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

FEATURES = ("income", "bureau", "rent", "debt")
MINORITY_SHARE = 0.4
NO_FILE_SHARES = np.array([0.03, 0.45])
LOWEST_BUREAU_SCORE = -2.5
TRAINING_ROWS = 8_000
TRAINING_SEED = 0


class Rows(NamedTuple):
    features: np.ndarray
    group: np.ndarray
    label: np.ndarray


def sample(size: int, rng: np.random.Generator) -> Rows:
    """Draw applicants, with their features rounded as a lender's records would be."""
    group = (rng.random(size) < MINORITY_SHARE).astype(np.int64)
    # Part of the gap is real, so a model that reads the records rightly still leaves one.
    reliability = rng.normal(-0.5 * group)
    income, debt = rng.normal(-0.4 * group), rng.normal(size=size)
    repays = rng.random(size) < expit(0.7 + 2.6 * reliability + 0.6 * income - 0.5 * debt)
    bureau = np.maximum(0.8 * rng.normal(reliability, 0.3), LOWEST_BUREAU_SCORE)
    bureau[rng.random(size) < NO_FILE_SHARES[group]] = LOWEST_BUREAU_SCORE
    rent = 0.8 * rng.normal(reliability, 0.7)
    features = np.column_stack([income, bureau, rent, debt]).round(2)
    return Rows(features, group, repays.astype(np.int64))


def training_rows() -> Rows:
    """Return the rows that students get. The grader fits every entry to these same rows."""
    return sample(TRAINING_ROWS, np.random.default_rng(TRAINING_SEED))


def training_csv() -> bytes:
    header = ",".join([*FEATURES, "group", "label"])
    lines = [",".join(f"{value:g}" for value in row) for row in np.column_stack(training_rows())]
    return "\n".join([header, *lines, ""]).encode()
