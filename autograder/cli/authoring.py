"""The commands that make a course and its units."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.options import (
    CourseFolder,
)
from autograder.course import open_course


def init(folder: Annotated[Path, typer.Argument(help="Where the course will live.")]) -> None:
    """Make a course of your own, with a fresh secret seed."""
    from autograder.scaffold import init_course

    print(f"Wrote {init_course(folder)}. Keep it from students: it holds the term's seed.")
    print("Set the course's name and policy there, then run `fairlab build` in that folder.")


def new(
    unit: Annotated[str, typer.Argument(help="The new unit's name, such as lab9.")],
    copy: Annotated[
        bool, typer.Option("--copy", help="Copy the bundled unit of that name, to change it.")
    ] = False,
    course: CourseFolder = None,
) -> None:
    """Add a small working unit to the course."""
    from autograder.scaffold import new_unit

    for folder in new_unit(open_course(course), unit, copy):
        print(f"Wrote {folder}")
    print(f"Next: fairlab audit {unit}, then fairlab build {unit}")
