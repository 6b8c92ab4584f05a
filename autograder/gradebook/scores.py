"""The points of code questions: the autograder's, and partial credit from staff."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from autograder.errors import FairlabError
from autograder.gradebook.checks import check_points, checked_text
from autograder.gradebook.database import Record

_SCORES = """
SELECT submission, question, earned, CASE WHEN held THEN before END,
    coalesce(round(points * scores.out_of / credits.out_of, 2), points), comment, scores.out_of
FROM scores LEFT JOIN credits USING (submission, question, code)
"""


@dataclass(frozen=True)
class Score:
    earned: float  # from the tests as they are now
    held: float | None = None  # from before a regrade that was told never to lower a score
    credit: float | None = None  # scaled, if it was given out of other points
    comment: str = ""  # the student reads it
    out_of: float | None = None  # the question's points when it was graded

    @property
    def points(self) -> float:
        """Credit never lowers a score: that takes an override."""
        return max(self.earned, self.held or 0, self.credit or 0)


def code_scores(record: Record, submission: int | None = None) -> dict[int, dict[str, Score]]:
    """By submission and question: for the whole class, or for one submission."""
    query = (f"{_SCORES} WHERE submission = ?", submission) if submission else (_SCORES,)
    scores: dict[int, dict[str, Score]] = defaultdict(dict)
    for number, question, earned, held, credit, comment, out_of in record.rows(*query):
        scores[number][question] = Score(earned, held, credit, comment or "", out_of)
    return scores


def give_credit(
    record: Record, question: str, submissions: Iterable[int], points: float | None, comment: str
) -> None:
    """At least `points` and a comment, until the code changes. With neither, it is taken back."""
    if question not in record.outline.questions:
        raise FairlabError(f"{record.outline.unit} has no code question `{question}`.")
    maximum = record.outline.questions[question].points
    check_points(points or 0, 0, maximum, "Partial credit")
    comment = checked_text(comment, "A comment")
    what = "No partial credit" if points is None else f"Partial credit, up to {points:g}"
    with record.transaction():
        for submission in submissions:
            record.run(
                "REPLACE INTO credits SELECT submission, question, code, ?, ?, ?, ? FROM scores "
                "WHERE submission = ? AND question = ?",
                *(points, comment, record.who, maximum, submission, question),
            )
            record.log(what + (f": {comment}" if comment else "."), None, submission, question)
