"""debiased_gradient: its cases, known mistakes and other right answers."""

import numpy as np
import torch
from torch import Tensor

from autograder.questions.hw3 import checks
from autograder.questions.hw3.draws import (
    TORCH_TOLERANCE,
    Rng,
    away_from_zero,
    orthonormal_rows,
    until,
)
from autograder.units import Case, Kind, Property, Question
from solutions.hw3.gradients import debiased_gradient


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


def very_short_h(rng: Rng) -> Case:
    """h . h is just below 1e-6, so an epsilon of 1e-8 changes the projection by about 1%.

    The projection is so small that 1% of it is within the tolerance, and half of it is not.
    """
    across, along_h = orthonormal_rows(rng, 2, 5)
    g = rng.uniform(0.2, 0.4) * across + rng.uniform(0.005, 0.007) * along_h
    return Case(g, rng.uniform(0.00088, 0.00096) * along_h, rng.uniform(2, 5))


question = Question(
    answer=debiased_gradient,
    points=5,
    public={
        "the worked example": Case([3.0, 1.0], [2.0, 0.0], 0.5),
        "g and h point apart": Case([1.0, -2.0, 0.5], [-1.0, 1.0, 0.0], 2.0),
        "matrices": Case([[1.0, 2.0], [0.0, -1.0]], [[0.5, 1.0], [-1.0, 0.5]], 1.0),
        "alpha is 0": Case([1.0, 2.0], [-0.3, -0.1], 0.0),
        "h is tiny, but not zero": Case([2.0, -1.0], [0.003, 0.006], 30.0),
        "h is shorter than 0.001": Case([0.006, 0.3], [0.0009, 0.0], 2.0),
        "h is zero": Case([1.0, 2.0], [0.0, 0.0], 1.0),
    },
    hidden=[
        two_gradients("vectors that agree", (5,), agree=True),
        two_gradients("matrices that point apart", (3, 4), False, 4.0, (2, 5)),
        two_gradients("three axes and a short h", (2, 3, 3), agree=True, h_scale=0.03),
        two_gradients("square matrices and alpha 0", (3, 3), agree=True, alphas=(0, 0)),
        Kind("h has some zeros", h_with_zeros),
        Kind("h is tiny, but not zero", tiny_h),
        Kind("h is shorter than 0.001", very_short_h),
        Kind(
            "h is zero",
            lambda rng: Case(rng.normal(size=(2, 3)), np.zeros((2, 3)), rng.uniform(1, 3)),
        ),
    ],
    properties=[Property("at right angles to h, g is as it was", checks.part_at_right_angles_to_h)],
    call=checks.call_with_tensors,
    tolerance=TORCH_TOLERANCE,
    hint="The dot product of your result with h should be -alpha times h's squared length.",
)


