"""One run of one answer on one set of cases: what goes to the worker, and what comes back."""

import json
import os
import random
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

import numpy as np

from autograder.runner.forks import MB, Ending, Limits
from shared.feedback.cases import CaseSet
from shared.feedback.observe import Function, Outcome
from shared.feedback.suite import load_checks
from shared.feedback.verdict import STOPPED
from shared.reading.load import add_to_path, run_plan
from shared.reading.plan import Plan

MAX_RESULT_BYTES = 4 * MB


@dataclass(frozen=True)
class Job:
    plan: Plan
    inputs: dict[str, Any]  # from `inputs_only`
    checks_source: str
    files: dict[str, bytes]  # the student's own
    absent: list[str]  # modules that it imports, and that the image does not have
    lent: dict[str, str]  # the reference's source, by earlier answer

    def run(self, folder: Path) -> Iterable[Outcome]:
        """This runs the student's code: call it in a confined process only."""
        cases = CaseSet.from_json(self.inputs, load_checks(self.checks_source))
        lent = lent_functions(self.lent)
        add_to_path(folder, self.files)
        sys.meta_path.insert(0, _Absent(self.absent))
        for name in self.absent:
            sys.modules.pop(name, None)
        random.seed(0)
        np.random.seed(0)
        return run_plan(self.plan, cases, lent)


class _Absent:
    """So that a TA's machine, which has more libraries, gives the score that Gradescope would."""

    def __init__(self, names: list[str]) -> None:
        self.names = names

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> None:
        if name in self.names:
            raise ModuleNotFoundError(f"the grader has no module named {name!r}", name=name)


def inputs_only(cases: CaseSet) -> dict[str, Any]:
    """The cases with no expected value in them."""
    calls = [replace(case, expected=None, shown="", radius=None) for case in cases.cases]
    return CaseSet(cases.question, calls, call=cases.call, trains=cases.trains).to_json()


def lent_functions(sources: Mapping[str, str]) -> dict[str, Function]:
    functions = {}
    for name, source in sources.items():
        names: dict[str, Any] = {}
        exec(compile(source, "<reference>", "exec"), names)
        functions[name] = names[name]
    return functions


def write_outcomes(outcomes: Iterable[Outcome], descriptor: int) -> None:
    """A line as soon as each is known, so that a crash loses only those after it."""
    writer = os.getpid()
    for outcome in outcomes:
        if os.getpid() != writer:  # the answer forked, and its copy came back too
            return
        line = json.dumps(outcome.to_json()).encode()
        if len(line) > MAX_RESULT_BYTES // 16:
            line = json.dumps(vars(Outcome(error="Unmet", detail="It is far too large."))).encode()
        os.write(descriptor, line + b"\n")


def read_outcomes(file: IO[bytes], count: int, ending: Ending, limits: Limits) -> list[Outcome]:
    """Trusts nothing in `file`: the student's code could write there."""
    file.seek(0)
    outcomes = []
    for line in file.read(MAX_RESULT_BYTES).splitlines()[:count]:
        try:
            outcome = Outcome.from_json(json.loads(line))
        except Exception:
            break
        if outcome.error == "MemoryError":
            outcome = replace(outcome, detail=f"{outcome.detail}\n{Ending.MEMORY.explain(limits)}")
        outcomes.append(outcome)
    stopped = Outcome(error=STOPPED, detail=ending.explain(limits))
    return outcomes + [stopped] * (count - len(outcomes))
