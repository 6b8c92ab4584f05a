"""What an author writes to define a graded question.

Public cases go easiest first, and are small enough to work by hand. A band should be five standard
deviations. Views and measures get arrays in place of tensors and lists of numbers, get pandas
objects as they are, and must not need torch.
"""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from shared.feedback.behaviour import Step
from shared.feedback.compare import Tolerance

MAX_WEIGHT = 100
Function = Callable[..., Any]
Decorated = TypeVar("Decorated", bound=Function)


def callers_place() -> str:
    """Return the file and line of the author's code that is making a case or a question."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_code.co_filename in (__file__, "<string>"):
        frame = frame.f_back
    return f"{frame.f_code.co_filename}, line {frame.f_lineno}"


class Case:
    """The arguments of one call: arrays, numbers, strings, lists, tuples, dicts and tables."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.args = args
        self.kwargs = kwargs
        self.band: tuple[Any, float] | None = None
        self.withheld: Any = None
        self.steps: list[Step] = []
        self.place = callers_place()

    def then(self, name: str, /, *args: Any, **kwargs: Any) -> "Case":
        """Judge the object that is returned by what this method gives, or this attribute holds.

        With `returns_self=True`, the method must return its object, as `fit` does.
        """
        self.steps.append(Step(name, args, kwargs))
        return self

    def withholding(self, terms: Any) -> "Case":
        """Judge the result by these contest `Terms`, which the answer never gets."""
        self.withheld = terms
        return self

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
    weight: int = 1  # how many checks it counts as

    def __post_init__(self) -> None:
        if not isinstance(self.weight, int) or not 1 <= self.weight <= MAX_WEIGHT:
            raise TypeError(f"a kind's `weight` is a whole number from 1 to {MAX_WEIGHT}")

    def weighted(self, weight: int) -> "Kind":
        """Return this kind with another weight."""
        return replace(self, weight=weight)


@dataclass(frozen=True)
class Property:
    """A check that holds when `measure(result, *args, **kwargs)` is as for the reference."""

    name: str
    measure: Function


@dataclass(frozen=True)
class Mistake:
    """A wrong implementation, and what a student whose results match it is told."""

    function: Function
    feedback: str
    misconception: bool = False  # the question exists to defeat it, so it must lose most points

    @property
    def name(self) -> str:
        """Return the name under which staff see this mistake."""
        return self.function.__name__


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
    row_order: bool = True  # whether the order of a table's rows counts
    column_order: bool = False  # of its columns, or of a plot's categories
    referee: Function | None = None  # makes it a contest: see shared/feedback/contest.py
    mistakes: list[Mistake] = field(default_factory=list, repr=False, kw_only=True)
    right_answers: list[Function] = field(default_factory=list, repr=False, kw_only=True)
    place: str = field(default_factory=callers_place, repr=False, kw_only=True, compare=False)

    def __new__(cls, answer: Any = len, *args: Any, **kwargs: Any) -> "Question":
        # Before __init__, which would only miss the cases that a value does not have.
        if not callable(answer):
            raise TypeError(
                f"`answer` takes the reference function or class, not {answer!r}. For an answer "
                'that is a value, write Value("its_name", Choice([...]), answer=..., points=...)'
            )
        return super().__new__(cls)

    def __post_init__(self) -> None:
        if not isinstance(self.public, Mapping):
            raise TypeError('`public` takes its cases by name: {"two groups": Case(...)}')
        if not isinstance(self.tolerance, Tolerance):
            raise TypeError(f"`tolerance` takes a Tolerance(absolute={self.tolerance!r})")
        for field_name, item in (("hidden", Kind), ("properties", Property)):
            listed = getattr(self, field_name)
            if not isinstance(listed, Sequence) or not all(isinstance(x, item) for x in listed):
                raise TypeError(f'`{field_name}` takes a list: [{item.__name__}("a name", ...)]')

    @property
    def name(self) -> str:
        """Return the name of the function or class that students write."""
        return self.answer.__name__

    def wrong(
        self, feedback: str, *, misconception: bool = False
    ) -> Callable[[Decorated], Decorated]:
        """Register a known mistake. `feedback` says what the code seems to do, then asks."""
        if not isinstance(feedback, str):
            raise TypeError('a known mistake needs its feedback: @question.wrong("...")')

        def register(function: Decorated) -> Decorated:
            self.mistakes.append(Mistake(function, feedback, misconception))
            return function

        return register

    def right(self, function: Decorated) -> Decorated:
        """Register an answer in another style, which must get full marks."""
        if not callable(function):
            raise TypeError("write @question.right with no brackets after it")
        self.right_answers.append(function)
        return function
