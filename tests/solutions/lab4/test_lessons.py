"""Each lesson of the prose and the model answers, on the notebook's own cells, for seeds 0 to 4."""

import warnings
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import matplotlib
import numpy as np
import pandas as pd
import pytest

import solutions.lab4
from autograder.questions.lab4 import growing_gap, most_misled, threshold_moves
from shared.plots import charts
from solutions.lab4.assets import build_assets
from solutions.lab4.demos import method_table, roc
from solutions.lab4.demos.explorer import CLOSE_ENOUGH, LotteryExplorer, Setting

pytestmark = pytest.mark.slow
NOTEBOOK = Path(solutions.lab4.__file__).with_name("notebook.py")
GAPS = ["approval gap", "TPR gap", "FPR gap", "PPV gap"]
CLOSED = 0.035  # about three standard errors of a gap that was tuned on other rows


@pytest.fixture(scope="module", params=range(5))
def lab(request, tmp_path_factory):
    """The notebook's variables after a run with this seed, without its figures."""
    folder = tmp_path_factory.mktemp("data")
    for name, content in build_assets().items():
        (folder / name).write_bytes(content)
    grader = Mock(data=folder.joinpath, dataset=lambda student_id: None)
    before, after = NOTEBOOK.read_text(encoding="utf-8").split("SEED = 0")
    names = {}
    with pytest.MonkeyPatch.context() as patch, matplotlib.rc_context(), warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        patch.setattr("shared.desk.Checker", lambda unit: grader)
        patch.setattr(LotteryExplorer, "picture", lambda *_: {})
        for module in (charts, method_table, roc):
            for name in filter(lambda name: name.startswith("plot_"), dir(module)):
                patch.setattr(module, name, lambda *args, **kwargs: None)
        exec(compile(f"{before}SEED = {request.param}{after}", NOTEBOOK, "exec"), names)
    return SimpleNamespace(**names)


def rises(values):
    return (np.diff(values) > 0).all()


def test_the_threshold_and_then_the_model_widen_the_worlds_gap(lab):
    world, oracle = lab.stages.loc["world", "repays"], lab.stages.loc["oracle", "approved"]
    assert world > 0.1
    assert lab.stages.loc["oracle", "mean score"] == pytest.approx(world, abs=0.015)
    assert oracle > world + 0.02
    assert lab.stages.loc["plain model", "approved"] > oracle + 0.1


def test_a_low_threshold_would_narrow_the_worlds_gap(lab):
    assert lab.credit.gap(lab.test.oracle >= 0.2) < lab.stages.loc["world", "repays"] / 2


def test_the_interaction_model_gains_accuracy_and_leaves_the_oracles_gap(lab):
    accuracy = lab.table["accuracy"]
    assert accuracy.idxmax() == "interaction model"
    assert accuracy["interaction model"] > accuracy["plain model"] + 0.01
    oracle = lab.stages.loc["oracle", "approved"]
    assert lab.stages.loc["interaction model", "approved"] == pytest.approx(oracle, abs=0.04)


def test_a_smaller_group_is_underrated_more_and_accuracy_gives_no_warning(lab):
    shrinking = lab.by_share.sort_index(ascending=False)
    assert rises(shrinking["learnt"])
    assert rises([0, *-shrinking["group 1"]])
    assert rises(shrinking["accuracy"])


def test_weak_features_amplify_bias_less_with_more_data(lab):
    assert rises([0, *lab.pruning["bias", "none"][[1000, 300, 100]]])


def test_parity_helps_only_by_the_true_signs_and_then_costs_accuracy(lab):
    bias, accuracy = lab.pruning["bias"].abs(), lab.pruning["accuracy"]
    assert (bias["parity, learnt signs"] > bias["none"] / 2).all()
    assert (bias["parity, true signs"] < bias["none"] / 3).all()
    assert (accuracy["parity, true signs"] < accuracy["none"] - 0.03).all()


def test_experts_help_at_300_rows_and_centring_beats_all_pruning(lab):
    bias, accuracy = lab.pruning["bias"].abs(), lab.pruning["accuracy"]
    assert bias.loc[300, "experts"] < 0.75 * bias.loc[300, "none"]
    assert accuracy.loc[300, "experts"] > accuracy.loc[300, "none"] - 0.02
    assert (bias["centring"] < 0.02).all()
    assert (accuracy.idxmax(axis=1) == "centring").all()


