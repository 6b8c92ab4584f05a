"""choose_alpha: its cases, known mistakes and other right answers."""

from collections.abc import Sequence

import numpy as np

from autograder.questions.hw3.draws import Rng, until
from autograder.units import Case, Kind, Question
from solutions.hw3.training import choose_alpha

ALPHAS = [1.0, 0.1, 10.0, 3.0]
ACCURACIES = [0.84, 0.86, 0.80, 0.83]
RUNS = 6


def sweep(name: str, gaps: list[float], chosen: int) -> Kind:
    """Runs from the most accurate to the least, with these multiples of the limit as gaps."""

    def draw(rng: Rng) -> Case:
        # Among the last four runs, the chosen one is at neither end: by alpha, or by place.
        alphas = until(
            lambda: rng.choice(np.arange(1, 400), RUNS, replace=False) / 8,
            lambda drawn: min(drawn[2:]) < drawn[chosen] < max(drawn[2:]),
        )
        accuracies = np.sort(rng.choice(np.arange(700, 900), RUNS, replace=False))[::-1] / 1000
        # A power of two, so that a gap at the limit is exactly so in either precision.
        limit = 2.0 ** -int(rng.integers(3, 8))
        order = until(
            lambda: rng.permutation(RUNS).tolist(),
            lambda drawn: (
                min(drawn.index(RUNS - 2), drawn.index(RUNS - 1))
                < drawn.index(chosen)
                < max(drawn.index(RUNS - 2), drawn.index(RUNS - 1))
            ),
        )
        columns = alphas, accuracies, limit * np.array(gaps)
        return Case(*(column[order].tolist() for column in columns), limit)

    return Kind(name, draw, draws=3)


question = Question(
    answer=choose_alpha,
    points=2,
    public={
        "two runs are acceptable": Case(
            [0.1, 1.0, 10.0], [0.86, 0.84, 0.8], [0.1, 0.02, 0.0], 0.03
        ),
        "gaps of both signs": Case(ALPHAS, ACCURACIES, [-0.08, 0.12, 0.01, -0.02], 0.03),
        "a gap at the limit": Case(ALPHAS, ACCURACIES, [0.0625, 0.25, 0.0, 0.03], 0.0625),
        "no run is acceptable": Case(ALPHAS, ACCURACIES, [0.09, 0.12, -0.2, -0.05], 0.03),
        "the largest alpha is the most accurate": Case(
            [3.0, 1.0, 10.0], [0.83, 0.82, 0.84], [0.01, 0.0, 0.02], 0.03
        ),
    },
    hidden=[
        sweep("several runs are acceptable", [3, 1.5, 0.7, 0.9, 0.4, 0.1], chosen=2),
        sweep("gaps of both signs", [-4, 2, -0.6, 0.3, -0.9, 0.1], chosen=2),
        sweep("a gap at the limit", [2, 1.1, 1, 0.5, 0.2, 0.7], chosen=2),
        sweep("no run is acceptable", [3, -6, 2, -1.5, 4, -2.5], chosen=3),
    ],
    hint="First keep the runs whose gap is small enough in size, then compare their accuracy.",
)

Numbers = list[float]


@question.wrong(
    "Any negative gap seems to count as small. Is a gap of -0.3 better than one of 0.02?"
)
def signed_gaps(alphas: Numbers, accuracies: Numbers, gaps: Numbers, limit: float) -> float:
    return choose_alpha(alphas, accuracies, [gap + 1 for gap in gaps], limit + 1)


@question.wrong(
    "You seem always to take the smallest gap. Among acceptable runs, what is left to care about?",
    misconception=True,
)
def always_the_fairest(alphas: Numbers, accuracies: Numbers, gaps: Numbers, limit: float) -> float:
    return alphas[np.abs(gaps).argmin()]


@question.wrong("You seem to take the most accurate of all runs. What is `limit` for?")
def ignores_the_limit(alphas: Numbers, accuracies: Numbers, gaps: Numbers, limit: float) -> float:
    return alphas[np.argmax(accuracies)]


@question.wrong("A gap of exactly `limit` seems to be turned down. Is it acceptable?")
def strict_limit(alphas: Numbers, accuracies: Numbers, gaps: Numbers, limit: float) -> float:
    return choose_alpha(alphas, accuracies, gaps, limit - 1e-9)


@question.wrong("You return nothing when no run is acceptable. Which run is the least bad then?")
def no_fallback(alphas: Numbers, accuracies: Numbers, gaps: Numbers, limit: float) -> float | None:
    return choose_alpha(alphas, accuracies, gaps, limit) if min(map(abs, gaps)) <= limit else None


@question.wrong("You seem to return the run's place in the list. What is asked for?")
def returns_the_index(alphas: Numbers, accuracies: Numbers, gaps: Numbers, limit: float) -> float:
    return alphas.index(choose_alpha(alphas, accuracies, gaps, limit))


@question.wrong(
    "You seem to take the smallest acceptable alpha. Must that run be the most accurate one?",
)
def smallest_alpha(alphas: Numbers, accuracies: Numbers, gaps: Numbers, limit: float) -> float:
    return choose_alpha(alphas, [-alpha for alpha in alphas], gaps, limit)


@question.wrong(
    "When no run is acceptable you seem to take the most negative gap. "
    "Is a gap of -0.2 smaller in size than one of -0.05?",
)
def signed_fallback(alphas: Numbers, accuracies: Numbers, gaps: Numbers, limit: float) -> float:
    return no_fallback(alphas, accuracies, gaps, limit) or alphas[np.argmin(gaps)]


@question.right
def with_masks(alphas: Numbers, accuracies: Numbers, gaps: Numbers, limit: float) -> np.float32:
    sizes = np.abs(np.array(gaps, dtype=np.float32))
    merit = np.where(sizes <= limit, accuracies, -sizes)
    return np.array(alphas, dtype=np.float32)[merit.argmax()]


@question.right
def by_sorting(alphas: Numbers, accuracies: Numbers, gaps: Numbers, limit: float) -> float:
    runs = zip(alphas, accuracies, gaps, strict=True)
    return sorted(runs, key=lambda run: (max(abs(run[2]), limit), -run[1]))[0][0]


@question.right
def best_of_the_acceptable(
    alphas: Sequence[float], accuracies: Sequence[float], gaps: Sequence[float], limit: float
) -> float:
    runs = range(len(alphas))
    ok = [i for i in runs if abs(gaps[i]) <= limit]
    if ok:
        return alphas[max(ok, key=lambda i: accuracies[i])]
    return alphas[min(runs, key=lambda i: abs(gaps[i]))]


@question.right
def by_one_merit(
    alphas: Sequence[float], accuracies: Sequence[float], gaps: Sequence[float], limit: float
) -> float:
    size = np.abs(gaps)
    merit = np.where(size <= limit, accuracies, -size - 1)
    return np.asarray(alphas)[merit.argmax()]


@question.right
def tests_the_indices_with_any(
    alphas: Sequence[float], accuracies: Sequence[float], gaps: Sequence[float], limit: float
) -> float:
    runs = range(len(alphas))
    ok = [i for i in runs if abs(gaps[i]) <= limit]
    # False for [0] too, but a lone acceptable run also has the smallest gap.
    if any(ok):
        return alphas[max(ok, key=lambda i: accuracies[i])]
    return alphas[min(runs, key=lambda i: abs(gaps[i]))]
