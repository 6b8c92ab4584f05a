"""Sort the held totals for a page, and say which forms can settle each."""

from collections import defaultdict
from collections.abc import Sequence

from autograder.gradebook.holds import UNSCORED, HoldKind
from autograder.gradebook.totals import StudentGrade


def held_by_kind(grades: Sequence[StudentGrade]) -> list[list[StudentGrade]]:
    """Return the held grades, grouped by the kind of their first hold, the smallest group first."""
    groups = defaultdict(list)
    for grade in grades:
        if grade.holds:
            groups[grade.holds[0].kind].append(grade)
    return sorted(groups.values(), key=len)


def evidence_of(grade: StudentGrade) -> list[tuple[str, str, list[int]]]:
    """Return what a form that settles this total rests on."""
    return [(h.kind.value, h.evidence, [other.id for other in h.others]) for h in grade.holds]


def release_label(grade: StudentGrade) -> str:
    """Return the label of the button that releases a total, or "" if there is none to release."""
    kinds = {hold.kind for hold in grade.holds}
    if HoldKind.BY_STAFF in kinds:
        return "Lift the staff's hold"
    if kinds == {HoldKind.POSSIBLE_MATCH}:
        return "They are different students"
    return "" if kinds & UNSCORED else "Accept the total as it is"
