"""Measure one question's tests: wrong answers must lose points, and right ones must not.

A question with a band is tried on fewer seeds. The column Located, of up to eight mutants that
would be told their cause, fails nothing.
"""

import warnings
from contextlib import suppress
from dataclasses import dataclass, field

from autograder.audit.investigation import audit_investigation, problems_in
from autograder.audit.mutants import Mutant, mutants
from autograder.audit.problems import AuditProblem, ProblemKind
from autograder.audit.trivial import trivial_answers
from autograder.build.draws import hidden_cases
from autograder.build.guessing import GuessShares
from autograder.build.record import record_public, record_reference
from autograder.units import Investigation, Mistake, Question
from autograder.units.unit import Unit
from shared.feedback.case_verdict import judge_case
from shared.feedback.cases import CaseSet, RecordedMistake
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
    """One question's row of the audit, and each thing that does not hold."""

    question: str
    seeds: int
    caught: Tally = field(default_factory=Tally)
    named: Tally = field(default_factory=Tally)
    killed: Tally = field(default_factory=Tally)
    located: Tally = field(default_factory=Tally)  # reported, and not required
    equivalent: int = 0
    right: Tally = field(default_factory=Tally)
    trivial: Tally = field(default_factory=Tally)
    problems: list[AuditProblem] = field(default_factory=list)
    guesses: GuessShares | None = None  # of an investigation, which has no tallies

    def count(self, tally: Tally, problem: AuditProblem | None) -> None:
        """Add one answer to `tally`, as good unless it has a `problem`."""
        tally.total += 1
        tally.good += problem is None
        self.problems += [problem] if problem else []


def audit_question(unit: Unit, name: str, seeds: int, located_mutants: int = 0) -> QuestionAudit:
    """Try mistakes, mutants, right answers and trivial ones on the cases of `seeds` terms."""
    if isinstance(value := unit.values.get(name), Investigation):
        shares = audit_investigation(unit, value)
        return QuestionAudit(name, 1, problems=problems_in(shares), guesses=shares)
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
        problem = _on_seeds(ProblemKind.TRIVIAL_ANSWER_EARNS, label, earning, hidden)
        audit.count(audit.trivial, problem)
    return audit


def _hidden_on(unit: Unit, question: Question, seed: str) -> CaseSet:
    return record_reference(unit, question, hidden_cases(unit, question, seed))


def _on_seeds(
    kind: ProblemKind, subject: str, count: int, hidden: list[CaseSet]
) -> AuditProblem | None:
    """Return the problem that showed on `count` of the seeds, or None if it showed on none."""
    return AuditProblem(kind, subject, f"{count} of {len(hidden)} seeds") if count else None


def _audit_mistakes(
    question: Question, public: CaseSet, hidden: list[CaseSet], audit: QuestionAudit
) -> None:
    """Check that each known mistake loses points on every seed, and is named in the notebook."""
    if len(question.mistakes) < MIN_MISTAKES and not question.referee:
        audit.problems.append(AuditProblem(ProblemKind.FEW_MISTAKES, detail=str(MIN_MISTAKES)))
    for mistake, recorded in zip(question.mistakes, public.mistakes, strict=True):
        escapes = _escapes(mistake.function, hidden)
        passes = _on_seeds(ProblemKind.MISTAKE_PASSES, mistake.name, escapes, hidden)
        audit.count(audit.caught, passes or _keeps_half(mistake, hidden))
        if not question.referee:
            audit.count(audit.named, _not_named(recorded, public))


def _keeps_half(mistake: Mistake, hidden: list[CaseSet]) -> AuditProblem | None:
    """Return the problem, if a misconception earns half of the points or more on any seed."""
    if not mistake.misconception:
        return None
    most = max(judge(cases, cases.run(mistake.function)).score(100) for cases in hidden)
    problem = AuditProblem(ProblemKind.MISCONCEPTION_KEEPS_HALF, mistake.name, f"{most:.0f}%")
    return problem if most >= 50 else None


def _not_named(mistake: RecordedMistake, public: CaseSet) -> AuditProblem | None:
    """Return the problem, if a student who made this mistake would not be told of it."""
    verdict = judge(public, mistake.outcomes)
    if (named := diagnose(verdict).mistake) and named.name == mistake.name:
        return None
    why = "another mistake gives the same results, or it raises on every one"
    why = "it passes them" if verdict.passed else why
    return AuditProblem(ProblemKind.MISTAKE_NOT_NAMED, mistake.name, why)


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
        problem = _on_seeds(ProblemKind.MUTANT_PASSES, mutant.label, escapes, hidden)
        audit.count(audit.killed, problem)
        if not escapes:
            caught.append(mutant)
    audit.equivalent = len(excused)
    for label in sorted(question.equivalent.keys() - excused):
        audit.problems.append(AuditProblem(ProblemKind.NO_SUCH_MUTANT, label))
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
    """Check that the reference and each other right answer pass every case."""
    if len(question.right_answers) < MIN_RIGHT_ANSWERS and not question.referee:
        needed = str(MIN_RIGHT_ANSWERS)
        audit.problems.append(AuditProblem(ProblemKind.FEW_RIGHT_ANSWERS, detail=needed))
    for function in [question.answer, *question.right_answers]:
        verdicts = (v for cases in case_sets for v in judge(cases, cases.run(function)).cases)
        problems = (
            AuditProblem(
                ProblemKind.RIGHT_ANSWER_FAILS,
                function.__name__,
                f'"{verdict.case.name}": {verdict.failure.claim}\n{verdict.failure.detail}',
            )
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
