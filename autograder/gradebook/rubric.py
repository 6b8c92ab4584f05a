"""The rubric that staff mark with. It starts as the unit's, and they may change it."""

import sqlite3
from dataclasses import dataclass

from autograder.errors import FairlabError
from autograder.gradebook.checks import check_points, checked_text
from autograder.gradebook.database import Record
from autograder.gradebook.outline import share_of
from shared.feedback.suite import Item


@dataclass(frozen=True)
class RubricItem:
    id: int
    question: str
    points: float  # below zero for a deduction
    text: str


def rubric(record: Record, question: str) -> list[RubricItem]:
    """Return a question's items, in the order in which they were added."""
    rows = record.rows("SELECT * FROM rubric_items WHERE question = ? ORDER BY id", question)
    return [_read(record, row) for row in rows]


def mismatched_sum(record: Record, question: str) -> float | None:
    """Return what the items that earn points come to, if that is not the question's points.

    A rubric of deductions alone has no such sum.
    """
    earning = [item.points for item in rubric(record, question) if item.points > 0]
    is_whole = abs(sum(earning) - written_question(record, question).points) < 0.005
    return None if is_whole or not earning else round(sum(earning), 2)


def written_question(record: Record, question: str) -> Item:
    if question not in record.outline.written:
        raise FairlabError(f"{record.outline.unit} has no written question `{question}`.")
    return record.outline.written[question]


def add_item(record: Record, question: str, points: float, text: str) -> RubricItem:
    """Add an item, unless the rubric has one with these points and this text."""
    text = _checked(record, question, points, text)
    with record.transaction():
        for item in rubric(record, question):
            if (item.points, item.text) == (round(points, 4), text):
                return item
        share = share_of(points, written_question(record, question).points)
        number = record.put("rubric_items", question=question, share=share, text=text)
        record.log(f"Added a rubric item ({points:+g}): {text}", question=question)
    return RubricItem(number, question, points, text)


def edit_item(record: Record, item: int, points: float, text: str) -> RubricItem:
    """Change a rubric item, and with it every mark that has the item."""
    with record.transaction():
        old = _item(record, item)
        text = _checked(record, old.question, points, text)
        share = share_of(points, written_question(record, old.question).points)
        record.update("rubric_items", item, share=share, text=text)
        change = f"from ({old.points:+g}) {old.text} to ({points:+g}) {text}"
        record.log(f"Changed a rubric item {change}", question=old.question)
    return RubricItem(item, old.question, points, text)


def remove_item(record: Record, item: int) -> None:
    """Remove an item from the rubric and from every mark. A mark that had no more is gone."""
    with record.transaction():
        old = _item(record, item)
        record.run("DELETE FROM rubric_items WHERE id = ?", item)
        record.run(
            "UPDATE marks SET marked = 0, typed = 0 "
            "WHERE adjustment = 0 AND ? IN (SELECT value FROM json_each(items)) AND NOT EXISTS "
            "(SELECT 1 FROM json_each(items) WHERE value IN (SELECT id FROM rubric_items))",
            item,
        )
        record.log(f"Removed a rubric item ({old.points:+g}): {old.text}", question=old.question)


def _item(record: Record, item: int) -> RubricItem:
    for row in record.rows("SELECT * FROM rubric_items WHERE id = ?", item):
        return _read(record, row)
    raise FairlabError("That rubric item has been removed.")


def _read(record: Record, row: sqlite3.Row) -> RubricItem:
    maximum = written_question(record, row["question"]).points
    return RubricItem(row["id"], row["question"], round(row["share"] * maximum, 4), row["text"])


def _checked(record: Record, question: str, points: float, text: str) -> str:
    maximum = written_question(record, question).points
    check_points(points, -maximum, maximum, "A rubric item's points")
    return checked_text(text, "A rubric item's text", required=True)
