"""A student's afternoon: start.py, JupyterLab in a browser, a check, the export, the grade."""

import json
import os
import socket
import subprocess
import sys
import sysconfig
import time
from contextlib import contextmanager
from pathlib import Path

import psutil

from tests.support.browser import needs_chromium, open_page, screenshot
from tests.support.course import unzip

WRONG = "def swap_gender(tokens, pairs): return [dict(pairs).get(t, t) for t in tokens]"
RIGHT = (
    "def swap_gender(tokens, pairs): "
    "return [(dict(pairs) | {b: a for a, b in pairs}).get(t, t) for t in tokens]"
)


def lend_libraries(folder):
    """start.py finds them installed, so its pip needs no network."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / ".venv"], check=True)
    ours = Path(sysconfig.get_path("purelib"))
    (folder / ".venv" / ours.relative_to(sys.prefix) / "lent.pth").write_text(str(ours))
    (folder / ".venv/etc").symlink_to(Path(sys.prefix, "etc"))
    (folder / ".venv/share").symlink_to(Path(sys.prefix, "share"))


@contextmanager
def started(folder, home):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    overrides = home / "lab/user-settings/@jupyterlab"
    for name, values in {
        "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
        "notebook-extension/tracker": {"windowingMode": "none"},
    }.items():
        (overrides / name).parent.mkdir(parents=True)
        (overrides / f"{name}.jupyterlab-settings").write_text(json.dumps(values))
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    options += ["--IdentityProvider.token=t", "--LabApp.extension_manager=readonly"]
    names = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR")
    environment = os.environ | dict.fromkeys(names, str(home)) | {"PIP_NO_INDEX": "1"}
    with (home / "log").open("w") as log:
        command = [sys.executable, "start.py", *options]
        server = psutil.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        while "is running at" not in (home / "log").read_text():
            assert server.poll() is None, (home / "log").read_text()
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}/lab/tree/lab5.ipynb?token=t"
    finally:
        for process in [*server.children(recursive=True), server]:
            process.kill()


def run(page, text, new_source=None, shows=None):
    cell = page.locator(".jp-CodeCell").filter(has=page.locator(".cm-content", has_text=text)).last
    cell.locator(".jp-InputPrompt").click()
    if new_source:
        page.keyboard.press("Enter")
        page.keyboard.press("Control+a")
        page.keyboard.insert_text(new_source)
    page.keyboard.press("Control+Enter")
    if shows:
        cell.locator(".jp-OutputArea", has_text=shows).wait_for()
        cell.scroll_into_view_if_needed()


@needs_chromium
def test_edit_check_export_and_grade(built, graders, tmp_path):
    folder = unzip(built.zip("lab5", "student"), tmp_path / "my lab")
    lend_libraries(folder)
    with started(folder, tmp_path / "home") as address, open_page() as page:
        page.goto(address)
        page.get_by_text("| Idle").wait_for()
        screenshot(page, "opened")
        run(page, "def _set_up")
        run(page, "import numpy as np")
        run(page, "def swap_gender", WRONG)
        run(page, 'grader.check("swap_gender")', shows="Failed")
        screenshot(page, "feedback")
        run(page, "def swap_gender", RIGHT)
        run(page, "grader.export()", shows="the saved file is behind")
        screenshot(page, "behind")
        page.keyboard.press("Control+s")
        page.get_by_text("Saving completed").wait_for()
        run(page, "grader.export()", shows="Code: 1 of")
        page.get_by_text("Wrote lab5-upload.zip").wait_for()
        assert page.get_by_text("the saved file is behind").count() == 0
    graded = graders("lab5")(folder / "lab5-upload.zip")
    assert set(graded.scored) - graded.lost == {"swap_gender"}
