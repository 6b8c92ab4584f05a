"""Whose totals a command has changed."""

from dataclasses import dataclass

from autograder.gradebook.database import Record
from autograder.gradebook.totals import Standing, standings
from autograder.lms.sheet import number_text


@dataclass(frozen=True)
class Movement:
    standing: Standing
    before: float | None
    is_new_upload: bool  # whether it replaced an earlier one

    def __str__(self) -> str:
        totals = (self.before, self.standing.total)
        return " -> ".join(number_text(total) or "none" for total in totals)


Totals = dict[str, tuple[float | None, str]]  # with the upload's digest, by student


def totals_now(record: Record) -> Totals:
    return {str(each.student.id): (each.total, each.upload) for each in standings(record)}


def log_movements(record: Record, before: Totals, cause: str) -> list[Movement]:
    """Within a transaction. Those who have another total or another upload now."""
    found = []
    for standing in standings(record):
        total, upload = before.get(str(standing.student.id), (standing.total, ""))
        movement = Movement(standing, total, upload not in ("", standing.upload))
        if total != standing.total:
            record.log(f"Total {movement}, {cause}.", standing.student.id)
        if total != standing.total or movement.is_new_upload:
            found.append(movement)
    return found


def begin_run(record: Record) -> None:
    """The totals are stored, so that the run after a killed one still lists who moved."""
    if record.setting("totals_before_run") is None:
        record.set("totals_before_run", totals_now(record))


def end_run(record: Record) -> list[Movement]:
    with record.transaction():
        before = record.setting("totals_before_run") or {}
        record.set("totals_before_run", None)
        return log_movements(record, before, "in a run of grade-class")
