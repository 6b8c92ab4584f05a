"""Run edited code on the public cases, and rate its results, as quickly as can be."""

import pickle
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from types import CodeType
from typing import Any

import numpy as np

from shared.feedback.case_verdict import measured
from shared.feedback.cases import CaseSet
from shared.feedback.compare import conformed
from shared.feedback.figures import own_figures
from shared.feedback.observe import Function, result_of, what_counts
from shared.feedback.tables import Table, sort_key
from shared.feedback.unmet import Unmet
from shared.feedback.values import is_numeric
from shared.hints.slips.program import CodeEdit
from shared.time_limit import TooSlow, time_limit

FIRST_RUN_SECONDS = 0.4
MIN_SECONDS = 0.012
RIGHT = -1  # among the numbers of the known mistakes, the expected result


@dataclass(frozen=True)
class CaseRating:
    """How one result stands to the expected one, and to those of the known mistakes."""

    matches: frozenset[int]
    closeness: float  # from 0, for an error, to 1
    error: str = ""

    @property
    def is_right(self) -> bool:
        return RIGHT in self.matches


class TrialRunner:
    """A quick caller of the answer, which explains no error and sees no changed argument."""

    def __init__(self, cases: CaseSet, function: Function) -> None:
        self.cases = cases
        self.function = function
        self.limits = [FIRST_RUN_SECONDS] * len(cases.cases)
        self.seconds = [0.0] * len(cases.cases)
        self._inputs = [pickle.dumps((c.args, c.kwargs)) for c in cases.cases]
        self._targets = [_Targets(cases, number) for number in range(len(cases.cases))]

    def calibrate(self) -> list[CaseRating]:
        """Run the unedited code on each case, and let an edit take a few times as long."""
        results = []
        for number in range(len(self.limits)):
            start = time.process_time()
            results.append(self.run(number))
            self.seconds[number] = time.process_time() - start
            if results[-1].error == TooSlow.__name__:
                self.limits = [min(limit, 4 * MIN_SECONDS) for limit in self.limits]
            elif not results[-1].error:
                self.limits[number] = MIN_SECONDS + 4 * self.seconds[number]
            else:
                self.limits[number] = 0.25 if self.cases.draws else 4 * MIN_SECONDS
        return results

    def run(self, number: int, time_factor: int = 1) -> CaseRating:
        """Run the code as it now stands on one case, and rate its result."""
        args, kwargs = pickle.loads(self._inputs[number])
        steps = [step.fresh() for step in self.cases.cases[number].steps]
        draws = self.cases.draws

        def answer(*args: Any, **kwargs: Any) -> Any:
            return what_counts(self.function(*args, **kwargs), steps, draws)

        try:
            with (
                own_figures(draws),
                time_limit(min(time_factor * self.limits[number], FIRST_RUN_SECONDS)),
            ):
                value = result_of(answer, args, kwargs, self.cases.call)
            return self._targets[number].result_for(value)
        except (Exception, SystemExit, TooSlow) as error:
            return self._targets[number].of_error(error)


class EditTrial:
    """One edit, which is compiled and run only as far as it is asked about."""

    def __init__(self, runner: TrialRunner, edit: CodeEdit) -> None:
        self.edit = edit
        self._runner = runner
        self._code: CodeType | None = None
        self._results: dict[int, CaseRating] = {}

    @property
    def code(self) -> CodeType | None:
        """Return the edited function's code, or None if it does not compile."""
        if self._code is None and not self._results:
            with (
                suppress(SyntaxError, ValueError, TypeError),
                self.edit.applied(with_positions=False),
            ):
                self._code = self.edit.editable.compiled()
        return self._code

    def running(self) -> AbstractContextManager[None]:
        """Put the edit into the live function for a block."""
        return self.edit.editable.running(self.code or self.edit.editable.function.__code__)

    def has_run(self, number: int) -> bool:
        """Return True if the edit has been tried on this case."""
        return number in self._results

    def run(self, number: int) -> CaseRating:
        """Return how the edit does on one case, running it only the first time."""
        if number not in self._results:
            if (code := self.code) is None:
                self._results[number] = CaseRating(frozenset(), 0.0, error="SyntaxError")
            else:
                with self.edit.editable.running(code):
                    self._results[number] = self._runner.run(number)
        return self._results[number]


