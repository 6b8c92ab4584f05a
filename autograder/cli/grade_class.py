"""`fairlab grade-class`: grade a download into a class folder."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.options import (
    AutograderZip,
    CourseFolder,
    Due,
    Locate,
    Out,
    Unconfined,
    Unit,
    require_fork,
)
from autograder.course import open_course


def grade_class(
    unit: Unit,
    uploads: Annotated[
        Path, typer.Argument(help="An LMS's download, or a folder with one entry a student.")
    ],
    out: Out,
    roster: Annotated[
        list[Path] | None,
        typer.Option(help="A CSV of the class, such as the LMS's grade sheet. May be repeated."),
    ] = None,
    due: Due = None,
    never_lower: Annotated[
        bool,
        typer.Option("--never-lower", help="Let no total fall by new tests or points."),
    ] = False,
    change_course: Annotated[
        bool,
        typer.Option("--change-course", help="Regrade --out, though it had another seed."),
    ] = False,
    layout: Annotated[
        str | None,
        typer.Option(
            help="canvas, moodle, blackboard, brightspace, gradescope or folder. By default, it is "
            "told from the names of the files."
        ),
    ] = None,
    locate: Locate = True,
    unconfined: Unconfined = False,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Uploads at a time. By default, one a core.")
    ] = None,
    autograder: AutograderZip = None,
    course: CourseFolder = None,
) -> None:
    """Grade a class, and write gradebook.csv and report.html. A rerun goes on where it stopped."""
    require_fork()
    from autograder.cli import class_run

    options = class_run.Options(
        autograder, due, jobs, roster or [], layout, locate, never_lower, change_course, unconfined
    )
    is_whole = class_run.grade_class(open_course(course), unit, uploads, out, options)
    raise typer.Exit(0 if is_whole else 1)
