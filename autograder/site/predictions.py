"""Sum up what the class expected of each experiment, from its `grader.guess` cells."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from autograder.gradebook import Record
from autograder.gradebook.totals import StudentGrade
from autograder.gradebook.writings import guesses_in

_PLAIN_NUMBER = re.compile(r"[-+]?(\d{1,9}|\d{0,9}\.\d+)")


@dataclass(frozen=True)
class Prediction:
    """The class's guesses at one experiment."""

    experiment: str
    prompt: str  # Markdown
    guesses: list[tuple[str, int]]  # each distinct guess and its students, the commonest first

    @property
    def students(self) -> int:
        return sum(count for _, count in self.guesses)

    @property
    def numbers(self) -> list[float]:
        """Return the guesses that are a number and nothing else, one for each student."""
        plain = [(text, count) for text, count in self.guesses if _PLAIN_NUMBER.fullmatch(text)]
        return [float(text) for text, count in plain for _ in range(count)]

    @property
    def median(self) -> float:
        return statistics.median(self.numbers)


def predictions_of(record: Record, grades: Sequence[StudentGrade]) -> list[Prediction]:
    """Return the experiments that anyone made a guess at, in the notebook's order.

    Guesses count as one if they differ only in capitals, spaces and the punctuation at their end.
    """
    attempts = [grade.attempt.id for grade in grades if grade.attempt]
    by_attempt = guesses_in(record, attempts)
    prompts: dict[str, str] = {}
    alike: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    # The notebook with the most guesses sets the order.
    for guesses in sorted((by_attempt.get(each, []) for each in attempts), key=len, reverse=True):
        for guess in guesses:
            prompts.setdefault(guess.experiment, guess.prompt)
            key = "".join(guess.text.casefold().split()).rstrip(".!?")
            alike[guess.experiment][key][guess.text] += 1
    found = []
    for experiment, prompt in prompts.items():
        counted = [(each.most_common(1)[0][0], each.total()) for each in alike[experiment].values()]
        counted.sort(key=lambda pair: (-pair[1], pair[0].casefold()))
        found.append(Prediction(experiment, prompt, counted))
    return found
