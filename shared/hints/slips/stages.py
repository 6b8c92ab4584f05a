"""Decide which edits to try in the time there is, and what their results show."""

import time
from collections.abc import Iterator

from shared.feedback.compare import NOT_A_NUMBER
from shared.feedback.verdict import judge
from shared.hints.causes.errors import CHANGES_AN_ARGUMENT
from shared.hints.causes.known import one_of
from shared.hints.diagnosis import diagnose
from shared.hints.slips import clues
from shared.hints.slips.findings import Finding
from shared.hints.slips.partial_fixes import Lead, leads_among
from shared.hints.slips.pointing import of_mends, of_two
from shared.hints.slips.program import Edit
from shared.hints.slips.state import LIKELY, Suspect
from shared.hints.slips.trials import Trial
from shared.time_limit import TooSlow

# When each stage must end, in seconds of the child's processor time.
LIKELY_EDITS = 1.35  # they come first, and take this long only where a run is slow, as with torch
OTHER_EDITS, RATING, SECOND_EDITS, ALL = 0.65, 1.15, 1.6, 1.8


def public_findings(suspect: Suspect) -> Iterator[list[Finding]]:
    """Ever better lists of findings, so that one stands whenever the time runs out."""
    cases, function, pieces = suspect.cases, suspect.function, suspect.pieces
    change: list[Finding] = []
    hints: list[Finding] = []
    if slow := [n for n in suspect.failing if suspect.before[n].error == TooSlow.__name__]:
        hints += clues.endless_loop(pieces, cases, cases.cases[slow[0]], function)
    else:
        verdict = judge(cases, cases.run(function))
        if changing := [case.case for case in verdict.cases if case.outcome.changed]:
            change += clues.changing_line(pieces, cases, changing[0], function)
        others = [cause for cause in diagnose(verdict).causes if cause.name != CHANGES_AN_ARGUMENT]
        if not suspect.failing or (others and not any(cause.is_symptom for cause in others)):
            yield change
            return
        outcomes = [case.outcome for case in verdict.cases]
        if unsteady := [*clues.unsteady(pieces, cases, outcomes, function)]:
            yield change + unsteady  # no edit can be judged by results that vary
            return
        if any(case.fault and case.fault.claim == NOT_A_NUMBER for case in verdict.cases):
            hints += clues.first_nan(suspect.trace(watch_nans=True))
    clue = [*hints, *clues.unused(pieces, cases)][:1]
    yield change + clue
    for finding in _by_editing(suspect):
        yield [*change, finding]


def _by_editing(suspect: Suspect) -> Iterator[Finding]:
    trials = suspect.trials(LIKELY)
    if mends := _mends(suspect, trials, LIKELY_EDITS):
        yield of_mends(mends)
        return
    trials += [trial for trial in suspect.trials() if trial.edit.cost > LIKELY]
    if mends := _mends(suspect, trials, OTHER_EDITS):
        yield of_mends(mends)
        return
    leads = leads_among(suspect, trials, max(RATING, time.process_time() + 0.2))
    if beside := _beside_a_mistake(suspect, leads):
        yield beside
    elif both := _second_edits(suspect, leads):
        yield both
        return
    if mends := _mends(suspect, trials, ALL):
        yield of_mends(mends)


def _mends(suspect: Suspect, trials: list[Trial], until: float) -> list[Edit]:
    """The cheapest edits that make every case pass."""
    # Among thousands of unlikely edits, one will put a single word or round number right.
    evidence = suspect.evidence(suspect.failing)
    max_cost = max(LIKELY, evidence + 1.75)
    found: list[Edit] = []
    for trial in trials:
        if time.process_time() > until or trial.edit.cost > max_cost:
            break
        if suspect.passes(trial) and suspect.passes_the_checks(trial):
            found.append(trial.edit)
            max_cost = trial.edit.cost
            if evidence > 1:  # otherwise the first may be luck, and its rivals get their turn
                until = min(until, time.process_time() + 0.2)
    return found


def _beside_a_mistake(suspect: Suspect, leads: list[Lead]) -> Finding | None:
    """If the edits that lead to a known mistake all lead to the same one."""
    if _raises(suspect):
        return None
    better = [lead for lead in leads if lead.is_progress]
    named = [(lead.edit, lead.mistake) for lead in better if lead.mistake is not None]
    if not one_of([suspect.cases.mistakes[number] for _, number in named]):
        return None
    cheapest = [edit for edit, _ in named if edit.cost == named[0][0].cost]
    found = of_mends(cheapest)
    kind = {"either": "besides_any", "each": "besides_each"}.get(found.kind, "besides")
    return Finding(kind, found.spots, [named[0][1]])


def _raises(suspect: Suspect) -> bool:
    """An edit that only cuts out what raises brings in a mistake of its own."""
    return any(reading.error for reading in suspect.before)


def _second_edits(suspect: Suspect, leads: list[Lead]) -> Finding | None:
    if suspect.evidence(suspect.failing) < 3:
        leads = [lead for lead in leads if lead.gained]
    distinct: dict[float, Lead] = {}
    for lead in leads:
        distinct.setdefault(round(lead.closeness, 6), lead)
    best = sorted(
        distinct.values(),
        key=lambda lead: (lead.mistake is None, 0.1 * lead.edit.cost - lead.closeness),
    )
    # The few best leads are worth more second edits than the rest.
    for max_cost, chosen in (
        (1.5, best[:6]),
        (LIKELY, best[:2]),
        (1.5, best[6:]),
        (LIKELY, best[2:]),
    ):
        for lead in chosen:
            if time.process_time() > SECOND_EDITS:
                return None
            with lead.edit.applied(), lead.trial.running():
                mends = _mends(suspect, suspect.trials(max_cost), ALL)
            if mends:
                named = [] if lead.mistake is None or _raises(suspect) else [lead.mistake]
                return of_two(lead.edit, mends, named)
    return None
