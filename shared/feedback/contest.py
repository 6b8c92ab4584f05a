"""A contest: a question whose result is measured against data that the answer never gets.

The question names a *referee*, a function of its checks.py that turns a result and the withheld
truth into named figures. Each case withholds its `Terms`. They are stored as the case's expected
value, so they stay with the grader, as every expected value does.

A public case's truth is in the student zip, so the build adds no public case of the hidden kind.
Every upload is measured on the same rows, where differences of a few thousandths are luck.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from shared.feedback.unmet import Unmet

Figures = Mapping[str, float]
Referee = Callable[[Any, Any], Figures]
"""From a result and the truth to figures. The first ranks the entries, and higher is better.

It raises `Unmet` for a result that it cannot measure, in words that do not quote the result.
"""

USABLE = "the result can be used"
QUALIFIES = "it meets the contest's terms"


@dataclass(frozen=True)
class Terms:
    """What one case withholds: the truth, the bounds on figures, and other methods' figures."""

    truth: Any
    at_most: Figures = field(default_factory=dict)  # limits: an entry past one is not ranked
    at_least: Figures = field(default_factory=dict)  # targets: an entry short of one is ranked
    rivals: Mapping[str, Figures] = field(default_factory=dict)


@dataclass(frozen=True)
class ContestEntry:
    """How one result did. It has no figures if it could not be measured, and `problem` says why."""

    terms: Terms
    figures: Figures = field(default_factory=dict)
    problem: str = ""

    @property
    def fault(self) -> tuple[str, str] | None:
        """Return the claim that fails and the reason, or None if the entry meets the terms."""
        if self.problem:
            return USABLE, self.problem
        missed = [*self._past_limits(self.figures), *self._short_of_targets()]
        return (QUALIFIES, "\n".join(missed)) if missed else None

    @property
    def report(self) -> str:
        """Return a table of the entry and its rivals, best first, with no text of the answer's."""
        if self.problem:
            return self.problem
        entries = {**self.terms.rivals, "YOUR ENTRY": self.figures}
        width = max(map(len, entries))
        columns = {name: max(len(name), len("0.0000")) for name in self.figures}
        lines = [" " * width + "".join(f"  {name:>{size}}" for name, size in columns.items())]
        for entry, figures in sorted(entries.items(), key=lambda item: -self._rank(item[1])):
            cells = "".join(f"  {figures[name]:>{size}.4f}" for name, size in columns.items())
            note = "  (past the limit)" if self._past_limits(figures) else ""
            lines.append(f"{entry:<{width}}{cells}{note}")
        verdict = self.fault[1] if self.fault else "Your entry meets the contest's terms."
        return "\n".join([*lines, verdict])

    @property
    def leaderboard(self) -> list[dict[str, Any]]:
        """Return the columns of Gradescope's leaderboard, or none for an entry past a limit."""
        if self.problem or self._past_limits(self.figures):
            return []
        return [
            {
                "name": name,
                "value": round(value, 4),
                "order": "asc" if name in self.terms.at_most else "desc",
            }
            for name, value in self.figures.items()
        ]

    def _rank(self, figures: Figures) -> float:
        return -math.inf if self._past_limits(figures) else figures[next(iter(self.figures))]

    def _past_limits(self, figures: Figures) -> list[str]:
        return [
            f"Its {name} is {figures[name]:.4f}, and the limit is {limit:.4f}."
            for name, limit in self.terms.at_most.items()
            if figures[name] > limit
        ]

    def _short_of_targets(self) -> list[str]:
        return [
            f"Its {name} is {self.figures[name]:.4f}, and the target is {target:.4f}."
            for name, target in self.terms.at_least.items()
            if self.figures[name] < target
        ]


def standing(referee: Referee, withheld: Mapping[str, Any], result: Any) -> ContestEntry:
    """Measure a result. `withheld` is the case's expected value: its `Terms` as plain data."""
    terms = Terms(**withheld)
    try:
        figures = {name: float(value) for name, value in referee(result, terms.truth).items()}
    except Unmet as unmet:
        return ContestEntry(terms, problem=str(unmet))
    for name, value in figures.items():
        if not math.isfinite(value):
            return ContestEntry(terms, problem=f"Its {name} cannot be computed.")
    return ContestEntry(terms, figures)
