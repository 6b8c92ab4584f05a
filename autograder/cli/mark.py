"""`fairlab mark`: serve the class site."""

from typing import Annotated

import typer

from autograder.cli.options import Folder
from autograder.cli.pages import write_pages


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
