"""Say which parts a plot lacks, or has too many of, before any of its values are compared."""

from contextlib import suppress
from typing import Any

from shared.feedback.display import count, cut, show, show_cell
from shared.feedback.plot_data import (
    CATEGORIES,
    FIGURE,
    LAYOUT,
    LEGEND,
    NOTES,
    SERIES,
    UNREAD,
    Plot,
    column,
)
from shared.feedback.plots.notes import notes_fault
from shared.feedback.tables import Table


def other_panels(got: Any, expected: Any) -> str:
    """Say how two plots, or lists of plots, differ in figures or panels, or return ""."""
    mine, theirs = ([value] if isinstance(value, Plot) else value for value in (got, expected))
    if not all(
        isinstance(v, list) and v and all(isinstance(p, Plot) for p in v) for v in (mine, theirs)
    ):
        return ""
    drawn, wanted = (len({show(plot.get(FIGURE)) for plot in plots}) for plots in (mine, theirs))
    if drawn != wanted:
        why = " What is drawn after `plt.show()` or `plt.figure()` goes on a new figure."
        return f"It draws {count(drawn, 'figure')}, expected {wanted}.{why * (drawn > wanted)}"
    if len(mine) != len(theirs):
        return f"It draws on {count(len(mine), 'panel')}, expected {len(theirs)}."
    return ""


def other_parts(got: Plot, expected: Plot) -> str:
    """Say the first difference in kinds of marks, lines, legend, layout or order, or return ""."""
    missing, extra = (
        [key for key in first if key not in second and key != LAYOUT]
        for first, second in ((expected, got), (got, expected))
    )
    if missing or extra:
        lacks = [f"The plot has no {_part(key, expected)}." for key in missing]
        has = ", ".join(_part(key, got, "a ") for key in extra)
        return cut(
            " ".join(lacks + [f"The plot has {has}, which the expected plot has not."] * bool(has)),
            500,
        )
    for kind, wanted in expected.marks.items():
        if kind in got.marks and (off := _other_marks(kind, got[kind], wanted)):
            return off
        if names_nothing(got, expected, kind):
            names = _listed([name for name in dict.fromkeys(column(wanted, SERIES)) if name])
            if not got.get(LEGEND):
                return f"The plot has no legend for its {kind}. Expected one with {names}."
            return (
                f"The legend has {_listed(got[LEGEND])}, but no entry looks like the {kind} that "
                f"should be named {names}. Which marks does each entry's key show?"
            )
    if got.get(LAYOUT) != expected.get(LAYOUT):
        mine, theirs = (show_cell(plot.get(LAYOUT, "one to a place")) for plot in (got, expected))
        return f"The bars are drawn {mine}, expected {theirs}."
    if got.get(NOTES) != expected.get(NOTES):
        with suppress(TypeError, ValueError, LookupError, AttributeError):  # it may be anything
            if fault := notes_fault(got[NOTES], expected[NOTES]):
                return fault
        return "The texts on the plot cannot be read."
    for key, way in zip(CATEGORIES.values(), ("left to right", "top to bottom"), strict=True):
        if isinstance(got.get(key), Table) and got[key].rows != expected[key].rows:
            mine, theirs = _listed(got[key].rows), _listed(expected[key].rows)
            return f"From {way} the plot has {mine}, expected {theirs}."
    return ""


def _part(key: Any, plot: Plot, article: str = "") -> str:
    if key == UNREAD:
        return show(plot[key])
    if key in ("x scale", "y scale"):
        return f"{article}{show_cell(plot[key])} scale on its {key[0]} axis"
    return f"{article}{key}" if str(key).startswith("image") else str(key)


def _other_marks(kind: str, got: Table, expected: Table) -> str:
    if kind.endswith("lines"):
        drawn, wanted = (len(set(column(t, "line")) or t.rows) for t in (got, expected))
        if drawn != wanted:
            return f"The plot has {count(drawn, kind.removesuffix('s'))}, expected {wanted}."
    return ""


def names_nothing(got: Plot, expected: Plot, kind: str) -> bool:
    """Return True if `got` has marks of this kind, and its legend names none that it should."""
    if kind not in got.marks:
        return False
    return any(column(expected[kind], SERIES)) and not any(column(got[kind], SERIES))


def _listed(names: Any) -> str:
    return cut(show(names), 200)


def differs_in_one_way(got: Plot, expected: Plot) -> bool:
    """Return True if at most one column of each table is off, so that it can be told alone."""
    for kind, wanted in expected.marks.items():
        mine = got.marks.get(kind)
        if mine is None or mine.columns != wanted.columns or mine.rows != wanted.rows:
            return False
        shown = (
            [[show(c, 4) for c in column(t, name)] for name in t.columns] for t in (mine, wanted)
        )
        if sum(first != second for first, second in zip(*shown, strict=True)) > 1:
            return False
    return True
