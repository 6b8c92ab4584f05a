"""equalized_odds_point: its cases, known mistakes and other right answers."""

from collections.abc import Callable
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from autograder.questions.lab4 import checks
from autograder.questions.lab4.draws import Array, random_hull
from autograder.units import Case, Kind, Property, Question
from solutions.lab4.odds import equalized_odds_point

_HALVES = np.array([0.5, 0.5])
_CLEAR = 0.01


class _Problem(NamedTuple):
    hull_0: Array
    hull_1: Array
    shares: Array
    base_rates: Array

    def best(self, **changes: Array) -> Array:
        return equalized_odds_point(*self._replace(**changes))

    def moves(self, **changes: Array) -> bool:
        return np.abs(self.best(**changes) - self.best()).max() > _CLEAR

    def has_a_clear_winner(self) -> bool:
        low, high = (self.best(base_rates=self.base_rates + step) for step in (-0.005, 0.005))
        return np.array_equal(low, high)


def _at_a_crossing(problem: _Problem) -> bool:
    knots = np.concatenate([problem.hull_0[:, 0], problem.hull_1[:, 0]])
    return np.abs(knots - problem.best()[0]).min() > _CLEAR


def _crossings(hull_0: Array, hull_1: Array) -> Array:
    """Where two edges meet, strictly inside both, from left to right."""
    found = []
    for (start, end), (other_start, other_end) in product(pairwise(hull_0), pairwise(hull_1)):
        (a, c), (b, d), (x, y) = end - start, other_start - other_end, other_start - start
        if determinant := a * d - b * c:
            along, along_other = (x * d - b * y) / determinant, (a * y - x * c) / determinant
            if 0 < along < 1 and 0 < along_other < 1:
                found.append(start + along * (end - start))
    return np.array(found).reshape(-1, 2)


def _at_one_of_several_crossings(place: int) -> Callable[[_Problem], bool]:
    def holds(problem: _Problem) -> bool:
        if not _at_a_crossing(problem):
            return False
        crossings = _crossings(problem.hull_0, problem.hull_1)
        return len(crossings) > 1 and np.allclose(crossings[place], problem.best())

    return holds


def _height(hull: Array, fpr: Array | float) -> Array:
    return np.interp(np.asarray(fpr), *hull.T)


def _under(other: int, at_zero: bool = False) -> Callable[[_Problem], bool]:
    """The best point is clearly under this group's hull, so it is the other group's corner."""

    def holds(problem: _Problem) -> bool:
        fpr, tpr = problem.best()
        return (fpr == 0) == at_zero and tpr < _height(problem[other], fpr) - _CLEAR

    return holds


def _crosses_after_the_vertical_edge(problem: _Problem) -> bool:
    first_bend = min(hull[hull[:, 0] > 0][0, 0] for hull in problem[:2])
    return _at_a_crossing(problem) and problem.best()[0] < first_bend


def _shares_matter(problem: _Problem) -> bool:
    return problem.moves(shares=_HALVES) and all(
        problem.moves(base_rates=rates) for rates in (_HALVES, 1 - problem.base_rates)
    )


def _smaller_group_matters(problem: _Problem) -> bool:
    return all(problem.moves(shares=alone) for alone in np.eye(2))


def _kind(
    name: str,
    holds: Callable[[_Problem], bool],
    edges: tuple[int, int] = (3, 4),
    vertical: tuple[bool, bool] = (False, False),
    base_rates: tuple[float, float] = (0.1, 0.9),
    twins: bool = False,
) -> Kind:
    """Random problems, redrawn until one has the feature that the kind is named for."""

    def draw(rng: Generator) -> Case:
        while True:
            hull_0 = random_hull(rng, edges[0], vertical[0], flat=twins)
            hull_1 = hull_0.copy() if twins else random_hull(rng, edges[1], vertical[1])
            for _ in range(3):
                smaller = rng.uniform(0.1, 0.35)
                shares = rng.permutation([smaller, 1 - smaller])
                problem = _Problem(hull_0, hull_1, shares, rng.uniform(*base_rates, 2))
                if holds(problem) and problem.has_a_clear_winner():
                    return Case(*problem)

    return Kind(name, draw)


