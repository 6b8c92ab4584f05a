"""The investigation: lenders whose records have one planted fault, or none.

Every lender has a real gap, three heaps of equal values and a few slips in its labels, so none of
those tells the cause. Only the way in which outcomes follow the features does.

One lender in seven has no fault. Sizes are measured in the student's own rows, except the share of
lost rows, whose tolerance is about two standard errors.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.special import expit

from autograder.units import Choice, Investigation, Number, Planted
from shared.mitigation.logistic import fit_logistic
from solutions.lab4.investigation import investigate

FEATURES = ["income", "savings", "history", "bureau", "rent"]
CAUSE_SHARES = {
    "labels": 0.24,
    "placeholder": 0.24,
    "meaning": 0.24,
    "sampling": 0.14,
    "none": 0.14,
}
RECORDS, AUDITED = 5000, 1200
SLIP_SHARE = 0.02  # of all labels, in both groups and both directions
_GROUP_0_HEAP_SHARE = 0.03
_STEP = 1 / 32  # of a feature's values, which float16 then holds exactly
_SIZES = {"labels": (0.35, 0.7), "meaning": (0.6, 0.95), "sampling": (0.55, 0.75)}


@dataclass(frozen=True)
class Heap:
    """One value of a feature that many borrowers have."""

    value: float
    share: float  # of group 1


@dataclass(frozen=True)
class Lender:
    """The laws of one lender's borrowers, and the fault in its records."""

    group_1_share: float
    coefficients: np.ndarray
    intercept: float
    shortfalls: np.ndarray  # of group 1's mean in each feature
    heaps: dict[str, Heap]
    cause: str
    feature: str | None
    strength: float
    harms_below_0: bool  # which side of the feature has the wrong labels

    def borrowers(self, count: int, rng: Generator) -> pd.DataFrame:
        """Draw borrowers as they are recorded, with whether each really repaid."""
        in_group_1 = rng.random(count) < self.group_1_share
        true = rng.normal(-np.outer(in_group_1, self.shortfalls))
        true = np.round(true / _STEP) * _STEP + 0.0  # Adding 0 turns -0 into 0.
        recorded = true.copy()
        for name, heap in self.heaps.items():
            inside = rng.random(count) < np.where(in_group_1, heap.share, _GROUP_0_HEAP_SHARE)
            recorded[inside, FEATURES.index(name)] = heap.value
            if (self.cause, self.feature) != ("placeholder", name):
                true[inside, FEATURES.index(name)] = heap.value
        if self.cause == "meaning":
            true[in_group_1, FEATURES.index(str(self.feature))] *= 1 - self.strength

        table = pd.DataFrame(recorded.astype(np.float16), columns=FEATURES)
        repaid = rng.random(count) < expit(true @ self.coefficients + self.intercept)
        label = repaid ^ (rng.random(count) < SLIP_SHARE)
        if self.cause == "labels":
            exposed = np.flatnonzero(in_group_1 & repaid & self.on_harmed_side(table))
            label[rng.choice(exposed, round(self.strength * len(exposed)), replace=False)] = False
        outcomes = {"group": in_group_1, "label": label, "repaid": repaid}
        return table.assign(**{name: each.astype(np.int8) for name, each in outcomes.items()})

    def records(self, rng: Generator) -> pd.DataFrame:
        """Draw the rows that the lender has kept."""
        table = self.borrowers(2 * RECORDS, rng)
        if self.cause == "sampling":
            is_hit = rng.random(len(table)) < self.strength
            table = table[~((table["group"] == 1) & (table["label"] == 1) & is_hit)]
        return table.head(RECORDS).drop(columns="repaid").reset_index(drop=True)

    def on_harmed_side(self, table: pd.DataFrame) -> np.ndarray:
        return np.asarray((table[self.feature] < 0) == self.harms_below_0)


