"""Measure one question's tests: wrong answers must lose points, and right ones must not."""

import warnings
from contextlib import suppress
from dataclasses import dataclass, field

from autograder.audit.mutants import Mutant, mutants
from autograder.audit.trivial import trivial_answers
from autograder.build.draws import hidden_cases
from autograder.build.record import record_public, record_reference
from autograder.units import Mistake, Question
from autograder.units.unit import Unit
from shared.feedback.case_verdict import judge_case
from shared.feedback.cases import CaseSet
from shared.feedback.observe import Function
from shared.feedback.verdict import judge
from shared.hints import diagnose, search
from shared.time_limit import TooSlow, time_limit

BAND_SEEDS = 5
MIN_MISTAKES = MIN_RIGHT_ANSWERS = 2
CPU_SECONDS = 3  # a call; a mutant may loop


@dataclass
class Tally:
    """How many of the answers that were tried did as they should."""

    good: int = 0
    total: int = 0

    def __str__(self) -> str:
        return f"{self.good}/{self.total}"


@dataclass
class QuestionAudit:
    """One question's row of the audit, and a sentence for each thing that does not hold."""

    question: str
    seeds: int
    caught: Tally = field(default_factory=Tally)
    named: Tally = field(default_factory=Tally)
    killed: Tally = field(default_factory=Tally)
    located: Tally = field(default_factory=Tally)  # reported, and not required
    equivalent: int = 0
    right: Tally = field(default_factory=Tally)
    trivial: Tally = field(default_factory=Tally)
    problems: list[str] = field(default_factory=list)

    def count(self, tally: Tally, problem: str | None) -> None:
        """Add one answer to `tally`, as good unless it has a `problem`."""
        tally.total += 1
        tally.good += problem is None
        self.problems += [problem] if problem else []


def audit_question(unit: Unit, name: str, seeds: int, located_mutants: int = 0) -> QuestionAudit:
    """Try mistakes, mutants, right answers and trivial ones on the cases of `seeds` terms."""
    question = unit.questions[name]
    public = record_public(unit, question)
    hidden = [_hidden_on(unit, question, unit.course.settings.seed)]
    if question.referee:
        seeds = 1
    elif any(case.radius is not None for case in hidden[0].cases):
        seeds = min(seeds, BAND_SEEDS)
    hidden += [_hidden_on(unit, question, f"audit {number}") for number in range(1, seeds)]
    audit = QuestionAudit(name, seeds)
    _audit_mistakes(question, public, hidden, audit)
    if not question.referee:  # a contest has no one right result for a mutant to miss
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", SyntaxWarning)  # about code that nobody wrote
            caught = _audit_mutants(unit, question, hidden, audit)
            _audit_locating(caught, public, unit.source.calls(name), located_mutants, audit)
    _audit_right_answers(question, [public, *hidden], audit)
    for label, function in trivial_answers(question, public):
        earning = sum(judge(cases, cases.run(function)).score(100) > 0 for cases in hidden)
        problem = f"{label} earns points on {earning} of {seeds} seeds"
        audit.count(audit.trivial, problem if earning else None)
    return audit


def _hidden_on(unit: Unit, question: Question, seed: str) -> CaseSet:
    return record_reference(unit, question, hidden_cases(unit, question, seed))


def _audit_mistakes(
    question: Question, public: CaseSet, hidden: list[CaseSet], audit: QuestionAudit
) -> None:
    mistakes = question.mistakes
    if len(mistakes) < MIN_MISTAKES and not question.referee:
        audit.problems.append(f"it needs {MIN_MISTAKES} known mistakes")
    for mistake, recorded in zip(mistakes, public.mistakes, strict=True):
        escapes = _escapes(mistake.function, hidden)
        problem = _keeps_too_much(mistake, hidden) if mistake.misconception else None
        if escapes:
            problem = (
                f"the mistake {mistake.name} gets full marks on {escapes} of {len(hidden)} seeds"
            )
        audit.count(audit.caught, problem)
        if question.referee:
            continue
        verdict = judge(public, recorded.outcomes)
        if (named := diagnose(verdict).mistake) and named.name == mistake.name:
            audit.count(audit.named, None)
            continue
        why = "another mistake gives the same results, or it raises on every one"
        why = "it passes them" if verdict.passed else why
        audit.count(audit.named, f"the public checks do not name {mistake.name}: {why}")


def _keeps_too_much(mistake: Mistake, hidden: list[CaseSet]) -> str | None:
    """Return the problem, if a misconception earns half of the points or more on any seed."""
    most = max(judge(cases, cases.run(mistake.function)).score(100) for cases in hidden)
    if most < 50:
        return None
    return (
        f"the misconception {mistake.name} keeps {most:.0f}% of the points. Add kinds that it "
        "fails, or give those a `weight`"
    )


def _audit_mutants(
    unit: Unit, question: Question, hidden: list[CaseSet], audit: QuestionAudit
) -> list[Mutant]:
    """Check that each mutant loses points on every seed, and return those that do."""
    excused, caught = set(), []
    for mutant in mutants(unit.source, question.name):
        if mutant.label in question.equivalent:
            excused.add(mutant.label)
            continue
        escapes = _escapes(mutant.function, hidden)
        problem = f"a mutant gets full marks on {escapes} of {len(hidden)} seeds: {mutant.label!r}"
        audit.count(audit.killed, problem if escapes else None)
        caught += [] if escapes else [mutant]
    audit.equivalent = len(excused)
    for label in sorted(question.equivalent.keys() - excused):
        audit.problems.append(f"`equivalent` lists {label!r}, which is no mutant")
    return caught


def _audit_locating(
    caught: list[Mutant], public: CaseSet, settled: list[str], count: int, audit: QuestionAudit
) -> None:
    """Count, of `count` mutants spread over the answer, those that would be told a cause."""
    for mutant in caught[:: max(1, len(caught) // count)][:count] if count else []:
        audit.located.total += 1
        with suppress(TooSlow), time_limit(CPU_SECONDS), mutant.readable():
            diagnosis = diagnose(judge(public, public.run(mutant.function)))
            if diagnosis.needs_search:
                diagnosis = diagnose(diagnosis.verdict, search(mutant.function, public, settled))
            audit.located.good += any(not cause.is_symptom for cause in diagnosis.causes)


def _audit_right_answers(
    question: Question, case_sets: list[CaseSet], audit: QuestionAudit
) -> None:
    others = question.right_answers
    if len(others) < MIN_RIGHT_ANSWERS and not question.referee:
        audit.problems.append(f"it needs {MIN_RIGHT_ANSWERS} right answers in other styles")
    for function in [question.answer, *others]:
        verdicts = (v for cases in case_sets for v in judge(cases, cases.run(function)).cases)
        problems = (
            f'the right answer {function.__name__} fails "{verdict.case.name}": '
            f"{verdict.failure.claim}\n{verdict.failure.detail}"
            for verdict in verdicts
            if verdict.failure
        )
        audit.count(audit.right, next(problems, None))


def _escapes(function: Function, hidden: list[CaseSet]) -> int:
    """Return the number of seeds on which `function` gets full marks."""
    order = list(range(len(hidden[0].cases)))
    escapes = 0
    for cases in hidden:
        for index in order:
            case = cases.cases[index]
            try:
                with time_limit(CPU_SECONDS):
                    outcome = cases.observe(function, case)
            except TooSlow:
                return escapes
            if judge_case(cases, case, outcome).failure:
                # The kind that caught it is likely to catch it on the next seed too.
                order.insert(0, order.pop(order.index(index)))
                break
        else:
            escapes += 1
    return escapes
