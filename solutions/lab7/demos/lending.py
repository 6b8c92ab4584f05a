"""A lender on the FICO tables: its best policy under each criterion, once and over many rounds."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.linalg import block_diag
from scipy.optimize import linprog
from scipy.sparse import csr_array

from shared.data.fico import GROUP_NAMES, HIGHEST, LOWEST, ScoreTables

UNCONSTRAINED, ONE_THRESHOLD = "greatest profit", "one threshold"
OPPORTUNITY, ODDS, PARITY = "equal opportunity", "equalized odds", "demographic parity"
POLICIES = (UNCONSTRAINED, ONE_THRESHOLD, OPPORTUNITY, ODDS, PARITY)
BLACK = GROUP_NAMES.index("Black")
STEP = 5  # the width in points of the simulation's bins
FURTHEST_LIMIT = 2000  # 15 rounds of +75 or -150 points reach neither this nor its negative


@dataclass(frozen=True)
class Assumptions:
    gain: float = 75  # points for repaying
    loss: float = 150  # points lost by default
    break_even: float = 0.82  # the chance of repaying at which a loan makes no profit
    # Over many rounds: 1 if people repay like others at their new score, 0 if they never change.
    follows_score: float = 1.0
    floor: float = LOWEST  # over many rounds: no score falls below this
    ceiling: float = HIGHEST  # and none rises above this

    def __post_init__(self) -> None:
        if not (0 < self.break_even < 1 and 0 <= self.follows_score <= 1):
            raise ValueError("break_even and follows_score are between 0 and 1, as in 0.82")
        if min(self.gain, self.loss) < 0:
            raise ValueError("gain and loss cannot be negative: loss=150 takes 150 points away")
        if not HIGHEST <= self.ceiling <= FURTHEST_LIMIT:
            raise ValueError(f"ceiling is between {HIGHEST} and {FURTHEST_LIMIT} points")
        if not -FURTHEST_LIMIT <= self.floor <= LOWEST:
            raise ValueError(f"floor is between {-FURTHEST_LIMIT} and {LOWEST} points")


def profits(tables: ScoreTables, break_even: float) -> np.ndarray:
    """Return the (g, k) profits of approving each bin of each group, per applicant."""
    return tables.sizes[:, None] * tables.shares * (tables.repay - break_even)


def best_policy(tables: ScoreTables, policy: str, break_even: float) -> np.ndarray:
    """Return the (g, k) chances of approval that earn the most while meeting the criterion."""
    earned = profits(tables, break_even)
    if policy == UNCONSTRAINED:
        return (earned > 0).astype(float)
    if policy == ONE_THRESHOLD:
        from_here_up = earned.sum(axis=0)[::-1].cumsum()[::-1]
        cut = np.append(from_here_up, 0).argmax()
        return np.ones_like(earned) * (np.arange(len(from_here_up)) >= cut)
    repayers, defaulters = tables.shares * tables.repay, tables.shares * (1 - tables.repay)
    among = {PARITY: [tables.shares], OPPORTUNITY: [repayers], ODDS: [repayers, defaulters]}
    rates = [block_diag(*(who / who.sum(axis=1, keepdims=True))) for who in among[policy]]
    gaps = np.vstack([rate[1:] - rate[0] for rate in rates])
    scale = np.abs(earned).max()  # the solver's tolerances are absolute
    found = linprog(
        -earned.ravel() / scale,
        A_eq=gaps,
        b_eq=np.zeros(len(gaps)),
        bounds=(0, 1),
        options={"presolve": False},  # it fails on the nearly empty bins of later rounds
    )
    return found.x.reshape(earned.shape)


def one_round(tables: ScoreTables, score_change: Callable, terms: Assumptions) -> pd.DataFrame:
    """Return each policy's share of the greatest profit, and each group's approvals and change."""
    earned = profits(tables, terms.break_even)
    rows = {}
    for policy in POLICIES:
        chances = best_policy(tables, policy, terms.break_even)
        row = {("lender", "profit"): np.sum(earned * chances) / earned[earned > 0].sum()}
        for name, *own in zip(GROUP_NAMES, tables.shares, tables.repay, chances, strict=True):
            row[name, "approved"] = own[0] @ own[2]
            row[name, "change"] = score_change(*own, terms.gain, terms.loss)
        rows[policy] = row
    return pd.DataFrame(list(rows.values()), list(rows), pd.MultiIndex.from_tuples(row))


def outcome_curve(
    tables: ScoreTables, score_change: Callable, approve_from_top: Callable, terms: Assumptions
) -> pd.DataFrame:
    """Return each group's mean change of score, by the share of it that is approved."""
    rates = pd.Index(np.linspace(0, 1, 101), name="approval rate")
    curves = {}
    for name, shares, repay in zip(GROUP_NAMES, tables.shares, tables.repay, strict=True):
        held = shares > 0
        policies = (np.asarray(approve_from_top(shares[held], rate)) for rate in rates)
        curves[name] = [
            score_change(shares[held], repay[held], chances, terms.gain, terms.loss)
            for chances in policies
        ]
    return pd.DataFrame(curves, rates)


def _moves(starts: np.ndarray, grid: np.ndarray) -> np.ndarray:
    """Split each start between the two nearest grid scores, keeping its mean: a row for each."""
    distance = np.abs(starts.clip(grid[0], grid[-1])[:, None] - grid)
    return np.maximum(1 - distance / STEP, 0)


def mean_scores(tables: ScoreTables, policy: str, terms: Assumptions, rounds: int) -> pd.DataFrame:
    """Return each group's mean score after each round, with the policy chosen anew every time."""
    grid = STEP * np.arange(round(terms.floor / STEP), round(terms.ceiling / STEP) + 1.0)
    up, down = (csr_array(_moves(grid + change, grid)) for change in (terms.gain, -terms.loss))
    # `people` and `repay` are indexed by group, first score and present score.
    people = tables.shares[:, :, None] * _moves(tables.scores, grid)
    at_present = np.array([np.interp(grid, tables.scores, own) for own in tables.repay])
    repay = terms.follows_score * at_present[:, None, :]
    repay = repay + (1 - terms.follows_score) * tables.repay[:, :, None]
    means = [people.sum(axis=1) @ grid]
    for _ in range(rounds):
        shares = people.sum(axis=1)
        observed = (people * repay).sum(axis=1) / np.maximum(shares, 1e-300)
        now = ScoreTables(grid, tables.sizes, shares, observed)
        lent = people * best_policy(now, policy, terms.break_even)[:, None, :]
        repaid, defaulted = ((lent * part).reshape(-1, len(grid)) for part in (repay, 1 - repay))
        people = people - lent + (repaid @ up + defaulted @ down).reshape(people.shape)
        means.append(people.sum(axis=1) @ grid)
    return pd.DataFrame(means, columns=GROUP_NAMES).rename_axis("round")


def many_rounds(tables: ScoreTables, terms: Assumptions, rounds: int) -> dict[str, pd.DataFrame]:
    policies = (UNCONSTRAINED, ONE_THRESHOLD, OPPORTUNITY, PARITY)
    return {policy: mean_scores(tables, policy, terms, rounds) for policy in policies}


def start_and_ends(histories: dict[str, pd.DataFrame]) -> str:
    """Describe Black applicants' mean score at the start, and after each policy's last round."""
    start = histories[UNCONSTRAINED]["Black"].iloc[0]
    ends = [f"{policy}: {means['Black'].iloc[-1]:.0f}" for policy, means in histories.items()]
    return "\n".join([f"Black applicants start at a mean of {start:.0f}, and end at:", *ends])
