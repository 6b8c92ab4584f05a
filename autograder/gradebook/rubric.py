"""The rubric that staff mark with. It starts as the unit's, and they may change it."""

from dataclasses import dataclass

from autograder.errors import FairlabError
from autograder.gradebook.checks import check_points, checked_text
from autograder.gradebook.database import Record
from shared.feedback.suite import Item


@dataclass(frozen=True)
class RubricItem:
    id: int
    question: str
    points: float  # below zero for a deduction
    text: str


def rubric(record: Record, question: str) -> list[RubricItem]:
    rows = record.rows("SELECT * FROM rubric_items WHERE question = ? ORDER BY id", question)
    return [RubricItem(*row) for row in rows]


def written_question(record: Record, question: str) -> Item:
    if question not in record.outline.written:
        raise FairlabError(f"{record.outline.unit} has no written question `{question}`.")
    return record.outline.written[question]


def add_item(record: Record, question: str, points: float, text: str) -> RubricItem:
    text = _checked(record, question, points, text)
    with record.transaction():
        number = record.put("rubric_items", question=question, points=points, text=text)
        record.log(f"Added a rubric item ({points:+g}): {text}", question=question)
    return RubricItem(number, question, points, text)


def edit_item(record: Record, item: int, points: float, text: str) -> RubricItem:
    """Every mark that has the item follows."""
    with record.transaction():
        old = _item(record, item)
        text = _checked(record, old.question, points, text)
        record.put("rubric_items", id=item, question=old.question, points=points, text=text)
        change = f"from ({old.points:+g}) {old.text} to ({points:+g}) {text}"
        record.log(f"Changed a rubric item {change}", question=old.question)
    return RubricItem(item, old.question, points, text)


def remove_item(record: Record, item: int) -> None:
    """Every mark that has the item loses it."""
    with record.transaction():
        old = _item(record, item)
        record.run("DELETE FROM rubric_items WHERE id = ?", item)
        record.log(f"Removed a rubric item ({old.points:+g}): {old.text}", question=old.question)


def _item(record: Record, item: int) -> RubricItem:
    for row in record.rows("SELECT * FROM rubric_items WHERE id = ?", item):
        return RubricItem(*row)
    raise FairlabError("That rubric item has been removed.")


def _checked(record: Record, question: str, points: float, text: str) -> str:
    maximum = written_question(record, question).points
    check_points(points, -maximum, maximum, "A rubric item's points")
    return checked_text(text, "A rubric item's text", required=True)
