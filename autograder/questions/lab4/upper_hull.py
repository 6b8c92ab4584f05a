"""upper_hull: its cases, known mistakes and other right answers."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from autograder.questions.lab4 import checks
from autograder.questions.lab4.draws import Array, random_hull
from autograder.units import Case, Kind, Property, Question
from solutions.lab4.odds import upper_hull


def _curve(steps: Array) -> Case:
    points = np.vstack([[0, 0], np.cumsum(steps, axis=0)])
    return Case(points / points[-1])


def _staircase(name: str, rows: int, first: list[int], last: list[int]) -> Kind:
    """The ROC curve of a fair scorer, whose best and worst rows have these labels."""

    def draw(rng: Generator) -> Case:
        label = np.arange(rows) % 3 > 0
        ranked = label[np.argsort(-label.astype(float) + rng.normal(size=rows))]
        ranked = np.concatenate([first, ranked, last])
        return _curve(np.column_stack([1 - ranked, ranked]))

    return Kind(name, draw)


def _late_jump(rng: Generator) -> Case:
    """Four corners that all look safe, until one steep step rises over most of them."""
    arc = np.diff(random_hull(rng, 4), axis=0) * [1, 0.3]
    return _curve(np.vstack([[0.02, 0.3], arc, [0.02, rng.uniform(1.5, 2)], [0.8, 0.1]]))


def _under_the_diagonal(rng: Generator) -> Case:
    return _curve(np.diff(random_hull(rng, 5), axis=0)[::-1])


def _close_corners(rng: Generator) -> Case:
    """Steps as short as a large sample's, so that clear bends have tiny cross products."""
    runs = rng.uniform(0.002, 0.003, 4)
    slopes = np.array([5, 4, 3, 2]) + rng.uniform(-0.2, 0.2, 4)
    start = np.column_stack([runs, runs * slopes])
    return _curve(np.vstack([start, [0.4, 0.6], [0.6, 0.4]]))


question = Question(
    answer=upper_hull,
    points=8,
    public={
        "one dent": Case(np.array([[0, 0], [0.2, 0.6], [0.5, 0.65], [0.6, 0.9], [1, 1]])),
        "a point that removes two others": Case(
            np.array([[0, 0], [0.1, 0.3], [0.3, 0.45], [0.5, 0.5], [0.55, 0.95], [1, 1]])
        ),
        "a wide dent": Case(np.array([[0, 0], [0.1, 0.5], [0.4, 0.5], [0.5, 0.65], [1, 1]])),
        "a staircase": Case(
            np.array([[0, 0], [0, 0.25], [0, 0.5], [0.5, 0.5], [0.5, 1], [0.75, 1], [1, 1]])
        ),
        "worse than guessing": Case(np.array([[0, 0], [0.5, 0.1], [0.8, 0.4], [1, 1]])),
        "corners close together": Case(np.array([[0, 0], [0.002, 0.008], [0.006, 0.014], [1, 1]])),
    },
    hidden=[
        _staircase("a staircase that starts upwards", 18, [1, 1, 1], [0, 0]),
        _staircase("a long staircase that starts sideways", 54, [0], [1]).weighted(4),
        Kind("slanted steps", lambda rng: _curve(rng.uniform(0.05, 1, (14, 2)) ** 2)),
        Kind("a point that removes several others", _late_jump, weight=4),
        Kind("every point is a corner", lambda rng: Case(random_hull(rng, 7))),
        Kind("a curve under the diagonal", _under_the_diagonal),
        Kind("corners close together", _close_corners),
    ],
    properties=[
        Property("it runs from (0, 0) to (1, 1)", checks.first_and_last_rows),
        Property("its rows are in order", checks.largest_fall),
        Property("each row is a point of the curve", checks.distance_from_the_curve),
    ],
    view=checks.height_at_each_fpr,
    free_shape=True,
    hint="Sketch the case. After each new point, does the corner before it still stick out?",
    equivalent={
        "run * whole_rise >= rise * whole_run -> run * whole_rise > rise * whole_run": (
            "A point on a straight edge may be kept."
        ),
        "np.array(corners) -> corners": "A list of rows is accepted.",
    },
)


def _turn(before: Array, middle: Array, after: Array) -> float:
    """Positive if `middle` lies under the line between the others."""
    first, second = middle - before, after - middle
    return first[0] * second[1] - first[1] * second[0]


