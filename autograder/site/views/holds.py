"""Settle a held total, or hold one. Each form does what the hold's command does."""

from flask import Blueprint, abort
from pydantic import BaseModel, NaiveDatetime

from autograder.gradebook import Record
from autograder.gradebook.counting import EXCUSED, set_lateness
from autograder.gradebook.holds import hold, release
from autograder.gradebook.late import change_late_policy
from autograder.gradebook.people import join_students
from autograder.gradebook.totals import StudentGrade, grade_of
from autograder.site.held import evidence_of
from autograder.site.visit import (
    NUMBER,
    Id,
    Json,
    change_for_group,
    changing,
    require_unchanged,
    sent,
)

routes = Blueprint("holds", __name__, url_prefix=f"/students/<{NUMBER}:student>")


class _Settlement(BaseModel):
    seen: str  # the stamp of the student's holds, as they were shown
    time: NaiveDatetime | None = None  # by the course's clock
    excuse: bool = False
    other: Id = 0


class _Hold(BaseModel):
    reason: str = ""


@routes.post("/hold")
def hold_total(student: int) -> Json:
    with changing() as opened:
        hold(opened, grade_of(opened, student).student.id, sent(_Hold).reason)
    return {}


@routes.post("/release")
def release_total(student: int) -> Json:
    with changing() as opened:
        release(opened, student, _as_shown(opened, student).holds)
    return {}


@routes.post("/lateness")
def settle_lateness(student: int) -> Json:
    form = sent(_Settlement)
    if not (form.time or form.excuse):
        abort(400, "Give the date and time of the hand-in.")
    with changing() as opened:
        _as_shown(opened, student)
        set_lateness(opened, student, EXCUSED if form.excuse else form.time)
    return {}


@routes.post("/due")
def set_due_time(student: int) -> Json:
    """Give the class the due time whose lack holds this student, and so perhaps many others."""
    form = sent(_Settlement)
    if not form.time:
        abort(400, "Give the date and time at which the work was due.")

    def change(opened: Record) -> None:
        _as_shown(opened, student)
        change_late_policy(opened, due=form.time)

    return change_for_group(change)


@routes.post("/match")
def match(student: int) -> Json:
    def change(opened: Record) -> None:
        _as_shown(opened, student)
        join_students(opened, student, sent(_Settlement).other)

    return change_for_group(change)


def _as_shown(opened: Record, student: int) -> StudentGrade:
    """Return the student's grade, if it is still held for the reasons that the form showed."""
    grade = grade_of(opened, student)
    require_unchanged(sent(_Settlement).seen, evidence_of(grade), "what holds this total")
    return grade
