"""Write what a build made, so that the last good copy stays whole until the new one is."""

import io
import json
import math
import shutil
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from autograder.build.kits import Files

EXECUTABLE = ("setup.sh", "run_autograder", "start.py")


def zip_bytes(files: Files) -> bytes:
    """The same files give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name, date_time=(2020, 1, 1, 0, 0, 0))
            entry.external_attr = (0o100755 if name in EXECUTABLE else 0o100644) << 16
            archive.writestr(entry, files[name], zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def write_files(folder: Path, files: Files) -> None:
    """Each file is replaced only once all are written. Others in `folder` are left alone."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".building-") as staging:
        for index, content in enumerate(files.values()):
            Path(staging, str(index)).write_bytes(content)
        for index, name in enumerate(files):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            Path(staging, str(index)).replace(folder / name)


def stale_files(folder: Path, files: Files) -> list[str]:
    """The names that differ from `folder` by more than the rounding of another machine."""
    tests = [*folder.glob("tests/*.py"), *folder.glob("tests/cases/*.json")]
    left_over = {path.relative_to(folder).as_posix() for path in tests} - files.keys()
    changed = {name for name, content in files.items() if not _is_current(folder / name, content)}
    return sorted(left_over | changed)


def refresh_assignment(folder: Path, files: Files) -> None:
    stale = stale_files(folder, files)
    for name in stale:
        path = folder / name
        if name not in files:
            path.unlink()
        elif path.is_file() and b'"output_type"' in path.read_bytes():
            # Someone has worked in this notebook.
            copies = len(list(folder.glob(f"{path.stem}-worked-*")))
            shutil.copy(path, path.with_stem(f"{path.stem}-worked-{copies + 1}"))
    write_files(folder, {name: files[name] for name in stale if name in files})


def _is_current(path: Path, content: bytes) -> bool:
    if not path.is_file():
        return False
    if path.read_bytes().replace(b"\r\n", b"\n") == content:
        return True
    try:
        is_cases = path.name.endswith(".public.json")
        return is_cases and _close(json.loads(path.read_bytes()), json.loads(content))
    except ValueError:
        return False


def _close(old: Any, new: Any) -> bool:
    if isinstance(old, float) and isinstance(new, float):
        both_nan = math.isnan(old) and math.isnan(new)
        return both_nan or math.isclose(old, new, rel_tol=1e-5, abs_tol=2e-6)
    if isinstance(old, dict) and isinstance(new, dict):
        return list(old) == list(new) and _close(list(old.values()), list(new.values()))
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_close, old, new))
    return bool(old == new)
