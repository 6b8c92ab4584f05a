"""Describe each panel of a figure as a `Plot`."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.text import Annotation

from shared.feedback.plot_data import (
    BARS,
    CATEGORIES,
    CELL_LABELS,
    COLUMNS,
    GUIDES,
    LAYOUT,
    LEGEND,
    MALFORMED,
    NOTES,
    PANEL,
    SERIES,
    UNREAD,
    Plot,
    numbered,
)
from shared.feedback.plots.axis import AxisReader
from shared.feedback.plots.bars import places_of, read_bars
from shared.feedback.plots.legend import CYCLE, PlotMark, entries_for, name_marks
from shared.feedback.plots.marks import RULES, marks_on
from shared.feedback.plots.notes import NOTE_COLUMNS, at_bar, in_cell
from shared.feedback.values import UNREAD_PLOT, Opaque


def plots_of(drawn: Any) -> list[Plot]:
    """Return a plot for each panel with data, in reading order. A colour bar is no panel."""
    every = drawn.axes if isinstance(drawn.axes, list) else [drawn.axes]
    panels = [a for a in every if a and a.has_data() and not hasattr(a, "_colorbar")]
    panels.sort(key=_corner)
    plots = [_plot(axes, is_alone=len(panels) == 1) for axes in panels]
    corners = [*map(_corner, panels)]
    if len(plots) > 1:
        tops = sorted({top for top, _ in corners})
        for plot, (top, _) in zip(plots, corners, strict=True):
            plot[PANEL] = f"in row {tops.index(top) + 1}"
    return plots


def _corner(axes: Any) -> tuple[float, float]:
    box = axes.get_position(original=True).transformed(axes.figure.transSubfigure)
    return -round(box.y1), round(box.x0)


def _plot(axes: Any, is_alone: bool) -> Plot:
    plot = Plot({key: text.strip() for key, text in _texts(axes, is_alone).items() if text.strip()})
    for name, scale in (("x scale", axes.get_xscale()), ("y scale", axes.get_yscale())):
        if scale != "linear":
            plot[name] = scale
    if axes.name not in ("rectilinear", "polar"):
        return Plot({**plot, UNREAD: Opaque(f"{axes.name} axes", UNREAD_PLOT)})
    if axes.name == "polar":
        plot["polar axes"] = "yes"
    try:
        _add_marks(plot, axes)
    except MALFORMED as error:
        plot[UNREAD] = Opaque(f"a part that cannot be read ({error})", UNREAD_PLOT)
    return plot


def _add_marks(plot: Plot, axes: Any) -> None:
    marks = marks_on(axes)
    if not name_marks(axes, marks):
        plot[UNREAD] = Opaque("legend entries that look alike", UNREAD_PLOT)
    by_kind = defaultdict(list)
    for mark in marks:
        by_kind[mark.kind].append(mark)
    if unread := sorted({mark.data for mark in by_kind[UNREAD]}):
        plot[UNREAD] = Opaque(f"a shape that is not read ({', '.join(unread)})", UNREAD_PLOT)
    readers = {"x": AxisReader(axes.xaxis), "y": AxisReader(axes.yaxis)}
    for kind, columns in COLUMNS.items():
        if kind in BARS and by_kind[kind]:
            rows, layout = read_bars(by_kind[kind], readers[columns[0]])
            plot |= {LAYOUT: layout} if layout else {}
        else:
            rows = list(_rows(kind, by_kind[kind], readers))
        if rows:
            width = len(columns) + any(row[-1] for row in rows)
            plot[kind] = numbered([*columns, SERIES][:width], [row[:width] for row in rows])
    for axis, reader in readers.items():
        if categories := reader.categories():
            plot[CATEGORIES[axis]] = categories
    for number, image in enumerate(by_kind["image"], 1):
        plot |= _image(image.data, "image" if number == 1 else f"image {number}", readers)
    if entries := entries_for(axes):
        plot[LEGEND] = [text for text, _ in entries]
    if notes := _notes(axes, by_kind, readers):
        plot[NOTES] = numbered(NOTE_COLUMNS, notes)


def _notes(
    axes: Any, marks: dict[str, list[PlotMark]], readers: dict[str, AxisReader]
) -> list[list[Any]]:
    names = {"", *(wedge.label for wedge in marks["wedges"])}  # those are read with their wedges
    texts = [text for text in axes.texts if text.get_text().strip() not in names]
    kind = next((kind for kind in BARS if marks[kind]), "")
    axis = "x" if kind == BARS[0] else "y"
    places = places_of(marks[kind], readers[axis]) if kind and texts else []
    has_guide = any(marks[guide] for guide in GUIDES)
    rows = []
    for text in sorted(texts, key=lambda text: text.get_text().strip()):
        words, (point, is_in_data) = text.get_text().strip(), _anchor(text, axes)
        note: dict[str, Any] = {}
        if marks["image"] and np.isfinite(point).all():
            note = in_cell(point, *_edges(marks["image"][0].data))
        elif kind and np.isfinite(point).all():
            note = at_bar(point, axis, [bar.data for bar in marks[kind]], places)
        may_name_a_guide = has_guide and any(map(str.isalpha, words))
        is_attached = note.get("is attached", False) and is_in_data and not may_name_a_guide
        note |= {"text": words, "is attached": is_attached}
        rows.append([note.get(name) for name in NOTE_COLUMNS])
    return rows


def _anchor(text: Any, axes: Any) -> tuple[np.ndarray, bool]:
    """Return the point that a text is about, and whether it was given in data coordinates."""
    position, transform = text.get_unitless_position(), text.get_transform()
    if isinstance(text, Annotation):
        if text.xycoords not in ("data", axes.transData):
            return np.full(2, np.nan), False
        if text.arrow_patch or text.anncoords != "data":
            position = axes.convert_xunits(text.xy[0]), axes.convert_yunits(text.xy[1])
        transform = axes.transData
    if transform is axes.transData:
        return np.array(position, float).ravel(), True
    axes.get_xlim()  # this brings the limits up to date
    return (transform - axes.transData).transform(position), False


def _texts(axes: Any, is_alone: bool) -> dict[str, str]:
    figure = axes.figure
    title = axes.get_title() or axes.get_title("left") or axes.get_title("right")
    stands_in = is_alone and not title
    return {
        "title": figure.get_suptitle() if stands_in else title,
        "figure title": "" if stands_in else figure.get_suptitle(),
        "x label": axes.get_xlabel(),
        "y label": axes.get_ylabel(),
        "figure x label": figure.get_supxlabel(),
        "figure y label": figure.get_supylabel(),
    }


def _rows(kind: str, marks: list[PlotMark], readers: dict[str, AxisReader]) -> Iterator[list[Any]]:
    """Yield the rows of one kind of mark: its columns, and then its name in the legend."""
    if kind == "points":
        marks = [mark for mark in marks if mark.data]
        _read_colours(marks)
    for number, mark in enumerate(marks, 1):
        if kind == "wedges":
            yield [*mark.data, mark.label or mark.name, ""]
            continue
        rows = mark.data if kind in ("points", "lines", "filled areas") else [mark.data]
        rows = [[number, *row] for row in rows] if kind == "lines" else rows
        columns = [
            _read(name, list(cells), kind, readers)
            for name, cells in zip(COLUMNS[kind], zip(*rows, strict=True), strict=False)
        ]
        yield from ([*row, mark.name] for row in zip(*columns, strict=True))


def _read(column: str, cells: list[Any], kind: str, readers: dict[str, AxisReader]) -> list[Any]:
    if column in readers:
        is_exact = kind in ("points", "lines", "filled areas", *RULES)
        return readers[column].read(cells, near=not is_exact)
    if kind == "vertical bands" and readers["x"].has_dates:
        return readers["x"].read(cells)
    return [float(cell) if isinstance(cell, float) else cell for cell in cells]


def _read_colours(marks: list[PlotMark]) -> None:
    """Replace a few colours by group numbers, in place. A scale of colours keeps its values."""
    if len({row[2] for mark in marks for row in mark.data}) > CYCLE:
        return
    groups: dict[Any, list[Any]] = defaultdict(list)
    for mark in marks:
        groups[mark.appearance] += mark.data
    ordered = sorted(
        groups.values(), key=lambda rows: sorted(np.round(r[:2], 6).tolist() for r in rows)
    )
    for number, rows in enumerate(ordered, 1):
        for row in rows:
            row[2] = f"group {number}"


def _image(image: Any, key: str, readers: dict[str, AxisReader]) -> dict[str, Any]:
    values: np.ndarray = np.ma.asarray(image.get_array(), dtype=float).filled(np.nan)
    xs, ys = _edges(image)
    values = values.reshape(len(ys) - 1, len(xs) - 1) if values.ndim == 1 else values
    parts: dict[str, Any] = {key: values}
    for name, reader, edges in (
        ("column labels", readers["x"], xs),
        ("row labels", readers["y"], ys),
    ):
        labels, are_chosen = reader.cell_labels(list((edges[1:] + edges[:-1]) / 2))
        if labels:
            parts[name if are_chosen else CELL_LABELS[name]] = labels
    return parts


def _edges(image: Any) -> tuple[np.ndarray, np.ndarray]:
    """Return the edges of an image's columns, and of its rows."""
    if hasattr(image, "get_coordinates"):
        corners = np.asarray(image.get_coordinates())
        return corners[0, :, 0], corners[:, 0, 1]
    rows, columns = image.get_array().shape[:2]
    left, right, *ends = image.get_extent()
    first, last = ends if image.origin == "lower" else ends[::-1]
    return np.linspace(left, right, columns + 1), np.linspace(first, last, rows + 1)