class _Targets:
    """One case's expected result and known wrong ones, as vectors that compare in one step."""

    def __init__(self, cases: CaseSet, number: int) -> None:
        self.cases, self.case = cases, cases.cases[number]
        self.tolerance = cases.tolerance_of(self.case)
        self.errors: dict[str, set[int]] = {}
        self.seen: dict[tuple[str, bytes], CaseRating] = {}
        self.form, self.parts = _flat(self._viewed(self.case.expected))
        self.expected = _joined(self.parts)
        by_form = {self.form: {RIGHT: self.expected}}
        for index, mistake in enumerate(cases.mistakes):
            if (outcome := mistake.outcomes[number]).error:
                self.errors.setdefault(outcome.error + outcome.detail, set()).add(index)
            else:
                form, parts = _flat(self._viewed(outcome.value))
                by_form.setdefault(form, {})[index] = _joined(parts)
        self.known = {
            form: (np.array(list(vectors)), np.array(list(vectors.values())))
            for form, vectors in by_form.items()
        }

    def of_error(self, error: BaseException) -> CaseRating:
        name = type(error).__name__
        key = name + str(error) if isinstance(error, Unmet) else name
        return CaseRating(frozenset(self.errors.get(key, ())), 0.0, error=name)

    def result_for(self, value: Any) -> CaseRating:
        form, parts = _flat(value)
        key = form, _joined(parts).round(7).tobytes()
        if key not in self.seen:
            self.seen[key] = self._rated(*_flat(self._viewed(value)))
        return self.seen[key]

    def _viewed(self, value: Any) -> Any:
        value = conformed(value, self.case.expected, self.cases.order)
        if self.cases.view:
            with suppress(Exception):  # a wrong result may have no view
                return [measured(self.cases.view, value, self.case)]
        return value

    def _rated(self, form: str, parts: list[np.ndarray]) -> CaseRating:
        if form not in self.known:
            return CaseRating(frozenset(), 0.1)
        vector, (numbers, vectors) = _joined(parts), self.known[form]
        agrees = self.tolerance.allows(vector, vectors)
        matches = frozenset(numbers[agrees.all(axis=1)].tolist())
        if form != self.form:
            return CaseRating(matches, 0.1)
        if RIGHT in matches:
            return CaseRating(matches, 1.0)
        return CaseRating(matches, _closeness(vector, self.expected, agrees[0].mean()))


def _closeness(got: np.ndarray, expected: np.ndarray, share_right: float) -> float:
    """Rate a wrong result of the right form by its right entries, distance and direction."""
    got, expected = np.nan_to_num(got, nan=1e9, posinf=1e9, neginf=-1e9), np.nan_to_num(expected)
    lengths = float(np.linalg.norm(got)), float(np.linalg.norm(expected))
    distance = float(np.linalg.norm(got - expected)) / (sum(lengths) + 1e-12)
    cosine = abs(float(got @ expected)) / (lengths[0] * lengths[1] + 1e-12)
    is_parallel = len(got) > 1 and cosine > 1 - 1e-7
    rating = 0.2 + 0.25 * share_right + 0.25 * (1 - distance**0.5) + 0.2 * is_parallel
    return float(np.nan_to_num(rating))


def _flat(value: Any) -> tuple[str, list[np.ndarray]]:
    """Split a plain value into its form, which is all but its numbers, and each part's numbers."""
    parts: list[np.ndarray] = []

    def form(item: Any) -> Iterator[str]:
        if is_numeric(item):
            parts.append(np.asarray(item, float).ravel())
            yield str(np.shape(item))
        elif isinstance(item, Table):
            yield repr([item.rows, item.columns, item.is_series])
            yield from form(item.cells)
        elif isinstance(item, dict):
            yield from form([[repr(key), item[key]] for key in sorted(item, key=repr)])
        elif isinstance(item, set):
            yield repr(sorted(item, key=sort_key))
        elif isinstance(item, list):
            yield f"[{','.join(text for inner in item for text in form(inner))}]"
        else:
            yield repr(item)

    return "".join(form(value)), parts


def _joined(parts: list[np.ndarray]) -> np.ndarray:
    return np.concatenate(parts) if parts else np.zeros(0)
