"""What an author writes to define a question whose answer is a value."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from autograder.units.question import callers_place
from shared.feedback.datasets import FINDINGS, Dataset
from shared.feedback.value_form import CODE, WHOLE, Form
from shared.feedback.value_parts import Part
from shared.feedback.values import to_plain

MIN_DATASETS = 100


@dataclass(frozen=True)
class Value:
    """A variable that students set. docs/writing-a-question.md explains each field."""

    name: str
    form: Part | Mapping[str, Part]
    answer: Any
    points: float
    explanation: str = ""
    optional: bool = False
    place: str = field(default_factory=callers_place, repr=False, kw_only=True, compare=False)

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name.isidentifier():
            raise TypeError('a value opens with the name of its variable: Value("gap", ...)')
        _check_parts(self.public.parts)
        if faults := faults_of_truth(self.public, to_plain(self.answer)):
            raise TypeError(f"the `answer` lacks its own form: {faults[0]}")

    @property
    def public(self) -> Form:
        """Return all that students may know of this question."""
        return Form(self.name, self.form if isinstance(self.form, Mapping) else {WHOLE: self.form})


@dataclass(frozen=True)
class Planted:
    """One data set of an investigation, with its truth and a sentence that states it."""

    data: Mapping[str, Any]
    truth: Mapping[str, Any]
    sentence: str


@dataclass(frozen=True)
class Investigation:
    """A value question with a bank of data sets. docs/investigations.md explains each field."""

    name: ClassVar[str] = FINDINGS

    draw: Callable[[np.random.Generator], Planted]
    reference: Callable[[Dataset], Mapping[str, Any]]
    form: Mapping[str, Part]
    points: float
    datasets: int = MIN_DATASETS
    optional: bool = False
    place: str = field(default_factory=callers_place, repr=False, kw_only=True, compare=False)

    def __post_init__(self) -> None:
        if not isinstance(self.form, Mapping) or {CODE, WHOLE} & self.form.keys():
            raise TypeError('`form` is a dict of parts, without "code", which the build adds')
        _check_parts(self.form)
        if self.datasets < MIN_DATASETS:
            raise TypeError(f"a bank has at least {MIN_DATASETS} data sets")

    @property
    def public(self) -> Form:
        """Return all that students may know of this question."""
        return Form(self.name, self.form, has_bank=True)


ValueQuestion = Value | Investigation


def faults_of_truth(form: Form, truth: Any) -> list[str]:
    """Return a sentence for each part of a plain truth that no student could state."""
    given = form.by_part(truth)
    return [
        f"{form.label(key)} must be {part.wanted}, not {given.get(key, 'missing')!r}."
        for key, part in form.parts.items()
        if key not in given or not all(map(part.fits, part.right_answers(given[key])))
    ]


def _check_parts(parts: Mapping[str, Part]) -> None:
    if not parts or not all(isinstance(part, Part) and part.weight > 0 for part in parts.values()):
        raise TypeError('a form is a part of some weight, such as Choice(["a", "b"]), or a dict')
    for place, (key, part) in enumerate(parts.items()):
        if unknown := set(part.needed) - set(list(parts)[:place]):
            raise TypeError(f"{key!r} needs {min(unknown)!r}, which is not an earlier part")
