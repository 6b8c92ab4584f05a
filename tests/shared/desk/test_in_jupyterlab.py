"""A student's afternoon: start.py, JupyterLab, a copy, a rename, a restart, the grade."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import sysconfig
import time
import zipfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from tests.support.accessibility import serious_violations
from tests.support.browser import needs_chromium, open_page, screenshot
from tests.support.course import unzip

WRONG = "def group_means(values, group): return np.bincount(group, values)"
RIGHT = "def group_means(values, group): return np.bincount(group, values) / np.bincount(group)"
RIGHT_GAP = "def widest_gap(values, group): return np.ptp(group_means(values, group))"


def lend_libraries(folder):
    """start.py finds them installed, so its pip needs no network."""
    manifest = json.loads((folder / "tests/cases/unit.json").read_bytes())
    venv = Path(os.environ["FAIRLAB_HOME"], manifest["environment"])
    subprocess.run([sys.executable, "-m", "venv", "--clear", "--without-pip", venv], check=True)
    ours = Path(sysconfig.get_path("purelib"))
    (venv / ours.relative_to(sys.prefix) / "lent.pth").write_text(str(ours))
    (venv / "etc").symlink_to(Path(sys.prefix, "etc"))
    (venv / "share").symlink_to(Path(sys.prefix, "share"))


@contextmanager
def started(folder, home):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    overrides = home / "lab/user-settings/@jupyterlab"
    for name, values in {
        "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
        "docmanager-extension/plugin": {"autosave": False},
    }.items():
        (overrides / name).parent.mkdir(parents=True)
        (overrides / f"{name}.jupyterlab-settings").write_text(json.dumps(values))
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    options += ["--IdentityProvider.token=t", "--LabApp.extension_manager=readonly"]
    names = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR")
    environment = os.environ | dict.fromkeys(names, str(home)) | {"PIP_NO_INDEX": "1"}
    keyboard, terminal = os.openpty()
    with (home / "log").open("w") as log:
        command = [sys.executable, "start.py", *options]
        server = psutil.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=terminal,  # Jupyter asks before it stops only where someone can answer
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    try:
        while "is running at" not in (home / "log").read_text():
            assert server.poll() is None, (home / "log").read_text()
            time.sleep(0.2)
        yield server, f"http://127.0.0.1:{port}/lab/tree/mini.ipynb?token=t"
    finally:
        with suppress(psutil.NoSuchProcess):
            for process in [*server.children(recursive=True), server]:
                process.kill()
        os.close(keyboard)
        os.close(terminal)


def cell_with(page, text):
    cells = page.locator(".jp-NotebookPanel:not(.lm-mod-hidden) .jp-Cell")
    return cells.filter(has_text=text).last


def type_into(page, text, source):
    cell_with(page, text).locator(".jp-InputPrompt").click()
    page.keyboard.press("Enter")
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(source)
    page.keyboard.press("Escape")


def menu(page, *path):
    page.get_by_role("menuitem", name=path[0], exact=True).click()
    page.locator(".lm-Menu-itemLabel").get_by_text(path[1], exact=True).click()


def hand_in(page, folder, start):
    """Start the last cell, and return the text of the notebook in the zip that it writes."""
    upload = folder / "mini-upload.zip"
    upload.unlink(missing_ok=True)
    start()
    deadline = time.monotonic() + 120
    while not upload.exists() and time.monotonic() < deadline:
        page.wait_for_timeout(200)
    said = cell_with(page, "grader.export()").locator(".jp-OutputArea", has_text="course's site")
    said.wait_for()
    said.scroll_into_view_if_needed()
    # Whoever reloads the page must find the report, and no script that saves again.
    saved = folder / re.search(r"saved just now as (\S+)", said.inner_text())[1]
    while "Wrote mini-upload.zip" not in (on_disk := saved.read_text()):
        assert time.monotonic() < deadline
        page.wait_for_timeout(200)
    assert "Saving the notebook" not in on_disk and "KeyboardEvent" not in on_disk
    with zipfile.ZipFile(upload) as archive:
        return archive.read("mini.ipynb").decode(), said.inner_text()


@needs_chromium
def test_the_open_notebook_is_handed_in_with_its_latest_text(built, graders, tmp_path):
    folder = unzip(built.zip("mini", "student"), tmp_path / "my lab")
    lend_libraries(folder)
    with started(folder, tmp_path / "home") as (server, address), open_page() as page:

        def run_all():
            menu(page, "Run", "Run All Cells")

        def run_last_cell():
            cell_with(page, "grader.export()").locator(".jp-InputPrompt").first.click()
            page.keyboard.press("Control+Enter")

        page.goto(address)
        page.get_by_text("| Idle").wait_for()
        screenshot(page, "opened")

        menu(page, "File", "Duplicate Notebook")
        page.locator(".jp-DirListing-item", has_text="mini-Copy1.ipynb").dblclick()
        page.locator(".lm-TabBar-tab.lm-mod-current", has_text="mini-Copy1.ipynb").wait_for()
        page.get_by_text("| Idle").wait_for()
        type_into(page, "def group_means", WRONG)
        notebook, said = hand_in(page, folder, run_all)
        assert WRONG in notebook and "saved just now as mini-Copy1.ipynb" in said
        screenshot(page, "wrong")

        menu(page, "File", "Rename Notebook…")
        page.locator(".jp-Dialog input").fill("mine.ipynb")
        page.get_by_role("button", name="Rename").click()
        page.locator(".lm-TabBar-tab", has_text="mine.ipynb").wait_for()
        type_into(page, "def group_means", RIGHT)
        type_into(page, "Your answer:", "Typed, and never saved.")
        notebook, said = hand_in(page, folder, run_last_cell)
        assert "Typed, and never saved." in notebook and "as mine.ipynb" in said

        type_into(page, "def widest_gap", RIGHT_GAP)
        menu(page, "Kernel", "Restart Kernel…")
        page.get_by_role("button", name="Confirm Kernel Restart").click()
        page.get_by_text("Kernel restarted").or_(page.get_by_text("| Idle")).first.wait_for()
        os.killpg(server.pid, signal.SIGINT)  # one Ctrl+C only makes Jupyter ask
        notebook, said = hand_in(page, folder, run_last_cell)
        assert "Upload it" in said and "WARNING" not in said
        screenshot(page, "done")
        assert serious_violations(page, within=".jp-NotebookPanel .jp-OutputArea-output") == []
        assert server.poll() is None
    assert graders("mini")(folder / "mini-upload.zip").is_full
