"""Two figures that show the same thing are judged alike, and two that do not are told apart."""

from functools import cache
from io import BytesIO

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from shared.feedback.compare import Tolerance, conformed, difference
from shared.feedback.plot_data import UNREAD, BlankAxes, Plot, numbered
from shared.feedback.tables import Order
from shared.feedback.values import Opaque
from shared.hints import diagnose
from tests.support.asking import causes, question, told, verdict_of

NAMES = {
    "Patch": Patch,
    "np": np,
    "Series": pd.Series,
    "date_range": pd.date_range,
    "BytesIO": BytesIO,
    "dot": lambda c: Line2D([0], [0], marker="o", color="w", markerfacecolor=c),
    "m": np.array([[1, 2], [3, 4]]),
    "x": np.arange(3),
    "a": np.array([1.0, 4, 2]),
    "b": np.array([3.0, 1, 5]),
    "v": np.array([1.0, 2, 2, 3, 3, 3, 4, 9]),
    "halves": [0, 0, 0, 1, 1, 1],
    "n": ["p", "q", "r"],
    "t": pd.DataFrame({"A": [1.0, 4, 2], "B": [3.0, 1, 5]}, ["p", "q", "r"]),
    "s": pd.Series([1.0, 4, 2], pd.date_range("2024-01-01", periods=3, freq="MS")),
    "e": pd.Series([1.0, 4, 2], pd.date_range("2024-01-07", periods=3, freq="W")),
}
PASSES = None
# A reference; then answers, each with a part of what it is told.
PLOTS = {
    "plot(s)": {
        "s.plot()": PASSES,
        "s.to_period().plot()": PASSES,
        "plot(s.index.strftime('%Y-%m'), a)": PASSES,
        "plot(s.resample('ME').sum())": PASSES,
        "plot(s.shift(-1, 'D'))": "column x",
        "plot(s.shift(1, 'D'))": "got '2024-01-02', expected '2024-01-01'",
    },
    "bar(s.index, a)": {"s.plot.bar()": PASSES},
    "plot(x, 2 * x)": {"plot([1, 2, 0], [2, 4, 0])": PASSES, "polar(x, 2 * x)": "polar axes"},
    "z = np.linspace(0, 3); plot(z, np.sin(z))": {
        "z = np.linspace(0, 3, 200); plot(z, np.sin(z))": PASSES,
        "z = np.linspace(0, 3, 200); plot(z, np.sin(z * 1.01))": "lines",
    },
    "errorbar(x, a, b, label='A'); legend()": {
        "errorbar(x, a, b, fmt='o-', ecolor='k', capsize=3); legend(['A'])": PASSES
    },
    "bar(n, [1, 0, 2])": {
        "bar(['p', 'r', 's'], [1, 2, np.nan])": PASSES,
        "bar(['p'], [1])": "got 0.0, expected 2.0",
    },
    "e.plot()": {"plot(e)": PASSES, "plot(e.shift(1, 'W'))": "column x"},
    "boxplot([v, a])": {
        "boxplot([v, a], patch_artist=True, widths=0.7, showmeans=True, notch=True)": PASSES,
        "boxplot([v, a], showcaps=False); xticks([1, 2], ['v', 'a'])": PASSES,
        "boxplot([v, a], showfliers=False)": "outliers",
        "boxplot([v, b])": "quartile",
    },
    "bar(n, a, yerr=b)": {
        "t.A.plot.bar(yerr=t.B, capsize=4)": PASSES,
        "bar(n, a); vlines(x, a - b, a + b)": PASSES,
        "bar(n, a, yerr=2 * b)": "column low",
        "bar(n, a)": "has no error bars",
    },
    "t.plot.bar()": {
        "bar(x, a, 0.4); bar(x + 0.4, b, 0.4); xticks(x + 0.2, n); legend(['A', 'B'])": PASSES,
        "t.plot.bar(); legend(['B', 'A'])": "got 'B', expected 'A'",
        "t.plot.bar(); legend(handles=[Patch(fc='C1', label='A'), Patch(label='B')])": "got 'B'",
        "t.plot.bar(color='red')": "got 'A or B'",
        "t.plot.bar(legend=False)": "has no legend",
        "bar(n, a, label='A'); bar(n, b, label='B'); legend()": "over each other",
    },
    "t.plot.bar(stacked=True)": {"t[['B', 'A']].plot.bar(stacked=True)": PASSES},
    "hist(v, 4)": {
        "hist(v, 4, histtype='step')": PASSES,
        "hist(v, 4, histtype='stepfilled')": PASSES,
        "stairs(*np.histogram(v, 4))": PASSES,
        "hist(v, 4); xticks([0, 5, 10], ['low', 'mid', 'high'])": PASSES,
        "hist(v**2, 4, histtype='step')": "bars",
    },
    "scatter(x, a, label='A'); scatter(x, b, label='B'); legend()": {
        "legend(scatter([*x, *x], [*a, *b], c=halves).legend_elements()[0], 'AB')": PASSES,
        "scatter(x, a, c='r'); scatter(x, b, c='b'); legend([*map(dot, 'rb')], 'AB')": PASSES,
        "scatter(x, a); scatter(x, b); scatter(0, 1); legend(['A', 'B'])": PASSES,
        "plot(x, a, 'ko', x, b, 'k^'); legend(['A', 'B'])": PASSES,
        "legend(scatter([*x, *x], [*b, *a], c=halves).legend_elements()[0], 'AB')": "'B'",
    },
    "scatter(x, a, c=[0, 0, 1])": {"scatter(x, a, c=[*'rrb'])": PASSES, "scatter(x, a)": "colour"},
    "plot(n, a); axhline(3)": {
        "plot(n, a); hlines(3, 0, 2)": PASSES,
        "plot(n, a); plot(n, [3] * 3)": PASSES,
        "plot(x + 1, a); xticks(x + 1, n); axhline(3, label='mean'); legend()": PASSES,
        "plot(n[::-1], a[::-1]); axhline(3)": PASSES,
        "plot(n[::-1], a); axhline(3)": "column x",
        "plot(a); axhline(3)": "expected 'p'",
    },
    "plot(x, a); plot([0, 1], [0, 1])": {
        "plot(*[np.linspace(1, 0)] * 2); plot(x, a); scatter(x, a)": PASSES,
        "plot(x, a); axline((0, 0), slope=1); fill_between(x, a)": PASSES,
        "plot(x, a); plot([0, 1], [0, 1]); show(); close()": PASSES,
        "plot(x, a)": "has 1 line, expected 2",
        "plot(x, a); show(); plot([0, 1], [0, 1])": "draws 2 figures",
    },
    "plot(a); xlabel('X')": {
        "plot(a); show(); xlabel('X')": "draws 2 figures",
        "axes = gca(); plot(a); show(); axes.set_xlabel('X')": "x label: got ''",
    },
    "subplot(121); plot(a); subplot(122); plot(b)": {
        "subplot(122); plot(b); subplot(121); plot(a)": PASSES,
        "plot(a); plot(b)": "1 panel, expected 2",
    },
    "stackplot(x, a, b)": {
        "t.reset_index(drop=True).plot.area()": PASSES,
        "fill_between(x, a); fill_between(x, b)": "filled areas",
    },
    "pie(a, labels=n)": {
        "t.A.plot.pie(autopct='%d', shadow=True)": PASSES,
        "pie(a); legend(n)": PASSES,
        "pie(a, labels=n[::-1])": "label",
    },
    "imshow(t); yticks(x, n)": {
        "pcolor(t); yticks(x + 0.5, n)": PASSES,
        "imshow(t); yticks(x, n[::-1])": "row labels",
    },
    "plot(a); axvspan(0, 1); text(0, 0, 'hi')": {
        "plot(a); axvspan(0, 2); text(0, 0, 'hi')": "vertical bands",
        "plot(a); axvspan(0, 1)": "The texts on the plot",
    },
    "imshow(m); xticks([0, 1]); text(1, 0, 2)": {
        "matshow(m); annotate('2', (0.9, 0.1))": PASSES,
        "imshow(m); xticks([0, 1], ['no', 'yes']); text(1, 0, 2)": PASSES,
        "imshow(m); xticks([0, 1], ['1', '0']); text(1, 0, 2)": "got '1, 0', expected '0, 1'",
        "imshow(m); xticks([]); text(1, 0, 2)": "column labels",
        "imshow(m); text(0, 1, 2)": "Expected it in the cell of row 0, column 1",
    },
    "imshow(m); xticks([0, 1], ['p', 'q'])": {
        "matshow(m); gca().set_xticklabels(['', 'P', 'Q'])": PASSES,
        "matshow(m); gca().set_xticklabels(['p', 'q'])": "column labels",
    },
    "bar_label(bar(n, a))": {
        "bar(['R', 'Q', 'P'], a[::-1]); [text(i, 0, h) for i, h in enumerate('241')]": PASSES,
        "bar_label(bar(n, a)); plot('q', 4, '*')": PASSES,
        "bar_label(bar(n, a), [4, 2, 1])": "The text '1' is in the wrong place",
    },
    "[*map(bar_label, t.plot.bar().containers)]": {
        "[*map(bar_label, t[['B', 'A']].plot.bar().containers)]": PASSES,
        "[*map(bar_label, t.plot.bar().containers, [[3, 1, 5], [1, 4, 2]])]": "wrong place",
    },
    "bar(n, a); axhline(1); text(0, 1, 'mean')": {
        "bar(n, a); axhline(1); text(2, 1, 'Mean')": PASSES
    },
    "plot(x, a, label='AUC = 1'); plot(x, b); legend()": {
        "plot(x, a, label='auc=1'); plot(x, b); legend(); scatter(0.5, 2.5)": PASSES,
        "plot(x, a); plot(x, b); plot(1, 4, marker='*'); legend(['AUC = 1'])": PASSES,
        "plot(x, a); plot(x, b); legend(['AUC = 1']); scatter(1, 3)": "has points",
        "plot(x, b); plot(x, a); legend(['AUC = 1'])": "The legend has ['AUC = 1'], but",
    },
    "plot(a); gcf().supxlabel('X')": {
        "plot(a); xlabel('i'); gcf().supxlabel('X')": PASSES,
        "plot(a); xlabel('X'); savefig(BytesIO(), dpi=9); close()": PASSES,
        "plot(a); savefig(BytesIO(), dpi=9); xlabel('X')": PASSES,
        "plot(a); xlabel('X'); gcf().show(); clf()": PASSES,
        "plot(a); xlabel('X'); close()": "shown, saved or left open",
    },
    "pie(a, labels=n, autopct='%.0f%%')": {
        "pie(a[::-1], labels=n[::-1], autopct=lambda p: f'{p:.0f} %')": PASSES,
        "pie(a, labels=n)": "The texts on the plot are []",
        "pie(a, labels=n, autopct=lambda p: f'{p / 100:.1f}%')": "The texts on the plot are",
    },
    "imshow(m); xticks([0, 1], ['p', 'q']); text(1, 0, 2)": {
        "imshow(m[:, ::-1]); xticks([0, 1], ['q', 'p']); text(0, 0, 2)": PASSES,
        "imshow(m[:, ::-1]); xticks([0, 1], ['q', 'p']); text(1, 0, 2)": "in the wrong place",
        "imshow(m[:, ::-1]); xticks([0, 1], ['p', 'q']); text(1, 0, 2)": "image",
    },
    "plot([2022, 2023, 2024], a)": {
        "Series(a, date_range('2022', periods=3, freq='YS')).plot()": PASSES,
        "Series(a, date_range('2023', periods=3, freq='YS')).plot()": "2023",
    },
}


