"""Measure an investigation: neither a guess nor a classmate's findings may pay."""

import json

from autograder.audit.problems import AuditProblem, ProblemKind
from autograder.build.fingerprints import OtherFiles
from autograder.build.guessing import MAX_SHARE, GuessShares, guess_shares
from autograder.build.value_files import bank_files, truths_name
from autograder.units.unit import Unit
from autograder.units.values import Investigation
from shared.feedback.values import decode


def audit_investigation(unit: Unit, question: Investigation) -> GuessShares:
    """Return what cheap answers earn on the bank of the course's seed."""
    files = bank_files(unit, question, OtherFiles(unit.source.root))
    truths = json.loads(files[truths_name(question.name)])
    return guess_shares(question.form, [decode(truth["value"]) for truth in truths])


def problems_in(shares: GuessShares) -> list[AuditProblem]:
    """Return a problem for each cheap answer that earns too much."""
    answers = {
        f"the guess {shares.best_guess}": shares.guess,
        "a classmate's answer": shares.copied,
    }
    return [
        AuditProblem(ProblemKind.GUESS_PAYS, subject, f"{share:.1%}, and may earn {MAX_SHARE:.0%}")
        for subject, share in answers.items()
        if share > MAX_SHARE
    ]
