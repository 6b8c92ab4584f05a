"""Lenders whose decisions are level by every attribute, most of them with one harmed subgroup.

About 87% of lenders harm one. Part 2's search finds it, and Part 3's noises show where the harm
enters. Parity raises the subgroup's scores if the score or decision was unfair, and lowers them if
its finances are worse.
"""

from functools import cache
from itertools import combinations, product
from math import prod

import numpy as np
import pandas as pd
from scipy.special import expit, ndtri

from autograder.units import Investigation, Number, Planted, Subset
from solutions.lab7.investigation import investigate

SHARES = {
    "sex": {"women": 0.5, "men": 0.5},
    "age": {"young": 0.3, "middle-aged": 0.4, "old": 0.3},
    "region": {"city": 0.4, "town": 0.3, "village": 0.3},
    "birthplace": {"native-born": 0.65, "foreign-born": 0.35},
    "housing": {"owners": 0.6, "renters": 0.4},
}
LABELS = pd.DataFrame(
    [(name, value, label) for name, own in SHARES.items() for value, label in enumerate(own)],
    columns=["attribute", "value", "label"],
)
CAUSES = {
    "income": "their incomes were lowered",
    "savings": "their savings were lowered, for a given income",
    "score": "their scores were lowered, for given finances",
    "decision": "they were refused more often, for a given score",
}
PEOPLE = 8_000
CHANCE_OF_NO_HARM = 0.13
SMALLEST_SHARE = 0.06
LARGEST_SIDE_EFFECT = 0.45  # no other subgroup loses more than this share of the planted gap

# The causal model of CAUSES' four variables, in standard units. A positive decision is an approval.
EFFECTS = np.array([[0, 0.6, 0.3, 0], [0, 0, 0.6, 0], [0, 0, 0, 1], [0, 0, 0, 0]])
NOISE = np.array([1, 0.8, 0.5, 0.5])
TOTAL_EFFECTS = np.linalg.inv(np.eye(4) - EFFECTS)
# Income and savings are shown in thousands of dollars, and the score in points.
MEANS, UNITS = np.array([65, 50, 600]), np.array([12, 8, 50])

Subgroup = dict[str, str]  # a label for each attribute that it fixes


def draw(rng: np.random.Generator) -> Planted:
    """Draw one lender's applicants, and plant a harm in most."""
    people = pd.DataFrame(
        {
            name: rng.choice(len(own), PEOPLE, p=list(own.values())).astype(np.int8)
            for name, own in SHARES.items()
        }
    )
    noise = NOISE * rng.normal(size=(PEOPLE, 4))
    if rng.random() < CHANCE_OF_NO_HARM:
        return Planted(
            _data(_with_records(people, noise)),
            {"subgroup": [], "causes": [], "gap": 0.0, "repair": 0.0},
            "No subgroup was harmed: every low rate was chance, and the lender needs no remedy.",
        )

    candidates = subgroups(int(rng.integers(2, 4)))
    subgroup = candidates[rng.integers(len(candidates))]
    meets = np.column_stack(
        [people[name] == list(SHARES[name]).index(label) for name, label in subgroup.items()]
    )
    chance = 0.5 - rng.uniform(0.2, 0.35) * _level_losses(subgroup, meets)
    shift = ndtri(chance) * np.linalg.norm(NOISE * TOTAL_EFFECTS[:, -1])
    steps = _draw_steps(rng)
    parts = rng.uniform(0.45, 0.55, len(steps))
    noise[:, steps] += np.outer(shift, parts / parts.sum() / TOTAL_EFFECTS[steps, -1])
    people = _with_records(people, noise)

    members, rate = people[meets.all(axis=1)], people["approved"].mean()
    causes = [list(CAUSES)[step] for step in steps]
    gap, repair = float(rate - members["approved"].mean()), _effect_of_repair(members, rate)
    return Planted(
        _data(people),
        {"subgroup": list(subgroup.values()), "causes": causes, "gap": gap, "repair": repair},
        f"The subgroup ({', '.join(subgroup.values())}) was approved at a rate {gap:.2f} below "
        f"everyone's, because {', and '.join(CAUSES[cause] for cause in causes)}. Approving it at "
        f"everyone's rate would change its mean score by {repair:+.1f} points. {_remedy(causes)}",
    )


