"""What the outcomes alone tell: packing, descriptions, known mistakes, and the hidden report."""

from dataclasses import replace

import numpy as np
import pytest

from shared.feedback import Unmet
from shared.feedback.cases import UNCHANGED
from shared.feedback.debug_case import failing_example
from shared.hints import diagnose
from tests.support.asking import causes, question, told, told_after_hidden, verdict_of

RNG = np.random.default_rng(0)
MATRICES = [(RNG.normal(size=shape),) for shape in [(4, 3), (4, 3), (5, 2), (5, 2)]]


def ask(reference, **options):
    """Two kinds of case, of two draws each."""
    cases = question(reference, *MATRICES, **options)
    kinds = [replace(case, name=f"kind {at // 2}") for at, case in enumerate(cases.cases)]
    return replace(cases, cases=kinds)


def centred(m):
    return m - m.mean(axis=0)


def means(m):
    return m.mean(axis=1)


def both(m):
    return m.sum(), means(m)


def point(m):
    return m.min(), m.max()


@pytest.mark.parametrize(
    ("reference", "answer", "cause"),
    [
        (both, lambda m: both(m)[::-1], "parts_out_of_order"),
        (point, lambda m: point(m)[::-1], "parts_out_of_order"),
        (both, lambda m: dict(zip("ab", both(m), strict=True)), "wrong_container"),
        (both, lambda m: np.r_[both(m)], "wrong_container"),
        (lambda m: [*enumerate(means(m))], lambda m: dict(enumerate(means(m))), "wrong_container"),
        (means, lambda m: (x for x in means(m)), "wrong_container"),
        (means, lambda m: dict(enumerate(means(m))), "wrong_container"),
        (means, lambda m: means(m)[:, None], "axis_of_length_1"),
        (both, lambda m: (m.sum(keepdims=True), means(m)), "axis_of_length_1"),
    ],
)
def test_right_values_that_are_packed_wrongly_keep_three_quarters(reference, answer, cause):
    verdict = verdict_of(ask(reference), answer)
    assert verdict.score(10) == 7.5
    assert [found.name for found in diagnose(verdict).causes] == [cause]
    assert not verdict.passed
    assert not diagnose(verdict).needs_search


def test_parts_that_a_call_rejects_keep_three_quarters_with_no_second_run():
    def call(function, m):
        total, rows = function(m)
        if np.ndim(total):
            raise Unmet("The total comes first.")
        return {"total": total, "rows": rows}

    runs = []
    verdict = verdict_of(ask(both, call=call), lambda m: runs.append(m) or both(m)[::-1])
    assert verdict.score(10) == 7.5
    assert len(runs) == len(MATRICES)


@pytest.mark.parametrize(
    ("reference", "answer"),
    [
        (both, lambda m: (means(m), m.mean())),
        (means, lambda m: means(m)[::-1]),
        (centred, lambda m: centred(m).T),
        (point, lambda m: point(m)[:1]),
        (lambda m: m[None], lambda m: m),
    ],
)
def test_other_wrong_forms_keep_nothing(reference, answer):
    assert verdict_of(ask(reference), answer).score(10) == 0


@pytest.mark.parametrize(
    ("reference", "answer", "cause"),
    [
        (centred, lambda m: centred(m).T, "transposed"),
        (centred, lambda m: centred(m).ravel(), "wrong_shape"),
        (centred, lambda m: -centred(m), "negated"),
        (centred, lambda m: abs(centred(m)), "sign_lost"),
        (centred, lambda m: 2 * centred(m), "constant_factor"),
        (centred, lambda m: centred(m) + 1, "constant_offset"),
        (centred, lambda m: centred(m) * m.std(), "wrong_scale"),
        (centred, lambda m: centred(m) * abs(m[:, :1]), "rows_scaled"),
        (centred, lambda m: np.vstack([centred(m)[:-1], m[-1]]), "last_row_wrong"),
        (centred, lambda m: centred(m)[:-1], "missing_items"),
        (centred, lambda m: m, "returns_an_argument"),
        (centred, lambda m: None, "returns_none"),
        (means, lambda m: m.sum(axis=1), "factor_of_n"),
        (means, lambda m: 1 - means(m), "complement"),
        (means, lambda m: means(m).round(2), "rounded"),
        (means, lambda m: means(m)[::-1], "reversed"),
        (means, lambda m: means(m).mean(), "reduced_too_far"),
        (means, lambda m: m.mean, "returns_a_function"),
        (lambda m: m[:, 0].std(), lambda m: m[:, 0].std(ddof=1), "n_or_n_minus_1"),
        (np.mean, means, "not_reduced"),
        (lambda m: m[np.argsort(m[:, 0])], lambda m: np.argsort(m[:, 0]), "positions_for_items"),
        (lambda m: [*map(str, m.flat)], lambda m: [[*map(str, row)] for row in m], "nested_items"),
        (centred, lambda m: np.c_[centred(m), means(m)], "longer_items"),
        (both, lambda m: (m.sum(), None), "part_is_none"),
        (both, lambda m: (m.sum(), -means(m)), "negated"),
        (both, means, "missing_parts"),
        (means, lambda m: np.median(m, axis=1) ** 3, None),
        (np.sum, lambda m: m.max(), None),
    ],
)
def test_a_result_is_described_only_by_what_holds_on_every_case(reference, answer, cause):
    assert causes(ask(reference), answer) == ([cause] if cause else [])


