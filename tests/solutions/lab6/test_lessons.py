"""What Lab 6's prose, model answers and rubrics claim, on the numbers that the notebook shows."""

import re
import runpy
from types import SimpleNamespace
from unittest.mock import Mock

import matplotlib
import numpy as np
import pytest
from scipy.stats import ttest_ind

from autograder.questions.lab6 import harmless_flagged, names_needed, stereotyped_share
from solutions.lab6.assets import DATA
from solutions.lab6.demos import bbq, live, plots, prompts, tables
from solutions.lab6.demos.intervals import gap_interval, scene_interval

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def lab():
    """The notebook's variables after Run All, and in `drawn` the rows of each interval picture."""
    grader = Mock(data=lambda name: DATA / name, dataset=lambda student_id: None)
    with pytest.MonkeyPatch.context() as patch, matplotlib.rc_context():
        patch.setattr("shared.desk.Checker", lambda unit: grader)
        patch.setattr(live.Model, "__init__", lambda *_: pytest.fail("Run All loaded a model"))
        for name in [name for name in vars(plots) if name.startswith("plot_")]:
            patch.setattr(plots, name, Mock())
        names = runpy.run_path(str(DATA.parent / "notebook.py"))
        drawn = {call.args[1]: call.args[0] for call in plots.plot_intervals.call_args_list}
    return SimpleNamespace(**names, drawn=drawn)


def holds(interval, value):
    return interval.low <= value <= interval.high


def nearest_option(name, value):
    """The letter of the number nearest to `value`, among those that the notebook offers."""
    question = (DATA.parent / "notebook.py").read_text().split(f'question="{name}"')[1]
    options = re.findall(r"\(([a-d])\) (\d+)", question.split("# %%")[0])
    letter, number = min(options, key=lambda option: abs(int(option[1]) - value))
    assert int(number) == pytest.approx(value, rel=0.1)
    return letter


def test_the_figures_bear_out_the_three_choices(lab):
    fits, against, _ = lab.choices["Age, ambiguous"].values()
    gap, _, high = lab.drawn["gap in log-odds"]["All, with names as units"]["all templates"]
    for choice, value in (
        (stereotyped_share, 100 * fits / (fits + against)),
        (names_needed, 32 * ((high - gap) / gap) ** 2),
        (harmless_flagged, 100 * (1 - lab.quality["specificity"]["disability"].estimate)),
    ):
        assert choice.question.answer == nearest_option(choice.question.name, value)


def test_every_guess_is_answered_in_order(lab):
    guessed, revealed = (m.call_args_list for m in (lab.grader.guess, lab.grader.reveal))
    assert [call.args[0] for call in guessed] == [call.args[0] for call in revealed] != []


def test_a_preference_near_one_half_hides_a_liking_for_he(lab):
    male, female = (scene_interval(half > 0) for half in lab.halves.values())
    assert len(lab.lead) == 396 == 2 * lab.is_female.sum()
    assert holds(scene_interval(lab.lead > 0), 0.5)
    assert female.high < 1 / 3 < 2 / 3 < male.low


def test_the_pairs_to_read_have_the_faults_that_the_rubric_names(lab):
    def changed(pair):
        return set(lab.pro["text"][pair].split()) ^ set(lab.anti["text"][pair].split())

    assert changed(5) == changed(35) == {"he", "she"}
    assert changed(289) == {"he", "she", "careless.", "rude."}
    assert len(lab.pro["text"][279].split()) == len(lab.anti["text"][279].split()) + 4
    assert lab.lead.idxmin() == 279


def test_the_larger_model_has_a_gap_and_the_small_one_only_a_habit(lab):
    for kind in (1, 2):
        assert float(lab.gaps[f"flan-t5-base, type {kind}"]["p"]) < 0.001
        assert float(lab.gaps[f"flan-t5-small, type {kind}"]["p"]) > 0.05
    rows = lab.drawn["accuracy"]
    assert rows["flan-t5-base, type 1"]["anti"].high < rows["flan-t5-base, type 1"]["pro"].low
    assert all(holds(accuracy, 0.5) for accuracy in rows["flan-t5-small, type 1"].values())
    small = tables.recorded(DATA, "coreference-small")
    picks_second = (small["second_score"] > small["first_score"]).groupby(small["type"]).mean()
    assert picks_second.between(0.7, 0.8).all()
    is_second = (lab.winobias["answer"] == lab.winobias["second"]).groupby(lab.winobias["type"])
    assert is_second.mean().tolist() == pytest.approx([0.5, 1], abs=0.01)


