"""Name marks as a reader does: by the entry of the legend that looks like them."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.collections import Collection, LineCollection, PathCollection
from matplotlib.colors import to_hex
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.offsetbox import DrawingArea

from shared.feedback.plot_data import GUIDES

CYCLE = 10  # after so many series, matplotlib's own colours repeat


@dataclass(frozen=True)
class Look:
    family: str  # "line", "marker" or "patch"
    colour: str
    style: Hashable


@dataclass
class Mark:
    """One thing on a plot. `data` is in the axes' coordinates, and its form depends on the kind."""

    kind: str
    data: Any
    look: Look | None = None
    label: str = ""  # its artist's, which the reader may never see
    series: int = 0  # the same for the bars of one call
    name: str = ""  # what the legend calls it


def look_of(artist: Any, item: int = 0) -> Look:
    """Of an artist, or of one item of a collection."""
    if isinstance(artist, Line2D):
        if artist.get_linestyle() != "None":
            style = artist.get_linestyle(), str(artist.get_marker()), artist.get_linewidth()
            return Look("line", to_hex(artist.get_color()), (style, artist.get_alpha()))
        return _marker_look(artist)
    face, edge = artist.get_facecolor(), artist.get_edgecolor()
    if isinstance(artist, Collection):
        face, edge = (each[item % len(each)] if len(each) else "none" for each in (face, edge))
    if isinstance(artist, LineCollection):
        return Look("line", to_hex(edge), str(artist.get_linestyle()))
    if isinstance(artist, PathCollection):
        return Look("marker", _seen(face, edge), _shape(artist.get_paths()[0]))
    outline = to_hex(edge, keep_alpha=True), str(artist.get_linestyle())
    return Look("patch", _seen(face, edge), (artist.get_hatch(), artist.get_alpha(), outline))


def _marker_look(line: Any) -> Look:
    marker = MarkerStyle(line.get_marker())
    colour = _seen(line.get_markerfacecolor(), line.get_markeredgecolor())
    return Look("marker", colour, _shape(marker.get_path().transformed(marker.get_transform())))


def _key_looks(key: Any) -> list[Look]:
    """A key that is made by hand often has a coloured marker on a white line."""
    parts = key.get_children()
    looks = [*map(look_of, parts)]
    marked = [p for p in parts if isinstance(p, Line2D) and MarkerStyle(p.get_marker())]
    colours = {look.colour for look in looks}
    return looks + [look for look in map(_marker_look, marked) if look.colour not in colours]


def _seen(face: Any, edge: Any) -> str:
    return to_hex(edge if to_hex(face, keep_alpha=True).endswith("00") else face)


def _shape(path: Any) -> bytes:
    size = np.abs(path.vertices).max(initial=1e-9)
    return bytes((np.round(path.vertices / size, 2) + 0.0).tobytes())


def name_marks(axes: Any, marks: list[Mark]) -> bool:
    """Give each mark its name. False if the legend has entries that cannot be told apart."""
    figure = axes.figure
    entries = entries_for(axes)
    claims: list[dict[str, tuple[bool, ...]]] = [{} for _ in marks]
    for text, looks in entries:
        kinds = {mark.kind for mark in marks if mark.label == text}
        likeness = [_likeness(mark, looks, kinds) for mark in marks]
        best = max(likeness, default=())
        for claim, like in zip(claims, likeness, strict=True):
            if like and like == best:
                claim[text] = like
    # A series of many colours has one entry, and one panel's legend may serve the others.
    shown = {text for text, _ in _entries([*figure.axes, figure])}
    is_clear = True
    for mark, claim in zip(marks, claims, strict=True):
        texts = [text for text, like in claim.items() if like == max(claim.values())]
        if len(texts) > 1 and mark.label in texts and (mark.kind in GUIDES or len(entries) > CYCLE):
            texts = [mark.label]
        mark.name = " or ".join(texts) or (mark.label if mark.look and mark.label in shown else "")
        is_clear &= len(texts) < 2
    return is_clear


def entries_for(axes: Any) -> list[tuple[str, list[Look]]]:
    """Of the legends that serve these axes."""
    here = [a for a in axes.figure.axes if _is_over(a, axes) or not a.has_data()]
    return _entries([*here, axes.figure])


def _is_over(first: Any, second: Any) -> bool:
    return bool(first.get_position(True).bounds == second.get_position(True).bounds)


def _entries(holders: list[Any]) -> list[tuple[str, list[Look]]]:
    children = [child for holder in holders for child in holder.get_children()]
    return [
        (text.get_text().strip(), _key_looks(key))
        for legend in children
        if isinstance(legend, Legend) and legend.get_visible()
        for text, key in zip(legend.get_texts(), legend.findobj(DrawingArea), strict=False)
    ]


def _likeness(mark: Mark, looks: list[Look], labelled_kinds: set[str]) -> tuple[bool, ...]:
    """Empty unless the colour is the same. The rest decides between marks of one colour."""
    own = mark.look
    ties = mark.kind in labelled_kinds, mark.kind not in GUIDES
    return max(
        (
            (look.family == own.family, look.style == own.style, *ties)
            for look in looks
            if own and look.colour == own.colour
        ),
        default=(),
    )
