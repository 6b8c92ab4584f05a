"""Marking one written question across the class. static/marking.js is the other half."""

from dataclasses import asdict
from typing import Annotated, Any

from flask import Blueprint, abort, current_app, redirect, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field

from autograder.gradebook import Record, marks, rubric
from autograder.gradebook.marks import Answer, Conflict, Mark
from autograder.gradebook.overrides import all_overrides
from autograder.gradebook.students import members
from autograder.site.figures import Marking
from autograder.site.queue import Move, Queues, Stack
from autograder.site.rendering import inline, written_answer
from autograder.site.visit import (
    Typed,
    changing,
    marker,
    page,
    record,
    require_unchanged,
    seat,
    sent,
    stamp,
)

MAX_COMMENTS = 30  # offered for reuse
MAX_NAMES = 12  # listed for identical answers
Json = dict[str, Any]
Id = Annotated[int, Field(ge=0, lt=10**9)]
routes = Blueprint("marking", __name__, url_prefix="/mark")


class _Open(BaseModel):
    at: Id | None = None  # a submission
    move: Move = "stay"
    alone: bool = False  # apart from the answers that are identical to it


class _Save(BaseModel):
    versions: dict[Id, int] = Field(min_length=1)  # by submission, as they were shown
    mark: Mark
    worth: str | None = None  # the stamp of the rubric's points, as they were shown


class _Hold(BaseModel):
    submissions: list[Id]


class _Item(BaseModel):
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
    waiting = (
        i for i in items if any(a.points is None for a in marks.answers_to(record(), i.name))
    )
    return redirect(url_for(".question", name=next(waiting, items[0]).name))


@routes.get("/<name>")
def question(name: str) -> str:
    return page("marking.html", item=record().outline.written[name])


@routes.post("/<name>/open")
def open_answer(name: str) -> Json:
    asked = sent(_Open)
    with _queues().lock:
        answers = marks.answers_to(record(), name)
        stacks = _queues().stacks(record(), name, answers)
        place = _queues().take(stacks, _place_of(asked.at, stacks), asked.move, seat(), marker())
    stack = [] if place is None else stacks[place]
    if asked.alone:
        stack = [answer for answer in stack if answer.submission == asked.at]
    return _state(name, answers, stacks, stack)


@routes.post("/<name>/save")
def save(name: str) -> ResponseReturnValue:
    """After a conflict, the state is that of the answer whose change was in the way."""
    asked, problem = sent(_Save), None
    try:
        with changing() as opened:
            is_stale = asked.worth not in (None, _worth(opened, name))
            if not is_stale:
                marks.save_marks(opened, name, asked.versions, asked.mark)
    except Conflict as conflict:
        problem = conflict
    answers = marks.answers_to(record(), name)
    stacks = _queues().stacks(record(), name, answers)
    if problem:
        same = stacks[_place_of(problem.current.submission, stacks) or 0]
        stack = [answer for answer in same if answer.submission in asked.versions]
        # "Use mine" is for those that nobody has touched, too.
        stack += [
            a for a in answers if asked.versions.get(a.submission) == a.version and a not in stack
        ]
        return _state(name, answers, stacks, stack) | {"error": str(problem)}, 409
    stack = [answer for answer in answers if answer.submission in asked.versions]
    if is_stale:
        error = "The rubric has changed in the meantime. Your mark was not saved."
        return _state(name, answers, stacks, stack) | {"error": error}, 409
    # Someone may have saved again since, and this page must not take their version for its own.
    versions = {submission: version + 1 for submission, version in asked.versions.items()}
    _queues().claim(name, asked.versions, seat(), marker())
    return _state(name, answers, stacks, stack) | {"versions": versions}


@routes.post("/<name>/hold")
def hold(name: str) -> Json:
    """Renews the claim on the open answer, or with no submissions gives it up."""
    _queues().claim(name, sent(_Hold).submissions, seat(), marker())
    return {}


@routes.post("/<name>/rubric")
def change_rubric(name: str) -> Json:
    item = sent(_Item)
    with changing() as opened:
        if item.id is None:
            rubric.add_item(opened, name, item.points, item.text)
            return {}
        current = {each.id: each for each in rubric.rubric(opened, name)}.get(item.id)
        require_unchanged(item.seen, current, "this rubric item")
        if item.remove:
            rubric.remove_item(opened, item.id)
        else:
            rubric.edit_item(opened, item.id, item.points, item.text)
    return {}


def _queues() -> Queues:
    queues: Queues = current_app.config["QUEUES"]
    return queues


def _worth(opened: Record, name: str) -> str:
    return stamp([(item.id, item.points) for item in rubric.rubric(opened, name)])


def _place_of(submission: int | None, stacks: list[Stack]) -> int | None:
    places = (n for n, stack in enumerate(stacks) for a in stack if a.submission == submission)
    return next(places, None)


def _state(name: str, answers: list[Answer], stacks: list[Stack], shown: Stack) -> Json:
    marking = Marking(record().outline.written[name], answers)
    uses = marking.ticks
    unmarked = [answer for answer in answers if not answer.mark.marked]
    comments = (part for text in marks.used_comments(record(), name) for part in text.split("\n\n"))
    return {
        "answer": _answer(shown, stacks) if shown else None,
        "versions": {answer.submission: answer.version for answer in shown},
        "rubric": [
            asdict(item) | {"html": inline(item.text), "uses": uses[item.id], "seen": stamp(item)}
            for item in rubric.rubric(record(), name)
        ],
        "worth": _worth(record(), name),
        "comments": list(dict.fromkeys(comments))[:MAX_COMMENTS],
        "progress": {
            "answers": len(answers),
            "unmarked": len(unmarked),
            "flagged": marking.flagged,
            "stacks": len(stacks),
            "others": _queues().others(unmarked, seat()),
        },
    }


def _answer(stack: Stack, stacks: list[Stack]) -> Json:
    first = stack[0]
    content = marks.content_of(record(), first)
    students = [
        each for answer in stack[:MAX_NAMES] for each in members(record(), answer.submission)
    ]
    notes = list(content.doubts) if first.doubted else []
    notes += [f"{name} has this answer open too." for name in _queues().others(stack, seat())]
    if not first.mark.marked and (earlier := marks.earlier_mark(record(), first)):
        notes.append(
            f"A new upload changed this answer. {earlier.who} gave {earlier.points:g} before."
        )
    if first.mark.typed:
        notes.append("This mark was typed in the gradebook. Marking by the rubric replaces it.")
    overrides = all_overrides(record())
    if any(first.question in overrides[student.id] for student in students):
        notes.append("An override on the student's page counts in place of this mark.")
    return {
        "submission": first.submission,
        "digest": first.digest,
        "place": (_place_of(first.submission, stacks) or 0) + 1,
        "html": written_answer(content),
        "blank": first.blank,
        "students": [{"id": student.id, "label": student.label} for student in students],
        "unnamed": max(len(stack) - MAX_NAMES, 0),
        "notes": notes,
        "mark": asdict(first.mark) | {"items": sorted(first.mark.items)},
        "points": first.points,
        "who": first.who,
    }
