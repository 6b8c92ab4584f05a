"""What the audit does not measure."""

import numpy as np
import pytest

from autograder.questions.lab4 import QUESTIONS
from autograder.questions.lab4.draws import random_hull


def shapes(value):
    return [shapes(item) for item in value] if isinstance(value, list | tuple) else np.shape(value)


@pytest.mark.parametrize("question", QUESTIONS, ids=lambda question: question.name)
def test_a_kinds_draws_share_their_shapes(question):
    rng = np.random.default_rng(0)
    for kind in question.hidden:
        assert shapes(kind.draw(rng).args) == shapes(kind.draw(rng).args), kind.name


@pytest.mark.parametrize("vertical", [False, True])
@pytest.mark.parametrize("flat", [False, True])
def test_random_hulls_are_what_the_notebook_promises(vertical, flat):
    for seed in range(20):
        hull = random_hull(np.random.default_rng(seed), 5, vertical, flat)
        runs, rises = np.diff(hull, axis=0).T
        assert hull[[0, -1]].tolist() == [[0, 0], [1, 1]]
        assert (runs[0] == 0, rises[-1] == 0) == (vertical, flat)
        assert (runs[1:] > 0).all()
        assert (rises[:-1] * runs[1:] > rises[1:] * runs[:-1]).all()
