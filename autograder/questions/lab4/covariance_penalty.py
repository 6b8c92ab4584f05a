"""covariance_penalty: its cases, known mistakes and other right answers."""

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
from autograder.questions.lab4.draws import Array, shuffled_groups
from autograder.units import Case, Kind, Question
from solutions.lab4.penalties import covariance_penalty


def _parity(name: str, sizes: list[int], width: int, sign: int, strength: float) -> Kind:
    def draw(rng: Generator) -> Case:
        group = shuffled_groups(rng, sizes)
        return Case(*draw_model(rng, group, width, sign), group, strength * rng.uniform(1, 2))

    return Kind(name, draw)


question = Question(
    answer=covariance_penalty,
    points=7,
    public={
        "two rows": Case(
            np.array([1.0, 2.0]), np.array([[0.0, 1.0], [4.0, 3.0]]), np.array([0, 1]), 3.0
        ),
        "unequal groups, and group 1 behind": Case(
            np.array([-1.0, 0.5]), FEATURES, np.array([0, 1, 0, 1, 0]), 10.0
        ),
    },
    hidden=[
        _parity("group 1 is smaller and ahead", [13, 5], 3, 1, 3.0),
        _parity("group 1 is larger and behind", [4, 11], 5, -1, 100.0),
        _parity("as many features as rows", [4, 2], 6, -1, 0.2),
        _parity("strength 0", [5, 3], 2, 1, 0.0),
    ],
    properties=PENALTY_PARTS,
    hint="Find the (d,) vector c first. The covariance, penalty and gradient follow from it.",
)


@question.wrong(
    "You seem to multiply the logits by the group as it is, so group 0 drops out. What does a "
    "covariance subtract first?",
    misconception=True,
)
def forgets_to_centre(
    coefficients: Array, features: Array, group: Array, strength: float
) -> Result:
    return penalty_along(group @ features / len(group), coefficients, strength)


@question.wrong(
    "You seem to centre the group at 0.5. What is its mean when the groups differ in size?",
)
def centres_at_a_half(
    coefficients: Array, features: Array, group: Array, strength: float
) -> Result:
    return penalty_along((group - 0.5) @ features / len(group), coefficients, strength)


@question.wrong(
    "Your covariance seems to divide by n - 1, as `np.cov` does. What does the formula divide by?",
)
def divides_by_n_minus_one(
    coefficients: Array, features: Array, group: Array, strength: float
) -> Result:
    size = len(group)
    return penalty_along(
        feature_covariances(features, group) * size / (size - 1), coefficients, strength
    )


@question.wrong(
    "Your covariance seems to be a sum over the rows. Should it grow with the size of the data?",
)
def sums_the_rows(coefficients: Array, features: Array, group: Array, strength: float) -> Result:
    return penalty_along(feature_covariances(features, group) * len(group), coefficients, strength)


@question.wrong(
    "You seem to use the difference of the groups' mean logits. The covariance is proportional to "
    "that, but not equal. Where do the groups' sizes come in?",
)
def uses_the_mean_difference(
    coefficients: Array, features: Array, group: Array, strength: float
) -> Result:
    return penalty_along(feature_covariances(features, group) / group.var(), coefficients, strength)


@question.wrong(
    "Your penalty and gradient are both twice too large. What stands in front of the square?",
)
def drops_the_half(coefficients: Array, features: Array, group: Array, strength: float) -> Result:
    return covariance_penalty(coefficients, features, group, 2 * strength)


@question.wrong(
    "Your gradient is right, but your penalty is twice too large. Is the one the derivative of the "
    "other?",
)
def doubles_the_value(
    coefficients: Array, features: Array, group: Array, strength: float
) -> Result:
    value, gradient = covariance_penalty(coefficients, features, group, strength)
    return 2 * value, gradient


@question.wrong(
    "Your penalty is right, but your gradient is twice too large. What becomes of the 1/2 when "
    "you differentiate the square?",
)
def doubles_the_gradient(
    coefficients: Array, features: Array, group: Array, strength: float
) -> Result:
    value, gradient = covariance_penalty(coefficients, features, group, strength)
    return value, 2 * gradient


@question.wrong(
    "Your gradient seems to be that of the covariance, not of its square. What should the gradient "
    "be once the covariance is 0?",
)
def skips_the_chain_rule(
    coefficients: Array, features: Array, group: Array, strength: float
) -> Result:
    vector = feature_covariances(features, group)
    return penalty_along(vector, coefficients, strength)[0], strength * vector


@question.wrong(
    "Your gradient points the wrong way when the covariance is negative, as if you took its "
    "absolute value. Which way should the coefficients move then?",
)
def loses_the_sign(coefficients: Array, features: Array, group: Array, strength: float) -> Result:
    vector = feature_covariances(features, group)
    value, gradient = penalty_along(vector, coefficients, strength)
    return value, np.sign(vector @ coefficients) * gradient


@question.wrong(
    "Your gradient seems to leave `strength` out. If the penalty triples, what does its slope do?",
)
def leaves_the_gradient_unscaled(
    coefficients: Array, features: Array, group: Array, strength: float
) -> Result:
    value, gradient = covariance_penalty(coefficients, features, group, 1.0)
    return strength * value, gradient


@question.wrong(
    "You seem to square each feature's part before adding them up. Can the parts cancel then?",
)
def squares_each_feature(
    coefficients: Array, features: Array, group: Array, strength: float
) -> Result:
    squares = feature_covariances(features, group) ** 2
    return strength / 2 * squares @ coefficients**2, strength * squares * coefficients


@question.right
def by_numpy_cov(coefficients: Array, features: Array, group: Array, strength: float) -> list:
    vector = np.array([np.cov(group, column, ddof=0)[0, 1] for column in features.T])
    covariance = np.cov(group, features @ coefficients, ddof=0)[0, 1]
    return [float(strength * covariance**2 / 2), list(strength * covariance * vector)]


@question.right
def by_group_means_in_float32(
    coefficients: Array, features: Array, group: Array, strength: float
) -> Result:
    rows = features.astype(np.float32)
    lead = rows[group == 1].mean(axis=0) - rows[group == 0].mean(axis=0)
    return penalty_along(lead * np.float32(group.var()), coefficients.astype(np.float32), strength)


@question.right
def by_the_formula(
    coefficients: Array, features: Array, group: Array, strength: float
) -> tuple[float, Array]:
    c = (group - group.mean()) @ features / len(group)
    cov = c @ coefficients
    return strength / 2 * cov**2, strength * cov * c


@question.right
def by_the_distance_between_means(
    coefficients: Array, features: Array, group: Array, strength: float
) -> tuple[float, Array]:
    if len(set(group.tolist())) < 2:
        return 0.0, np.zeros(len(coefficients))
    share = float(np.mean(group))
    apart = features[group == 1].mean(axis=0) - features[group == 0].mean(axis=0)
    cov = float(np.cov(group, features @ coefficients, bias=True)[0, 1])
    return 0.5 * strength * cov * cov, strength * cov * share * (1 - share) * apart