_EARLY = np.array([[0, 0], [0.1, 0.6], [1, 1]])
_LATE = np.array([[0, 0], [0.4, 0.9], [1, 1]])
_ROUND = np.array([[0, 0], [0.1, 0.4], [0.25, 0.65], [0.45, 0.83], [0.7, 0.95], [1, 1]])
_BETTER = np.array([[0, 0], [0.1, 0.8], [0.5, 1], [1, 1]])
_MIDDLE, _BOTH = (0.35, 0.65), (True, True)

question = Question(
    answer=equalized_odds_point,
    points=9,
    public={
        "one hull under the other": Case(
            np.array([[0, 0], [0.1, 0.6], [0.4, 0.9], [1, 1]]),
            np.array([[0, 0], [0.3, 0.6], [1, 1]]),
            _HALVES,
            _HALVES,
        ),
        "hulls that cross": Case(_EARLY, _LATE, _HALVES, np.array([0.6, 0.4])),
        "unequal shares": Case(_ROUND, _BETTER, np.array([0.8, 0.2]), np.array([0.7, 0.2])),
        "vertical first edges": Case(
            np.array([[0, 0], [0, 0.5], [1, 1]]),
            np.array([[0, 0], [0, 0.3], [0.4, 0.9], [1, 1]]),
            np.array([0.4, 0.6]),
            np.array([0.1, 0.2]),
        ),
        "hulls that cross twice": Case(
            np.array([[0, 0], [0.1, 0.4], [0.7, 0.95], [1, 1]]),
            np.array([[0, 0], [0.3, 0.7], [1, 1]]),
            np.array([0.3, 0.7]),
            np.array([0.5, 0.65]),
        ),
        "nearly everybody repays": Case(_EARLY, _LATE, _HALVES, np.array([0.95, 0.9])),
    },
    hidden=[
        _kind("a corner of group 0's hull", _under(1), edges=(6, 3)),
        _kind("a corner of group 1's hull", _under(0), edges=(2, 5)),
        _kind("a crossing", _at_a_crossing, base_rates=_MIDDLE).weighted(4),
        _kind("the first of several crossings", _at_one_of_several_crossings(0), (2, 3)).weighted(
            4
        ),
        _kind("the last of several crossings", _at_one_of_several_crossings(-1), (3, 2)).weighted(
            4
        ),
        _kind("the top of group 0's vertical edge", _under(1, True), (3, 4), _BOTH, (0.05, 0.3)),
        _kind("the top of group 1's vertical edge", _under(0, True), (4, 3), _BOTH, (0.05, 0.3)),
        _kind(
            "a crossing just after a vertical edge",
            _crosses_after_the_vertical_edge,
            edges=(3, 2),
            vertical=(True, False),
        ),
        _kind("unequal shares", _shares_matter, edges=(6, 7)),
        _kind("equal hulls, unequal base rates", _smaller_group_matters, edges=(7, 7), twins=True),
        _kind("approving nobody", lambda case: case.best()[1] == 0, base_rates=(0.02, 0.1)),
        _kind("approving everybody", lambda case: case.best()[0] == 1, base_rates=(0.9, 0.98)),
    ],
    properties=[Property("both groups can reach the point", checks.excess_over_each_hull)],
    hint="Sketch both hulls and shade what lies under both. Where are that region's corners?",
    equivalent={
        "np.array([fpr[best], tpr[best]]) -> [fpr[best], tpr[best]]": "A list is accepted.",
        "lead[:-1] * lead[1:] -> lead[:-1] / lead[1:]": (
            "The sign is the same, and a zero only adds a knot that is tried anyway."
        ),
    },
)


def _cheapest(points: Array, shares: Array, base_rates: Array) -> Array:
    errors = np.outer(points[:, 0], 1 - base_rates) + np.outer(1 - points[:, 1], base_rates)
    return points[np.argmin(errors @ shares)]


def _under_both(hull_0: Array, hull_1: Array, fpr: Array) -> Array:
    return np.column_stack([fpr, np.minimum(_height(hull_0, fpr), _height(hull_1, fpr))])


