"""Count and average the students' grades. Each figure is of students, as in gradebook.csv."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from autograder.gradebook.marks import Answer
from autograder.gradebook.outline import Outline
from autograder.gradebook.students import Student
from autograder.gradebook.totals import StudentGrade
from shared.feedback.suite import Item

BINS = 10


@dataclass(frozen=True)
class Spread:
    """Some students' points, out of `maximum`."""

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
        """Return where each tenth of the maximum starts, and how many scores it has."""
        width = (self.maximum or 1) / BINS
        counts = Counter(min(int(score / width + 1e-9), BINS - 1) for score in self.scores)
        return [(round(number * width, 1), counts[number]) for number in range(BINS)]


@dataclass(frozen=True)
class MarkingProgress:
    """How far the marking of one written question has come."""

    item: Item
    grades: Sequence[StudentGrade]  # of the students whose attempt has this question

    @cached_property
    def answers(self) -> list[Answer]:
        return [grade.answers[self.item.name] for grade in self.grades]

    @cached_property
    def points(self) -> Spread:
        return points_for(self.item, self.grades)

    @property
    def marked(self) -> int:
        """Return how many students have points, from a mark or an override."""
        return len(self.points.scores)

    @property
    def unmarked(self) -> int:
        return len(self.grades) - self.marked

    @property
    def flagged(self) -> int:
        return sum(answer.mark.flagged for answer in self.answers)

    @cached_property
    def by_rubric(self) -> int:
        """Return how many marks came of the rubric, and were not only typed in gradebook.csv."""
        marks = (answer.mark for answer in self.answers if answer.mark.marked)
        return sum(bool(mark.items) or not mark.typed for mark in marks)

    @cached_property
    def ticks(self) -> Counter[int]:
        """Return how many marks have each rubric item, by its id."""
        return Counter(item for a in self.answers if a.mark.marked for item in a.mark.items)

    @property
    def by_marker(self) -> dict[str, Spread]:
        """Return the marks that each marker gave, the busiest first."""
        given = defaultdict(list)
        for answer in self.answers:
            if answer.points is not None:
                given[answer.who].append(answer.points)
        ranked = sorted(given.items(), key=lambda pair: -len(pair[1]))
        return {name: Spread(points, self.item.points) for name, points in ranked}


def points_for(item: Item, grades: Sequence[StudentGrade]) -> Spread:
    """Return the points of those students who have any for a question."""
    points = (grade.points[item.name] for grade in grades)
    return Spread([each for each in points if each is not None], item.points)


def marking_progress(outline: Outline, grades: Sequence[StudentGrade]) -> list[MarkingProgress]:
    return [
        MarkingProgress(item, [grade for grade in grades if name in grade.answers])
        for name, item in outline.written.items()
    ]


def spreads_of(outline: Outline, grades: Sequence[StudentGrade]) -> dict[str, Spread]:
    """Return the points for code and the final totals, of those whose work was graded."""
    graded = [grade for grade in grades if grade.status == "graded"]
    code = [grade.code for grade in graded if grade.code is not None]
    totals = [grade.total for grade in graded if grade.total is not None and not grade.unmarked]
    return {"code": Spread(code, outline.code_maximum), "total": Spread(totals, outline.maximum)}


def authors_of(grades: Sequence[StudentGrade]) -> dict[int, tuple[Student, ...]]:
    """Return the students of each attempt that counts, by its id."""
    authors: dict[int, tuple[Student, ...]] = defaultdict(tuple)
    for grade in grades:
        if grade.attempt:
            authors[grade.attempt.id] += (grade.student,)
    return authors
