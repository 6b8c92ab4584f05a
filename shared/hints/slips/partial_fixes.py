"""Rate the edits that do not mend an answer, but get somewhere: the signs of two slips."""

import ast
import math
import time
from collections import Counter
from dataclasses import dataclass

from shared.feedback.values import is_numeric
from shared.hints.causes.known import is_distinctive, one_of
from shared.hints.slips.program import CodeEdit
from shared.hints.slips.state import LIKELY, SearchState
from shared.hints.slips.trace import can_be_disturbed, tracing
from shared.hints.slips.trials import RIGHT, CaseRating, EditTrial


@dataclass(frozen=True)
class PartialFix:
    """An edit that changes the results for the better, or into those of a known mistake."""

    trial: EditTrial
    closeness: float
    mistake: int | None  # the known one whose results it gives on every case
    gained: list[int]  # the cases that it puts right, if it spoils none
    is_progress: bool  # it spoils no case, and takes the results no further off

    @property
    def edit(self) -> CodeEdit:
        return self.trial.edit


def partial_fixes_among(
    state: SearchState, trials: list[EditTrial], until: float
) -> list[PartialFix]:
    """Rate the trials that have met the first case, best there first, until the time `until`."""
    first, before = state.order[0], state.before

    def is_marked(trial: EditTrial) -> bool:
        result = trial.run(first)
        return bool(result.matches - before[first].matches) and not result.error

    def is_worth_rating(trial: EditTrial) -> bool:
        if not trial.has_run(first) or (trial.run(first).error and not before[first].error):
            return False
        return trial.edit.cost <= LIKELY or is_marked(trial)

    def promise(trial: EditTrial) -> tuple[bool, float]:
        return not is_marked(trial), 0.2 * trial.edit.cost - trial.run(first).closeness

    start = sum(result.closeness for result in before)
    partials = []
    for trial in sorted(filter(is_worth_rating, trials), key=promise):
        if time.process_time() > until:
            break
        results = [trial.run(number) for number in range(len(before))]
        closeness = sum(result.closeness for result in results)
        is_progress = closeness >= start and not _spoils(before, results)
        mistake = _mistake(state, trial, results)
        partial = PartialFix(trial, closeness, mistake, _gained(before, results), is_progress)
        # With another slip still there, the right edit may well take the result further off.
        is_different = trial.edit.cost < 2 and abs(closeness - start) > 1e-6
        if partial.mistake is not None or closeness > start + 1e-6 or is_different:
            partials.append(partial)
    return sorted(partials, key=lambda partial: partial.edit.cost)


def _spoils(before: list[CaseRating], after: list[CaseRating]) -> bool:
    pairs = zip(before, after, strict=True)
    return any(old.is_right > new.is_right or (new.error and not old.error) for old, new in pairs)


def _gained(before: list[CaseRating], after: list[CaseRating]) -> list[int]:
    if _spoils(before, after):
        return []
    return [n for n, result in enumerate(after) if result.is_right > before[n].is_right]


def _mistake(state: SearchState, trial: EditTrial, results: list[CaseRating]) -> int | None:
    """Return the number of the known mistake whose results the edit gives, unless by chance."""
    known = state.cases.mistakes
    fitting = frozenset.intersection(*(result.matches for result in results)) - {RIGHT}
    fitting -= frozenset.intersection(*(result.matches for result in state.before))
    if trial.edit.cost >= 4 or not one_of([known[number] for number in fitting]):
        return None
    outcomes = known[min(fitting)].outcomes
    wrong = [o for o, result in zip(outcomes, results, strict=True) if not result.is_right]
    # Many programs get the same words wrong, so words must agree on several cases.
    is_distinct = len(wrong) > 2 or all(
        o.error or is_numeric(o.value) or isinstance(o.value, dict) or _has_numbers(o.value)
        for o in wrong
    )
    is_clear = wrong and is_distinct and any(is_distinctive(outcome.value) for outcome in outcomes)
    return min(fitting) if is_clear and not _mutes(state, trial.edit) else None


def _has_numbers(value: object) -> bool:
    return isinstance(value, list) and any(map(is_numeric, value))


def _mutes(state: SearchState, edit: CodeEdit) -> bool:
    """Return True if the edit cuts a term out, or leaves a variable with no effect.

    That can remove the student's slip, and put a mistake of our own making in its place.
    """
    reads, sources = _local_reads(edit), _sources_of_the_result(edit)
    with edit.applied():
        if (sources - _sources_of_the_result(edit)) & reads.keys():
            return True
        after = _local_reads(edit)
        if after.total() < reads.total() or reads.keys() - after.keys():
            return True
        idle = _idle_variables(state)
    if idle and any(not result.error for result in state.before):
        idle -= _idle_variables(state)
    return bool(idle)


def _local_reads(edit: CodeEdit) -> Counter[str]:
    code = edit.editable.function.__code__
    names = (node for node in ast.walk(edit.editable.tree) if isinstance(node, ast.Name))
    read = (name.id for name in names if isinstance(name.ctx, ast.Load))
    return Counter(name for name in read if name in code.co_varnames + code.co_cellvars)


def _sources_of_the_result(edit: CodeEdit) -> set[str]:
    """Return the names that are returned, and those of each statement that may change one."""
    returns = (node for node in ast.walk(edit.editable.tree) if isinstance(node, ast.Return))
    sources = {name for node in returns for name in _names(node)}
    for statement in reversed(edit.editable.tree.body):
        changed = (node for node in ast.walk(statement) if _may_change_its_names(node))
        if any(_names(node) & sources for node in changed):
            sources |= _names(statement)
    return sources


def _may_change_its_names(node: ast.AST) -> bool:
    """Return True for an assignment's target, or for a call such as `found.append(x)`."""
    return isinstance(node, ast.Expr) or isinstance(getattr(node, "ctx", None), ast.Store)


def _names(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _idle_variables(state: SearchState) -> set[str]:
    """Return the variables that can be given other numbers without any case noticing."""
    numbers = [number for number in state.order if state.is_quick(number)]

    def rating(number: int) -> float:
        return state.runner.run(number, time_factor=10).closeness

    with tracing(state.editables) as trace:
        plain = {number: rating(number) for number in numbers}
        seen = [node for node, value in trace.summaries.items() if can_be_disturbed(value)]
        idle = set()
        for name in {node.id for node in seen if isinstance(node, ast.Name)}:
            trace.disturbed = name
            if all(math.isclose(rating(n), plain[n], abs_tol=1e-5) for n in numbers):
                idle.add(name)
    return idle
