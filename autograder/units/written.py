"""Read written.toml, which has the model answer and the rubric of each written question."""

import math
import re
from pathlib import Path

from pydantic import Field

from autograder.errors import FairlabError
from autograder.settings import Points, TomlTable, read_toml, validated
from autograder.units.source import read_source


class RubricLine(TomlTable):
    """One thing that a written answer earns points for."""

    points: Points
    text: str


class Written(TomlTable):
    """The model answer and rubric of one written question."""

    answer: str
    rubric: list[RubricLine] = Field(min_length=1)
    optional: bool = False
    shows_truth: bool = False  # the marker sees what was planted in the student's data set
    points: Points | None = Field(default=None, exclude=True)  # only to check the rubric against

    @property
    def rubric_points(self) -> float:
        """Return the sum of the rubric's lines."""
        return round(sum(line.points for line in self.rubric), 2)

    def worth(self, points: float) -> "Written":
        """Return the same question, with its rubric scaled to add up to `points`."""
        if points == self.rubric_points:
            return self
        weights = [line.points if self.rubric_points else 1 for line in self.rubric]
        rubric, given, so_far = [], 0.0, 0.0
        for line, weight in zip(self.rubric, weights, strict=True):
            # Rounding the running total, not each line, keeps the sum exact.
            so_far += weight
            share = round(round(points * so_far / sum(weights), 2) - given, 2)
            given += share
            rubric.append(RubricLine(points=share, text=line.text))
        return self.model_copy(update={"rubric": rubric, "points": None})


def read_written(path: Path) -> dict[str, Written]:
    """Return the written questions by name, or none if the file does not exist."""
    questions = {}
    for key, table in (read_toml(path) if path.is_file() else {}).items():
        place = f"{path}, line {_line_of(key, path)}, [{key}]"
        written = validated(Written, table, place)
        if written.points is not None and not math.isclose(written.points, written.rubric_points):
            raise FairlabError(
                f"{place}: the rubric adds up to {written.rubric_points:g}, but the question is "
                f"worth {written.points:g}. Change `points`, or the points of a rubric line."
            )
        questions[key] = written
    return questions


def _line_of(key: str, path: Path) -> int:
    opens_table = re.compile(rf"""\s*\[*\s*["']?{re.escape(key)}\b""")
    lines = enumerate(read_source(path).split("\n"), 1)
    return next((number for number, line in lines if opens_table.match(line)), 1)
