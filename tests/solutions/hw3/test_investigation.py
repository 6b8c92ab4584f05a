"""The investigation: what the notebook promises of a delivery, and other sound ways to solve it."""

from collections import Counter

import numpy as np
import pytest

from autograder.build.bank import draw_bank
from autograder.build.guessing import guess_shares
from autograder.questions.hw3.findings import MODELS, SLIPS, adult_test_split, question
from solutions.hw3.debias import equalize, hard_debias, neutralize
from solutions.hw3.demos.audit import accuracy_and_gaps
from solutions.hw3.geometry import bias_subspace

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def bank():
    return draw_bank(question, "hw3", seed="tests")


@pytest.fixture(scope="module")
def cases(bank):
    return list(zip(bank.datasets, bank.truths, strict=True))


def rows_of(delivery):
    """Return the rows of the pairs, and those of the neutral words."""
    pairs = np.searchsorted(delivery.words, delivery.equality_sets)
    gendered = [*delivery.specific_words, *delivery.equality_sets.ravel()]
    return pairs, np.flatnonzero(~np.isin(delivery.words, gendered))


def subspace_by_vote(delivery):
    """Of the plane that the pairs span and the one that neutral words avoid, return the better."""
    pairs, neutral = (delivery.vectors[rows] for rows in rows_of(delivery))
    planes = bias_subspace(pairs, 2), np.linalg.svd(neutral, full_matrices=False).Vh[-2:]
    return min(planes, key=lambda plane: np.median(np.abs(neutral @ plane.T)))


def by_symptoms(delivery):
    """Find the slip as the model answer does, by testing each promise on each word."""
    vectors, basis = delivery.vectors, subspace_by_vote(delivery)
    pairs, neutral = rows_of(delivery)
    inside, lengths = vectors @ basis.T, np.linalg.norm(vectors, axis=1)
    steps = vectors[pairs[:, 1]] - vectors[pairs[:, 0]]
    biased = neutral[np.linalg.norm(inside[neutral], axis=1) > 0.005]
    is_on_a_line = len(biased) > 0 and np.linalg.svd(inside[biased]).S[1] < 0.02
    symptoms = {
        "one direction" if is_on_a_line else "not neutralized": biased,
        "not rescaled": neutral[lengths[neutral] < 0.995],
        "not equalized": pairs[np.linalg.norm(steps - steps @ basis.T @ basis, axis=1) > 0.005],
        "no square root": pairs[lengths[pairs[:, 0]] > 1.005],
        "swapped": pairs[steps @ steps.mean(axis=0) < 0],
    }
    found = [(slip, rows) for slip, rows in symptoms.items() if len(rows)]
    if not found:
        return {"slip": "none", "words": [], "distance": 0}
    ((slip, rows),) = found
    if slip == "swapped":
        right = vectors[rows[:, ::-1]]
    elif rows.ndim == 2:
        right = np.array([equalize(vectors[pair], basis) for pair in rows])
    else:
        right = neutralize(vectors[rows], basis)
    distance = float(np.linalg.norm(right - vectors[rows], axis=-1).mean())
    return {"slip": slip, "words": [delivery.words[row] for row in rows.flat], "distance": distance}


def test_the_reference_solves_every_draw_and_every_slip_occurs(bank):
    assert bank.rejected == 0
    assert Counter(truth["slip"] for truth in bank.truths).keys() == set(SLIPS)


def test_guessing_and_copying_earn_little(bank):
    assert guess_shares(question.form, bank.truths).are_low


def test_another_subspace_and_other_tests_earn_full_marks(cases):
    for delivery, truth in cases:
        credits = question.public.credits(truth | by_symptoms(delivery), truth)
        assert min(credits.values()) == 1


def test_the_notebooks_audit_shows_each_adversary_at_any_cut_near_the_stated_one(cases):
    test = adult_test_split()
    closes = {"none": set(), "eopp": {"TPR gap"}, "eo": {"TPR gap", "FPR gap"}}
    for delivery, truth in cases[:10]:
        logits = delivery.weights @ test.features.T + delivery.intercepts[:, None]
        for model, row in zip(MODELS, logits, strict=True):
            gaps = accuracy_and_gaps(1 / (1 + np.exp(-row)), test)
            for cut in (0.036, 0.04, 0.049):
                closed = {name for name, gap in gaps.items() if abs(gap) <= cut}
                if truth[model] == "dp":
                    assert closed - {"FPR gap"} == {"selection gap"}
                else:
                    assert closed == closes[truth[model]]


def test_debiasing_again_moves_just_the_touched_words_unless_they_were_swapped(cases):
    for delivery, truth in cases:
        lists = delivery.specific_words, delivery.equality_sets
        again = hard_debias(delivery.words, delivery.vectors, subspace_by_vote(delivery), *lists)
        distances = np.linalg.norm(again - delivery.vectors, axis=1)
        is_moved = np.isin(delivery.words, [] if truth["slip"] == "swapped" else truth["words"])
        assert (distances[is_moved] >= 0.02).all() and (distances[~is_moved] < 0.001).all()


def test_a_slip_touches_fewer_than_a_third_of_its_kind(cases):
    for delivery, truth in cases:
        touched = np.searchsorted(delivery.words, truth["words"])
        assert bool(truth["words"]) == (truth["slip"] != "none")
        assert all(np.isin(rows, touched).mean() < 1 / 3 for rows in rows_of(delivery))
