"""Recognise right values that are packed wrongly, which keep most of a question's points.

Parts may be reordered only where every result has that many. Labels on the wrong marks, or with a
wrong number, are wrong values.
"""

from typing import Any

import numpy as np

from shared.feedback.case_verdict import CaseVerdict, judge_case
from shared.feedback.cases import CaseSet
from shared.feedback.observe import Outcome
from shared.feedback.packing import KINDS, ORDER, WORDING, kind_of, repackings_like
from shared.feedback.plots.matching import relabelled
from shared.feedback.values import to_plain

PACKING_CREDIT = 0.75


def mending_repacking(cases: CaseSet, verdicts: list[CaseVerdict]) -> str | None:
    """Return the kind of the one repacking that makes every case pass, or None if none does."""
    failed_first = sorted(verdicts, key=lambda verdict: verdict.fault is None)
    for way in repacked(cases, failed_first[0]):
        if kind_of(way) in KINDS and all(_passes(cases, v, way) for v in failed_first):
            return kind_of(way)
    return None


def repacked(cases: CaseSet, verdict: CaseVerdict) -> dict[str, Any]:
    """Return one case's result in each other packing, by the way in which it was repacked."""
    outcome = verdict.outcome
    if outcome.error:
        return outcome.repacked
    others = repackings_like(outcome.value, verdict.case.expected, _has_parts(cases))
    ways = {way: to_plain(value) for way, value in others} | outcome.repacked
    plots = relabelled(outcome.value, verdict.case.expected, cases.order)
    return ways if plots is None else {WORDING: plots} | ways


def _passes(cases: CaseSet, verdict: CaseVerdict, way: str) -> bool:
    # A container or an axis may be wrong on some inputs only. An order is the same on all.
    if verdict.fault is None and kind_of(way) != ORDER:
        return True
    values = repacked(cases, verdict)
    return way in values and not judge_case(cases, verdict.case, Outcome(values[way])).fault


def _has_parts(cases: CaseSet) -> bool:
    """Return True if every expected result has one length. If not, its order is a value."""
    results = [case.expected for case in cases.cases]
    if not all(isinstance(result, list | np.ndarray) for result in results):
        return False
    return len({len(result) for result in results}) == 1
