"""Digest, by content, everything that a unit's build depends on."""

import hashlib
import json
import os
import re
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from autograder.build.output import Files, cache_folder, folder_files
from autograder.course import BUNDLED, Course

_ENGINE = ("shared", "autograder/units", "autograder/build", "autograder/runner")
_UNIT_FOLDERS = ("solutions", "autograder/questions")
# A line of a notebook's source that is a comment, as all of its prose is, and opens no cell.
_PROSE_LINE = re.compile(rb"(?m)^#(?! %%).*\n")
_SYSTEM_FOLDERS = ("/dev", "/etc", "/proc", "/sys", "/usr", sys.prefix, sys.base_prefix)


def digest_of(files: Mapping[str, bytes], *facts: Any) -> str:
    """Return a digest of the names and contents of `files`, and of `facts`, which suit JSON."""
    contents = {name: hashlib.sha256(files[name]).hexdigest() for name in sorted(files)}
    return hashlib.sha256(json.dumps([contents, facts]).encode()).hexdigest()


def source_fingerprint(course: Course, unit: str, *, prose: bool = True) -> str:
    """Return a digest of the engine, the library, and the unit's files and settings.

    Without `prose`, it leaves out the notebook's text and the written questions.
    """
    files = _unit_files(course, unit)
    if not prose:
        names = [name for name in files if not name.endswith("/written.toml")]
        files = {name: _without_prose(name, files[name]) for name in names}
    settings = course.settings
    return digest_of(
        files | _engine_files(),
        settings.model_dump(mode="json", exclude={"units", "roster"}),
        settings.unit(unit).model_dump(mode="json", exclude_unset=True),
    )


def answers_fingerprint(course: Course) -> str:
    """Return a digest of the engine and of every unit's answers, which no student zip may hold."""
    files = {}
    for root in course.roots:
        for path in [*root.glob("solutions/**/*.py"), *root.glob("solutions/*/written.toml")]:
            if path.is_file() and not path.name.startswith("."):
                files[str(path)] = _without_prose(path.as_posix(), path.read_bytes())
    return digest_of(files | _engine_files())


@cache
def installed_versions() -> list[str]:
    """Return the version of Python, and the name and version of each installed package."""
    # The names of these folders hold both, and reading their files would take a tenth of a second.
    patterns = ("*.dist-info", "*.egg-info")
    found = {path.name for folder in sys.path for p in patterns for path in Path(folder).glob(p)}
    return [sys.version, *sorted(found)]


@cache
def _engine_files() -> Files:
    """Return the files of the engine and the library. A process runs one version of them."""
    folders = [folder_files(BUNDLED / name, name) for name in _ENGINE]
    return {name: content for files in folders for name, content in files.items()}


def _without_prose(name: str, content: bytes) -> bytes:
    return _PROSE_LINE.sub(b"", content) if name.endswith("/notebook.py") else content


def _unit_files(course: Course, unit: str) -> Files:
    """Return the files of `unit`, of each unit that its code names, and of no unit."""
    units = course.units
    files: Files = {}
    for label, root in zip(("bundled", "own"), reversed(course.roots), strict=False):
        for folder in _UNIT_FOLDERS:
            files |= folder_files(root / folder, f"{label}/{Path(folder).name}")
    owners = {name: name.split("/")[2] for name in files}
    wanted = {unit} | set(owners.values()) - set(units)
    unread = set(wanted)
    while unread:
        owner = unread.pop()
        code = b"".join(files[n] for n in files if owners[n] == owner and n.endswith(".py"))
        named = {other for other in units if other.encode() in code} - wanted
        wanted |= named
        unread |= named
    return {name: content for name, content in files.items() if owners[name] in wanted}


class OtherFiles:
    """The files that a unit's code has read outside the folders that its fingerprint covers.

    They go by their paths from `root`, the folder that holds the unit.
    """

    def __init__(self, root: Path) -> None:
        self.root = root
        self._opened: set[str] = set()

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Note each file that Python opens inside the `with` block."""
        watchers = _watchers()
        watchers.append(self._opened)
        try:
            yield
        finally:
            watchers.pop()

    def digests(self) -> dict[str, str]:
        """Return the digest of each such file that still exists, by its path."""
        covered = [BUNDLED / folder for folder in (*_ENGINE, *_UNIT_FOLDERS)]
        covered += [self.root / folder for folder in _UNIT_FOLDERS]
        covered += [cache_folder(), Path(sysconfig.get_path("purelib"))]
        covered += [Path(name) for name in _SYSTEM_FOLDERS if not self.root.is_relative_to(name)]
        digests = {}
        for path in sorted(map(Path, self._opened)):
            name = path.relative_to(self.root) if path.is_relative_to(self.root) else path
            is_hidden = any(part.startswith(".") for part in name.parts)  # libraries' own caches
            if not is_hidden and not any(map(path.is_relative_to, covered)) and path.is_file():
                digests[name.as_posix()] = _digest_of_file(path)
        return digests

    def are_unchanged(self, digests: Mapping[str, str]) -> bool:
        """Return True if each file of an earlier call of `digests` has the same content now."""
        paths = {self.root / name: digest for name, digest in digests.items()}
        return all(p.is_file() and _digest_of_file(p) == digest for p, digest in paths.items())


def _digest_of_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def _watchers() -> list[set[str]]:
    """Return the sets that get the path of each file opened. Python cannot remove such a hook."""
    watchers: list[set[str]] = []

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and watchers and not isinstance(arguments[0], int):
            path = os.fsdecode(arguments[0])
            if not path.endswith((".py", ".pyc")):
                for opened in watchers:
                    opened.add(os.path.abspath(path))

    sys.addaudithook(note)
    return watchers
