"""The commands with which staff see and change one class's totals."""

from typing import Annotated

import typer

from autograder.cli.options import Due, Folder, Remove, Who
from autograder.errors import FairlabError


def show(
    folder: Folder,
    student: Annotated[str | None, typer.Argument(help="An id, an email or a name.")] = None,
) -> None:
    """Print one student's points, reasons and history, or the history of the whole class."""
    from autograder.classroom import staff

    staff.show(folder, student)


def override(
    folder: Folder,
    students: Who,
    question: Annotated[
        str, typer.Option(help="A question's name, or score, written or total.")
    ] = "total",
    points: Annotated[float | None, typer.Option(help="The points that count instead.")] = None,
    reason: Annotated[str, typer.Option(help="The student reads it in their feedback.")] = "",
    remove: Remove = False,
) -> None:
    """Set a student's points for a question, or their total."""
    if remove == (points is not None) or not (remove or reason.strip()):
        raise FairlabError("Give --points and --reason, or else --remove.")
    from autograder.classroom import staff

    staff.override(folder, students, question, points, reason)


def extend(
    folder: Folder,
    students: Who,
    days: Annotated[float, typer.Option(help="Days after the class's due time.")] = 0,
    until: Due = None,
    reason: Annotated[str, typer.Option(help="For staff only.")] = "",
    remove: Remove = False,
) -> None:
    """Give a student more time."""
    if sum(map(bool, (days, until, remove))) != 1:
        raise FairlabError("Give one of --days, --until and --remove.")
    from autograder.classroom import staff

    staff.extend(folder, students, days, until, reason)


def late(
    folder: Folder,
    due: Due = None,
    percent_per_day: Annotated[
        float | None, typer.Option(help="Of the points earned, for each day that has begun.")
    ] = None,
    grace_minutes: Annotated[
        float | None, typer.Option(help="Work that is no later than this is on time.")
    ] = None,
    max_days: Annotated[int | None, typer.Option(help="Later work earns nothing.")] = None,
    reset: Annotated[
        bool, typer.Option("--reset", help="Go back to course.toml's policy.")
    ] = False,
) -> None:
    """Show the late policy and who was late, or change the policy for this class."""
    from autograder.classroom import staff

    given = {
        "due": due,
        "percent_per_day": percent_per_day,
        "grace_minutes": grace_minutes,
        "max_days": max_days,
    }
    staff.late(folder, {name: value for name, value in given.items() if value is not None}, reset)


def drop(
    folder: Folder,
    students: Who,
    undo: Annotated[
        bool, typer.Option("--undo", help="Bring them back, with their marks.")
    ] = False,
) -> None:
    """Leave a student, or a test upload, out of every list and export."""
    from autograder.classroom import staff

    staff.drop(folder, students, not undo)
