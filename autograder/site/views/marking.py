"""Mark one written question across the class. static/marking-session.js is the other half."""

from collections import Counter
from dataclasses import asdict
from typing import Annotated

from flask import Blueprint, abort, current_app, redirect, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field

from autograder.gradebook import Record, marks, rubric
from autograder.gradebook.attempts import get_attempt
from autograder.gradebook.datasets import datasets_of
from autograder.gradebook.marks import Answer, Mark
from autograder.gradebook.students import all_students
from autograder.gradebook.writings import other_text_of
from autograder.runner.notes import NoteKind
from autograder.site import rendering
from autograder.site.claims import Claims
from autograder.site.differences import differences
from autograder.site.queue import Move, Orders, QueuedAnswer, Stack, destinations, queued_answers
from autograder.site.templating import render, stamp
from autograder.site.visit import (
    Id,
    Json,
    Typed,
    change_for_group,
    changing,
    marker,
    page,
    record,
    require_unchanged,
    section,
    sent,
)
from shared.notebook.answers import Flag

MAX_COMMENTS = 30  # offered for reuse
MAX_NAMES = 12  # listed for identical answers
Token = Annotated[str, Field(min_length=1, max_length=64)]
routes = Blueprint("marking", __name__, url_prefix="/mark")


class _FromTab(BaseModel):
    tab: Token  # stands for one load of the page
    section: str = ""


class _Open(_FromTab):
    at: Id | None = None  # the answer to move from
    move: Move = "stay"
    alone: bool = False  # apart from the answers that are identical to it


class _Change(_FromTab):
    id: Token
    versions: dict[Id, str] = Field(min_length=1)  # by answer, as the marker saw them
    mark: Mark
    worth: str  # the stamp of the rubric's points, as the marker saw them


class _Claim(_FromTab):
    answers: list[Id]


class _RubricItem(BaseModel):
    id: Id | None = None
    seen: str = ""
    remove: bool = False
    points: Typed = 0
    text: str = ""


@routes.before_request
def _require_question() -> None:
    name = (request.view_args or {}).get("name")
    if name and name not in record().outline.written:
        abort(404, f"This unit has no written question `{name}`.")


@routes.get("")
def first_with_work() -> ResponseReturnValue:
    items = sorted(record().outline.written.values(), key=lambda item: item.optional)
    if not items:
        abort(404, "This unit has no written question.")
    for item in items:
        if any(each.waiting for each in queued_answers(record(), item.name, section())):
            return redirect(url_for(".question", name=item.name))
    return redirect(url_for(".question", name=items[0].name))


@routes.get("/<name>")
def question(name: str) -> str:
    return page("marking.html", item=record().outline.written[name])


@routes.post("/<name>/open")
def open_answer(name: str) -> Json:
    """Claim the answer that a move leads to, and return it with the state of the question."""
    asked, claims = sent(_Open), _claims()
    orders: Orders = current_app.config["ORDERS"]
    # Without the lock, someone could mark an answer and leave it after we have read it as unmarked.
    with claims.lock:
        queued = queued_answers(record(), name, "" if asked.alone else asked.section)
        stacks = orders.stacks(record(), name, queued)
        places = destinations(stacks, asked.at, asked.move)
        if asked.move == "unmarked":
            places = (n for n in places if not claims.others(asked.tab, _ids(stacks[n])))
        place = next(places, None)
        stack = [] if place is None else stacks[place]
        if asked.alone:
            stack = [each for each in stack if each.answer.id == asked.at]
        claims.claim(asked.tab, _ids(stack), marker())
    answer = None
    if stack and place is not None:
        answer = _shown(stack, asked.tab) | {"place": place + 1, "places": len(stacks)}
    return _question_state(name, queued, asked.tab) | {"answer": answer}


@routes.post("/<name>/save")
def save(name: str) -> ResponseReturnValue:
    """Save a change. The reply's `conflicts` are the answers that someone else changed first."""
    change, conflicts = sent(_Change), []
    with changing() as opened:
        answers = [marks.answer_of(opened, number) for number in change.versions]
        is_saved = all(answer.version == change.id for answer in answers)
        is_stale = not is_saved and change.worth != _worth(opened, name)
        if not (is_saved or is_stale):
            conflicts = marks.save_marks(opened, name, change.versions, change.mark, change.id)
        saved = marks.answer_of(opened, answers[0].id)
    queued = queued_answers(record(), name, change.section)
    state = _question_state(name, queued, change.tab)
    if is_stale:
        return state | {"error": "Someone changed the rubric's points in the meantime."}, 409
    return state | {
        "saved": _mark_details(saved),
        "conflicts": [
            {"id": each.id, "version": each.version, "mark": _json(each.mark), "who": each.who}
            for each in conflicts
        ],
        "replaced": len(marks.replaced_among(record(), answers)),
    }


