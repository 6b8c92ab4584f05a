"""The arguments and options that several commands share."""

import os
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from autograder.errors import FairlabError

Unit = Annotated[str, typer.Argument(help="hw3, lab4 to lab7, or a unit of your own.")]
Units = Annotated[list[str] | None, typer.Argument(help="By default, every unit.")]
Out = Annotated[Path, typer.Option(help="The folder to write to.")]
CourseFolder = Annotated[
    Path | None, typer.Option(help="The folder with course.toml. By default, the current one.")
]
AutograderZip = Annotated[
    Path | None, typer.Option(help="Grade with this autograder zip, not the course as it is now.")
]
Locate = Annotated[
    bool,
    typer.Option(help="Search wrong answers for their slips. The scores are the same without."),
]
Unconfined = Annotated[
    bool,
    typer.Option(
        "--unconfined", help="Run uploads even where they cannot be kept away from your files."
    ),
]
TIME_FORMATS = [
    f"%Y-%m-%d{gap}%H:%M{seconds}{offset}"
    for offset in ("", "%z", " %z")
    for seconds in ("", ":%S")
    for gap in " T"
]
Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The --out of grade-class.")]
Who = Annotated[list[str], typer.Argument(metavar="STUDENT...", help="An id, an email or a name.")]
Due = Annotated[
    datetime | None,
    typer.Option(
        formats=TIME_FORMATS,
        metavar="TIME",
        help='As "2027-03-01 23:59", by the course\'s clock, or as "2027-03-01 23:59-0800".',
    ),
]
AsZero = Annotated[
    bool, typer.Option("--unmarked-as-zero", help="Count unmarked written answers as zero.")
]
Remove = Annotated[bool, typer.Option("--remove", help="Take it back.")]


def require_fork() -> None:
    if not hasattr(os, "fork"):
        raise FairlabError("This command needs Linux or macOS. On Windows, run it under WSL.")
