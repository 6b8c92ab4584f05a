"""The process of one session in a rehearsal. It notes which of the student's files are read."""

import json
import os
import pickle
import sys
from pathlib import Path
from typing import Any

from shared.execution.local_paths import LocalPaths, only_here


def main() -> None:
    folder, data = map(Path, sys.argv[1:])
    # The student's own folder may be on the path, and its modules must come from the copy.
    sys.path[:] = [entry for entry in sys.path if entry not in ("", str(Path(__file__).parents[2]))]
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