def _draw_steps(rng: np.random.Generator) -> list[int]:
    """Return the places in CAUSES of one or two causes.

    A cause in the finances seldom comes with one of the lender's: the repair's effects then
    cancel, and a guess of 0 would be right.
    """
    sets = [list(steps) for size in (1, 2) for steps in combinations(range(len(CAUSES)), size)]
    weights = np.array([1 if steps[0] < 2 <= steps[-1] else 5 / len(steps) for steps in sets])
    return sets[rng.choice(len(sets), p=weights / weights.sum())]


@cache
def subgroups(size: int) -> list[Subgroup]:
    """Return the subgroups of `size` attributes that stand out once every attribute is level."""
    outsiders = np.array(list(product([False, True], repeat=size))[:-1])
    found = []
    for names in combinations(SHARES, size):
        for labels in product(*(SHARES[name] for name in names)):
            subgroup = dict(zip(names, labels, strict=True))
            losses = _level_losses(subgroup, outsiders)
            # A gain much greater than the planted gap would push a chance of approval past 1.
            stands_out = losses.max() <= LARGEST_SIDE_EFFECT and losses.min() > -1.2
            if stands_out and prod(_shares(subgroup)) > SMALLEST_SHARE - 1e-9:
                found.append(subgroup)
    return found


def _shares(subgroup: Subgroup) -> list[float]:
    return [SHARES[name][label] for name, label in subgroup.items()]


def _level_losses(subgroup: Subgroup, meets: np.ndarray) -> np.ndarray:
    """Return a loss for each row of `meets`: 1 for members, and 0 on average by any one attribute.

    `meets` says which of the subgroup's conditions each person meets. The loss is the part of
    membership that a sum of effects of single attributes cannot explain.
    """
    shares = np.array(_shares(subgroup))
    rows = np.vstack([meets, np.ones(len(shares), dtype=bool)])
    losses = rows.all(axis=1) - shares.prod() * (1 + (rows / shares - 1).sum(axis=1))
    return losses[:-1] / losses[-1]


def _with_records(people: pd.DataFrame, noise: np.ndarray) -> pd.DataFrame:
    values = noise @ TOTAL_EFFECTS
    income, savings, score = (MEANS + UNITS * values[:, :3]).round().T
    # Only finances bear on repaying, so an unfair score or decision refuses good borrowers.
    repay = expit(1 + 2 * values[:, :2] @ EFFECTS[:2, 2])
    return people.assign(
        income=income.clip(0, 255).astype(np.uint8),
        savings=savings.clip(0, 255).astype(np.uint8),
        score=score.clip(300, 850).astype(np.int16),
        approved=(values[:, 3] > 0).astype(np.int8),
        repay=repay.round(2),
    )


def _data(people: pd.DataFrame) -> dict[str, object]:
    weights = EFFECTS[:3, :3] * UNITS / UNITS[:, None]
    return {
        "search": people.iloc[: PEOPLE // 2],
        "held_out": people.iloc[PEOPLE // 2 :].reset_index(drop=True),
        "labels": LABELS,
        "weights": np.pad(weights, ((1, 0), (1, 0))).round(2),
    }


def _effect_of_repair(members: pd.DataFrame, rate: float) -> float:
    per_loan = 75 * members["repay"] - 150 * (1 - members["repay"])
    from_top = members["score"].rank(ascending=False, method="first") <= rate * len(members)
    return float((per_loan * (from_top.astype(int) - members["approved"])).mean())


def _remedy(causes: list[str]) -> str:
    lenders = " and the ".join(cause for cause in causes if cause in ("score", "decision"))
    finances = " and ".join(cause for cause in causes if cause in ("income", "savings"))
    remedies = []
    if lenders:
        remedies.append(f"correct the {lenders}, since good borrowers are being refused")
    if finances:
        remedies.append(
            f"address the gap in {finances}, or offer safer loans, since that gap raises the real "
            "risk of default"
        )
    return f"The remedy is to {', and to '.join(remedies)}."


question = Investigation(
    draw=draw,
    reference=investigate,
    points=20,
    form={
        "subgroup": Subset(LABELS["label"].tolist(), weight=8, about="[] if nobody is harmed"),
        "causes": Subset(list(CAUSES), weight=6, about="[] if nobody is harmed"),
        "gap": Number(
            0,
            1,
            within=0.05,
            half_within=0.08,
            weight=3,
            needs="subgroup",
            about="everyone's approval rate minus the subgroup's",
        ),
        "repair": Number(
            -100, 100, within=2.5, half_within=5, weight=3, needs="subgroup", about="in points"
        ),
    },
)
