import json
import warnings
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from shared.feedback import Unmet
from shared.feedback.cases import UNCHANGED, CaseSet, RecordedCase, RecordedMistake
from shared.feedback.compare import EXACT, difference
from shared.feedback.observe import observe
from shared.feedback.suite import load_checks
from shared.feedback.values import decode, encode, to_plain
from shared.feedback.verdict import judge
from shared.hints import diagnose

leaves = st.none() | st.floats() | st.integers(-(2**53), 2**53) | st.text(max_size=3)
leaves |= arrays.arrays(
    st.sampled_from([bool, np.int64, np.float32]), arrays.array_shapes(max_side=3)
)
values = st.recursive(
    leaves,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=3)
    ),
    max_leaves=8,
)


@given(values)
def test_a_result_is_the_same_after_its_journey_as_json(value):
    arrived = to_plain(decode(json.loads(json.dumps(encode(to_plain(value))))))
    assert difference(arrived, to_plain(value), EXACT) is None


@given(values, values)
def test_any_two_values_can_be_compared_and_agree_both_ways(first, second):
    first, second = to_plain(first), to_plain(second)
    assert bool(difference(first, second, EXACT)) == bool(difference(second, first, EXACT))


@given(st.integers(0, 10_000), st.integers(1, 30))
def test_shares_add_up_and_are_even(cents, checks):
    properties = dict.fromkeys(map(str, range(checks - 1)), len)
    parts = list(CaseSet("any", [], properties=properties).shares(cents / 100).values())
    assert round(sum(parts) * 100) == cents
    assert max(parts) - min(parts) < 0.0101


def unit_length(v):
    return v / np.linalg.norm(v)


def length(result, v):
    return np.linalg.norm(result)


def by_the_sum(v):
    return v / v.sum()


INPUTS = [
    ("plain", [3.0, 4.0]),
    ("plain", [1.0, 2.0]),
    ("signs", [-3.0, 1.0]),
    ("signs", [2.0, -1.0]),
]
CASES = CaseSet(
    "unit_length",
    [RecordedCase(n, (np.array(v),), {}, unit_length(np.array(v)), "call") for n, v in INPUTS],
    properties={"it has unit length": length},
    hint="Divide.",
)


def told(function, cases=CASES):
    return diagnose(judge(cases, cases.run(function))).public_report()


def in_place(v):
    v /= np.linalg.norm(v)
    return v


@pytest.mark.parametrize(
    ("function", "text"),
    [
        (lambda v: None, "Is a `return` missing?"),
        (lambda v: "v", "right type"),
        (
            lambda v: unit_length(v)[None],
            "got an array of shape (1, 2), expected an array of shape (2,)",
        ),
        (lambda v: v * np.nan, "no NaN"),
        (by_the_sum, "Failed: the check that it has unit length"),
        (lambda v: -unit_length(v), "got [-0.6, -0.8], expected [0.6, 0.8]"),
        (in_place, "`v` is different after the call"),
        (lambda v: v[9], "IndexError"),
    ],
)
def test_the_first_thing_that_is_wrong_is_shown(function, text):
    assert text in told(function)


def test_a_mistake_is_named_only_when_it_alone_fits():
    mistake = RecordedMistake("sum", "Which length?", CASES.run(by_the_sum))
    once = replace(CASES, mistakes=[mistake])
    assert "Which length?" in told(by_the_sum, once)
    assert "Divide." in told(lambda v: v**2 + 0.1, once)
    twin = replace(mistake, name="twin", feedback="Which sum?")
    assert "Which" not in told(by_the_sum, replace(CASES, mistakes=[mistake, twin]))
    right = RecordedMistake("right", "Which length?", CASES.run(unit_length))
    assert "Which" not in told(unit_length, replace(CASES, mistakes=[right]))


@pytest.mark.parametrize(
    ("function", "earned"),
    [
        (
            lambda v: list(unit_length(v).astype("f4")),
            {"it has unit length", "plain", "signs", UNCHANGED},
        ),
        (lambda v: abs(unit_length(v)), {"it has unit length", "plain", UNCHANGED}),
        (in_place, {"it has unit length", "plain", "signs"}),
        (by_the_sum, set()),
        (lambda v: np.array([0.6, 0.8]), set()),
        (lambda v: v, set()),
    ],
)
def test_partial_credit_follows_what_holds(function, earned):
    verdict = judge(CASES, CASES.run(function))
    assert {name for name, held in verdict.earned.items() if held} == earned
    assert verdict.score(4) == len(earned)


@pytest.mark.parametrize(
    "setting", [lambda: np.seterr(all="raise"), lambda: warnings.simplefilter("error")]
)
def test_an_answer_may_catch_what_its_notebook_has_made_an_error(setting):
    def share(values):
        try:
            return values.sum() / values.sum()
        except (FloatingPointError, RuntimeWarning):
            return 0.0

    assert np.isnan(observe(share, (np.zeros(2),), {}).value)
    with warnings.catch_warnings(), np.errstate():
        setting()
        assert observe(share, (np.zeros(2),), {}).value == 0


@pytest.mark.parametrize("module", ["shared.feedback", "shared.feedback.observe"])
def test_the_imports_in_the_checks_of_released_zips_still_work(module):
    assert load_checks(f"from {module} import Unmet")["Unmet"] is Unmet


small_arrays = arrays.arrays(
    st.sampled_from([bool, int, float]), arrays.array_shapes(max_dims=2, max_side=2)
)
ragged = st.lists(small_arrays | leaves, min_size=1, max_size=2).map(to_plain)


@given(ragged, small_arrays)
def test_a_ragged_result_can_be_compared_with_an_array_either_way(first, second):
    for got, expected in [(first, second), (second, first)]:
        if difference(got, expected, EXACT) is None:
            assert np.shape(got) == np.shape(expected)


def test_a_pair_that_starts_with_the_right_array_is_not_that_array():
    pattern = np.array([1, 0])
    assert difference(to_plain((pattern, 0.5)), pattern, EXACT)
    assert difference(to_plain((pattern[:1], 0)), pattern, EXACT)
