"""Set up this folder, and open its notebook in JupyterLab.

python3 start.py              open the notebook; further options go to JupyterLab
python3 start.py check        check the saved notebook, and write the zip to upload
python3 start.py update ZIP   bring in a corrected student zip, and keep your work
"""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
MANIFEST = "tests/cases/unit.json"
USE_COLAB = "You can do all of the work on Colab instead: README.md says how."


def set_up() -> str:
    """Install the libraries that are missing, and return the Python that has them.

    Units with the same pinned versions share one environment, so each installs only what it adds.
    """
    manifest = read_manifest(FOLDER)
    from shared import installer

    environment = installer.home() / manifest["environment"]
    python, record = installer.python_of(environment), environment / "installed.json"
    requirements = Path("requirements.txt").read_text(encoding="utf-8")
    # Each line, under its package's name, since another unit may have put in another version.
    wanted = {line.partition("==")[0]: line for line in requirements.splitlines()}
    installed = {}
    is_usable = installer.is_suitable(python)
    if is_usable:
        with suppress(OSError, ValueError):
            installed = json.loads(record.read_bytes())
    if not wanted.items() <= installed.items():
        print(f"Installing the libraries into {environment} ...", flush=True)
        try:
            if not is_usable:
                installer.make_environment(environment)
            installer.install_cpu_builds(python, manifest["packages"])
            installer.install(python, ["-r", "requirements.txt"])
        except installer.InstallError as error:
            sys.exit(f"{error}\n{USE_COLAB}")
        record.write_text(json.dumps(installed | wanted), encoding="utf-8")
    link_for_editors(environment)
    return str(python)


def link_for_editors(environment: Path) -> None:
    """Make .venv a link to `environment`, where editors such as VS Code look for one."""
    link = FOLDER / ".venv"
    with suppress(OSError):  # a folder has that name, or this system allows no links
        if link.is_symlink():
            link.unlink()
        link.symlink_to(environment, target_is_directory=True)


def read_manifest(kit: Path) -> dict:
    if not (kit / MANIFEST).is_file():
        sys.exit(f"{kit} lacks {MANIFEST}. Unzip the whole student zip, and run start.py in it.")
    return json.loads((kit / MANIFEST).read_bytes())


def update(arguments: list[str]) -> int:
    """Update a folder with the new zip's own code, which also serves an older start.py."""
    folder = Path.cwd() if Path(MANIFEST).is_file() else FOLDER
    source = Path(" ".join(arguments)).expanduser() if arguments else FOLDER
    with tempfile.TemporaryDirectory() as unzipped:
        if not source.is_dir():
            try:
                with zipfile.ZipFile(source) as archive:
                    archive.extractall(unzipped)
            except Exception as error:  # each kind of damage has an exception of its own
                sys.exit(f"{source} cannot be unzipped ({error}). Nothing was changed.")
        top = source if source.is_dir() else Path(unzipped)
        kits = [kit for kit in [top, *top.iterdir()] if (kit / "shared/desk/update").is_dir()]
        if not kits or not (kits[0] / MANIFEST).is_file() or (kits[1:] and kits[0] != top):
            sys.exit(f"{source} is not a student zip to update from. Nothing was changed.")
        if read_manifest(kits[0])["format"] < read_manifest(FOLDER)["format"]:
            sys.exit(f"{source} is older than this folder. Nothing was changed.")
        command = [sys.executable, "-B", "-m", "shared.desk.update", str(folder)]
        return subprocess.call(command, cwd=kits[0])


def open_notebook(options: list[str]) -> int:
    notebook = f"{read_manifest(FOLDER)['unit']}.ipynb"
    if Path(notebook).exists():
        options = [notebook, *options]
    command = [set_up(), "-m", "jupyterlab", *options]
    # Ctrl+C reaches Jupyter too, which asks before it stops. Leaving now would kill it.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 10):  # noqa: UP036 (students run this with any Python)
        sys.exit(f"This needs Python 3.10 or later, from python.org. {USE_COLAB}")
    command, *rest = arguments or [""]
    if command in ("-h", "--help", "help"):
        print(__doc__)
        return 0
    if command == "update":
        return update(rest)
    if command == "check":
        rest = [os.path.abspath(word) if os.path.exists(word) else word for word in rest]
    os.chdir(FOLDER)
    if command == "check":
        return subprocess.call([set_up(), "-m", "shared.desk", *rest])
    return open_notebook(arguments)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("\nStopped. Run the same command to go on.")
