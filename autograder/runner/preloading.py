"""Which modules the worker imports before it forks, so that no job pays for them."""

from collections.abc import Iterable
from pathlib import Path

from autograder.runner.warm import warm_ups
from shared.execution.job import Job, Search
from shared.execution.statements import StatementKind, named_by, split_cell

# A fixed list: importing a name of the student's choice could run a library's script.
_SUBMODULES = (
    *(f"scipy.{name}" for name in ("linalg", "optimize", "sparse", "spatial", "special", "stats")),
    *(f"sklearn.{name}" for name in ("cluster", "decomposition", "linear_model", "metrics")),
    *(f"sklearn.{name}" for name in ("model_selection", "neighbors", "preprocessing", "svm")),
    "matplotlib.pyplot",
)


class Preloading:
    """Chooses the modules. `code` is the folder with the worker's copy of `shared`."""

    def __init__(self, libraries: list[str], checks_source: str, code: Path) -> None:
        checks = split_cell(checks_source)
        self._checks = {name: [each] for each in checks for name in each.binds}
        self._checks_imports = [each for each in checks if each.kind is StatementKind.IMPORT]
        self.libraries = libraries
        paths = (path.relative_to(code) for path in (code / "shared").rglob("*.py"))
        ours = (".".join(path.with_suffix("").parts).removesuffix(".__init__") for path in paths)
        self._known = {*libraries, *_SUBMODULES}
        self._known.update(name for name in ours if not name.startswith("shared.desk"))

    def for_job(self, job: Job) -> list[str]:
        """Return what a job imports, in its steps and in the checks that call its answers."""
        calls = [trial.cases["call"] for trial in job.trials if trial.cases]
        statements = [*job.steps, *self._checks_imports, *named_by(calls, self._checks)]
        modules = self._worth_it(name for statement in statements for name in statement.imports)
        is_search = any(isinstance(trial, Search) for trial in job.trials)
        return [*modules, "shared.hints"] if is_search else modules

    def _worth_it(self, imports: Iterable[str]) -> list[str]:
        dotted = [name.split(".") for name in imports]
        named = {".".join(parts[:end]) for parts in dotted for end in range(1, len(parts) + 1)}
        modules = sorted(named & self._known)
        return [*modules, *warm_ups([name for name in modules if name in self.libraries])]
