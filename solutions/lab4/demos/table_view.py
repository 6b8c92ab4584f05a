"""The table of methods, narrow enough for a laptop's screen."""

from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, Any

from .comparison import MEASURES, readable
from .study import GAPS, OWN_RATES

if TYPE_CHECKING:
    import pandas as pd

_STAGE_TITLES = {
    "none": "No mitigation",
    "model": "A better model",
    "before": "Before training",
    "during": "During training",
    "after": "After training",
}
_RATE_BEHIND = {GAPS[rate]: title for rate, title in OWN_RATES.items()}


@dataclass(frozen=True, eq=False)
class TableView:
    """A view of `compare`'s table by stage, with each group's own rate under a gap."""

    table: "pd.DataFrame"

    def __repr__(self) -> str:
        return str(readable(self.table).to_string())

    def _repr_html_(self) -> str:
        flips = ["flip rate"] if "flip rate" in self.table else []
        lines = []
        for stage, methods in self.table.groupby("stage", sort=False):
            # The table is taller than a screen, so each stage names the columns again.
            lines.append(_row("th", [_STAGE_TITLES[stage], *MEASURES, *flips, "needs"]))
            for name, method in methods.iterrows():
                cells = [escape(str(name)), *(_measure(method, measure) for measure in MEASURES)]
                cells += [f"{method[flip]:.3f}" for flip in flips]
                lines.append(_row("td", [*cells, _needs(method)]))
        return "\n".join(["<table>", *lines, "</table>"])


def _measure(method: Any, measure: str) -> str:
    margin = (method[f"{measure} high"] - method[f"{measure} low"]) / 2
    value = format(method[measure], ".3f" if measure == "accuracy" else "+.3f")
    text = f"{value}&nbsp;<small>±{margin:.3f}</small>"
    if measure not in _RATE_BEHIND:
        return text
    first, second = (method[f"{_RATE_BEHIND[measure]}, group {number}"] for number in (0, 1))
    return f"{text}<br><small>{first:.2f} and {second:.2f}</small>"


def _needs(method: Any) -> str:
    decide = "<b>group</b><br>" if method["group at decision"] else ""
    others = ", ".join(need for need in ("labels", "retraining") if method[need])
    return f"<small>{decide}{others}</small>"


def _row(tag: str, cells: list[str]) -> str:
    style = "text-align: left; vertical-align: top; padding: 0.2em 0.4em"
    return "<tr>" + "".join(f'<{tag} style="{style}">{cell}</{tag}>' for cell in cells) + "</tr>"
