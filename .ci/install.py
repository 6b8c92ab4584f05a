"""Install this checkout into .venv, for `make`. Usage: install.py EXTRAS"""

import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from shared import installer

ENVIRONMENT = Path(".venv").absolute()
LOCK = Path("autograder/build/lock.txt")
# Folders that nothing imports, and that hold most of the libraries' files.
NOT_COMPILED = r"/tests/|/transformers/models/|/torch/testing/|/jedi/third_party/"


def install(extras: str) -> None:
    python = installer.python_of(ENVIRONMENT)
    print(f"Installing the libraries into {ENVIRONMENT} ...", flush=True)
    if not installer.is_suitable(python):
        installer.make_environment(ENVIRONMENT)
    if extras:  # each of them has torch
        installer.install_cpu_builds(python, installer.read_pins(LOCK.read_text()))
    installer.install(python, ["-c", LOCK, "-e", f".[{extras}]" if extras else "."])
    # Graded runs cannot write bytecode. Some files are for another Python, so failures are normal.
    options = ["-qq", "-j", "0", "-x", NOT_COMPILED]
    subprocess.call([python, "-W", "ignore", "-m", "compileall", *options, ENVIRONMENT / "lib"])


if __name__ == "__main__":
    try:
        install(sys.argv[1])
    except installer.InstallError as error:
        sys.exit(str(error))
