"""Collect what staff need to know of a built unit, above all what they type into Gradescope."""

from pydantic import BaseModel

from autograder.build.libraries import grader_libraries, image_packages
from autograder.units.unit import Unit, required_points
from autograder.units.written import read_written
from shared.execution.pinned import differing


class WrittenQuestion(BaseModel):
    """A line of the outline of the written questions."""

    number: str
    name: str
    title: str
    points: float
    optional: bool
    rubric_points: float  # as its author wrote the rubric, before it was scaled to `points`


class UnitSummary(BaseModel):
    title: str
    code_points: float
    optional_code_points: float
    written_points: float
    written: list[WrittenQuestion]
    extra_credit: bool  # whether optional questions earn their points
    warnings: list[str]
    other_versions: dict[str, str]  # the pin of each package that is installed at another version


def summarize(unit: Unit, warnings: list[str]) -> UnitSummary:
    rubrics = read_written(unit.folder / "written.toml")
    packages = image_packages(grader_libraries(unit))
    return UnitSummary(
        title=unit.title,
        code_points=required_points(unit.code_items),
        optional_code_points=sum(item.points for item in unit.code_items if item.optional),
        written_points=required_points(unit.written_items),
        written=[
            WrittenQuestion(**vars(item), rubric_points=rubrics[item.name].rubric_points)
            for item in unit.written_items
        ],
        extra_credit=unit.extra_credit,
        warnings=warnings,
        other_versions={name: packages[name] for name in differing(packages)},
    )
