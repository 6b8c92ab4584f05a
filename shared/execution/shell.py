"""The IPython shell that runs a notebook's magics and shell lines. It installs nothing."""

import re
import subprocess
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from shared.notebook.cells import notebook_cells

_INSTALLS = re.compile(r"\b(pip[\d.]*|conda|mamba|apt|apt-get|brew|uv)\b.*\b(un)?install\b", re.S)
_IDLE_MAGICS = ("pip", "conda", "mamba", "micromamba", "uv", "debug", "pdb", "pinfo", "pinfo2")


class Shell(InteractiveShell):
    shown_error: BaseException | None = None

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        self.shown_error = self.shown_error or sys.exc_info()[1]

    def system(self, cmd: str) -> None:
        if not _INSTALLS.search(cmd):
            self.user_ns["_exit_code"] = subprocess.call(self.var_expand(cmd, depth=1), shell=True)

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        return super().getoutput("" if _INSTALLS.search(cmd) else cmd, split, depth + 1)

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if magic_name in _IDLE_MAGICS:
            return None
        return super().run_line_magic(magic_name, _once(magic_name, line), _stack_depth + 1)

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        if magic_name in ("bash", "sh", "script") and _INSTALLS.search(cell):
            return None
        return super().run_cell_magic(magic_name, _once(magic_name, line), cell)

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        return None, "agg"

    def safe_execfile_ipy(self, fname: Any, *args: Any, **kwargs: Any) -> None:
        """IPython reads a notebook with nbformat, which the grader does not have."""
        if not str(fname).endswith(".ipynb"):
            return super().safe_execfile_ipy(fname, *args, **kwargs)
        for cell in notebook_cells(Path(fname).read_bytes()):
            if cell.kind == "code":
                self.run_cell(cell.source, silent=True)
        return None


def start_shell(main: ModuleType, folder: Path) -> InteractiveShell:
    config = Config({"HistoryManager": {"enabled": False}})
    return Shell.instance(user_module=main, config=config, ipython_dir=str(folder / ".ipython"))


def _once(magic_name: str, options: str) -> str:
    """%timeit would spend seconds on repeats, whose effects are those of the first."""
    if magic_name != "timeit":
        return options
    flags = re.match(r"(?:\s*-[a-z]\s*\d*(?=\s|$))*", options)
    end = flags.end() if flags else 0
    return "-n 1 -r 1 " + re.sub(r"-[nr]\s*\d+", "", options[:end]) + options[end:]
