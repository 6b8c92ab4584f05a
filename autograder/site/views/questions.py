"""How the class did on the code, one question's mistakes, and credit for a group of answers."""

from collections.abc import Iterable
from functools import partial

from flask import Blueprint, abort
from pydantic import BaseModel

from autograder.gradebook.marks import used_comments
from autograder.gradebook.rubric import rubric
from autograder.gradebook.scores import give_credit
from autograder.gradebook.totals import standings
from autograder.site.figures import marking_of, spreads_of
from autograder.site.known_mistake import as_known_mistake
from autograder.site.outcomes import Outcome, named_mistakes, outcomes_of
from autograder.site.visit import Typed, changing, page, record, require_unchanged, sent

routes = Blueprint("questions", __name__, url_prefix="/questions")


class _Credit(BaseModel):
    seen: str
    remove: bool = False
    submissions: str  # their ids, with spaces between
    points: Typed | None = None
    comment: str = ""


@routes.get("")
def everything() -> str:
    questions, everyone = outcomes_of(record()), standings(record())
    written = record().outline.written
    return page(
        "questions.html",
        spreads=spreads_of(everyone),
        written=marking_of(written, everyone),
        rubrics={name: rubric(record(), name) for name in written},
        questions=questions,
        mistakes=named_mistakes(questions),
    )


@routes.get("/<name>")
def one(name: str) -> str:
    _require_question(name)
    return page(
        "question.html",
        question=outcomes_of(record(), name)[name],
        comments=used_comments(record(), name),
        as_known_mistake=partial(as_known_mistake, record().outline, name),
        credited=_credited,
    )


@routes.post("/<name>/credit")
def credit(name: str) -> dict[str, str]:
    _require_question(name)
    form = sent(_Credit)
    if not form.remove and form.points is None and not form.comment.strip():
        abort(400, "Give points, a comment, or both.")
    with changing() as opened:
        wanted, outcomes = set(form.submissions.split()), outcomes_of(opened, name)[name].outcomes
        group = [each for each in outcomes if str(each.submission.id) in wanted]
        require_unchanged(form.seen, _credited(group), "one of these answers, or its credit,")
        for each, given in zip(group, _credits_from(form, group), strict=True):
            give_credit(opened, name, [each.submission.id], *given)
    return {}


def _credits_from(form: _Credit, group: list[Outcome]) -> list[tuple[float | None, str]]:
    """Where the answers differ, the form's field was shown empty. Left so, it changes nothing."""
    if form.remove:
        return [(None, "")] * len(group)
    points, comments = [each.score.credit for each in group], [each.score.comment for each in group]
    was_shown = len(set(zip(points, comments, strict=True))) == 1
    if form.points is not None or was_shown:
        points = [form.points] * len(group)
    if form.comment.strip() or was_shown:
        comments = [form.comment] * len(group)
    return list(zip(points, comments, strict=True))


def _credited(outcomes: Iterable[Outcome]) -> object:
    """What a form for credit rests on."""
    return {each.submission.id: (each.result.code, each.score) for each in outcomes}


def _require_question(name: str) -> None:
    if name not in record().outline.questions:
        abort(404, f"This unit has no code question `{name}`.")