def test_the_same_weights_move_the_aware_model_and_hardly_the_blind_one(lab):
    gap = lab.reweighing["approval gap"]
    assert 0 < gap["blind"] - gap["blind, reweighed"] < 0.04
    assert abs(gap["aware, reweighed"]) < gap["aware"] / 3
    assert lab.row_weights.mean() == pytest.approx(1)
    assert lab.effective_size < len(lab.train)


def test_repair_blinds_the_probe_and_trades_the_approval_gap_for_the_ppv_gap(lab):
    assert rises(-lab.by_level["probe"])
    assert rises(-lab.by_level["approval gap"])
    assert rises(lab.by_level["PPV gap"])
    assert np.ptp(lab.by_level["accuracy"]) < 0.01
    assert lab.by_level.loc[1, "probe"] == pytest.approx(0.5, abs=0.03)
    assert abs(lab.by_level.loc[1, "approval gap"]) < CLOSED


@pytest.mark.parametrize(("aim", "gap"), [("parity", "approval gap"), ("opportunity", "TPR gap")])
def test_a_penalty_closes_its_gap_by_turning_history_around(lab, aim, gap):
    sweep = getattr(lab, f"{aim}_sweep")
    assert abs(sweep.loc[300, gap]) < CLOSED
    assert sweep.loc[300, "history"] < 0 < sweep.loc[300, "income"]


def test_under_the_penalty_the_groups_meet_high_and_group_0s_repayers_lose(lab):
    before, after = lab.parity_sweep.loc[0], lab.parity_sweep.loc[300]
    for group in ("group 0", "group 1"):
        assert after[f"approved, {group}"] == pytest.approx(0.85, abs=0.03)
        assert after[f"FPR, {group}"] > max(0.74, before[f"FPR, {group}"] + 0.1)
    assert after["TPR, group 0"] < before["TPR, group 0"] - 0.02


def test_the_penalty_widens_only_the_ppv_gap_and_as_far_as_its_choice_says(lab):
    growth = lab.parity_sweep.loc[300, GAPS].abs() - lab.parity_sweep.loc[0, GAPS].abs()
    assert growth.abs().min() > CLOSED
    assert list(growth.index[growth > 0]) == ["PPV gap"]
    options = {"a": 0.12, "b": 0.22, "c": 0.32, "d": 0.42}
    end = lab.parity_sweep.loc[300, "PPV gap"]
    assert end == pytest.approx(options[growing_gap.question.answer], abs=0.03)


def test_the_parity_thresholds_move_as_their_choice_says(lab):
    options = {"a": [0.1, -0.1], "b": [0.1, -0.2], "c": [0.2, -0.1], "d": [0.2, -0.2]}
    moves = lab.choose_thresholds(lab.credit, "parity") - 0.5
    assert moves == pytest.approx(options[threshold_moves.question.answer], abs=0.03)


def test_biased_labels_mislead_as_many_methods_as_their_choice_says(lab):
    rows = ["massaging, aware", "representation", "adversary, odds", "calibration"]
    growth = lab.growth[[*rows, "reduction, parity"]]
    assert (growth - 0.15).abs().min() > 0.05
    assert most_misled.question.answer == "abcdee"[(growth > 0.15).sum()]
    assert growth.idxmax() == "calibration"


def test_where_the_groups_meet_under_the_penalty_depends_on_the_threshold(lab):
    approved = lab.fit_for_parity(lab.credit).scores(lab.test.features) >= 0.7
    assert abs(lab.credit.gap(approved)) < CLOSED
    assert approved.mean() < 0.5


def test_the_model_plans_moderate_penalty_keeps_the_signs_and_costs_three_points(lab):
    before, after = lab.parity_sweep.loc[0], lab.parity_sweep.loc[10]
    assert after["approval gap"] < before["approval gap"] / 2
    assert after["TPR gap"] < before["TPR gap"] / 3
    assert after["debt"] < 0 < min(after["history"], after["income"])
    assert before["accuracy"] - after["accuracy"] == pytest.approx(0.03, abs=0.01)
    assert after["FPR, group 1"] > 0.5


