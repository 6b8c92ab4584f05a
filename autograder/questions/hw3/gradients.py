"""Cases for the projected gradient, and for one step's gradients."""

from typing import Any

import numpy as np
import torch

from autograder.questions.hw3 import checks
from autograder.questions.hw3.draws import (
    TORCH_TOLERANCE,
    Rng,
    away_from_zero,
    batch,
    layers,
    orthonormal_rows,
    until,
)
from autograder.questions.model import Case, Kind, Property, Question
from solutions.hw3.gradients import adversarial_gradients, debiased_gradient

LINEAR = [[[[1.0, -0.5]], [0.25]]]
TWO_LAYERS = [[[[1.0, -0.5], [0.5, 1.0]], [0.25, -0.5]], [[[1.0, -1.0]], [0.5]]]
ADVERSARY = [[[[0.5]], [-0.25]]]
BATCH = [[1.0, 2.0], [-1.0, 0.5], [0.5, -1.0]], [1, 0, 0], [1, 1, 0]
GRAD = "torch.autograd.grad(loss, weights, retain_graph=True"


def two_gradients(
    name: str,
    shape: tuple[int, ...],
    agree: bool,
    h_scale: float = 1.0,
    alphas: tuple[float, float] = (0.3, 0.8),
) -> Kind:
    def draw(rng: Rng) -> Case:
        g, h = until(
            lambda: (away_from_zero(rng, *shape), away_from_zero(rng, *shape)),
            lambda pair: 0.2 < np.vdot(*pair) / np.vdot(pair[1], pair[1]) < 0.8,
        )
        return Case(g, h_scale * (h if agree else -h), rng.uniform(*alphas))

    return Kind(name, draw)


def h_with_zeros(rng: Rng) -> Case:
    """Its entries sum to zero, and some are zero, but h is not."""
    size = float(rng.integers(1, 4))
    h = rng.permutation([size, -size, 0.0, 0.0])
    return Case(rng.normal(size=4) + h, h, rng.uniform(1.5, 3))


def tiny_h(rng: Rng) -> Case:
    """At right angles to g, so that no epsilon in the projection's denominator matters."""
    along_g, along_h = orthonormal_rows(rng, 2, 5)
    return Case(
        rng.uniform(1, 2) * along_g, rng.uniform(0.005, 0.008) * along_h, rng.uniform(20, 30)
    )


def h_is_sizeable(drawn: tuple[Any, Any, Any]) -> bool:
    """An epsilon in the projection's denominator must not matter."""
    predictor = checks.network("predictor", drawn[0])
    features, group, label = map(checks.tensor, drawn[2])
    adversary = checks.network("adversary", drawn[1])
    loss = checks.squared_error(adversary, predictor(features).ravel(), group, label)
    slopes = torch.autograd.grad(loss, list(predictor.parameters()))
    return 0.1 < sum(float(slope.square().sum()) for slope in slopes) < 25


def one_step(
    name: str,
    predictor: tuple[int, ...],
    adversary: tuple[int, ...],
    alphas: tuple[float, float],
    **options: float,
) -> Kind:
    def draw(rng: Rng) -> Case:
        drawn = until(
            lambda: (
                layers(rng, *predictor),
                layers(rng, *adversary),
                batch(rng, (3, 1, 1, 2), predictor[0]),
            ),
            h_is_sizeable,
        )
        return Case(*drawn, rng.uniform(*alphas), **options)

    return Kind(name, draw)


def blank_adversary(rng: Rng) -> Case:
    return Case(layers(rng, 3), [[[[0.0]], [0.0]]], batch(rng, (1, 2, 2, 1), 3), rng.uniform(2, 3))


QUESTIONS = [
    Question(
        answer=debiased_gradient,
        points=6,
        public={
            "the worked example": Case([3.0, 1.0], [2.0, 0.0], 0.5),
            "g and h point apart": Case([1.0, -2.0, 0.5], [-1.0, 1.0, 0.0], 2.0),
            "matrices": Case([[1.0, 2.0], [0.0, -1.0]], [[0.5, 1.0], [-1.0, 0.5]], 1.0),
            "alpha is 0": Case([1.0, 2.0], [-0.3, -0.1], 0.0),
            "h is tiny, but not zero": Case([2.0, -1.0], [0.003, 0.006], 30.0),
            "h is zero": Case([1.0, 2.0], [0.0, 0.0], 1.0),
        },
        hidden=[
            two_gradients("vectors that agree", (5,), agree=True),
            two_gradients("matrices that point apart", (3, 4), False, 4.0, (2, 5)),
            two_gradients("three axes and a short h", (2, 3, 3), agree=True, h_scale=0.03),
            two_gradients("square matrices and alpha 0", (3, 3), agree=True, alphas=(0, 0)),
            Kind("h has some zeros", h_with_zeros),
            Kind("h is tiny, but not zero", tiny_h),
            Kind(
                "h is zero",
                lambda rng: Case(rng.normal(size=(2, 3)), np.zeros((2, 3)), rng.uniform(1, 3)),
            ),
        ],
        properties=[
            Property("at right angles to h, g is as it was", checks.part_at_right_angles_to_h)
        ],
        call=checks.call_with_tensors,
        tolerance=TORCH_TOLERANCE,
        hint="The dot product of your result with h should be -alpha times h's squared length.",
    ),
    Question(
        answer=adversarial_gradients,
        points=7,
        public={
            "a linear predictor": Case(LINEAR, ADVERSARY, BATCH, 0.5),
            "a predictor with two layers": Case(TWO_LAYERS, ADVERSARY, BATCH, 2.0),
            "every .grad holds 1.0 from an earlier step": Case(
                LINEAR, ADVERSARY, BATCH, 0.5, old_grad=1.0
            ),
            "the adversary's weights are zero": Case(LINEAR, [[[[0.0]], [0.0]]], BATCH, 1.0),
        },
        hidden=[
            one_step("a linear predictor", (4,), (1,), (0.3, 0.7)),
            one_step("two layers each", (3, 3), (1, 2), (1.5, 3)),
            one_step("three layers and alpha 0", (2, 3, 2), (1,), (0, 0)),
            one_step(".grad holds an earlier step's values", (3,), (1,), (1.5, 3), old_grad=0.7),
            Kind("the adversary's weights are zero", blank_adversary),
        ],
        properties=[
            Property("the adversary's gradients are right", checks.for_the_adversary),
            Property("the predictor's gradients are right", checks.for_the_predictor),
        ],
        call=checks.call_gradients,
        tolerance=TORCH_TOLERANCE,
        hint=(
            "There are three gradients to take: of the task loss for the predictor, and of the "
            "adversary's loss for each player. Are they kept apart?"
        ),
        equivalent={
            f"{GRAD}, materialize_grads=True) -> {GRAD}{ending})": (
                "They differ only if a loss leaves a player out of its graph. The notebook advises "
                "allowing for that, but the task does not ask it, so no case does."
            )
            for ending in ("", ", materialize_grads=False")
        },
    ),
]
