"""Every method in one table: what it needs, and what it does on one test set."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from shared.data.credit import Applicants
from shared.metrics import counterfactual_flip_rate, gap_intervals
from shared.metrics.inputs import Column, Floats
from shared.mitigation.lottery import draw_decisions

from .study import GAPS, People, Rule, Study, own_rates

if TYPE_CHECKING:
    import pandas as pd

STAGES = ("none", "model", "before", "during", "after")
NEEDS = ("group at training", "group at decision", "labels", "retraining")
MEASURES = ("accuracy", *GAPS.values())


@dataclass(frozen=True)
class Method:
    """A way to `fit` a rule to a study. `labels` says whether the fix itself reads the labels."""

    fit: Callable[[Study], Rule]
    stage: str
    group_at_decision: bool = False
    labels: bool = True

    def __post_init__(self) -> None:
        if self.stage not in STAGES:
            raise ValueError(f"stage must be one of {', '.join(STAGES)}, not {self.stage!r}")

    @property
    def needs(self) -> dict[str, bool]:
        """Return what the method needs beyond a plain model. Setting thresholds is training."""
        acts = self.stage != "none"
        needed = (
            acts,
            self.group_at_decision,
            acts and self.labels,
            acts and self.stage != "after",
        )
        return dict(zip(NEEDS, needed, strict=True))


def compare(
    methods: Mapping[str, Method], study: Study, *, truth: Column | None = None, seed: int = 0
) -> "pd.DataFrame":
    """Fit each method, and return a row of its `MEASURES`, needs and each group's own rates.

    Each measure has the `low` and `high` end of its 95% bootstrap interval.
    Decisions are judged against `truth`, or else the test labels. Lotteries are drawn from `seed`.
    """
    import pandas as pd

    if not methods:
        raise ValueError("there is no method to compare")
    test = study.test
    truth = test.label if truth is None else truth
    rows = {}
    for name, method in sorted(methods.items(), key=lambda item: STAGES.index(item[1].stage)):
        rule = method.fit(study)
        decisions = _decide(rule, test, seed)
        intervals = gap_intervals(
            truth, decisions, test.group, rates=list(GAPS), between=study.between, seed=seed
        )
        row: dict[str, Any] = {"stage": method.stage, **_accuracy(decisions == truth, seed)}
        for title, (estimate, low, high) in zip(GAPS.values(), intervals.to_numpy(), strict=True):
            row |= {title: estimate, f"{title} low": low, f"{title} high": high}
        if isinstance(test, Applicants):
            # With the same coins, so that only the group can make a difference.
            imagined = _decide(rule, test.counterfactual(), seed)
            row["flip rate"] = counterfactual_flip_rate(decisions, imagined)
        rows[name] = row | method.needs | own_rates(truth, decisions, test.group)
    return pd.DataFrame.from_dict(rows, orient="index")


def readable(table: "pd.DataFrame") -> "pd.DataFrame":
    """Return `compare`'s table as text, with intervals beside measures and no group's own rates."""
    text = table.drop(columns=[*table.filter(regex=" (low|high)$"), *rates_by_group(table)])
    for measure in MEASURES:
        ends = table[[measure, f"{measure} low", f"{measure} high"]].to_numpy()
        form = ".3f" if measure == "accuracy" else "+.3f"
        text[measure] = [f"{mid:{form}} [{low:{form}}, {high:{form}}]" for mid, low, high in ends]
    for need in NEEDS:
        text[need] = np.where(table[need], "yes", "no")
    return text.round(3)


def rates_by_group(table: "pd.DataFrame") -> "pd.DataFrame":
    """Return the columns of `compare`'s table that hold each group's own rates."""
    return table.filter(like=", group ")


def _accuracy(right: np.ndarray, seed: int) -> dict[str, float]:
    # How many right decisions a resample of the rows holds is one binomial draw.
    accuracy, size = float(np.mean(right)), len(right)
    resampled = np.random.default_rng(seed).binomial(size, accuracy, 1000) / size
    low, high = np.quantile(resampled, [0.025, 0.975])
    return {"accuracy": accuracy, "accuracy low": low, "accuracy high": high}


def _decide(rule: Rule, people: People, seed: int) -> Floats:
    return draw_decisions(rule(people.features, people.group), seed)
