"""The cases of soft debiasing."""

import numpy as np
from numpy.random import Generator

from autograder.questions import Case, Kind, Question, Tolerance
from autograder.questions.lab5.draws import floats, rows
from solutions.lab5.soft import soft_gradient, soft_objective


def _kind(
    name: str,
    shape: tuple[int, int, int, int],
    *,
    weight: float = 3.0,
    step: float = 0.3,
    spread: float = 1.0,
    symmetric: bool = False,
) -> Kind:
    """With n words, m neutral ones, k directions and d dimensions, and T `step` from I."""
    n, m, k, d = shape

    def draw(rng: Generator) -> Case:
        change = step * rng.normal(size=(d, d)) / np.sqrt(d)
        transform = np.eye(d) + ((change + change.T) / 2 if symmetric else change)
        basis = np.linalg.qr(rng.normal(size=(d, k)))[0].T
        words, neutral = rows(rng, n, d, spread), rows(rng, m, d, spread)
        return Case(transform, words, neutral, basis, weight * float(rng.uniform(0.5, 1.5)))

    return Kind(name, draw)


WORDS = floats([1, 0, 0], [0.6, 0.8, 0], [0, 1, 1], [1, -1, 0.5])
SHEAR = floats([1, 0.5, 0], [0, 1, 0], [-0.5, 0, 0.5])
PUBLIC = {
    "a diagonal map": Case(np.diag([0.5, 1]), np.eye(2), floats([0.6, 0.8]), floats([1, 0]), 10.0),
    "the first term alone": Case(SHEAR, WORDS, WORDS[1:3], floats([1, 0, 0]), 0.0),
    "the second term alone": Case(np.eye(3), WORDS, WORDS[1:3], floats([0.8, 0, 0.6]), 2.0),
    "both terms, and two directions": Case(
        SHEAR, WORDS, WORDS[1:], floats([0.8, 0, 0.6], [0, 1, 0]), 0.5
    ),
}
HIDDEN = [
    _kind("a weight of zero", (7, 3, 1, 4), weight=0),
    _kind("the identity map", (6, 4, 2, 5), step=0),
    _kind("a symmetric map", (8, 5, 1, 3), symmetric=True),
    _kind("a subspace of three directions", (4, 2, 3, 6), weight=10),
    _kind("rows of any length", (9, 6, 2, 4), weight=0.4, spread=1.6),
    _kind("square matrices, as the solver passes", (4, 4, 1, 4), step=0.7, spread=1.6),
]

QUESTIONS = [
    Question(
        answer=soft_objective,
        points=6,
        public=PUBLIC,
        hidden=HIDDEN,
        hint="Print the two matrices inside the norms for the case above. Are they (n, n) and "
        "(m, k), and does every entry of each reach your sum?",
    ),
    Question(
        answer=soft_gradient,
        points=8,
        public=PUBLIC,
        hidden=HIDDEN,
        # An entry near zero is a difference of large sums, which single precision blurs.
        tolerance=Tolerance(relative=1e-4, absolute=1e-3),
        hint="Nudge one entry of T by 1e-6, and see how your objective changes. Does that match "
        "your gradient's entry, with a weight of 0 and without?",
    ),
]
