"""UCI Adult: does a person in a 1994 US survey earn more than $50,000 a year?

The credit and licence are in files/adult/README.md.
"""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas as pd

FOLDER = Path(__file__).parent / "files" / "adult"
COLUMNS = (
    "age workclass fnlwgt education education-num marital-status occupation relationship race sex "
    "capital-gain capital-loss hours-per-week native-country income"
)
# fnlwgt is left out: it is the survey's sampling weight, not a fact about the person.
NUMBERS = ["education-num", "capital-gain", "capital-loss", "hours-per-week"]
CATEGORIES = [
    "age",
    "workclass",
    "education",
    "marital-status",
    "occupation",
    "relationship",
    "race",
    "sex",
    "native-country",
]
# Income rises and then falls with age, which a linear model can follow only through buckets.
AGE_EDGES = (0, 18, 25, 30, 35, 40, 45, 50, 55, 60, 65, 100)
VALIDATION_SHARE = 0.2
GROUP_NAMES = ("women", "men")


@dataclass(frozen=True)
class Split:
    """n people: (n, d) features, (n,) label (1 = over $50K) and (n,) group (1 = male)."""

    features: NDArray[np.float64]
    label: NDArray[np.int64]
    group: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.label)


class Adult(NamedTuple):
    train: Split
    validation: Split
    test: Split
    feature_names: list[str]


def read_table(name: str) -> pd.DataFrame:
    """The rows of "adult.data" or "adult.test". A missing value stays as the category "?"."""
    import pandas as pd

    # The test file opens with a "|" remark, and its labels end in a full stop.
    table = pd.read_csv(
        FOLDER / f"{name}.xz", names=COLUMNS.split(), skipinitialspace=True, comment="|"
    )
    return table.assign(income=table["income"].str.rstrip("."))


def load_adult(seed: int = 0) -> Adult:
    """The official test split, and the official training rows cut 80:20 at random by `seed`.

    Categories and age buckets are one-hot, with sex among them as "sex=Female" and "sex=Male".
    Numbers are standardised by the training split's mean and deviation.
    """
    import pandas as pd

    official_train = read_table("adult.data")
    table = pd.concat([official_train, read_table("adult.test")], ignore_index=True)
    order = np.random.default_rng(seed).permutation(len(official_train))
    validation, train = np.split(order, [round(VALIDATION_SHARE * len(order))])
    test = np.arange(len(official_train), len(table))

    numbers = table[NUMBERS]
    standardised = (numbers - numbers.iloc[train].mean()) / numbers.iloc[train].std()
    categories = table[CATEGORIES].assign(age=pd.cut(table["age"], AGE_EDGES, right=False))
    encoded = pd.concat([standardised, pd.get_dummies(categories, prefix_sep="=")], axis=1)

    features = encoded.to_numpy(dtype=np.float64)
    label = (table["income"] == ">50K").to_numpy(dtype=np.int64)
    group = (table["sex"] == "Male").to_numpy(dtype=np.int64)

    def split(rows: NDArray[np.int64]) -> Split:
        return Split(features[rows], label[rows], group[rows])

    return Adult(split(train), split(validation), split(test), list(encoded.columns))
