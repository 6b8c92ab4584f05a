"""Percentile intervals from resampling rows with replacement.

They show the luck of the rows that were measured, not that of the rows a model was trained on.

Resamples that lose a group or a denominator are left out, with a warning. With many distinct
weights, `gap_intervals` draws rows in place of counts.
"""

import inspect
import warnings
from collections.abc import Callable, Mapping, Sequence
from numbers import Integral
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from shared.metrics.gaps import compared_rates, spread
from shared.metrics.inputs import Column, Floats, Groups, Integers, Pair, as_groups, same_length
from shared.metrics.rates import USUAL_RATES, Confusion, rate_names, rate_of
from shared.metrics.undefined import UndefinedMetricWarning, warn_undefined

if TYPE_CHECKING:
    import pandas as pd

_ROWS_PER_KIND = 10  # With fewer, drawing the rows themselves is as fast as drawing their counts.


class Interval(NamedTuple):
    """A metric's value on the data, and the ends of its interval."""

    estimate: float
    low: float
    high: float


def gap_intervals(
    label: Column,
    prediction: Column,
    group: Column,
    *,
    rates: str | Sequence[str] = USUAL_RATES,
    between: Pair | None = None,
    weights: Column | None = None,
    resamples: int = 1000,
    confidence: float = 0.95,
    seed: int = 0,
) -> "pd.DataFrame":
    """A row a rate: the `estimate` of its gap, and the `low` and `high` ends of its interval."""
    import pandas as pd

    _check_settings(resamples, confidence)
    confusion = Confusion.of(label, prediction, group, weights)
    chosen = confusion.groups.positions(between)
    totals = _resampled_totals(confusion, resamples, np.random.default_rng(seed))[:, chosen]
    intervals = {}
    for rate in rate_names(rates):
        estimate = float(spread(compared_rates(rate, confusion, between), between))
        values = rate_of(rate, totals)
        lost = [confusion.groups.names[chosen[i]] for i in np.flatnonzero(np.isnan(values).any(0))]
        what = f"{rate} in {', '.join(f'group {name!r}' for name in lost)}"
        intervals[rate] = _interval(estimate, spread(values, between), confidence, what)
    return pd.DataFrame(list(intervals.values()), index=pd.Index(list(intervals), name="rate"))


def bootstrap_interval(
    metric: Callable[..., float],
    *args: Any,
    resamples: int = 1000,
    confidence: float = 0.95,
    seed: int = 0,
    **kwargs: Any,
) -> Interval:
    """The interval of `metric(*args, **kwargs)`, for any metric that returns one number.

    Every column among the arguments is resampled, weights included. `gap_intervals` is far faster
    for the gaps that it covers.
    """
    _check_settings(resamples, confidence)
    estimate = metric(*args, **kwargs)
    if np.ndim(estimate) != 0:
        raise ValueError("bootstrap_interval needs a metric that returns one number")
    call = inspect.signature(metric).bind(*args, **kwargs)
    columns = {
        name: _as_array(name, value)
        for name, value in call.arguments.items()
        if name != "between" and hasattr(value, "__len__") and not isinstance(value, str)
    }
    if not columns:
        raise ValueError("bootstrap_interval found no column to resample among the arguments")
    size = same_length(**columns)
    needed = _Needed(columns.get("group"), call.arguments.get("between"))
    rng = np.random.default_rng(seed)
    values = np.full(resamples, np.nan)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UndefinedMetricWarning)
        for draw in range(resamples):
            rows = rng.integers(size, size=size)
            if needed.all_in(rows):
                call.arguments.update({name: column[rows] for name, column in columns.items()})
                values[draw] = metric(*call.args, **call.kwargs)
    what = f"the metric ({caught[0].message})" if caught else "the metric"
    return _interval(float(estimate), values, confidence, what)


class _Needed:
    """The groups that a resample must hold: without one, it would measure another gap."""

    def __init__(self, group: Column | None, between: Pair | None) -> None:
        self.groups: Groups | None = None if group is None else as_groups(group)
        self.between = between

    def all_in(self, rows: Integers) -> bool:
        if self.groups is None:
            return True
        counts = np.bincount(self.groups.codes[rows], minlength=len(self.groups.names))
        needed = range(len(counts)) if self.between is None else self.groups.positions(self.between)
        lost = [self.groups.names[position] for position in needed if counts[position] == 0]
        if lost:
            warn_undefined(f"no rows of group {lost[0]!r} were drawn")
        return not lost


def _as_array(name: str, column: Column) -> Any:
    import pandas as pd

    if isinstance(column, Mapping):
        return np.column_stack([np.asarray(part, dtype=object) for part in column.values()])
    if isinstance(column, pd.DataFrame):
        return column.to_numpy()
    keeps_names = name in ("group", "condition") and not hasattr(column, "dtype")
    return np.asarray(column, dtype=object if keeps_names else None)


def _resampled_totals(confusion: Confusion, resamples: int, rng: np.random.Generator) -> Floats:
    """The (resamples, groups, 4) confusion matrices of resampled rows.

    Rows with the same cell and weight are interchangeable, so how many of each kind a resample
    holds is one multinomial draw: the same distribution as drawing rows, without visiting them.
    """
    size, cell_count = len(confusion.cells), 4 * len(confusion.groups.names)
    weights, weight_codes = np.unique(confusion.weights, return_inverse=True)
    kinds, counts = np.unique(weight_codes * cell_count + confusion.cells, return_counts=True)
    if len(kinds) * _ROWS_PER_KIND <= size:
        cells, weights = kinds % cell_count, weights[kinds // cell_count]
        draws = (rng.multinomial(size, counts / size) for _ in range(resamples))
    else:
        cells, weights = confusion.cells, confusion.weights
        draws = (np.bincount(rng.integers(size, size=size), None, size) for _ in range(resamples))
    totals = [np.bincount(cells, weights * drawn, cell_count) for drawn in draws]
    return np.array(totals, dtype=np.float64).reshape(resamples, -1, 4)


def _interval(estimate: float, values: Floats, confidence: float, what: str) -> Interval:
    if np.isnan(estimate):
        return Interval(estimate, estimate, estimate)
    defined = values[~np.isnan(values)]
    if len(defined) < len(values):
        warn_undefined(
            f"{len(values) - len(defined)} of {len(values)} resamples have no value for {what}; "
            "the interval leaves them out, and may be too narrow"
        )
    if len(defined) == 0:
        return Interval(estimate, float("nan"), float("nan"))
    tail = (1 - confidence) / 2
    # Not interpolated, which would turn an infinite entropy index into NaN.
    low, high = np.quantile(defined, [tail, 1 - tail], method="inverted_cdf")
    return Interval(estimate, float(low), float(high))


def _check_settings(resamples: int, confidence: float) -> None:
    if not isinstance(resamples, Integral) or resamples < 1:
        raise ValueError(f"resamples must be a whole number of at least 1, not {resamples!r}")
    if not 0 < confidence < 1:
        raise ValueError(f"confidence must lie between 0 and 1, such as 0.95, not {confidence!r}")
