"""Find the notebook to hand in, and have the page save it first.

A kernel knows neither its notebook's name, which may have changed, nor the unsaved text. So the
last cell shows a random number and asks the page to save. The file that then holds the number is
the open notebook, with all that was typed before.
"""

import os
import secrets
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from shared.notebook.cells import read_notebook

SECONDS_TO_SAVE = 30

# Ctrl+S, or Cmd+S on a Mac. Where a page ignores it, the student presses the keys.
_SAVE = """
const onMac = /Mac/.test(navigator.platform);
const keys = {key: "s", code: "KeyS", keyCode: 83, ctrlKey: !onMac, metaKey: onMac, bubbles: true};
document.body.dispatchEvent(new KeyboardEvent("keydown", keys));
"""


def has_a_page(shell: Any) -> bool:
    """Return True if someone has the notebook open. A program that runs one allows no input()."""
    request = getattr(shell, "parent_header", None) or {}
    return bool(request.get("content", {}).get("allow_stdin"))


def save_open_notebook(folders: Iterable[Path]) -> Path | None:
    """Have the page save, and return the file if it is in or just below one of `folders`."""
    from IPython.display import display

    folders = list(folders)
    number = secrets.token_hex(4)
    before = _saved_times(folders)
    request = f"Saving the notebook ({number}). If this line stays, press Ctrl+S (Cmd+S on a Mac)."
    outputs = [
        display({"text/plain": request}, raw=True, display_id=True),
        display({"application/javascript": _SAVE, "text/plain": ""}, raw=True, display_id=True),
    ]
    try:
        deadline = time.monotonic() + SECONDS_TO_SAVE
        while time.monotonic() < deadline:
            time.sleep(0.2)
            for path, saved in _saved_times(folders).items():
                if saved != before.get(path) and _holds(path, number):
                    return path
        return None
    finally:
        for output in outputs:
            output.update({"text/plain": ""}, raw=True)


def save_when_finished() -> None:
    """Have the page save once more, so that the file holds the report and not our request."""
    from IPython.display import display

    script = f"setTimeout(() => {{{_SAVE}}}, 1500);"
    output = display(
        {"application/javascript": script, "text/plain": ""}, raw=True, display_id=True
    )
    time.sleep(0.5)  # for the page to run it. Were it saved, it would run on every opening
    output.update({"text/plain": ""}, raw=True)


def folders_to_watch(names: dict[str, Any], kit: Path) -> list[Path]:
    """Return the kernel's folder, the kit's, and any where the editor first had the notebook."""
    hints = [names.get("__vsc_ipynb_file__"), os.environ.get("JPY_SESSION_NAME")]
    folders = [Path.cwd(), kit, *(Path(hint).parent for hint in hints if hint)]
    return list(dict.fromkeys(folder.resolve() for folder in folders))


def _saved_times(folders: list[Path]) -> dict[Path, tuple[int, int]]:
    times = {}
    for folder in folders:
        for path in [*folder.glob("*.ipynb"), *folder.glob("[!.]*/*.ipynb")]:
            if not path.name.startswith("."):  # Jupyter's copy while it saves
                with suppress(OSError):
                    times[path] = (path.stat().st_mtime_ns, path.stat().st_size)
    return times


def _holds(path: Path, number: str) -> bool:
    """Return True if a file is a whole notebook with this number in it."""
    try:
        content = path.read_bytes()
        return number.encode() in content and bool(read_notebook(content).cells)
    except (OSError, ValueError):
        return False
