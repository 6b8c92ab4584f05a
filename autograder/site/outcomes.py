"""What the class did on each code question, with the answers that fail alike put together."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from autograder.gradebook import Record
from autograder.gradebook.credits import Credit
from autograder.gradebook.results import results_without_writing
from autograder.gradebook.scores import Score
from autograder.gradebook.totals import StudentGrade
from autograder.runner.result import QuestionResult, Result, State
from autograder.site.figures import Spread, points_for
from shared.feedback.suite import Item
from shared.hints.slips.findings import LOCATED

_RAN_AND_FAILED = {
    State.WRONG: "A wrong result",
    State.RAISED: "An error",
    State.LIMIT: "Stopped by a limit",
}


@dataclass(frozen=True, slots=True)
class StudentOutcome:
    """One student's answer to one code question."""

    grade: StudentGrade
    attempt: int
    result: QuestionResult

    @property
    def score(self) -> Score:
        return self.grade.scores[self.result.name]


@dataclass(frozen=True)
class AnswerGroup:
    """The students whose answers to one question have something in common."""

    source: str  # names what they have in common, and so the credit that is given for it
    title: str
    description: str
    item: Item
    outcomes: list[StudentOutcome]

    @cached_property
    def example(self) -> QuestionResult:
        """Return the shortest answer, in which the slip is easiest to see."""
        results = (each.result for each in self.outcomes)
        return min(results, key=lambda result: (not result.code, len(result.code)))

    @property
    def points(self) -> Spread:
        return points_for(self.item, [each.grade for each in self.outcomes])

    @cached_property
    def credits(self) -> dict[Credit, list[StudentOutcome]]:
        """Return each credit that any of them has, from any group, with those who have it."""
        holders = defaultdict(list)
        for each in self.outcomes:
            for credit in each.score.credits:
                holders[credit].append(each)
        return dict(holders)


@dataclass(frozen=True)
class QuestionOutcomes:
    """The class's answers to one code question."""

    item: Item
    known: dict[str, str]  # the feedback on each of the question's known mistakes, by its name
    outcomes: list[StudentOutcome]

    @property
    def points(self) -> Spread:
        return points_for(self.item, [each.grade for each in self.outcomes])

    def in_state(self, *states: str) -> list[StudentOutcome]:
        return [each for each in self.outcomes if each.result.state in states]

    @property
    def by_known_mistake(self) -> list[AnswerGroup]:
        """Return a group for each known mistake. An answer with two is in both groups."""
        return [
            AnswerGroup(f"mistake:{name}", mistake_title(name), self.known[name], self.item, found)
            for name, found in self._by_cause
            if name in self.known
        ]

    @property
    def by_general_cause(self) -> list[AnswerGroup]:
        """Return a group for each general cause, such as a wrong shape, of unlike answers."""
        return [
            AnswerGroup(f"cause:{name}", mistake_title(name), "", self.item, found)
            for name, found in self._by_cause
            if name not in self.known and name != LOCATED and len(set(map(_behaviour, found))) > 1
        ]

    @property
    def by_behaviour(self) -> list[AnswerGroup]:
        """Group the wrong answers that have no known mistake by what they did on hidden cases."""
        alike = defaultdict(list)
        for each in self.in_state(*_RAN_AND_FAILED):
            if not any(mistake.name in self.known for mistake in each.result.mistakes):
                alike[_behaviour(each)].append(each)
        return [
            AnswerGroup(f"behaviour:{key}", *_describe(found[0].result), self.item, found)
            for key, found in sorted(alike.items(), key=lambda pair: -len(pair[1]))
        ]

    @property
    def shared_datasets(self) -> dict[str, list[StudentOutcome]]:
        """Return, by its code, each data set that the ids of two uploads or more pick."""
        found = defaultdict(list)
        for each in self.outcomes:
            if each.result.dataset and each.result.dataset.code:
                found[each.result.dataset.code].append(each)
        return {code: some for code, some in found.items() if len({o.attempt for o in some}) > 1}

    @cached_property
    def _by_cause(self) -> list[tuple[str, list[StudentOutcome]]]:
        found = defaultdict(list)
        for each in self.outcomes:
            for name in dict.fromkeys(mistake.name for mistake in each.result.mistakes):
                found[name].append(each)
        return sorted(found.items(), key=lambda pair: -len(pair[1]))


def outcomes_of(
    record: Record, grades: Sequence[StudentGrade], only: str | None = None
) -> dict[str, QuestionOutcomes]:
    """Return the outcomes of the students whose work was graded, by question."""
    return outcomes_in(graded_results(record, grades), record, grades, only)


def graded_results(record: Record, grades: Sequence[StudentGrade]) -> dict[int, Result]:
    """Return the result of each of `grades` whose work was graded, by attempt."""
    graded = [each.attempt.id for each in grades if each.attempt and each.status == "graded"]
    return results_without_writing(record, graded)


def outcomes_in(
    results: dict[int, Result],
    record: Record,
    grades: Sequence[StudentGrade],
    only: str | None = None,
) -> dict[str, QuestionOutcomes]:
    """Return what `outcomes_of` does, from `graded_results` that are at hand."""
    found = {
        name: QuestionOutcomes(item, record.outline.mistakes.get(name, {}), [])
        for name, item in record.outline.questions.items()
        if only in (None, name)
    }
    graded = [
        (each, each.attempt.id) for each in grades if each.attempt and each.status == "graded"
    ]
    for grade, attempt in graded:
        for name, result in results[attempt].questions.items():
            if name in found and name in grade.scores:
                found[name].outcomes.append(StudentOutcome(grade, attempt, result))
    return found


def common_mistakes(questions: dict[str, QuestionOutcomes]) -> list[AnswerGroup]:
    """Return each known mistake, and each other that several students share, commonest first."""
    groups = []
    for question in questions.values():
        groups += question.by_known_mistake
        groups += [group for group in question.by_behaviour if len(group.outcomes) > 1]
    return sorted(groups, key=lambda group: -len(group.outcomes))


def mistake_title(name: str) -> str:
    """Return the name of a known mistake or a general cause as words."""
    return name.replace("_", " ").capitalize()


def _behaviour(outcome: StudentOutcome) -> str:
    return outcome.result.staff.behaviour or f"attempt {outcome.attempt}"


def _describe(result: QuestionResult) -> tuple[str, str]:
    """Return a title and a sentence for the answers that behave as this one does."""
    causes = [mistake_title(each.name) for each in result.mistakes if each.name != LOCATED]
    title = causes[0] if causes else _RAN_AND_FAILED[result.state]
    case = result.staff.failed_case
    if case is None:
        return title, ""
    return title, f"The first check that fails: {case.claim or 'the result'} (case: {case.name})."
