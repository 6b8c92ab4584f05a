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
class Appearance:
    """How a mark or a legend's key looks, by which a reader pairs the two."""

    family: str  # "line", "marker" or "patch"
    colour: str
    style: Hashable


@dataclass
class PlotMark:
    """One thing on a plot. `data` is in the axes' coordinates, and its form depends on the kind."""

    kind: str
    data: Any
    appearance: Appearance | None = None
    label: str = ""  # its artist's, which the reader may never see
    series: int = 0  # the same for the bars of one call
    name: str = ""  # what the legend calls it


def appearance_of(artist: Any, item: int = 0) -> Appearance:
    """Return the appearance of an artist, or of one item of a collection."""
    if isinstance(artist, Line2D):
        if artist.get_linestyle() != "None":
            style = artist.get_linestyle(), str(artist.get_marker()), artist.get_linewidth()
            return Appearance("line", to_hex(artist.get_color()), (style, artist.get_alpha()))
        return _marker_appearance(artist)
    face, edge = artist.get_facecolor(), artist.get_edgecolor()
    if isinstance(artist, Collection):
        face, edge = (each[item % len(each)] if len(each) else "none" for each in (face, edge))
    if isinstance(artist, LineCollection):
        return Appearance("line", to_hex(edge), str(artist.get_linestyle()))
    if isinstance(artist, PathCollection):
        return Appearance("marker", _seen(face, edge), _shape(artist.get_paths()[0]))
    outline = to_hex(edge, keep_alpha=True), str(artist.get_linestyle())
    return Appearance("patch", _seen(face, edge), (artist.get_hatch(), artist.get_alpha(), outline))


def _marker_appearance(line: Any) -> Appearance:
    marker = MarkerStyle(line.get_marker())
    colour = _seen(line.get_markerfacecolor(), line.get_markeredgecolor())
    return Appearance(
        "marker", colour, _shape(marker.get_path().transformed(marker.get_transform()))
    )


def _key_appearances(key: Any) -> list[Appearance]:
    """Return each appearance in a legend's key: one made by hand may be a dot on a white line."""
    parts = key.get_children()
    appearances = [*map(appearance_of, parts)]
    marked = [p for p in parts if isinstance(p, Line2D) and MarkerStyle(p.get_marker())]
    colours = {appearance.colour for appearance in appearances}
    return appearances + [
        appearance
        for appearance in map(_marker_appearance, marked)
        if appearance.colour not in colours
    ]


def _seen(face: Any, edge: Any) -> str:
    return to_hex(edge if to_hex(face, keep_alpha=True).endswith("00") else face)


def _shape(path: Any) -> bytes:
    size = np.abs(path.vertices).max(initial=1e-9)
    return bytes((np.round(path.vertices / size, 2) + 0.0).tobytes())


def name_marks(axes: Any, marks: list[PlotMark]) -> bool:
    """Give each mark its name. False if the legend has entries that cannot be told apart."""
    figure = axes.figure
    entries = entries_for(axes)
    claims: list[dict[str, tuple[bool, ...]]] = [{} for _ in marks]
    for text, appearances in entries:
        kinds = {mark.kind for mark in marks if mark.label == text}
        likeness = [_likeness(mark, appearances, kinds) for mark in marks]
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
        mark.name = " or ".join(texts) or (
            mark.label if mark.appearance and mark.label in shown else ""
        )
        is_clear &= len(texts) < 2
    return is_clear


def entries_for(axes: Any) -> list[tuple[str, list[Appearance]]]:
    """Return the text and key of each entry in the legends that serve these axes."""
    here = [a for a in axes.figure.axes if _is_over(a, axes) or not a.has_data()]
    return _entries([*here, axes.figure])


def _is_over(first: Any, second: Any) -> bool:
    return bool(first.get_position(True).bounds == second.get_position(True).bounds)


def _entries(holders: list[Any]) -> list[tuple[str, list[Appearance]]]:
    children = [child for holder in holders for child in holder.get_children()]
    return [
        (text.get_text().strip(), _key_appearances(key))
        for legend in children
        if isinstance(legend, Legend) and legend.get_visible()
        for text, key in zip(legend.get_texts(), legend.findobj(DrawingArea), strict=False)
    ]


def _likeness(
    mark: PlotMark, appearances: list[Appearance], labelled_kinds: set[str]
) -> tuple[bool, ...]:
    """Rank how well a key fits a mark: empty unless the colour is the same, then by the rest."""
    own = mark.appearance
    ties = mark.kind in labelled_kinds, mark.kind not in GUIDES
    return max(
        (
            (appearance.family == own.family, appearance.style == own.style, *ties)
            for appearance in appearances
            if own and appearance.colour == own.colour
        ),
        default=(),
    )
