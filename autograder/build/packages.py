"""Collect the `shared` package that goes into a unit's zips."""

import re
from pathlib import Path

from autograder.build.output import Files, folder_files
from autograder.course import BUNDLED
from autograder.units.source import as_shipped, read_source
from autograder.units.unit import Unit
from shared.notebook import released

_USED_DEMOS = re.compile(rb"\bshared\.demos\.(\w+)")


def shared_package(unit: Unit) -> Files:
    """Return `shared`, with the demos of `unit`, and any that those name, in shared/demos."""
    files = folder_files(BUNDLED / "shared", "shared")
    files = {name: content for name, content in files.items() if not _is_other_units(name, unit)}
    notebook = as_shipped(read_source(unit.source.path)).encode()
    wanted = {unit.name} | _demos_named_in({"notebook.py": notebook})
    added: set[str] = set()
    while wanted - added:
        name = min(wanted - added)
        added.add(name)
        demos = _demos(unit, name)
        wanted |= _demos_named_in(demos)
        files |= demos
    files["shared/demos/__init__.py"] = b'"""The code behind the provided cells."""\n'
    return files


def _is_other_units(name: str, unit: Unit) -> bool:
    return Path(name).parent.name == released.FOLDER.name and Path(name).stem != unit.name


def _demos(unit: Unit, name: str) -> Files:
    files: Files = {}
    # A course's copy of a unit has the last word on each file.
    for root in dict.fromkeys([BUNDLED, unit.source.root]):
        folder, shipped = root / "solutions" / name / "demos", f"shared/demos/{name}"
        for path, content in folder_files(folder, shipped).items():
            if path.endswith(".py"):
                content = as_shipped(read_source(folder / Path(path).relative_to(shipped))).encode()
            files[path] = content
    return files


def _demos_named_in(files: Files) -> set[str]:
    sources = (content for name, content in files.items() if name.endswith(".py"))
    return {found.decode() for text in sources for found in _USED_DEMOS.findall(text)}
