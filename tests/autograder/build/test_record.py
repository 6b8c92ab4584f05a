"""What the build records for a question: its public draws, its weights and its kinds of result."""

import re
from decimal import Decimal
from fractions import Fraction
from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from autograder.build.record import record_hidden, record_public
from autograder.errors import FairlabError
from autograder.units import Case, Kind, Question, Tolerance
from shared.feedback.observe import MAX_RESULT_BYTES
from shared.feedback.values import MAX_ITEMS
from tests.support.asking import verdict_of
from tests.support.course import ROOT


def unit_of(question, seed="a term"):
    return SimpleNamespace(
        name="mini",
        course=SimpleNamespace(settings=SimpleNamespace(seed=seed)),
        source=SimpleNamespace(answers={question.name: question}),
        checks_source="",
    )


def public(question, seed="a term"):
    return record_public(unit_of(question, seed), question)


def hidden(question, seed="a term"):
    return record_hidden(unit_of(question, seed), question)


def asked(answer, case, **options):
    """A question with one typed case and one kind, both made by `case(rng)`."""
    typed = {"typed": case(np.random.default_rng(0))}
    return Question(answer, 10, typed, [Kind("drawn", case)], **options)


def score(question, answer):
    return verdict_of(hidden(question), answer).score(10)


def size(x):
    return abs(x)


SIZE = Question(
    size,
    10,
    {"typed": Case(2.0)},
    [
        Kind("positive", lambda rng: Case(rng.uniform(1, 2))),
        Kind("negative", lambda rng: Case(-rng.uniform(1, 2)), weight=7),
        Kind("fixed", lambda rng: Case(7.5)),
    ],
)


def test_each_kind_that_uses_its_generator_has_a_public_case():
    names = [case.name for case in public(SIZE).cases]
    assert names == ["typed", "positive, at random", "negative, at random"]
    assert not verdict_of(public(SIZE), lambda x: x + 0).passed


@pytest.mark.parametrize("seed", ["public", "None", ""])
def test_public_cases_are_the_same_for_every_seed_and_none_is_hidden(seed):
    assert public(SIZE, seed).to_json() == public(SIZE).to_json()
    inputs = [{case.args for case in each(SIZE, seed).cases} for each in (public, hidden)]
    assert not inputs[0] & inputs[1]


def test_a_tiny_public_result_keeps_the_digits_that_its_tolerance_needs():
    def tiny(x):
        return x * 1e-13

    question = asked(tiny, lambda rng: Case(rng.uniform(1, 2)), tolerance=Tolerance(1e-4, 1e-20))
    assert not verdict_of(public(question), lambda x: 0.0).passed


def test_a_kind_counts_as_often_as_its_weight():
    assert score(SIZE, lambda x: x + 1e-6) == 3
    assert score(SIZE, lambda x: min(abs(x), 7)) == 9
    with pytest.raises(TypeError, match="whole number"):
        Kind("any", Case, weight=0.5)


@pytest.mark.parametrize("number", [Fraction, Decimal, np.longdouble, np.float32])
@pytest.mark.parametrize(
    "packed", [lambda x: x, lambda x: [x, x], lambda x: np.array([x]), lambda x: pd.Series([x])]
)
def test_any_real_number_is_a_number(number, packed):
    def half(x):
        return packed(x / 2)

    question = asked(half, lambda rng: Case(rng.uniform(1, 2)))
    assert score(question, lambda x: packed(number(x / 2))) == 10
    assert score(question, lambda x: packed(number(x / 3))) == 0


@pytest.mark.parametrize(
    ("count", "limit"), [(MAX_ITEMS + 1, MAX_ITEMS), (90_000, MAX_RESULT_BYTES)]
)
def test_a_result_past_a_limit_stops_the_build_with_that_limit(count, limit):
    def many(x):
        return np.linspace(0, x, count)

    with pytest.raises(FairlabError, match=f"past the limit of {limit:,}"):
        hidden(asked(many, lambda rng: Case(rng.uniform(1, 2))))


def test_what_is_printed_beside_a_plot_counts():
    def report(heights, label="Height", say=sum):
        plt.bar(["a", "b"], heights)
        plt.ylabel(label)
        if say:
            print(f"Total: {say(heights):.2f}")

    question = asked(report, lambda rng: Case(rng.uniform(1, 2, 2)))
    answers = [{}, {"label": "Other"}, {"say": max}, {"say": None}]
    cases = hidden(question)
    scores = [verdict_of(cases, lambda h, o=o: report(h, **o)).score(10) for o in answers]
    assert scores == [10, 7.5, 0, 0]


@pytest.fixture(scope="module")
def torch():
    return pytest.importorskip("torch")


def test_a_torch_module_is_judged_by_its_layers_whatever_their_names_and_first_weights(torch):
    nn = torch.nn

    class Network(nn.Module):
        squash = torch.relu

        def __init__(self, width):
            super().__init__()
            self.last, self.first = nn.Linear(8, 1), nn.Linear(width, 8)

        def forward(self, x):
            return self.last(type(self).squash(self.first(x)))

    class Other(Network):
        squash = torch.tanh

    def sequence(width):
        return nn.Sequential(nn.Linear(width, 8), nn.ReLU(), nn.Linear(8, 1))

    def case(rng):
        return Case(3).then("__call__", torch.tensor(rng.normal(size=(5, 3))).float())

    for reference in (Network, sequence):
        question = asked(reference, case)
        assert [score(question, answer) for answer in (Network, sequence, Other)] == [10, 10, 0]
    assert "torch.tensor([[" in public(question).cases[0].shown


def test_the_guides_torch_examples_grade_as_it_says(torch):
    guide = (ROOT / "docs/writing-a-question.md").read_text().partition("## With torch")[2]
    blocks = "\n".join(re.findall(r"```python\n(.*?)```", guide, re.DOTALL)[:3])
    right, wrong = {}, {}
    exec(source := re.sub(r"from solutions.*", "", blocks), right)
    exec(source.replace("nn.ReLU(), ", ""), wrong)
    assert [score(right["question"], names["Adversary"]) for names in (right, wrong)] == [10, 0]

    def loss(logits, group):
        return (logits * group).sum()

    def case(rng):
        return Case(*torch.tensor(rng.normal(size=(2, 4))))

    question = asked(loss, case, call=right["loss_and_gradient"])
    unit = unit_of(question)
    unit.checks_source = source
    cases = record_hidden(unit, question)
    assert verdict_of(cases, loss).passed
    assert not verdict_of(cases, lambda x, g: loss(x.detach(), g) + 0 * x.sum()).passed


def test_the_weights_of_a_trained_module_are_its_own(torch):
    def fit(rows, scale=1.0):
        layer = torch.nn.Linear(2, 1, bias=False)
        layer.weight.data = scale * rows.mean(dim=0, keepdim=True)
        return layer

    def case(rng):
        rows = torch.tensor(rng.normal(size=(4, 2)))
        return Case(rows).then("__call__", rows)

    question = asked(fit, case)
    assert [score(question, lambda rows, s=s: fit(rows, s)) for s in (1.0, 2.0)] == [10, 0]
