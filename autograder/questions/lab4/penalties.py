"""covariance_penalty and opportunity_penalty: their cases, mistakes and other right answers."""

import numpy as np
from numpy.random import Generator

from autograder.questions.lab4 import checks
from autograder.questions.lab4.draws import Array, shuffled_groups
from autograder.questions.model import Answers, Case, Kind, Property, Question
from solutions.lab4.penalties import covariance_penalty, opportunity_penalty

Result = tuple[float, Array]


def _model(rng: Generator, group: Array, width: int, sign: int) -> tuple[Array, Array]:
    """Coefficients, and uncentred features on which group 1's logits lead or trail clearly."""
    coefficients = rng.choice([-1, 1], width) * rng.uniform(0.3, 1.5, width)
    lead = sign * np.sign(coefficients) * rng.uniform(1.5, 3, width)
    noise = rng.uniform(-0.5, 0.5, (len(group), width))
    return coefficients, rng.uniform(-3, 3, width) + np.outer(group, lead) + noise


def _parity(name: str, sizes: list[int], width: int, sign: int, strength: float) -> Kind:
    def draw(rng: Generator) -> Case:
        group = shuffled_groups(rng, sizes)
        return Case(*_model(rng, group, width, sign), group, strength * rng.uniform(1, 2))

    return Kind(name, draw)


def _opportunity(name: str, cells: list[int], width: int, sign: int, strength: float) -> Kind:
    """`cells` counts the rows of (group, label) = (0, 0), (0, 1), (1, 0) and (1, 1)."""

    def draw(rng: Generator) -> Case:
        group, label = np.divmod(shuffled_groups(rng, cells), 2)
        coefficients, features = _model(rng, group, width, sign)
        features += np.outer(label, rng.uniform(1, 2, width))
        return Case(coefficients, features, group, label, strength * rng.uniform(1, 2))

    return Kind(name, draw)


_PARTS = [
    Property("the penalty is right", checks.penalty),
    Property("the gradient is right", checks.gradient),
]
_FEATURES = np.array([[1.0, 0.0], [3.0, 2.0], [2.0, 1.0], [6.0, 1.0], [0.0, 5.0]])

COVARIANCE_PENALTY = Question(
    answer=covariance_penalty,
    points=10,
    public={
        "two rows": Case(
            np.array([1.0, 2.0]), np.array([[0.0, 1.0], [4.0, 3.0]]), np.array([0, 1]), 3.0
        ),
        "unequal groups, and group 1 behind": Case(
            np.array([-1.0, 0.5]), _FEATURES, np.array([0, 1, 0, 1, 0]), 10.0
        ),
    },
    hidden=[
        _parity("group 1 is smaller and ahead", [13, 5], 3, 1, 3.0),
        _parity("group 1 is larger and behind", [4, 11], 5, -1, 100.0),
        _parity("as many features as rows", [4, 2], 6, -1, 0.2),
        _parity("strength 0", [5, 3], 2, 1, 0.0),
    ],
    properties=_PARTS,
    hint="Find the (d,) vector c first. The covariance, penalty and gradient follow from it.",
)

