"""Draw an investigation's data sets, and keep those that its reference solves.

The reference may call earlier answers, but no demo. `draw` may read files of the course, but not
what assets.py makes. Data sets must agree in parts, shapes and types, since a difference could give
a truth away. The bank is cached until the seed changes, or the code that findings.py imports.
"""

import hashlib
import json
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NoReturn

import numpy as np

from autograder.errors import FairlabError
from autograder.units.importing import authored_code
from autograder.units.values import Investigation, Planted, faults_of_truth
from shared.feedback.datasets import Arrays, Dataset, assembled, bank_bytes, code_of, flattened
from shared.feedback.values import to_plain

MAX_REJECTED = 0.5  # for each data set that is kept


@dataclass
class Bank:
    """An investigation's data sets, in the order in which they were drawn."""

    arrays: list[Arrays] = field(default_factory=list)
    codes: list[str] = field(default_factory=list)
    truths: list[dict[str, Any]] = field(default_factory=list)  # plain values
    sentences: list[str] = field(default_factory=list)
    rejected: int = 0  # draws on which the reference lost points

    @property
    def datasets(self) -> list[Dataset]:
        return [assembled(arrays) for arrays in self.arrays]

    def to_bytes(self) -> bytes:
        """Return the file that students get."""
        return bank_bytes(self.arrays, self.codes)


def draw_bank(question: Investigation, unit: str, seed: str) -> Bank:
    """Return the bank of a course's seed. Each draw has a generator of its own."""
    bank, form = Bank(), question.public
    for number in count():
        planted, arrays = _drawn(question, unit, seed, number)
        if faults := faults_of_truth(form, truth := to_plain(planted.truth)):
            _fail(question, f"has a truth that lacks its form: {faults[0]}")
        _require_same_layout(question, arrays, bank.arrays[0] if bank.arrays else arrays)
        code = code_of(dataset := assembled(arrays))
        with authored_code("the reference investigation"):
            found = to_plain(question.reference(dataset))
        if code_of(dataset) != code:
            _fail(question, "has a reference that changes its data set. Work on a copy.")
        if min(form.credits(found, truth).values()) < 1:
            bank.rejected += 1
            if bank.rejected > MAX_REJECTED * question.datasets:
                _fail(
                    question,
                    f"has a reference that lost points on {bank.rejected} of {number + 1} data "
                    f"sets. On the last it found {found}, and the truth is {truth}. Plant larger "
                    "effects, widen the tolerances, or mend the reference.",
                )
            continue
        if code in bank.codes:  # by chance, two data sets may have one code
            if number > 2 * question.datasets:
                _fail(question, "keeps drawing the same data. Draw it from the `rng` that it gets.")
            continue
        bank.arrays.append(arrays)
        bank.codes.append(code)
        bank.truths.append(truth)
        bank.sentences.append(planted.sentence)
        if len(bank.codes) == question.datasets:
            break
    if code_of(assembled(_drawn(question, unit, seed, number)[1])) != code:
        _fail(
            question,
            "draws other data at each build, so no student's findings would count. Take every "
            "random number from the `rng` that it gets.",
        )
    return bank


def _drawn(question: Investigation, unit: str, seed: str, number: int) -> tuple[Planted, Arrays]:
    key = json.dumps([seed, unit, question.name, number]).encode()
    rng = np.random.default_rng(int.from_bytes(hashlib.sha256(key).digest(), "big"))
    with authored_code("drawing a data set"):
        planted = question.draw(rng)
    if not isinstance(planted, Planted):
        _fail(question, "needs a `draw` that returns Planted(data, truth, sentence).")
    try:
        # Copies, since the generator may fill the same array again.
        return planted, {key: array.copy() for key, array in flattened(planted.data).items()}
    except (TypeError, ValueError) as error:
        _fail(question, f"has data that cannot be stored: {error}.")


def _require_same_layout(question: Investigation, arrays: Arrays, first: Arrays) -> None:
    def layout(each: Arrays) -> list[str]:
        return [
            f"{' '.join(json.loads(key)[::2]).strip()} is "
            f"{'text' if array.dtype.kind == 'U' else array.dtype} of shape {array.shape}"
            for key, array in each.items()
        ]

    for this, that in zip([*layout(arrays), "no more"], [*layout(first), "no more"], strict=False):
        if this != that:
            _fail(
                question,
                f"has data sets that differ in form: in one {this}, and in another {that}. That "
                "could give a truth away. Give all the same parts, shapes and types.",
            )


def _fail(question: Investigation, problem: str) -> NoReturn:
    raise FairlabError(f"{question.place}: the investigation {problem}")
