"""A value's form, and what each kind of part earns."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.units import Array, Choice, Number, Subset, TableOf, Text
from shared.feedback.value_form import WHOLE, Form, Stated, check_form
from shared.feedback.values import to_plain

SIZE = Number(0, 1, within=0.05, half_within=0.1)
TABLE = pd.DataFrame({"team": ["a", "b"], "rate": [0.25, 0.5]})
PARTS = [Choice(["a", 1, None]), Text(), SIZE, Subset(), Array((2,)), TableOf(["team", "rate"])]


def form_of(part):
    return Form.from_json(json.loads(json.dumps(Form("x", {WHOLE: part}).to_json())))


@pytest.mark.parametrize(
    ("part", "truth", "stated", "credit"),
    [
        (Choice(["a", "d"]), "d", " D", 1),
        (Choice(["a", "d"]), "d", "a", 0),
        (Choice(["a", "d"]), "d", ["a", "d"], 0),
        (Choice(["a", "b", "d"]), ["b", "d"], "d", 1),
        (Choice(["age", None]), None, "none", 1),
        (Choice([0, 1, 2]), 0, np.int64(0), 1),
        (Choice([0, 1, 2]), 1, True, 0),
        (Choice([True, False]), False, np.False_, 1),
        (Text(), "zip code", "ZipCode", 1),
        (SIZE, 0.3, 0.35, 1),
        (SIZE, 0.3, np.float32(0.22), 0.5),
        (SIZE, 0.3, 0.41, 0),
        (SIZE, 0.3, float("nan"), 0),
        (SIZE, 1, True, 0),
        (Number(0, 500, within=1, relative=0.1), 100, 111, 1),
        (Subset(), ["a", "b"], {"B", "a"}, 1),
        (Subset(), [1, 2], pd.Series([2, 1, 1]), 1),
        (Subset(), ["a", "b"], ("a",), 0.5),
        (Subset(), ["a", "b"], list("abcde"), 0),
        (Subset(), ["a", "b"], "ab", 0),
        (Subset(), [], np.array([]), 1),
        (Subset(), [], ["a"], 0),
        (Array((2,)), [0.5, 1], pd.Series([0.5, 1.000001]), 1),
        (Array((2,)), [0.5, 1], [1, 0.5], 0),
        (TableOf(["team", "rate"]), TABLE, TABLE[["rate", "team"]], 1),
        (TableOf(["team", "rate"]), TABLE, TABLE.assign(rate=0.5), 0),
        (TableOf(["team", "rate"], row_order=False), TABLE, TABLE[::-1], 1),
    ],
)
def test_what_a_part_earns(part, truth, stated, credit):
    assert form_of(part).credits(to_plain(stated), to_plain(truth)) == {WHOLE: credit}


def test_a_part_counts_only_if_those_that_it_needs_are_wholly_right():
    form = Form("x", {"size": SIZE, "where": Choice(["a", "b"], needs="size", weight=3)})
    truth = {"size": 0.3, "where": "a"}
    assert form.score(form.credits({"size": 0.38, "where": "a"}, truth), 8) == 1
    assert form.score(form.credits({"size": 0.3, "where": "a", "note": 1}, truth), 8) == 8


_ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3) | st.just(...),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("01c"), inner),
    max_leaves=6,
)


@given(_ANYTHING)
def test_any_value_gets_a_report_and_a_credit(value):
    truths = ["a", "b", 0.5, ["a"], [1, 2], TABLE]
    for part, truth in zip(PARTS, truths, strict=True):
        stated = Stated.read("x", {"x": value})
        for form, true in ((form_of(part), truth), (Form("x", {"0": part}, True), {"0": truth})):
            checked, credits = (
                check_form(form, stated, "CODE"),
                form.credits(stated.value, to_plain(true)),
            )
            assert checked.report.startswith("x: ") and set(credits.values()) <= {0, 0.5, 1}
