"""What the audit does not cover: HW3's points, and how its calls treat unusual answers."""

import pytest
import torch

from autograder.course import open_course
from autograder.units.load import load_unit
from shared.feedback.observe import observe

UNIT = load_unit(open_course(), "hw3")
BY_NAME = UNIT.questions


def first_case(name, function):
    question = BY_NAME[name]
    case = next(iter(question.public.values()))
    return observe(function, case.args, case.kwargs, question.call, question.trains)


def test_the_homework_is_worth_100_points_and_only_side_questions_are_optional():
    assert sum(item.points for item in UNIT.items.values() if not item.optional) == 100
    optional = {item.name for item in UNIT.code_items if item.optional}
    assert optional == {"variance_share", "indirect_bias", "generate_pairs"}
    assert UNIT.items["findings"].points >= 15


@pytest.mark.parametrize(
    ("name", "function", "words"),
    [
        ("dp_adversary_loss", lambda *_: None, "`return` missing"),
        ("dp_adversary_loss", lambda *_: 0.41, "not a tensor"),
        ("dp_adversary_loss", lambda _, logits, *__: logits, "has shape (2,)"),
        ("dp_adversary_loss", lambda _, logits, *__: logits.sum().detach(), "cut off"),
        (
            "dp_adversary_loss",
            lambda rival, logits, *_: rival(logits),
            "(n, 1), but was given (2,)",
        ),
        ("eo_adversary_loss", lambda rival, logits, *_: rival(logits[:, None]), "shape (n, 2)"),
        ("debiased_gradient", lambda g, *_: g.numpy(), "torch tensor"),
        ("adversarial_gradients", lambda *_: None, "two lists"),
        ("adversarial_gradients", lambda *_: ([torch.zeros(3)], []), "predictor has 2 parameters"),
        ("adversarial_gradients", lambda *_: ([None, None], []), "Is it None?"),
        (
            "adversarial_gradients",
            lambda model, rival, loss, x, group, label, _: loss(rival, model(x), group, label),
            "shape (n,), not (3, 1)",
        ),
    ],
)
def test_an_unusable_result_is_explained_in_words(name, function, words):
    outcome = first_case(name, function)
    assert outcome.error == "Unmet" and words in outcome.detail


def test_checking_draws_nothing_from_the_notebooks_generator():
    state = torch.get_rng_state()
    for name, question in BY_NAME.items():
        assert not first_case(name, question.answer).error
    assert torch.equal(state, torch.get_rng_state())
