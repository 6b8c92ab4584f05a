"""`fairlab build`: make every unit in memory, then write them all."""

import os
from collections.abc import Iterator
from pathlib import Path

from autograder.build.assignments import refresh_assignment
from autograder.build.cautions import cautions
from autograder.build.contradictions import check_for_contradictions
from autograder.build.leaks import check_for_leaks
from autograder.build.notebook import build_notebook, notebook_bytes
from autograder.build.output import write_files, zip_bytes
from autograder.build.unit_build import UnitBuild
from autograder.course import Course
from autograder.errors import MissingLibrary
from autograder.units.load import load_unit
from autograder.units.unit import Unit, required_points
from autograder.units.written import read_written
from autograder.vectors import describe_missing, load_vectors


def build(course: Course, names: list[str], out: Path, vectors: str | None) -> Iterator[str]:
    """Yields what the TA should read."""
    kits, skipped = [], []
    for name in dict.fromkeys(names or course.units):
        try:
            kits.append(UnitBuild(load_unit(course, name)))
        except MissingLibrary as missing:
            if names:
                raise
            skipped.append(f"\nNot built: {missing}")
    embedding = load_vectors(vectors) if vectors else None
    if embedding is not None:
        yield describe_missing(embedding)
    files = {}
    for kit in kits:
        name = kit.unit.name
        yield f"Building {name} ..."
        unchecked = check_for_contradictions(kit)
        student = kit.student(embedding)
        check_for_leaks(kit, student)
        yield from (f"Warning: {caution}" for caution in [*unchecked, *cautions(kit, student)])
        files[f"{name}/{name}-student.zip"] = zip_bytes(student)
        files[f"{name}/{name}-autograder.zip"] = zip_bytes(kit.autograder(embedding))
        solution = build_notebook(kit.unit, solved=True)
        files[f"{name}/{name}-solution.ipynb"] = notebook_bytes(solution)
    write_files(out, files)
    for kit in kits:
        if course.folder is not None:
            refresh_assignment(course.folder / "assignments" / kit.unit.name, kit.assignment())
        yield from _summary(kit.unit, out)
    yield from skipped
    if course.has_public_seed:
        yield "\nThese hidden cases come from the public example seed. For a term: fairlab init DIR"


def _summary(unit: Unit, out: Path) -> Iterator[str]:
    prefix = f"{out / unit.name}{os.sep}{unit.name}"
    yield f"\n{unit.title}"
    yield f"  For students     {prefix}-student.zip"
    yield f"  For Gradescope   {prefix}-autograder.zip"
    yield f"  For staff only   {prefix}-solution.ipynb"
    extra = sum(item.points for item in unit.code_items if item.optional and unit.extra_credit)
    beyond = f" (and up to {extra:g} of extra credit)" if extra else ""
    yield f"  Autograder points: {required_points(unit.code_items):g}{beyond}"
    yield f"  Outline of the written questions: {required_points(unit.written_items):g} points"
    for item in unit.written_items:
        points, note = (0.0, " (optional)") if item.optional else (item.points, "")
        if item.optional and unit.extra_credit:
            note = f" (optional, up to {item.points:g} of extra credit)"
        yield f"    {points:4g}  Written {item.number}. {item.title}{note}"
    for name, written in read_written(unit.folder / "written.toml").items():
        if name in unit.items and written.rubric_points != unit.items[name].points:
            yield (
                f"  The rubric of `{name}` adds up to {written.rubric_points:g}, and "
                f"{unit.course.file} makes the question worth {unit.items[name].points:g}. "
                "Each line of the rubric was scaled to match."
            )
