"""Keep the committed assignments/ folder current, without rewriting it for rounding."""

import json
import math
import shutil
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from autograder.build.output import Files, write_files
from shared.feedback.case_verdict import measured
from shared.feedback.cases import CaseSet, RecordedCase
from shared.feedback.suite import CASES_FOLDER, load_checks


def stale_files(folder: Path, files: Files) -> list[str]:
    """Return the names that differ from `folder` by more than another machine's rounding."""
    tests = [*folder.glob("tests/*.py"), *folder.glob("tests/cases/*.json")]
    left_over = {path.relative_to(folder).as_posix() for path in tests} - files.keys()
    checks = load_checks(files.get(f"{CASES_FOLDER}/checks.py", b"").decode())
    changed = {name for name in files if not _is_current(folder / name, files[name], checks)}
    return sorted(left_over | changed)


def refresh_assignment(folder: Path, files: Files) -> None:
    """Rewrite the stale files in `folder`, keeping a copy of a notebook that has outputs."""
    stale = stale_files(folder, files)
    for name in stale:
        path = folder / name
        if name not in files:
            path.unlink()
        elif path.is_file() and b'"output_type"' in path.read_bytes():
            _keep_a_copy(path)
    write_files(folder, {name: files[name] for name in stale if name in files})


def _keep_a_copy(worked: Path) -> None:
    """Copy a notebook that someone has run, under the first name that is free."""
    names = (worked.with_stem(f"{worked.stem}-worked-{number}") for number in count(1))
    shutil.copy(worked, next(path for path in names if not path.exists()))


def _is_current(path: Path, content: bytes, checks: dict[str, Any]) -> bool:
    if not path.is_file():
        return False
    if path.read_bytes().replace(b"\r\n", b"\n") == content:
        return True
    if not path.name.endswith(".public.json"):
        return False
    try:
        old, new = json.loads(path.read_bytes()), json.loads(content)
        return _close(old, new) or _close(_as_viewed(old, checks), _as_viewed(new, checks))
    except (ValueError, LookupError, TypeError):
        return False


def _as_viewed(data: dict[str, Any], checks: dict[str, Any]) -> Any:
    """Return the cases in `data` with each result as the question's view sees it.

    Where several results are right, as with the sign of an SVD, machines may differ in which.
    """
    cases = CaseSet.from_json(data, checks)

    def viewed(value: Any, case: RecordedCase) -> Any:
        try:
            return measured(cases.view, value, case) if cases.view else value
        except Exception:  # a mistake's result may have no view
            return value

    mistakes = [
        replace(
            mistake,
            outcomes=[
                replace(outcome, value=viewed(outcome.value, case))
                for outcome, case in zip(mistake.outcomes, cases.cases, strict=True)
            ],
        )
        for mistake in cases.mistakes
    ]
    recorded = [replace(case, expected=viewed(case.expected, case)) for case in cases.cases]
    return replace(cases, cases=recorded, mistakes=mistakes).to_json()


def _close(old: Any, new: Any) -> bool:
    if isinstance(old, float) and isinstance(new, float):
        both_nan = math.isnan(old) and math.isnan(new)
        return both_nan or math.isclose(old, new, rel_tol=1e-5, abs_tol=2e-6)
    if isinstance(old, dict) and isinstance(new, dict):
        return list(old) == list(new) and _close(list(old.values()), list(new.values()))
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_close, old, new))
    return bool(old == new)
