"""The reference investigation: which subgroup a lender harms, how, and what a repair would do."""

import numpy as np
import pandas as pd

from shared.feedback.datasets import Dataset
from solutions.lab7.causes import fair_inputs
from solutions.lab7.impact import approve_from_top, score_change
from solutions.lab7.subgroups import credible_interval, worst_subgroup


def investigate(lender: Dataset) -> dict[str, object]:
    """Find the harmed subgroup, the causes and size of its gap, and the effect of a repair."""
    attributes = lender.labels["attribute"].unique().tolist()
    search, held_out = lender.search, lender.held_out
    pattern = worst_subgroup(search[attributes].to_numpy(), search["approved"].to_numpy(), 200)
    suspect = {name: value for name, value in zip(attributes, pattern, strict=True) if value >= 0}
    conditions = _without_lucky_conditions(held_out, suspect)
    if not _is_clearly_low(held_out, _meets(held_out, conditions)):
        return {"subgroup": [], "causes": [], "gap": 0.0, "repair": 0.0}

    # The subgroup is confirmed, so both halves can serve to measure it.
    everyone = pd.concat([search, held_out])
    member = _meets(everyone, conditions)
    label_of = {(name, value): label for name, value, label in lender.labels.to_numpy()}
    rate = everyone["approved"].mean()
    return {
        "subgroup": [label_of[condition] for condition in conditions.items()],
        "causes": _causes(everyone, member, lender.weights),
        "gap": float(rate - everyone["approved"][member].mean()),
        "repair": _effect_of_repair(everyone[member], rate),
    }


def _meets(people: pd.DataFrame, conditions: dict[str, int]) -> np.ndarray:
    """Return which people meet all the conditions."""
    meets = np.ones(len(people), dtype=bool)
    for name, value in conditions.items():
        meets &= people[name].to_numpy() == value
    return meets


def _is_clearly_low(people: pd.DataFrame, chosen: np.ndarray) -> bool:
    """Return True if the chosen people's whole 99% interval lies below everyone's approval rate."""
    approved = people["approved"].to_numpy()
    _, upper = credible_interval(approved[chosen].sum(), chosen.sum(), approved.mean(), 4, 0.99)
    return bool(upper < approved.mean())


def _without_lucky_conditions(people: pd.DataFrame, conditions: dict[str, int]) -> dict[str, int]:
    """Drop each condition that shuts out people who are also approved too seldom."""
    for name in list(conditions):
        others = {other: value for other, value in conditions.items() if other != name}
        if _is_clearly_low(people, _meets(people, others) & ~_meets(people, conditions)):
            conditions = others
    return conditions


def _causes(people: pd.DataFrame, member: np.ndarray, weights: np.ndarray) -> list[str]:
    """Return the steps at which members fall over three standard errors behind the others."""
    finances = ["income", "savings", "score"]
    noises = fair_inputs(np.column_stack([member, people[finances]]), weights, 0)
    unexplained = dict(zip(finances, noises.T, strict=True))
    # The decision is not linear in the score, so compare people in narrow bands of scores.
    approved = people["approved"]
    usual = approved.groupby(people["score"].to_numpy() // 10).transform("mean")
    unexplained["decision"] = approved.to_numpy() - usual.to_numpy()
    error = np.sqrt(1 / member.sum() + 1 / (~member).sum())
    return [
        step
        for step, noise in unexplained.items()
        if noise[~member].mean() - noise[member].mean() > 3 * error * noise.std()
    ]


def _effect_of_repair(members: pd.DataFrame, rate: float) -> float:
    """Return the members' mean change of score if approved from the top, minus that of today."""
    ranked = members.sort_values("score", kind="stable")
    shares, repay = np.full(len(ranked), 1 / len(ranked)), ranked["repay"].to_numpy()
    repaired = score_change(shares, repay, approve_from_top(shares, rate), 75, 150)
    return repaired - score_change(shares, repay, ranked["approved"].to_numpy(), 75, 150)
