"""Find reasons for a failing check that lie outside the answer's logic."""

import sys
from pathlib import Path

from shared.desk.colab import on_colab


def outdated_notice() -> str:
    """Return what to tell a student whose notebook is of another version than its checks."""
    how = (
        "run `grader.update()` in a new cell"
        if on_colab()
        else f"save and close it, and run `python3 start.py update` in a terminal, in {Path.cwd()}"
    )
    return (
        "NOTE: this notebook is from another version of the student zip than its checks are, so "
        f"its questions may be out of date. To bring it up to date and keep your work, {how}."
    )


class HelperFiles:
    """The student's own modules. Python reads each once, so a later edit has no effect."""

    def __init__(self) -> None:
        self._as_imported: dict[str, tuple[object, Path, int]] = {}
        self._module_count = 0

    def note_imports(self, *_: object) -> None:
        """Note when each newly imported module of the student's was saved. Call after each cell."""
        if len(sys.modules) != self._module_count:
            self._module_count = len(sys.modules)
            own = {path.stem for path in Path().iterdir()} - {"shared"}
            names = [name for name in list(sys.modules) if name.partition(".")[0] in own]
        else:
            names = list(self._as_imported)
        for name in names:
            spec = getattr(sys.modules.get(name), "__spec__", None)
            # A reload gives the module a new spec.
            if spec and spec.origin and spec is not self._as_imported.get(name, [None])[0]:
                self._as_imported[name] = (spec, Path(spec.origin), _saved_at(Path(spec.origin)))

    def edited(self) -> list[str]:
        """Return the names of the files that were saved again after they were imported."""
        if "IPython.extensions.autoreload" in sys.modules:
            return []
        self.note_imports()
        return [
            path.name for _, path, then in self._as_imported.values() if _saved_at(path) != then
        ]


def _saved_at(path: Path) -> int:
    return path.stat().st_mtime_ns if path.is_file() else 0
