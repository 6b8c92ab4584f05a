"""Make a virtual environment and install libraries: with uv, which is quick, or else with pip.

start.py and `make` run this before anything is installed, on Python 3.10 to 3.15. So it imports
only the standard library.
"""

import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

IMAGE_PYTHON = "3.13"
# Every pinned library has a ready-made build for these.
SUITABLE_PYTHONS = ">=3.11,<3.15"
UV_VERSION = "0.14.0"
# Where Linux finds a build without gigabytes of GPU code, for each library whose usual one has it.
CPU_INDEXES = {"torch": "https://download.pytorch.org/whl/cpu"}

_EXITS_IF_UNSUITABLE = (
    "import sys, sysconfig; sys.exit(not ((3, 11) <= sys.version_info < (3, 15) "
    "and sys.implementation.name == 'cpython' and sys.maxsize > 2**32 "
    "and not sysconfig.get_config_var('Py_GIL_DISABLED')))"
)
# What pip's output holds, and what that means. The first that fits is the cause.
_CAUSES = {
    r"No space left|Errno 28|WinError 112|quota exceeded": (
        "The disk is full. Free a few gigabytes, and run this again."
    ),
    r"[Ll]ong.?[Pp]ath|WinError 206|name too long": (
        "A path is too long for this system. Set the variable FAIRLAB_HOME to a short place, such "
        "as C:\\labs, and run this again."
    ),
    r"Retrying \(|ConnectionError|ProxyError|SSLError|timed out": (
        "pip could not reach its server. Check your connection, VPN or proxy, and run this again."
    ),
    r"No matching distribution found for ([\w.=-]+)|Failed (?:to build|building wheel for) (\S+)"
    r"|metadata-generation-failed": (
        "There is no ready-made build of {library} for this computer ({computer}), so trying again "
        "will not help."
    ),
}

Words = Sequence[str | Path]


class InstallError(Exception):
    """An install failed. The message ends with the cause and what to do."""


def home() -> Path:
    """Return the folder for students' environments, for uv, and for any Python that uv fetches."""
    return Path(os.environ.get("FAIRLAB_HOME") or Path.home() / ".fairlab").absolute()


def python_of(environment: Path) -> Path:
    return environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def is_suitable(python: str | Path) -> bool:
    """Return True if `python` starts, and can have the pinned libraries."""
    return _run([python, "-S", "-c", _EXITS_IF_UNSUITABLE]).returncode == 0


def make_environment(environment: Path) -> None:
    """Make a virtual environment with pip in it, in place of whatever is in that folder.

    It takes this Python if that is suitable, else another installed one, else one that uv fetches.
    """
    shutil.rmtree(environment, ignore_errors=True)
    with_uv: Words = ["venv", "--seed", "--no-project", environment, "--python"]
    if is_suitable(sys.executable):
        if _run_uv([*with_uv, sys.executable]).returncode:
            _make_with_venv(environment)
    elif _run_uv([*with_uv, f"cpython{SUITABLE_PYTHONS}", "--no-python-downloads"]).returncode:
        fetched = _run_uv([*with_uv, IMAGE_PYTHON])
        if fetched.returncode:
            raise InstallError(
                f"{fetched.stderr[-1000:]}\nThe libraries need a 64-bit Python 3.11 to 3.14. This "
                f"one is {platform.python_version()}, and another could not be fetched. Check your "
                f"connection, or install Python {IMAGE_PYTHON} from python.org, and run this again."
            )


def install(python: str | Path, arguments: Words) -> None:
    """Install for `python`. The `arguments` must be ones that pip and uv both take."""
    if _run_uv(["pip", "install", "--python", python, *arguments]).returncode == 0:
        return
    done = _run_pip(python, ["--prefer-binary", *arguments])
    if done.returncode:
        raise InstallError(f"{done.stderr[-2000:]}\n{why_not_installed(done.stderr)}")


