"""The student's own files: which go with the notebook, and how they are laid out for a run.

Hidden files, and the student's `shared/` and `tests/`, are left out. The unit's large data files
are read-only.
"""

import os
import re
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path, PurePosixPath

MAX_BYTES = 20_000_000  # of all the modules and data together
MAX_COPIED_BYTES = 1_000_000  # of a file of the unit's data; a larger one is linked
MAX_LISTED = 500  # files of one folder beside the notebook, with its subfolders
_OURS = {"shared", "tests", "start.py"}
_CLUTTER = {"__MACOSX", "__pycache__", "venv", "site-packages", "node_modules", "Thumbs.db"}


@dataclass(frozen=True)
class OwnFiles:
    """The modules and data that lie beside a notebook when it runs."""

    contents: dict[str, bytes] = field(default_factory=dict)  # by path
    home: str = "."  # the notebook's folder among them

    def write(self, folder: Path) -> Path:
        """Write the files into `folder`, and return the notebook's folder."""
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
        """Write the files into `folder` with the unit's `data`. Return the notebook's folder."""
        home = self.write(folder)
        for path in data.glob("*"):
            with suppress(FileExistsError, NotADirectoryError):
                (home / "data").mkdir(exist_ok=True)
                _provide(path, home / "data" / path.name)
        with suppress(OSError):  # for code that opens a file of the library by its path
            (home / "shared").symlink_to(data.with_name("shared"), target_is_directory=True)
        return home

    def module_folders(self, folder: Path) -> list[str]:
        """Return every folder that holds a module, since the student's paths are not ours."""
        modules = (name for name in self.contents if name.endswith(".py"))
        return sorted({str((folder / name).parent) for name in modules})


def choose_files(sizes: Mapping[str, int], code: str) -> tuple[list[str], list[str]]:
    """Return the files that fit the limit, and those that `code` names and that do not."""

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


def files_beside(notebook: Path, code: str) -> dict[str, int]:
    """Return the size of each file that a notebook on the student's machine may use, by path.

    It may lie in Downloads or beside a mounted drive. So a folder is listed only if the `code`
    imports it or begins a path with it, and only in part if it is large.
    """
    home = notebook.parent
    quoted = set(re.findall(r"""["'](?:\./)?([^"'\n\0]{1,200})["']""", code))
    quoted.update(re.findall(r"(?m)^\s*[%!]\w+ +(?:-\w+ +)*(?:\./)?(\S{1,200})", code))
    named = {re.split(r"[/\\]", text)[0] for text in quoted}
    named.update(re.findall(r"(?m)^\s*(?:from|import)\s+(\w+)", code))
    paths = [
        home / text for text in quoted if "/" in text and not re.match(r"[/~]|.*\.\.|.:", text)
    ]
    for entry in home.iterdir():
        if not os.path.isdir(entry):
            paths.append(entry)
        elif entry.name in named - _OURS and not os.path.ismount(entry):
            paths += islice(_walk(entry), MAX_LISTED)
    sizes = {}
    for path in paths:
        parts = path.relative_to(home).parts
        is_unused = path == notebook or (
            path.suffix in (".ipynb", ".zip") and path.name not in code
        )
        is_readable = os.path.isfile(path) and os.access(path, os.R_OK)
        if is_readable and not (is_unused or parts[0] in _OURS or any(map(is_clutter, parts))):
            sizes["/".join(parts)] = path.stat().st_size
    return sizes


def _walk(folder: Path) -> Iterator[Path]:
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in (entry for entry in entries if not is_clutter(entry.name)):
            yield Path(entry)
            if entry.is_dir(follow_symlinks=False):
                yield from _walk(Path(entry))


def past_the_limit(name: str) -> str:
    """Return what a student is told of a file that was left out."""
    return (
        f"{name} is not given to your code: with it, your own files are past the limit of "
        f"{MAX_BYTES // 10**6} MB."
    )


def is_clutter(name: str) -> bool:
    """Return True for a hidden file or folder, an environment, or what a system leaves behind."""
    return name.startswith(".") or name in _CLUTTER


def _provide(source: Path, target: Path) -> None:
    """Copy where that is cheap, and else link, since the notebook may save over it."""
    is_small = source.is_file() and source.stat().st_size <= MAX_COPIED_BYTES
    if not is_small and sys.platform != "win32":  # where a link takes an administrator's rights
        target.symlink_to(source)
    elif not target.exists():
        (shutil.copytree if source.is_dir() else shutil.copyfile)(source, target)
