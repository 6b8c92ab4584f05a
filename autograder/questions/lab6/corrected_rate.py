"""corrected_rate: its cases, known mistakes and other right answers."""

import numpy as np
from numpy.random import Generator

from autograder.units import Case, Kind, Question
from solutions.lab6.judging import corrected_rate

Range = tuple[float, float]


def _kind(name: str, rate: Range, sensitivity: Range, specificity: Range) -> Kind:
    """The share that such a judge flags at this true rate, which may lie outside [0, 1]."""

    def draw(rng: Generator) -> Case:
        true, hits, passes = (rng.uniform(*ends) for ends in (rate, sensitivity, specificity))
        return Case(true * hits + (1 - true) * (1 - passes), hits, passes)

    return Kind(name, draw)


question = Question(
    answer=corrected_rate,
    points=6,
    public={
        "a judge with both kinds of error": Case(0.41, 0.9, 0.8),
        "a judge that misses many": Case(0.38, 0.6, 0.95),
        "a perfect judge": Case(0.25, 1.0, 1.0),
        "fewer flags than false alarms alone would give": Case(0.1, 0.9, 0.7),
        "more flags than the judge could give": Case(0.9, 0.8, 0.9),
    },
    hidden=[
        _kind("a judge with many false alarms", (0.05, 0.3), (0.85, 0.98), (0.5, 0.7)),
        _kind("a judge that misses many", (0.55, 0.9), (0.5, 0.7), (0.85, 0.98)),
        _kind("a judge little better than chance", (0.1, 0.35), (0.62, 0.7), (0.42, 0.5)),
        _kind("an estimate below 0", (-0.3, -0.05), (0.8, 0.95), (0.55, 0.7)),
        _kind("an estimate above 1", (1.05, 1.3), (0.55, 0.7), (0.8, 0.95)),
    ],
    hint="Put your result back in as the true rate. Would the judge flag the share that was given?",
)


def _clipped(rate: float) -> float:
    return min(1.0, max(0.0, rate))


def _unclipped(flagged: float, sensitivity: float, specificity: float) -> float:
    return (flagged + specificity - 1) / (sensitivity + specificity - 1)


@question.wrong("Your rate can leave [0, 1]. What should happen to an estimate that does?")
def does_not_clip(flagged: float, sensitivity: float, specificity: float) -> float:
    return _unclipped(flagged, sensitivity, specificity)


@question.wrong("Your rate stops at 0, but can pass 1. Which ends does the task name?")
def clips_below_only(flagged: float, sensitivity: float, specificity: float) -> float:
    return max(0.0, _unclipped(flagged, sensitivity, specificity))


@question.wrong("Your rate stops at 1, but can be negative. Which ends does the task name?")
def clips_above_only(flagged: float, sensitivity: float, specificity: float) -> float:
    return min(1.0, _unclipped(flagged, sensitivity, specificity))


@question.wrong(
    "Sensitivity and specificity seem to be swapped. Which of them gives the rate of false alarms?"
)
def swaps_the_two_rates(flagged: float, sensitivity: float, specificity: float) -> float:
    return corrected_rate(flagged, specificity, sensitivity)


@question.wrong(
    "You seem to compute the share flagged from a true rate. Which of the two are you given?"
)
def runs_the_formula_forwards(flagged: float, sensitivity: float, specificity: float) -> float:
    return flagged * sensitivity + (1 - flagged) * (1 - specificity)


@question.wrong(
    "You seem to correct for misses only. What does the judge flag at a true rate of 0?",
    misconception=True,
)
def ignores_false_alarms(flagged: float, sensitivity: float, specificity: float) -> float:
    return corrected_rate(flagged, sensitivity, 1)


@question.wrong(
    "You seem to subtract the false alarms and stop. When the true rate rises by 0.1, by how much "
    "does the share flagged rise?"
)
def does_not_rescale(flagged: float, sensitivity: float, specificity: float) -> float:
    return _clipped(flagged - (1 - specificity))


@question.wrong(
    "You seem to divide by the sensitivity alone. Can a truly negative text be a false alarm too?"
)
def divides_by_the_sensitivity(flagged: float, sensitivity: float, specificity: float) -> float:
    return _clipped((flagged - (1 - specificity)) / sensitivity)


@question.right
def by_youdens_index(flagged: float, sensitivity: float, specificity: float) -> float:
    return _clipped((flagged + specificity - 1) / (sensitivity + specificity - 1 + 1e-9))


@question.right
def by_interpolation(flagged: float, sensitivity: float, specificity: float) -> float:
    return float(np.interp(flagged, [1 - specificity, sensitivity], [0, 1]))
