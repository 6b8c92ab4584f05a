"""Give each view who is asking, the section that they chose, the record, and what they sent."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Annotated, Any, TypeVar

from flask import Response, abort, current_app, g, jsonify, request
from pydantic import BaseModel, BeforeValidator, Field, StringConstraints

from autograder.gradebook import Record, open_record
from autograder.gradebook.movement import Movement, moved, totals_of
from autograder.gradebook.students import all_sections
from autograder.gradebook.totals import StudentGrade, grades
from autograder.lms.sheet import read_number
from autograder.site.templating import render, stamp

NAME_COOKIE, SECTION_COOKIE = "fairlab-name", "fairlab-section"
COOKIE_SECONDS = 365 * 24 * 3600
MAX_NAME = 60
NUMBER = "int(max=999999999)"  # a converter for ids in addresses; SQLite refuses huge ones
Id = Annotated[int, Field(ge=0, lt=10**9)]
Json = dict[str, Any]
Sent = TypeVar("Sent", bound=BaseModel)


def _as_number(sent: object) -> object:
    if isinstance(sent, str) and (sent := read_number(sent)) is None:
        raise ValueError("this is not a number, such as 1.5")
    return sent


# From a text field: a browser's own field for numbers reads "0,5" as 5.
Typed = Annotated[float, BeforeValidator(_as_number)]


class _Name(BaseModel):
    name: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_NAME)
    ]


class _Section(BaseModel):
    section: Annotated[str, StringConstraints(max_length=500)]


class _Confirmation(BaseModel):
    confirmed: str = ""  # the stamp of the preview that was shown


class _Unconfirmed(Exception):
    """Rolls back a change whose effect on the totals has not been seen yet."""

    def __init__(self, movements: list[Movement], steps: str) -> None:
        self.movements, self.steps = movements, steps


def give_name() -> Response:
    return _remember(NAME_COOKIE, sent(_Name).name)


def choose_section() -> Response:
    return _remember(SECTION_COOKIE, sent(_Section).section)


def _remember(cookie: str, value: str) -> Response:
    response = jsonify(value=value)
    response.set_cookie(cookie, value, COOKIE_SECONDS, httponly=True, samesite="Lax")
    return response


def marker() -> str:
    return request.cookies.get(NAME_COOKIE, "")[:MAX_NAME]


def section() -> str:
    """Return the section that this browser chose, or "" if this class has no such section."""
    chosen = request.cookies.get(SECTION_COOKIE, "")
    return chosen if chosen in all_sections(record()) else ""


def shown_grades() -> list[StudentGrade]:
    """Return the grades of the chosen section, or of the class."""
    chosen = section()
    return [grade for grade in grades(record()) if chosen in ("", grade.student.section)]


def record() -> Record:
    """Return the record, for reading. It stays open until the request ends."""
    if "record" not in g:
        g.opened = ExitStack()
        g.record = g.opened.enter_context(open_record(current_app.config["FOLDER"]))
    opened: Record = g.record
    return opened


def close_record(_: BaseException | None) -> None:
    if "opened" in g:
        g.opened.close()


@contextmanager
def changing() -> Iterator[Record]:
    """Open the record in a transaction that is signed with the marker's name."""
    if not marker():
        abort(428, "Give your name first, so that the history can say who did this.")
    with open_record(current_app.config["FOLDER"], marker()) as opened, opened.transaction():
        yield opened


def change_for_group(change: Callable[[Record], None]) -> Json:
    """Make a change if it moves no total, or only those that the marker has confirmed.

    Otherwise return the list to confirm, which static/server.js shows.
    """
    try:
        with changing() as opened:
            before = totals_of(grades(opened))
            change(opened)
            movements = moved(before, grades(opened))
            # Of the steps and not the totals, which move all the time while others mark.
            steps = stamp([(each.grade.student.id, each.step) for each in movements])
            if movements and sent(_Confirmation).confirmed != steps:
                raise _Unconfirmed(movements, steps)
    except _Unconfirmed as unconfirmed:
        preview = render("movements.html", movements=unconfirmed.movements)
        return {"preview": preview, "stamp": unconfirmed.steps}
    return {}


def sent(model: type[Sent]) -> Sent:
    return model.model_validate_json(request.get_data())


def require_unchanged(seen: str, current: object, what: str) -> None:
    if seen != stamp(current):
        abort(409, f"Someone changed {what} in the meantime. Reload the page to see how.")


def page(template: str, **values: Any) -> str:
    """Render a page of the site, with what its header shows."""
    header: Json = {
        "marker": marker(),
        "section": section(),
        "section_names": all_sections(record()),
    }
    about: Json = {"outline": record().outline, "folder": record().folder}
    return render(template, **header, **about, **values)
