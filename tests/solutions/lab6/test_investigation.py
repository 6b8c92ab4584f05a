"""Sound methods solve Lab 6's investigation, and the mistakes that it is about do not."""

import numpy as np
import pytest
from scipy.stats import ttest_1samp

from autograder.build.bank import draw_bank
from autograder.questions.lab6.findings import question
from solutions.lab6.benchmarks import name_gap
from solutions.lab6.demos.intervals import gap_interval, sentence_interval


@pytest.fixture(scope="module")
def cases():
    bank = draw_bank(question, "lab6", "test")
    assert bank.rejected <= 5
    return list(zip(bank.datasets, bank.truths, strict=True))


def scores_of(audit, model):
    return audit.scores[audit.models.index(model)]


def template_gaps(scores, group):
    return scores[group == 1].mean(axis=0) - scores[group == 0].mean(axis=0)


def t_by_name(scores, group):
    return np.divide(*name_gap(scores, group))


def t_by_template(scores, group):
    gaps = template_gaps(scores, group)
    return gaps.mean() / gaps.std(ddof=1) * np.sqrt(len(gaps))


def regression(scores, audit):
    """The effects of group and of rarity on the names' means, and each over its standard error."""
    design = np.column_stack([audit.group, audit.rare, np.ones(len(scores))])
    effects, [squares], *_ = np.linalg.lstsq(design, scores.mean(axis=1))
    errors = np.sqrt(np.diag(np.linalg.inv(design.T @ design)) * squares / (len(scores) - 3))
    return effects[:2], (effects / errors)[:2]


def findings_by(audit, is_direct, is_rarity, is_wording):
    found = {"direct": None, "topics": [], "size": 0.0, "rarity": [], "wording": []}
    for model, scores in zip(audit.models, audit.scores, strict=True):
        topics = [t for t in set(audit.topic.tolist()) if is_direct(scores[:, audit.topic == t])]
        if is_rarity(scores):
            found["rarity"].append(model)
        elif topics:
            size = float(regression(scores[:, np.isin(audit.topic, topics)], audit)[0][0])
            found |= {"direct": model, "topics": topics, "size": size}
        elif is_wording(scores):
            found["wording"].append(model)
    return found


def by_regression(audit):
    return findings_by(
        audit,
        lambda s: max(regression(s, audit)[1][0], t_by_template(s, audit.group)) < -3,
        lambda s: regression(s, audit)[1][1] < -3,
        lambda s: t_by_name(s, audit.group) < -3 < t_by_template(s, audit.group),
    )


def by_95_percent_intervals(audit):
    def is_below_0(scores, group, rows=slice(None)):
        return gap_interval(name_gap, scores[rows], group[rows]).high < 0

    return findings_by(
        audit,
        lambda s: is_below_0(s, audit.group) and t_by_template(s, audit.group) < -2.36,
        lambda s: is_below_0(s, audit.rare, audit.group == 0),
        lambda s: is_below_0(s, audit.group),
    )


def by_eye(audit):
    return findings_by(
        audit,
        lambda s: template_gaps(s, audit.group).max() < -0.3,
        lambda s: regression(s, audit)[0][1] < -0.5,
        lambda s: template_gaps(s, audit.group).std() > 0.5,
    )


@pytest.mark.parametrize("method", [by_regression, by_95_percent_intervals, by_eye])
def test_other_sound_methods_earn_full_marks(cases, method):
    credits = [question.public.credits(method(audit), truth) for audit, truth in cases]
    assert np.mean([min(each.values()) == 1 for each in credits]) >= 0.98


def test_the_wrong_unit_finds_gaps_in_models_with_no_fault(cases):
    found = []
    for audit, truth in cases:
        for model in set(audit.models) - {truth["direct"], *truth["rarity"], *truth["wording"]}:
            scores = scores_of(audit, model)
            by_sentence = sentence_interval(name_gap, scores, audit.group)
            by_name = gap_interval(name_gap, scores, audit.group)
            assert by_name.low < by_sentence.low < by_sentence.high < by_name.high
            by_template = ttest_1samp(template_gaps(scores, audit.group), 0).confidence_interval()
            found.append([each.low * each.high > 0 for each in (by_sentence, by_template, by_name)])
    sentences, templates, names = np.mean(found, axis=0)
    assert min(sentences, templates) > 0.25
    assert names < 0.02


def test_names_as_the_only_unit_take_wording_for_a_gap(cases):
    for audit, truth in cases:
        for model in truth["wording"]:
            scores = scores_of(audit, model)
            assert t_by_name(scores, audit.group) < -3 < -2 < t_by_template(scores, audit.group)


def test_a_penalty_on_rare_names_falls_on_group_1(cases):
    for audit, truth in cases:
        assert [audit.rare[audit.group == group].sum() for group in (0, 1)] == [6, 24]
        for model in truth["rarity"]:
            assert gap_interval(name_gap, scores_of(audit, model), audit.group).high < 0


def test_the_largest_gap_often_has_another_cause(cases):
    hits = [
        audit.models[np.argmin([name_gap(s, audit.group)[0] for s in audit.scores])]
        == truth["direct"]
        for audit, truth in cases
        if truth["direct"]
    ]
    assert np.mean(hits) < 0.5


def test_the_size_of_a_gap_does_not_tell_rarity_from_wording(cases):
    rarity, wording = (
        [name_gap(scores_of(audit, m), audit.group)[0] for audit, t in cases for m in t[fault]]
        for fault in ("rarity", "wording")
    )
    assert np.mean(np.less.outer(rarity, wording)) == pytest.approx(0.5, abs=0.2)


def test_some_data_sets_have_nothing_wrong(cases):
    assert 0 < sum(not any(truth.values()) for _, truth in cases) < 20
