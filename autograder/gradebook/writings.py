"""What students wrote outside their answers: other text, and their guesses at experiments."""

import json
from collections.abc import Collection

from autograder.gradebook.database import Record, among
from shared.notebook.answers import Guess, OtherText


def other_text_of(record: Record, attempt: int) -> list[OtherText]:
    """Return the prose of an attempt that stands in no answer, in the notebook's order."""
    rows = record.rows("SELECT other_text FROM writings WHERE attempt = ?", attempt)
    return [OtherText.from_json(each) for (texts,) in rows for each in json.loads(texts)]


def attempts_with_other_text(record: Record) -> set[int]:
    return {row[0] for row in record.rows("SELECT attempt FROM writings WHERE other_text != '[]'")}


def guesses_in(record: Record, attempts: Collection[int]) -> dict[int, list[Guess]]:
    """Return the guesses by attempt."""
    rows = record.rows(f"SELECT attempt, guesses FROM writings WHERE {among('attempt', attempts)}")
    return {attempt: [Guess(**each) for each in json.loads(guesses)] for attempt, guesses in rows}
