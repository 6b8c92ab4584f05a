"""`fairlab mark`: serve the class site."""

import threading
import webbrowser
from typing import Annotated

import typer

from autograder.cli.options import Folder
from autograder.cli.pages import opened, write_pages


def mark(
    folder: Folder,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="By default 8750, or else a free one.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the link in a browser.")] = True,
) -> None:
    """Serve the class site, to mark written answers and to see each student and question."""
    from autograder.gradebook.backups import back_up
    from autograder.site.serve import serve

    def announce(link: str) -> None:
        print(f"{record.outline.title}\n\n    {link}\n")
        print("Whoever has this link can change grades. Press Ctrl+C to stop.", flush=True)
        if browser:  # in a thread, since some ways to start a browser wait until it ends
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()

    with opened(folder) as record:
        back_up(record)
        serve(folder, port, announce)
        record.forget_outline()  # a regrade may have changed the points meanwhile
        write_pages(record)