def _corners(hull_0: Array, hull_1: Array) -> Array:
    return _under_both(hull_0, hull_1, np.union1d(hull_0[:, 0], hull_1[:, 0]))


_NO_CROSSINGS = (
    "You seem to try only the places where a hull has a corner. Sketch two hulls that cross: where "
    "else does the region under both have a corner?"
)


@question.wrong(_NO_CROSSINGS, misconception=True)
def misses_the_crossings(hull_0: Array, hull_1: Array, shares: Array, base_rates: Array) -> Array:
    return _cheapest(_corners(hull_0, hull_1), shares, base_rates)


@question.wrong(_NO_CROSSINGS, misconception=True)
def tries_reachable_vertices_only(
    hull_0: Array, hull_1: Array, shares: Array, base_rates: Array
) -> Array:
    vertices = np.vstack([hull_0, hull_1])
    reachable = vertices[:, 1] <= _under_both(hull_0, hull_1, vertices[:, 0])[:, 1] + 1e-9
    return _cheapest(vertices[reachable], shares, base_rates)


@question.wrong(
    "You seem to stop at the first place where the hulls cross. How often can two hulls cross?",
)
def finds_one_crossing(hull_0: Array, hull_1: Array, shares: Array, base_rates: Array) -> Array:
    points = np.vstack([_corners(hull_0, hull_1), _crossings(hull_0, hull_1)[:1]])
    return _cheapest(points, shares, base_rates)


@question.wrong(
    "You seem to pick the best corner of either hull. Can the other group reach that point?",
)
def takes_the_better_hull(hull_0: Array, hull_1: Array, shares: Array, base_rates: Array) -> Array:
    return _cheapest(np.vstack([hull_0, hull_1]), shares, base_rates)


def _own_bests(hull_0: Array, hull_1: Array, base_rates: Array) -> Array:
    pairs = zip((hull_0, hull_1), np.eye(2), strict=True)
    return np.array([_cheapest(hull, alone, base_rates) for hull, alone in pairs])


@question.wrong(
    "You seem to return each group's own best point. How many points does equalized odds allow?",
    misconception=True,
)
def gives_each_its_own_best(
    hull_0: Array, hull_1: Array, shares: Array, base_rates: Array
) -> Array:
    return _own_bests(hull_0, hull_1, base_rates)


@question.wrong(
    "You seem to average the groups' own best points. Does that average lie under both hulls?",
)
def averages_the_own_bests(hull_0: Array, hull_1: Array, shares: Array, base_rates: Array) -> Array:
    return shares @ _own_bests(hull_0, hull_1, base_rates)


@question.wrong(
    "You seem to weigh the two groups alike. Whose errors count for more if one group is larger?",
)
def ignores_the_shares(hull_0: Array, hull_1: Array, shares: Array, base_rates: Array) -> Array:
    return equalized_odds_point(hull_0, hull_1, _HALVES, base_rates)


@question.wrong(
    "You seem to maximise tpr - fpr. If few people have label 1, which rate matters more?",
)
def ignores_the_base_rates(hull_0: Array, hull_1: Array, shares: Array, base_rates: Array) -> Array:
    return equalized_odds_point(hull_0, hull_1, shares, _HALVES)


@question.wrong(
    "You seem to weigh the fpr by the share with label 1. Among whom do false positives occur?",
)
def swaps_the_two_costs(hull_0: Array, hull_1: Array, shares: Array, base_rates: Array) -> Array:
    return equalized_odds_point(hull_0, hull_1, shares, 1 - base_rates)


@question.wrong(
    "Your two numbers seem to be the wrong way round. Which rate comes first in a hull's rows?",
)
def returns_tpr_first(hull_0: Array, hull_1: Array, shares: Array, base_rates: Array) -> Array:
    return equalized_odds_point(hull_0, hull_1, shares, base_rates)[::-1]


@question.wrong(
    "At fpr 0 you seem to take the foot of a vertical edge. How high can a group get there?",
)
def misses_the_vertical_edge(
    hull_0: Array, hull_1: Array, shares: Array, base_rates: Array
) -> Array:
    points = np.vstack([[0, 0], _corners(hull_0, hull_1)[1:], _crossings(hull_0, hull_1)])
    return _cheapest(points, shares, base_rates)


