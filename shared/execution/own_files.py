"""The student's own files: which go with the notebook, and how they are laid out for a run."""

import shutil
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

MAX_BYTES = 20_000_000  # of all the modules and data together
MAX_COPIED_BYTES = 1_000_000  # of a file of the unit's data; a larger one is linked
_CLUTTER = {"__MACOSX", "__pycache__", "venv", "site-packages", "node_modules", "Thumbs.db"}


@dataclass(frozen=True)
class OwnFiles:
    contents: dict[str, bytes] = field(default_factory=dict)  # by path
    home: str = "."  # the notebook's folder among them

    def write(self, folder: Path) -> Path:
        """Returns the notebook's folder."""
        home = folder / self.home
        home.mkdir(parents=True, exist_ok=True)
        for name, content in self.contents.items():
            # An archive may hold a file and a folder of one name, or a name that no disk takes.
            if all(
                len(part.encode(errors="replace")) < 256 and "\0" not in part
                for part in name.split("/")
            ):
                with suppress(FileExistsError, NotADirectoryError, IsADirectoryError, UnicodeError):
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    (folder / name).write_bytes(content)
        return home

    def lay_out(self, folder: Path, data: Path) -> Path:
        """Writes them into `folder`, with the unit's `data`. Returns the notebook's folder."""
        home = self.write(folder)
        for path in data.glob("*"):
            with suppress(FileExistsError, NotADirectoryError):
                (home / "data").mkdir(exist_ok=True)
                _provide(path, home / "data" / path.name)
        with suppress(OSError):  # for code that opens a file of the library by its path
            (home / "shared").symlink_to(data.with_name("shared"), target_is_directory=True)
        return home

    def module_folders(self, folder: Path) -> list[str]:
        """A module is found wherever it lies, since the student's paths are not ours."""
        modules = (name for name in self.contents if name.endswith(".py"))
        return sorted({str((folder / name).parent) for name in modules})


def choose_files(sizes: Mapping[str, int], code: str) -> tuple[list[str], list[str]]:
    """The files that fit, and those that the notebook's `code` names and that do not."""

    def is_named(name: str) -> bool:
        return PurePosixPath(name).name in code

    chosen, left_out, room = [], [], MAX_BYTES
    for name in sorted(sizes, key=lambda n: (not n.endswith(".py"), not is_named(n), sizes[n])):
        if sizes[name] <= room:
            chosen.append(name)
            room -= sizes[name]
        elif is_named(name):
            left_out.append(name)
    return chosen, left_out


def past_the_limit(name: str) -> str:
    return (
        f"{name} is not given to your code: with it, your own files are past the limit of "
        f"{MAX_BYTES // 10**6} MB."
    )


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name in _CLUTTER


def _provide(source: Path, target: Path) -> None:
    """A copy where that is cheap, since the notebook may save over it."""
    is_small = source.is_file() and source.stat().st_size <= MAX_COPIED_BYTES
    if not is_small and sys.platform != "win32":  # where a link takes an administrator's rights
        target.symlink_to(source)
    elif not target.exists():
        (shutil.copytree if source.is_dir() else shutil.copyfile)(source, target)
