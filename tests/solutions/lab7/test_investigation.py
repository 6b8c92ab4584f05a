"""What the notebook promises about each student's lender, and that other sound methods solve it."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from autograder.questions.lab7.findings import CAUSES, LABELS, SHARES, draw, question, subgroups
from shared.feedback.values import to_plain

NOTHING = {"subgroup": [], "causes": [], "gap": 0, "repair": 0}


@pytest.fixture(scope="module")
def lenders():
    """Draws that the reference has not sifted."""
    return [draw(np.random.default_rng(seed)) for seed in range(40)]


def everyone(lender):
    return pd.concat([lender.data["search"], lender.data["held_out"]]).astype(float)


def masks(people, sizes):
    """A mask for each subgroup of so many attributes, by its labels."""
    single = [(name, label, people[name].to_numpy() == v) for name, v, label in LABELS.to_numpy()]
    chosen = (zip(*each, strict=True) for size in sizes for each in combinations(single, size))
    return {
        labels: np.all(meets, axis=0)
        for names, labels, meets in chosen
        if len(set(names)) == len(names)
    }


def members(people, labels):
    conditions = LABELS[LABELS["label"].isin(labels)].to_numpy()
    return np.all([people[name] == value for name, value, _ in conditions], axis=0)


def shortfall(approved, member):
    """How many standard errors the members' rate lies below everyone's."""
    error = approved.std() * np.sqrt(1 / member.sum() - 1 / len(member))
    return (approved.mean() - approved[member].mean()) / error


def scan_and_regress(search, check):
    """Pick the most significant subgroup in one table, and measure it by regressions in another."""
    candidates, approved = masks(search, (2, 3)), search["approved"].to_numpy()
    labels = max(candidates, key=lambda each: shortfall(approved, candidates[each]))
    member = members(check, labels)
    if shortfall(check["approved"].to_numpy(), member) < 4:
        return NOTHING
    table = np.column_stack([np.ones(len(check)), member, check[[*CAUSES][:3]], check["approved"]])
    causes = []
    for column, cause in enumerate(CAUSES, start=2):
        inputs = table[:, :column]
        fit, (squares,), *_ = np.linalg.lstsq(inputs, table[:, column], rcond=None)
        error = np.sqrt(squares / len(table) * np.linalg.inv(inputs.T @ inputs)[1, 1])
        causes += [cause] if fit[1] < -2.5 * error else []
    own, rate = check[member], check["approved"].mean()
    added = (own["score"] > own["score"].quantile(1 - rate)) - own["approved"]
    return {
        "subgroup": list(labels),
        "causes": causes,
        "gap": rate - own["approved"].mean(),
        "repair": (added * (225 * own["repay"] - 150)).mean(),
    }


def share_earned(findings, lender):
    form = question.public
    return form.score(form.credits(to_plain(findings), to_plain(lender.truth)), 1)


def test_a_scan_of_all_rows_with_regressions_earns_the_points(lenders):
    earned = [share_earned(scan_and_regress(*[everyone(x)] * 2), x) for x in lenders]
    assert np.mean(earned) > 0.97


def test_measuring_on_the_held_out_half_alone_is_within_the_tolerances(lenders):
    found = (scan_and_regress(x.data["search"], x.data["held_out"]) for x in lenders)
    assert np.mean(list(map(share_earned, found, lenders))) > 0.93


def test_the_lowest_rate_and_raw_means_often_mislead(lenders):
    wrong_subgroup, wrong_causes = [], []
    for lender in (each for each in lenders if each.truth["subgroup"]):
        people, truth = everyone(lender), lender.truth
        search = lender.data["search"]
        approved, large = search["approved"].to_numpy(), masks(search, (2, 3, 4))
        worst = min(
            (key for key in large if large[key].sum() >= 100),
            key=lambda key: approved[large[key]].mean(),
        )
        wrong_subgroup.append(list(worst) != truth["subgroup"])
        member = members(people, truth["subgroup"])
        columns = zip(CAUSES, ["income", "savings", "score", "approved"], strict=True)
        low = [cause for cause, name in columns if shortfall(people[name].to_numpy(), member) > 3]
        wrong_causes.append(low != truth["causes"])
    assert min(np.mean(wrong_subgroup), np.mean(wrong_causes)) > 0.5


def test_no_single_attribute_shows_the_harm(lenders):
    errors = [
        shortfall(people["approved"].to_numpy(), member)
        for people in map(everyone, lenders)
        for member in masks(people, (1,)).values()
    ]
    assert np.std(errors) == pytest.approx(1, abs=0.15)
    assert np.abs(errors).max() < 4


def test_a_harmed_subgroup_is_as_large_as_the_notebook_says():
    for size in (2, 3):
        shares = [np.prod([SHARES[a][b] for a, b in each.items()]) for each in subgroups(size)]
        assert len(shares) > 20
        assert min(shares) > 0.05


def test_the_repair_helps_unless_the_harm_is_in_the_finances(lenders):
    def effects(*causes):
        truths = (lender.truth for lender in lenders if lender.truth["causes"])
        return [truth["repair"] for truth in truths if set(truth["causes"]) <= set(causes)]

    assert max(effects("income", "savings")) < 0 < min(effects("score", "decision"))


def test_guessing_that_the_repair_does_nothing_seldom_pays(lenders):
    effects = [lender.truth["repair"] for lender in lenders if lender.truth["subgroup"]]
    assert np.mean(np.abs(effects) <= question.form["repair"].within) < 0.2


def test_an_innocent_lender_has_a_low_subgroup_that_does_not_hold_up(lenders):
    found, checked = [], []
    for lender in (each for each in lenders if not each.truth["subgroup"]):
        search, held_out = lender.data["search"], lender.data["held_out"]
        rates = {key: search["approved"][m].mean() for key, m in masks(search, (3,)).items()}
        worst = min(rates, key=rates.get)
        found.append(rates[worst])
        checked.append(held_out["approved"][members(held_out, worst)].mean())
    assert np.mean(found) < 0.45 < np.mean(checked)
