"""IPython, set up to run a notebook that nobody watches: it shows nothing and installs nothing."""

import __future__

import asyncio
import fnmatch
import re
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

from IPython.core.compilerop import CachingCompiler
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from shared.execution.statements import Statement, StatementKind
from shared.notebook.cells import notebook_cells

_INSTALLS = re.compile(r"\b(pip[\d.]*|conda|mamba|apt|apt-get|brew|uv)\b.*\b(un)?install\b", re.S)
_IDLE_MAGICS = ("pip", "conda", "mamba", "micromamba", "uv", "debug", "pdb", "pinfo", "pinfo2")


class _Compiler(CachingCompiler):
    """Names a step's code after its cell, so that a traceback says "cell 12, line 3"."""

    label = ""

    def cache(self, *args: Any, **options: Any) -> str:
        label, self.label = self.label, ""  # a magic may run code of its own inside the step
        return label or super().cache(*args, **options)


class _Store(dict[str, Any]):
    """What %store and %cd keep, which IPython would write to the user's profile."""

    def keys(self, pattern: str = "*") -> Any:
        return fnmatch.filter(self, pattern)


class Shell(InteractiveShell):
    """Call `run` for each step, in a process that is there for nothing else."""

    compiler_class = _Compiler
    shown_error: BaseException | None = None
    _loop: asyncio.AbstractEventLoop | None = None

    def run(self, step: Statement, ends_cell: bool) -> BaseException | None:
        """Run a step as Jupyter's kernel runs a cell, and return its first error."""
        self.shown_error, python = None, step.text
        try:
            if step.kind is StatementKind.TEXT:
                blank_lines = python[: len(python) - len(python.lstrip())].count("\n")
                python = "\n" * blank_lines + self.transform_cell(python)
        except Exception as unreadable:
            return unreadable
        python = "\n" * (step.line - 1) + python
        error = self._run_in_the_loop(step, python, ends_cell)
        if step.kind is StatementKind.FUNCTION and isinstance(error, NameError | AttributeError):
            # Python 3.14 does not evaluate annotations, so on no version may one cost an answer.
            flags = self.compile.flags
            self.compile.flags |= __future__.annotations.compiler_flag
            self._run_in_the_loop(step, python, ends_cell)
            self.compile.flags = flags
        return error

    def _run_in_the_loop(
        self, step: Statement, python: str, ends_cell: bool
    ) -> BaseException | None:
        if self._loop is None:
            self._loop = asyncio.new_event_loop()
            asyncio.set_event_loop(self._loop)
        self.compile.label = step.label
        # Only a cell's last statement has an output, and a place in `Out`.
        running = self.run_cell_async(
            step.text, store_history=True, silent=not ends_cell, transformed_cell=python
        )
        result = self._loop.run_until_complete(running)
        return result.error_before_exec or result.error_in_exec or self.shown_error

    def showtraceback(self, *args: Any, **options: Any) -> None:
        """Keep the error, since a magic such as %run only shows it."""
        self.shown_error = self.shown_error or sys.exc_info()[1]

    showsyntaxerror = showindentationerror = showtraceback

    def _format_exception_for_storage(self, *args: Any, **options: Any) -> dict[str, Any]:
        return {}  # nobody reads the history, and colouring a traceback is slow

    def ask_exit(self) -> None:
        raise SystemExit

    def enable_gui(self, gui: str | None = None) -> None:
        pass

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        return None, "agg"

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

    def safe_execfile_ipy(self, fname: Any, *args: Any, **options: Any) -> None:
        """Run a notebook for %run without nbformat, which the grader does not have."""
        if not str(fname).endswith(".ipynb"):
            return super().safe_execfile_ipy(fname, *args, **options)
        for cell in notebook_cells(Path(fname).read_bytes()):
            if cell.kind == "code":
                self.run_cell(cell.source, silent=True)
        return None


@cache
def the_shell() -> Shell:
    """Return this process's shell, which takes over `__main__`. Its forks inherit it unused."""
    config = Config({"HistoryManager": {"enabled": False}})
    with tempfile.TemporaryDirectory() as profile:
        shell = Shell.instance(config=config, ipython_dir=profile)
        shell.db = _Store()
        shell.run_line_magic("load_ext", "storemagic")
        shell.run_cell("pass")  # IPython imports some of itself only now
    return shell


def _once(magic_name: str, options: str) -> str:
    """Return a magic's options such that %timeit runs its code once, and not for seconds."""
    if magic_name != "timeit":
        return options
    flags = re.match(r"(?:\s*-[a-z]\s*\d*(?=\s|$))*", options)
    end = flags.end() if flags else 0
    return "-n 1 -r 1 " + re.sub(r"-[nr]\s*\d+", "", options[:end]) + options[end:]
