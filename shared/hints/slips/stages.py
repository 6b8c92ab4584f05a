"""Decide which edits to try in the time there is: likely ones, other ones, then pairs."""

import time
from collections.abc import Iterator

from shared.feedback.compare import NOT_A_NUMBER
from shared.feedback.verdict import judge
from shared.hints.causes.errors import CHANGES_AN_ARGUMENT
from shared.hints.causes.known import one_of
from shared.hints.diagnosis import diagnose
from shared.hints.slips import clues
from shared.hints.slips.findings import Finding
from shared.hints.slips.partial_fixes import PartialFix, partial_fixes_among
from shared.hints.slips.pointing import finding_of_fixes, finding_of_pair
from shared.hints.slips.program import CodeEdit
from shared.hints.slips.state import LIKELY, SearchState
from shared.hints.slips.trials import EditTrial
from shared.time_limit import TooSlow

# When each stage must end, in seconds of the child's processor time.
LIKELY_EDITS = 1.35  # they come first, and take this long only where a run is slow, as with torch
OTHER_EDITS, RATING, SECOND_EDITS, ALL = 0.65, 1.15, 1.6, 1.8


def findings_in_stages(state: SearchState) -> Iterator[list[Finding]]:
    """Yield ever better lists of findings, so that one stands whenever the time runs out."""
    cases, function, editables = state.cases, state.function, state.editables
    change: list[Finding] = []
    hints: list[Finding] = []
    if slow := [n for n in state.failing if state.before[n].error == TooSlow.__name__]:
        hints += clues.endless_loop(editables, cases, cases.cases[slow[0]], function)
    else:
        verdict = judge(cases, cases.run(function))
        if changing := [case.case for case in verdict.cases if case.outcome.changed]:
            change += clues.changing_line(editables, cases, changing[0], function)
        others = [cause for cause in diagnose(verdict).causes if cause.name != CHANGES_AN_ARGUMENT]
        if not state.failing or (others and not any(cause.is_symptom for cause in others)):
            yield change
            return
        outcomes = [case.outcome for case in verdict.cases]
        if unsteady := [*clues.unsteady(editables, cases, outcomes, function)]:
            yield change + unsteady  # no edit can be judged by results that vary
            return
        if any(case.fault and case.fault.claim == NOT_A_NUMBER for case in verdict.cases):
            hints += clues.first_nan(state.trace(watch_nans=True))
    clue = [*hints, *clues.unused(editables, cases)][:1]
    yield change + clue
    for finding in _by_editing(state):
        yield [*change, finding]


def _by_editing(state: SearchState) -> Iterator[Finding]:
    trials = state.trials(LIKELY)
    if fixes := _fixes(state, trials, LIKELY_EDITS):
        yield finding_of_fixes(fixes)
        return
    trials += [trial for trial in state.trials() if trial.edit.cost > LIKELY]
    if fixes := _fixes(state, trials, OTHER_EDITS):
        yield finding_of_fixes(fixes)
        return
    partials = partial_fixes_among(state, trials, max(RATING, time.process_time() + 0.2))
    if beside := _beside_a_mistake(state, partials):
        yield beside
    elif both := _second_edits(state, partials):
        yield both
        return
    if fixes := _fixes(state, trials, ALL):
        yield finding_of_fixes(fixes)


def _fixes(state: SearchState, trials: list[EditTrial], until: float) -> list[CodeEdit]:
    """Return the cheapest edits that make every case pass, of those tried by the time `until`."""
    # Among thousands of unlikely edits, one will put a single word or round number right.
    evidence = state.evidence(state.failing)
    max_cost = max(LIKELY, evidence + 1.75)
    found: list[CodeEdit] = []
    for trial in trials:
        if time.process_time() > until or trial.edit.cost > max_cost:
            break
        if state.passes(trial) and state.passes_the_checks(trial):
            found.append(trial.edit)
            max_cost = trial.edit.cost
            if evidence > 1:  # otherwise the first may be luck, and its rivals get their turn
                until = min(until, time.process_time() + 0.2)
    return found


def _beside_a_mistake(state: SearchState, partials: list[PartialFix]) -> Finding | None:
    """Return a finding if the edits that give a known mistake's results all give the same one's."""
    if _raises(state):
        return None
    better = [partial for partial in partials if partial.is_progress]
    named = [(partial.edit, partial.mistake) for partial in better if partial.mistake is not None]
    if not one_of([state.cases.mistakes[number] for _, number in named]):
        return None
    cheapest = [edit for edit, _ in named if edit.cost == named[0][0].cost]
    found = finding_of_fixes(cheapest)
    kind = {"either": "besides_any", "each": "besides_each"}.get(found.kind, "besides")
    return Finding(kind, found.spans, [named[0][1]])


def _raises(state: SearchState) -> bool:
    """Return True if the answer raises. An edit that cuts that out makes its own mistake."""
    return any(result.error for result in state.before)


def _second_edits(state: SearchState, partials: list[PartialFix]) -> Finding | None:
    """Return a finding if a second edit completes one of the most promising partial fixes."""
    if state.evidence(state.failing) < 3:
        partials = [partial for partial in partials if partial.gained]
    distinct: dict[float, PartialFix] = {}
    for partial in partials:
        distinct.setdefault(round(partial.closeness, 6), partial)
    best = sorted(
        distinct.values(),
        key=lambda partial: (partial.mistake is None, 0.1 * partial.edit.cost - partial.closeness),
    )
    # The few best partial fixes are worth more second edits than the rest.
    for max_cost, chosen in (
        (1.5, best[:6]),
        (LIKELY, best[:2]),
        (1.5, best[6:]),
        (LIKELY, best[2:]),
    ):
        for partial in chosen:
            if time.process_time() > SECOND_EDITS:
                return None
            with partial.edit.applied(), partial.trial.running():
                fixes = _fixes(state, state.trials(max_cost), ALL)
            if fixes:
                named = [] if partial.mistake is None or _raises(state) else [partial.mistake]
                return finding_of_pair(partial.edit, fixes, named)
    return None
