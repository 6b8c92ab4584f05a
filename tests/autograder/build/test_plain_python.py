"""Questions of a first course in Python need no adapter, and are scored by what they ask for."""

import datetime
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from autograder.build.record import record_reference
from autograder.units import Case, Question
from shared.feedback.cases import CaseSet
from shared.feedback.report import hidden_report
from shared.hints.slips import child
from tests.support.asking import cell, searched, told, travelled, verdict_of


def asked(reference, right=(), **kinds):
    """`kinds` has the draws of each kind of case."""
    cases = [(name, case) for name, draws in kinds.items() for case in draws]
    question = Question(cell(reference), 1, dict(cases), [], right_answers=[*map(cell, right)])
    unit = SimpleNamespace(source=SimpleNamespace(answers={"answer": question}))
    return CaseSet.from_json(travelled(record_reference(unit, question, cases).to_json()), {})


def score(cases, answer):
    return verdict_of(cases, cell(answer)).score(len(cases.checks))


LETTER = "def answer(s): return 'A' if s >= 90 else 'B' if s >= 80 else 'F'"


def test_a_kind_with_one_right_result_is_no_sign_of_a_constant():
    kinds = {"a": (93, 97), "b": (82, 88), "f": (10, 50), "edge": (90, 90)}
    cases = asked(LETTER, **{name: map(Case, draws) for name, draws in kinds.items()})
    assert score(cases, LETTER.replace(">= 90", "> 90")) == 4
    assert score(cases, "def answer(s): return 'A'") == 0


COUNT = "def answer(n):\n    for i in range(n): print(i + 1)"
DOUBLE = "def answer(a):\n    for i in range(len(a)): a[i] *= 2"
EVENS = "def answer(n):\n    while True: yield (n := n + 2)"


@pytest.mark.parametrize(
    ("reference", "answer", "points", "words"),
    [
        (COUNT, "def answer(n): print(*range(1, n + 1), sep=' \\n')", 3, ""),
        (COUNT, "def answer(n): print('banana')", 0, "banana"),
        (COUNT, "def answer(n): return list(range(1, n + 1))", 0, "printed nothing"),
        (COUNT, COUNT.replace("range(n)", "range(min(n, 4))"), 2, ""),
        (DOUBLE, "def answer(a):\n    a[:] = [2 * x for x in a]\n    return a", 3, ""),
        (DOUBLE, "def answer(a): return [2 * x for x in a]", 0, "expected [4, 2]"),
        (EVENS, "def answer(n): return range(n + 2, 10**9, 2)", 3, ""),
        (EVENS, EVENS.replace("+ 2", "+ 1"), 0, "expected [4, 6,"),
    ],
)
def test_what_is_printed_changed_or_yielded_counts(reference, answer, points, words):
    def case(n):
        return Case([n, 1] if reference is DOUBLE else n)

    cases = asked(reference, small=[case(2), case(3)], large=[case(7), case(9)])
    assert score(cases, answer) == points
    assert words in told(cases, cell(answer))


def test_an_answer_that_changes_nothing_earns_nothing_where_nothing_should_change():
    cases = asked(DOUBLE, zeros=[Case([0]), Case([0, 0])], others=[Case([1]), Case([2])])
    verdict = verdict_of(cases, lambda a: None)
    assert verdict.score(3) == 0 and "as they came" in hidden_report(verdict)


STACK = """
class answer:
    def __init__(self): self.items = []
    def push(self, item): self.items.append(item)
    def pop(self): return self.items.pop() if self.items else None
"""


def test_none_counts_for_a_method_that_gives_a_value_elsewhere():
    full = [Case().then("push", n).then("pop") for n in (1, 2)]
    cases = asked(STACK, full=full, empty=[Case().then("pop")])
    assert (
        score(cases, STACK.replace("self.items.append(item)", "self.items += [item]; return 1"))
        == 3
    )
    assert score(cases, STACK.replace("else None", "else -1")) == 2


@pytest.mark.parametrize(("right", "points"), [("[n, 1]", 2), ("pd.Series([n, 1], [*'xy'])", 1.5)])
def test_labels_count_unless_an_answer_without_any_is_listed_as_right(right, points):
    reference = "def answer(n): return pd.Series([n, 1], [*'ab'])"
    cases = asked(reference, [f"def answer(n): return {right}"], two=[Case(5), Case(7)])
    assert score(cases, "def answer(n): return np.array([n, 1])") == points


def test_large_integers_are_compared_exactly():
    cases = asked("def answer(n): return 3**n", large=[Case(38), Case(39)])
    assert score(cases, "def answer(n): return int(3.0**n)") == 0


@pytest.mark.parametrize(
    "value",
    [
        datetime.date(2024, 5, 15),
        datetime.datetime(2024, 5, 15, 8, 30, 1, 5, datetime.timezone.utc),
        datetime.timedelta(-3, 7, 11),
        np.datetime64("2024-05"),
        pd.Timestamp("2024-05-15 08:30"),
        pd.Timedelta(hours=30),
    ],
)
def test_a_date_arrives_as_it_was_written(value):
    [case] = asked("def answer(day): return str(day)", one=[Case(value)]).cases
    assert case.args == (value,) and type(case.args[0]) is type(value)


@pytest.mark.skipif(not child.can_fork(), reason="the code is searched in a fork")
@pytest.mark.parametrize(
    "answer",
    [
        "def answer(n, seen=[]):\n    seen.append(n)\n    return sum(seen) / 7",
        "def answer(n): return n * np.random.default_rng().random()",
    ],
)
def test_a_result_that_differs_between_calls_is_said_to(answer, monkeypatch):
    monkeypatch.setattr(child, "WALL_SECONDS", 120)
    cases = asked("def answer(n): return n / 7", one=[Case(2)], other=[Case(3)])
    assert "differs_between_calls" in [cause.name for cause in searched(cases, cell(answer)).causes]
