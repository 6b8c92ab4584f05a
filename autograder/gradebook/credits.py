"""Partial credit for code. It belongs to the code, and counts in each attempt that has it."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from autograder.errors import FairlabError
from autograder.gradebook.checks import check_points, checked_text
from autograder.gradebook.database import Record, among
from autograder.gradebook.outline import share_of

# Each score, with the credits for the same code in any attempt of the same students.
_CREDITS = """
SELECT DISTINCT credits.rowid AS id, scores.attempt, scores.question, source, credits.share,
    comment, who
FROM credits
CROSS JOIN attempt_students AS given ON given.attempt = credits.attempt
CROSS JOIN attempt_students AS own ON own.student = given.student
CROSS JOIN scores ON scores.attempt = own.attempt AND scores.question = credits.question
WHERE scores.code = credits.code
"""


@dataclass(frozen=True)
class Credit:
    """A least share of a question's points, a comment, or both."""

    source: str  # where on the class site it was given
    share: float | None
    comment: str  # the student reads it
    who: str

    def points_of(self, maximum: float) -> float:
        """Return the least points that this gives on a question that is worth `maximum`."""
        return round((self.share or 0) * maximum, 2)


def credits_of(
    record: Record, attempts: Collection[int] | None = None
) -> dict[tuple[int, str], tuple[Credit, ...]]:
    """Return the credits by attempt and question, in the order in which they were given."""
    found: dict[tuple[int, str], tuple[Credit, ...]] = {}
    query = f"{_CREDITS} AND {among('own.attempt', attempts)} ORDER BY id"
    for _, attempt, question, *credit in record.rows(query):
        found[attempt, question] = (*found.get((attempt, question), ()), Credit(*credit))
    return found


def give_credit(
    record: Record,
    question: str,
    attempts: Iterable[int],
    points: float | None,
    comment: str,
    source: str = "",
) -> None:
    """Give at least `points`, and a comment, in place of any credit from the same `source`.

    With neither points nor a comment, that credit is taken back.
    """
    if question not in record.outline.questions:
        raise FairlabError(f"{record.outline.unit} has no code question `{question}`.")
    maximum = record.outline.questions[question].points
    check_points(points or 0, 0, maximum, "Partial credit")
    comment = checked_text(comment, "A comment")
    share = None if points is None else share_of(points, maximum)
    what = "No partial credit" if points is None else f"Partial credit, up to {points:g}"
    with record.transaction():
        for attempt in attempts:
            record.run(
                f"DELETE FROM credits WHERE rowid IN (SELECT id FROM ({_CREDITS} "
                "AND own.attempt = ? AND scores.question = ? AND source = ?))",
                *(attempt, question, source),
            )
            if comment or points is not None:
                record.run(
                    "REPLACE INTO credits SELECT attempt, question, code, ?, ?, ?, ? FROM scores "
                    "WHERE attempt = ? AND question = ?",
                    *(source, share, comment, record.who, attempt, question),
                )
            record.log(what + (f": {comment}" if comment else "."), None, attempt, question)
