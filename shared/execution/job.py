"""One process's work: run a notebook's steps, and try its answers on the way.

All of this runs beside the student's code. It reports a line of JSON before and after each step,
so that whoever watches knows which step a crash or a hang belongs to.
"""

import importlib
import json
import linecache
import math
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from time import process_time
from typing import Any

from shared.execution.own_files import OwnFiles
from shared.execution.stand_ins import install_stand_ins, only_raises
from shared.execution.statements import Statement
from shared.feedback.cases import CaseSet
from shared.feedback.display import cut
from shared.feedback.observe import MAX_RESULT_BYTES, Function, Outcome
from shared.feedback.suite import load_checks
from shared.feedback.tracebacks import explain
from shared.feedback.value_form import Stated
from shared.feedback.values import encode

AT_THE_END = math.inf
MAX_LINE_BYTES = MAX_RESULT_BYTES + 200_000  # with room for the texts beside a result
MAX_ERROR_CHARACTERS = 2_000
_SEED = 1_865_293  # no question asks for it, so an answer that forgets its seed is found out
_SEEDS = {"random": "seed", "numpy.random": "seed", "torch": "default_generator.manual_seed"}
Report = Callable[[Any], None]


@dataclass(frozen=True, eq=False)
class Trial:
    """Call an answer on each case, after the cell `moment` and after any later redefinition."""

    question: str
    moment: float  # the number of a code cell, or AT_THE_END
    cases: dict[str, Any]  # a CaseSet as JSON; of hidden cases, only the inputs

    @property
    def count(self) -> int:
        """Return how many results `perform` yields."""
        return len(self.cases["cases"])

    def perform(self, answer: Function, cases: CaseSet) -> Iterator[Any]:
        return (cases.observe(answer, case).to_json() for case in cases.cases)


@dataclass(frozen=True, eq=False)
class Search(Trial):
    """Look for the slip in a wrong answer, on its public cases."""

    settled: list[str]  # the answers that are not to be edited

    @property
    def count(self) -> int:
        return 1

    def perform(self, answer: Function, cases: CaseSet) -> Iterator[Any]:
        from shared.hints import search

        yield search(answer, cases, self.settled)


@dataclass(frozen=True, eq=False)
class Reading(Trial):
    """Read an answer that is a value, and the student's id. It has no cases."""

    @property
    def count(self) -> int:
        return 1

    def read(self, names: dict[str, Any]) -> Any:
        each = Stated.read(self.question, names)
        return {"stated": encode(each.value), "is_defined": each.is_defined, "id": each.student_id}


@dataclass(frozen=True)
class Setting:
    """What every job of one upload has in common."""

    sources: dict[str, str]  # by label
    answers: list[str]
    checks_source: str
    files: OwnFiles
    unit: str = ""


@dataclass(frozen=True)
class Job:
    """The steps to run and the trials to make, in one process."""

    setting: Setting
    steps: tuple[Statement, ...]
    trials: list[Trial]
    retries: bool  # a step that lacked a name is tried again at the end
    lent: dict[str, str] = field(default_factory=dict)  # the reference's source, by answer

    def run(self, folder: Path, data: Path, descriptor: int) -> None:
        """Run the student's code in the empty `folder`, and report to `descriptor`."""
        report = reporter(descriptor)
        try:
            notebook = _RunningNotebook(self, folder, data, report)
        except Exception as error:
            return report({"fault": f"{type(error).__name__}: {error}"})
        report({"ready": True})
        notebook.run_all()
        return report({"done": True})


