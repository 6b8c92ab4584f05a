"""The process of one session of the hand-in check. It notes which files the code reads."""

import json
import os
import pickle
import sys
from pathlib import Path
from typing import Any

from shared.execution.local_paths import LocalPaths, only_here
from shared.execution.packages import hide_other_packages


def main() -> None:
    """Run the job that lies in the current folder, and report to the standard output."""
    folder = Path.cwd()
    options = json.loads((folder / "options").read_text())
    data, kit = Path(options["data"]), sys.path[-1]
    sys.path += options["folders"]
    # Of the student's folder only `shared` is left in view: their modules must come from the copy.
    hide_other_packages(options["packages"], options["folders"], kit)
    job = pickle.loads((folder / "job").read_bytes())
    reports = os.dup(1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    notes = os.open(folder / "opened", os.O_WRONLY)
    home = f"{folder / 'own'}{os.sep}"
    modules = (code for name, code in job.setting.files.contents.items() if name.endswith(".py"))
    sources = [*job.setting.sources.values(), *(code.decode(errors="replace") for code in modules)]
    local_paths = LocalPaths(sources, data.parent, folder)

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int):
            path = os.path.abspath(os.fsdecode(arguments[0]))
            if local_paths.include(Path(path)):
                os.write(notes, f"{json.dumps(path)}\n".encode())
                raise FileNotFoundError(only_here(path))
            if path.startswith(home) and not arguments[2] & os.O_WRONLY:
                name = path.removeprefix(home).replace(os.sep, "/")
                os.write(notes, f"{json.dumps(name)}\n".encode())

    sys.addaudithook(note)
    job.run(Path(home), data, reports)
    os._exit(0)
