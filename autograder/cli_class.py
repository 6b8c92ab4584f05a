"""The commands that work on a graded class. `cli` adds them to `fairlab`."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograder.errors import FairlabError

if TYPE_CHECKING:
    from autograder.gradebook import Record

app = typer.Typer()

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
        help='As "2027-03-01 23:59", in local time, or as "2027-03-01 23:59-0800".',
    ),
]
AsZero = Annotated[
    bool, typer.Option("--unmarked-as-zero", help="Count unmarked written answers as zero.")
]
Remove = Annotated[bool, typer.Option("--remove", help="Take it back.")]


def write_pages(record: "Record") -> None:
    from autograder.similarity import write_similarity
    from autograder.site.report import write_report

    write_similarity(record, record.folder / "similarity.csv")
    write_report(record, record.folder / "report.html")


@app.command()
def mark(
    folder: Folder,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="By default 8750, or else a free one.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the link in a browser.")] = True,
) -> None:
    """Serve the class site, to mark written answers and to see each student and question."""
    from autograder.classroom.messages import tell
    from autograder.classroom.opening import opened
    from autograder.gradebook.sheet import synchronize
    from autograder.site.serve import serve

    with opened(folder) as record:
        serve(folder, port, browser)
        tell(synchronize(record))
        write_pages(record)


@app.command()
def gradebook(
    folder: Folder,
    roster: Annotated[
        list[Path] | None, typer.Option(help="Also take students, groups and times from this CSV.")
    ] = None,
    discard_edits: Annotated[
        bool, typer.Option("--discard-edits", help="Write the sheet anew without reading it.")
    ] = False,
    as_typed: Annotated[
        bool, typer.Option("--as-typed", help="Take values that seem to have moved between rows.")
    ] = False,
) -> None:
    """Read what was typed in gradebook.csv, and bring it and report.html up to date."""
    from autograder.classroom import staff

    staff.refresh(folder, roster or [], discard_edits, as_typed, write_pages)


@app.command()
def show(
    folder: Folder,
    student: Annotated[str | None, typer.Argument(help="An id, an email or a name.")] = None,
) -> None:
    """Print one student's points, reasons and history, or the history of the whole class."""
    from autograder.classroom import staff

    staff.show(folder, student)


@app.command()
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


@app.command()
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


@app.command()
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


@app.command()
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


@app.command()
def export(
    folder: Folder,
    sheet: Annotated[Path, typer.Option(help="The grade sheet that you downloaded from the LMS.")],
    out: Annotated[Path, typer.Option(help="The file to write, and to import into the LMS.")],
    column: Annotated[
        str | None, typer.Option(help="The column to fill. By default, the unit's.")
    ] = None,
    add_column: Annotated[
        bool, typer.Option("--add-column", help="Add the column if the sheet has none.")
    ] = False,
    unmarked_as_zero: AsZero = False,
) -> None:
    """Fill the totals into an LMS's grade sheet, and leave its other cells as they are."""
    from autograder.classroom.export import export
    from autograder.classroom.messages import tell
    from autograder.classroom.opening import opened
    from autograder.gradebook.sheet.effects import notes_left_out_of_export
    from autograder.gradebook.totals import standings

    with opened(folder) as record:
        tell(export(record, sheet, out, column, unmarked_as_zero, add_column))
        tell(notes_left_out_of_export(standings(record)))


@app.command()
def feedback(
    folder: Folder,
    out: Annotated[
        Path | None, typer.Option(help="The folder to write to. By default, DIR/feedback.")
    ] = None,
    unmarked_as_zero: AsZero = False,
) -> None:
    """Write a page for each student, and a zip of them that Canvas and Moodle take back."""
    from autograder.classroom.messages import tell
    from autograder.classroom.opening import opened
    from autograder.site.feedback import write_feedback

    with opened(folder) as record:
        tell(write_feedback(record, out or folder / "feedback", unmarked_as_zero))
