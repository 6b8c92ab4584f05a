"""The FICO tables: credit scores and repayment in four US groups.

The credit and licence are in files/fico/README.md.

Percentiles become points on the approximate scale of Liu et al.'s code.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

FOLDER = Path(__file__).parent / "files" / "fico"
GROUP_NAMES = ("White", "Black", "Hispanic", "Asian")
# The tables give percentiles. We turn them into approximate points by the percentage of people
# in each band of 50 points, from 300 to 850, as the code of Liu et al. (2018) does.
PERCENT_IN_BAND = (2.1, 4.2, 5.4, 6.5, 7.9, 9.6, 12.0, 13.8, 17.0, 15.8, 5.7)
LOWEST, HIGHEST = 300, 850


@dataclass(frozen=True)
class ScoreTables:
    """g groups over k score bins, from the lowest score to the highest."""

    scores: NDArray[np.float64]  # (k,) in points
    sizes: NDArray[np.float64]  # (g,) each group's share of all people
    shares: NDArray[np.float64]  # (g, k) a row sums to 1
    repay: NDArray[np.float64]  # (g, k) the chance of repaying


def load_fico() -> ScoreTables:
    """The tables, with a row for each of `GROUP_NAMES`."""

    def read(name: str) -> NDArray[np.float64]:
        return np.genfromtxt(FOLDER / f"{name}.csv", delimiter=",", skip_header=1).T

    totals = read("totals")[1:]
    cumulative = read("transrisk_cdf_by_race_ssa")
    edges = np.cumsum([0, *PERCENT_IN_BAND])
    return ScoreTables(
        scores=np.interp(cumulative[0], edges, np.linspace(LOWEST, HIGHEST, len(edges))),
        sizes=totals / totals.sum(),
        shares=np.diff(cumulative[1:], prepend=0) / 100,
        repay=1 - read("transrisk_performance_by_race_ssa")[1:] / 100,
    )
