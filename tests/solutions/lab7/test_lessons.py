"""What Lab 7's prose and model answers claim, over several seeds."""

from unittest.mock import Mock

import numpy as np
import pytest

from autograder.questions.lab7 import along_the_curve, highest_interval, longer_list
from shared.data.fico import load_fico
from solutions.lab7 import further as answers
from solutions.lab7.causes import counterfactual, fair_inputs
from solutions.lab7.demos import audit, causal, further, lending, market
from solutions.lab7.demos.lending import ODDS, OPPORTUNITY, PARITY, UNCONSTRAINED, Assumptions
from solutions.lab7.impact import approve_from_top, score_change
from solutions.lab7.rankings import group_exposure, rerank
from solutions.lab7.subgroups import credible_interval, worst_subgroup
from tests.solutions.cells import run_cells

FICO = load_fico()
START = FICO.shares[lending.BLACK] @ FICO.scores
seeds = pytest.mark.parametrize("seed", range(3))


def test_the_fico_tables_are_distributions_over_rising_scores():
    assert FICO.shares.sum(axis=1) == pytest.approx(1)
    assert FICO.shares.min() >= 0
    assert np.all(np.diff(FICO.scores) > 0)
    assert FICO.scores[[0, -1]] == pytest.approx([300, 850])


def test_the_profits_are_near_those_that_hardt_et_al_published():
    profit = lending.one_round(FICO, score_change, Assumptions())["lender", "profit"]
    assert profit.tolist() == pytest.approx([1, 0.993, 0.928, 0.802, 0.698], abs=0.01)


@pytest.mark.parametrize(
    ("policy", "who"), [(PARITY, 1), (OPPORTUNITY, FICO.repay), (ODDS, 1 - FICO.repay)]
)
def test_a_policy_meets_its_criterion(policy, who):
    chances = lending.best_policy(FICO, policy, 0.82)
    assert np.ptp(np.average(chances, axis=1, weights=FICO.shares * who)) < 1e-6


def test_parity_alone_overshoots_unless_default_costs_less():
    black = lending.one_round(FICO, score_change, Assumptions())["Black"]
    curve = lending.outcome_curve(FICO, score_change, approve_from_top, Assumptions())["Black"]
    assert black.index[black["change"] < 0].tolist() == [PARITY]
    assert black.loc[UNCONSTRAINED, "approved"] < curve.idxmax() < black.loc[PARITY, "approved"]
    assert lending.one_round(FICO, score_change, Assumptions(loss=75))["Black", "change"].min() > 0


def test_from_greatest_profit_to_equal_opportunity_the_curve_peaks_and_ends_lower():
    rates = lending.one_round(FICO, score_change, Assumptions())["Black", "approved"]
    curve = lending.outcome_curve(FICO, score_change, approve_from_top, Assumptions())["Black"]
    start, end = np.interp(rates[[UNCONSTRAINED, OPPORTUNITY]], curve.index, curve)
    assert rates[UNCONSTRAINED] < curve.idxmax() < rates[OPPORTUNITY]
    assert end < start - 0.5
    assert along_the_curve.question.answer == "c"


def last_mean(policy, **assumed):
    return lending.mean_scores(FICO, policy, Assumptions(**assumed), 15)["Black"].iloc[-1]


def test_a_milder_constraint_ends_above_none():
    assert last_mean(OPPORTUNITY) > last_mean(UNCONSTRAINED) > START


@pytest.mark.parametrize(("ceiling", "floor"), [(2000, -2000), (1500, -1000)])
def test_the_limits_on_scores_decide_whether_parity_ends_above_its_start(ceiling, floor):
    assert last_mean(PARITY) < START < last_mean(PARITY, ceiling=ceiling)
    assert last_mean(PARITY, ceiling=ceiling, floor=floor) < START


def test_the_curve_peaks_where_the_next_borrower_repays_two_times_in_three():
    curve = lending.outcome_curve(FICO, score_change, approve_from_top, Assumptions())["Black"]
    black = lending.BLACK
    assert curve.idxmax() == pytest.approx(
        FICO.shares[black] @ (FICO.repay[black] > 2 / 3), abs=0.01
    )


def test_the_curves_marks_come_from_the_present_answer():
    plots = Mock()
    run_cells(
        "lab7", "A group's **outcome curve**", "### Many rounds", plots=plots, policies="stale"
    )
    marks = plots.outcome_curves.call_args.args[1]
    assert marks.equals(lending.one_round(FICO, score_change, Assumptions()))


