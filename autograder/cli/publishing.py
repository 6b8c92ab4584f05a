"""The commands that hand grades and feedback back to the LMS."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.options import (
    AsZero,
    Folder,
)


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
