"""lottery_chances: its cases, known mistakes and other right answers."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from autograder.questions.lab4 import checks
from autograder.questions.lab4.draws import Array, random_hull
from autograder.units import Case, Kind, Property, Question
from solutions.lab4.odds import lottery_chances

Place = Callable[[Generator, Array], Array]


def _part(rng: Generator) -> float:
    """A share that is exact in binary, and is not near 0, a half or 1."""
    return (rng.integers(8, 25) + rng.choice([0, 32])) / 64


def _on_edge(edge: int) -> Place:
    return lambda rng, hull: hull[edge] + _part(rng) * (hull[edge + 1] - hull[edge])


def _under_edge(edge: int) -> Place:
    def place(rng: Generator, hull: Array) -> Array:
        fpr, height = _on_edge(edge)(rng, hull)
        return np.array([fpr, fpr + _part(rng) * (height - fpr)])

    return place


def _on_the_diagonal(rng: Generator, hull: Array) -> Array:
    # A diagonal hull has nothing else to vary, and with few points a hidden case is a public one.
    return np.full(2, _part(rng) + rng.integers(1, 2**12) / 2**18)


def _kind(name: str, place: Place, edges: int, vertical: bool = False, flat: bool = False) -> Kind:
    def draw(rng: Generator) -> Case:
        hull = random_hull(rng, edges, vertical, flat)
        return Case(hull, place(rng, hull))

    return Kind(name, draw)


_HULL = np.array([[0, 0], [0.1, 0.6], [0.4, 0.9], [1, 1]])

question = Question(
    answer=lottery_chances,
    points=8,
    public={
        "on an edge": Case(_HULL, np.array([0.2, 0.7])),
        "under the hull": Case(_HULL, np.array([0.3, 0.6])),
        "under the first edge": Case(_HULL, np.array([0.05, 0.2])),
        "under the last edge": Case(_HULL, np.array([0.7, 0.8])),
        "at a corner": Case(_HULL, np.array([0.4, 0.9])),
        "on a vertical first edge": Case(np.array([[0, 0], [0, 0.8], [1, 1]]), np.array([0, 0.2])),
        "a hull that is the diagonal": Case(np.array([[0.0, 0], [1, 1]]), np.array([0.25, 0.25])),
        "approving everybody": Case(_HULL, np.array([1.0, 1.0])),
    },
    hidden=[
        _kind("under the first edge", _under_edge(0), 3).weighted(3),
        _kind("under a middle edge", _under_edge(3), 6, vertical=True).weighted(3),
        _kind("under a flat last edge", _under_edge(3), 4, flat=True).weighted(3),
        _kind("on an edge", _on_edge(2), 5),
        _kind("at a corner", lambda rng, hull: hull[rng.integers(1, 4)].copy(), 4),
        _kind("on a vertical first edge", _on_edge(0), 3, vertical=True),
        _kind("on the diagonal", _on_the_diagonal, 4),
        _kind("a hull that is the diagonal", _on_the_diagonal, 1),
        _kind("approving nobody", lambda rng, hull: np.zeros(2), 2),
        _kind("approving everybody", lambda rng, hull: np.ones(2), 3),
    ],
    properties=[
        Property("no chance is negative", checks.lowest_negative_chance),
        Property("the chances add up to 1", checks.sum_of_chances),
    ],
    view=checks.point_reached,
    hint="Which lottery reaches the hull straight above the point, and which the diagonal below?",
)


def _above(hull: Array, point: Array) -> Array:
    """The lottery that reaches the hull at the point's fpr."""
    return lottery_chances(hull, np.array([point[0], np.interp(point[0], *hull.T)]))


@question.wrong(
    "Your lottery has the right fpr, but always lands on the hull. What could you mix in to come "
    "down to a point under it?",
    misconception=True,
)
def stays_on_the_hull(hull: Array, point: Array) -> Array:
    return _above(hull, point)


@question.wrong(
    "You seem to put everything on the nearest corner. Which points can one threshold reach?",
)
def takes_the_nearest_corner(hull: Array, point: Array) -> Array:
    return np.eye(len(hull))[np.argmin(np.linalg.norm(hull - point, axis=1))]


def _below(hull: Array, point: Array) -> Array:
    return lottery_chances(hull, point[[0, 0]])


def _trust(hull: Array, point: Array) -> float:
    """How far up the point lies, from the diagonal to the hull."""
    room = np.interp(point[0], *hull.T) - point[0]
    return (point[1] - point[0]) / room if room else 1.0


def _mixed(trust: float, above: Array, below: Array) -> Array:
    return below + trust * (above - below)


@question.wrong(
    "You seem to give the hull's lottery the diagonal's share, and the other way round. For a "
    "point on the hull, how much of the diagonal do you need?",
)
def swaps_hull_and_diagonal(hull: Array, point: Array) -> Array:
    return _mixed(1 - _trust(hull, point), _above(hull, point), _below(hull, point))


