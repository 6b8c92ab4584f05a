"""fair_inputs: its cases, known mistakes and other right answers."""

import numpy as np
from numpy.random import Generator

from autograder.questions.lab7.draws import Array, causal_model
from autograder.units import Case, Kind, Question
from solutions.lab7.causes import fair_inputs


def _kind(name: str, variables: int, node: int) -> Kind:
    def draw(rng: Generator) -> Case:
        return Case(*causal_model(rng, 7, variables), node)

    return Kind(name, draw)


_THREE = np.array([[0.0, -1.0, -0.3], [0.0, 0.0, 0.6], [0.0, 0.0, 0.0]])
_PEOPLE = np.array([[1.0, 0.5, 0.2], [0.0, -1.0, 2.0]])

question = Question(
    answer=fair_inputs,
    points=4,
    public={
        "the first variable": Case(_PEOPLE, _THREE, 0),
        "the middle variable": Case(_PEOPLE, _THREE, 1),
        "the last variable": Case(_PEOPLE, _THREE, 2),
    },
    hidden=[
        _kind("the first of four variables", 4, 0),
        _kind("a node with causes and effects", 5, 2),
        _kind("a node that causes nothing", 4, 3),
    ],
    hint="For one variable, what do its causes contribute, and what is left over?",
)


@question.wrong(
    "You seem to drop the node and keep the other values. Would those stay the same in a "
    "counterfactual?",
    misconception=True,
)
def only_blinds(values: Array, weights: Array, node: int) -> Array:
    return np.delete(values, node, axis=1)


@question.wrong(
    "You seem to return every variable's noise. Which column would give the group away?"
)
def keeps_the_node(values: Array, weights: Array, node: int) -> Array:
    return values - values @ weights


@question.wrong("You seem to drop the first column every time. Which variable is the node?")
def drops_the_first_column(values: Array, weights: Array, node: int) -> Array:
    return fair_inputs(values, weights, 0)


@question.wrong(
    "You seem to subtract only the node's direct effect. What about a variable's other causes?"
)
def removes_only_the_nodes_effect(values: Array, weights: Array, node: int) -> Array:
    return np.delete(values - np.outer(values[:, node], weights[node]), node, axis=1)


@question.wrong(
    "You seem to drop the node before working out the noise. Is its effect still in the other "
    "columns?"
)
def drops_the_node_too_soon(values: Array, weights: Array, node: int) -> Array:
    rest = np.delete(values, node, axis=1)
    return rest - rest @ np.delete(np.delete(weights, node, axis=0), node, axis=1)


@question.wrong(
    "You seem to subtract a variable's effects. Do the causes of variable j stand in row j, or in "
    "column j?"
)
def transposes_the_weights(values: Array, weights: Array, node: int) -> Array:
    return fair_inputs(values, weights.T, node)


@question.right
def column_by_column(values: Array, weights: Array, node: int) -> Array:
    others = [j for j in range(len(weights)) if j != node]
    return np.column_stack([values[:, j] - values[:, :j] @ weights[:j, j] for j in others])


@question.right
def by_one_product(values: Array, weights: Array, node: int) -> Array:
    return values @ (np.eye(len(weights)) - weights)[:, np.arange(len(weights)) != node]
