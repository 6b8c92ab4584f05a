"""A unit as one course teaches it: its questions, with the course's points and choices."""

from dataclasses import dataclass
from pathlib import Path

from autograder.course import Course
from autograder.settings import TomlTable
from autograder.units.question import Question
from autograder.units.source import UnitSource
from autograder.units.values import ValueQuestion
from autograder.units.written import Written
from shared.feedback.suite import Item


class UnitFile(TomlTable):
    """The contents of unit.toml. Libraries go by the names that they are imported under."""

    libraries: tuple[str, ...] = ()  # answers may use them, so the grader and students get them
    optional_libraries: tuple[str, ...] = ()  # only optional cells use them, so nobody gets them


@dataclass(frozen=True)
class Unit:
    """One homework or lab: its source, its questions, and those of them that a course keeps."""

    name: str
    course: Course
    source: UnitSource
    declared: UnitFile
    questions: dict[str, Question]  # all the functions, in the notebook's order
    values: dict[str, ValueQuestion]
    written: dict[str, Written]
    checks_source: str
    items: dict[str, Item]  # the code and written questions that the course keeps

    @property
    def folder(self) -> Path:
        """Return the folder solutions/UNIT, in the course or in fairlab."""
        return self.source.path.parent

    @property
    def title(self) -> str:
        """Return the notebook's first heading."""
        return str(self.source.cells[0].source.split("\n")[0].lstrip("# "))

    @property
    def code_items(self) -> list[Item]:
        """Return the code questions that the course grades: functions and values."""
        return [item for item in self.items.values() if item.name not in self.written]

    @property
    def kept_values(self) -> dict[str, ValueQuestion]:
        """Return the value questions that the course grades."""
        return {name: self.values[name] for name in self.items if name in self.values}

    @property
    def written_items(self) -> list[Item]:
        """Return the written questions that the course keeps."""
        return [item for item in self.items.values() if item.name in self.written]

    @property
    def extra_credit(self) -> bool:
        """Return True if optional questions earn points."""
        return self.course.settings.unit(self.name).extra_credit

    @property
    def present(self) -> list[str]:
        """Return the names of the answers that the notebook asks for, graded or not."""
        asked = {*self.items, *self.ungraded}
        return [name for name in self.questions if name in asked]

    @property
    def ungraded(self) -> list[str]:
        """Return the names of the answers that the course leaves out, but that a kept one calls."""
        wanted = {item.name for item in self.code_items}
        for name in [*self.source.references, *reversed(self.questions)]:
            if name in wanted:
                wanted.update(self.source.calls(name))
        return [name for name in self.questions if name in wanted and name not in self.items]


def required_points(items: list[Item]) -> float:
    """Return the total of the questions that are not optional."""
    return round(sum(item.points for item in items if not item.optional), 2)