def install_cpu_builds(python: str | Path, pins: Mapping[str, str], options: Words = ()) -> None:
    """On Linux, try to install the CPU build of each library of `pins` that is in `CPU_INDEXES`.

    Pip's own sources are asked first, then the library's index. A variable such as TORCH_INDEX
    names another index, or none if it is empty.
    """
    if sys.platform != "linux":
        return
    for name in pins.keys() & CPU_INDEXES.keys():
        wanted = ["--no-deps", "--retries=1", *options, f"{name}=={pins[name]}+cpu"]
        index = os.environ.get(f"{name.upper()}_INDEX", CPU_INDEXES[name])
        if _run_pip(python, wanted).returncode and index:
            _run_pip(python, [*wanted, "--timeout=15", "--index-url", index])


def read_pins(requirements: str) -> dict[str, str]:
    """Return the version of each library that a requirements file pins with `==`."""
    return dict(re.findall(r"(?m)^([\w.-]+)==([^\s;]+)", requirements))


def why_not_installed(output: str) -> str:
    """Return, in plain words, the cause that the `output` of a failed pip shows."""
    computer = f"{platform.platform(terse=True)}, {platform.machine()}"
    for sign, cause in _CAUSES.items():
        if found := re.search(sign, output):
            library = next(filter(None, found.groups()), "a library")
            return cause.format(library=library, computer=computer)
    return "The libraries could not be installed. pip's message is above."


def _make_with_venv(environment: Path) -> None:
    done = _run([sys.executable, "-m", "venv", "--clear", environment])
    if done.returncode:
        shutil.rmtree(environment, ignore_errors=True)  # one with no pip would pass for finished
        raise InstallError(
            f"{done.stderr[-1000:]}\nPython could not make {environment}. On Debian or Ubuntu, "
            "install python3-venv."
        )


@cache
def _uv(home: Path) -> Path | None:
    """Return our own copy of uv, which pip fetches the first time, or None if it cannot."""
    folder = home / f"uv-{UV_VERSION}"
    if not folder.exists():
        with suppress(OSError, InstallError):
            folder.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                python, draft = Path(sys.executable), Path(scratch, "uv")
                if not find_spec("pip"):
                    _make_with_venv(Path(scratch, "pip"))
                    python = python_of(Path(scratch, "pip"))
                wanted = ["--retries=1", "--only-binary=uv", f"uv=={UV_VERSION}"]
                if _run_pip(python, [*wanted, "--target", draft]).returncode == 0:
                    draft.rename(folder)
    return next(folder.glob("*/uv.exe" if os.name == "nt" else "*/uv"), None)


@cache
def _pips_mirror() -> str | None:
    """Return the index that pip is set to use in place of PyPI, if there is one."""
    settings = _run([sys.executable, "-m", "pip", "config", "list"]).stdout
    # They are sorted by name, so a variable's (":env:") comes before a file's.
    found = re.search(r"\.index-url='(.+)'", settings)
    return found[1] if found else None


def _run_uv(arguments: Words) -> subprocess.CompletedProcess[str]:
    if (uv := _uv(home())) is None:
        return subprocess.CompletedProcess(arguments, 1, "", "pip could not install uv.")
    defaults = {"UV_PYTHON_INSTALL_DIR": str(home() / "python")}
    if mirror := _pips_mirror():  # uv reads no settings of pip's
        defaults["UV_DEFAULT_INDEX"] = mirror
    return _run([uv, "--quiet", *arguments], defaults | dict(os.environ))


def _run_pip(python: str | Path, arguments: Words) -> subprocess.CompletedProcess[str]:
    options = ["--quiet", "--no-compile", "--no-user", "--disable-pip-version-check"]
    variables = dict(os.environ, PIP_REQUIRE_VIRTUALENV="0")
    return _run([python, "-m", "pip", "install", *options, *arguments], variables)


def _run(
    command: Words, variables: Mapping[str, str] | None = None
) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command, env=variables, capture_output=True, text=True, errors="replace"
        )
    except OSError as error:
        return subprocess.CompletedProcess(command, 1, "", str(error))
