"""A notebook's namespace, and the running of its statements as a Jupyter kernel would."""

import builtins
import importlib
import inspect
import linecache
import marshal
import site
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

from shared.execution.statements import Statement

Function = Callable[..., Any]
_UNBOUND = object()


class QuietChecker:
    """Stands in for the notebook's `grader`: its checks, guesses and export do nothing."""

    def __init__(self, *unit: Any, **options: Any) -> None:
        self._data = Path.cwd() / "data"

    def ready(self, *questions: str, data: str | None = None) -> bool:
        return not _any_to_do(questions) and (data is None or self.data(data).exists())

    def data(self, name: str) -> Path:
        return self._data / name

    def debug(self, *question: Any, **options: Any) -> "_NoCase":
        return _NoCase()

    def __getattr__(self, name: str) -> Callable[..., None]:
        return lambda *args, **kwargs: None


class _NoCase:
    def __bool__(self) -> bool:
        return False

    def __getattr__(self, name: str) -> Any:
        raise AttributeError("`grader.debug` gives no case here, so no answer may depend on one")


class Kernel:
    """It takes over `__main__`, so make it in a process that is there for nothing else.

    IPython takes a fifth of a second to start, so it is started only for a notebook that uses it.
    """

    def __init__(self, sources: Mapping[str, str], answers: Iterable[str]) -> None:
        self.home = Path.cwd()
        self.answers = frozenset(answers)
        self.functions: dict[str, Function] = {}  # each answer's last definition
        self._lent: dict[str, Function] = {}
        self._cell = 0
        self._excused: BaseException | None = None
        self._output: Any = None  # the last that a cell showed
        self._starter = sys.modules["__main__"]  # its functions need it alive
        self._main = sys.modules["__main__"] = ModuleType("__main__")
        self.names = vars(self._main)
        desk = sys.modules["shared.desk"] = ModuleType("shared.desk")
        vars(desk).update(Checker=QuietChecker)
        self.names.update(grader=QuietChecker(), __builtins__=builtins, Out={})
        self.names["In"] = ["", *(source for source in sources.values() if source.strip())]
        vars(builtins).update(get_ipython=lambda: self.shell, display=_display)
        site.setquit()
        site.sethelper()
        sys.argv = [""]
        for label, source in sources.items():
            if label.endswith(".py"):  # the upload is a script
                self.names["__file__"] = str(self.home / label)
            linecache.cache[label] = (len(source), None, source.splitlines(keepends=True), label)

    @cached_property
    def shell(self) -> Any:
        from shared.execution.shell import start_shell

        kept = dict(self.names)
        shell = start_shell(self._main, self.home)
        self.names.update({"_": self._output} | kept)
        return shell

    @cached_property
    def _loop(self) -> Any:
        import asyncio

        asyncio.set_event_loop(loop := asyncio.new_event_loop())
        return loop

    def run(
        self, statement: Statement, excuses_annotations: bool = True
    ) -> tuple[dict[str, bool], BaseException | None]:
        """The names that it bound, each with whether it is callable or a module, and its error."""
        if statement.is_stub and statement.binds <= self.functions.keys():
            return {}, None  # an untouched copy of the stub does not undo an answer
        if _any_to_do(statement.waits_for):
            return {}, None
        self._prepare(statement)
        before = dict(self.names)
        error = self._execute(statement.code, statement)
        if isinstance(error, RuntimeError) and "no running event loop" in str(error):
            error = self._loop.run_until_complete(self._execute_in_the_loop(statement))
        # A lost import need not cost a signature.
        if error and statement.unannotated and excuses_annotations:
            self._excused, error = error, self._execute(statement.unannotated, statement)
        bound = {}
        for name, value in list(self.names.items()):
            if before.get(name, _UNBOUND) is value or not isinstance(name, str):
                continue
            if name in self.functions and _only_raises(value):  # a stub from a module
                self.names[name] = self.functions[name]
                continue
            bound[name] = callable(value) or issubclass(type(value), ModuleType)
            if name in self.answers and callable(value):
                self.functions[name] = value
        if self._lent:
            self._bind_lent()
        return bound, error

    def take_shown_error(self) -> BaseException | None:
        """One that was excused, or that a magic such as %run has printed. It ends no cell."""
        error, self._excused = self._excused, None
        if "shell" in vars(self):
            error, self.shell.shown_error = self.shell.shown_error or error, None
        return error

    def lend(self, functions: Mapping[str, Function]) -> None:
        """From now on these names mean these functions, whatever the notebook binds to them."""
        self._lent = dict(functions)
        self._bind_lent()

    def _prepare(self, statement: Statement) -> None:
        if "get_ipython" in statement.mentions:
            self.shell  # noqa: B018 (IPython's own get_ipython finds only a shell that is running)
        if any(module.startswith("asyncio") for module in statement.imports):
            self._loop  # noqa: B018 (so that tasks are made for the loop that will await them)
        if statement.place.cell != self._cell and "shell" in vars(self):
            self.shell.events.trigger("pre_run_cell", None)  # %autoreload waits for this
        self._cell = statement.place.cell
        if not statement.is_provided and statement.imports:
            importlib.invalidate_caches()  # the cell before may have written the module

    def _execute(self, marshalled: bytes, statement: Statement) -> BaseException | None:
        code = marshal.loads(marshalled)
        try:
            value = eval(code, self.names)
            if code.co_flags & inspect.CO_COROUTINE:
                value = self._loop.run_until_complete(value)
        except BaseException as error:
            return error
        if statement.place.is_last and value is not None:
            self._keep_output(statement.place.cell, value)
        return None

    async def _execute_in_the_loop(self, statement: Statement) -> BaseException | None:
        """A kernel runs every cell so. A script runs none so, and may call `asyncio.run`."""
        return self._execute(statement.code, statement)

    def _keep_output(self, cell: int, value: Any) -> None:
        names = self.names
        if names.get("_") is self._output:  # else the name is the student's by now
            names.update({"___": names.get("__"), "__": names.get("_"), "_": value})
        self._output = names[f"_{cell}"] = value
        with suppress(Exception):  # `Out` may be the student's by now
            names["Out"][cell] = value

    def _bind_lent(self) -> None:
        """An answer may live in a module of the student's own, and look its helpers up there."""
        self.names.update(self._lent)
        for function in self.functions.values():
            scope = getattr(function, "__globals__", {})
            if function not in self._lent.values():
                scope.update({name: self._lent[name] for name in self._lent if name in scope})


def _display(*args: Any, display_id: Any = None, **kwargs: Any) -> Any:
    """Nobody looks. With an id, the caller gets a handle to show more by."""
    return SimpleNamespace(display=_display, update=_display) if display_id else None


def _any_to_do(answers: Iterable[str]) -> bool:
    """A run for one answer leaves out the others, so only a stub says that one is to do."""
    return any(_only_raises(getattr(sys.modules["__main__"], name, None)) for name in answers)


def _only_raises(value: Any) -> bool:
    if type(value) is not FunctionType:
        return False
    code = value.__code__
    return code.co_names == ("NotImplementedError",) and len(code.co_code) <= 32
