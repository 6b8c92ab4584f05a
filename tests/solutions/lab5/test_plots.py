import matplotlib.pyplot as plt
import pytest

from solutions.lab5.demos import plots

RESULTS = {"world": {"method": (0.9, 0.6)}}
FIGURES = {
    "planted": lambda: plots.plot_against_planted([0, 1], {"a": [0, 1]}, "y", ["nurse", "pilot"]),
    "associations": lambda: plots.plot_word_associations(["a"], ["b"], {"a": [1, 0], "b": [0, 0]}),
    "tests": lambda: plots.plot_tests(["1. a with b"], {"S": {"before": [1], "after": [0]}}),
    "scatter": lambda: plots.plot_scatter({"a": [(1, 2)]}, "x", "y", {"line": [0]}, "log"),
    "gaps": lambda: plots.plot_gaps(RESULTS),
    "probe": lambda: plots.plot_probe(RESULTS),
    "soft": lambda: plots.plot_soft_tradeoff([3], [0.1, 0], {"cost": [0.2, 0.3]}),
}


@pytest.fixture(autouse=True)
def closed_afterwards():
    yield
    plt.close("all")


@pytest.mark.parametrize("name", FIGURES)
def test_every_figure_draws_with_labelled_axes(name):
    FIGURES[name]()
    figure = plt.gcf()
    figure.canvas.draw()
    assert figure.axes[0].get_ylabel() and all(axes.get_xlabel() for axes in figure.axes)


def test_only_a_panel_of_zeros_says_why_it_has_no_bars():
    FIGURES["associations"]()
    notes = [[text.get_text() for text in axes.texts] for axes in plt.gcf().axes]
    assert notes == [[], ["no bars:\nevery s(w) is 0"]]