@question.wrong(
    "You seem to leave out fpr 0 and fpr 1. If nearly everybody repays, which rule errs least?",
)
def skips_the_ends(hull_0: Array, hull_1: Array, shares: Array, base_rates: Array) -> Array:
    points = np.vstack([_corners(hull_0, hull_1)[1:-1], _crossings(hull_0, hull_1)])
    return _cheapest(points, shares, base_rates)


_GRID = (
    "You seem to search a grid of fpr values, which only comes close. At which few places can the "
    "best point lie, and can you compute those exactly?"
)


@question.wrong(_GRID)
def searches_hundredths(hull_0: Array, hull_1: Array, shares: Array, base_rates: Array) -> Array:
    return _cheapest(_under_both(hull_0, hull_1, np.linspace(0, 1, 101)), shares, base_rates)


@question.wrong(_GRID)
def searches_thousandths(hull_0: Array, hull_1: Array, shares: Array, base_rates: Array) -> Array:
    return _cheapest(_under_both(hull_0, hull_1, np.linspace(0, 1, 1001)), shares, base_rates)


@question.right
def by_intersecting_edges(
    hull_0: Array, hull_1: Array, shares: Array, base_rates: Array
) -> tuple[float, ...]:
    points = np.vstack([_corners(hull_0, hull_1), _crossings(hull_0, hull_1)])
    return tuple(map(float, _cheapest(points, shares, base_rates)))


@question.right
def by_linear_programme(hull_0: Array, hull_1: Array, shares: Array, base_rates: Array) -> Array:
    from scipy.optimize import linprog

    starts = np.vstack([hull_0[:-1], hull_1[:-1]])
    outward = (np.vstack([hull_0[1:], hull_1[1:]]) - starts)[:, ::-1] * [-1, 1]
    costs = [shares @ (1 - base_rates), -shares @ base_rates]
    return linprog(costs, outward, (outward * starts).sum(axis=1), bounds=(0, 1)).x


@question.right
def by_zooming_in(hull_0: Array, hull_1: Array, shares: Array, base_rates: Array) -> Array:
    best = np.array([0.5, 0.5])
    for reach in (0.5, 1e-2, 2e-4, 4e-6):
        fpr = np.clip(best[0] + np.linspace(-reach, reach, 101), 0, 1)
        best = _cheapest(_under_both(hull_0, hull_1, fpr), shares, base_rates)
    return best.astype(np.float32)


@question.right
def by_sign_changes(hull_0: Array, hull_1: Array, shares: Array, base_rates: Array) -> Array:
    xs = np.union1d(hull_0[:, 0], hull_1[:, 0])
    diff = np.interp(xs, *hull_0.T) - np.interp(xs, *hull_1.T)
    candidates = list(xs)
    for i in range(len(xs) - 1):
        if diff[i] * diff[i + 1] < 0:
            candidates.append(xs[i] + (xs[i + 1] - xs[i]) * diff[i] / (diff[i] - diff[i + 1]))
    x = np.array(candidates)
    y = np.minimum(np.interp(x, *hull_0.T), np.interp(x, *hull_1.T))
    p = shares @ base_rates
    best = np.argmin((1 - p) * x + p * (1 - y))
    return np.array([x[best], y[best]])


@question.right
def by_slopes_as_constraints(
    hull_0: Array, hull_1: Array, shares: Array, base_rates: Array
) -> Array:
    from scipy.optimize import linprog

    rows, limits = [], []
    for hull in (hull_0, hull_1):
        for (x0, y0), (x1, y1) in pairwise(hull):
            if x1 > x0:
                slope = (y1 - y0) / (x1 - x0)
                rows.append([-slope, 1.0])
                limits.append(y0 - slope * x0)
    cost = [np.sum(shares * (1 - base_rates)), -np.sum(shares * base_rates)]
    return linprog(cost, A_ub=rows, b_ub=limits, bounds=(0, 1)).x