WRONG_AXIS = ("wrong_axis", "Which axis?", lambda m: m - m.mean(axis=1, keepdims=True))


def in_place(m):
    m -= m.mean(axis=1, keepdims=True)
    return m


@pytest.mark.parametrize(
    ("answer", "found"),
    [
        (in_place, ["wrong_axis", "changes_an_argument"]),
        (lambda m: WRONG_AXIS[2](m)[None], ["wrong_axis", "axis_of_length_1"]),
        (lambda m: WRONG_AXIS[2](m) ** (1 if len(m) == 4 else 3), []),
        (lambda m: WRONG_AXIS[2](m) if len(m) == 4 else centred(m), []),
    ],
)
def test_a_second_slip_does_not_erase_a_known_mistake(answer, found):
    assert causes(ask(centred, mistakes=[WRONG_AXIS]), answer) == found


def test_the_hint_is_for_a_wrong_method_only():
    cases = ask(centred, hint="Which mean?")
    assert "Which mean?" in told(cases, lambda m: m**3)
    special = told(cases, lambda m: m**3 if m[0, 0] == MATRICES[3][0][0, 0] else centred(m))
    assert 'fails only on "kind 1"' in special
    for text in (special, *(told(cases, f) for f in (lambda m: "m", lambda m: m[9]))):
        assert "Which mean?" not in text


def test_the_hidden_report_says_only_what_is_true():
    cases = ask(centred, properties={"its sum is 0": lambda result, m: result.sum()})
    assert UNCHANGED not in told_after_hidden(cases, lambda m: m**3)
    assert f"Failed: {UNCHANGED}" in told_after_hidden(cases, in_place)
    assert "Failed: its sum is 0" in told_after_hidden(cases, lambda m: m**3)
    assert "Failed: its sum is 0" not in told_after_hidden(cases, lambda m: m[9])
    constant = told_after_hidden(cases, lambda m: 0 * m)
    assert "Passed: its sum is 0" in constant
    assert "stays the same when the values change" in constant


def test_the_hidden_report_quotes_nothing_of_a_hidden_case():
    cases, secret = ask(centred), f"{MATRICES[0][0][0, 0]:.4g}"

    def raises(m):
        raise ValueError(f"{m[0, 0]:.4g}")

    for answer in (raises, lambda m: centred(m) * MATRICES[0][0][0, 0]):
        assert secret not in told_after_hidden(cases, answer)
    by_key = ask(lambda m: {"a hidden word": means(m)})
    text = told_after_hidden(by_key, lambda m: {"a hidden word": -means(m)})
    assert "opposite sign" in text
    assert "a hidden word" not in text


def test_the_smallest_failing_case_is_handed_over_as_the_answer_gets_it():
    def call(function, values):
        return function(iter(values), scale=2)

    cases = question(lambda v, scale: scale * sum(v), ([1, 2, 3],), ([4, 5],), ([0],), call=call)
    example = failing_example(cases, lambda v, scale: sum(v))
    assert (list(example.args[0]), example.kwargs, example.expected) == ([4, 5], {"scale": 2}, 18)
    assert example.run() == example.run() == 9
    assert failing_example(cases, lambda v, scale: scale * sum(v)) is None
    with pytest.raises(ValueError, match='Its cases are "case 0"'):
        failing_example(cases, sum, "no such case")


def test_a_result_that_is_only_a_little_off_is_not_called_transposed():
    cases = ask(lambda m: m.T @ m)
    assert not {"transposed", "wrong_shape"} & {*causes(cases, lambda m: m.T @ m * 1.0005)}


def test_a_relation_that_one_failed_case_contradicts_is_not_told():
    def answer(m):
        total, rows = both(m)
        return (total, rows**3) if len(m) == 4 else (2 * total, rows)

    assert causes(ask(both), answer) == []
    assert causes(ask(means), lambda m: -means(m) if len(m) == 4 else None) == []


@pytest.mark.parametrize("answer", [lambda n: n + 1, lambda n: 2 * n, lambda n: -n])
def test_a_relation_between_round_numbers_needs_enough_of_them(answer):
    assert causes(question(lambda n: n + 0, (2,), (3,), (5,)), answer) == []
    assert len(causes(question(lambda n: n + 0, (2,), (3,), (5,), (8,)), answer)) == 1


def test_two_tiny_numbers_are_not_called_each_others_square():
    cases = question(lambda x: x * 3.18e-4, (1.0,), (1.2,))
    assert "squared" not in causes(cases, lambda x: x * 2.35e-5)
    assert causes(cases, lambda x: -x * 3.18e-4) == ["negated"]
