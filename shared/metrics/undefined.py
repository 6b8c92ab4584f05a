"""A rate with no denominator is NaN, and says so. A silent 0 would pass for a measurement.

fairlearn gives 0 for such a rate.
"""

import inspect
import warnings
from collections.abc import Hashable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from shared.metrics.inputs import Floats


class UndefinedMetricWarning(UserWarning):
    """A metric is NaN because the data has nothing to divide by."""


def divide(numerator: ArrayLike, denominator: ArrayLike) -> Floats:
    """The quotient, with NaN wherever the denominator is zero."""
    return np.asarray(numerator) / np.where(np.asarray(denominator) == 0, np.nan, denominator)


def warn_undefined(message: str) -> None:
    """Warn at the caller's own line, however deep in this package the cause was found."""
    frame, level = inspect.currentframe(), 1
    while frame and Path(frame.f_code.co_filename).parent == Path(__file__).parent:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, UndefinedMetricWarning, stacklevel=level)


def warn_of_nan(metric: str, values: Floats, names: Sequence[Hashable], lacks: str) -> None:
    """Name the groups whose value is NaN, and what they lack."""
    missing = [repr(name) for name, value in zip(names, values, strict=True) if np.isnan(value)]
    if missing:
        noun = "group" if len(missing) == 1 else "groups"
        warn_undefined(f"{metric} is NaN for {noun} {', '.join(missing)}: no {lacks}")
