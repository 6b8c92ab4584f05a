"""Turn the values that a notebook states into their questions' results."""

import hashlib
import json
from collections.abc import Iterable, Iterator

from autograder.runner.grading import Grading
from autograder.runner.notes import Note, NoteKind
from autograder.runner.result import OwnDataset, QuestionResult, StaffDetail, State
from autograder.runner.scoring import MAX_CODE_CHARACTERS
from autograder.runner.truths import applies, credits_of, truth_for
from shared.execution.examine import Examination
from shared.execution.read_values import checked_value, read_values
from shared.execution.reports import unreadable_definition
from shared.feedback.display import cut
from shared.feedback.value_form import WHOLE, Form, FormCheck, Stated, shown
from shared.feedback.values import encode

_VERDICTS = {1.0: "right", 0.5: "near, for half of its points", 0.0: "wrong"}


def value_results(exam: Examination, grading: Grading, names: list[str]) -> list[QuestionResult]:
    """Return the results of these value questions."""
    return [_result(exam, grading, *each) for each in read_values(exam, names).items()]


def dataset_notes(questions: Iterable[QuestionResult]) -> Iterator[Note]:
    """Yield the note that holds a total, if findings are about another data set than the id's."""
    for question in questions:
        if question.dataset and question.dataset.findings and not question.dataset.has_code:
            yield Note(NoteKind.OTHER_DATASET, (question.dataset.student_id,))


def _result(exam: Examination, grading: Grading, name: str, stated: Stated) -> QuestionResult:
    item, form = grading.questions[name], grading.values[name]
    truth, credits = truth_for(grading, name, stated), credits_of(grading, name, stated)
    checked = checked_value(exam, name, stated, truth.code if truth else None)
    has_findings = bool(form.by_part(stated.value))
    is_scored = has_findings and applies(grading, name, stated, truth)
    # Findings with another code came from other data, of which this sentence would be false.
    sentence = truth.sentence if truth and (is_scored or not has_findings) else ""
    lines = list(_verdicts(form, stated, credits)) if is_scored else []
    lines += [f"In your data set: {sentence}" if form.has_bank else sentence] if sentence else []
    dataset = None
    if form.has_bank:
        code = (truth and truth.code) or ""
        dataset = OwnDataset(stated.student_id, code, _as_text(form, stated), is_scored, sentence)
    statements = "\n".join(statement.text for statement in exam.program.binders(name))
    behaviour = json.dumps([is_scored, credits] if form.has_bank else encode(stated.value))
    return QuestionResult(
        name=name,
        number=item.number,
        points=item.points,
        earned=form.score(credits, item.points),
        state=_state(exam, name, stated, checked, credits),
        optional=item.optional,
        extra_credit=item.optional and grading.extra_credit,
        public_passed=checked.passed,
        public_message=checked.report,
        hidden_message="" if checked.passed else checked.report,
        published_message="\n".join(lines),
        code="" if checked.unanswered else cut(statements, MAX_CODE_CHARACTERS),
        tests=grading.fingerprint_of(name),
        is_value=True,
        dataset=dataset,
        staff=StaffDetail(hashlib.sha256(behaviour.encode()).hexdigest()[:16]),
    )


def _as_text(form: Form, stated: Stated) -> str:
    return "; ".join(f"{key} {shown(part)}" for key, part in form.by_part(stated.value).items())


def _verdicts(form: Form, stated: Stated, credits: dict[str, float]) -> Iterator[str]:
    given = form.by_part(stated.value)
    for key, part in form.parts.items():
        label = "Your answer" if key == WHOLE else form.label(key)
        label += f" ({shown(given[key])})" if key in given else ""
        if unmet := [form.label(other) for other in part.needed if credits[other] < 1]:
            yield f"{label} counts only with the right {' and '.join(unmet)}."
        else:
            yield f"{label} is {_VERDICTS[credits[key]] if key in given else 'missing'}."


def _state(
    exam: Examination, name: str, stated: Stated, checked: FormCheck, credits: dict[str, float]
) -> State:
    if min(credits.values()) == 1:
        return State.RIGHT
    if checked.unanswered or not (stated.is_defined or exam.program.binders(name)):
        return State.UNANSWERED
    if exam.suite.values[name].is_blank(stated.value):
        return State.SYNTAX_ERROR if unreadable_definition(exam, name) else State.RAISED
    return State.WRONG
