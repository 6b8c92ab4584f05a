"""Recognise a known mistake by its recorded results, alone or beside a second slip."""

from dataclasses import replace
from typing import Any

import numpy as np

from shared.feedback.case_verdict import CaseVerdict, same_result
from shared.feedback.cases import CaseSet, RecordedCase, RecordedMistake
from shared.feedback.observe import Outcome
from shared.feedback.packing import KINDS, kind_of
from shared.feedback.partial_credit import repacked
from shared.feedback.tables import Table
from shared.feedback.values import is_numeric
from shared.hints.cause import Cause
from shared.hints.causes.packing import packing_cause


def exact_mistake(cases: CaseSet, verdicts: list[CaseVerdict]) -> RecordedMistake | None:
    """Return the known mistake that gives the same outcome on every case, if only one does."""
    matches = _matching(cases, [verdict.outcome for verdict in verdicts])
    return matches[0] if len(matches) == 1 else None


def with_a_second_slip(cases: CaseSet, verdicts: list[CaseVerdict]) -> list[Cause]:
    """Return a known mistake that fits every case, but for a changed argument or the packing."""
    outcomes = [verdict.outcome for verdict in verdicts]
    if mistake := one_of(_matching(cases, [replace(o, changed="") for o in outcomes])):
        return [Cause(mistake.name, mistake.feedback)]
    if not any(is_distinctive(outcome.value) or outcome.repacked for outcome in outcomes):
        return []
    packings = [repacked(cases, verdict) for verdict in verdicts]
    for way in packings[0]:
        if kind_of(way) in KINDS and all(way in values for values in packings):
            others = [Outcome(values[way]) for values in packings]
            if any(is_distinctive(o.value) for o in others) and (
                m := one_of(_matching(cases, others))
            ):
                return [Cause(m.name, m.feedback), packing_cause(kind_of(way), is_only_fault=False)]
    return []


def one_of(mistakes: list[RecordedMistake]) -> RecordedMistake | None:
    """Return the first mistake if they all tell the student the same, and else None."""
    return mistakes[0] if len({mistake.feedback for mistake in mistakes}) == 1 else None


def is_distinctive(value: Any) -> bool:
    """Return True if two different programs are unlikely to give this value by chance."""
    if isinstance(value, dict):
        return any(map(is_distinctive, value.values()))
    if isinstance(value, Table):
        return any(is_distinctive(cell) for row in value.cells for cell in row)
    if isinstance(value, list):
        return len(value) >= 3 or any(map(is_distinctive, value))
    if not is_numeric(value):
        return False
    numbers = np.asarray(value, float)
    numbers = numbers[np.abs(numbers) < 1e15]
    # Small cases are full of halves, thirds and fifths.
    is_unround = np.abs(numbers * 60 - np.round(numbers * 60)) > 0.01
    return bool(is_unround.any()) or len(np.unique(numbers.round(6))) >= 3


def _matching(cases: CaseSet, outcomes: list[Outcome]) -> list[RecordedMistake]:
    # Any typo raises on every case, so errors alone identify nothing.
    if all(outcome.raised for outcome in outcomes):
        return []
    return [
        mistake
        for mistake in cases.mistakes
        if all(
            _same(cases, *triple)
            for triple in zip(cases.cases, outcomes, mistake.outcomes, strict=True)
        )
    ]


def _same(cases: CaseSet, case: RecordedCase, got: Outcome, recorded: Outcome) -> bool:
    if got.error != recorded.error or bool(got.changed) != bool(recorded.changed):
        return False
    if got.error:
        return got.error != "Unmet" or got.detail == recorded.detail
    return same_result(cases, case, got.value, recorded.value)
