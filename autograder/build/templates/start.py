"""Set up this folder, and open its notebook in JupyterLab.

python3 start.py          open the notebook; further options go to JupyterLab
python3 start.py check    check the saved notebook, and write the zip to upload
"""

import json
import os
import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
ENVIRONMENT = FOLDER / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
TORCH_INDEX = os.environ.get("TORCH_INDEX", "https://download.pytorch.org/whl/cpu")


def set_up() -> None:
    wanted = (FOLDER / "requirements.txt").read_text()
    installed = ENVIRONMENT / "installed.txt"
    if PYTHON.exists() and installed.exists() and installed.read_text() == wanted:
        return
    print("Installing the libraries into .venv. This takes a few minutes, once.", flush=True)
    if subprocess.call([sys.executable, "-m", "venv", str(ENVIRONMENT)]):
        sys.exit("Python could not make .venv. On Debian or Ubuntu, install python3-venv.")
    install = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    torch = [line for line in wanted.splitlines() if line.startswith("torch")]
    if torch and TORCH_INDEX and sys.platform == "linux":
        # PyPI's build for Linux brings gigabytes of CUDA. It is the fallback.
        subprocess.call([*install, "--no-deps", "--retries=1", "-i", TORCH_INDEX, *torch])
    if subprocess.call([*install, "-r", "requirements.txt"]):
        sys.exit("The libraries could not be installed: see pip's message above. Then try again.")
    installed.write_text(wanted)


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 10):  # noqa: UP036 (students run this with any Python)
        sys.exit("This needs Python 3.10 or later, from python.org. Or use Colab: see README.md.")
    os.chdir(FOLDER)
    set_up()
    if arguments[:1] == ["check"]:
        return subprocess.call([str(PYTHON), "-m", "shared.desk", *arguments[1:]])
    unit = json.loads(Path("tests/cases/unit.json").read_bytes())["unit"]
    notebook = [name for name in [f"{unit}.ipynb"] if Path(name).exists()]
    try:
        return subprocess.call([str(PYTHON), "-m", "jupyterlab", *notebook, *arguments])
    except KeyboardInterrupt:
        return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