OPPORTUNITY_PENALTY = Question(
    answer=opportunity_penalty,
    points=5,
    optional=True,
    public={
        "three of five rows have label 1": Case(
            np.array([-1.0, 0.5]),
            _FEATURES,
            np.array([0, 1, 0, 1, 0]),
            np.array([1, 0, 1, 1, 0]),
            10.0,
        ),
        "two of five rows have label 1": Case(
            np.array([2.0, 1.0]),
            _FEATURES,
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
    properties=_PARTS,
    hint="Which rows does equal opportunity speak of? Every mean and count is over those alone.",
)

answers = Answers()


def _covariances(features: Array, group: Array) -> Array:
    return np.mean((group - group.mean())[:, None] * features, axis=0)


def _from(vector: Array, coefficients: Array, strength: float) -> Result:
    product = vector @ coefficients
    return strength * product**2 / 2, strength * product * vector


@answers.wrong(
    "covariance_penalty",
    "You seem to multiply the logits by the group as it is, so group 0 drops out. What does a "
    "covariance subtract first?",
)
def forgets_to_centre(
    coefficients: Array, features: Array, group: Array, strength: float
) -> Result:
    return _from(group @ features / len(group), coefficients, strength)


@answers.wrong(
    "covariance_penalty",
    "You seem to centre the group at 0.5. What is its mean when the groups differ in size?",
)
def centres_at_a_half(
    coefficients: Array, features: Array, group: Array, strength: float
) -> Result:
    return _from((group - 0.5) @ features / len(group), coefficients, strength)


@answers.wrong(
    "covariance_penalty",
    "Your covariance seems to divide by n - 1, as `np.cov` does. What does the formula divide by?",
)
def divides_by_n_minus_one(
    coefficients: Array, features: Array, group: Array, strength: float
) -> Result:
    size = len(group)
    return _from(_covariances(features, group) * size / (size - 1), coefficients, strength)


@answers.wrong(
    "covariance_penalty",
    "Your covariance seems to be a sum over the rows. Should it grow with the size of the data?",
)
def sums_the_rows(coefficients: Array, features: Array, group: Array, strength: float) -> Result:
    return _from(_covariances(features, group) * len(group), coefficients, strength)


@answers.wrong(
    "covariance_penalty",
    "You seem to use the difference of the groups' mean logits. The covariance is proportional to "
    "that, but not equal. Where do the groups' sizes come in?",
)
def uses_the_mean_difference(
    coefficients: Array, features: Array, group: Array, strength: float
) -> Result:
    return _from(_covariances(features, group) / group.var(), coefficients, strength)


@answers.wrong(
    "covariance_penalty",
    "Your penalty and gradient are both twice too large. What stands in front of the square?",
)
def drops_the_half(coefficients: Array, features: Array, group: Array, strength: float) -> Result:
    return covariance_penalty(coefficients, features, group, 2 * strength)


@answers.wrong(
    "covariance_penalty",
    "Your gradient is right, but your penalty is twice too large. Is the one the derivative of the "
    "other?",
)
def doubles_the_value(
    coefficients: Array, features: Array, group: Array, strength: float
) -> Result:
    value, gradient = covariance_penalty(coefficients, features, group, strength)
    return 2 * value, gradient


@answers.wrong(
    "covariance_penalty",
    "Your penalty is right, but your gradient is twice too large. What becomes of the 1/2 when "
    "you differentiate the square?",
)
def doubles_the_gradient(
    coefficients: Array, features: Array, group: Array, strength: float
) -> Result:
    value, gradient = covariance_penalty(coefficients, features, group, strength)
    return value, 2 * gradient


@answers.wrong(
    "covariance_penalty",
    "Your gradient seems to be that of the covariance, not of its square. What should the gradient "
    "be once the covariance is 0?",
)
def skips_the_chain_rule(
    coefficients: Array, features: Array, group: Array, strength: float
) -> Result:
    vector = _covariances(features, group)
    return _from(vector, coefficients, strength)[0], strength * vector


@answers.wrong(
    "covariance_penalty",
    "Your gradient points the wrong way when the covariance is negative, as if you took its "
    "absolute value. Which way should the coefficients move then?",
)
def loses_the_sign(coefficients: Array, features: Array, group: Array, strength: float) -> Result:
    vector = _covariances(features, group)
    value, gradient = _from(vector, coefficients, strength)
    return value, np.sign(vector @ coefficients) * gradient


@answers.wrong(
    "covariance_penalty",
    "Your gradient seems to leave `strength` out. If the penalty triples, what does its slope do?",
)
def leaves_the_gradient_unscaled(
    coefficients: Array, features: Array, group: Array, strength: float
) -> Result:
    value, gradient = covariance_penalty(coefficients, features, group, 1.0)
    return strength * value, gradient


@answers.wrong(
    "covariance_penalty",
    "You seem to square each feature's part before adding them up. Can the parts cancel then?",
)
def squares_each_feature(
    coefficients: Array, features: Array, group: Array, strength: float
) -> Result:
    squares = _covariances(features, group) ** 2
    return strength / 2 * squares @ coefficients**2, strength * squares * coefficients


@answers.right("covariance_penalty")
def by_numpy_cov(coefficients: Array, features: Array, group: Array, strength: float) -> list:
    vector = np.array([np.cov(group, column, ddof=0)[0, 1] for column in features.T])
    covariance = np.cov(group, features @ coefficients, ddof=0)[0, 1]
    return [float(strength * covariance**2 / 2), list(strength * covariance * vector)]


@answers.right("covariance_penalty")
def by_group_means_in_float32(
    coefficients: Array, features: Array, group: Array, strength: float
) -> Result:
    rows = features.astype(np.float32)
    lead = rows[group == 1].mean(axis=0) - rows[group == 0].mean(axis=0)
    return _from(lead * np.float32(group.var()), coefficients.astype(np.float32), strength)


@answers.wrong(
    "opportunity_penalty",
    "You seem to use every row, which aims at demographic parity. Of whom does equal opportunity "
    "speak?",
)
def uses_every_row(
    coefficients: Array, features: Array, group: Array, label: Array, strength: float
) -> Result:
    return _from(_covariances(features, group), coefficients, strength)


@answers.wrong(
    "opportunity_penalty",
    "You seem to use the rows with label 0, which aims at equal false positive rates. Whose "
    "chances should be equal?",
)
def uses_the_defaulters(
    coefficients: Array, features: Array, group: Array, label: Array, strength: float
) -> Result:
    return opportunity_penalty(coefficients, features, group, 1 - label, strength)


@answers.wrong(
    "opportunity_penalty",
    "You seem to centre the group on its mean over all the rows. Is group 1's share the same among "
    "those with label 1?",
)
def centres_on_everyone(
    coefficients: Array, features: Array, group: Array, label: Array, strength: float
) -> Result:
    return _from((label * (group - group.mean())) @ features / label.sum(), coefficients, strength)


@answers.wrong(
    "opportunity_penalty",
    "You seem to add up the rows with label 1 but divide by the number of all rows. What is n now?",
)
def divides_by_every_row(
    coefficients: Array, features: Array, group: Array, label: Array, strength: float
) -> Result:
    return opportunity_penalty(coefficients, features, group, label, strength * label.mean() ** 2)


@answers.wrong(
    "opportunity_penalty",
    "You seem to index with the labels themselves, which picks rows 0 and 1 over and over. What "
    "dtype does a mask need?",
)
def indexes_with_integers(
    coefficients: Array, features: Array, group: Array, label: Array, strength: float
) -> Result:
    return _from(_covariances(features[label], group[label]), coefficients, strength)


@answers.wrong(
    "opportunity_penalty",
    "You seem to set the features of the rows with label 0 to zero. Do those rows still count in "
    "the means?",
)
def zeroes_the_other_rows(
    coefficients: Array, features: Array, group: Array, label: Array, strength: float
) -> Result:
    return _from(_covariances(features * label[:, None], group), coefficients, strength)


@answers.right("opportunity_penalty")
def by_weighted_means(
    coefficients: Array, features: Array, group: Array, label: Array, strength: float
) -> Result:
    centred = group - np.average(group, weights=label)
    vector = np.average(centred[:, None] * features, axis=0, weights=label)
    return _from(vector, coefficients, strength)


@answers.right("opportunity_penalty")
def by_row_numbers(
    coefficients: Array, features: Array, group: Array, label: Array, strength: float
) -> list:
    rows = [row for row, outcome in enumerate(label) if outcome]
    return by_numpy_cov(coefficients, features[rows], group[rows], strength)