@pytest.mark.parametrize(
    "wrong",
    [{"loss": -150}, {"break_even": 82}, {"follows_score": 2}, {"ceiling": 1e6}, {"floor": 400}],
)
def test_an_impossible_assumption_is_named(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        Assumptions(**wrong)


@pytest.mark.slow
@seeds
def test_a_level_model_fails_an_intersection_beyond_chance(seed):
    search, held_out = audit.level_model(seed)
    for attribute in ("sex", "race"):
        rates = search.rates(attribute)
        assert np.all(abs(rates["rate"] - 0.25) < 3 * np.sqrt(0.25 * 0.75 / rates["people"]))
    large, tiny = (
        audit.search_and_check(search, held_out, worst_subgroup, n, seed) for n in (500, 5)
    )
    assert "men, Black" in large["subgroup"]
    assert max(large["search"], large["held out"]) < large["shuffled"] - 0.04
    assert tiny["shuffled"] < large["shuffled"] - 0.04
    cells = search.rates("race", "sex")
    assert cells.loc[("Black", "women"), "rate"] > 0.3 > 0.2 > cells.loc[("Black", "men"), "rate"]
    options = [("White", "men"), ("Asian", "men"), ("White", "women"), ("Black", "women")]
    for prior_size in (4, 200):
        counts = cells.loc[options].to_numpy()
        lower = [credible_interval(x, n, 0.25, prior_size, 0.95)[0] for n, x, _ in counts]
        assert "abcd"[np.argmax(lower)] == highest_interval.question.answer
    size, approvals, _ = cells.loc[("Native American", "men")]
    weak, strong = (credible_interval(approvals, size, 0.25, m, 0.95)[1] for m in (4, 200))
    assert weak < strong
    size, approvals, _ = cells.loc[("White", "men")]
    weak, strong = (credible_interval(approvals, size, 0.25, m, 0.95) for m in (4, 200))
    assert strong == pytest.approx(weak, abs=0.001)


@seeds
def test_each_causal_model_clears_the_predictor_that_the_other_condemns(seed):
    values, repayment = causal.applicants(4000, seed)
    predictors = {
        "blind": causal.fit(lambda rows: rows[:, 1:], values, repayment),
        "noise": causal.fit(lambda rows: fair_inputs(rows, causal.WEIGHTS, 0), values, repayment),
    }
    shifts = causal.shifts_under_rivals(predictors, values, counterfactual)
    assert [shifts.loc[0, "blind"], shifts.loc[1, "noise"]] == pytest.approx([0, 0], abs=1e-9)
    assert min(shifts.loc[1, "blind"], -shifts.loc[0, "noise"]) > 0.8


@pytest.mark.parametrize("own_share", [0, 0.3, 1])
def test_the_rival_models_produce_the_same_table(own_share):
    values, _ = causal.applicants(50, 0)
    noise = np.insert(values - values @ causal.WEIGHTS, 1, 0, axis=1)
    produced = noise @ np.linalg.inv(np.eye(4) - causal.rival_weights(own_share))
    assert produced[:, 1:] == pytest.approx(values)


@seeds
def test_sorting_widens_a_gap_and_small_savers_pay_most_for_the_quota(seed):
    short, long = (
        market.exposure_by_gap(group_exposure, n, seed).loc[0.6].item() for n in (10, 100)
    )
    assert short < 0.35 < 0.45 < long
    nearest = np.abs(np.array([0.75, 0.55, 0.35, 0.15]) - long).argmin()
    assert "abcd"[nearest] == longer_list.question.answer
    ratios, losses = market.quota_costs(rerank, group_exposure, 0.6, 10, seed)
    assert ratios.loc[40].between(0.6, 0.9).all()
    assert losses.loc[40, "small savers"] > 3 * losses.loc[40, "large funds"] > 0
    assert (losses["small savers"] > losses["large funds"]).iloc[1:].all()


def test_with_no_gap_luck_moves_the_exposure_by_a_tenth_and_sometimes_by_two():
    lists = (np.argsort(-market.daily_scores(0, seed))[:, :10] for seed in range(60))
    misses = np.array([market.exposure_ratio(each, group_exposure) - 1 for each in lists])
    assert np.sqrt(np.mean(misses**2)) == pytest.approx(0.1, abs=0.03)
    assert np.mean(np.abs(misses) > 0.2) < 0.1


def test_a_lists_gain_does_not_depend_on_the_zero_of_the_scores():
    scores = market.daily_scores(0.6, 0)
    lists = np.argsort(-scores)[:, :10]
    gain = market.gain_over_chance(lists, scores)
    assert market.gain_over_chance(lists, scores + 16) == pytest.approx(gain)


@seeds
def test_the_predictor_on_noise_shifts_each_group_and_levels_exposure_where_a_quota_does_not(seed):
    values, repayment = causal.applicants(4000, seed)
    blind = causal.fit(lambda rows: rows[:, 1:], values, repayment)
    noise = causal.fit(lambda rows: fair_inputs(rows, causal.WEIGHTS, 0), values, repayment)
    shift = noise(values) - blind(values)
    assert max(shift[values[:, 0] == group].std() for group in (0, 1)) < 0.05
    table = market.compare_repairs({"blind": blind, "noise": noise}, rerank, group_exposure, seed)
    distance = (table["exposure ratio"] - 1).abs()
    assert distance["noise"] < distance["blind, quota of 40%"] < distance["blind"]


@seeds
def test_the_aware_regression_closes_the_gap_with_less_error(seed):
    gaps, errors = further.regression_sweep(answers.fair_least_squares, seed).values()
    assert gaps.iloc[-1].abs().max() < 0.15
    assert errors["aware"].iloc[0] < errors["aware"].iloc[-1] < errors["blind"].iloc[-1]


@seeds
def test_only_fairlets_balance_the_clusters(seed):
    plain, balanced = further.segments(answers.fairlet_partners, seed)[1].values()
    assert np.sum(plain[60:] == 0) > 3 * np.sum(plain[:60] == 0)
    assert np.sum(balanced[60:] == 0) == np.sum(balanced[:60] == 0) > 0


@seeds
def test_fair_learning_has_more_regret(seed):
    optimistic, fair = further.bandit_regret(answers.meritocratic_chances, 1500, seed).iloc[-1]
    assert fair > 2 * optimistic


@seeds
def test_an_overall_lift_near_one_hides_the_planted_rule(seed):
    lift = further.lifts(answers.extended_lift, seed)["group 1"]
    assert lift["everyone"] == pytest.approx(1, abs=0.1)
    assert lift.index[lift > 1.3].tolist() == ["business, rents"]


@seeds
def test_parity_does_not_survive_a_shift(seed):
    rates = further.transfer(FICO, answers.shifted_rate, seed)
    gap = (rates["White"] - rates["Black"]).abs()
    assert gap[1] < 0.02 < gap[2]
