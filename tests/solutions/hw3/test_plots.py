import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest

from shared.data.adult import Split
from shared.embeddings import Embedding
from solutions.hw3.demos import diagram, game_plots, word_plots

SPLIT = Split(np.zeros((6, 1)), np.array([1, 1, 0, 1, 0, 0]), np.array([0, 0, 0, 1, 1, 1]))
SCORES = {"model": np.array([1.0, 0.4, 0.8, 0.7, 0.2, 0.0])}
WORDS = {"before": Embedding(["he", "she", "nurse"], [[0.6, 0.8], [-0.8, 0.6], [-0.6, 0.8]])}
FIGURES = {
    "rates": lambda: game_plots.plot_rates(SCORES, SPLIT),
    "scores": lambda: game_plots.plot_scores(SCORES, SPLIT),
    "losses": lambda: game_plots.plot_adversary_losses({"a": [1, 0.5], "b": [1, 0.6]}, "title"),
    "losses gone to NaN": lambda: game_plots.plot_adversary_losses({"a": [1, np.nan]}, "title"),
    "arrows": lambda: game_plots.plot_arrows({"g": [1, 2], "h": [1, 0]}),
    "tradeoffs": lambda: game_plots.plot_tradeoffs(
        {"a": [0, 1]}, {"a": ([0.9, 0.8], [0.2, -0.01])}, 0.03, {"a": 1}
    ),
    "gaps": lambda: game_plots.plot_gap_by_alpha([0, 1], {"a": [0.2, 0]}),
    "bars": lambda: word_plots.plot_bars(["a", "b"], {"c": [0.25, -1e-17]}, "x", "y"),
    "no bars": lambda: word_plots.plot_bars([], {"c": []}, "x", "y"),
    "stereotypes": lambda: word_plots.plot_against_stereotypes([0, 1], {"a": [1, 0]}, "y"),
    "map": lambda: word_plots.plot_word_map(WORDS, np.eye(2)[0], ["nurse"], [("he", "she")]),
}


@pytest.fixture(autouse=True)
def no_windows():
    matplotlib.use("Agg")
    yield
    plt.close("all")


def drawn(name):
    FIGURES[name]()
    return plt.gcf()


@pytest.mark.parametrize("name", FIGURES)
def test_every_figure_draws_with_labelled_axes(name):
    figure = drawn(name)
    figure.canvas.draw()
    assert figure.axes[0].get_xlabel() and figure.axes[0].get_ylabel()


def test_the_bars_are_each_groups_rates():
    women, men = drawn("rates").axes[0].containers
    assert (women.get_label(), men.get_label()) == ("women", "men")
    np.testing.assert_allclose(women.datavalues, [2 / 3, 2 / 3, 0.5, 1])
    np.testing.assert_allclose(men.datavalues, [1 / 3, 1 / 3, 1, 0])


def test_the_chosen_run_is_ringed_at_the_size_of_its_gap():
    ring = drawn("tradeoffs").axes[0].collections[-1]
    assert (ring.get_label(), ring.get_offsets().tolist()) == ("chosen", [[0.01, 0.8]])


def test_a_learning_curve_is_shown_from_its_start():
    low, high = drawn("losses").axes[0].get_ylim()
    assert low < 0.5 and high > 1


def test_rounding_noise_is_shown_as_zero():
    assert [text.get_text() for text in drawn("bars").axes[0].texts] == ["0.250", "0.000"]


def test_a_pair_is_named_from_left_to_right():
    labels = drawn("map").axes[0].get_yticklabels()
    assert [label.get_text() for label in labels] == ["nurse", "she / he"]


def test_no_two_texts_of_the_diagram_overlap():
    diagram.plot_game()
    figure = plt.gcf()
    figure.canvas.draw()
    boxes = [text.get_window_extent() for text in figure.axes[0].texts if text.get_text()]
    assert len(boxes) > 1 and all(box.count_overlaps(boxes) == 1 for box in boxes)