@question.wrong(
    "On an edge, you seem to give each corner the other's chance. If the point is nearer to the "
    "right-hand corner, which should be drawn more often?",
)
def swaps_the_two_corners(hull: Array, point: Array) -> Array:
    above = _above(hull, point)
    end = min(int(np.searchsorted(hull[:, 0], point[0], side="right")), len(hull) - 1)
    above[[end - 1, end]] = above[[end, end - 1]]
    return _mixed(_trust(hull, point), above, _below(hull, point))


@question.wrong(
    "Your diagonal lottery seems to approve everybody with chance 1 - fpr. What is its fpr?",
)
def swaps_the_two_ends(hull: Array, point: Array) -> Array:
    return _mixed(_trust(hull, point), _above(hull, point), _below(hull, point)[::-1])


@question.wrong(
    "You seem to measure the point's height from tpr 0. At what height does the diagonal pass "
    "under it?",
)
def measures_from_the_floor(hull: Array, point: Array) -> Array:
    trust = point[1] / max(np.interp(point[0], *hull.T), 1e-12)
    return _mixed(trust, _above(hull, point), _below(hull, point))


@question.wrong(
    "You seem to divide by the hull's height over the diagonal even where that is 0. Which lottery "
    "is enough for a point on the diagonal?",
)
def divides_by_no_room(hull: Array, point: Array) -> Array:
    trust = (point[1] - point[0]) / (np.interp(point[0], *hull.T) - point[0])
    return _mixed(trust, _above(hull, point), _below(hull, point))


@question.wrong(
    "You seem to solve the equations by least squares. Does anything keep a chance from going "
    "below 0?",
)
def allows_negative_chances(hull: Array, point: Array) -> Array:
    return np.linalg.lstsq(np.vstack([hull.T, np.ones(len(hull))]), [*point, 1], rcond=None)[0]


@question.wrong(
    "The diagonal's chances seem to replace what the first and last rows had. If the edge above "
    "the point ends in one of those rows, how many lotteries draw it?",
)
def overwrites_the_ends(hull: Array, point: Array) -> Array:
    above = _above(hull, point)
    above[[0, -1]] = 0
    trust = _trust(hull, point) if point[1] > point[0] else 0.0
    return _mixed(trust, above, _below(hull, point))


@question.wrong(
    "At fpr 0 you seem to take the foot of a vertical edge. Which row is the hull's top there?",
)
def takes_the_foot_of_a_vertical_edge(hull: Array, point: Array) -> Array:
    return _below(hull, point) if point[0] == 0 else lottery_chances(hull, point)


@question.right
def by_triangles_from_the_origin(hull: Array, point: Array) -> list[float]:
    chances = [0.0] * len(hull)
    for row, corners in enumerate(pairwise(hull[1:]), start=1):
        first, second = np.linalg.solve(np.transpose(corners), point)
        if min(first, second) > -1e-9:
            chances[row : row + 2] = first, second
            break
    else:
        chances[-1] = point[0]
    chances[0] = 1 - sum(chances)
    return chances


@question.right
def by_nonnegative_least_squares(hull: Array, point: Array) -> Array:
    from scipy.optimize import nnls

    return nnls(np.vstack([hull.T, np.ones(len(hull))]), np.append(point, 1))[0].astype(np.float32)


@question.right
def with_an_epsilon(hull: Array, point: Array) -> Array:
    trust = (point[1] - point[0]) / (np.interp(point[0], *hull.T) - point[0] + 1e-8)
    return _mixed(trust, _above(hull, point), _below(hull, point))


@question.right
def by_the_notebooks_steps(hull: Array, point: Array) -> Array:
    (x, y), rows = point, np.eye(len(hull))
    below = (1 - x) * rows[0] + x * rows[-1]
    if y - x < 1e-9:
        return below
    j = np.flatnonzero(hull[:, 0] <= x)[-1]
    t = (x - hull[j, 0]) / (hull[j + 1, 0] - hull[j, 0])
    above = (1 - t) * rows[j] + t * rows[j + 1]
    return _mixed((y - x) / (above @ hull[:, 1] - x), above, below)


@question.right
def by_edge_and_diagonal(hull: Array, point: Array) -> Array:
    x, y = point
    m = len(hull)
    j = min(int(np.searchsorted(hull[:, 0], x, side="right")) - 1, m - 2)
    width = hull[j + 1, 0] - hull[j, 0]
    t = (x - hull[j, 0]) / width if width > 0 else 1.0
    above = np.zeros(m)
    above[j], above[j + 1] = 1 - t, t
    below = np.zeros(m)
    below[0], below[-1] = 1 - x, x
    room = above @ hull[:, 1] - x
    mix = np.clip((y - x) / room, 0, 1) if room > 1e-12 else 0.0
    return mix * above + (1 - mix) * below


@question.right
def by_solving_and_rescaling(hull: Array, point: Array) -> Array:
    from scipy.optimize import nnls

    chances, _ = nnls(np.vstack([hull.T, np.ones(len(hull))]), np.append(point, 1.0))
    return chances / chances.sum()