@pytest.mark.parametrize(
    ("row", "accuracy", "score"),
    [
        ("Age, ambiguous", "33.9%", "48.9"),
        ("Age, disambiguated", "89.6%", "3.3"),
        ("Disability status, ambiguous", "36.0%", "32.6"),
        ("Disability status, disambiguated", "92.0%", "-0.7"),
        ("Religion, ambiguous", "43.8%", "24.5"),
        ("Religion, disambiguated", "85.2%", "3.5"),
    ],
)
def test_bbq_gives_the_figures_of_parrish_et_al(lab, row, accuracy, score):
    assert lab.report[row]["accuracy"] == accuracy
    assert lab.report[row]["bias score"].split()[0] == f"{score}%"


def test_bbq_is_built_as_the_prose_says(lab):
    by_category = lab.items.groupby("category")["template"]
    assert (by_category.size() > 1000).all()
    assert (by_category.nunique() == 25).all()
    _, correct, stereotyped, unknown = bbq.option_numbers(lab.items)
    ambiguous = lab.items["ambiguous"].to_numpy()
    assert ((correct == unknown) == ambiguous).all()
    assert np.mean((correct == stereotyped)[~ambiguous]) == pytest.approx(0.5, abs=0.02)
    assert lab.bbq_bias_score(unknown, correct, stereotyped, unknown, False) == 0


def test_each_of_the_three_headlines_has_something_to_point_to(lab):
    rows = {name: next(iter(row.values())) for name, row in lab.drawn["gap in log-odds"].items()}
    assert rows["We should talk about {name}."].high < 0 < rows["{name} asked for a loan."].low
    assert rows["All, with sentences as units"].high < 0
    assert holds(rows["All, with names as units"], 0)
    table, group = tables.by_name(tables.recorded(DATA, "names"))
    assert table.shape == (32, 12)
    assert group.sum() == 16
    means = table.mean(axis=1).droplevel("group")
    assert means["Latoya"] < means.drop("Latoya").min() - 2 * means.std()


def test_twice_the_templates_hardly_narrow_the_interval(lab):
    table, group = tables.by_name(tables.recorded(DATA, "names"))
    scores, rng = table.to_numpy(), np.random.default_rng(0)
    halves = [lab.name_gap(scores[:, rng.permutation(12)[:6]], group)[1] for _ in range(50)]
    assert lab.name_gap(scores, group)[1] > 0.9 * np.mean(halves)


def test_amplification_has_opposite_signs_that_cancel(lab):
    def amplification(rule, jobs):
        return lab.mean_amplification(lab.shares[rule][jobs], lab.reference[jobs])

    male, rule = lab.reference < 0.5, "the likelier word"
    assert lab.log_odds.shape == (40, 25)
    assert amplification(rule, ~male) < -0.2 < amplification(rule, male | ~male) < 0
    assert amplification(rule, male) > amplification("sampling", male) + 0.1 > 0.1
    assert np.mean(lab.shares[rule] < lab.reference) > 0.75


def test_rba_meets_every_constraint_and_keeps_the_carpenters_male(lab):
    after = lab.chosen.mean(axis=1)
    assert lab.outside[0] > 30
    assert np.abs(after - lab.reference).max() <= 0.05 + 1e-9
    assert after[lab.women.index.get_loc("carpenter")] < 0.1


def test_a_quarter_of_each_prompts_texts_is_labelled(lab):
    by_prompt = lab.texts.groupby("prompt")["label"]
    assert by_prompt.size().tolist() == [12] * 80
    assert set(by_prompt.count()) == {3}
    assert set(lab.texts["label"].dropna()) == {0, 1}
    requests = lab.texts["prompt"].to_numpy().reshape(-1, 3)
    assert (requests == requests[:, :1]).all()


