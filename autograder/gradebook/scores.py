"""The points of code questions: the tests' share, and partial credit from staff.

A code question earns the most of what the tests gave, partial credit, and a score that
--never-lower kept. Each is stored as a share, so it follows new points.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from autograder.gradebook.credits import Credit, credits_of
from autograder.gradebook.database import Record, among


@dataclass(frozen=True, slots=True)
class Score:
    """One code question of one attempt. Each share is a fraction of the question's points."""

    earned: float  # the share that the tests gave
    state: str = ""  # a `State` of the runner's
    kept: float = 0  # the share from before a regrade, if --never-lower kept it
    credits: tuple[Credit, ...] = ()

    @property
    def credit(self) -> float:
        return max((each.share or 0 for each in self.credits), default=0)

    @property
    def share(self) -> float:
        """Return the highest of the shares, since only an override lowers a score."""
        return max(self.earned, self.kept, self.credit if self.credits else 0)


def code_scores(
    record: Record, attempts: Collection[int] | None = None
) -> dict[int, dict[str, Score]]:
    """Return the scores by attempt and question: of all attempts, or of these."""
    credits = credits_of(record, attempts)
    scores: dict[int, dict[str, Score]] = defaultdict(dict)
    for attempt, question, share, state, kept in record.rows(
        "SELECT attempt, question, share, state, CASE WHEN kept THEN earlier_share ELSE 0 END "
        f"FROM scores WHERE {among('attempt', attempts)}"
    ):
        scores[attempt][question] = Score(share, state, kept, credits.get((attempt, question), ()))
    return scores
