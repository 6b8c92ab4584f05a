"""What an author writes to define a graded question."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from shared.feedback.compare import Tolerance

Function = Callable[..., Any]
Decorated = TypeVar("Decorated", bound=Function)


class Case:
    """The arguments of one call: arrays, numbers, strings, lists, tuples and dicts."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.args = args
        self.kwargs = kwargs
        self.band: tuple[Any, float] | None = None

    def within(self, centre: Any, radius: float) -> "Case":
        """Accept any result within `radius` of `centre`: for answers that sample."""
        self.band = (centre, radius)
        return self


@dataclass(frozen=True)
class Kind:
    """A kind of hidden case, drawn `draws` times with the same shapes and fresh values."""

    name: str
    draw: Callable[[np.random.Generator], Case]
    draws: int = 2


@dataclass(frozen=True)
class Property:
    """Holds when `measure(result, *args, **kwargs)` is what it is for the reference."""

    name: str
    measure: Function


@dataclass(frozen=True)
class Question:
    """One graded function. docs/writing-a-question.md explains each field."""

    answer: Function
    points: float
    public: Mapping[str, Case]
    hidden: Sequence[Kind]
    properties: Sequence[Property] = ()
    call: Function | None = None
    view: Function | None = None
    free_shape: bool = False
    trains: bool = False
    tolerance: Tolerance = field(default_factory=Tolerance)
    hint: str = ""
    optional: bool = False
    equivalent: Mapping[str, str] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.answer.__name__


@dataclass(frozen=True)
class Mistake:
    """A wrong implementation, and what a student whose results match it is told."""

    function: Function
    feedback: str

    @property
    def name(self) -> str:
        return self.function.__name__


class Answers:
    """Collects a module's wrong and right implementations, by question."""

    def __init__(self) -> None:
        self.mistakes: dict[str, list[Mistake]] = defaultdict(list)
        self.right_answers: dict[str, list[Function]] = defaultdict(list)

    def wrong(self, question: str, feedback: str) -> Callable[[Decorated], Decorated]:
        """Register a known mistake. `feedback` says what the code seems to do, then asks."""

        def register(function: Decorated) -> Decorated:
            self.mistakes[question].append(Mistake(function, feedback))
            return function

        return register

    def right(self, question: str) -> Callable[[Decorated], Decorated]:
        """Register an answer in another style, which must get full marks."""

        def register(function: Decorated) -> Decorated:
            self.right_answers[question].append(function)
            return function

        return register
