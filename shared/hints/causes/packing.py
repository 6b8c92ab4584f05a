"""Say how a result with the right values is packed wrongly."""

from shared.feedback.packing import AXIS, COLUMNS, CONTAINER, LABELS, LEFTOVER, ORDER, WORDING
from shared.hints.cause import Cause

_HOW = {
    ORDER: ("the parts of the result are in another order", "Which does the docstring put first?"),
    CONTAINER: ("the container is of another type", "Which type does the docstring ask for?"),
    AXIS: ("the shape is off by an axis of length 1", "Which shape does the docstring ask for?"),
    COLUMNS: ("the columns are in another order", "Which order does the docstring ask for?"),
    LABELS: ("the table's index is not the one asked for", "What should label the rows?"),
    LEFTOVER: ("the old index is left over as a column", "Should `reset_index` keep it?"),
    WORDING: (
        "a title, axis label or legend text is missing or has other words",
        "Which does the docstring ask for?",
    ),
}


def packing_cause(kind: str, is_only_fault: bool = True) -> Cause:
    """Return the cause for one of `shared.feedback.packing.KINDS`."""
    how, question = _HOW[kind]
    what = "plot's data" if kind == WORDING else "values"
    opening = f"Your {what} are all right, but" if is_only_fault else "Apart from that,"
    return Cause(kind, f"{opening} {how}.", question)
