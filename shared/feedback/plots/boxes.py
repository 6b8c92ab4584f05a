"""Find the boxes of a box plot, which matplotlib keeps only as loose lines and patches."""

from typing import Any

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch

from shared.feedback.plots.legend import PlotMark, appearance_of


def take_boxes(artists: list[Any]) -> list[PlotMark]:
    """Return a mark for each box, and remove the artists that make it up from the list."""
    lines = {a: np.asarray(a.get_xydata()) for a in artists if isinstance(a, Line2D)}
    patches = {a: np.asarray(a.get_path().vertices) for a in artists if isinstance(a, PathPatch)}
    marks = []
    for artist, outline in (lines | patches).items():
        if not 5 <= len(outline) <= 12 or (outline[0] != outline[-1]).any():
            continue
        for kind, way in (("boxes", 1), ("horizontal boxes", -1)):
            free = {a: xy[:, ::way] for a, xy in lines.items() if a in artists and a is not artist}
            if found := _box(outline[:, ::way], free):
                marks.append(
                    PlotMark(kind, found[0], appearance_of(artist), str(artist.get_label()))
                )
                artists[:] = [a for a in artists if a is not artist and a not in found[1]]
                break
    return marks


def _box(outline: np.ndarray, lines: dict[Any, np.ndarray]) -> tuple[list[Any], list[Any]] | None:
    """Return an upright box's place and statistics, and its lines. None if this is no box."""
    left, right = outline[:, 0].min(), outline[:, 0].max()
    centre, quartiles = (left + right) / 2, [outline[0, 1], outline[len(outline) // 2, 1]]
    own = {
        line: xy
        for line, xy in lines.items()
        if len(xy) and abs(xy[:, 0].mean() - centre) < 1e-6 * (right - left)
    }
    dots = [line for line in own if line.get_linestyle() == "None"]
    strokes = [line for line in own if line not in dots and len(own[line]) == 2]
    whiskers = [line for line in strokes if np.ptp(own[line][:, 0]) == 0][:2]
    across = [line for line in strokes if 0 < np.ptp(own[line][:, 0]) < 1.01 * (right - left)]
    if [own[line][0, 1] for line in whiskers] != quartiles or not across:
        return None
    low, high = (own[line][1, 1] for line in whiskers)
    levels = [own[line][0, 1] for line in across]
    median = levels[2 if len(levels) > 2 else 0]  # it is drawn after the caps, and before a mean
    outliers = [float(y) for line in dots[-1:] for y in own[line][:, 1] if not low <= y <= high]
    row = [centre, low, quartiles[0], median, quartiles[1], high]
    return [*map(float, row), tuple(sorted(outliers))], [*whiskers, *across, *dots]