@pytest.mark.parametrize(("aim", "gap"), [("parity", "approval gap"), ("opportunity", "TPR gap")])
def test_thresholds_close_their_gap_and_turn_the_fpr_gap_around(lab, aim, gap):
    assert abs(lab.thresholding[aim][gap]) < CLOSED
    assert lab.thresholding[aim]["FPR gap"] < -0.05 < 0.05 < lab.table.loc["plain model", "FPR gap"]


def test_the_two_kinds_of_threshold_are_alike_here_and_part_ways_on_adult(lab):
    rows = ["thresholds, parity", "thresholds, opportunity"]
    assert np.ptp(lab.table.loc[rows, "approval gap"]) < CLOSED
    assert np.ptp(lab.adult_table.loc[rows, "approval gap"]) > 0.1


def test_group_1s_hull_sets_the_limit(lab):
    fpr, tpr = lab.common_point
    heights = [np.interp(fpr, *hull.T) for hull in lab.credit_hulls]
    assert heights[0] > tpr + 0.02
    assert heights[1] == pytest.approx(tpr)


def test_the_lottery_equalizes_odds_and_leaves_an_approval_gap(lab):
    for gap in ("TPR gap", "FPR gap"):
        assert lab.odds["validation"][gap] == pytest.approx(0, abs=1e-9)
        assert abs(lab.odds["test"][gap]) < CLOSED
    base_rates = [lab.validation.label[lab.validation.group == a].mean() for a in (0, 1)]
    implied = np.ptp(base_rates) * np.ptp(lab.common_point)
    assert lab.odds["validation"]["approval gap"] == pytest.approx(implied)


def test_group_0_gets_the_lottery_and_is_levelled_down(lab):
    plain, lottery, second_draw = lab.who_pays.to_numpy().T
    assert second_draw[0] > 0.05 + second_draw[1]
    assert lottery[0] < plain[0] - 0.01


def test_little_validation_data_leaves_a_gap_that_only_new_people_show(lab):
    assert lab.by_size["rows it was fitted to"].max() < 1e-9
    assert lab.by_size.loc[200, "test set"] > 2 * lab.by_size.loc[12800, "test set"]


def test_no_row_closes_all_gaps_and_parity_widens_the_ppv_gap(lab):
    assert lab.table.index.equals(lab.biased_table.index)
    assert len(lab.table) == 18
    assert (lab.table[GAPS].abs().max(axis=1) > 2 * CLOSED).all()
    at_parity = lab.table[lab.table["approval gap"].abs() < CLOSED]
    assert (at_parity["PPV gap"] > lab.table.loc["plain model", "PPV gap"] + CLOSED).all()


def test_blindness_has_a_price(lab):
    loss = lab.table.loc["plain model", "accuracy"] - lab.table["accuracy"]
    assert loss[["thresholds, parity", "repair"]].abs().max() < 0.01
    blind_at_parity = ~lab.table["group at decision"] & (lab.table["approval gap"].abs() < CLOSED)
    assert blind_at_parity.sum() >= 3
    assert loss[blind_at_parity].min() >= 0.05
    blind_rows = lab.table[blind_at_parity]
    assert blind_rows.filter(like="approved").min(axis=None) > 0.75
    assert blind_rows["accuracy"].max() < lab.test.label.mean() + 0.04


def test_the_adversary_and_the_lottery_both_near_equal_odds_and_the_lottery_is_more_accurate(lab):
    adversary, lottery = lab.table.loc["adversary, odds"], lab.table.loc["lottery, odds"]
    for method in (adversary, lottery):
        assert method[["TPR gap", "FPR gap"]].abs().max() < 2 * CLOSED
    assert lottery["accuracy low"] > adversary["accuracy high"] + 0.02


def test_the_sliders_reach_the_star_with_a_lottery_and_with_no_single_threshold(lab):
    explorer = lab.LotteryExplorer(lab.credit.plain.scores(lab.validation.features), lab.validation)
    steps = np.linspace(0, 1, 101)
    points = np.array([explorer.reached(Setting(threshold, 0, 1)) for threshold in steps])
    assert np.abs(points - explorer.star).max(axis=1).min() > CLOSE_ENOUGH
    chances = steps[:, None, None, None]
    mixed = chances * points[:, None] + (1 - chances) * points
    assert (np.abs(mixed - explorer.star).max(axis=-1) < CLOSE_ENOUGH).sum() > 100


