"""Answers that a model wrote from the student zips alone get a fair score and a true message."""

import json
from functools import cache
from pathlib import Path

import pytest

from autograder.build.record import record_hidden, record_public
from shared.hints import diagnose
from shared.hints.slips import child
from tests.support.asking import cell, searched, verdict_of
from tests.support.units import bundled

pytestmark = pytest.mark.slow
ANSWERS = json.loads((Path(__file__).parent / "inputs/answers.json").read_text())
WRONG = {answer["question"]: answer for answer in ANSWERS if not answer["right"]}


@cache
def recorded(unit, name):
    loaded = bundled(unit)
    return [record(loaded, loaded.questions[name]) for record in (record_public, record_hidden)]


def tried(answer):
    """The verdicts on the public and on the hidden cases."""
    function = cell(answer["source"], answer["question"])
    return [verdict_of(cases, function) for cases in recorded(answer["unit"], answer["question"])]


@pytest.mark.parametrize("answer", ANSWERS, ids=lambda answer: answer["question"])
def test_the_public_checks_foretell_the_hidden_ones(answer):
    public, hidden = tried(answer)
    assert public.passed == hidden.passed == answer["right"]
    share_passed = 1 - len(public.failed) / len(public.cases)
    assert abs(share_passed - hidden.score(100) / 100) < 0.4


def test_a_greedy_search_loses_most_points_and_is_told_so():
    public, hidden = tried(WRONG["worst_subgroup"])
    assert hidden.score(100) < 50
    assert [cause.name for cause in diagnose(public).causes] == ["narrows_greedily"]


@pytest.mark.parametrize(
    "name", ["covariance_penalty", "mcnemar_p_value", "credible_interval", "probe_accuracy"]
)
def test_no_description_is_given_that_does_not_hold(name):
    assert [diagnose(verdict).causes for verdict in tried(WRONG[name])] == [[], []]


def test_an_answer_that_raises_is_not_said_to_hand_back_an_argument():
    public, hidden = map(diagnose, tried(WRONG["upper_hull"]))
    assert [cause.name for cause in public.causes] == ["nothing_there"]
    assert "one of its arguments" not in hidden.hidden_report()


def test_a_search_names_no_mistake_that_was_not_made(monkeypatch):
    monkeypatch.setattr(child, "WALL_SECONDS", 120)
    public, _ = recorded("lab4", "group_thresholds")
    answer = cell(WRONG["group_thresholds"]["source"], "group_thresholds")
    not_made = {mistake.name for mistake in public.mistakes} - {"rounds_down"}
    assert not not_made & {cause.name for cause in searched(public, answer).causes}
