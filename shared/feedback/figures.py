"""Give each case matplotlib figures of its own, and find the pictures that an answer made.

A figure counts if it is returned, shown, saved or left open. As in a notebook, `plt.show()` ends a
figure.
"""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any

from shared.feedback.plot_data import FIGURE, BlankAxes, Plot, is_drawn
from shared.feedback.unmet import Unmet
from shared.feedback.values import to_plain


@dataclass
class _Display:
    """What a notebook would have shown during one case."""

    given: list[Any] = field(default_factory=list)  # the figures of the axes in the arguments
    # Each as it was when last shown or saved. By its first axes, since a figure may be cleared.
    shown: dict[Any, tuple[Any, list[Plot]]] = field(default_factory=dict)

    def record(self, figure: Any) -> None:
        """Keep a figure's plots as they are now."""
        if plots := _panels(figure):
            self.shown[figure.axes[0]] = figure, plots

    def show(self) -> None:
        """Record the open figures and close them, as a notebook does at `plt.show()`."""
        figures = [manager.canvas.figure for _, manager in sorted(_open_figures().items())]
        for figure in figures:
            self.record(figure)
        if figures:
            sys.modules["matplotlib.pyplot"].close("all")


_displays = [_Display()]  # the last is the running case's


def with_axes(argument: Any) -> Any:
    """Return new, empty axes in the place of `BlankAxes`, and any other argument as it is."""
    if not isinstance(argument, BlankAxes):
        return argument
    import matplotlib.pyplot as plt

    figure, axes = plt.subplots()
    _displays[-1].given.append(figure)
    return axes


@contextmanager
def own_figures(draws: bool) -> Iterator[None]:
    """Put the open figures aside, and close every figure that is made meanwhile.

    If the answer `draws`, what it shows is only recorded, and it cannot restyle the next figure.
    """
    with ExitStack() as stack:
        _displays.append(_Display())
        stack.callback(_displays.pop)
        if draws:
            import matplotlib.pyplot as plt

            stack.enter_context(plt.rc_context({"interactive": False}))
            stack.callback(setattr, plt, "show", plt.show)
            plt.show = lambda *args, **kwargs: _displays[-1].show()
            _record_saving(stack)
        before = dict(_open_figures())
        _open_figures().clear()
        try:
            yield
        finally:
            if _open_figures():
                sys.modules["matplotlib.pyplot"].close("all")
            _open_figures().update(before)


def _record_saving(stack: ExitStack) -> None:
    """Make a figure that is saved, or shown by itself, count even if it is then closed."""
    from matplotlib.figure import Figure

    save = Figure.savefig

    def save_and_record(figure: Any, *args: Any, **kwargs: Any) -> None:
        save(figure, *args, **kwargs)
        _displays[-1].record(figure)

    def record(figure: Any, warn: bool = True) -> None:
        _displays[-1].record(figure)

    for name, method in (("savefig", save_and_record), ("show", record)):
        stack.callback(setattr, Figure, name, getattr(Figure, name))
        setattr(Figure, name, method)


def pictures_of(result: Any) -> Plot | list[Plot]:
    """Return the plots of the figures in `result`, or else of all those shown, saved or open."""
    is_several = isinstance(result, tuple | list) or getattr(result, "dtype", None) == "O"
    parts = [*getattr(result, "flat", result)] if is_several else [result]
    returned = dict.fromkeys(part.figure.figure for part in parts if is_drawn(part) and part.figure)
    display = _displays[-1]
    pictures = [(figure, plots) for figure in returned if (plots := _panels(figure))]
    if not pictures:
        display.show()
        pictures = list(display.shown.values())
    if not pictures:
        raise Unmet("No figure with anything on it was returned, shown, saved or left open.")
    if display.given and not any(figure in display.given for figure, _ in pictures):
        raise Unmet("It draws on a new figure, and leaves the axes that it was given empty.")
    if len(pictures) == 1:
        return _one_or_all(pictures[0][1])
    return [Plot({**p, FIGURE: n}) for n, (_, plots) in enumerate(pictures, 1) for p in plots]


def plain_result(value: Any) -> Any:
    """Return `to_plain(value)`, with each figure, axes or artist in it read as a plot."""
    return to_plain(value, read_drawn=described)


def described(drawn: Any) -> Plot | list[Plot]:
    """Return the plot, or plots, of a figure, of axes, or of the axes that an artist is on."""
    from shared.feedback.plots.reading import plots_of  # it imports matplotlib

    return _one_or_all(plots_of(drawn))


def _one_or_all(plots: list[Plot]) -> Plot | list[Plot]:
    return plots[0] if len(plots) == 1 else plots


def _panels(figure: Any) -> list[Plot]:
    """Return a figure's plots. Empty axes with labels count: those were meant for another."""
    plots = described(figure)
    is_labelled = any(a.get_title() or a.get_xlabel() or a.get_ylabel() for a in figure.axes)
    return [plots] if isinstance(plots, Plot) else plots or [Plot()] * is_labelled


def _open_figures() -> dict[int, Any]:
    helpers = sys.modules.get("matplotlib._pylab_helpers")
    return helpers.Gcf.figs if helpers else {}
