"""Judge one outcome: existence, type, shape, each named property, then the value."""

import copy
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from shared.feedback.cases import UNCHANGED, CaseSet, RecordedCase
from shared.feedback.compare import Difference, Tolerance, conformed, difference, form_difference
from shared.feedback.contest import standing
from shared.feedback.display import cut, show
from shared.feedback.observe import CRASHED, OUT_OF_TIME, Function, Outcome
from shared.feedback.tables import Order, Table
from shared.feedback.values import Opaque, map_tables, to_plain

RUNS = "it runs without an error"
WRITTEN = "it is written"
_CLAIMS = {
    "Unmet": "the result can be used",
    "NotImplementedError": WRITTEN,
    OUT_OF_TIME: "it returns",
    CRASHED: "it returns",
}


@dataclass(frozen=True)
class CaseVerdict:
    """How an answer did on one case."""

    case: RecordedCase
    outcome: Outcome
    fault: Difference | None  # the first thing that is wrong with the result
    properties_held: frozenset[str] = frozenset()
    has_form: bool = False  # it ran, and gave the right type and shape

    @property
    def failure(self) -> Difference | None:
        """Return why the case fails: a fault in the result, else a changed argument, else None."""
        if self.fault is None and self.outcome.changed:
            name = self.outcome.changed
            detail = f"{f'`{name}`' if name.isidentifier() else name} is different after the call."
            return Difference(f"it {UNCHANGED}", detail)
        return self.fault


def judge_case(cases: CaseSet, case: RecordedCase, outcome: Outcome) -> CaseVerdict:
    """Compare one outcome with what its case expects."""
    if outcome.error:
        detail = "\n".join(filter(None, [outcome.place, outcome.detail]))
        return CaseVerdict(case, outcome, Difference(_CLAIMS.get(outcome.error, RUNS), detail))
    if cases.referee:
        entry = standing(cases.referee, case.expected, outcome.value)
        missed = Difference(*entry.fault) if entry.fault else None
        return CaseVerdict(case, outcome, missed, has_form=not entry.problem)
    got, expected = conformed(outcome.value, case.expected, cases.order), case.expected
    # A free shape is judged through the view, but only of something that has one.
    has_form = cases.free_shape and got is not None and not isinstance(got, Opaque)
    if not has_form and (malformed := form_difference(got, expected)):
        return CaseVerdict(case, outcome, malformed)
    faults, held = [], set()
    for name, measure in cases.properties.items():
        if off := _differs(measure, got, expected, case, cases.tolerance, cases.order):
            faults.append(Difference(name, off.detail))
        else:
            held.add(name)
    tolerance = cases.tolerance_of(case)
    fault = (
        faults[0] if faults else _differs(cases.view, got, expected, case, tolerance, cases.order)
    )
    return CaseVerdict(case, outcome, fault, frozenset(held), has_form=True)


def same_result(cases: CaseSet, case: RecordedCase, got: Any, other: Any) -> bool:
    """Return True if `got` would pass for `other`, which may itself be a wrong result."""
    got, tolerance = conformed(got, other, cases.order), cases.tolerance_of(case)
    if difference(got, other, tolerance) is None:
        return True
    if cases.view is None or (not cases.free_shape and form_difference(got, other)):
        return False
    try:
        return _differs(cases.view, got, other, case, tolerance, cases.order) is None
    except Exception:  # `other` has no view
        return False


def _differs(
    measure: Function | None,
    got: Any,
    expected: Any,
    case: RecordedCase,
    tolerance: Tolerance,
    order: Order,
) -> Difference | None:
    """Return how two results differ under a view or a property's measure, or as they are."""
    if measure is None:
        return difference(got, expected, tolerance)
    label = measure.__name__.strip("_").replace("_", " ")
    wanted = measured(measure, expected, case)
    try:
        seen = conformed(measured(measure, got, case), wanted, order)
    except Exception:  # the result may be anything at all
        unusable = f"{_returned(got)}\nits {label} cannot be computed"
        return form_difference(got, expected) or Difference("the result can be used", unusable)
    off = difference({label: seen}, {label: wanted}, tolerance)
    return off and Difference(off.claim, f"{_returned(got)}\n{off.detail}")


def _returned(got: Any) -> str:
    return f"it returned {cut(show(got), 900 if isinstance(got, Table) else 300)}".rstrip()


def measured(measure: Function, result: Any, case: RecordedCase) -> Any:
    """Return what an author's view or measure gives for a result, as plain data."""
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        result = map_tables(copy.deepcopy(result), Table.to_pandas)
        return to_plain(measure(result, *case.args, **case.kwargs))
