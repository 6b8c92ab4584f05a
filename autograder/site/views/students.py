"""The list of students, one student's page, and their extension and overrides."""

from datetime import datetime

from flask import Blueprint, abort, request
from pydantic import BaseModel

from autograder.classroom.reasons import lines_of, notes_on_total
from autograder.gradebook.history import history
from autograder.gradebook.late import grant_extension, remove_extension
from autograder.gradebook.marks import content_of
from autograder.gradebook.overrides import remove_override, set_override
from autograder.gradebook.students import find_students
from autograder.gradebook.submissions import all_submissions, attempts, result_of
from autograder.gradebook.totals import standing_of, standings
from autograder.similarity.sheet import stored_pairs
from autograder.site.visit import NUMBER, Typed, changing, page, record, require_unchanged, sent

routes = Blueprint("students", __name__, url_prefix="/students")


class _Extension(BaseModel):
    seen: str
    remove: bool = False
    days: Typed | None = None
    until: datetime | None = None
    reason: str = ""


class _Override(BaseModel):
    seen: str
    remove: bool = False
    target: str
    points: Typed | None = None
    reason: str = ""


@routes.get("")
def everyone() -> str:
    query = request.args.get("q", "")
    found = {student.id for student in find_students(record(), query)}
    listed = [each for each in standings(record()) if each.student.id in found]
    return page("students.html", standings=listed, query=query)


@routes.get(f"/<{NUMBER}:student>")
def one(student: int) -> str:
    standing = standing_of(record(), student)
    number = standing.student.submission
    return page(
        "student.html",
        standing=standing,
        lines=lines_of(record(), standing),
        notes=notes_on_total(standing),
        results=result_of(record(), number).questions if number else {},
        contents={name: content_of(record(), each) for name, each in standing.answers.items()},
        attempts=attempts(record(), number) if number else [],
        changes=history(record(), standing.student),
        leads=[lead for lead in stored_pairs(record()) if str(number) in (lead.first, lead.second)],
        submissions=all_submissions(record()),
    )


@routes.post(f"/<{NUMBER}:student>/extension")
def extension(student: int) -> dict[str, str]:
    form = sent(_Extension)
    with changing() as opened:
        require_unchanged(form.seen, standing_of(opened, student).extension, "this extension")
        if form.remove:
            remove_extension(opened, student)
        else:
            grant_extension(opened, student, form.reason, form.days or 0, form.until)
    return {}


@routes.post(f"/<{NUMBER}:student>/override")
def override(student: int) -> dict[str, str]:
    form = sent(_Override)
    with changing() as opened:
        current = standing_of(opened, student).overrides
        require_unchanged(form.seen, current, "this student's overrides")
        if form.remove:
            remove_override(opened, student, form.target)
        elif form.points is None:
            abort(400, "An override needs its points.")
        else:
            set_override(opened, student, form.target, form.points, form.reason)
    return {}
