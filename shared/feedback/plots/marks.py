"""Turn the artists on a pair of axes into marks, by the shapes that they draw."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.cbook import STEP_LOOKUP_MAP
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.container import BarContainer, ErrorbarContainer
from matplotlib.lines import AxLine, Line2D
from matplotlib.patches import Polygon, Shadow, StepPatch, Wedge

from shared.feedback.plot_data import BARS, UNREAD
from shared.feedback.plots.boxes import take_boxes
from shared.feedback.plots.legend import Appearance, PlotMark, appearance_of

# Each pair is for upright marks, then for those on their side.
RANGES = ("error bars or stems", "horizontal error bars or stems")
RULES = ("vertical lines", "horizontal lines")


def marks_on(axes: Any) -> list[PlotMark]:
    """Return all that is visibly drawn on a pair of axes."""
    drawn = [*axes.lines, *axes.patches, *axes.collections, *axes.images, *axes.tables]
    artists = [a for a in drawn if a.get_visible() and not np.array_equal(a.get_alpha(), 0)]
    owners = {part: group for group in axes.containers for part in group.get_children()}
    marks = take_boxes(artists)
    for artist in artists:
        owner = owners.get(artist)
        # A histogram puts its label on its first bar.
        labelled = [artist] if owner is None else [owner, owner.get_children()[0]]
        labels = [str(part.get_label() or "").strip() for part in labelled]
        for mark in _marks_of(artist, owner, axes):
            mark.label = next((label for label in labels if not label.startswith("_")), "")
            mark.series = id(artist if owner is None else owner)
            marks.append(mark)
    _reread_strokes(marks)
    return _without_markers(marks)


def _marks_of(artist: Any, owner: Any, axes: Any) -> Iterator[PlotMark]:
    if isinstance(owner, BarContainer):
        corner, size = artist.get_xy(), (artist.get_width(), artist.get_height())
        on_side = owner.orientation == "horizontal"
        (start, base), (width, height) = np.array([corner, size], float)[:, :: 1 - 2 * on_side]
        yield PlotMark(
            BARS[on_side], [*sorted([start, start + width]), base, height], appearance_of(artist)
        )
    elif isinstance(owner, ErrorbarContainer) and artist is not owner.lines[0]:
        for ends in artist.get_segments() if artist in owner.lines[2] else []:  # caps are style
            if len(ends) == 2 and np.isfinite(ends).all() and np.ptp(ends, axis=0).any():
                yield _range(ends)
    elif isinstance(artist, Line2D):
        yield from _of_line(artist, axes)
    elif isinstance(artist, LineCollection):
        for item, points in enumerate(artist.get_segments()):
            yield from _pieces(np.reshape(points, (-1, 2)), appearance_of(artist, item))
    elif isinstance(artist, PathCollection):
        yield from _of_scatter(artist)
    elif isinstance(artist, Wedge):
        yield PlotMark(
            "wedges", [float(artist.theta2 - artist.theta1) / 360], appearance_of(artist)
        )
    elif hasattr(artist, "get_coordinates") or artist in axes.images:
        yield PlotMark("image", artist)
    elif not isinstance(artist, Shadow):
        shapes = _of_shape(artist, axes)
        yield from [PlotMark(UNREAD, type(artist).__name__)] if shapes is None else shapes


def _of_line(line: Any, axes: Any) -> Iterator[PlotMark]:
    points, appearance = np.array(line.get_xydata(), float), appearance_of(line)
    transform = line.get_transform()
    if isinstance(line, AxLine):
        start, slope = np.array(line.get_xy1(), float), line.get_slope()
        step = (0, 1) if slope is not None and np.isinf(slope) else (1, slope)
        yield _guide(
            np.array([start, line.get_xy2() if slope is None else start + step]), appearance
        )
    elif transform is axes.get_xaxis_transform() or transform is axes.get_yaxis_transform():
        if np.isfinite(points).all():
            yield _guide(points, appearance)
    elif transform is axes.transAxes:
        low, high = np.transpose([axes.get_xlim(), axes.get_ylim()])
        yield _guide(low + points * (high - low), appearance)
    elif appearance.family == "line":
        yield from _pieces(
            np.transpose(STEP_LOOKUP_MAP[line.get_drawstyle()](*points.T)), appearance
        )
    elif line.get_marker() not in ("None", "none", "", " "):
        yield PlotMark(
            "points", [[x, y, None] for x, y in points if np.isfinite(x + y)], appearance
        )


def _pieces(points: np.ndarray, appearance: Appearance) -> Iterator[PlotMark]:
    """Yield each unbroken run of a line, from its lower end, since direction does not show."""
    for run in np.split(points, np.flatnonzero(~np.isfinite(points).all(axis=1))):
        if piece := run[np.isfinite(run).all(axis=1)].tolist():
            piece = sorted(piece) if _is_straight(np.array(piece)) else piece
            yield PlotMark("lines", piece if piece[0] <= piece[-1] else piece[::-1], appearance)


def _is_straight(points: np.ndarray) -> bool:
    """Return True if the points lie on one line, where going back and forth does not show."""
    scaled = (points - points.mean(axis=0)) / (np.ptp(points, axis=0) + 1e-300)
    spreads = np.linalg.svd(scaled, compute_uv=False)
    return bool(spreads[-1] <= 1e-6 * spreads[0])


def _guide(ends: np.ndarray, appearance: Appearance | None) -> PlotMark:
    (x, y), (run, rise) = ends[0], ends[-1] - ends[0]
    if run and rise:
        return PlotMark("sloping lines", [rise / run, y - x * rise / run], appearance)
    return PlotMark(RULES[bool(run)], [y if run else x], appearance)


def _range(ends: np.ndarray) -> PlotMark:
    on_side = int(ends[0, 0] != ends[1, 0])
    return PlotMark(RANGES[on_side], [ends[0, on_side], *sorted(ends[:, 1 - on_side])])


def _reread_strokes(marks: list[PlotMark]) -> None:
    """Turn level and upright strokes into guides, or into ranges if their lengths are data."""
    for axis in (0, 1):
        ends = {
            at: np.array(mark.data)
            for at, mark in enumerate(marks)
            if mark.kind == "lines" and len(mark.data) == 2
            if mark.data[0][axis] == mark.data[1][axis] and mark.data[0] != mark.data[1]
        }
        are_many = len(ends) > 2 or len({marks[at].series for at in ends}) == 1
        are_data = are_many and len({tuple(xy[:, 1 - axis]) for xy in ends.values()}) > 1
        for at, xy in ends.items():
            new = _range(xy) if are_data else _guide(xy, marks[at].appearance)
            marks[at] = replace(marks[at], kind=new.kind, data=new.data, appearance=new.appearance)


def _of_scatter(dots: Any) -> Iterator[PlotMark]:
    dots.update_scalarmappable()
    points, values = np.ma.filled(dots.get_offsets().astype(float), np.nan), dots.get_array()
    colours = dots.get_facecolor() if len(dots.get_facecolor()) else dots.get_edgecolor()
    by_colour = defaultdict(list)
    for item in np.flatnonzero(np.isfinite(points).all(axis=1)):
        by_colour[colours[item % len(colours)].tobytes() if len(colours) else b""].append(item)
    for items in by_colour.values():
        rows = [[*points[at], None if values is None else float(values[at])] for at in items]
        yield PlotMark("points", rows, appearance_of(dots, int(items[0])))


def _without_markers(marks: list[PlotMark]) -> list[PlotMark]:
    """Return the marks without dots that sit on every point of a line, as its markers."""
    lines = {frozenset(map(tuple, mark.data)): mark for mark in marks if mark.kind == "lines"}
    kept = []
    for mark in marks:
        if mark.kind == "points" and (
            line := lines.get(frozenset(r[:2] for r in map(tuple, mark.data)))
        ):
            line.label = line.label or mark.label
        else:
            kept.append(mark)
    return kept


def _of_shape(artist: Any, axes: Any) -> list[PlotMark] | None:
    """Return the marks of a band, a histogram's outline or a filled area. None for other shapes."""
    if isinstance(artist, PolyCollection):
        areas = [_area(np.asarray(path.vertices)) for path in artist.get_paths()]
        is_read = all(areas) and not np.any(artist.get_offsets())  # arrows and hexagons have those
        return (
            [PlotMark("filled areas", a, appearance_of(artist)) for a in areas] if is_read else None
        )
    if artist not in axes.patches:
        return None
    appearance = appearance_of(artist)
    outline = artist.get_patch_transform().transform(artist.get_path().vertices)
    bands = {
        "vertical bands": axes.get_xaxis_transform,
        "horizontal bands": axes.get_yaxis_transform,
    }
    for axis, (kind, transform) in enumerate(bands.items()):
        if artist.get_data_transform() is transform():
            return [PlotMark(kind, [outline[:, axis].min(), outline[:, axis].max()], appearance)]
    if isinstance(artist, StepPatch):
        tops, edges, base = artist.get_data()
        bases = np.broadcast_to(0.0 if base is None else base, len(tops))
        return _bins(BARS[artist.orientation == "horizontal"], edges, bases, tops, appearance)
    if not np.ptp(outline, axis=0).any():  # it is only there for the legend
        return []
    return (
        _staircase(outline, artist.get_fill(), appearance) if isinstance(artist, Polygon) else None
    )


