import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from shared.data.credit import CreditWorld
from shared.mitigation.comparison import Method, compare
from shared.mitigation.lottery import ThresholdLottery
from shared.mitigation.study import Study, blind
from shared.plots.charts import plot_bars, plot_by_group, plot_sweep
from shared.plots.method_table import plot_methods
from shared.plots.roc import plot_hulls, plot_lotteries

PEOPLE = CreditWorld().sample(500)
TABLE = pd.DataFrame({"a": [0.1, 0.3], "b": [0.2, 0.0]}).rename_axis("level")
HULL, POINT = np.array([[0, 0], [0.2, 0.7], [1, 1]]), np.array([0.2, 0.45])
LOTTERY = ThresholdLottery(np.array([np.inf, 0.5, -np.inf]), np.array([0.4, 0.5, 0.1]), HULL)
PLAIN = {"plain": Method(lambda study: blind(study.plain), "none")}


@pytest.mark.parametrize(
    "draw",
    [
        lambda: plot_sweep({"gap": TABLE, "accuracy": TABLE[["a"]]}),
        lambda: plot_bars(TABLE["a"], "gap"),
        lambda: plot_by_group({"all": PEOPLE.oracle}, PEOPLE.group, "score", {"all": [0.4, 0.6]}),
        lambda: plot_hulls([HULL, HULL], curves=[HULL, HULL], point=POINT),
        lambda: plot_lotteries([HULL, HULL], POINT, [LOTTERY, LOTTERY]),
        lambda: plot_methods(compare(PLAIN, Study(PEOPLE, PEOPLE, PEOPLE))),
    ],
)
def test_every_panel_has_data_and_labelled_axes(draw, monkeypatch):
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", lambda: None)
    draw()
    figure = plt.gcf()
    plt.close(figure)
    for axes in figure.axes:
        assert axes.has_data()
        assert axes.get_xlabel()
        assert any(other.get_ylabel() for other in axes.get_shared_y_axes().get_siblings(axes))
