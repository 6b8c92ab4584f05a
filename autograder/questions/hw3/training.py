"""Cases for the training loop, and for the choice of alpha."""

import numpy as np

from autograder.questions.hw3 import checks
from autograder.questions.hw3.draws import TORCH_TOLERANCE, Rng, batch, layers, until
from autograder.questions.hw3.gradients import ADVERSARY, BATCH, LINEAR, TWO_LAYERS
from autograder.questions.model import Case, Kind, Question
from solutions.hw3.training import choose_alpha, train_adversarially

BATCHES = [
    BATCH,
    ([[0.5, 1.0], [2.0, -1.0]], [0, 1], [0, 1]),
    ([[-1.0, -1.0], [1.0, 0.5]], [1, 1], [0, 1]),
]
ALPHAS = [1.0, 0.1, 10.0, 3.0]
ACCURACIES = [0.84, 0.86, 0.80, 0.83]
RUNS = 6


def run(
    name: str,
    predictor: tuple[int, ...],
    adversary: tuple[int, ...],
    steps: int,
    optimizer: str,
    decays: bool = True,
) -> Kind:
    def draw(rng: Rng) -> Case:
        batches = [batch(rng, (2, 1, 1, 1 + step), predictor[0]) for step in range(steps)]
        decay = rng.uniform(0.5, 0.7) if decays else 1.0
        return Case(layers(rng, *predictor), layers(rng, *adversary), batches, optimizer, decay)

    return Kind(name, draw)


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


QUESTIONS = [
    Question(
        answer=train_adversarially,
        points=6,
        public={
            "one batch": Case(LINEAR, ADVERSARY, BATCHES[:1], "SGD", 1.0),
            "three batches": Case(LINEAR, ADVERSARY, BATCHES, "SGD", 1.0),
            "the rate halves at each step": Case(LINEAR, ADVERSARY, BATCHES, "SGD", 0.5),
            "two layers, and Adam": Case(TWO_LAYERS, ADVERSARY, BATCHES, "Adam", 0.5),
        },
        hidden=[
            run("one batch", (3,), (1,), 1, "SGD", decays=False),
            run("several batches at a constant rate", (2,), (1,), 3, "SGD", decays=False),
            run("a falling rate, and momentum", (3,), (1,), 4, "momentum"),
            run("deeper players, and Adam", (2, 3, 2), (1, 2), 3, "Adam"),
        ],
        call=checks.call_training,
        trains=True,
        tolerance=TORCH_TOLERANCE,
        hint=(
            "The check compares the weights after training. For each batch: are both lists taken "
            "before any step, and does each optimiser, then the scheduler, step exactly once?"
        ),
    ),
    Question(
        answer=choose_alpha,
        points=3,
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
    ),
]
