"""Set up, hand in and update on Google Colab, where the notebook is not a file of the kernel's."""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.metadata import distributions
from pathlib import Path

from shared.desk.kernel import say
from shared.desk.saved import SavedNotebook, Unusable
from shared.desk.update.merge import merge
from shared.feedback.suite import kit_folder
from shared.notebook.handout import Handout

SECONDS_TO_ANSWER = 60


def on_colab() -> bool:
    """Return True if this kernel runs on Google Colab."""
    return "google.colab" in sys.modules


def install_missing() -> None:
    """Add the libraries that Colab lacks. Its own keep their versions, to avoid a restart."""
    if not on_colab():
        return
    have = {str(found.name).lower().replace("_", "-") for found in distributions()}
    pins = (kit_folder() / "requirements.txt").read_text().split()
    if missing := [pin for pin in pins if pin.partition("==")[0] not in {*have, "jupyterlab"}]:
        print(f"Installing {', '.join(missing)} ...")
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps"]
        subprocess.run([*install, *missing], check=True)


@contextmanager
def open_notebook(handout: Handout) -> Iterator[SavedNotebook]:
    """Get the open notebook from Colab's page, and keep it beside the student's files meanwhile."""
    request = import_module("google.colab._message").blocking_request
    reply = request("get_ipynb", timeout_sec=SECONDS_TO_ANSWER)
    if not isinstance(reply, dict) or "ipynb" not in reply:
        raise Unusable(
            "Colab did not send the notebook in time. Keep its tab in front, and run this cell "
            "again. Or choose File, Download, Download .ipynb, and hand in that file."
        )
    path = Path(f"{handout.unit}-on-colab.ipynb")
    path.write_text(json.dumps(reply["ipynb"]), encoding="utf-8")
    try:
        yield SavedNotebook(path, handout)
    finally:
        path.unlink()


def download_updated(handout: Handout) -> None:
    """Download the corrected notebook, with the work of the open one in it."""
    try:
        with open_notebook(handout) as saved:
            notebook, changes = merge(saved)
    except Unusable as problem:
        return say(str(problem))
    path = Path(f"{handout.unit}-updated.ipynb")
    path.write_text(json.dumps(notebook, indent=1), encoding="utf-8")
    say(f"{path} has your work in it. Open it with File, Upload notebook, and go on there.")
    for change in changes:
        say(str(change), indent="  ")
    download(path)


def download(path: Path) -> None:
    """Have the browser download a file."""
    import_module("google.colab.files").download(str(path))