def test_withholding_evens_the_cost_keeps_calibration_and_helps_nobody(lab):
    before, after = (pd.DataFrame(lab.costs)[version].T for version in ("before", "after"))
    assert np.ptp(after["cost"]) < np.ptp(before["cost"]) / 3
    assert after["ECE"].max() < CLOSED
    assert (after["cost"] >= before["cost"]).all()
    assert min(np.ptp(after["generalized FPR"]), np.ptp(after["generalized FNR"])) > CLOSED
    rows = (lab.validation.label, lab.validation_scores, lab.validation.group)
    with pytest.raises(ValueError, match="no calibrated rule"):
        lab.fit_withholding(*rows, fpr_weight=0, fnr_weight=1)


def test_parity_carries_over_to_tasks_that_the_encoder_never_saw(lab):
    assert (lab.transfer["gap, codes"].abs() < lab.transfer["gap, features"] / 5).all()
    assert (lab.transfer["accuracy, codes"] > 0.7).all()


def test_the_group_flips_the_blind_models_decisions_and_not_the_repaired_ones(lab):
    assert lab.table.loc["plain model", "flip rate"] > 0.25
    assert lab.table.loc["repair", "flip rate"] < 0.03


def test_the_interaction_model_is_calibrated_in_both_groups_and_not_balanced(lab):
    errors = lab.other_metrics.loc["largest ECE of a group"]
    assert errors["interaction model"] < CLOSED < errors["plain model"]
    assert lab.other_metrics.loc["balance for label 1", "interaction model"] > 0.1


def test_biased_labels_mislead_the_interaction_model_and_the_lotterys_fpr(lab):
    clean, biased = lab.table, lab.biased_table
    assert (biased["approval gap"] - clean["approval gap"])["interaction model"] > 0.15
    assert lab.growth["interaction model"] > lab.growth["plain model"]
    assert abs(biased.loc["lottery, odds", "TPR gap"]) < CLOSED
    moved = (biased[GAPS] - clean[GAPS]).loc["lottery, odds"]
    assert moved["FPR gap"] > 2 * abs(moved["TPR gap"])
    assert biased.loc["lottery, odds", "FPR gap low"] > 0


def test_biased_labels_leave_parity_intact_and_cost_both_groups_repayers(lab):
    clean, biased = (table.loc["thresholds, parity"] for table in (lab.table, lab.biased_table))
    assert abs(biased["approval gap"]) < CLOSED
    for rate in ("TPR, group 0", "TPR, group 1"):
        assert biased[rate] < clean[rate] - CLOSED
    approvals = ("plain model", ["approved, group 0", "approved, group 1"])
    assert (lab.biased_table.loc[approvals] < lab.table.loc[approvals] - CLOSED).all()


def test_on_adult_each_method_shrinks_its_gap(lab):
    aims = {
        "reweighing, blind": "approval gap",
        "penalty, parity": "approval gap",
        "thresholds, parity": "approval gap",
        "thresholds, opportunity": "TPR gap",
        "lottery, odds": "TPR gap",
    }
    gaps = lab.adult_table[GAPS].abs()
    for method, gap in [*aims.items(), ("lottery, odds", "FPR gap")]:
        assert gaps.loc[method, gap] < gaps.loc["plain model", gap], method


def test_on_adult_proxies_remain_and_the_tpr_gap_is_uncertain_and_turns_around(lab):
    assert lab.sex_probe > 0.9
    widths = [
        (table["TPR gap high"] - table["TPR gap low"])["plain model"]
        for table in (lab.table, lab.adult_table)
    ]
    assert widths[1] > 2 * widths[0]
    gap = lab.adult_table["TPR gap"]
    assert gap[["penalty, parity", "thresholds, parity"]].max() < -0.15 < 0 < gap["plain model"]


def test_on_adult_proxies_let_blind_methods_do_what_aware_ones_do(lab):
    assert lab.sex_probe > lab.by_level.loc[0, "probe"] + 0.05
    gap = lab.adult_table["approval gap"]
    assert gap["reweighing, blind"] / gap["plain model"] == pytest.approx(0.5, abs=0.05)
    assert 0 < gap["penalty, parity"] < gap["plain model"] / 4
    both = lab.adult_table.loc[["penalty, parity", "thresholds, parity"]]
    assert both["accuracy low"].max() < both["accuracy high"].min()
