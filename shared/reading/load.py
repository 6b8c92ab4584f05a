"""Run a plan, and so make the answer that it names."""

import linecache
import marshal
import os
import signal
import sys
import types
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from shared.feedback.cases import CaseSet
from shared.feedback.observe import Outcome, explain, observe
from shared.reading.plan import Plan, Step

STATEMENT_SECONDS = 10


class _NoShell:
    """A magic or a shell command inside a block does nothing."""

    def __getattr__(self, name: str) -> Callable[..., None]:
        return lambda *args, **kwargs: None


def run_plan(
    plan: Plan, cases: CaseSet, lent: Mapping[str, Callable[..., Any]] | None = None
) -> Iterator[Outcome]:
    """Make the answer, and call it on each case. An error comes with what may have caused it."""
    answer, errors = load(plan, lent)
    causes = "\n".join([*plan.notes, *errors])
    for case in cases.cases:
        if answer is None:
            yield Outcome(error="NameError", detail=causes or f"`{plan.answer}` is not a function.")
            continue
        outcome = observe(answer, case.args, case.kwargs, cases.call, cases.trains)
        if causes and outcome.error not in ("", "Unmet"):
            outcome = replace(outcome, detail=f"{outcome.detail}\nThe cause may be this:\n{causes}")
        yield outcome


def load(
    plan: Plan, lent: Mapping[str, Callable[..., Any]] | None = None
) -> tuple[Callable[..., Any] | None, list[str]]:
    """The answer, if it could be made, and the errors met on the way.

    It takes over `__main__`, so call it in a process that is there for nothing else.
    """
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    names = vars(module)
    names.update(lent or {}, display=print, get_ipython=_NoShell)
    for label, source in plan.sources.items():
        linecache.cache[label] = (len(source), None, source.splitlines(keepends=True), label)
    errors: dict[Step, BaseException] = {}
    waiting = list(plan.steps)
    while waiting:
        for step in waiting:
            errors.pop(step, None)
            if error := _run(step, names):
                errors[step] = error
        # With the cells out of order, a statement may only lack one from further down.
        again = [step for step in waiting if isinstance(errors.get(step), NameError)]
        waiting = again if len(again) < len(waiting) else []
    if lent:
        _bind_everywhere(lent, module)
    answer = names.get(plan.answer)
    return answer if callable(answer) else None, [explain(error) for error in errors.values()][:3]


def add_to_path(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write the student's own modules and data into `folder`, and let imports find them."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    sys.path.insert(0, str(folder))
    sys.path += sorted({str((folder / name).parent) for name in files if name.endswith(".py")})


def _run(step: Step, names: dict[str, Any]) -> BaseException | None:
    code = marshal.loads(step.code)
    if step.risky and not _comes_back(code, names):
        return RuntimeError(
            f"a statement in {code.co_filename} was skipped: it ends the process, "
            f"or takes more than {STATEMENT_SECONDS} seconds"
        )
    before = {name: names[name] for name in step.keeps if name in names}
    try:
        exec(code, names)
    except BaseException as error:
        return error
    finally:
        for name in step.keeps:
            value = names.get(name)
            if not callable(value) and not isinstance(value, types.ModuleType):
                names.pop(name, None)
                names.update({name: before[name]} if name in before else {})
    return None


def _comes_back(code: types.CodeType, names: dict[str, Any]) -> bool:
    """Try a statement in a copy of this process first."""
    if sys.platform != "linux":  # elsewhere there is no fork, or none that is safe
        return True
    survived = 47
    if (pid := os.fork()) == 0:
        try:
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(STATEMENT_SECONDS)
            exec(code, names)
        finally:
            os._exit(survived)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == survived


def _bind_everywhere(lent: Mapping[str, Callable[..., Any]], main: types.ModuleType) -> None:
    """An answer may live in a module of the student's own, and look its helpers up there."""
    vars(main).update(lent)
    for module in list(sys.modules.values()):
        names = getattr(module, "__dict__", {})
        if str(names.get("__file__")).startswith(sys.path[0] + os.sep):
            names.update({name: lent[name] for name in lent if name in names})
