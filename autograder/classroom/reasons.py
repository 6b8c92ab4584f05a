"""Each question's points for one student, with the reasons. The student may read all of it."""

import textwrap
from dataclasses import dataclass

from autograder.gradebook import Record
from autograder.gradebook.overrides import target_of
from autograder.gradebook.rubric import RubricItem, rubric
from autograder.gradebook.submissions import result_of
from autograder.gradebook.totals import Standing
from autograder.runner.result import QuestionResult, Result, State
from shared.feedback.suite import Item

_SUMS = {
    "score": "points for code",
    "written": "points for written answers",
    "optional_points": "optional points",
    "total": "total",
}


@dataclass(frozen=True)
class Line:
    item: Item
    is_written: bool
    points: float | None  # None where it is unmarked, or the autograder failed
    reasons: tuple[str, ...] = ()  # plain text, which may run to several lines
    rubric: tuple[tuple[RubricItem, bool], ...] = ()  # each item, and whether it is ticked
    comment: str = ""  # from staff, in Markdown

    @property
    def lost(self) -> float:
        return 0 if self.points is None else round(max(self.item.points - self.points, 0), 2)


def lines_of(record: Record, standing: Standing) -> list[Line]:
    """The code questions, then the written ones."""
    outline = record.outline
    result = result_of(record, standing.submission.id) if standing.submission else None
    code = [_code_line(standing, item, result) for item in outline.questions.values()]
    return code + [_written_line(record, standing, item) for item in outline.written.values()]


def notes_on_total(standing: Standing) -> list[str]:
    """Why the total is not the plain sum of the questions."""
    notes = [
        f"Staff set the {what} to {override.points:g}: {override.reason}"
        for target, what in _SUMS.items()
        if (override := standing.overrides.get(target))
    ]
    notes += standing.notes_on_kept
    if standing.penalty:
        notes.append(standing.policy.explain(standing.lateness.days or 0))
    return notes


def _code_line(standing: Standing, item: Item, result: Result | None) -> Line:
    reasons, score = [], standing.scores.get(item.name)
    if result and (question := result.questions.get(item.name)):
        reasons += _findings(question, result.visibility)
    if score and score.points > score.earned:
        reasons.append(
            f"Staff raised this from {score.earned:g} to {score.points:g}."
            if score.points == score.credit
            else f"It keeps the {score.points:g} that it had before the tests were corrected."
        )
    reasons += _override(standing, item)
    comment = score.comment if score else ""
    return Line(item, False, standing.points[item.name], tuple(reasons), comment=comment)


def _findings(question: QuestionResult, visibility: str) -> list[str]:
    if question.state is State.RIGHT:
        return []
    hidden = [] if visibility == "hidden" else question.hidden_message.splitlines()
    advice = [line for line in hidden if not line.startswith(("Passed: ", "Failed: "))]
    failed = [line.removeprefix("Failed: ") for line in hidden if line.startswith("Failed: ")]
    checks = f"Hidden checks that failed: {'; '.join(failed)}." if failed else ""
    # The public report opens with a count for the notebook, and may repeat the advice.
    public = [] if question.public_passed else question.public_message.splitlines()
    details = [line for line in public[1:] or public if line.strip() not in hidden]
    findings = ("\n".join(advice), checks, textwrap.dedent("\n".join(details)))
    return list(filter(None, findings)) or ["It fails a hidden check."]


def _written_line(record: Record, standing: Standing, item: Item) -> Line:
    answer, points = standing.answers.get(item.name), standing.points[item.name]
    reasons = [] if answer and not answer.blank else ["No answer was found."]
    reasons += _override(standing, item)
    if not (answer and answer.mark.marked):
        return Line(item, True, points, tuple(reasons))
    mark = answer.mark
    if mark.adjustment and mark.items:
        reasons.append(f"The marker adjusted the rubric's points by {mark.adjustment:+g}.")
    # A bare number says nothing of which items were met.
    items = [] if mark.adjustment and not mark.items else rubric(record, item.name)
    ticks = tuple((line, line.id in mark.items) for line in items)
    return Line(item, True, points, tuple(reasons), ticks, mark.comment)


def _override(standing: Standing, item: Item) -> list[str]:
    override = standing.overrides.get(target_of(item.name))
    return [f"Staff set this to {override.points:g}: {override.reason}"] if override else []