class _RunningNotebook:
    def __init__(self, job: Job, folder: Path, data: Path, report: Report) -> None:
        from shared.execution.shell import the_shell  # the watching process needs no IPython

        self.job, self.report, self.shell = job, report, the_shell()
        self.names = self.shell.user_ns
        checks = load_checks(job.setting.checks_source)
        self.cases = {t: CaseSet.from_json(t.cases, checks) for t in job.trials if t.cases}
        self.lent = lent_functions(job.lent)
        self.functions: dict[str, Function] = {}  # each answer's last definition
        self._tried: dict[Trial, Function] = {}
        self._move_in(folder, data)

    def _move_in(self, folder: Path, data: Path) -> None:
        setting = self.job.setting
        os.chdir(home := setting.files.lay_out(folder, data))
        # As in a kernel, the student's modules come after Python's own and before the libraries.
        libraries = (n for n, entry in enumerate(sys.path) if entry.endswith("-packages"))
        place = next(libraries, len(sys.path))
        sys.path[place:place] = ["", str(home)]
        sys.path += setting.files.module_folders(folder)
        sys.argv = [""]
        install_stand_ins(self.names, home, setting.unit)
        self.names.update(self.lent)
        for label, source in setting.sources.items():
            if label.endswith(".py"):  # the upload is a script
                self.names["__file__"] = str(home / label)
            linecache.cache[label] = (len(source), None, source.splitlines(keepends=True), label)

    def run_all(self) -> None:
        seed_libraries()
        steps, lacking = self.job.steps, {}
        for number, step in enumerate(steps):
            ends_cell = number + 1 == len(steps) or steps[number + 1].cell != step.cell
            if name := self._run_step(number, ends_cell):
                lacking[number] = name
            if ends_cell:
                self._close_figures()
                self._make_trials(step.cell)
        # With the cells out of order, a statement may only lack a name from further down.
        while self.job.retries and (due := [n for n in lacking if lacking[n] in self.names]):
            for number in due:
                del lacking[number]
                if (name := self._run_step(number, False)) and name not in self.names:
                    lacking[number] = name
        self._make_trials(AT_THE_END)

    def _run_step(self, number: int, ends_cell: bool) -> str:
        """Run and report one step. Return the name that it lacked, if it did."""
        step = self.job.steps[number]
        self.report({"step": number})
        if step.imports and not step.is_provided:
            importlib.invalidate_caches()  # the cell before may have written the module
        start = process_time()
        error = self.shell.run(step, ends_cell)
        seconds = process_time() - start
        defined = self._note_definitions(step)
        lacked = str(error.name) if isinstance(error, NameError) else ""
        self.report(
            {
                "seconds": seconds,
                "defined": defined,
                "error": _described(error, step)[-MAX_ERROR_CHARACTERS:] if error else "",
                "error_type": _kind_of(error),
                "lacked": lacked,
            }
        )
        return lacked

    def _note_definitions(self, step: Statement) -> list[str]:
        """Return the answers that the step made a function. A stub does not undo an answer."""
        defined = []
        for name in self.job.setting.answers:
            value = self.names.get(name)
            if not callable(value) or value is self.functions.get(name) or name in self.lent:
                continue
            if name in self.functions and (name in step.stubs or only_raises(value)):
                self.names[name] = self.functions[name]
            else:
                self.functions[name] = value
                defined.append(name)
        if self.lent:
            self.names.update(self.lent)
            # An answer may live in a module of the student's own, and find its helpers there.
            for function in self.functions.values():
                scope = getattr(function, "__globals__", {})
                scope.update({name: self.lent[name] for name in self.lent if name in scope})
        return defined

    def _make_trials(self, moment: float) -> None:
        for number, trial in enumerate(self.job.trials):
            if isinstance(trial, Reading) and moment == AT_THE_END:
                self.report({"trial": number})
                self.report({"result": trial.read(self.names)})
            answer = self.functions.get(trial.question)
            if answer is None or trial.moment > moment or self._tried.get(trial) is answer:
                continue
            self._tried[trial] = answer
            self.report({"trial": number})
            seed_libraries()
            for result in trial.perform(answer, self.cases[trial]):
                self.report({"result": result})

    @staticmethod
    def _close_figures() -> None:
        """Do as Jupyter does when a cell has run."""
        with suppress(KeyError, AttributeError, TypeError):
            sys.modules["matplotlib.pyplot"].close("all")


def _kind_of(error: BaseException | None) -> str:
    if isinstance(error, SyntaxError):
        return "SyntaxError"  # an IndentationError too
    return type(error).__name__ if error else ""


def _described(error: BaseException, step: Statement) -> str:
    if not isinstance(error, SyntaxError):
        return explain(error)
    place = f"{Path(error.filename or step.label).name}, line {error.lineno or step.line}"
    culprit = cut((error.text or "").strip(), 200)
    return f"{place}\n  {culprit}\n{type(error).__name__}: {cut(str(error.msg), 300)}"


def lent_functions(sources: dict[str, str]) -> dict[str, Function]:
    """Return the reference's answers, from the source of each."""
    functions = {}
    for name, source in sources.items():
        names: dict[str, Any] = {"__name__": "_fairlab_reference"}
        sys.modules.setdefault(names["__name__"], sys.modules[__name__])  # dataclasses look it up
        exec(compile(source, "<reference>", "exec"), names)
        functions[name] = names[name]
    return functions


def seed_libraries() -> None:
    """Seed every generator, so that an answer draws the same numbers whatever ran before it."""
    for module, function in _SEEDS.items():
        with suppress(AttributeError, TypeError):  # not loaded, or replaced by scratch work
            attrgetter(function)(sys.modules.get(module))(_SEED)


def reporter(descriptor: int) -> Report:
    """Return a function that writes a message to `descriptor`, as a line of JSON."""
    getpid, write, leave, dumps = os.getpid, os.write, os._exit, json.dumps
    reporter = getpid()
    told = f"Its result is past the limit of {MAX_RESULT_BYTES:,} bytes."
    too_large = {"result": Outcome(error="Unmet", detail=told).to_json()}

    def report(message: Any) -> None:
        if getpid() != reporter:  # the student's code forked, and its copy came back too
            leave(0)
        line = dumps(message)
        rest = f"{line if len(line) < MAX_LINE_BYTES else dumps(too_large)}\n".encode()
        while rest:
            rest = rest[write(descriptor, rest) :]

    return report
