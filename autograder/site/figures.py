"""How the class did, and how far the marking has come."""

import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from autograder.gradebook.marks import Answer
from autograder.gradebook.totals import Standing
from shared.feedback.suite import Item

BINS = 10


@dataclass(frozen=True)
class Spread:
    scores: Sequence[float]
    maximum: float

    @property
    def mean(self) -> float | None:
        return round(statistics.fmean(self.scores), 1) if self.scores else None

    @property
    def median(self) -> float | None:
        return round(statistics.median(self.scores), 1) if self.scores else None

    @property
    def bins(self) -> list[tuple[float, int]]:
        """Each tenth of the maximum: where it starts, and how many scores it has."""
        width = (self.maximum or 1) / BINS
        counts = Counter(min(int(score / width + 1e-9), BINS - 1) for score in self.scores)
        return [(round(number * width, 1), counts[number]) for number in range(BINS)]


@dataclass(frozen=True)
class Marking:
    """Of one written question."""

    item: Item
    answers: Sequence[Answer]

    @property
    def points(self) -> Spread:
        return Spread([a.points for a in self.answers if a.points is not None], self.item.points)

    @property
    def marked(self) -> int:
        return sum(answer.mark.marked for answer in self.answers)

    @property
    def by_rubric(self) -> int:
        """A mark that was only typed in the gradebook says nothing of the items."""
        marks = (answer.mark for answer in self.answers if answer.mark.marked)
        return sum(bool(mark.items) or not mark.typed for mark in marks)

    @property
    def unmarked(self) -> int:
        return len(self.answers) - self.marked

    @property
    def flagged(self) -> int:
        return sum(answer.mark.flagged for answer in self.answers)

    @property
    def ticks(self) -> Counter[int]:
        """How many marks have each rubric item, by its id."""
        return Counter(item for a in self.answers if a.mark.marked for item in a.mark.items)

    @property
    def by_marker(self) -> dict[str, Spread]:
        marked = [(a.who, a.points) for a in self.answers if a.points is not None]
        return {
            name: Spread([points for who, points in marked if who == name], self.item.points)
            for name, _ in Counter(who for who, _ in marked).most_common()
        }


def marking_of(items: dict[str, Item], standings: Sequence[Standing]) -> list[Marking]:
    """A group's answer counts once."""
    uploads = {each.student.submission: each.answers for each in standings}.values()
    return [
        Marking(item, [answers[name] for answers in uploads if name in answers])
        for name, item in items.items()
    ]


def spreads_of(standings: Sequence[Standing]) -> dict[str, Spread]:
    """Of those whose upload was graded. A total counts once nothing of it is unmarked."""
    graded = [each for each in standings if each.status == "graded"]
    code = [each.code or 0 for each in graded]
    totals = [each.total or 0 for each in graded if not each.unmarked]
    outline = graded[0].outline if graded else None
    return {
        "code": Spread(code, outline.code_maximum if outline else 0),
        "total": Spread(totals, outline.maximum if outline else 0),
    }
