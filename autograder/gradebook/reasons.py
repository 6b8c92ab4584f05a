"""Each question's points for one student, with the reasons. The student may read all of it."""

import textwrap
from dataclasses import dataclass

from autograder.gradebook.database import Record
from autograder.gradebook.overrides import target_of
from autograder.gradebook.results import result_of
from autograder.gradebook.rubric import RubricItem, rubric
from autograder.gradebook.totals import StudentGrade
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
    """One question of one student."""

    item: Item
    is_written: bool
    points: float | None  # None where it is unmarked, or the autograder failed
    reasons: tuple[str, ...] = ()  # plain text, which may run to several lines
    rubric: tuple[tuple[RubricItem, bool], ...] = ()  # each item, and whether it is ticked
    comment: str = ""  # from staff, in Markdown

    @property
    def lost(self) -> float:
        return _lost(self.item, self.points)


def lines_of(record: Record, grade: StudentGrade) -> list[Line]:
    """Return a line for each code question, and then for each written one."""
    outline = record.outline
    result = result_of(record, grade.attempt.id) if grade.attempt else None
    code = [_code_line(grade, item, result) for item in outline.questions.values()]
    return code + [_written_line(record, grade, item) for item in outline.written.values()]


def lines_with_a_loss(record: Record, grade: StudentGrade, result: Result) -> list[Line]:
    """Return the line of each required question on which a student lost points."""
    return [
        _written_line(record, grade, item)
        if name in record.outline.written
        else _code_line(grade, item, result)
        for name, item in record.outline.items.items()
        if not item.optional and _lost(item, grade.points[name])
    ]


def notes_on_total(grade: StudentGrade) -> list[str]:
    """Return the sentences that say why the total is not the plain sum of the questions."""
    notes = [
        f"Staff set the {what} to {override.points_in(grade.outline, target):g}: {override.reason}"
        for target, what in _SUMS.items()
        if (override := grade.overrides.get(target))
    ]
    if grade.kept:
        notes.append(f"It includes {grade.kept:g} kept from before the questions' points changed.")
    if slip_days := grade.timeline.slip_days:
        late = grade.lateness.days
        notes.append(f"Slip days cover {slip_days} of the {late} late days after any extension.")
    if grade.penalty:
        notes.append(grade.policy.explain(grade.days_charged))
    return notes + [f"Adjusted by {each.points:+g}: {each.reason}" for each in grade.adjustments]


def _lost(item: Item, points: float | None) -> float:
    return 0 if points is None else round(max(item.points - points, 0), 2)


def _code_line(grade: StudentGrade, item: Item, result: Result | None) -> Line:
    reasons, score = [], grade.scores.get(item.name)
    if result and (question := result.questions.get(item.name)):
        reasons += _findings(question, result.visibility)
    if score and score.share > score.earned:
        earned, points = (round(share * item.points, 2) for share in (score.earned, score.share))
        reasons.append(
            f"Staff raised this from {earned:g} to {points:g}."
            if score.share == score.credit
            else f"It keeps the {points:g} that it had before the tests were corrected."
        )
    reasons += _override(grade, item)
    comments = dict.fromkeys(credit.comment for credit in (score.credits if score else ()))
    comment = "\n\n".join(filter(None, comments))
    return Line(item, False, grade.points[item.name], tuple(reasons), comment=comment)


def _findings(question: QuestionResult, visibility: str) -> list[str]:
    if question.is_value:
        published = "" if visibility == "hidden" else question.published_message
        return list(filter(None, [question.hidden_message, published]))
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


def _written_line(record: Record, grade: StudentGrade, item: Item) -> Line:
    answer, points = grade.answers.get(item.name), grade.points[item.name]
    reasons = [] if answer and not answer.blank else ["No answer was found."]
    reasons += _override(grade, item)
    if answer and not answer.blank and points is None and not item.optional:
        reasons.append("This answer has no mark, so it adds no points.")
    if not (answer and answer.mark.marked):
        return Line(item, True, points, tuple(reasons), (), answer.mark.comment if answer else "")
    mark = answer.mark
    if mark.adjustment and mark.items:
        reasons.append(f"The marker adjusted the rubric's points by {mark.adjustment:+g}.")
    # A bare number says nothing of which items were met.
    is_bare = (mark.adjustment or mark.typed) and not mark.items
    if is_bare and answer.points == points != item.points and not answer.blank:
        reasons.append("The marker gave these points for the answer as a whole, not item by item.")
    items = [] if is_bare else rubric(record, item.name)
    ticks = tuple((line, line.id in mark.items) for line in items)
    return Line(item, True, points, tuple(reasons), ticks, mark.comment)


def _override(grade: StudentGrade, item: Item) -> list[str]:
    override, points = grade.overrides.get(target_of(item.name)), grade.points[item.name]
    return [f"Staff set this to {points:g}: {override.reason}"] if override else []
