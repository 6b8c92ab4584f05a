"""counterfactual: its cases, known mistakes and other right answers."""

import numpy as np
from numpy.random import Generator

from autograder.questions.lab7.draws import Array, causal_model
from autograder.units import Case, Kind, Question
from solutions.lab7.causes import counterfactual


def _kind(name: str, variables: int, node: int) -> Kind:
    def draw(rng: Generator) -> Case:
        return Case(*causal_model(rng, 7, variables), node, rng.uniform(1.5, 3))

    return Kind(name, draw)


_THREE = np.array([[0.0, -1.0, -0.3], [0.0, 0.0, 0.6], [0.0, 0.0, 0.0]])
_PEOPLE = np.array([[1.0, 0.5, 0.2], [0.0, -1.0, 2.0]])

question = Question(
    answer=counterfactual,
    points=8,
    public={
        "the first variable": Case(_PEOPLE, _THREE, 0, 0.0),
        "a variable that has a cause": Case(_PEOPLE, _THREE, 1, 2.0),
        "the last variable": Case(_PEOPLE, _THREE, 2, -1.5),
        "a chain of four": Case(
            np.array([[1.0, 3.0, 2.0, 5.0]]), np.diag([2.0, 0.5, -1.0], 1), 0, 2.0
        ),
    },
    hidden=[
        _kind("the first of three variables", 3, 0),
        _kind("a variable with causes and effects", 4, 1),
        _kind("long paths", 6, 0),
        _kind("a variable with several causes", 5, 3),
        _kind("the middle of many variables", 8, 3),
    ],
    hint="Set the node to the value that a row already has. Do you get that row back?",
)


def _set(values: Array, node: int, new_value: float) -> Array:
    return np.where(np.arange(values.shape[1]) == node, new_value, values)


def _forward(start: Array, weights: Array, noise: Array, node: int) -> Array:
    for j in range(node + 1, len(weights)):
        start[:, j] = noise[:, j] + start[:, :j] @ weights[:j, j]
    return start


@question.wrong(
    "Only the node seems to change. What happens to the variables that it causes?",
    misconception=True,
)
def changes_only_the_node(values: Array, weights: Array, node: int, new_value: float) -> Array:
    return _set(values, node, new_value)


@question.wrong(
    "The later variables seem to have lost their noise. What makes each row the same person as "
    "before?",
    misconception=True,
)
def drops_the_noise(values: Array, weights: Array, node: int, new_value: float) -> Array:
    return _forward(_set(values, node, new_value), weights, np.zeros_like(values), node)


@question.wrong(
    "The change seems to travel along one arrow only. Are you computing each variable from the "
    "old values of its causes, or the new?",
    misconception=True,
)
def follows_direct_effects_only(
    values: Array, weights: Array, node: int, new_value: float
) -> Array:
    return _set(values, node, new_value) + np.outer(new_value - values[:, node], weights[node])


@question.wrong(
    "You seem to use a variable's whole value as its noise. How much of it did its causes produce?"
)
def takes_values_for_noise(values: Array, weights: Array, node: int, new_value: float) -> Array:
    return _forward(_set(values, node, new_value), weights, values, node)


@question.wrong(
    "The node's own causes still seem to act on it. What should its column hold at the end?"
)
def sets_the_nodes_noise(values: Array, weights: Array, node: int, new_value: float) -> Array:
    noise = _set(values - values @ weights, node, new_value)
    return noise @ np.linalg.inv(np.eye(len(weights)) - weights)


@question.wrong("You seem to add `new_value` to the node. Is it a change, or the value itself?")
def adds_the_new_value(values: Array, weights: Array, node: int, new_value: float) -> Array:
    return values + new_value * np.linalg.inv(np.eye(len(weights)) - weights)[node]


@question.wrong(
    "You seem to work out the noise with a row of `weights`. Do the causes of variable j stand in "
    "row j, or in column j?"
)
def transposes_the_weights_for_the_noise(
    values: Array, weights: Array, node: int, new_value: float
) -> Array:
    return _forward(_set(values, node, new_value), weights, values - values @ weights.T, node)


@question.right
def by_total_effects(values: Array, weights: Array, node: int, new_value: float) -> Array:
    total = np.linalg.inv(np.eye(len(weights)) - weights)[node]
    return values + np.outer(new_value - values[:, node], total)


@question.right
def by_cutting_the_arrows(values: Array, weights: Array, node: int, new_value: float) -> Array:
    noise = _set(values - values @ weights, node, new_value)
    return np.linalg.solve((np.eye(len(weights)) - _set(weights, node, 0)).T, noise.T).T
