"""Recognise right values that are packed wrongly."""

from typing import Any

import numpy as np

from shared.feedback.case_verdict import CaseVerdict, judge_case
from shared.feedback.cases import CaseSet
from shared.feedback.observe import Outcome
from shared.feedback.packing import (
    AXIS,
    COLUMNS,
    CONTAINER,
    LABELS,
    LEFTOVER,
    ORDER,
    WORDING,
    repackings_like,
)
from shared.feedback.plots.matching import relabelled
from shared.feedback.values import to_plain
from shared.hints.causes import Cause

HOW = {
    ORDER: "the parts of the result are in another order. Which does the docstring put first?",
    CONTAINER: "they come in another kind of container. Which type does the docstring ask for?",
    AXIS: "the shape is off by an axis of length 1. Which shape does the docstring ask for?",
    COLUMNS: "the columns are in another order. Which order does the docstring ask for?",
    LABELS: "the table's index is not the one asked for. What should label the rows?",
    LEFTOVER: "the old index is left over as a column. Should `reset_index` keep it?",
    WORDING: "a title, axis label or legend text is missing or has other words. Which does the "
    "docstring ask for?",
}


def mending_repacking(cases: CaseSet, verdicts: list[CaseVerdict]) -> Cause | None:
    """The one way of packing the results anew that makes every case pass, if there is one."""
    failed_first = sorted(verdicts, key=lambda verdict: verdict.fault is None)
    for way in repacked(cases, failed_first[0]):
        if way.split(" ")[0] in HOW and all(_passes(cases, v, way) for v in failed_first):
            name = way.split(" ")[0]
            what = "plot's data" if name == WORDING else "values"
            return Cause(name, f"Your {what} are all right, but {HOW[name]}")
    return None


def repacked(cases: CaseSet, verdict: CaseVerdict) -> dict[str, Any]:
    """The result in each other packing, by the way in which it was repacked."""
    outcome = verdict.outcome
    if outcome.error:
        return outcome.repacked
    others = repackings_like(outcome.value, verdict.case.expected, _has_parts(cases))
    ways = {way: to_plain(value) for way, value in others} | outcome.repacked
    plots = relabelled(outcome.value, verdict.case.expected, cases.order)
    return ways if plots is None else {WORDING: plots} | ways


def _passes(cases: CaseSet, verdict: CaseVerdict, way: str) -> bool:
    # A container or an axis may be wrong on some inputs only. An order is the same on all.
    if verdict.fault is None and not way.startswith(ORDER):
        return True
    values = repacked(cases, verdict)
    return way in values and not judge_case(cases, verdict.case, Outcome(values[way])).fault


def _has_parts(cases: CaseSet) -> bool:
    """A result whose length follows the input is a sequence, and its order is a value."""
    results = [case.expected for case in cases.cases]
    if not all(isinstance(result, list | np.ndarray) for result in results):
        return False
    return len({len(result) for result in results}) == 1
