"""What the record keeps of its unit, so that a class folder is enough by itself."""

import json
import sqlite3
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from autograder.runner.grading import Grading
from shared.feedback.suite import Item

_ITEM_COLUMNS = ("name", "number", "title", "points", "optional", "prompt")


@dataclass(frozen=True)
class Outline:
    """A unit's questions, points, rubrics and solutions."""

    unit: str
    title: str
    course: str
    questions: dict[str, Item]  # the code questions
    written: dict[str, Item]
    rubrics: dict[str, list[dict[str, Any]]]  # as the unit has them; staff mark with their copy
    model_answers: dict[str, str] = field(default_factory=dict)
    references: dict[str, str] = field(default_factory=dict)  # each code question's source
    mistakes: dict[str, dict[str, str]] = field(default_factory=dict)  # feedback, by their names
    extra_credit: bool = False
    fingerprint: str = ""  # of the tests
    showing_truth: frozenset[str] = frozenset()  # written questions on the student's data set

    @cached_property
    def items(self) -> dict[str, Item]:
        return self.questions | self.written

    @cached_property
    def code_maximum(self) -> float:
        return _required_points(self.questions)

    @cached_property
    def written_maximum(self) -> float:
        return _required_points(self.written)

    @cached_property
    def maximum(self) -> float:
        return _required_points(self.items)

    def counts(self, question: str) -> bool:
        """Return True if the question's points are part of the total."""
        return self.extra_credit or not self.items[question].optional

    def worth(self, question: str) -> float:
        """Return the most that a question adds to the total. It need not be in the unit."""
        return (
            self.items[question].points if question in self.items and self.counts(question) else 0
        )

    @classmethod
    def of(cls, grading: Grading) -> "Outline":
        return cls(
            unit=grading.unit,
            title=grading.title,
            course=grading.course,
            questions=grading.questions,
            written=grading.written,
            rubrics={name: grading.rubrics[name]["rubric"] for name in grading.written},
            model_answers={name: grading.rubrics[name]["answer"] for name in grading.written},
            references=grading.references,
            mistakes={
                name: {known.name: known.feedback for known in grading.cases(name).mistakes}
                if name not in grading.values
                else {}
                for name in grading.questions
            },
            extra_credit=grading.extra_credit,
            fingerprint=grading.fingerprint,
            showing_truth=frozenset(n for n, r in grading.rubrics.items() if r.get("shows_truth")),
        )

    def to_rows(self) -> list[dict[str, Any]]:
        """Return the unit's rows of the table `questions`."""
        solutions = self.references | self.model_answers
        return [
            {
                **{column: getattr(item, column) for column in _ITEM_COLUMNS},
                "is_written": name in self.written,
                "solution": solutions.get(name, ""),
                "shows_truth": name in self.showing_truth,
                "rubric": json.dumps(self.rubrics.get(name, [])),
                "mistakes": json.dumps(self.mistakes.get(name, {})),
            }
            for name, item in self.items.items()
        ]

    @classmethod
    def from_rows(cls, unit: sqlite3.Row, questions: list[sqlite3.Row]) -> "Outline":
        code = {row["name"]: row for row in questions if not row["is_written"]}
        written = {row["name"]: row for row in questions if row["is_written"]}
        return cls(
            unit=unit["name"],
            title=unit["title"],
            course=unit["course"],
            questions={name: _item(row) for name, row in code.items()},
            written={name: _item(row) for name, row in written.items()},
            rubrics={name: json.loads(row["rubric"]) for name, row in written.items()},
            model_answers={name: row["solution"] for name, row in written.items()},
            references={name: row["solution"] for name, row in code.items() if row["solution"]},
            mistakes={name: json.loads(row["mistakes"]) for name, row in code.items()},
            extra_credit=bool(unit["extra_credit"]),
            fingerprint=unit["fingerprint"],
            showing_truth=frozenset(name for name, row in written.items() if row["shows_truth"]),
        )


def share_of(points: float, maximum: float) -> float:
    """Return `points` as a fraction of `maximum`, or 0 where the maximum is 0."""
    return points / maximum if maximum else 0.0


def _item(row: sqlite3.Row) -> Item:
    columns: dict[str, Any] = {column: row[column] for column in _ITEM_COLUMNS}
    return replace(Item(**columns), optional=bool(row["optional"]))


def _required_points(items: dict[str, Item]) -> float:
    return round(sum(item.points for item in items.values() if not item.optional), 2)
