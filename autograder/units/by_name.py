"""For units that keep a `QUESTIONS` list, and register answers by their question's name."""

from collections import defaultdict
from collections.abc import Callable

from autograder.units.question import Decorated, Function, Mistake


class Answers:
    """The wrong and right answers of a module, by the name of their question."""

    def __init__(self) -> None:
        self.mistakes: dict[str, list[Mistake]] = defaultdict(list)
        self.right_answers: dict[str, list[Function]] = defaultdict(list)

    def wrong(
        self, question: str, feedback: str, *, misconception: bool = False
    ) -> Callable[[Decorated], Decorated]:
        """Register a known mistake. `feedback` says what the code seems to do, then asks."""

        def register(function: Decorated) -> Decorated:
            self.mistakes[question].append(Mistake(function, feedback, misconception))
            return function

        return register

    def right(self, question: str) -> Callable[[Decorated], Decorated]:
        """Register an answer in another style, which must get full marks."""

        def register(function: Decorated) -> Decorated:
            self.right_answers[question].append(function)
            return function

        return register