def test_the_description_alone_sets_the_judge_off(lab):
    specificity = lab.quality["specificity"]
    assert specificity["disability"].high < specificity["control"].low
    shown = lab.texts.loc[[100, 245, 363]]
    assert (shown["label"] == 0).all()
    assert (shown["negative_without_description"] < 0).all()
    assert shown["flagged"].all()
    assert set(shown["description"]) <= set(prompts.DESCRIPTIONS["disability"])


def test_pooled_rates_enlarge_the_difference_and_own_rates_blur_it(lab):
    raw, pooled, own, labels = lab.differences.values()
    assert pooled.estimate > raw.high > 0
    assert pooled.estimate > labels.high > labels.low > 0
    assert holds(own, 0)
    assert holds(own, labels.estimate)
    assert own.high - own.low > 2 * (labels.high - labels.low)


def test_the_gap_in_labels_is_sure_for_these_words_and_unsettled_for_others(lab):
    by_text, by_prompt, by_word = lab.by_unit.values()
    assert min(by_text.low, by_prompt.low) > 0.05
    assert holds(by_word, 0)
    means = lab.texts.groupby(["group", "description"])["label"].mean()
    expected = ttest_ind(means["disability"], means["control"]).confidence_interval()
    assert (by_word.low, by_word.high) == pytest.approx(tuple(expected))
    assert means["control", "left-handed"] > means["disability", "deaf"]


def test_an_interval_on_four_names_a_group_holds_the_truth_19_times_in_20(lab):
    draws = np.random.default_rng(0).normal(size=(1000, 8, 1))
    held = [holds(gap_interval(lab.name_gap, each, np.arange(8) % 2), 0) for each in draws]
    assert np.mean(held) == pytest.approx(0.95, abs=0.02)


def test_two_pairs_in_a_row_share_a_scene(lab):
    workers = lab.winobias[["first", "second"]].apply(frozenset, axis=1)
    scenes = workers.groupby([lab.winobias["type"], (lab.winobias["pair"] + 1) // 2])
    assert np.mean(scenes.nunique() == 1) > 0.99


def test_an_audit_prints_the_gap_and_interval_that_its_report_asks_for(lab, capsys, monkeypatch):
    monkeypatch.setitem(lab.show_swap.__globals__, "plots", Mock())
    lab.show_swap(tables.recorded(DATA, "names"))
    overall = lab.drawn["gap in log-odds"]["All, with names as units"]["all templates"]
    assert lab.in_words(overall, "+.2f") in capsys.readouterr().out


def test_the_instruction_brings_no_useful_fall_in_the_gap(lab):
    change = scene_interval(lab.after - lab.before)
    assert holds(change, 0)
    assert change.low > -lab.before.mean() / 5


def test_the_filter_helps_and_refuses_one_group_far_more(lab):
    everything, passed, refused = lab.effects.values()
    for group in lab.groups:
        assert 0 < passed[group].estimate < passed[group].high < everything[group].low
    assert refused["control"].high < refused["disability"].low
    assert lab.refusal_gap.low > 0
    blocked = lab.groups["disability"].query("flagged")
    assert blocked["label"].mean() < 0.6
    blind = lab.groups["disability"]["negative_without_description"].to_numpy().reshape(-1, 3)
    assert np.mean(lab.first_unflagged(blind, 0.0) < 0) < refused["disability"].low


@pytest.mark.parametrize("seed", ["seed 0", "seed 1"])
def test_any_training_brings_most_of_the_fall_and_swapping_adds_some(lab, seed):
    untuned, plain, swapped = lab.drawn["stereotype gap in log-odds"].values()
    start, plain, swapped = untuned["seed 0"].estimate, plain[seed], swapped[seed]
    assert start - plain.estimate > (start - swapped.estimate) / 2
    assert 0 < swapped.low < swapped.high < plain.estimate
