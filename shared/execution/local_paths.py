"""Whole paths in a student's code, such as /home/ann/lab/x.csv. The grader has no such file."""

import os
import re
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from shared.execution.own_files import is_clutter

_WHOLE_PATH = re.compile(
    r"""(?:["']|^\s*[%!]\w+ +)((?:~?/|[A-Za-z]:[\\/])[^"'\n{}\0]{2,300})""", re.MULTILINE
)
_ON_EVERY_MACHINE = ("/dev", "/etc", "/proc", "/sys", "/tmp", "/usr")


class LocalPaths:
    """The whole paths in `sources`. `kit` is the unzipped folder; the code runs in `copy`."""

    def __init__(self, sources: Iterable[str], kit: Path, copy: Path) -> None:
        texts = {text.strip() for source in sources for text in _WHOLE_PATH.findall(source)}
        self._named = {Path(os.path.expanduser(text)) for text in texts}
        self._kit = kit
        self._ours = {copy, kit / "shared", Path(sys.prefix), Path(sys.base_prefix)}
        self._common = {Path(tempfile.gettempdir()), *map(Path, _ON_EVERY_MACHINE)}

    def include(self, path: Path) -> bool:
        """Return True if the code reaches `path` by a whole path that the grader lacks."""
        folders = {path, *path.parents}
        if folders.isdisjoint(self._named) or not folders.isdisjoint(self._ours):
            return False
        is_common = self._kit not in folders and not folders.isdisjoint(self._common)
        is_imported = path.suffix == ".py" and not folders.isdisjoint(map(Path, sys.path))
        return not (is_common or is_imported or any(map(is_clutter, path.parts)))


def only_here(path: str) -> str:
    """Return what a student is told of such a path."""
    return (
        f"{path} is on your computer only. Keep the file beside the notebook, and name it without "
        f'its folder: "{Path(path).name}"'
    )