@question.wrong(
    "Your result is g - alpha * h. What has become of the part of g that lies along h?",
    misconception=True,
)
def no_projection(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    return g - alpha * h


@question.wrong(
    "You seem to add alpha * h. An optimiser steps against your result: "
    "would that step raise the adversary's loss, or lower it?",
)
def helps_the_adversary(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    return debiased_gradient(g, h, -alpha)


@question.wrong("Alpha seems to have no effect. Which term pushes against the adversary?")
def ignores_alpha(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    return debiased_gradient(g, h, 0.0)


def along(g: Tensor, h: Tensor) -> Tensor:
    return g - debiased_gradient(g, h, 0.0)


@question.wrong(
    "You seem to divide by the length of h once. "
    "If h were twice as long, should the projection change?",
)
def divides_by_the_length(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    return g - along(g, h) * h.norm() - alpha * h


@question.wrong(
    "You seem to subtract (g . h) h. That is the projection for one length of h only: which?",
)
def assumes_unit_length(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    return g - (g * h).sum() * h - alpha * h


@question.wrong(
    "Alpha seems to multiply h at unit length. Which h does the formula's last term use?"
)
def pushes_with_the_unit_vector(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    return g - along(g, h) - alpha * h / (h.norm() + 1e-12)


@question.wrong(
    "Vectors work, but for matrices you seem to sum `inner(g, h)`, which pairs every row with "
    "every other. Which entries should a dot product multiply?",
)
def sums_inner(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    direction = h / (h.norm() + 1e-12)
    return g - torch.inner(g, direction).sum() * direction - alpha * h


@question.wrong(
    "Vectors work, but each row of a matrix seems to be projected on its own. "
    "How many dot products should there be?",
)
def projects_each_row(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    scale = (g * h).sum(-1, keepdim=True) / ((h * h).sum(-1, keepdim=True) + 1e-12)
    return g - scale * h - alpha * h


@question.wrong("Your result is right until h is zero. What do you divide by then?")
def nan_when_h_is_zero(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    return g - (g * h).sum() / (h * h).sum() * h - alpha * h


@question.wrong(
    "You seem to project only when g and h agree. Does the formula have a case for each sign?",
)
def projects_one_way_only(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    return debiased_gradient(g, h, alpha) if (g * h).sum() > 0 else g - alpha * h


@question.wrong("You seem to project h onto g. Whose direction is to be taken out?")
def projects_onto_g(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    return g - along(h, g) - alpha * h


@question.wrong("Your values are right, but g itself is changed. What does `-=` do to a tensor?")
def updates_g_in_place(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    return g.copy_(debiased_gradient(g, h, alpha))


@question.wrong(
    "You seem to take h for zero when its entries add up to zero. Is (1, -1) all zeros?",
)
def zero_test_by_sum(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    return g if h.sum() == 0 else debiased_gradient(g, h, alpha)


@question.wrong(
    "You seem to take a short h for zero, and return g. "
    "How small is h . h when h has length 0.005, and what is alpha * h then?",
)
def short_h_counts_as_zero(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    return g if h.square().sum() < 1e-4 else debiased_gradient(g, h, alpha)


@question.wrong(
    "You seem to return g when h . h is below about 1e-6. Such an h occurs in training, and its "
    "direction still matters. For which h alone is the projection undefined?",
)
def very_short_h_counts_as_zero(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    return g if h.square().sum() < 1e-6 else debiased_gradient(g, h, alpha)


@question.wrong(
    "You seem to leave out the projection when h is very short. "
    "Does the projection depend on the length of h, or only on its direction?",
)
def very_short_h_is_not_projected(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    return g - alpha * h if h.square().sum() < 1e-6 else debiased_gradient(g, h, alpha)


@question.wrong(
    "You seem to add about 1e-6 to h . h. When h has length 0.001, that is as large as h . h "
    "itself. How much of the projection is then removed?",
)
def epsilon_is_too_large(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    return g - ((g * h).sum() / (h.square().sum() + 1e-6) + alpha) * h


@question.right
def with_a_unit_vector(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    direction = h / (torch.linalg.vector_norm(h) + 1e-8)
    return g - torch.sum(g * direction) * direction - alpha * h


@question.right
def flattened_in_double(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    flat_g, flat_h = g.flatten().double(), h.flatten().double()
    coefficient = torch.dot(flat_g, flat_h) / (torch.dot(flat_h, flat_h) + 1e-8)
    return (flat_g - (coefficient + alpha) * flat_h).reshape(g.shape)


@question.right
def with_a_threshold_and_an_epsilon(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    square = h.square().sum()
    return g if square < 1e-12 else g - ((g * h).sum() / (square + 1e-8) + alpha) * h


@question.right
def with_an_exact_zero_test(task_grad: Tensor, adversary_grad: Tensor, alpha: float) -> Tensor:
    g, h = task_grad, adversary_grad
    hh = (h * h).sum()
    if hh == 0:
        return g.clone()
    return g - (g * h).sum() / hh * h - alpha * h


@question.right
def dots_with_a_unit_vector(task_grad: Tensor, adversary_grad: Tensor, alpha: float) -> Tensor:
    unit = adversary_grad / (adversary_grad.norm() + 1e-8)
    along = torch.dot(task_grad.reshape(-1), unit.reshape(-1))
    return task_grad - along * unit - alpha * adversary_grad
