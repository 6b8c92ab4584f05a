"""Wrong and right ways to write `debiased_gradient`."""

import torch
from torch import Tensor

from autograder.questions.model import Answers
from solutions.hw3.gradients import debiased_gradient

answers = Answers()
QUESTION = "debiased_gradient"


def along(g: Tensor, h: Tensor) -> Tensor:
    return g - debiased_gradient(g, h, 0.0)


@answers.wrong(
    QUESTION, "Your result is g - alpha * h. What has become of the part of g that lies along h?"
)
def no_projection(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    return g - alpha * h


@answers.wrong(
    QUESTION,
    "You seem to add alpha * h. An optimiser steps against your result: "
    "would that step raise the adversary's loss, or lower it?",
)
def helps_the_adversary(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    return debiased_gradient(g, h, -alpha)


@answers.wrong(QUESTION, "Alpha seems to have no effect. Which term pushes against the adversary?")
def ignores_alpha(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    return debiased_gradient(g, h, 0.0)


@answers.wrong(
    QUESTION,
    "You seem to divide by the length of h once. "
    "If h were twice as long, should the projection change?",
)
def divides_by_the_length(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    return g - along(g, h) * h.norm() - alpha * h


@answers.wrong(
    QUESTION,
    "You seem to subtract (g . h) h. That is the projection for one length of h only: which?",
)
def assumes_unit_length(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    return g - (g * h).sum() * h - alpha * h


@answers.wrong(
    QUESTION, "Alpha seems to multiply h at unit length. Which h does the formula's last term use?"
)
def pushes_with_the_unit_vector(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    return g - along(g, h) - alpha * h / (h.norm() + 1e-12)


@answers.wrong(
    QUESTION,
    "Vectors work, but for matrices you seem to sum `inner(g, h)`, which pairs every row with "
    "every other. Which entries should a dot product multiply?",
)
def sums_inner(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    direction = h / (h.norm() + 1e-12)
    return g - torch.inner(g, direction).sum() * direction - alpha * h


@answers.wrong(
    QUESTION,
    "Vectors work, but each row of a matrix seems to be projected on its own. "
    "How many dot products should there be?",
)
def projects_each_row(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    scale = (g * h).sum(-1, keepdim=True) / ((h * h).sum(-1, keepdim=True) + 1e-12)
    return g - scale * h - alpha * h


@answers.wrong(QUESTION, "Your result is right until h is zero. What do you divide by then?")
def nan_when_h_is_zero(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    return g - (g * h).sum() / (h * h).sum() * h - alpha * h


@answers.wrong(
    QUESTION,
    "You seem to project only when g and h agree. Does the formula have a case for each sign?",
)
def projects_one_way_only(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    return debiased_gradient(g, h, alpha) if (g * h).sum() > 0 else g - alpha * h


@answers.wrong(QUESTION, "You seem to project h onto g. Whose direction is to be taken out?")
def projects_onto_g(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    return g - along(h, g) - alpha * h


@answers.wrong(
    QUESTION, "Your values are right, but g itself is changed. What does `-=` do to a tensor?"
)
def updates_g_in_place(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    return g.copy_(debiased_gradient(g, h, alpha))


@answers.wrong(
    QUESTION,
    "You seem to take h for zero when its entries add up to zero. Is (1, -1) all zeros?",
)
def zero_test_by_sum(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    return g if h.sum() == 0 else debiased_gradient(g, h, alpha)


@answers.wrong(
    QUESTION,
    "You seem to take a short h for zero, and return g. "
    "How small is h . h when h has length 0.005, and what is alpha * h then?",
)
def short_h_counts_as_zero(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    return g if h.square().sum() < 1e-4 else debiased_gradient(g, h, alpha)


@answers.right(QUESTION)
def with_a_unit_vector(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    direction = h / (torch.linalg.vector_norm(h) + 1e-8)
    return g - torch.sum(g * direction) * direction - alpha * h


@answers.right(QUESTION)
def flattened_in_double(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    flat_g, flat_h = g.flatten().double(), h.flatten().double()
    coefficient = torch.dot(flat_g, flat_h) / (torch.dot(flat_h, flat_h) + 1e-8)
    return (flat_g - (coefficient + alpha) * flat_h).reshape(g.shape)


@answers.right(QUESTION)
def with_a_threshold_and_an_epsilon(g: Tensor, h: Tensor, alpha: float) -> Tensor:
    square = h.square().sum()
    return g if square < 1e-6 else g - ((g * h).sum() / (square + 1e-6) + alpha) * h
