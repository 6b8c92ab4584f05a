import os
from pathlib import Path

import pandas as pd
import pytest

from shared import metrics


def test_propublicas_false_positive_rates():
    if "FAIRLAB_CHECK_DATA" not in os.environ:
        pytest.skip("FAIRLAB_CHECK_DATA is not set")
    table = pd.read_csv(Path(os.environ["FAIRLAB_CHECK_DATA"]) / "compas-two-years-no-names.csv")
    rates = metrics.group_rates(table.two_year_recid, table.score_text != "Low", table.race)
    assert rates["count"].sum() == 7214
    assert rates.loc["African-American", "fpr"] == pytest.approx(0.4485, abs=5e-5)
    assert rates.loc["Caucasian", "fpr"] == pytest.approx(0.2345, abs=5e-5)
