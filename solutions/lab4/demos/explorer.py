"""The ROC picture on which students find a lottery by hand."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from shared.mitigation.lottery import roc_points
from shared.plots.charts import LINES
from shared.plots.display import figure_bundle
from shared.plots.style import COLOURS, GREY

from .study import People

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CLOSE_ENOUGH = 0.015
GROUP_1_THRESHOLD = 0.4


@dataclass(frozen=True)
class Setting:
    """A lottery: threshold A with chance `chance_of_a`, and else threshold B."""

    threshold_a: float
    threshold_b: float
    chance_of_a: float

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if not 0 <= value <= 1:
                raise ValueError(f"{name} is between 0 and 1, as in 0.5")


DESCRIPTION = (
    "Both groups' ROC curves, with a star at group 1's rule, rings at group 0's thresholds A and "
    "B, and a dot at its lottery."
)
_LABELS = {"threshold_a": "threshold A", "threshold_b": "threshold B", "chance_of_a": "chance of A"}


class LotteryExplorer:
    """Group 1 keeps one threshold, which puts it at the star. Group 0 has to get there too."""

    def __init__(self, scores: np.ndarray, people: People) -> None:
        members = [people.group == number for number in (0, 1)]
        self._groups = [(scores[own], people.label[own]) for own in members]
        self._curves = [roc_points(*group) for group in self._groups]
        self.star = self._point(1, GROUP_1_THRESHOLD)

    def reached(self, setting: Setting) -> np.ndarray:
        """Return group 0's (fpr, tpr) under this lottery."""
        first, second = self._ends(setting)
        return setting.chance_of_a * first + (1 - setting.chance_of_a) * second

    def figure(self, setting: Setting) -> "Figure":
        from matplotlib.figure import Figure

        figure = Figure(figsize=(5.2, 4.9), dpi=90, layout="constrained")
        axes = figure.subplots()
        for number, curve in enumerate(self._curves):
            axes.plot(*curve.T, LINES[number], color=COLOURS[number], label=f"group {number}")
        ends, reached = self._ends(setting), self.reached(setting)
        axes.plot(*ends.T, "o-", color=GREY, markerfacecolor="white", linewidth=1)
        for name, end in zip("AB", ends, strict=True):
            axes.annotate(name, tuple(end), (-12, 4), textcoords="offset points")
        axes.plot(*self.star, "*", color="black", markersize=15, label="group 1's rule")
        axes.plot(*reached, "o", color=COLOURS[0], markersize=7, label="group 0's rule")
        fpr_gap, tpr_gap = reached - self.star
        found = ": you found one!" if max(abs(fpr_gap), abs(tpr_gap)) < CLOSE_ENOUGH else ""
        axes.set_title(f"TPR gap {tpr_gap:+.3f}, FPR gap {fpr_gap:+.3f}{found}", fontsize="medium")
        axes.set(xlabel="false positive rate", ylabel="true positive rate", aspect="equal")
        axes.legend(loc="lower right")
        return figure

    def picture(self, setting: Setting) -> dict[str, str]:
        """Return the figure as a notebook's output, with its gaps in the description."""
        figure = self.figure(setting)
        return figure_bundle(figure, f"{DESCRIPTION} {figure.axes[0].get_title()}")

    def sliders(self, start: Setting) -> Any:
        """Return a widget of three sliders over a picture that follows them.

        A widget dies with its kernel, and JupyterLab then shows an error in its place. So the
        notebook always shows `picture`, and the sliders only on request.
        """
        import ipywidgets

        sliders = {
            name: ipywidgets.FloatSlider(
                value, min=0, max=1, step=0.01, description=_LABELS[name], continuous_update=False
            )
            for name, value in asdict(start).items()
        }
        view = ipywidgets.HTML(self.picture(start)["text/html"])

        def redraw(change: object) -> None:
            setting = Setting(**{name: slider.value for name, slider in sliders.items()})
            view.value = self.picture(setting)["text/html"]

        for slider in sliders.values():
            slider.observe(redraw, "value")
        return ipywidgets.VBox([*sliders.values(), view])

    def _ends(self, setting: Setting) -> np.ndarray:
        return np.array([self._point(0, setting.threshold_a), self._point(0, setting.threshold_b)])

    def _point(self, group: int, threshold: float) -> np.ndarray:
        scores, label = self._groups[group]
        return np.array([np.mean(scores[label == y] >= threshold) for y in (0, 1)])
