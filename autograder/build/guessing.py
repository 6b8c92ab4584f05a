"""Measure what an investigation pays to those who do not investigate."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations
from statistics import fmean
from typing import Any

from shared.feedback.value_form import Form
from shared.feedback.value_parts import Number, Part, Subset

MAX_SHARE = 0.3
_NUMBERS_TRIED = 40  # evenly spaced, besides the truths themselves


@dataclass(frozen=True)
class GuessShares:
    """The mean shares of the points that two cheap answers earn over a bank."""

    guess: float  # of the best fixed answer that was found
    copied: float  # of the right findings for another data set, with one's own code
    best_guess: dict[str, Any]

    @property
    def are_low(self) -> bool:
        return max(self.guess, self.copied) <= MAX_SHARE


def guess_shares(parts: Mapping[str, Part], truths: Sequence[Mapping[str, Any]]) -> GuessShares:
    """Score each data set's findings on every other, then improve the best a part at a time."""
    form = Form("", parts)
    weights = form.shares(1)

    def earned(answer: Mapping[str, Any], truth: Mapping[str, Any]) -> float:
        return sum(weights[key] * credit for key, credit in form.credits(answer, truth).items())

    def mean_earned(answer: Mapping[str, Any]) -> float:
        return fmean(earned(answer, truth) for truth in truths)

    answers = [{key: parts[key].right_answers(t[key])[0] for key in parts} for t in truths]
    table = [[earned(answer, truth) for truth in truths] for answer in answers]
    copied = fmean(table[i][j] for i, j in permutations(range(len(truths)), 2))
    best = answers[max(range(len(answers)), key=lambda row: sum(table[row]))]
    for key, part in parts.items():
        tried = {repr(each): each for each in [*(a[key] for a in answers), *_others(part)]}
        best = max(({**best, key: each} for each in tried.values()), key=mean_earned)
    return GuessShares(mean_earned(best), copied, best)


def _others(part: Part) -> list[Any]:
    """Return the guesses worth trying that may be no data set's truth."""
    if isinstance(part, Number):
        step = (part.high - part.low) / _NUMBERS_TRIED
        return [part.low + step * number for number in range(_NUMBERS_TRIED + 1)]
    return [[], list(part.options or ())] if isinstance(part, Subset) else []
