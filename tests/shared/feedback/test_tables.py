import numpy as np
import pandas as pd
import pytest

from shared.feedback.compare import Tolerance
from shared.feedback.tables import Order
from shared.feedback.values import decode, encode
from tests.support.asking import causes, question, told, travelled, verdict_of

PEOPLE = pd.DataFrame(
    {
        "sex": pd.Categorical(list("mfmfmf"), categories=["m", "f", "x"], ordered=True),
        "race": ["b", "a", "a", "b", None, "a"],
        "pay": [3.0, np.nan, 5.5, 2.25, 1.0, 7.0],
        "hired": pd.to_datetime(
            ["2020-01-05", None, "2021-03-01", "2020-01-05", "2019-07-07", "2022-02-02"]
        ),
        "kids": pd.array([1, None, 0, 2, 2, 1], dtype="Int64"),
        "paid": [True, False, True, True, False, True],
    },
    index=[10, 7, 3, 4, 8, 1],
)
OTHERS = PEOPLE.assign(pay=PEOPLE.pay * 1.7 + 1).iloc[::-1]


@pytest.mark.parametrize(
    "table",
    [
        PEOPLE,
        PEOPLE.iloc[:0].drop(columns="race"),
        PEOPLE.reset_index(drop=True),
        PEOPLE.set_index(["sex", "hired"]),
        PEOPLE.pivot_table("pay", "race", "paid", ["mean", "max"]),
        PEOPLE.hired.dt.tz_localize("Europe/Paris"),
        PEOPLE.hired.dt.to_period("M"),
        PEOPLE.hired - PEOPLE.hired.min(),
        pd.cut(PEOPLE.pay, [0, 3, 9]),
        PEOPLE.race.astype("string").rename(None),
        PEOPLE.pay.astype("float32"),
    ],
)
def test_an_argument_arrives_as_it_was_written(table):
    arrived = decode(travelled(encode(table)), trusted=True)
    equal = pd.testing.assert_frame_equal if table.ndim == 2 else pd.testing.assert_series_equal
    equal(arrived, table, check_index_type="equiv")


def since_the_first(people):
    return people.hired.iloc[0] - people.hired.min() + pd.Timedelta(hours=3)


def by_month(people, period="MS"):
    return people.dropna(subset="hired").resample(period, on="hired").pay.sum()


def well_paid(people):
    return set(people.index[people.pay > 4])


def cents(people):
    return round(people.pay.sum() * 100_000)


def summary(people):
    return people.groupby("race").pay.agg(["mean", "max"])


def by_two(people):
    return people.groupby(["sex", "race"], observed=True).pay.mean()


def flat(people):
    return summary(people).reset_index()


def ask(reference, **order):
    return question(reference, (PEOPLE,), (OTHERS,), order=Order(**order))


@pytest.mark.parametrize(
    ("reference", "order", "answer", "score"),
    [
        (summary, {}, lambda p: summary(p)[["max", "mean"]], 4),
        (summary, {}, lambda p: summary(p).rename_axis(None).astype("float32"), 4),
        (summary, {}, lambda p: summary(p).set_axis(["max", "mean"], axis=1), 0),
        (summary, {}, lambda p: summary(p).set_axis(["b", "a"]), 0),
        (summary, {}, lambda p: summary(p).iloc[::-1], 0),
        (summary, {}, lambda p: summary(p).assign(more=1), 0),
        (summary, {}, lambda p: summary(p).T, 0),
        (summary, {}, lambda p: summary(p).reset_index(), 3),
        (summary, {}, lambda p: summary(p).to_numpy(), 3),
        (summary, {"rows": False}, lambda p: summary(p).iloc[::-1], 4),
        (summary, {"rows": False}, lambda p: summary(p).set_axis(["b", "a"]), 0),
        (summary, {"columns": True}, lambda p: summary(p)[["max", "mean"]], 3),
        (flat, {"rows": False}, lambda p: flat(p).iloc[::-1].reset_index(drop=True), 4),
        (flat, {}, lambda p: flat(p).set_axis([5, 9]), 3),
        (flat, {}, summary, 3),
        (by_two, {"rows": False}, lambda p: by_two(p.astype({"sex": str})), 4),
        (by_two, {}, lambda p: by_two(p).to_frame(), 3),
        (by_two, {}, lambda p: by_two(p).to_dict(), 3),
        (by_two, {}, lambda p: by_two(p).swaplevel(), 0),
        (lambda p: p.hired, {}, lambda p: p.hired.dt.date, 4),
        (lambda p: p.hired, {}, lambda p: p.hired.dt.to_period("D"), 4),
        (lambda p: p.hired, {}, lambda p: p.hired.dt.strftime("%Y-%m-%d"), 0),
        (lambda p: p.hired.iloc[0], {}, lambda p: p.hired.to_numpy()[0], 4),
        (lambda p: p.hired.iloc[0], {}, lambda p: p.hired.iloc[0].date(), 4),
        (lambda p: p.hired.iloc[0], {}, lambda p: str(p.hired.iloc[0].date()), 0),
        (lambda p: p.hired.iloc[0], {}, lambda p: p.hired.iloc[2], 0),
        (since_the_first, {}, lambda p: since_the_first(p).to_timedelta64(), 4),
        (since_the_first, {}, lambda p: since_the_first(p).to_pytimedelta(), 4),
        (since_the_first, {}, lambda p: -since_the_first(p), 0),
        (lambda p: list(p.hired), {}, lambda p: p.hired.to_numpy(), 4),
        (lambda p: {"kids": [None, p.pay.max()]}, {}, lambda p: {"kids": [pd.NA, p.pay.max()]}, 4),
        (by_month, {}, lambda p: by_month(p, "ME"), 3),
        (by_month, {}, lambda p: by_month(p).to_period("M"), 3),
        (by_month, {}, lambda p: by_month(p).shift(1, "MS"), 0),
        (by_month, {}, lambda p: by_month(p).shift(-1, "D"), 0),
        (lambda p: by_month(p, "QS"), {}, lambda p: by_month(p, "QE").to_period("Q"), 3),
        (lambda p: by_month(p, "YS"), {}, lambda p: p.groupby(p.hired.dt.year).pay.sum(), 3),
        (well_paid, {}, lambda p: frozenset(p.index[p.pay > 4][::-1]), 4),
        (well_paid, {}, lambda p: list(well_paid(p)), 3),
        (well_paid, {}, lambda p: well_paid(p) | {"x"}, 0),
        (lambda p: sorted(well_paid(p)), {}, well_paid, 3),
        (cents, {}, lambda p: float(np.float32(cents(p))), 4),
        (cents, {}, lambda p: cents(p) + 1, 0),
        (lambda p: pd.Series([cents(p)]), {}, lambda p: pd.Series([cents(p) + 1]), 0),
        (lambda p: p[["kids", "pay"]], {}, lambda p: p[["kids", "pay"]].astype(float), 4),
        (lambda p: p.pay.to_numpy() * 2, {}, lambda p: p.pay * 2, 4),
        (lambda p: p.pay.reset_index(drop=True), {}, lambda p: list(p.pay), 4),
        (lambda p: (summary(p), 1.5), {}, lambda p: (summary(p)[["max", "mean"]], 1.5), 4),
        (lambda p: (summary(p), 1.5), {}, lambda p: (1.5, summary(p)), 3),
    ],
)
def test_tables_are_compared_by_their_labels(reference, order, answer, score):
    cases = ask(reference, **order)
    # Two draws of one kind, so that a result is seen to depend on the input.
    cases.cases[1] = type(cases.cases[1])(**{**vars(cases.cases[1]), "name": "case 0"})
    assert verdict_of(cases, answer).score(4) == score


