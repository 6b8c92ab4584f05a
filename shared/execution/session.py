"""One process's work: run a notebook's statements, then put its answers to their tasks.

All of this runs beside the student's code. It reports a line of JSON at each step, so that
whoever watches knows which step a crash or a hang belongs to.
"""

import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import Any

from shared.execution.imports import limit_imports, read_newer_syntax
from shared.execution.kernel import Function, Kernel
from shared.execution.own_files import OwnFiles
from shared.execution.plans import Plan
from shared.execution.program import Program
from shared.execution.statements import Statement
from shared.feedback.cases import CaseSet
from shared.feedback.observe import Outcome
from shared.feedback.suite import Suite, load_checks
from shared.feedback.tracebacks import explain
from shared.hints import search

MAX_LINE_BYTES = 1024 * 1024
MAX_ERROR_CHARACTERS = 2_000
_SEED = 1_865_293  # no question asks for it, so an answer that forgets its seed is found out
_SEEDS = {"random": "seed", "numpy.random": "seed", "torch": "default_generator.manual_seed"}
Report = Callable[[Any], None]


@dataclass(frozen=True)
class Calls:
    """Call an answer on each case. It gives an outcome for each."""

    question: str
    inputs: dict[str, Any]  # a CaseSet with no expected value, as JSON

    @property
    def count(self) -> int:
        return len(self.inputs["cases"])

    def prepare(self, checks: dict[str, Any]) -> Callable[[Function], Iterator[Any]]:
        cases = CaseSet.from_json(self.inputs, checks)
        return lambda answer: (cases.observe(answer, case).to_json() for case in cases.cases)


@dataclass(frozen=True)
class Search:
    """Look for the slip in a wrong answer. It gives what was found, once."""

    question: str
    public: dict[str, Any]  # a CaseSet, as JSON
    settled: list[str]
    hidden_inputs: dict[str, Any] | None = None
    count = 1

    def prepare(self, checks: dict[str, Any]) -> Callable[[Function], Iterator[Any]]:
        public = CaseSet.from_json(self.public, checks)
        return lambda answer: iter([search(answer, public, self.settled)])


Task = Calls | Search


@dataclass(frozen=True)
class Setting:
    """What every run of one upload has in common."""

    sources: dict[str, str]  # by label
    answers: list[str]
    libraries: list[str]
    checks_source: str
    files: OwnFiles

    @classmethod
    def of(cls, program: Program, suite: Suite, files: OwnFiles) -> "Setting":
        return cls(program.sources, suite.answers, suite.libraries, suite.checks_source, files)


@dataclass(frozen=True)
class Job:
    setting: Setting
    plan: Plan
    tasks: list[Task]
    lent: dict[str, str] = field(default_factory=dict)  # the reference's source, by answer

    def run(self, folder: Path, data: Path, descriptor: int) -> None:
        """This runs the student's code, in an empty `folder`, and reports to `descriptor`."""
        report = reporter(descriptor)
        try:
            checks = load_checks(self.setting.checks_source)
            prepared = [task.prepare(checks) for task in self.tasks]
            kernel = self._start(folder, data)
        except Exception as error:
            return report({"fault": f"{type(error).__name__}: {error}"})
        report({"ready": True})
        seed_libraries()
        _run_statements(self.plan, kernel, report)
        report({"loaded": True})
        for task, perform in zip(self.tasks, prepared, strict=True):
            answer = kernel.functions.get(task.question)
            report({"found": answer is not None})
            seed_libraries()
            for result in perform(answer) if answer is not None else ():
                report({"result": result})
        return None

    def _start(self, folder: Path, data: Path) -> Kernel:
        setting, installed = self.setting, list(sys.path)
        lent = lent_functions(self.lent)
        os.chdir(home := setting.files.lay_out(folder, data))
        # As in a kernel, the student's modules come after Python's own and before the libraries.
        libraries = (n for n, entry in enumerate(sys.path) if entry.endswith("-packages"))
        place = next(libraries, len(sys.path))
        sys.path[place:place] = ["", str(home)]
        sys.path += setting.files.module_folders(folder)
        kernel = Kernel(setting.sources, setting.answers)
        kernel.lend(lent)
        read_newer_syntax()
        limit_imports(setting.libraries, folder, installed)
        return kernel


def lent_functions(sources: dict[str, str]) -> dict[str, Function]:
    functions = {}
    for name, source in sources.items():
        names: dict[str, Any] = {"__name__": "_fairlab_reference"}
        sys.modules.setdefault(names["__name__"], sys.modules[__name__])  # dataclasses look it up
        exec(compile(source, "<reference>", "exec"), names)
        functions[name] = names[name]
    return functions


def _run_statements(plan: Plan, kernel: Kernel, report: Report) -> None:
    def run(statement: Statement, excuses_annotations: bool = True) -> BaseException | None:
        report({"begin": statement.index})
        bound, error = kernel.run(statement, excuses_annotations)
        shown = kernel.take_shown_error()
        seen = error or shown
        report({"bound": bound, "error": explain(seen)[-MAX_ERROR_CHARACTERS:] if seen else ""})
        return error

    if plan.is_exact:
        ended, lacks_an_import = None, False
        for statement in plan.statements:
            error = None if statement.place.cell == ended else run(statement, lacks_an_import)
            is_excused = plan.excuses_imports and isinstance(error, ImportError)
            lacks_an_import |= is_excused
            # The student's machine may have skipped the demo.
            if error and not statement.is_provided and not is_excused:
                ended = statement.place.cell
        return
    # With the cells out of order, a statement may only lack one from further down.
    waiting = list(plan.statements)
    while waiting:
        failed = [
            (s, getattr(e, "name", "")) for s in waiting if isinstance(e := run(s), NameError)
        ]
        has_gained = any(name in kernel.names for _, name in failed)
        waiting = [s for s, _ in failed] if has_gained else []


def seed_libraries() -> None:
    """So that an answer draws the same numbers, whatever ran before it."""
    for module, function in _SEEDS.items():
        with suppress(AttributeError, TypeError):  # not loaded, or replaced by scratch work
            attrgetter(function)(sys.modules.get(module))(_SEED)


def reporter(descriptor: int) -> Report:
    # Held here, since scratch work may assign to any module's names.
    getpid, write, leave, dumps = os.getpid, os.write, os._exit, json.dumps
    reporter = getpid()
    too_large = {"result": Outcome(error="Unmet", detail="It is far too large.").to_json()}

    def report(message: Any) -> None:
        if getpid() != reporter:  # the student's code forked, and its copy came back too
            leave(0)
        line = dumps(message)
        rest = f"{line if len(line) < MAX_LINE_BYTES else dumps(too_large)}\n".encode()
        while rest:
            rest = rest[write(descriptor, rest) :]

    return report