def drawing(source):
    return lambda *args: exec(source, vars(plt) | NAMES | {"args": args})


@cache
def asked(source, **options):
    return question(drawing(source), (), draws=True, **options)


@pytest.mark.parametrize(
    ("reference", "answer", "words"),
    [(reference, *answer) for reference, answers in PLOTS.items() for answer in answers.items()],
)
def test_a_plot_is_judged_by_what_its_reader_sees(reference, answer, words):
    fault = verdict_of(asked(reference), drawing(answer)).cases[0].fault
    assert fault is None if words is PASSES else words in fault.detail


LINES = "plot(a, label='train'); plot(b, label='validation'); legend(); title('R = 0.83')"
POINTS = "scatter(x, a, label='A'); scatter(x, b, label='B'); legend()"
STACKS = "bar(n, a - 1, label='A'); bar(n, b, bottom=a - 1, label='B')"
HISTOGRAMS = "hist(v, range(11), alpha=0.5, label='A'); hist(a, range(11), alpha=0.5, label='B')"
PANELS = "subplot(121, title='{}'); plot(a); subplot(122, title='{}'); plot(b)"


@pytest.mark.parametrize(
    ("reference", "answer", "keeps"),
    [
        (LINES, "plot(a); plot(b)", True),
        (LINES, "plot(a); plot(b); legend(['training loss', 'val']); title('R: 0.831')", True),
        (LINES, "plot(a); plot(b); legend(['val', 'training loss'])", False),
        (LINES, "plot(a); plot(b); legend(['Validation', 'Train'])", False),
        (LINES, "plot(a); plot(b); title('R = 0.38')", False),
        (LINES, "plot(a); plot(b + 1)", False),
        ("plot(a, label='A'); plot(b); legend()", "plot(b); plot(a); legend(['A'])", False),
        (POINTS, "scatter(x, a); scatter(x, b)", True),
        (POINTS, "scatter([*x, *x], [*a, *b])", False),
        ("t.plot.bar()", "t.plot.bar(legend=False)", True),
        (f"{STACKS}; legend()", STACKS, True),
        (f"{HISTOGRAMS}; legend()", HISTOGRAMS, True),
        ("t.plot.bar()", "t.plot.bar(color='red')", False),
        ("bar(n, a); title('T')", "bar(n[::-1], a)", False),
        (PANELS.format("p", "q"), PANELS.format("p", ""), True),
        (PANELS.format("p", "q"), PANELS.format("q", "p"), False),
    ],
)
def test_right_data_in_other_words_keep_three_quarters(reference, answer, keeps):
    verdict = verdict_of(asked(reference), drawing(answer))
    assert verdict.score(4) == (3 if keeps else 0)
    report = diagnose(verdict).public_report()
    assert ("Your plot's data are all right" in report) == keeps
    assert "Right on every case" not in report


