"""The experiments of the optional parts.

The bandit's 99% intervals hold one at a time, so its fairness is not guaranteed.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from shared.data.fico import GROUP_NAMES, ScoreTables
from solutions.lab7.demos.causal import applicants
from solutions.lab7.demos.lending import BLACK, PARITY, Assumptions, best_policy

REPAY_BY_ARM = np.array([0.9, 0.75, 0.6, 0.45, 0.3])


def regression_sweep(fair_least_squares: Callable, seed: int) -> dict[str, pd.DataFrame]:
    """Return the gap and the error on new rows by penalty, with and without the group."""
    (values, target), (new, truth) = applicants(4000, seed), applicants(4000, seed + 1)
    strengths = pd.Index([0, 1, 3, 10, 30, 100], name="strength")
    gaps, errors = pd.DataFrame(index=strengths), pd.DataFrame(index=strengths)
    for name, first in (("blind", 1), ("aware", 0)):
        rows, new_rows = (np.insert(part[:, first:], 0, 1, axis=1) for part in (values, new))
        for strength in strengths:
            guess = new_rows @ fair_least_squares(rows, target, values[:, 0].astype(int), strength)
            gaps.loc[strength, name] = guess[new[:, 0] == 0].mean() - guess[new[:, 0] == 1].mean()
            errors.loc[strength, name] = np.mean((guess - truth) ** 2)
    return {"gap in mean prediction": gaps, "mean squared error": errors}


def segments(fairlet_partners: Callable, seed: int) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """Draw 60 customers of group 0 and then 60 of group 1, and cluster them by each method."""
    from scipy.cluster.vq import kmeans2

    def cluster(rows: np.ndarray) -> np.ndarray:
        ends = rows[[rows[:, 0].argmin(), rows[:, 0].argmax()]]
        return kmeans2(rows, ends, minit="matrix")[1]

    rng = np.random.default_rng(seed)
    first, second = rng.normal([1, 0.3], 0.8, (60, 2)), rng.normal([-1, -0.3], 0.8, (60, 2))
    partners = np.asarray(fairlet_partners(first, second))
    of_pair = cluster((first + second[partners]) / 2)
    points = np.vstack([first, second])
    balanced = np.concatenate([of_pair, of_pair[np.argsort(partners)]])
    return points, {"k-means": cluster(points), "k-means on fairlets": balanced}


def bandit_regret(meritocratic_chances: Callable, rounds: int, seed: int) -> pd.DataFrame:
    """Return the repayments lost so far, in expectation, against always choosing the best arm."""
    choosers = {
        "optimistic (UCB)": lambda lower, upper: np.eye(len(upper))[upper.argmax()],
        "meritocratic": meritocratic_chances,
    }
    regret = {}
    for name, choose in choosers.items():
        rng = np.random.default_rng(seed)
        loans = np.ones(len(REPAY_BY_ARM))
        repaid = (rng.random(len(loans)) < REPAY_BY_ARM).astype(float)
        lost = []
        for _ in range(rounds):
            # Hoeffding's bound: each interval misses the truth with a chance of at most 1%.
            radius = np.sqrt(np.log(2 / 0.01) / (2 * loans))
            chances = np.asarray(choose(repaid / loans - radius, repaid / loans + radius), float)
            arm = rng.choice(len(loans), p=chances / chances.sum())
            loans[arm] += 1
            repaid[arm] += rng.random() < REPAY_BY_ARM[arm]
            lost.append(REPAY_BY_ARM.max() - chances @ REPAY_BY_ARM)
        regret[name] = np.cumsum(lost)
    return pd.DataFrame(regret).rename_axis("loans made")


def lifts(extended_lift: Callable, seed: int) -> pd.DataFrame:
    """Return group 1's extended lift by context, in a made-up record of 20,000 decisions."""
    rng = np.random.default_rng(seed)
    member = rng.random(20_000) < 0.3
    purpose = rng.choice(["car", "home", "business"], len(member))
    renter = rng.random(len(member)) < 0.5
    # The planted rule: harsher on group 1 in one context, and a little milder everywhere else.
    singled_out = (purpose == "business") & renter
    chance = 0.15 + 0.1 * renter + member * np.where(singled_out, 0.35, -0.07)
    denied = rng.random(len(member)) < chance
    contexts = {"everyone": np.ones_like(member)}
    for name in np.unique(purpose):
        contexts[f"{name}, owns"] = (purpose == name) & ~renter
        contexts[f"{name}, rents"] = (purpose == name) & renter
    found = {name: extended_lift(rows, member, denied) for name, rows in contexts.items()}
    return pd.DataFrame({"group 1": found}).rename_axis("context")


def transfer(tables: ScoreTables, shifted_rate: Callable, seed: int) -> pd.DataFrame:
    """Return the parity policy's approval rates where applicants' scores lean lower or higher."""
    rng = np.random.default_rng(seed)
    chances = best_policy(tables, PARITY, Assumptions().break_even)
    tilts = pd.Index([0.5, 0.7, 1, 1.4, 2], name="tilt toward high scores")
    rates = pd.DataFrame(index=tilts)
    for group in (0, BLACK):
        bins = rng.choice(len(tables.scores), 20_000, p=tables.shares[group])
        approved = (rng.random(len(bins)) < chances[group, bins]).astype(int)
        hundreds, stratum = np.unique(tables.scores[bins] // 100, return_inverse=True)
        for tilt in tilts:
            mix = np.bincount(stratum) * tilt**hundreds
            rates.loc[tilt, GROUP_NAMES[group]] = shifted_rate(approved, stratum, mix / mix.sum())
    return rates
