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
    Unit,
    require_fork,
)
from autograder.cli.pages import write_pages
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
        typer.Option("--never-lower", help="Where a regrade gives less, keep the old score."),
    ] = False,
    change_course: Annotated[
        bool,
        typer.Option("--change-course", help="Use the bundled course, though --out had its own."),
    ] = False,
    layout: Annotated[
        str | None,
        typer.Option(
            help="canvas, moodle, blackboard, brightspace, gradescope or folder. By default, it is "
            "told from the names of the files."
        ),
    ] = None,
    locate: Locate = True,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Uploads at a time. By default, one a core.")
    ] = None,
    autograder: AutograderZip = None,
    course: CourseFolder = None,
) -> None:
    """Grade a class, and write gradebook.csv and report.html. A rerun goes on where it stopped."""
    require_fork()
    from autograder.classroom import command

    options = command.Options(
        autograder, due, jobs, roster or [], layout, locate, never_lower, change_course
    )
    opened = open_course(course)
    whole = command.grade_class(opened, unit, uploads, out, options, write_pages)
    raise typer.Exit(0 if whole else 1)
