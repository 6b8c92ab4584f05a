import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from shared.data.credit import CreditWorld
from shared.mitigation.lottery import ThresholdLottery
from shared.plots.charts import plot_bars, plot_by_group, plot_sweep
from solutions.lab4.demos.comparison import Method, compare
from solutions.lab4.demos.explorer import LotteryExplorer, Setting
from solutions.lab4.demos.method_table import plot_methods
from solutions.lab4.demos.roc import plot_curves, plot_hulls, plot_lotteries
from solutions.lab4.demos.study import Study, blind
from solutions.lab4.demos.table_view import TableView

PEOPLE = CreditWorld().sample(500)
TABLE = pd.DataFrame({"a": [0.1, 0.3], "b": [0.2, 0.0]}).rename_axis("level")
HULL, POINT = np.array([[0, 0], [0.2, 0.7], [1, 1]]), np.array([0.2, 0.45])
LOTTERY = ThresholdLottery(np.array([np.inf, 0.5, -np.inf]), np.array([0.4, 0.5, 0.1]), HULL)
PLAIN = {"plain": Method(lambda study: blind(study.plain), "none")}
METHODS = compare(PLAIN, Study(PEOPLE, PEOPLE, PEOPLE))


@pytest.fixture(autouse=True)
def no_window(monkeypatch):
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", lambda: None)
    yield
    plt.close("all")


@pytest.mark.parametrize(
    "draw",
    [
        lambda: plot_sweep({"gap": TABLE, "accuracy": TABLE[["a"]]}),
        lambda: plot_bars(TABLE.where(TABLE > 0), "gap"),
        lambda: plot_by_group({"all": PEOPLE.oracle}, PEOPLE.group, "score", {"all": [0.4, 0.6]}),
        lambda: plot_curves([HULL, HULL], [HULL, HULL]),
        lambda: plot_hulls([HULL, HULL], POINT),
        lambda: plot_lotteries([HULL, HULL], POINT, [LOTTERY, LOTTERY]),
        lambda: plot_methods(METHODS, "title", 0.6, earlier=METHODS),
    ],
)
def test_every_panel_has_data_and_labelled_axes(draw):
    draw()
    for axes in plt.gcf().axes:
        assert axes.has_data()
        assert axes.get_xlabel()
        assert any(other.get_ylabel() for other in axes.get_shared_y_axes().get_siblings(axes))


def test_a_sweep_is_drawn_at_its_settings_in_order_and_shows_its_level():
    table = pd.DataFrame({"a": [0.73, 0.74, 0.72]}, index=[300, 0, 3])
    plot_sweep({"accuracy": table}, scale="symlog", levels={"accuracy": ("constant", 0.6)})
    (axes,) = plt.gcf().axes
    assert list(axes.lines[0].get_xdata()) == [0, 3, 300]
    assert axes.get_ylim()[0] < 0.6


@pytest.mark.slow
def test_the_picture_follows_the_sliders():
    explorer = LotteryExplorer(PEOPLE.oracle, PEOPLE)
    *_, chance, view = explorer.sliders(Setting(0.5, 0.9, 1)).children
    chance.value = 0.3
    assert view.value == explorer.picture(Setting(0.5, 0.9, 0.3))["text/html"]


def test_a_chance_typed_in_percent_is_refused():
    with pytest.raises(ValueError, match="chance_of_a"):
        Setting(0.5, 0.9, 30)


def test_a_lottery_between_everybody_and_nobody_lies_on_the_diagonal():
    reached = LotteryExplorer(PEOPLE.oracle, PEOPLE).reached(Setting(0, 1, chance_of_a=0.3))
    assert reached == pytest.approx([0.3, 0.3])


def test_the_table_shows_each_gap_with_its_two_rates_and_a_name_as_text():
    html = TableView(METHODS.rename({"plain": "<i>mine"}))._repr_html_()
    row = METHODS.loc["plain"]
    assert "&lt;i&gt;mine" in html
    assert f"{row['TPR gap']:+.3f}" in html
    assert f"{row['TPR, group 0']:.2f} and {row['TPR, group 1']:.2f}" in html
    assert f"{row['TPR gap']:+.3f}" in repr(TableView(METHODS))
