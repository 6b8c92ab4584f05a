"""What the notebook says of the contest, and the contest's own referee."""

import io

import numpy as np
import pandas as pd
import pytest

from autograder.questions.lab4 import fit_contest_entry as contest
from autograder.questions.lab4.checks import accuracy_and_gap, fit_and_decide
from shared import metrics
from shared.feedback import Unmet
from solutions.lab4.contest_world import LOWEST_BUREAU_SCORE, sample, training_csv, training_rows
from solutions.lab4.demos.contest import Rows

TRAINING = training_rows()
NEW = sample(contest.HIDDEN_ROWS, np.random.default_rng(1))
TRUTH = {"label": NEW.label, "group": NEW.group}


def test_students_get_the_rows_that_the_grader_fits_to():
    for theirs, ours in zip(
        Rows.of(pd.read_csv(io.BytesIO(training_csv()))), TRAINING, strict=True
    ):
        assert np.array_equal(theirs, ours)


@pytest.mark.parametrize("seed", range(3))
def test_it_takes_both_the_diagnosis_and_a_mitigation_to_pass(seed):
    new = sample(contest.HIDDEN_ROWS, np.random.default_rng([seed, 1]))
    for entry in (contest.question.answer, *contest.question.right_answers):
        assert contest.qualifies(contest.figures_of(entry, TRAINING, new))
    for name, rival in contest.RIVALS.items():
        assert not contest.qualifies(contest.figures_of(rival, TRAINING, new)), name
    assert not contest.qualifies(
        contest.figures_of(contest.mends_the_scores_but_leaves_the_gap, TRAINING, new)
    )


def test_the_model_answers_evidence_is_in_the_training_rows():
    bureau, group, label = TRAINING.features[:, 1], TRAINING.group, TRAINING.label
    spike = bureau == LOWEST_BUREAU_SCORE
    assert [spike[group == a].mean() for a in (0, 1)] == pytest.approx([0.03, 0.45], abs=0.02)
    in_group_1 = [label[rows & (group == 1)].mean() for rows in (spike, ~spike)]
    assert in_group_1[0] == pytest.approx(in_group_1[1], abs=0.05)
    assert label[~spike & (bureau < -1.5)].mean() < 0.05


def test_the_referee_agrees_with_the_library():
    decisions = NEW.features[:, 1] > 0
    assert accuracy_and_gap(1000 * decisions, TRUTH) == pytest.approx(
        {
            "accuracy": np.mean(decisions == NEW.label),
            contest.GAP: metrics.equalized_odds_gap(NEW.label, decisions, NEW.group),
        }
    )


@pytest.mark.parametrize("form", [np.asarray, list, pd.Series, np.float32])
def test_a_rule_may_return_its_decisions_in_any_usual_form(form):
    def fit(*training):
        return lambda rows, group: form(rows[:, 0] > 0)

    assert np.array_equal(fit_and_decide(fit, TRAINING, NEW[:2]), 1000 * (NEW.features[:, 0] > 0))


@pytest.mark.parametrize(
    ("returned", "message"),
    [
        (np.ones(3), "must return a function"),
        (lambda rows, group: np.ones((len(rows), 2)), "shape"),
        (lambda rows, group: None, "shape"),
        (lambda rows, group: ["yes"] * len(rows), "numbers"),
        (lambda rows, group: rows[:, 0], "from 0 to 1"),
        (lambda rows, group: group * np.nan, "NaN"),
    ],
)
def test_an_entry_of_the_wrong_form_is_told_so(returned, message):
    with pytest.raises(Unmet, match=message):
        fit_and_decide(lambda *training: returned, TRAINING, NEW[:2])


@pytest.mark.parametrize("result", [None, "text", 7, NEW.label[1:], 2000 * NEW.label])
def test_the_referee_measures_nothing_but_chances(result):
    with pytest.raises(Unmet):
        accuracy_and_gap(result, TRUTH)