def _area(outline: np.ndarray) -> list[list[float]]:
    """Return x, low and high from `fill_between`'s outline, which goes out and comes back."""
    count = (len(outline) - 3) // 2
    out, back = outline[1 : count + 1], outline[count + 2 : -1][::-1]
    if not np.array_equal(out[:, 0], back[:, 0]):
        return []
    return [[x, *sorted([y, other])] for (x, y), other in zip(out, back[:, 1], strict=True)]


def _staircase(
    outline: np.ndarray, is_filled: bool, appearance: Appearance
) -> list[PlotMark] | None:
    """Return the bins of `hist`'s outline, which runs along their tops and, if filled, back."""
    count = (len(outline) - 1) // 4 if is_filled else len(outline) // 2 - 1
    for kind, (along, up) in zip(BARS, (outline.T, outline.T[::-1]), strict=True):
        edges, tops = along[: 2 * count + 2 : 2], up[1 : 2 * count : 2]
        is_upright = np.array_equal(edges, along[1 : 2 * count + 2 : 2])
        if count and is_upright and np.array_equal(tops, up[2 : 2 * count + 1 : 2]):
            bases = up[2 * count + 1 : 4 * count : 2][::-1] if is_filled else np.zeros(count)
            return _bins(kind, edges, bases, tops, appearance)
    return None


def _bins(kind: str, edges: Any, bases: Any, tops: Any, appearance: Appearance) -> list[PlotMark]:
    rows = np.column_stack([edges[:-1], edges[1:], bases, tops - bases])
    return [PlotMark(kind, row, appearance) for row in rows.tolist()]
