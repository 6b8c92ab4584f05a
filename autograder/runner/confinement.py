"""How the worker is kept apart on this machine, and the command that starts it so."""

import importlib.util
import os
import shutil
import site
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from shared.execution.limits import MAX_SCRATCH_BYTES, GraderFault
from shared.execution.packages import library_folders

FIRST_USER = 61_000
PYTHON = str(Path(sys.executable).resolve())
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives")
_OUR_PACKAGES = ("autograder", "shared", "solutions")
_IN_MEMORY = ("/scratch", "/dev/shm")


class CannotConfine(GraderFault):
    """Uploads would run with all the rights of whoever grades, who has not agreed to that."""

    def __init__(self, why_not: str) -> None:
        super().__init__(
            f"No upload was run, because {why_not}. Without it, an upload could read and change "
            "whatever you can: your files, the hidden tests and its own grade.\n"
            "  Ubuntu and Debian: sudo apt install bubblewrap\n"
            "  Ubuntu 24.04 and later: also let it through AppArmor, with\n"
            "    echo 'profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }' "
            "| sudo tee /etc/apparmor.d/fairlab-bwrap\n"
            "    sudo apparmor_parser -r /etc/apparmor.d/fairlab-bwrap\n"
            "  Windows: grade under WSL 2 (wsl --install), and install bubblewrap there.\n"
            "  macOS: grade on Gradescope, or in a Linux virtual machine such as Lima's.\n"
            "To run uploads that you trust all the same, add --unconfined."
        )


@dataclass(frozen=True)
class Confinement:
    """One way to start the worker."""

    name: str  # "user", "bubblewrap" or "none"
    prefix: list[str]  # of the worker's command
    code: str  # where the worker finds its own code
    in_memory: tuple[str, ...] = ()  # folders of the worker's own, if it has any
    why_not: str = ""

    def seen_as(self, path: Path) -> str:
        """Return where the worker finds an installed file."""
        return _inside(path) if self.name == "bubblewrap" else str(path)

    def command(self, options: str) -> list[str]:
        """Return the command that starts the worker."""
        # -S: no .pth file may put the checkout on the path.
        path = [self.code, *map(self.seen_as, _library_folders())]
        start = f"import gc, sys; gc.disable(); sys.path[:1] = []; sys.path += {path!r}; "
        start += "from autograder.runner.worker import main; main()"
        return [*self.prefix, self.seen_as(Path(PYTHON)), "-S", "-B", "-c", start, options]


def choose(code: Path, private: Sequence[Path], own_machine: bool) -> Confinement:
    """Return the best confinement that works here.

    Another user id is enough only on our `own_machine`, a container with no secret but `private`.
    """
    if own_machine and _another_user_will_do(code, private):
        return Confinement("user", [], str(code))
    why_not = "bubblewrap (bwrap) is not installed"
    if bwrap := shutil.which("bwrap"):
        for size in (["--size", str(MAX_SCRATCH_BYTES)], []):  # Ubuntu 22.04's has no --size
            prefix = [bwrap, *_bubblewrap_options(code, private, size)]
            command = [*prefix, _inside(Path(PYTHON)), "-S", "-V"]
            trial = subprocess.run(command, capture_output=True, text=True)
            if trial.returncode == 0:
                return Confinement("bubblewrap", prefix, "/fairlab", _IN_MEMORY)
        why_not = f"bubblewrap does not work here ({trial.stderr.strip()})"
    return Confinement("none", [], str(code), why_not=why_not)


def _inside(path: Path) -> str:
    """Return where bubblewrap shows `path`. What is under /tmp moves, so that /tmp is writable."""
    return f"/installed{path}" if path.is_relative_to("/tmp") else str(path)


def _numpy() -> Path:
    spec = importlib.util.find_spec("numpy")
    return Path(str(spec and spec.origin))


def _library_folders() -> list[Path]:
    found = map(Path, library_folders())
    return list(dict.fromkeys(p.resolve() for p in [*found, _numpy().parents[1]]))


def _another_user_will_do(code: Path, private: Sequence[Path]) -> bool:
    """Return True if another user can read Python and its libraries, and nothing private."""
    if os.geteuid() != 0:
        return False

    def can_read(path: object) -> bool:
        command = ["test", "-r", str(path)]
        return subprocess.call(command, user=FIRST_USER, group=FIRST_USER, extra_groups=[]) == 0

    try:
        return all(map(can_read, [code, os.__file__, _numpy()])) and not any(map(can_read, private))
    except (OSError, ValueError):  # this container has no such user id
        return False


def _bubblewrap_options(code: Path, private: Sequence[Path], size: list[str]) -> list[str]:
    base = Path(sys.base_prefix).resolve()
    stdlib = Path(sysconfig.get_path("stdlib"))
    wanted = [*map(Path, _SYSTEM), Path(PYTHON), base / "lib", stdlib, *_library_folders()]
    mounts = [path for path in dict.fromkeys(wanted) if path.exists()]
    mounts = [path for path in mounts if not any(other in path.parents for other in mounts)]
    options = ["--unshare-all", "--as-pid-1", "--die-with-parent", "--new-session"]
    options += ["--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev"]
    for path in mounts:
        is_link = path.is_symlink() and path.parent == Path("/")
        options += ["--symlink", os.readlink(path)] if is_link else ["--ro-bind", str(path)]
        options.append(_inside(path))
    masks = _masks(private, mounts)
    # A .venv may lie inside a masked checkout, and our packages inside that: so, outermost first.
    kept = [p for p in [Path(PYTHON), *_library_folders()] if set(masks) & set(p.parents)]
    for path in sorted([*masks, *kept]):
        source = str(path) if path in kept else os.devnull
        options += ["--tmpfs"] if path in masks and path.is_dir() else ["--ro-bind", source]
        options.append(_inside(path))
    options += ["--symlink", "/scratch", "/tmp"]
    options += ["--ro-bind", str(code), "/fairlab", "--chdir", "/"]
    for folder in _IN_MEMORY:
        options += [*size, "--tmpfs", folder]
    for path in [*filter(Path.is_dir, masks), Path("/proc"), Path("/dev"), Path("/")]:
        options += ["--remount-ro", _inside(path)]
    return options


def _masks(private: Sequence[Path], mounts: list[Path]) -> list[Path]:
    """Return what is ours or the course's, and lies inside something that is mounted."""
    others = site.getsitepackages([sys.base_prefix, "/usr", "/usr/local"])
    folders = [*_library_folders(), *map(Path, others)]
    hidden = {
        p.resolve() for p in [*private, *(f / name for f in folders for name in _OUR_PACKAGES)]
    }
    hidden -= set(_library_folders())
    inside = [p for p in hidden if p.exists() and any(mount in p.parents for mount in mounts)]
    in_library = [p for p in inside if p.parent in _library_folders()]
    outermost = [p for p in inside if not any(other in p.parents for other in inside)]
    return sorted({*outermost, *in_library})