def test_the_order_of_categories_counts_only_if_asked_and_as_it_is_seen():
    cases = asked("t.A.sort_values().plot.barh()", order=Order(columns=True))
    assert verdict_of(cases, drawing("barh([*'qrp'], [4, 2, 1]); gca().invert_yaxis()")).passed
    assert "From top to bottom the plot has ['r', 'q', 'p']" in told(cases, drawing("barh(n, a)"))


def test_other_bins_are_not_called_another_order():
    assert causes(asked("bar(x, a)"), drawing("bar(x + 0.3, a[::-1])")) == []


def test_axes_that_were_given_must_be_drawn_on():
    cases = question(drawing("args[0].plot(a)"), (BlankAxes(),), draws=True)
    assert verdict_of(cases, drawing("plot(a); show()")).passed
    assert "leaves the axes that it was given empty" in told(cases, drawing("figure(); plot(a)"))


@pytest.mark.parametrize(
    "source",
    ["contour(t)", "hexbin(a, b)", "violinplot(v)", "quiver(a, b)", "t.plot(color='red')"],
)
def test_what_cannot_be_read_is_marked_for_the_build_to_refuse(source):
    assert isinstance(asked(source).cases[0].expected[UNREAD], Opaque)


@pytest.mark.parametrize("part", [None, "text", numbered(["line"], [["a"]]), numbered([], [])])
@pytest.mark.parametrize("key", ["lines", "x categories", "notes", "figure"])
def test_a_malformed_plot_is_only_wrong(key, part):
    expected = asked("plot(n, a); text(0, 0, 'hi')").cases[0].expected
    got = conformed(Plot({**expected, "title": "", "x scale": "log", key: part}), expected, Order())
    assert difference(got, expected, Tolerance())
    difference(conformed(Plot({**expected, key: part}), expected, Order()), expected, Tolerance())
