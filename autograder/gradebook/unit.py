"""Give the record its unit, at the first run and after staff have changed the unit.

--never-lower may come in the run that brings a change or in the next. It lifts no late penalty.
"""

from dataclasses import dataclass, field
from typing import Any

from autograder.errors import FairlabError
from autograder.gradebook.database import Record
from autograder.gradebook.outline import Outline, share_of


@dataclass(frozen=True)
class UnitChange:
    """What a new outline changed."""

    points: dict[str, tuple[float, float]] = field(default_factory=dict)  # before and after
    rubrics_kept: list[str] = field(default_factory=list)  # in use, though the unit's has changed


def set_outline(record: Record, outline: Outline) -> UnitChange:
    """Store the unit as it is now. Scores and marks are shares, so they follow new points."""
    with record.transaction():
        old = record.outline if record.has_unit else None
        if old:
            check_unit(record, outline)
        worth = (
            {n: (old.worth(n), outline.worth(n)) for n in old.items | outline.items} if old else {}
        )
        points = {name: pair for name, pair in worth.items() if pair[0] != pair[1]}
        rubrics_kept = [
            name
            for name in outline.written
            if not _take_rubric(record, name, outline.rubrics[name])
        ]
        if points:
            # As with a score, what --never-lower kept lasts until the next change.
            query = "UPDATE weightings SET replaced_by = ?, kept = 0 WHERE kept OR replaced_by = ''"
            record.run(query, outline.fingerprint or "none")
            listed = ", ".join(f"{name} {was:g} -> {now:g}" for name, (was, now) in points.items())
            record.log(f"Changed the points: {listed}.")
        if outline != old:
            _store(record, outline, is_new_weighting=old is None or bool(points))
    return UnitChange(points, rubrics_kept)


def check_unit(record: Record, outline: Outline) -> None:
    if (unit := record.outline.unit) != outline.unit:
        raise FairlabError(
            f"{record.folder} holds the class of {unit}. Give {outline.unit} its own --out."
        )


def check_seed(record: Record, seed_digest: str) -> None:
    """Refuse another course, which its seed tells. A seed that is not known passes."""
    known = record.rows("SELECT seed_digest FROM unit")[0][0]
    if known and seed_digest and known != seed_digest:
        raise FairlabError(
            f"{record.folder} was graded under a course with another seed. Nothing was changed.\n"
            "Run this in that course's folder, or give --course. To regrade the class with this "
            "course's tests, points and late policy, give grade-class --change-course."
        )


def set_seed(record: Record, seed_digest: str) -> None:
    """Remember the course's seed. A zip that does not state its own leaves the known one."""
    old = record.rows("SELECT seed_digest FROM unit")[0][0]
    if seed_digest and seed_digest != old:
        record.update("unit", 1, seed_digest=seed_digest)
        if old:
            record.log("Changed to a course with another seed.")


def set_course_calendar(record: Record, timezone: str, slip_days: int) -> None:
    """Store the course's time zone, and the slip days that each student has for the term."""
    with record.transaction():
        record.update("unit", 1, timezone=timezone, slip_days=slip_days)


def _store(record: Record, outline: Outline, is_new_weighting: bool) -> None:
    if is_new_weighting:
        record.put("weightings", extra_credit=outline.extra_credit)
    weighting = record.rows("SELECT max(id) FROM weightings")[0][0]
    record.update("weightings", weighting, extra_credit=outline.extra_credit)
    record.run("DELETE FROM questions WHERE weighting = ?", weighting)
    for row in outline.to_rows():
        record.put("questions", weighting=weighting, **row)
    about = {"title": outline.title, "course": outline.course, "fingerprint": outline.fingerprint}
    record.update("unit", 1, name=outline.unit, **about)
    record.forget_outline()


def _take_rubric(record: Record, question: str, lines: list[dict[str, Any]]) -> bool:
    """Start marking with the unit's rubric. Return False if another is in use, and stays."""
    query = "SELECT weighting FROM questions WHERE name = ? AND is_written ORDER BY 1 DESC"
    seen = record.rows(query, question)
    before = _shares(record.outline_at(seen[0][0]).rubrics[question]) if seen else None
    if before == _shares(lines):
        return True
    query = "SELECT round(share, 4), text FROM rubric_items WHERE question = ? ORDER BY id"
    in_use = [tuple(row) for row in record.rows(query, question)]
    query = "SELECT 1 FROM marks JOIN answers ON answer = id WHERE question = ? AND items != '[]'"
    if in_use and (in_use != before or record.rows(query, question)):
        return False
    record.run("DELETE FROM rubric_items WHERE question = ?", question)
    whole = sum(line["points"] for line in lines)
    for line in lines:
        share = share_of(line["points"], whole)
        record.put("rubric_items", question=question, share=share, text=line["text"])
    return True


def _shares(lines: list[dict[str, Any]]) -> list[tuple[float, str]]:
    whole = sum(line["points"] for line in lines)
    return [(round(share_of(line["points"], whole), 4), line["text"]) for line in lines]