def _scan(points: Array, drops: Callable[..., bool], most: int | None = None) -> Array:
    kept: list[Array] = []
    for point in points:
        for _ in range(most or len(points)):
            if len(kept) > 1 and drops(*kept[-2:], point):
                kept.pop()
        kept.append(point)
    return np.array(kept)


@question.wrong(
    "You seem to build the lower hull. For a point that you drop, on which side of the line "
    "between its neighbours does it lie?",
)
def builds_the_lower_hull(points: Array) -> Array:
    return _scan(points, lambda *three: _turn(*three) <= 0)


@question.wrong(
    "You seem to drop one corner at most for each new point. After a drop, is the corner before "
    "it safe?",
    misconception=True,
)
def drops_once_a_point(points: Array) -> Array:
    return _scan(points, lambda *three: _turn(*three) >= 0, most=1)


@question.wrong(
    "You seem to test each point against its neighbours on the curve only. What if a neighbour is "
    "dropped itself?",
    misconception=True,
)
def tests_neighbours_only(points: Array) -> Array:
    bends = [_turn(*points[row : row + 3]) < 0 for row in range(len(points) - 2)]
    return points[[True, *bends, True]]


@question.wrong(
    "You seem to keep the highest point at each fpr, dents and all. Could a lottery between two "
    "other points beat one of yours?",
)
def keeps_the_top_of_each_step(points: Array) -> Array:
    return points[[True, *(np.diff(points[1:, 0]) > 0), True]]


@question.wrong(
    "You seem to keep every point above the diagonal. Can such a point still lie in a dent?",
)
def keeps_all_above_the_diagonal(points: Array) -> Array:
    return points[[True, *(points[1:-1, 1] > points[1:-1, 0]), True]]


@question.wrong(
    "You seem to lose (0, 0) when the first edge is vertical. Which rule does that point stand "
    "for, and might a lottery need it?",
)
def loses_the_origin(points: Array) -> Array:
    hull = upper_hull(points)
    return hull[1:] if hull[1, 0] == 0 else hull


@question.wrong(
    "Your corners seem to run from (1, 1) back to (0, 0). In which order are they asked for?",
)
def runs_backwards(points: Array) -> Array:
    return upper_hull(points)[::-1]


@question.wrong(
    "You seem never to drop the point after (0, 0). How many corners must the list hold before "
    "you can test its last one?",
)
def never_drops_the_second_point(points: Array) -> Array:
    return np.vstack([points[0], upper_hull(points[1:])])


@question.wrong(
    "You seem to drop true corners that lie close together, as if your test had a tolerance. How "
    "large are its two products when the steps are 0.002 long?",
)
def has_a_coarse_tolerance(points: Array) -> Array:
    return _scan(points, lambda *three: _turn(*three) >= -1e-4)


@question.right
def keeping_straight_points(points: Array) -> list[tuple[float, ...]]:
    return [tuple(row) for row in _scan(points, lambda *three: _turn(*three) > 1e-12)]


@question.right
def by_steepest_angle_in_float32(points: Array) -> Array:
    rows = [0]
    while rows[-1] < len(points) - 1:
        ahead = points[rows[-1] + 1 :] - points[rows[-1]]
        rows.append(rows[-1] + 1 + int(np.argmax(np.arctan2(ahead[:, 1], ahead[:, 0]))))
    return points[rows].astype(np.float32)


@question.right
def by_qhull(points: Array) -> Array:
    from scipy.spatial import ConvexHull

    corners = np.sort(ConvexHull(np.vstack([points, [2, -1]])).vertices)
    return points[corners[:-1]]


@question.right
def by_a_stack(points: Array) -> Array:
    corners: list[Array] = []
    for c in points:
        while len(corners) >= 2:
            a, b = corners[-2], corners[-1]
            if (b[0] - a[0]) * (c[1] - a[1]) < (b[1] - a[1]) * (c[0] - a[0]):
                break
            corners.pop()
        corners.append(c)
    return np.array(corners)


@question.right
def by_splitting_at_the_highest(points: Array) -> Array:
    def between(first: int, last: int) -> list[int]:
        if last - first < 2:
            return []
        dx, dy = points[last] - points[first]
        inner = points[first + 1 : last] - points[first]
        heights = inner[:, 1] * dx - inner[:, 0] * dy
        if heights.max() <= 1e-15:
            return []
        top = first + 1 + int(heights.argmax())
        return [*between(first, top), top, *between(top, last)]

    return points[[0, *between(0, len(points) - 1), len(points) - 1]]
