"""One request: who makes it, the record that it works on, and what it sent."""

import hashlib
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Annotated, Any, TypeVar

from flask import Response, abort, current_app, g, jsonify, request
from pydantic import BaseModel, BeforeValidator, StringConstraints

from autograder.gradebook import Record, open_record
from autograder.lms.sheet import read_number
from autograder.site.templating import render

NAME_COOKIE, SEAT_COOKIE = "fairlab-name", "fairlab-seat"
COOKIE_SECONDS = 365 * 24 * 3600
MAX_NAME = 60
NUMBER = "int(max=999999999)"  # a converter for ids in addresses; SQLite refuses huge ones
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


def give_name() -> Response:
    response = jsonify(name=(name := sent(_Name).name))
    for cookie, value in ((NAME_COOKIE, name), (SEAT_COOKIE, seat() or secrets.token_hex(8))):
        response.set_cookie(cookie, value, COOKIE_SECONDS, httponly=True, samesite="Lax")
    return response


def marker() -> str:
    return request.cookies.get(NAME_COOKIE, "")[:MAX_NAME]


def seat() -> str:
    """Stands for one browser, since two TAs may give the same name."""
    return request.cookies.get(SEAT_COOKIE, "")


def record() -> Record:
    """For reading. It stays open until the request ends."""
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
    """The record inside a transaction, signed with the TA's name."""
    if not marker():
        abort(428, "Give your name first, so that the history can say who did this.")
    with open_record(current_app.config["FOLDER"], marker()) as opened, opened.transaction():
        yield opened


def sent(model: type[Sent]) -> Sent:
    return model.model_validate_json(request.get_data())


def stamp(shown: object) -> str:
    """A form carries this, so that it cannot undo a change that its user never saw."""
    return hashlib.sha256(ascii(shown).encode()).hexdigest()[:12]


def require_unchanged(seen: str, current: object, what: str) -> None:
    if seen != stamp(current):
        abort(409, f"Someone changed {what} in the meantime. Reload the page to see how.")


def page(template: str, **values: Any) -> str:
    return render(template, outline=record().outline, marker=marker(), stamp=stamp, **values)
