"""What the record keeps of its unit, so that the output folder is enough by itself."""

from dataclasses import asdict, dataclass, field
from typing import Any

from autograder.runner.grading import Grading
from shared.feedback.suite import Item


@dataclass(frozen=True)
class Outline:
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
    late: dict[str, Any] = field(default_factory=dict)  # the course's policy
    fingerprint: str = ""

    @property
    def items(self) -> dict[str, Item]:
        return self.questions | self.written

    @property
    def code_maximum(self) -> float:
        return _required_points(self.questions)

    @property
    def written_maximum(self) -> float:
        return _required_points(self.written)

    @property
    def maximum(self) -> float:
        return _required_points(self.items)

    def counts(self, question: str) -> bool:
        """Whether its points are part of the total."""
        return self.extra_credit or not self.items[question].optional

    def worth(self, question: str) -> float:
        """The most that it adds to the total. The question need not be in the unit."""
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
                for name in grading.questions
            },
            extra_credit=grading.extra_credit,
            late=grading.read("grading.json").get("late", {}),
            fingerprint=grading.fingerprint,
        )

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Outline":
        items: dict[str, Any] = {
            part: {name: Item(**item) for name, item in data[part].items()}
            for part in ("questions", "written")
        }
        return cls(**data | items)


def _required_points(items: dict[str, Item]) -> float:
    return round(sum(item.points for item in items.values() if not item.optional), 2)
