"""Show the students and one student's page, and take the staff's decisions about a student."""

from flask import Blueprint, abort, request
from pydantic import BaseModel, NaiveDatetime

from autograder.gradebook.adjustments import add_adjustment, remove_adjustment
from autograder.gradebook.counting import choose_attempt
from autograder.gradebook.datasets import datasets_of, sharers_of
from autograder.gradebook.history import history
from autograder.gradebook.late import grant_extension, remove_extension
from autograder.gradebook.marks import content_of
from autograder.gradebook.overrides import remove_override, set_override
from autograder.gradebook.reasons import lines_of, notes_on_total
from autograder.gradebook.results import result_of
from autograder.gradebook.students import find_students, get_student
from autograder.gradebook.totals import grade_of, grades, grades_by_attempt
from autograder.gradebook.writings import guesses_in, other_text_of
from autograder.similarity.sheet import stored_pairs
from autograder.site.figures import authors_of
from autograder.site.visit import (
    NUMBER,
    Id,
    Json,
    Typed,
    change_for_group,
    changing,
    page,
    record,
    require_unchanged,
    sent,
    shown_grades,
)

routes = Blueprint("students", __name__, url_prefix="/students")


class _Extension(BaseModel):
    remove: Id | None = None
    days: Typed = 0
    until: NaiveDatetime | None = None  # by the course's clock
    reason: str = ""


class _Adjustment(BaseModel):
    remove: Id | None = None
    points: Typed = 0
    reason: str = ""


class _Override(BaseModel):
    seen: str
    remove: bool = False
    target: str
    points: Typed | None = None
    reason: str = ""


class _Choice(BaseModel):
    attempt: Id | None = None  # None goes back to the rule


@routes.get("")
def everyone() -> str:
    """List the chosen section. A search looks through the whole class."""
    if query := request.args.get("q", ""):
        listed = grades(record(), [student.id for student in find_students(record(), query)])
    else:
        listed = shown_grades()
    return page("students.html", grades=listed, query=query)


@routes.get(f"/<{NUMBER}:student>")
def one(student: int) -> str:
    grade = grade_of(record(), student)
    attempt = grade.attempt.id if grade.attempt else 0
    pairs = [each for each in stored_pairs(record()) if str(attempt) in (each.first, each.second)]
    return page(
        "student.html",
        grade=grade,
        lines=lines_of(record(), grade),
        notes=notes_on_total(grade),
        results=result_of(record(), attempt).questions if attempt else {},
        contents={name: content_of(record(), each) for name, each in grade.answers.items()},
        dataset=datasets_of(record(), [attempt]).get(attempt),
        sharers=[each for each in sharers_of(record(), attempt) if each.id != student],
        texts=other_text_of(record(), attempt),
        guesses=guesses_in(record(), [attempt]).get(attempt, []),
        by_attempt=grades_by_attempt(record(), grade),
        changes=history(record(), student),
        pairs=pairs,
        authors=authors_of(grades(record())) if pairs else {},
    )


@routes.post(f"/<{NUMBER}:student>/attempt")
def attempt(student: int) -> Json:
    chosen = sent(_Choice).attempt
    return change_for_group(lambda opened: choose_attempt(opened, student, chosen))


@routes.post(f"/<{NUMBER}:student>/extension")
def extension(student: int) -> Json:
    form = sent(_Extension)
    with changing() as opened:
        get_student(opened, student)
        if form.remove is not None:
            remove_extension(opened, student, form.remove)
        else:
            grant_extension(opened, student, form.reason, form.days, form.until)
    return {}


@routes.post(f"/<{NUMBER}:student>/adjustment")
def adjustment(student: int) -> Json:
    form = sent(_Adjustment)
    with changing() as opened:
        get_student(opened, student)
        if form.remove is not None:
            remove_adjustment(opened, student, form.remove)
        else:
            add_adjustment(opened, student, form.points, form.reason)
    return {}


@routes.post(f"/<{NUMBER}:student>/override")
def override(student: int) -> Json:
    form = sent(_Override)
    with changing() as opened:
        current = grade_of(opened, student).overrides
        require_unchanged(form.seen, current, "this student's overrides")
        if form.remove:
            remove_override(opened, student, form.target)
        elif form.points is None:
            abort(400, "An override needs its points.")
        else:
            set_override(opened, student, form.target, form.points, form.reason)
    return {}
