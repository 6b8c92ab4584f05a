"""Draw the cases of a question's kinds: hidden ones from the term's seed, public ones from ours.

A kind that ignores its `rng` gets no public case, and so stays hidden.
"""

import hashlib
import json

import numpy as np

from autograder.units import Case, Kind, Question
from autograder.units.importing import authored_code
from autograder.units.unit import Unit
from shared.feedback.observe import digest_of

NamedCase = tuple[str, Case]
_TRIES = 8  # draws that must all be alike for a kind to count as ignoring its generator


def hidden_cases(unit: Unit, question: Question, seed: str) -> list[NamedCase]:
    """Return every draw of every kind, named after its kind."""
    return [
        (kind.name, _drawn(unit, question, kind, seed, number))
        for kind in question.hidden
        for number in range(kind.draws)
    ]


def public_cases(unit: Unit, question: Question) -> list[NamedCase]:
    """Return the author's public cases, then one of each hidden kind, the same in every course.

    A contest gets no more, and nor does a kind that ignores its generator: its one case is hidden.
    """
    cases = list(question.public.items())
    for kind in [] if question.referee or not cases else question.hidden:
        # No course's seed is None, so no term's hidden cases are drawn from these generators.
        draws = (_drawn(unit, question, kind, None, number) for number in range(_TRIES))
        first = next(draws)
        if isinstance(first, Case) and any(inputs_of(c) != inputs_of(first) for c in draws):
            cases.append((public_name(kind.name), first))
    return cases


def public_name(kind: str) -> str:
    """Return the name of the public case that is drawn of this kind."""
    return f"{kind}, at random"


def inputs_of(case: Case) -> str:
    """Return a digest of all that a case passes to the answer, its steps' arguments included."""
    return digest_of([case.args, case.kwargs, case.steps])


def _drawn(unit: Unit, question: Question, kind: Kind, seed: str | None, number: int) -> Case:
    """Draw one case with a generator of its own, so that adding a case changes no other."""
    key = json.dumps([seed, unit.name, question.name, kind.name, number]).encode()
    rng = np.random.default_rng(int.from_bytes(hashlib.sha256(key).digest(), "big"))
    with authored_code(f'drawing "{kind.name}" for {question.name}'):
        return kind.draw(rng)
