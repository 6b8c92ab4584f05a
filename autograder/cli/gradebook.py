"""`fairlab gradebook`: read what was typed in gradebook.csv."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.options import (
    Folder,
)
from autograder.cli.pages import write_pages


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
