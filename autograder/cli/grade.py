"""`fairlab grade`: grade one upload."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.options import (
    AutograderZip,
    CourseFolder,
    Locate,
    Out,
    Unit,
    require_fork,
)
from autograder.course import open_course


def grade(
    unit: Unit,
    upload: Annotated[Path, typer.Argument(help="A notebook, a script, a zip or a folder.")],
    out: Out,
    staff: Annotated[
        bool, typer.Option("--staff", help="Also print the hidden case that each answer fails.")
    ] = False,
    locate: Locate = True,
    autograder: AutograderZip = None,
    course: CourseFolder = None,
) -> None:
    """Grade one upload as Gradescope would, and write results.json."""
    require_fork()
    from autograder.classroom.single import grade_one

    whole = grade_one(open_course(course), unit, upload, out, autograder, staff, locate)
    raise typer.Exit(0 if whole else 1)
