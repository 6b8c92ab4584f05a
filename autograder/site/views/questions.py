"""Show how the class did and what it expected, and give credit to a group of wrong answers."""

from functools import partial
from typing import Annotated

from flask import Blueprint, abort
from pydantic import BaseModel, BeforeValidator

from autograder.gradebook import Record
from autograder.gradebook.credits import give_credit
from autograder.gradebook.marks import used_comments
from autograder.gradebook.rubric import rubric
from autograder.gradebook.scores import code_scores
from autograder.site.figures import marking_progress, spreads_of
from autograder.site.known_mistake import as_known_mistake
from autograder.site.outcomes import common_mistakes, outcomes_of
from autograder.site.predictions import predictions_of
from autograder.site.visit import (
    Id,
    Json,
    Typed,
    change_for_group,
    page,
    record,
    require_unchanged,
    sent,
    shown_grades,
)

routes = Blueprint("questions", __name__)


class _Credit(BaseModel):
    seen: str  # the stamp of the attempts' scores, as they were shown
    attempts: Annotated[list[Id], BeforeValidator(lambda ids: str(ids).split())]
    source: str = ""
    remove: bool = False
    points: Typed | None = None
    comment: str = ""


@routes.get("/questions")
def everything() -> str:
    grades, outline = shown_grades(), record().outline
    questions = outcomes_of(record(), grades)
    return page(
        "questions.html",
        spreads=spreads_of(outline, grades),
        written=marking_progress(outline, grades),
        rubrics={name: rubric(record(), name) for name in outline.written},
        questions=questions,
        mistakes=common_mistakes(questions),
    )


@routes.get("/predictions")
def predictions() -> str:
    return page("predictions.html", predictions=predictions_of(record(), shown_grades()))


@routes.get("/questions/<name>")
def one(name: str) -> str:
    _require_question(name)
    return page(
        "question.html",
        question=outcomes_of(record(), shown_grades(), name)[name],
        comments=used_comments(record(), name),
        as_known_mistake=partial(as_known_mistake, record().outline, name),
    )


@routes.post("/questions/<name>/credit")
def credit(name: str) -> Json:
    _require_question(name)
    form = sent(_Credit)
    if not form.remove and form.points is None and not form.comment.strip():
        abort(400, "Give points, a comment, or both.")

    def change(opened: Record) -> None:
        scores = code_scores(opened, form.attempts)
        current = [scores[attempt].get(name) for attempt in form.attempts]
        require_unchanged(form.seen, current, "one of these answers, or its credit,")
        given = (None, "") if form.remove else (form.points, form.comment)
        give_credit(opened, name, dict.fromkeys(form.attempts), *given, form.source)

    return change_for_group(change)


def _require_question(name: str) -> None:
    if name not in record().outline.questions:
        abort(404, f"This unit has no code question `{name}`.")
