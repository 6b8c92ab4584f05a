"""What the investigation's notebook, rubric and feedback claim, on lenders that nobody filtered."""

import numpy as np
import pandas as pd
import pytest

from autograder.questions.lab4.findings import FEATURES, draw, question
from shared.feedback.datasets import assembled, flattened
from shared.mitigation.logistic import fit_logistic, with_group
from solutions.lab4.investigation import investigate
from solutions.lab4.preprocessing import reweigh

LENDERS = 50
WITHIN = question.form["size"].within


@pytest.fixture(scope="module")
def lenders():
    """Each lender as a student gets it, with its truth."""
    drawn = [draw(np.random.default_rng(seed)) for seed in range(LENDERS)]
    return [(assembled(flattened(each.data)), each.truth) for each in drawn]


def with_cause(lenders, *causes):
    chosen = [(lender, truth) for lender, truth in lenders if truth["cause"] in causes]
    assert len(chosen) >= 4
    return chosen


def of_group(table, group):
    return table[table["group"] == group]


def fit(table, columns=FEATURES):
    return fit_logistic(table[columns].to_numpy(), table["label"].to_numpy())


def heaps(table):
    """The features in which a tenth of group 1 share a value, with that value."""
    counts = {name: of_group(table, 1)[name].value_counts(normalize=True) for name in FEATURES}
    return {name: shares.idxmax() for name, shares in counts.items() if shares.max() > 0.1}


def coefficient_losses(table):
    """By feature, the share of its coefficient that group 1 lacks in the interaction model."""
    rows = with_group(table[FEATURES].to_numpy(), table["group"], interactions=True)
    coefficients = fit_logistic(rows, table["label"]).coefficients
    return pd.Series(-coefficients[-5:] / coefficients[:5], FEATURES)


def by_elimination(lender):
    """The cause and the feature, from rates and coefficients in place of the reference's losses."""
    records, audit = lender.records, lender.audit
    repayers = of_group(audit, 1).query("repaid == 1")
    if repayers["label"].mean() < 0.92:
        return "labels", (repayers[FEATURES] < 0).corrwith(repayers["label"]).abs().idxmax()
    own = of_group(records, 1)
    surprise = own["label"] - fit(of_group(records, 0)).scores(own[FEATURES].to_numpy())
    if surprise.mean() < -0.06:
        return "sampling", None
    for name, value in heaps(records).items():
        in_heap = own[name] == value
        expected = fit(own[~in_heap]).scores(own.loc[in_heap, FEATURES].to_numpy())
        if own["label"][in_heap].mean() - expected.mean() > 0.1:
            return "placeholder", name
    losses = coefficient_losses(records)
    return ("meaning", losses.idxmax()) if losses.max() > 0.35 else ("none", None)


def test_the_reference_and_another_method_each_solve_nearly_every_lender(lenders):
    credits = [question.public.credits(investigate(lender), truth) for lender, truth in lenders]
    assert np.mean([min(each.values()) for each in credits]) >= 0.95
    found = [by_elimination(lender) == (t["cause"], t["feature"]) for lender, t in lenders]
    assert np.mean(found) >= 0.9


def test_other_estimates_of_a_size_are_within_the_tolerance(lenders):
    for lender, truth in with_cause(lenders, "meaning"):
        estimate = coefficient_losses(lender.records)[truth["feature"]]
        assert estimate == pytest.approx(truth["size"], abs=WITHIN)
    errors = []
    for lender, truth in with_cause(lenders, "sampling"):
        shift = fit(lender.records, [*FEATURES, "group"]).coefficients[-1]
        kept, drawn = (
            of_group(table, 1)["label"].sum() / len(of_group(table, 0))
            for table in (lender.records, lender.audit)
        )
        errors += [1 - share - truth["size"] for share in (np.exp(shift), kept / drawn)]
    assert np.sqrt(np.mean(np.square(errors))) < WITHIN / 2


def test_every_lender_has_three_heaps_some_slips_and_a_real_gap(lenders):
    for lender, _ in lenders:
        assert len(heaps(lender.records)) == 3
        first, second = (of_group(lender.audit, group) for group in (0, 1))
        assert 0 < np.mean(first["label"] != first["repaid"]) < 0.05
        assert first["repaid"].mean() > second["repaid"].mean() + 0.05


def test_no_fault_is_slighter_than_the_notebook_promises(lenders):
    least = {"labels": 0.2, "placeholder": 0.1, "meaning": 0.2, "sampling": 0.2, "none": 0}
    assert all(truth["size"] >= least[truth["cause"]] for _, truth in lenders)


def test_a_placeholder_passes_for_meaning_until_its_heap_is_left_out(lenders):
    with_heap, without = [], []
    for lender, truth in with_cause(lenders, "placeholder"):
        records, name = lender.records, truth["feature"]
        with_heap.append(coefficient_losses(records)[name])
        without.append(coefficient_losses(records[records[name] != heaps(records)[name]])[name])
    assert np.mean(with_heap) > 0.3
    assert abs(np.mean(without)) < 0.1


def audited_loss(lender, columns_of=lambda table: table[FEATURES].to_numpy(), weights=None):
    """Group 1's log loss against who really repaid, of a model that is fitted to the records."""
    model = fit_logistic(columns_of(lender.records), lender.records["label"], weights=weights)
    own = of_group(lender.audit, 1)
    scores = model.scores(columns_of(own))
    return -np.log(np.where(own["repaid"], scores, 1 - scores)).mean()


def loss_after_remedy(lender, truth):
    records, name = lender.records, truth["feature"]
    in_group_1 = records["group"] == 1
    if truth["cause"] == "sampling":
        were_lost = in_group_1 & (records["label"] == 1)
        return audited_loss(lender, weights=np.where(were_lost, 1 / (1 - truth["size"]), 1))
    if truth["cause"] == "labels":
        repayers = of_group(lender.audit, 1).query("repaid == 1")
        side = repayers["label"].groupby(repayers[name] < 0).mean().idxmin()
        return audited_loss(lender, weights=1.0 - (in_group_1 & ((records[name] < 0) == side)))
    if truth["cause"] == "placeholder":
        value = heaps(records)[name]
        return audited_loss(lender, lambda t: np.column_stack([t[FEATURES], t[name] == value]))
    return audited_loss(lender, lambda t: np.column_stack([t[FEATURES], t[name] * t["group"]]))


@pytest.mark.parametrize("cause", ["labels", "placeholder", "meaning", "sampling"])
def test_the_remedy_that_feedback_names_improves_group_1s_scores(lenders, cause):
    gains = [
        audited_loss(lender) - loss_after_remedy(lender, truth)
        for lender, truth in with_cause(lenders, cause)
    ]
    assert np.mean(np.array(gains) > 0) >= 0.8
    assert np.mean(gains) > 0.005


def test_reweighing_lost_rows_erases_the_real_gap_too(lenders):
    for lender, _ in with_cause(lenders, "sampling"):
        group, label = (lender.records[name].to_numpy() for name in ("group", "label"))
        weighted = np.average(label[group == 1], weights=reweigh(group, label)[group == 1])
        others = np.average(label[group == 0], weights=reweigh(group, label)[group == 0])
        assert weighted == pytest.approx(others)
        assert np.ptp(lender.audit.groupby("group")["repaid"].mean()) > 0.05
