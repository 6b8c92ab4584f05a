"""What differs on Google Colab."""

import json
import re
import subprocess
import sys
from importlib import import_module
from importlib.metadata import distributions
from pathlib import Path

from shared.feedback.suite import kit_folder


def on_colab() -> bool:
    return "google.colab" in sys.modules


def install_missing() -> None:
    """Add the libraries that Colab lacks. Its own keep their versions, to avoid a restart."""
    if not on_colab():
        return
    have = {str(found.name).lower().replace("_", "-") for found in distributions()}
    wanted = re.findall(r"(?m)^[\w-]+", (kit_folder() / "requirements.txt").read_text())
    if missing := sorted(set(wanted) - have - {"jupyterlab"}):
        print(f"Installing {', '.join(missing)} ...")
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps"]
        subprocess.run([*install, *missing], check=True)


def save_notebook(path: Path) -> None:
    """Colab keeps the notebook in Drive, so ask the page for it."""
    reply = import_module("google.colab._message").blocking_request("get_ipynb", timeout_sec=60)
    path.write_text(json.dumps(reply["ipynb"]), encoding="utf-8")


def download(path: Path) -> None:
    import_module("google.colab.files").download(str(path))
