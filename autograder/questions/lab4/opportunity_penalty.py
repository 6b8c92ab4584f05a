"""opportunity_penalty: its cases, known mistakes and other right answers."""

import numpy as np
from numpy.random import Generator

from autograder.questions.lab4.common.penalties import (
    FEATURES,
    PENALTY_PARTS,
    Result,
    draw_model,
    feature_covariances,
    penalty_along,
)
from autograder.questions.lab4.covariance_penalty import by_numpy_cov, by_the_formula
from autograder.questions.lab4.draws import Array, shuffled_groups
from autograder.units import Case, Kind, Question
from solutions.lab4.penalties import opportunity_penalty


def _opportunity(name: str, cells: list[int], width: int, sign: int, strength: float) -> Kind:
    """`cells` counts the rows of (group, label) = (0, 0), (0, 1), (1, 0) and (1, 1)."""

    def draw(rng: Generator) -> Case:
        group, label = np.divmod(shuffled_groups(rng, cells), 2)
        coefficients, features = draw_model(rng, group, width, sign)
        features += np.outer(label, rng.uniform(1, 2, width))
        return Case(coefficients, features, group, label, strength * rng.uniform(1, 2))

    return Kind(name, draw)


question = Question(
    answer=opportunity_penalty,
    points=5,
    optional=True,
    public={
        "three of five rows have label 1": Case(
            np.array([-1.0, 0.5]),
            FEATURES,
            np.array([0, 1, 0, 1, 0]),
            np.array([1, 0, 1, 1, 0]),
            10.0,
        ),
        "two of five rows have label 1": Case(
            np.array([2.0, 1.0]),
            FEATURES,
            np.array([1, 1, 0, 1, 0]),
            np.array([0, 1, 0, 0, 1]),
            0.5,
        ),
    },
    hidden=[
        _opportunity("label 1 is rare in group 1", [4, 11, 8, 3], 3, -1, 20.0),
        _opportunity("label 1 is rare in group 0", [12, 2, 3, 6], 5, 1, 0.2),
        _opportunity("group 1 has only label 1", [7, 5, 0, 3], 2, 1, 3.0),
    ],
    properties=PENALTY_PARTS,
    hint="Which rows does equal opportunity speak of? Every mean and count is over those alone.",
)


@question.wrong(
    "You seem to use every row, which aims at demographic parity. Of whom does equal opportunity "
    "speak?",
    misconception=True,
)
def uses_every_row(
    coefficients: Array, features: Array, group: Array, label: Array, strength: float
) -> Result:
    return penalty_along(feature_covariances(features, group), coefficients, strength)


@question.wrong(
    "You seem to use the rows with label 0, which aims at equal false positive rates. Whose "
    "chances should be equal?",
)
def uses_the_defaulters(
    coefficients: Array, features: Array, group: Array, label: Array, strength: float
) -> Result:
    return opportunity_penalty(coefficients, features, group, 1 - label, strength)


@question.wrong(
    "You seem to centre the group on its mean over all the rows. Is group 1's share the same among "
    "those with label 1?",
)
def centres_on_everyone(
    coefficients: Array, features: Array, group: Array, label: Array, strength: float
) -> Result:
    return penalty_along(
        (label * (group - group.mean())) @ features / label.sum(), coefficients, strength
    )


@question.wrong(
    "You seem to add up the rows with label 1 but divide by the number of all rows. What is n now?",
)
def divides_by_every_row(
    coefficients: Array, features: Array, group: Array, label: Array, strength: float
) -> Result:
    return opportunity_penalty(coefficients, features, group, label, strength * label.mean() ** 2)


@question.wrong(
    "You seem to index with the labels themselves, which picks rows 0 and 1 over and over. What "
    "dtype does a mask need?",
)
def indexes_with_integers(
    coefficients: Array, features: Array, group: Array, label: Array, strength: float
) -> Result:
    return penalty_along(feature_covariances(features[label], group[label]), coefficients, strength)


@question.wrong(
    "You seem to set the features of the rows with label 0 to zero. Do those rows still count in "
    "the means?",
)
def zeroes_the_other_rows(
    coefficients: Array, features: Array, group: Array, label: Array, strength: float
) -> Result:
    return penalty_along(
        feature_covariances(features * label[:, None], group), coefficients, strength
    )


@question.right
def by_weighted_means(
    coefficients: Array, features: Array, group: Array, label: Array, strength: float
) -> Result:
    centred = group - np.average(group, weights=label)
    vector = np.average(centred[:, None] * features, axis=0, weights=label)
    return penalty_along(vector, coefficients, strength)


@question.right
def by_row_numbers(
    coefficients: Array, features: Array, group: Array, label: Array, strength: float
) -> list:
    rows = [row for row, outcome in enumerate(label) if outcome]
    return by_numpy_cov(coefficients, features[rows], group[rows], strength)


@question.right
def on_the_repayers(
    coefficients: Array, features: Array, group: Array, label: Array, strength: float
) -> tuple[float, Array]:
    repays = label == 1
    return by_the_formula(coefficients, features[repays], group[repays], strength)


@question.right
def by_labels_as_weights(
    coefficients: Array, features: Array, group: Array, label: Array, strength: float
) -> tuple[float, Array]:
    weight = label / label.sum()
    c = np.einsum("i,i,ij->j", weight, group - np.average(group, weights=weight), features)
    cov = float(np.dot(c, coefficients))
    return strength * cov**2 / 2, strength * cov * c
