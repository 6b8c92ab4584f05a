"""Points that staff set for one student, in place of what was worked out."""

from collections import defaultdict
from dataclasses import dataclass

from autograder.errors import FairlabError
from autograder.gradebook.checks import check_points, checked_text
from autograder.gradebook.database import Record
from autograder.gradebook.outline import Outline
from autograder.gradebook.students import get_student
from autograder.settings import suggestion

SUMS = ("score", "optional_points", "written", "total")
TYPED_REASON = "Set in the gradebook."


@dataclass(frozen=True)
class Override:
    points: float
    reason: str  # the student reads it
    upload: str  # the digest of the upload that it was given for
    who: str
    out_of: float | None = None  # the most that its target could come to when it was set


def all_overrides(record: Record) -> dict[int, dict[str, Override]]:
    """By student, then by question or sum."""
    found: dict[int, dict[str, Override]] = defaultdict(dict)
    for student, target, *override in record.rows("SELECT * FROM overrides"):
        found[student][target] = Override(*override)
    return found


def target_of(question: str) -> str:
    """A unit may have a question called `score` or `total`."""
    return f"{question} points" if question in SUMS else question


def highest(outline: Outline, target: str) -> float:
    """The most that a question or a sum can come to."""
    parts = {target_of(name): [item] for name, item in outline.items.items()}
    parts |= {
        "score": [item for name, item in outline.questions.items() if outline.counts(name)],
        "written": [item for name, item in outline.written.items() if outline.counts(name)],
        "optional_points": [item for item in outline.items.values() if item.optional],
    }
    parts["total"] = parts["score"] + parts["written"]
    if target not in parts:
        raise FairlabError(f"There is no question or sum `{target}`. {suggestion(target, parts)}")
    return round(sum(item.points for item in parts[target]), 2)


def is_outdated(override: Override, outline: Outline, target: str) -> bool:
    """Whether it was set out of other points. Only staff can say what it should be now."""
    if not override.points or target not in (*SUMS, *map(target_of, outline.items)):
        return False
    maximum = highest(outline, target)
    # Nothing is added to a total, so it mixes no points.
    is_reweighted = target != "total" and override.out_of not in (None, maximum)
    return is_reweighted or override.points > maximum


def set_override(record: Record, student: int, target: str, points: float, reason: str) -> None:
    """`target` is a question or one of `SUMS`. An override of `total` has no late penalty."""
    maximum = highest(record.outline, target)
    check_points(points, 0, maximum, f"The points for {target}")
    reason = checked_text(reason, "An override's reason", required=True)
    with record.transaction():
        record.run(
            "REPLACE INTO overrides SELECT students.id, ?, ?, ?, coalesce(digest, ''), ?, ? "
            "FROM students LEFT JOIN submissions ON submission = submissions.id "
            "WHERE students.id = ?",
            *(target, points, reason, record.who, maximum, student),
        )
        record.log(f"Overrode with {points:g}: {reason}", student, question=target)


def remove_override(record: Record, student: int, target: str) -> None:
    place = "FROM overrides WHERE student = ? AND target = ?"
    with record.transaction():
        if not record.rows(f"SELECT 1 {place}", student, target):
            raise FairlabError(f"This student has no override of {target}.")
        record.run(f"DELETE {place}", student, target)
        record.log("Removed the override.", student, question=target)


def drop_placeholders(record: Record) -> list[str]:
    """A zero that was typed for someone with no upload says nothing of one that came later."""
    lines = []
    for student, overrides in all_overrides(record).items():
        zeros = [
            target
            for target, each in overrides.items()
            if (each.points, each.reason, each.upload) == (0, TYPED_REASON, "")
        ]
        if zeros and (found := get_student(record, student)).submission:
            for target in zeros:
                remove_override(record, student, target)
            lines.append(f"{found.label}: {', '.join(zeros)}")
    return lines
