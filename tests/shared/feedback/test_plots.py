import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from shared.feedback.plot_data import BlankAxes
from tests.support.asking import question, told, verdict_of

RATES = pd.Series([0.25, 0.7, 0.4], ["b", "a", "c"])
BY_DAY = pd.DataFrame({"a": [1.0, 3, 2], "b": [2.0, 0, 1]}, pd.date_range("2024-01-01", periods=3))


def bars(rates):
    plt.bar(rates.index, rates)
    plt.ylabel("Rate")


def bars_at_ticks(rates):
    figure, axes = plt.subplots()
    axes.bar(range(3), rates, width=0.3, color="red")
    axes.set(xticks=range(3), xticklabels=rates.index, ylabel="Rate", title="Mine")
    axes.axhline(0.5)
    plt.close(figure)
    return figure


def lines(table):
    for name in table:
        plt.plot(table.index, table[name], label=name)
    plt.legend()
    plt.show()


def lines_named_later(table):
    plt.plot(table.index, table["b"], "o--", table.index, table["a"])
    plt.legend(["b", "a"])


def grouped(table):
    for shift, name in zip((-0.2, 0.2), table, strict=True):
        plt.bar(np.arange(3) + shift, table[name], 0.4, label=name)
    plt.xticks(range(3), ["x", "y", "z"])
    plt.legend()


def counted(values):
    counts, edges = np.histogram(values, 3)
    plt.bar(edges[:-1], counts, np.diff(edges), align="edge")


def scatter(table):
    plt.scatter(table.a, table.b)


@pytest.mark.parametrize(
    ("reference", "data", "answer", "passes"),
    [
        (bars, RATES, bars_at_ticks, True),
        (bars, RATES, lambda r: r.sort_index().plot.bar(ylabel="Rate"), True),
        (bars, RATES, lambda r: r.plot.bar(), False),
        (bars, RATES, lambda r: r.plot.barh(ylabel="Rate"), False),
        (bars, RATES, lambda r: bars(r.set_axis(["a", "b", "c"])), False),
        (bars, RATES, lambda r: None, False),
        (lines, BY_DAY, lambda t: t.plot(), True),
        (lines, BY_DAY, lines_named_later, True),
        (lines, BY_DAY, lambda t: t.plot(legend=False), False),
        (lines, BY_DAY, lambda t: lines(t.set_axis(["b", "a"], axis=1)), False),
        (lines, BY_DAY, lambda t: t.plot(logy=True), False),
        (grouped, BY_DAY, lambda t: t.set_axis(["x", "y", "z"]).plot.bar(), True),
        (grouped, BY_DAY, lambda t: t.set_axis(["x", "y", "z"]).plot.bar(stacked=True), False),
        (scatter, BY_DAY, lambda t: plt.plot(t.a[::-1], t.b[::-1], "o"), True),
        (scatter, BY_DAY, lambda t: plt.scatter(t.b, t.a), False),
        (counted, RATES, lambda v: plt.hist(v, 3), True),
        (counted, RATES, lambda v: plt.hist(v, 4), False),
        (plt.imshow, BY_DAY, lambda t: plt.colorbar(plt.pcolormesh(t.to_numpy())), True),
        (plt.imshow, BY_DAY, lambda t: plt.imshow(t.T), False),
    ],
)
def test_a_figure_is_judged_by_its_data_and_labels(reference, data, answer, passes):
    assert verdict_of(question(reference, (data,), draws=True), answer).passed == passes


def test_no_figure_carries_over_and_the_notebooks_own_are_left_alone():
    cases = question(bars, (RATES,), (RATES / 2,), draws=True)
    mine = plt.figure()
    plt.plot([1, 2])
    try:
        assert verdict_of(cases, bars).passed
        assert plt.gcf() is mine
        assert len(plt.get_fignums()) == len(mine.axes[0].lines) == 1
    finally:
        plt.close(mine)


def test_an_answer_may_be_handed_axes():
    cases = question(lambda r, axes: axes.bar(r.index, r), (RATES, BlankAxes()), draws=True)
    assert verdict_of(cases, lambda r, axes: r.plot.bar(ax=axes)).passed


def test_a_wrong_label_is_quoted():
    text = told(question(bars, (RATES,), draws=True), lambda r: r.plot.bar(ylabel="Share"))
    assert "y label: got 'Share', expected 'Rate'" in text
