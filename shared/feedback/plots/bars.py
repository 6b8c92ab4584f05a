"""Read bars: the place that each stands for, and how those of one place are laid out."""

from collections import defaultdict
from itertools import combinations
from typing import Any

import numpy as np

from shared.feedback.plots.axis import AxisReader
from shared.feedback.plots.legend import PlotMark

SLACK = 1e-9


def read_bars(bars: list[PlotMark], reader: AxisReader) -> tuple[list[list[Any]], str]:
    """Return a row for each bar, and the layout of bars that share a place, or ""."""
    by_place, rows, layouts = defaultdict(list), [], set()
    redrawn = _redrawn_series(bars)
    for place, bar in zip(places_of(bars, reader), bars, strict=True):
        if bar.series in redrawn:
            continue
        if abs(bar.data[3]) > 1e-12:
            by_place[place].append(bar)
        else:
            rows.append([place, 0.0, 0.0, ""])  # no legend can name what does not show
    for place, group in by_place.items():
        group = list({(*bar.data, bar.series): bar for bar in group}.values())
        layouts |= {_layout(first.data, second.data) for first, second in combinations(group, 2)}
        for bar in group:
            base, height = map(float, bar.data[2:])
            # Like the order within a group, the order within a stack is free.
            is_stacked = any(abs(sum(other.data[2:]) - base) < SLACK for other in group)
            rows.append([place, height, 0.0 if is_stacked else base, bar.name])
    order = ("over each other", "stacked", "side by side")
    rows.sort(key=lambda row: (isinstance(row[0], str), row[0]))
    return rows, next((layout for layout in order if layout in layouts), "")


def _redrawn_series(bars: list[PlotMark]) -> set[int]:
    """Return the series that only repeat bars of another, as a highlight does."""
    drawn = defaultdict(set)
    for bar in bars:
        drawn[bar.series].add((*bar.data, bar.name))
    largest_first = sorted(drawn, key=lambda series: -len(drawn[series]))
    return {
        series
        for place, series in enumerate(largest_first)
        if any(drawn[series] <= drawn[other] for other in largest_first[:place])
    }


def places_of(bars: list[PlotMark], reader: AxisReader) -> list[Any]:
    """Return each bar's place. Bars side by side share the nearest named tick, or their middle."""
    centres = np.array([sum(bar.data[:2]) / 2 for bar in bars])
    series = [bar.series for bar in bars]
    ticks = reader.nearest(list(centres), near=True)
    if len(set(zip(series, ticks, strict=False))) == len(bars):
        return reader.read(ticks)
    sizes = {series.count(one) for one in set(series)}
    if len(sizes) == 1 and min(sizes) > 1:
        grid = centres.reshape(-1, min(sizes))
        shifts = grid - grid[0]
        is_even = np.allclose(shifts, shifts[:, :1])
        if is_even and np.ptp(shifts) < np.abs(np.diff(np.sort(grid[0]))).min() - SLACK:
            centres = np.tile(grid.mean(axis=0), len(grid))
    return reader.read([float(f"{centre:.14g}") for centre in centres])


def _layout(first: list[float], second: list[float]) -> str:
    shared_width = min(first[1], second[1]) - max(first[0], second[0])
    if shared_width < 0.75 * min(first[1] - first[0], second[1] - second[0]):
        return "side by side"
    lows, highs = zip(*(sorted([b[2], b[2] + b[3]]) for b in (first, second)), strict=True)
    return "over each other" if min(highs) - max(lows) > SLACK else "stacked"