def draw_lender(rng: Generator) -> Lender:
    cause = str(rng.choice(list(CAUSE_SHARES), p=list(CAUSE_SHARES.values())))
    heaped = rng.choice(FEATURES, 3, replace=False).tolist()
    suspects = heaped if cause == "placeholder" else FEATURES
    return Lender(
        group_1_share=rng.uniform(0.38, 0.58),
        coefficients=rng.uniform(0.9, 1.3, len(FEATURES)),
        intercept=rng.uniform(1.7, 2.3),
        # The real gap varies widely, so that a low base rate does not prove a fault.
        shortfalls=rng.uniform(0.05, 0.25, len(FEATURES)) + rng.uniform(0, 0.25),
        heaps={
            name: Heap(rng.choice([-2, -1.75, -1.5]), rng.uniform(0.15, 0.45)) for name in heaped
        },
        cause=cause,
        feature=None if cause in ("sampling", "none") else str(rng.choice(suspects)),
        strength=rng.uniform(*_SIZES.get(cause, (0, 0))),
        harms_below_0=rng.random() < 0.5,
    )


def draw(rng: Generator) -> Planted:
    lender = draw_lender(rng)
    records, audit = lender.records(rng), lender.borrowers(AUDITED, rng)
    size = round(_size(lender, records, audit), 2)
    return Planted(
        data={"records": records, "audit": audit},
        truth={"cause": lender.cause, "feature": lender.feature, "size": size},
        sentence=_sentence(lender, size),
    )


def _size(lender: Lender, records: pd.DataFrame, audit: pd.DataFrame) -> float:
    """Return the fault's size in the student's own rows, where the notebook defines it so."""
    if lender.cause == "labels":
        exposed = (audit["group"] == 1) & (audit["repaid"] == 1) & lender.on_harmed_side(audit)
        return float(1 - audit["label"][exposed].mean())
    if lender.cause == "placeholder":
        values = records[lender.feature][records["group"] == 1]
        return float(np.mean(values == lender.heaps[str(lender.feature)].value))
    if lender.cause == "meaning":
        in_0, in_1 = (
            fit_logistic(own[FEATURES].to_numpy(float), own["label"].to_numpy()).coefficients
            for _, own in records.groupby("group")
        )
        return float(1 - (in_1 / in_0)[FEATURES.index(str(lender.feature))])
    return lender.strength


def _sentence(lender: Lender, size: float) -> str:
    feature = lender.feature
    if lender.cause == "labels":
        side = "below 0" if lender.harms_below_0 else "of 0 or more"
        return (
            f"Of group 1's repayers with {feature} {side}, {size:.0%} were recorded as defaulting. "
            "The remedy that fits is to correct those labels, or to train without that side of "
            "group 1, and to judge by audited outcomes."
        )
    if lender.cause == "placeholder":
        return (
            f"For {size:.0%} of group 1, {feature} was unknown and was recorded as "
            f"{lender.heaps[str(feature)].value:g}; the other two heaps are real. The remedy "
            "that fits is to treat that value as missing, as with a column that flags it."
        )
    if lender.cause == "meaning":
        return (
            f"In group 1, {feature} says less about repaying: its coefficient is {size:.0%} lower "
            "than in group 0. The remedy that fits is a coefficient for each group, or, where the "
            "group may not be used, a better feature in its place."
        )
    if lender.cause == "sampling":
        return (
            f"Of group 1's rows with label 1, {size:.0%} were lost from the records. The remedy "
            f"that fits is to recover them, or to weigh those that are left by {1 / (1 - size):.1f}"
            "; `reweigh` goes further, and erases the real gap too."
        )
    return (
        "Nothing was planted: the gap in the records is real, and so are the heaps. The records "
        "need no remedy, and whether to narrow the gap, as with thresholds, is a choice of policy."
    )


question = Investigation(
    draw=draw,
    reference=investigate,
    points=20,
    form={
        "cause": Choice(list(CAUSE_SHARES), weight=2),
        "feature": Choice([*FEATURES, None], needs="cause", about="as the table says"),
        "size": Number(
            0, 1.5, within=0.1, half_within=0.2, needs="feature", about="a share, not a percentage"
        ),
    },
)
