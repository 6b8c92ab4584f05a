"""What the class did on each code question, with the answers that fail alike put together."""

import json
from collections import defaultdict
from dataclasses import dataclass

from autograder.gradebook import Record
from autograder.gradebook.scores import Score, code_scores
from autograder.gradebook.submissions import Submission, all_submissions
from autograder.runner.result import Mistake, QuestionResult, State, Status
from autograder.site.figures import Spread
from shared.feedback.suite import Item

_RAN_AND_FAILED = (State.WRONG, State.RAISED, State.LIMIT)


@dataclass(frozen=True)
class Outcome:
    submission: Submission
    result: QuestionResult
    score: Score


@dataclass(frozen=True)
class Group:
    outcomes: list[Outcome]
    mistake: Mistake | None = None  # its message is empty if each student was told another

    @property
    def example(self) -> Outcome:
        """The shortest answer, in which the slip is easiest to see."""
        return min(self.outcomes, key=lambda each: (not each.result.code, len(each.result.code)))

    @property
    def shared_credit(self) -> tuple[float | None, str] | None:
        """The partial credit and the comment, unless its members have different ones."""
        given = {(each.score.credit, each.score.comment) for each in self.outcomes}
        return given.pop() if len(given) == 1 else None


@dataclass(frozen=True)
class QuestionOutcomes:
    item: Item
    known: dict[str, str]  # the feedback of the question's known mistakes, by their names
    outcomes: list[Outcome]

    @property
    def points(self) -> Spread:
        return Spread([each.score.points for each in self.outcomes], self.item.points)

    def in_state(self, *states: str) -> list[Outcome]:
        return [each for each in self.outcomes if each.result.state in states]

    @property
    def named(self) -> list[Group]:
        """The largest first. An answer with two mistakes is in both groups."""
        groups, told = defaultdict(list), defaultdict(set)
        for each in self.outcomes:
            for name, message in {m.name: m.message for m in each.result.mistakes}.items():
                groups[name].append(each)
                told[name].add(self.known.get(name, message))
        messages = {name: texts.pop() if len(texts) == 1 else "" for name, texts in told.items()}
        return _largest_first([Group(groups[n], Mistake(n, messages[n])) for n in groups])

    @property
    def unknown(self) -> list[Group]:
        """The wrong answers with no known mistake, by behaviour, the largest group first.

        A general cause, such as a wrong shape, fits answers that have nothing else in common.
        """
        groups = defaultdict(list)
        for each in self.in_state(*_RAN_AND_FAILED):
            if not any(mistake.name in self.known for mistake in each.result.mistakes):
                groups[each.result.staff.behaviour or each.submission.id].append(each)
        return _largest_first([Group(found) for found in groups.values()])


def outcomes_of(record: Record, only: str | None = None) -> dict[str, QuestionOutcomes]:
    """By question, of the uploads that were graded."""
    found = {
        name: QuestionOutcomes(item, record.outline.mistakes.get(name, {}), [])
        for name, item in record.outline.questions.items()
        if only in (None, name)
    }
    scores = code_scores(record)
    # Only this part of each result, since its pictures may be megabytes.
    rows = record.rows("SELECT submission, json_extract(json, '$.questions') FROM results")
    results = {row[0]: row[1] for row in rows}
    for number, submission in all_submissions(record).items():
        if submission.status != Status.GRADED:
            continue
        for name, result in json.loads(results[number]).items():
            if name in found:
                score = scores[number].get(name, Score(0))
                outcome = Outcome(submission, QuestionResult.from_json(result), score)
                found[name].outcomes.append(outcome)
    return found


def named_mistakes(questions: dict[str, QuestionOutcomes]) -> list[tuple[Item, Group]]:
    """All of the unit's, the commonest first."""
    groups = [(each.item, group) for each in questions.values() for group in each.named]
    return sorted(groups, key=lambda pair: -len(pair[1].outcomes))


def _largest_first(groups: list[Group]) -> list[Group]:
    return sorted(groups, key=lambda group: -len(group.outcomes))
