"""Giving the record its unit, at the first run and after staff have changed the unit."""

from typing import Any

from autograder.errors import FairlabError
from autograder.gradebook.database import Record
from autograder.gradebook.outline import Outline
from autograder.gradebook.reweighting import Earlier, earlier_points, set_earlier_points
from autograder.gradebook.rubric import rubric
from autograder.gradebook.students import set_typed
from autograder.gradebook.totals import standings


def set_outline(record: Record, outline: Outline) -> list[str]:
    """Returns what staff should be told."""
    with record.transaction():
        old = record.outline if record.setting("outline") else None
        notes = []
        if old:
            check_unit(record, outline)
            notes += _reweigh(record, outline) + _keep_points_of_removed_questions(record, outline)
        # By question, so that one that was left out for a while is scaled when it returns.
        # Marks are not scaled to 0 points, which could not be undone, so that is passed over.
        last_seen = record.setting("written_as_last_seen", {})
        for name, seen in _written(old).items() if old else ():
            if seen[0] or name not in last_seen:
                last_seen[name] = seen
        for name, (points, unit_rubric) in _written(outline).items():
            lines = _lines(points, unit_rubric)
            current = [(item.points, item.text) for item in rubric(record, name)]
            seeded = None
            if name in last_seen:
                before, old_rubric = last_seen[name]
                seeded = _lines(before, old_rubric)
                notes += _scale_marks(record, name, before, points)
                if (before and old_rubric == unit_rubric) or lines == seeded:
                    continue
            ticked = record.rows("SELECT 1 FROM marks WHERE question = ? AND items != '[]'", name)
            if current and (ticked or current != seeded):
                notes.append(f"The unit's rubric of {name} has changed. The one in use was kept.")
                continue
            record.run("DELETE FROM rubric_items WHERE question = ?", name)
            for worth, text in lines:
                record.put("rubric_items", question=name, points=worth, text=text)
        record.set("written_as_last_seen", last_seen)
        record.set("outline", outline.to_json())
        record.outline = outline
    return notes


def check_unit(record: Record, outline: Outline) -> None:
    if (unit := record.outline.unit) != outline.unit:
        raise FairlabError(
            f"{record.folder} holds the class of {unit}. Give {outline.unit} its own --out."
        )


def _reweigh(record: Record, new: Outline) -> list[str]:
    """Names the questions whose worth changes, and stores what each student had for them."""
    old = record.outline
    changed = [name for name in old.items | new.items if old.worth(name) != new.worth(name)]
    if not changed and old.fingerprint == new.fingerprint:
        return []
    by_student = earlier_points(record)
    for standing in standings(record):
        is_current = standing.earlier.upload == standing.upload
        earlier = standing.earlier if is_current else Earlier()
        latest = {}
        if changed:
            latest = {name: standing.counted(name) for name in [*changed, *earlier.held]}
            latest |= earlier.held if standing.kept else {}
        if standing.has_earlier_tests:  # the change before this one has not reached them yet
            latest |= earlier.latest
        if standing.upload and (latest or earlier.latest):
            written = sorted({*earlier.written, *old.written, *new.written})
            by_student[standing.student.id] = Earlier(
                standing.upload, new.fingerprint, latest, earlier.held, written
            )
    set_earlier_points(record, by_student)
    for name in changed:  # a score that was held is out of the old points
        record.run("UPDATE scores SET held = 0, before = NULL WHERE question = ?", name)
    if not changed:
        return []
    lines = [f"{name} {old.worth(name):g} -> {new.worth(name):g}" for name in changed]
    maximum = f"The maximum is {new.maximum:g}"
    maximum += f", and was {old.maximum:g}." if old.maximum != new.maximum else "."
    note = f"The points that count have changed: {', '.join(lines)}. {maximum}"
    record.log(note)
    return [note]


def _written(outline: Outline) -> dict[str, tuple[float, list[dict[str, Any]]]]:
    return {name: (item.points, outline.rubrics[name]) for name, item in outline.written.items()}


def _lines(points: float, lines: list[dict[str, Any]]) -> list[tuple[float, str]]:
    """Scaled, where the course gives the question other points than its rubric adds up to."""
    scale = points / (sum(line["points"] for line in lines) or 1)
    return [(round(line["points"] * scale, 4), line["text"]) for line in lines]


def _scale_marks(record: Record, question: str, before: float, after: float) -> list[str]:
    """Full marks stay full marks when a written question gets other points."""
    if before == after or not after:
        return []
    change = f"{question} went from {before:g} to {after:g} points."
    is_marked = bool(record.rows("SELECT 1 FROM marks WHERE question = ? AND marked", question))
    if not before:
        return [f"{change} Its marks were not scaled."] * is_marked
    for update in (
        "UPDATE rubric_items SET points = round(points * ?, 4) WHERE question = ?",
        "UPDATE marks SET adjustment = round(adjustment * ?, 4) WHERE question = ?",
    ):
        record.run(update, after / before, question)
    record.run("UPDATE answers SET version = version + 1 WHERE question = ?", question)
    note = f"{change} Its rubric and marks were scaled to match."
    record.log(note, question=question)
    return [note] * is_marked


def _keep_points_of_removed_questions(record: Record, outline: Outline) -> list[str]:
    """What staff gave for such a question stays in the gradebook, as a column of their own."""
    removed = [name for name in record.outline.items if name not in outline.items]
    kept = []
    for standing in standings(record) if removed else ():
        for name in removed:
            points = standing.points[name]
            if points is not None and (name in standing.answers or name in standing.overrides):
                set_typed(record, standing.student.id, name, f"{points:g}")
                kept.append(name)
    kept = list(dict.fromkeys(kept))
    own = [name for name in record.setting("own_columns", []) if name not in outline.items]
    record.set("own_columns", list(dict.fromkeys(own + kept)))
    return [f"{name} has left the unit. Its column stays, and counts for nothing." for name in kept]
