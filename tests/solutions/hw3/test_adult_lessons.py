"""What Part 1's prose and model answers say about Adult, and the targets that it must reach."""

from functools import partial
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest

from benchmarks.figures import ALPHAS, GAPS_TO_CLOSE, LIMIT, POSITIVE_WEIGHT
from shared.data.adult import load_adult
from shared.metrics import group_rates
from shared.mitigation.adversarial import reversal_gradients
from solutions.hw3.demos.audit import accuracy_and_gaps, gaps_by_threshold, leaks
from solutions.hw3.demos.games import adversary_and_blind_guess
from solutions.hw3.experiment import LOSSES
from tests.solutions.cells import run_cells

pytestmark = pytest.mark.slow
SEEDS = range(5)
PARITY, OPPORTUNITY, ODDS = ALPHAS


@pytest.fixture(scope="module")
def openings():
    """The cells before any training run, on each seed's cut of the validation split."""
    opening = partial(
        run_cells, "hw3", "## Part 1", "### Choose alpha", skip=["first_result"], game_plots=Mock()
    )
    return [opening(load_adult=partial(load_adult, seed)) for seed in SEEDS]


@pytest.fixture(scope="module")
def notebook(openings):
    return openings[0]


@pytest.fixture(scope="module")
def games(notebook):
    """Each seed's game, at the alphas that the notebook chooses. `make figures` checks those."""
    weighted = partial(notebook.eo_adversary_loss, positive_weight=POSITIVE_WEIGHT)
    losses = LOSSES | {ODDS: weighted}
    return {
        name: [notebook.play(losses[name], alpha, name == ODDS, seed=seed) for seed in SEEDS]
        for name, alpha in ALPHAS.items()
    }


@pytest.fixture(scope="module")
def scores(notebook, games):
    features = notebook.adult.test.features
    return {criterion: [run.scores(features) for run in runs] for criterion, runs in games.items()}


@pytest.fixture(scope="module")
def results(notebook, scores):
    test = notebook.adult.test
    return {
        criterion: pd.DataFrame([accuracy_and_gaps(run, test) for run in runs])
        for criterion, runs in scores.items()
    }


def parity_gap(notebook, alpha, **options):
    return notebook.validated(notebook.play(LOSSES[PARITY], alpha, **options))["selection gap"]


def test_the_baseline_reaches_its_target(openings):
    tested = [run.plain.score(run.adult.test.features, run.adult.test.label) for run in openings]
    assert np.mean(tested) >= 0.845


@pytest.mark.parametrize(
    ("criterion", "limit", "accuracy"),
    [(PARITY, 0.02, 0.82), (OPPORTUNITY, 0.03, 0.84), (ODDS, 0.05, 0.83)],
)
def test_each_criterion_reaches_its_target(results, criterion, limit, accuracy):
    assert results[criterion][GAPS_TO_CLOSE[criterion]].abs().mean().max() <= limit
    assert results[criterion]["accuracy"].mean() >= accuracy


def test_each_criterion_has_an_acceptable_run(notebook, games):
    for criterion, (game, *_) in games.items():
        assert max(abs(notebook.validated(game)[gap]) for gap in GAPS_TO_CLOSE[criterion]) <= LIMIT


def test_the_plain_model_breaks_every_criterion_with_or_without_the_sex_columns(openings):
    for run in openings:
        plain, unaware = run.first_audit.values()
        for gap in ("selection gap", "TPR gap", "FPR gap"):
            assert min(plain[gap], unaware[gap]) > 0.05
        assert unaware["selection gap"] > 0.85 * plain["selection gap"]


def test_one_row_in_four_has_label_1_and_few_of_those_are_women(openings):
    for run in openings:
        split = run.adult.validation
        assert np.sum((split.label == 1) & (split.group == 0)) < 300
        assert split.label.mean() == pytest.approx(1 / 4, abs=0.02)


def test_the_logits_give_the_group_away_but_far_less_among_label_1(openings):
    for run in openings:
        assert 0 < run.opportunity_advantage < run.parity_advantage / 3
        assert run.odds_advantage > run.opportunity_advantage


def test_a_plain_step_helps_the_adversary_and_a_projected_one_does_not(openings):
    for run in openings:
        plain, projected, pushed = run.effects.values()
        assert plain < 0 < pushed and abs(projected) < min(-plain, pushed) / 10


def test_parity_reverses_the_tpr_gap_and_widens_it(notebook, results):
    assert (results[PARITY]["TPR gap"] < -notebook.first_audit["plain"]["TPR gap"]).all()


def test_equalized_odds_leaves_the_selection_gap_that_the_base_rates_imply(notebook, scores):
    test = notebook.adult.test
    for run in scores[ODDS]:
        rates = group_rates(test.label, run > 0.5, test.group)
        women, men = rates["base_rate"]
        implied = (men - women) * (rates["tpr"] - rates["fpr"]).mean()
        assert implied > LIMIT
        assert np.ptp(rates["selection_rate"]) == pytest.approx(implied, rel=0.2)


def test_equalized_odds_narrows_the_fpr_gap_mostly_by_raising_the_womens_rate(notebook, scores):
    test = notebook.adult.test
    plain = group_rates(test.label, notebook.plain.predict(test.features), test.group)["fpr"]
    for run in scores[ODDS]:
        women, men = group_rates(test.label, run > 0.5, test.group)["fpr"] - plain
        assert women > 0.04 and women > 2 * abs(men)


def test_two_of_the_four_arrows_help_the_adversary(notebook):
    (arrows,) = notebook.game_plots.plot_arrows.call_args.args
    helping = [name for name, arrow in arrows.items() if name != "h" and arrow @ arrows["h"] > 1e-6]
    assert len(arrows) == 5 and len(helping) == 2


def test_a_small_alpha_closes_the_gap_only_with_the_projection(notebook, results):
    small, large = ALPHAS[PARITY], ALPHAS[ODDS]
    assert (results[PARITY]["selection gap"].abs() < LIMIT).all()
    for seed in SEEDS[:2]:
        assert parity_gap(notebook, small, rule=reversal_gradients, seed=seed) > 3 * LIMIT
    assert abs(parity_gap(notebook, large, rule=reversal_gradients)) < 0.05


def test_at_alpha_0_the_projection_leaves_a_gap_that_depends_on_the_seed(notebook):
    first = parity_gap(notebook, 0.0)
    assert any(abs(parity_gap(notebook, 0.0, seed=seed) - first) > LIMIT for seed in range(1, 5))


def test_the_parity_models_adversary_is_defeated(notebook, games):
    for game in games[PARITY]:
        own, blind = adversary_and_blind_guess(
            game, notebook.dp_adversary_loss, notebook.adult.test
        )
        assert blind - own < notebook.parity_advantage / 10


def test_the_parity_model_still_gives_the_group_away_by_the_spread_of_its_scores(notebook, scores):
    test = notebook.adult.test
    for run in scores[PARITY]:
        aucs = leaks(run, test)
        assert aucs["by rank"] == pytest.approx(0.5, abs=0.05)
        assert aucs["by a fresh tree"] > 0.55 and aucs["by rank, label 1"] < 0.4
        at_an_extreme = (run < np.quantile(run, 0.05)) | (run > np.quantile(run, 0.95))
        assert at_an_extreme[test.group == 1].mean() > at_an_extreme[test.group == 0].mean()


def test_another_threshold_opens_the_gap_again(notebook, scores):
    for run in scores[PARITY]:
        gaps = gaps_by_threshold(run, notebook.adult.test).squeeze().abs()
        assert gaps.max() > max(0.02, 1.5 * gaps[0.5])