def test_labels_0_and_1_cannot_be_swapped_even_where_the_order_is_free():
    cases = question(lambda x: pd.Series([x, 2 * x]), (1.5,), order=Order(rows=False))
    assert verdict_of(cases, lambda x: pd.Series([2 * x, x], [1, 0])).passed
    assert not verdict_of(cases, lambda x: pd.Series([x, 2 * x], [1, 0])).passed


def test_text_in_place_of_a_date_is_called_text():
    text = told(ask(lambda p: p.hired), lambda p: p.hired.astype(str))
    assert "got the string '2020-01-05', expected the date or time 2020-01-05" in text


def test_an_authors_own_tolerance_holds_for_integers_too():
    cases = question(cents, (PEOPLE,), tolerance=Tolerance(relative=0.01))
    assert verdict_of(cases, lambda p: cents(p) + 1000).passed


def test_a_wrong_cell_is_named_and_both_tables_are_shown():
    text = told(ask(summary), lambda p: summary(p).assign(max=0.5))
    assert "row a, column max: got 0.5, expected 7.0" in text
    assert "       mean  max\n      a   6.25  7.0" in text
    assert "where table is" in text


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda p: summary(p).iloc[::-1], "rows_out_of_order"),
        (lambda p: summary(p).T, "transposed"),
        (lambda p: summary(p).add_suffix("_pay"), "wrong_labels"),
        (lambda p: summary(p).iloc[:1], "missing_items"),
        (lambda p: summary(p) * [100, 1], "constant_factor"),
        (lambda p: summary(p.__setitem__("new", 1) or p), "changes_an_argument"),
    ],
)
def test_a_wrong_table_is_described(answer, cause):
    assert causes(ask(summary), answer) == [cause]


def test_a_measure_gets_a_pandas_object():
    cases = question(summary, (PEOPLE,), view=lambda table, people: table.loc["a", "mean"])
    assert verdict_of(cases, lambda p: summary(p).assign(max=0)).passed


@pytest.mark.parametrize(
    "table", [[[0], [0], [[[1]]]], [[0], [0], []], [0, [], []], [[0], [0], [[10**400]]]]
)
def test_a_malformed_table_from_an_answer_is_refused(table):
    with pytest.raises(ValueError, match="no table"):
        decode({"table": table})


def test_intervals_are_the_same_with_whole_and_with_float_ends():
    def counts(edges, **options):
        return lambda people: pd.cut(people.pay, edges, **options).value_counts(sort=False)

    cases = ask(counts([0, 4, 20]))
    assert verdict_of(cases, counts([0.0, 4.0, 20.0])).passed
    assert causes(cases, counts([0, 4, 20], right=False)) == ["wrong_labels"]


def test_the_level_that_groupby_apply_adds_is_named():
    def centred(keys):
        return lambda people: people.groupby("paid", group_keys=keys).pay.apply(lambda x: x - 1)

    assert causes(ask(centred(False)), centred(True)) == ["spare_index_level"]


def test_an_old_index_left_as_a_column_keeps_three_quarters_and_another_column_does_not():
    table = pd.DataFrame({"a": [1.0, 3, 2], "b": [4, 5, 6]})
    cases = question(lambda t: t.nlargest(2, "a").reset_index(drop=True), (table,))
    assert verdict_of(cases, lambda t: t.nlargest(2, "a").reset_index()).score(4) == 3
    assert verdict_of(cases, lambda t: t.nlargest(2, "a").reset_index(names="c")).score(4) == 0


def test_an_index_of_one_level_is_the_same_as_a_plain_one():
    cases = ask(lambda people: people["paid"].value_counts())
    assert verdict_of(cases, lambda people: people[["paid"]].value_counts()).passed
