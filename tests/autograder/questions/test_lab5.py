"""What the audit does not cover: Lab 5's points, near ties, and the checks of seeding."""

from itertools import combinations

import numpy as np
import pytest

from autograder.course import open_course
from autograder.questions.lab5.sampled_p_value import with_the_legacy_generator
from autograder.units.load import load_unit
from shared.feedback.observe import observe
from solutions.lab5.weat import sampled_p_value, word_associations

UNIT = load_unit(open_course(), "lab5")
BY_NAME = UNIT.questions


def test_the_investigation_is_required_and_only_side_questions_are_optional():
    optional = {item.name for item in UNIT.code_items if item.optional}
    assert optional == {"sampled_p_value", "soft_objective", "soft_gradient"}
    assert UNIT.items["findings"].points >= 15


@pytest.mark.parametrize("name", ["probe_accuracy", "neighbour_bias"])
def test_no_public_case_hangs_on_a_tie(name):
    question, generator = BY_NAME[name], np.random.default_rng(0)
    for case in question.public.values():
        vectors, *rest = case.args
        for _ in range(30):
            nudged = vectors + generator.normal(0, 1e-4, vectors.shape)
            assert np.array_equal(question.answer(nudged, *rest), question.answer(*case.args))


def test_no_public_split_is_near_the_tie_threshold():
    for case in BY_NAME["weat_p_value"].public.values():
        x, y, a, b = case.args
        observed, *others = map(
            sum, combinations(word_associations(np.vstack([x, y]), a, b), len(x))
        )
        gaps = 2 * np.abs(np.subtract(others, observed))
        assert np.all((gaps < 3e-10) | (gaps > 3e-8))


def test_an_unseeded_generator_is_named():
    fresh = iter(range(100))
    question = BY_NAME["sampled_p_value"]
    case = question.public["the seed decides the splits"]
    outcome = observe(
        lambda *args: sampled_p_value(*args[:5], next(fresh)), case.args, {}, question.call
    )
    assert outcome.error == "Unmet" and "One seed gave two different results" in outcome.detail


def test_the_bands_hold_for_many_seeds_of_another_generator():
    for case in BY_NAME["sampled_p_value"].public.values():
        centre, radius = case.band or (1, 0)
        for seed in range(200):
            assert abs(with_the_legacy_generator(*case.args[:5], seed) - centre) <= radius