@routes.post("/<name>/claim")
def claim(name: str) -> Json:
    """Renew a tab's claim on its open answers, or with no answers give it up."""
    asked = sent(_Claim)
    _claims().claim(asked.tab, asked.answers, marker())
    return {}


@routes.post("/<name>/rubric")
def change_rubric(name: str) -> Json:
    form = sent(_RubricItem)

    def change(opened: Record) -> None:
        if form.id is None:
            rubric.add_item(opened, name, form.points, form.text)
            return
        current = {each.id: each for each in rubric.rubric(opened, name)}.get(form.id)
        require_unchanged(form.seen, current, "this rubric item")
        if form.remove:
            rubric.remove_item(opened, form.id)
        else:
            rubric.edit_item(opened, form.id, form.points, form.text)

    return change_for_group(change)


def _claims() -> Claims:
    claims: Claims = current_app.config["CLAIMS"]
    return claims


def _ids(queued: list[QueuedAnswer]) -> list[int]:
    return [each.answer.id for each in queued]


def _json(mark: Mark) -> Json:
    return asdict(mark) | {"items": sorted(mark.items)}


def _worth(opened: Record, name: str) -> str:
    return stamp([(item.id, item.points) for item in rubric.rubric(opened, name)])


def _question_state(name: str, queued: list[QueuedAnswer], tab: str) -> Json:
    given = [each.answer.mark for each in queued]
    uses = Counter(item for mark in given if mark.marked for item in mark.items)
    waiting = [each for each in queued if each.waiting]
    comments = (part for text in marks.used_comments(record(), name) for part in text.split("\n\n"))
    notice = ""
    if (earnable := rubric.mismatched_sum(record(), name)) is not None:
        points = record().outline.written[name].points
        notice = f"These items earn {earnable:g} in all, but the question is out of {points:g}."
    return {
        "rubric": [
            asdict(item)
            | {"html": rendering.inline(item.text), "uses": uses[item.id], "seen": stamp(item)}
            for item in rubric.rubric(record(), name)
        ],
        "worth": _worth(record(), name),
        "rubric_notice": notice,
        "comments": list(dict.fromkeys(filter(None, map(str.strip, comments))))[:MAX_COMMENTS],
        "progress": {
            "answers": sum(len(each.students) for each in queued),
            "unmarked": sum(each.waiting for each in waiting),
            "flagged": sum(mark.flagged for mark in given),
            "others": _claims().others(tab, _ids(waiting)),
        },
    }


def _mark_details(answer: Answer) -> Json:
    return {
        "points": answer.points,
        "who": answer.who,
        "flagged_by": answer.flagged_by,
        "comment_html": rendering.comment(answer.mark.comment) if answer.mark.comment else "",
    }


def _shown(stack: Stack, tab: str) -> Json:
    """Return all that the page shows of a stack of answers."""
    first = stack[0].answer
    content, other_text = marks.content_of(record(), first), other_text_of(record(), first.attempt)
    students = [student for each in stack for student in each.students]
    named = all_students(record(), only=students[:MAX_NAMES])
    notes = [str(omission) for omission in content.omissions]
    if first.flag is Flag.NO_TAG:
        notes.append("The notebook has no cell for this answer.")
    notes += [f"{name} has this answer open too." for name in _claims().others(tab, _ids(stack))]
    if any(note.kind is NoteKind.OUTDATED for note in get_attempt(record(), first.attempt).notes):
        notes.append("This notebook is of another version, whose question may have differed.")
    if first.mark.typed:
        notes.append("This mark was typed in the gradebook. Marking by the rubric replaces it.")
    if any(each.overridden for each in stack):
        notes.append("An override on the student's page counts in place of this mark.")
    earlier = None
    if first.changed and (old := marks.earlier_answer(record(), first)):
        changes = differences(marks.content_of(record(), old), content)
        earlier = _mark_details(old) | {"mark": _json(old.mark), "changes_html": changes}
    dataset = None
    if first.question in record().outline.showing_truth:
        dataset = datasets_of(record(), [first.attempt]).get(first.attempt)
    other_html = render("other_text.html", texts=other_text, outline=record().outline)
    return _mark_details(first) | {
        "id": first.id,
        "versions": {each.answer.id: each.answer.version for each in stack},
        "mark": _json(first.mark),
        "html": rendering.written_answer(content),
        "source_html": rendering.source(content),
        "blank": first.blank,
        "students": [{"id": student.id, "label": student.label} for student in named],
        "unnamed": len(students) - len(named),
        "notes": notes,
        "truth": dataset.for_marker if dataset and len(stack) == 1 else "",
        "earlier": earlier,
        "other_html": other_html.strip(),
        "opens_other": first.blank or any(text.below == first.question for text in other_text),
    }
